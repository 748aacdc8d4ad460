import json
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch

from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES
from unipoly.chem.identity import canonical_smiles
from unipoly.embedding.batches import run_batched
from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.embedding.sentences import split_sentences
from unipoly.embedding.torch_runner import TorchRunner
from unipoly.errors import UnipolyError
from unipoly.featurise import featurise
from unipoly.models.hub import locate
from unipoly.models.inputs import stack
from unipoly.records import Job


def cosines(first, second):
    return (first * second).sum(axis=-1) / np.linalg.norm(first, axis=-1) / np.linalg.norm(second, axis=-1)


@pytest.fixture(scope="module")
def embedder():
    return Embedder(resolve_model("compact"), "cpu")


@pytest.fixture(scope="module")
def vectors(embedder, model_records):
    return embedder.embed(model_records)


def test_the_shipped_model_fits_this_version(embedder):
    assert tuple(embedder.config.descriptors.names) == DESCRIPTOR_NAMES
    assert sum(path.stat().st_size for path in embedder.folder.iterdir()) < 20e6
    assert embedder.trained_on == frozenset()


def test_only_a_missing_conformer_gives_nan(vectors, model_records):
    missing = [record.conformer is None for record in model_records]
    assert np.isnan(vectors["geometry_vec"]).all(axis=1).tolist() == missing
    assert any(missing)
    assert all(np.isfinite(array).all() for name, array in vectors.items() if name != "geometry_vec")
    assert {array.shape for name, array in vectors.items() if name not in ("caption_vec", "knowledge")} == {
        (len(model_records), 256)
    }


def test_a_vector_is_the_same_alone_and_in_a_batch(embedder, vectors, model_records):
    fresh = Embedder(embedder.folder, "cpu")
    for row, record in enumerate(model_records):
        for name, alone in fresh.embed([record]).items():
            np.testing.assert_allclose(alone[0], vectors[name][row], atol=2e-3)


def test_only_the_wanted_vectors_are_computed(embedder, vectors, model_records):
    found = embedder.compute(model_records, ["graph_vec", "caption_vec"])
    assert set(found) == {"knowledge", "graph_vec", "text_vec", "caption_vec"}
    for name, array in found.items():
        np.testing.assert_allclose(array, vectors[name], atol=1e-5)


def test_a_new_polymer_needs_no_torch(vectors):
    script = """
import sys
from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.featurise import featurise
from unipoly.records import Job
Embedder(resolve_model("compact")).embed([featurise(Job("*CO*"))])
print(sorted({"torch", "transformers", "huggingface_hub"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_polystyrene_is_nearer_to_styrenics_than_to_other_polymers(embedder):
    styrenics = ["*CC(*)c1ccc(C)cc1", "*CC(*)c1ccc(Cl)cc1", "*CC(*)(C)c1ccccc1"]
    others = ["*CC(*)C", "*CC(*)C(=O)OC", "*Cc1ccc(C*)cc1", "*OCCOC(=O)c1ccc(C(*)=O)cc1"]
    records = [featurise(Job(canonical_smiles(unit))) for unit in ["*CC(*)c1ccccc1", *styrenics, *others]]
    polystyrene, *rest = embedder.embed(records)["fused"]
    similarity = cosines(polystyrene, np.array(rest))
    assert similarity[:3].min() > similarity[3:].max()


def test_an_unrelated_caption_moves_the_fused_vector_equally_far(embedder, vectors, model_records):
    caption = "A material prized in dental prostheses. It is sold as pellets and moulded at speed!"
    recaptioned = embedder.embed([replace(record, text=caption) for record in model_records])
    np.testing.assert_allclose(cosines(recaptioned["fused"], vectors["fused_structure"]), 0.91, atol=0.01)
    assert cosines(recaptioned["text_vec"], vectors["text_vec"]).max() < 0.9
    assert np.array_equal(recaptioned["fused_structure"], vectors["fused_structure"])


def test_a_sentence_has_minilms_own_vector(embedder):
    from transformers import AutoModel, AutoTokenizer

    folder, sentence = locate(embedder.config.encoders["text"].options["source"]), "A clear, rubbery film."
    with torch.no_grad():
        states = AutoModel.from_pretrained(folder)(
            **AutoTokenizer.from_pretrained(folder)(sentence, return_tensors="pt")
        )
    ours = embedder.encode_text([sentence, "A much longer sentence, by which the first one comes to be padded."])[0]
    assert cosines(ours, states.last_hidden_state[0].mean(dim=0).numpy()) > 0.99999


def test_the_end_of_a_long_text_counts(embedder):
    start = "a polymer and " * 100
    plain, ended, empty = embedder.encode_text([start, start + "fluorinated optical fibre cladding " * 10, ""])
    assert cosines(plain, ended) < 0.99
    assert np.isfinite(empty).all()


def test_sentences_do_not_end_at_decimals_or_abbreviations():
    assert split_sentences("It has 2.5 rings, e.g. phenyl. It is stiff.") == [
        "It has 2.5 rings, e.g. phenyl.",
        "It is stiff.",
    ]


class SmallMemory(torch.nn.Module):
    def __init__(self, rows):
        super().__init__()
        self.rows = rows

    def forward(self, value):
        if len(value) > self.rows:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return (value * 2,)


def test_a_batch_shrinks_until_it_fits():
    items = [{"value": np.float32([number])} for number in range(9)]
    sizes = list(range(9, 0, -1))
    (doubled,) = run_batched(TorchRunner(SmallMemory(2), "cpu"), items, stack, sizes, 1000)
    assert doubled.ravel().tolist() == list(range(0, 18, 2))
    with pytest.raises(UnipolyError, match="does not fit in memory"):
        run_batched(TorchRunner(SmallMemory(0), "cpu"), items, stack, sizes, 1000)


def test_unusable_models_are_refused(embedder, tmp_path):
    untrained = shutil.copytree(embedder.folder, tmp_path / "untrained")
    (untrained / "card.json").write_text(json.dumps({"steps": 0}))
    causes = {untrained: "untrained, so", "paper": "No weights", "nothing": "no model", tmp_path: "no readable card"}
    for model, cause in causes.items():
        with pytest.raises(UnipolyError, match=cause):
            resolve_model(model)

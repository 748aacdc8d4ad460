from dataclasses import replace

import numpy as np
import pytest
import torch

from unipoly.embedding.torch_runner import TorchRunner
from unipoly.models.devices import has_bfloat16
from unipoly.models.folder import ModelCard
from unipoly.models.pretrained import load_transformer
from unipoly.models.reader import Reader
from unipoly.models.registry import PAPER
from unipoly.models.saving import load_model, new_model, resolve_encoders, save_model


@pytest.fixture(scope="module")
def folder(tiny_encoders, tmp_path_factory):
    encoders = {name: PAPER.encoders[name] for name in tiny_encoders}
    path = tmp_path_factory.mktemp("transformers")
    save_model(new_model(resolve_encoders(replace(PAPER, encoders=encoders), tiny_encoders)), path, ModelCard(1))
    return path


@pytest.mark.parametrize(
    ("modality", "mixed", "is_rounded"), [("smiles", True, False), ("text", False, False), ("text", True, True)]
)
def test_only_t5_is_rounded_and_never_its_projection(folder, modality, mixed, is_rounded):
    model = load_model(folder)
    reader, branch = Reader(model.config).inputs[modality], model.branch(modality)
    arrays = reader.collate(reader.prepare(["*CC*", "*CC(*)c1ccccc1"]))
    with torch.no_grad():
        _, expected = branch(**model.tensors(arrays))
        projected, encoded = TorchRunner(branch, "cpu", mixed=mixed)(arrays)
        np.testing.assert_allclose(projected, branch.projection(torch.tensor(encoded)), atol=1e-6)
    error = np.abs(encoded - expected.numpy()).max()
    assert 1e-4 < error < 0.1 if is_rounded and has_bfloat16(torch.device("cpu")) else error < 1e-5


def test_a_loaded_encoder_computes_what_the_published_one_does(tmp_path, tiny_encoders):
    """With Flan-T5's activation, which is replaced."""
    from transformers import AutoTokenizer, T5Config, T5EncoderModel

    size = {"d_model": 16, "d_kv": 8, "d_ff": 16, "num_layers": 1, "num_heads": 2}
    T5EncoderModel(T5Config(vocab_size=300, feed_forward_proj="gated-gelu", **size)).save_pretrained(tmp_path)
    AutoTokenizer.from_pretrained(tiny_encoders["text"]).save_pretrained(tmp_path)
    config = resolve_encoders(replace(PAPER, encoders={"text": PAPER.encoders["text"]}), {"text": str(tmp_path)})
    save_model(new_model(config), tmp_path / "model", ModelCard(1))
    ours, tokens = load_model(tmp_path / "model").branch("text").encoder.transformer, torch.arange(9)[None]
    assert ours.shared.weight is ours.encoder.embed_tokens.weight
    torch.testing.assert_close(ours(tokens)[0], load_transformer(tmp_path)(tokens)[0])

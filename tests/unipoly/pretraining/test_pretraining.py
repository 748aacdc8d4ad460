import json
import shutil

import numpy as np
import pytest

from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.errors import UnipolyError
from unipoly.knowledge.teachers import Teachers
from unipoly.models.folder import model_id, read_card, read_config
from unipoly.pretraining import pretrain
from unipoly.pretraining.corpus import described_first
from unipoly.records import Facts, Job

UNITS = [f"*{'C' * length}{link}*" for length in range(1, 7) for link in ("O", "S", "C(=O)N", "C(Cl)")]


@pytest.fixture(scope="module")
def settings(tmp_path_factory):
    return {"epochs": 2, "batch_size": 8, "complete": 20, "workers": 1, "cache": tmp_path_factory.mktemp("features")}


@pytest.fixture(scope="module")
def result(settings, tmp_path_factory):
    return pretrain([*UNITS, "*OCCOCC*", "not a polymer"], tmp_path_factory.mktemp("model"), **settings)


def test_a_run_learns_and_writes_a_usable_folder(result):
    assert (result.polymers, result.held_out, len(result.retrieval)) == (22, 2, 20)
    assert result.losses[1]["loss"] < result.losses[0]["loss"]
    assert read_card(resolve_model(result.folder)).steps == 6
    assert read_config(result.folder).subjects == Teachers.load(result.folder).names
    assert not result.folder.with_name(result.folder.name + ".partial").exists()


def test_an_interrupted_run_resumes_to_the_same_weights(result, settings, tmp_path, monkeypatch):
    def interrupt(label, done, total):
        if (label, done) == ("Pretraining", 4):
            raise KeyboardInterrupt

    monkeypatch.setattr("unipoly.training.pretrain.loop.CHECKPOINT_SECONDS", 0)
    monkeypatch.delattr("unipoly.pretraining.corpus.featurise_all")  # Everything must come from the cache.
    monkeypatch.delattr(Teachers, "__call__")  # No weight may learn from a teacher.
    with pytest.raises(KeyboardInterrupt):
        pretrain(UNITS, tmp_path / "model", **settings, progress=interrupt)
    with pytest.raises(UnipolyError, match="Add --resume"):
        pretrain(UNITS, tmp_path / "model", **settings)
    with pytest.raises(UnipolyError, match="differs in: epochs"):
        pretrain(UNITS, tmp_path / "model", **settings | {"epochs": 3}, resume=True)
    steps = []
    resumed = pretrain(UNITS, tmp_path / "model", **settings, resume=True, progress=lambda *step: steps.append(step))
    assert [done for label, done, _ in steps if label == "Pretraining"] == [5, 6]
    assert model_id(resumed.folder) == model_id(result.folder)
    assert resumed.losses == result.losses


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"model": "huge"}, "no preset"),
        ({"complete": 5}, "20 or more"),
        ({"epochs": 0}, "out of range"),
        ({"encoders": {"smell": "x"}}, "no modality"),
        ({"encoders": {"text": "x"}}, "cannot be replaced"),
    ],
)
def test_bad_settings_write_nothing(tmp_path, options, cause):
    with pytest.raises(UnipolyError, match=cause):
        pretrain(UNITS, tmp_path / "model", **options)
    assert not list(tmp_path.iterdir())


def test_a_finished_model_is_never_overwritten(result):
    with pytest.raises(UnipolyError, match="already in use"):
        pretrain(UNITS, result.folder, resume=True)


def test_the_paper_preset_gives_a_self_contained_model(tiny_encoders, model_records, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    sources = {name: str(shutil.copytree(folder, tmp_path / name)) for name, folder in tiny_encoders.items()}
    jobs = [Job(unit, caption=f"The polymer {unit}.") for unit in UNITS]
    paths = {"encoders": sources | {"text": "~/text"}, "cache": "~/cache"}
    result = pretrain(jobs, "~/model", model="paper", **paths, epochs=3, learning_rate=1e-4, workers=1)
    assert any((tmp_path / "cache").glob("records-*.npz"))
    assert result.losses[-1]["loss"] < result.losses[0]["loss"]
    for folder in sources.values():
        shutil.rmtree(folder)
    embedder = Embedder(result.folder, "cpu")
    together, alone = embedder.embed(model_records), embedder.embed(model_records[1:2])
    np.testing.assert_allclose(alone["fused"][0], together["fused"][1], atol=0.02)
    np.testing.assert_allclose(embedder.encode_text([model_records[1].text]), alone["caption_vec"], atol=1e-5)
    assert together["smiles_vec"].min() == 0  # The authors' projection ends in ReLU.


def test_the_command_reads_files_and_prints_retrieval(cli, write_csv, tmp_path):
    path = write_csv("units.csv", "smiles,tg\n" + "".join(f"{unit},300\n" for unit in UNITS))
    run = cli("pretrain", path, "--output", tmp_path / "model", "--epochs", 1, "--workers", 1, "--format", "json")
    assert run.exit_code == 0
    assert {row["candidates"] for row in json.loads(run.stdout)} == {3}
    assert read_card(tmp_path / "model").history["pretrain"]["polymers"] == len(UNITS)


def test_polymers_with_a_name_or_a_caption_are_the_first_to_be_complete():
    jobs = [Job("a"), Job("b"), Job("c", caption="Drawn."), Job("d"), Job("e", Facts(names=("PE",)))]
    assert [job.smiles for job in described_first(jobs, 3)] == list("acebd")

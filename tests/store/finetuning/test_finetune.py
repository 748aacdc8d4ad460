import csv
import json
import shutil
from dataclasses import replace

import numpy as np
import pytest

from unipoly.embedding.embedder import Embedder
from unipoly.errors import UnipolyError
from unipoly.models.folder import model_id
from unipoly.support.progress import silent
from unipoly.training.finetune.job import run_finetuning
from unipoly.training.runs import Run
from unipoly_store.finetuning.data import choose_properties, choose_start, read_dataset

ACRYLICS = "polymer_class IN ('polyacrylate', 'polymethacrylate', 'polyolefin')"


def read_roles(folder):
    rows = csv.DictReader((folder / "split.csv").read_text().splitlines())
    return {row["smiles"]: row["role"] for row in rows}


@pytest.fixture(scope="module")
def tuned(example_store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("finetuned") / "model"
    scores = example_store.finetune(["Tg", "resistivity"], folder, epochs=6, workers=1)
    return folder, {row["property"]: row for row in scores.to_pylist()}


def test_the_scores_are_those_of_predict_on_the_test_polymers(example_store, tuned):
    folder, scores = tuned
    roles = read_roles(folder)
    stored = example_store.sql("SELECT * FROM polymers JOIN properties USING (polymer_id)").to_pylist()
    for name, scale in (("tg", np.asarray), ("resistivity", np.log10)):
        test = [row for row in stored if row[name] and roles[row["smiles"]] == "test"]
        rows = example_store.predict(name, [row["smiles"] for row in test], model=folder).to_pydict()
        errors = scale(rows["value"]) - scale([row[name] for row in test])
        assert (len(test), np.abs(errors).mean()) == (scores[name]["n"], pytest.approx(scores[name]["mae"], rel=1e-3))
        assert np.all(np.diff([rows["lower"], rows["value"], rows["upper"]], axis=0) > 0)
    assert scores["tg"]["r2"] > 0.3
    assert scores["tg"]["mae"] != scores["tg"]["mae_from_smiles"]
    assert (scores["resistivity"]["unit"], rows["unit"][0]) == ("log10(Ω·cm)", "Ω·cm")


def test_a_foreign_polymer_is_out_of_domain_with_a_wider_interval(example_store, tuned):
    acrylate, foreign = example_store.predict(
        "tg", ["*CC(*)C(=O)OCCCCC", "*[Se][Ge](*)(I)I"], model=tuned[0]
    ).to_pylist()
    assert (acrylate["in_domain"], foreign["in_domain"]) == (True, False)
    assert foreign["upper"] - foreign["value"] > acrylate["upper"] - acrylate["value"]
    assert foreign["lower"] >= 0


def test_embed_accepts_it_and_its_training_polymers_are_never_scored(own_store, tuned):
    folder, _ = tuned
    seen = {smiles for smiles, role in read_roles(folder).items() if role in ("training", "validation")}
    assert Embedder(folder).trained_on == seen
    own_store.embed(folder, workers=1)
    unseen = set(own_store.features("tg", "descriptors").smiles) - seen
    assert own_store.train("tg", head="gp", compare=False, save=False)["n"][0].as_py() == len(unseen)
    with pytest.raises(UnipolyError, match="has not trained on"):
        own_store.finetune("resistivity", folder.with_name("again"), workers=1)


def test_test_and_calibration_labels_do_not_reach_the_weights(example_store, tmp_path):
    state = example_store.read()
    dataset = read_dataset(state, choose_properties(state, "tg"), ACRYLICS, "auto", 1, silent)
    start, recipe = choose_start(state, None, epochs=2)
    (honest,) = run_finetuning(dataset, start, recipe, Run(tmp_path / "a", resume=False))
    roles = read_roles(tmp_path / "a")
    held_out = np.array([[roles[record.smiles] in ("test", "calibration")] for record in dataset.records])
    shifted = replace(dataset, labels=dataset.labels + 1000 * held_out)
    (spoiled,) = run_finetuning(shifted, start, recipe, Run(tmp_path / "b", resume=False))
    assert model_id(tmp_path / "a") == model_id(tmp_path / "b") != model_id(start)
    assert spoiled.mae > 800 > honest.mae


def test_an_interrupted_job_resumes_only_with_the_same_command(example_store, tmp_path, cli):
    def stop(label, done, total):
        if (label, done) == ("Finetuning", 1):
            raise KeyboardInterrupt

    folder = tmp_path / "model"
    with pytest.raises(KeyboardInterrupt):
        example_store.finetune("tg", folder, epochs=2, where=ACRYLICS, workers=1, progress=stop)
    assert not folder.exists()
    command = ("finetune", "--property", "tg", "--output", folder, "--where", ACRYLICS, "--workers", 1, "--epochs")
    assert "--resume" in cli(*command, 2, store=example_store).stderr
    assert "differs in: epochs" in cli(*command, 3, "--resume", store=example_store).stderr
    (row,) = json.loads(cli(*command, 2, "--resume", "--format", "json", store=example_store).stdout)
    assert (row["property"], row["n"], row["model"]) == ("tg", 4, str(folder))
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--property", "colour"), "colour"),
        (("--property", ","), "roperty"),
        (("--property", "tg", "--where", "value < 170"), "needs 30 polymers"),
        (("--property", "tg", "--where", "false"), "there are 0"),
        (("--property", "tg", "--learning-rate", "0"), "out of range"),
        (("--property", "tg", "--model", "paper"), "pretrain"),
    ],
)
def test_a_mistake_gets_one_line_and_writes_nothing(example_store, tmp_path, cli, arguments, message):
    result = cli("finetune", *arguments, "--output", tmp_path / "model", store=example_store)
    assert result.exit_code != 0
    assert message in result.stderr.splitlines()[-1]
    assert list(tmp_path.iterdir()) == []


def test_a_folder_in_use_is_not_overwritten(example_store, tuned):
    with pytest.raises(UnipolyError, match="already in use"):
        example_store.finetune("tg", tuned[0])


def test_predict_refuses_another_property_or_a_damaged_folder(example_store, tuned, tmp_path):
    with pytest.raises(UnipolyError, match="predicts tg, resistivity, not tm"):
        example_store.predict("tm", "*CC*", model=tuned[0])
    for name in ("heads.safetensors", "properties.npz"):
        damaged = shutil.copytree(tuned[0], tmp_path / name)
        (damaged / name).write_bytes((damaged / name).read_bytes()[:100])
        with pytest.raises(UnipolyError, match=f"no readable {name}"):
            example_store.predict("tg", "*CC*", model=damaged)

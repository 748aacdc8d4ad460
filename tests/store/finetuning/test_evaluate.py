import csv
import json

import pytest

from unipoly.errors import UnipolyError
from unipoly.evaluation import folds
from unipoly.models.modalities import MODALITIES

ACRYLICS = "polymer_class IN ('polyacrylate', 'polymethacrylate', 'polyolefin')"


def read(folder, name):
    return list(csv.DictReader((folder / f"{name}.csv").read_text(encoding="utf-8-sig").splitlines()))


def test_an_interrupted_evaluation_gives_every_table_and_figure(example_store, tmp_path, cli, monkeypatch):
    def stop(label, done, total):
        if label == "Evaluating" and done > total / 2:
            raise KeyboardInterrupt

    fits, fit, folder = [], folds.fit, tmp_path / "evaluation"
    monkeypatch.setattr(folds, "fit", lambda *arguments, **options: fits.append(1) or fit(*arguments, **options))
    with pytest.raises(KeyboardInterrupt):
        example_store.evaluate("tg", folder, ablations=True, cv=2, epochs=1, where=ACRYLICS, workers=1, progress=stop)
    options = ("--ablations", "--cv", 2, "--epochs", 1, "--where", ACRYLICS, "--workers", 1, "--output", folder)
    result = cli("evaluate", "--property", "tg", *options, "--resume", "--format", "json", store=example_store)

    assert len(fits) == 11 * 2 + 1
    scores = {row["model"]: row for row in json.loads(result.stdout)}
    assert [row["table"] for row in scores.values()] == [1] * 7 + [2] * 4
    assert {row["n"] for row in scores.values()} == {38}
    assert len({row["mae"] for row in scores.values()}) == 11
    frozen = scores["frozen encoders"]
    assert frozen["r2_change"] == pytest.approx(frozen["r2"] - scores["all five"]["r2"])
    assert [row["model"] for row in read(folder, "scores")] == list(scores)

    weights = read(folder, "modality_weights")
    assert tuple(row["modality"] for row in weights) == MODALITIES
    assert sum(float(row["weight"]) for row in weights) == pytest.approx(1, abs=1e-4)
    assert sum(int(row["captions"]) for row in read(folder, "caption_lengths")) == 174
    assert "backbone" in [row["word"] for row in read(folder, "caption_words")]
    assert len(read(folder, "token_attention")) == 20
    page = (folder / "evaluation.html").read_text(encoding="utf-8")
    assert page.count('class="plotly-graph-div"') == 6
    assert "<script src" not in page


def test_too_many_folds_are_refused_before_anything_is_written(example_store, tmp_path):
    with pytest.raises(UnipolyError, match="--cv from 2 to 10"):
        example_store.evaluate("tg", tmp_path / "evaluation", cv=50, where=ACRYLICS, workers=1)
    assert list(tmp_path.iterdir()) == []

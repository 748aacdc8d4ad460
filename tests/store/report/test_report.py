"""What the page is given, against what the store's other methods say."""

import base64
import gzip
import json
import re

import numpy as np
import pytest

from unipoly.chem.drawing import structure_svg
from unipoly.errors import UnipolyError
from unipoly.support.progress import silent
from unipoly_store.report import drawings
from unipoly_store.report.measurements import predicted_conditions
from unipoly_store.report.properties import spans_decades

PMMA = "*CC(*)(C)C(=O)OC"
BOUNDED = ("value", "lower", "upper")


def contents(path):
    page = path.read_text(encoding="utf-8")
    packs = re.findall(r'<script class="pack" type="text/plain">(.*?)</script>', page)
    cards = [card for pack in packs for card in json.loads(gzip.decompress(base64.b64decode(pack)))]
    return json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', page)[1]), cards


def series_of(data, name, condition):
    (series,) = (each for each in data["series"] if (each["property"], each["condition"]) == (name, condition))
    return series


def test_a_card_agrees_with_search_and_predict(lab):
    data, cards = contents(lab.page)
    ids, row = data["polymers"]["id"], data["polymers"]["smiles"].index(PMMA)
    nearest = lab.store.search(PMMA, k=4).to_pydict()
    assert [ids[place] for place in cards[row]["neighbours"][:3]] == nearest["polymer_id"][1:]
    assert cards[row]["similarities"][:3] == pytest.approx(nearest["similarity"][1:], abs=1e-3)
    assert cards[row]["svg"] == structure_svg(PMMA)
    (shown,), (predicted,) = data["predictions"], lab.store.predict("tg", PMMA).to_pylist()
    place = shown["rows"].index(row)
    assert [shown[name][place] for name in BOUNDED] == pytest.approx([predicted[name] for name in BOUNDED], rel=1e-5)
    assert not lab.store.sql("FROM predictions").num_rows


def test_fresh_stored_predictions_are_shown(own_store, tmp_path):
    stored = own_store.predict("density", all=True, workers=1).to_pydict()
    data, _ = contents(own_store.report(tmp_path / "report.html", sample=5))
    (shown,), value_of = data["predictions"], dict(zip(stored["polymer_id"], stored["value"], strict=True))
    assert (shown["property"], shown["head"]) == ("density", "built-in")
    assert shown["value"] == pytest.approx([value_of[each] for each in data["polymers"]["id"]], rel=1e-5)


def test_a_composition_series_counts_units_as_stated_and_its_curve_is_the_prediction(lab):
    series = series_of(contents(lab.page)[0], "tg", None)
    assert series["axis"] == {"name": "share of poly(vinyl acetate)", "unit": "mol%", "log": False}
    (line,) = series["lines"]
    assert sorted(point["x"] for point in line["points"]) == pytest.approx([0, 20, 40, 60, 80, 100], abs=1e-3)
    (predicted,) = lab.store.predict("tg", "*CC* 70 mol% + *CC(*)OC(C)=O 30 mol%").to_pylist()
    step = line["curve"]["x"].index(30)
    assert [line["curve"][name][step] for name in BOUNDED] == pytest.approx([predicted[n] for n in BOUNDED], rel=1e-5)


def test_a_condition_series_has_a_curve_only_where_the_head_reads_it(lab):
    data, _ = contents(lab.page)
    (line,) = series_of(data, "tg", "mn")["lines"]
    (predicted,) = lab.store.predict("tg", PMMA, at={"mn": line["curve"]["x"][3]}).to_pylist()
    assert len(line["points"]) == 4
    assert [line["curve"][name][3] for name in BOUNDED] == pytest.approx([predicted[n] for n in BOUNDED], rel=1e-5)
    assert "did not learn from mw" in series_of(data, "tg", "mw")["no_curve"]
    assert "has no head" in series_of(data, "modulus", "temperature")["no_curve"]


def test_the_worst_misses_are_the_worst_of_the_held_out_points(lab):
    (head,) = contents(lab.page)[0]["heads"]
    errors = np.abs(np.subtract(head["points"]["value"], head["points"]["measured"]))
    assert errors.mean() == pytest.approx(lab.scores["mae"][0].as_py())
    misses = [abs(miss["value"] - miss["measured"]) for miss in head["misses"]]
    assert misses == sorted(misses, reverse=True)
    assert misses[0] == errors.max()
    assert sum(head["weights"].values()) == pytest.approx(1)


def test_a_sample_holds_measured_polymers_and_a_stale_head_predicts_nothing(lab):
    data, cards = contents(lab.sampled)
    assert [bool(card["measurements"]) for card in cards] == [True] * 30
    assert data["total"] > data["properties"][0]["histogram"]["n"] > 100
    assert [each["property"] for each in data["predictions"]] == ["noise"]
    assert len(data["series"]) == len(contents(lab.page)[0]["series"])
    assert not any("curve" in line for series in data["series"] for line in series["lines"])


def test_many_structures_are_drawn_in_workers_and_one_that_fails_costs_only_itself(monkeypatch):
    monkeypatch.setattr(drawings, "_FEW", 1)
    with drawings.drawing([PMMA, "no SMILES", PMMA], silent) as pictures:
        assert pictures() == {PMMA: structure_svg(PMMA), "no SMILES": ""}


def test_conditions_in_words_are_typed_again():
    assert predicted_conditions("temperature=298.15 K (typical); dp=1e+06 (typical); method=a; b; salt=none") == [
        {"name": "temperature", "number": 298.15, "unit": "K", "typical": True},
        {"name": "dp", "number": 1e6, "typical": True},
        {"name": "method", "text": "a; b", "typical": False},
        {"name": "salt", "text": "none", "typical": False},
    ]


def test_only_values_that_span_decades_get_a_log_scale():
    decades, narrow = np.geomspace(1e-3, 1e3, 50), np.linspace(200, 600, 50)
    cases = [decades, np.append(decades, 0), np.append(decades, -1), narrow, np.append(narrow, 1e9)]
    assert list(map(spans_decades, cases)) == [True, True, False, False, False]


def test_a_name_that_is_not_a_page_is_refused(example_store, tmp_path):
    with pytest.raises(UnipolyError, match="html"):
        example_store.report(tmp_path / "data.csv")

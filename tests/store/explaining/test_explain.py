import json

import pytest

from unipoly.errors import UnipolyError

CYANOSTYRENE = "*CC(*)c1ccc(C#N)cc1"
SIDES = {"": 0, "C#N": 60, "Cl": 25, "C": -20, "OC": -50}


def test_contributions_are_those_of_the_head_under_the_conditions(empty_store, write_csv):
    lines = [
        f"*CC(*){back}c1cc({left or '[H]'})cc({right or '[H]'})c1,{heat},{300 + SIDES[left] + SIDES[right] + heat}"
        for back in ("", "(C)")
        for left in SIDES
        for right in SIDES
        for heat in (20, 80)
        if left <= right and (left, right) != ("C#N", "OC")
    ]
    empty_store.ingest(write_csv("made.csv", "\n".join(["smiles,temperature (C),stiffness (MPa)", *lines])))
    empty_store.train("stiffness", head="gp", cv=0)
    at = {"temperature": "80 C"}
    rows = empty_store.explain("stiffness", "*CC(*)c1cc(C#N)cc(OC)c1", at=at).to_pylist()
    by_group = {row["group"]: row for row in rows}
    assert [by_group[name]["contribution"] for name in ("nitrile", "methoxy")] == pytest.approx([60, -50], abs=12)
    for row in rows:
        pair = empty_store.predict("stiffness", [row["with_group"], row["without_group"]], at=at)["value"].to_pylist()
        assert row["contribution"] == pytest.approx(pair[0] - pair[1], abs=1e-2)
    assert [row["contribution"] for row in rows] == sorted((row["contribution"] for row in rows), reverse=True)
    assert rows[0]["conditions"] == "temperature=353.15 K" and len(rows[0]["evidence"]) == 3


def test_a_built_in_estimate_is_explained_beside_the_stored_values(cli, example_store, tmp_path):
    command = ("explain", "--property", "tg", "--smiles", CYANOSTYRENE, "--celsius")
    rows = json.loads(cli(*command, "--format", "json", store=example_store).stdout)
    kelvin = example_store.explain("tg", CYANOSTYRENE).to_pylist()
    assert [row["contribution"] for row in rows] == [row["contribution"] for row in kelvin]
    assert rows[0]["value"] == pytest.approx(kelvin[0]["value"] - 273.15) and rows[0]["head"] == "built-in"
    assert all("styrene" in each["name"] and each["value"] < 200 for each in rows[0]["evidence"])
    printed = cli(*command, "--output", tmp_path / "why.svg", store=example_store).stdout
    assert "nitrile" in printed and "nitrile, side" in (tmp_path / "why.svg").read_text(encoding="utf-8")


def test_it_needs_no_store_and_no_group(empty_store, tmp_path):
    (row,) = empty_store.explain("density", "*CC*", output=tmp_path / "why.png").to_pylist()
    assert row["group"] is None and row["evidence"] == [] and (tmp_path / "why.png").read_bytes()[1:4] == b"PNG"
    with pytest.raises(UnipolyError, match="too many to explain"):
        empty_store.explain("tg", f"*CC(*){'CO' * 160}")

import json

import pyarrow as pa

from unipoly_store.cli.output.celsius import to_celsius


def test_wide_columns_shift_unless_they_are_differences():
    shifted = ["tg", "predicted_tg", "predicted_tg_lower", "tg_tan_delta"]
    kept = ["delta_t", "tg_std", "predicted_delta_t_upper", "predicted_tg_range_lower"]
    schema = pa.schema([pa.field(name, pa.float64(), metadata={"unit": "K"}) for name in shifted + kept])
    table = to_celsius(pa.table([[300.0]] * len(schema), schema=schema))
    assert table.to_pylist() == [dict.fromkeys(shifted, 26.85) | dict.fromkeys(kept, 300)]
    assert [field.metadata[b"unit"].decode() for field in table.schema] == ["°C"] * 4 + ["K"] * 4


def test_rows_and_their_records_shift_by_what_they_measure():
    conditions = [{"name": "temperature", "number": 298.15, "unit": "K"}, {"name": "delta_t", "number": 5, "unit": "K"}]
    row = {
        "value": 300.0,
        "std": 2.0,
        "unit": "K",
        "evidence": [{"value": 310.0, "unit": "K"}],
        "conditions": conditions,
    }
    bare = row | {"property": "tg", "evidence": None, "conditions": []}
    table = pa.Table.from_pylist([row | {"property": "tg"}, bare, row | {"property": "supercooling"}])
    at_25 = {"conditions": [{"name": "temperature", "number": 25, "unit": "°C"}, conditions[1]]}
    tg = {"property": "tg", "value": 26.85, "unit": "°C"}
    expected = [
        row | at_25 | tg | {"evidence": [{"value": 36.85, "unit": "°C"}]},
        bare | tg,
        row | at_25 | {"property": "supercooling"},
    ]
    assert to_celsius(table).to_pylist() == expected
    assert [to_celsius(table.slice(index, 1)).to_pylist()[0] for index in range(3)] == expected
    assert to_celsius(table.slice(0, 0)).num_rows == 0


def test_conditions_in_words_shift_too():
    texts = ["temperature=298.15 K (typical); delta_t=5 K; heating_rate=10 K/min; anneal=400 K", None]
    assert to_celsius(pa.table({"conditions": texts}))[0].to_pylist() == [
        "temperature=25 °C (typical); delta_t=5 K; heating_rate=10 K/min; anneal=126.85 °C",
        None,
    ]


def test_a_stored_difference_keeps_its_size_in_every_output(own_store, write_csv, cli, tmp_path):
    own_store.ingest(write_csv("shifts.csv", "smiles,ΔT (K),Tcc (K)\n*CC(*)c1ccccc1,12,400\n"))
    polystyrene = ("--smiles", "*CC(*)c1ccccc1", "--celsius")
    (hit,) = json.loads(
        cli("search", *polystyrene, "-k", 1, "--show", "delta_t,tcc", "--format", "json", store=own_store).stdout
    )
    assert (hit["delta_t"], hit["tcc"]) == (12, 126.85)
    (shown,) = json.loads(cli("show", *polystyrene, "--format", "json", store=own_store).stdout)
    values = {row["property"]: (row["value"], row["unit"]) for row in shown["measurements"]}
    assert (values["delta_t"], values["tcc"]) == ((12, "K"), (126.85, "°C"))
    cli("show", *polystyrene, "--output", tmp_path / "ps.html", store=own_store)
    assert "delta_t: 12 K" in (tmp_path / "ps.html").read_text(encoding="utf-8")
    page = own_store.report(tmp_path / "report.html", sample=1, celsius=True).read_text(encoding="utf-8")
    data = json.loads(page.split('<script id="data" type="application/json">')[1].split("</script>")[0])
    assert [entry["name"] for entry in data["properties"] if entry["difference"]] == ["delta_t"]

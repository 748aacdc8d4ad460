"""A pandas or Arrow table does what the same table in a file does."""

import io
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from rdkit import Chem

from unipoly_store import UnipolyError
from unipoly_store.reading.files import plan_file

PS, PP, PVC = "*CC(*)c1ccccc1", "*CC(*)C", "*CC(*)Cl"
LAB = pd.DataFrame({"Sample ID": ["007", "008", "009"], "smiles": [PS, PP, PVC], "Haze (%)": [1.05, 2.0, 3.5]})
VIEWS = pa.schema([("Sample ID", pa.string_view()), ("smiles", pa.string_view()), ("Haze (%)", pa.float32())])
FORMS = {
    "arrow": lambda: pa.Table.from_pandas(LAB),
    "stream": lambda: pa.Table.from_pandas(LAB).cast(VIEWS).to_reader(2),
    "duckdb": lambda: duckdb.from_df(LAB),
    "categories": lambda: LAB.astype("category"),
    "objects": lambda: LAB.astype(object).assign(**{"Haze (%)": [1.05, "2", np.float32(3.5)]}),
    "nullable": lambda: LAB.convert_dtypes(),
    "sparse": lambda: LAB.astype({"Haze (%)": "Sparse[float]"}),
    "index": lambda: LAB.set_index(["Sample ID", "smiles"]),
    "kept index": lambda: LAB.set_index("Sample ID", drop=False),
    "series": lambda: LAB.set_index(["Sample ID", "smiles"])["Haze (%)"],
    "filtered": lambda: LAB.set_axis([9, 4, 7]),
    "two header rows": lambda: LAB.set_axis(
        pd.MultiIndex.from_tuples([("Sample ID", ""), ("smiles", ""), ("Haze", "%")]), axis=1
    ),
    "molecules": lambda: LAB.assign(smiles=[Chem.MolFromSmiles(each) for each in LAB["smiles"]]),
}


def read(data, **columns):
    rows = plan_file(data, columns=columns, units={}, known={}).rows()
    return [(row.structure, row.metadata, [(x.property, x.value, x.raw_unit) for x in row.readings]) for row in rows]


@pytest.mark.parametrize("form", FORMS.values(), ids=FORMS)
def test_each_form_reads_as_the_file_does(form, write_csv):
    assert read(form()) == read(write_csv("lab.csv", LAB.to_csv(index=False)))


def test_odd_columns_are_no_values_and_missing_cells_are_empty():
    frame = pd.DataFrame({"smiles": [PS, PP], "Haze (%)": [np.nan, 2], "made": pd.period_range("2020", periods=2)})
    assert [values for *_, values in read(frame)] == [[], [("haze", 2, "%")]]
    assert read(pd.DataFrame([[PS, 1.5]]), **{"2": "haze"}) == [(PS, {}, [("haze", 1.5, None)])]
    assert read(pd.DataFrame({7: [PS], 2.5: ["x"]}))[0][0] == PS
    for bad in (pd.DataFrame(), LAB[:0], pd.DataFrame({"a": [1]})):
        with pytest.raises(UnipolyError, match="the table"):
            read(bad)


def test_a_table_is_a_source_that_no_other_replaces_unasked(own_store):
    def haze():
        return own_store.sql("SELECT value FROM measurements WHERE property = 'haze' ORDER BY 1")[0].to_pylist()

    own_store.ingest(LAB)
    before = own_store.read().catalog
    own_store.ingest(pa.Table.from_pandas(LAB).to_reader())
    assert own_store.read().catalog == before
    name, corrected = before.sources[-1].name, LAB.replace(3.5, 3.6)
    with pytest.raises(UnipolyError, match=f"source='{name}' and replace=True"):
        own_store.ingest(corrected, replace=True)
    with pytest.raises(UnipolyError, match="was ingested before"):
        own_store.ingest(corrected, source=name)
    own_store.ingest(corrected, source=name, replace=True)
    own_store.ingest(LAB.assign(**{"Haze (%)": [7, 8, 9]}), replace=True)
    assert haze() == [1.05, 2, 3.6, 7, 8, 9]
    own_store.remove(source=name)
    assert haze() == [7, 8, 9]
    with pytest.raises(UnipolyError, match="A dict cannot be read"):
        own_store.ingest({"smiles": [PS]})


def test_search_and_predict_take_a_table_in_any_place(example_store, write_csv):
    file = write_csv("lab.csv", LAB.to_csv(index=False))
    hits, predicted = example_store.search(file=file, k=2), example_store.predict("tg", file=file)
    for data in (LAB, LAB["smiles"], pd.Index(LAB["smiles"]), pa.array(LAB["smiles"]), Path(file)):
        assert example_store.search(data, k=2).equals(hits)
        assert example_store.predict("tg", data).drop_columns("source_row").equals(predicted.drop_columns("source_row"))
    for gaps in ([None, PS, np.nan], pd.Series([None, PS, np.nan])):
        assert example_store.predict("tg", gaps)["value"].is_valid().to_pylist() == [False, True, False]


def test_the_wide_table_has_the_users_columns_and_the_long_ones_values(example_store, write_csv, cli):
    frame = pd.concat([LAB, LAB[:1].assign(smiles="junk")]).assign(unit="K", value=300.5)
    long = example_store.predict(["tg", "density"], frame, keep_columns=True).to_pandas()
    wide = example_store.predict(["tg", "density"], frame, wide=True).to_pandas()
    assert list(wide)[:7] == ["Sample ID", "input_smiles", "Haze (%)", "unit", "value", "smiles", "predicted_tg"]
    assert list(long["Sample ID"]) == list(frame["Sample ID"].repeat(2))
    np.testing.assert_array_equal(wide["predicted_density_upper"], long["upper"][1::2])
    assert list(wide["reason"].notna()) == [False, False, False, True]
    file = write_csv("lab.csv", frame.to_csv(index=False))
    text = cli("predict", "--file", file, "--wide", "--celsius", "--format", "csv", store=example_store).stdout
    printed = pd.read_csv(io.StringIO(text), dtype={"Sample ID": str})
    assert printed[["Sample ID", "unit", "value"]].iloc[0].tolist() == ["007", "K", 300.5]
    np.testing.assert_allclose(printed["predicted_tg"], wide["predicted_tg"] - 273.15)

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

from unipoly_store.reading.listing import plan_listing
from unipoly_store.reading.plans.own_columns import OwnColumns, beside


def own(data, order=slice(None)):
    plan = plan_listing(data, False, {})
    columns = OwnColumns(plan.tables)
    return columns.table([columns.of(row) for row in plan.rows()][order])


def test_text_stays_as_typed_and_plain_numbers_are_numbers(write_csv):
    text = "Lab ID,SMILES,n,Price (€),lot,lot,\n007,*CC*,1,2.5,1.10,a,\n12,junk,,3,1.2,b,\n"
    assert own(write_csv("a.csv", text)).to_pydict() == {
        "Lab ID": ["007", "12"],
        "SMILES": ["*CC*", "junk"],
        "n": [1, None],
        "Price (€)": [2.5, 3.0],
        "lot": ["1.10", "1.2"],
        "lot (2)": ["a", "b"],
    }
    assert own(write_csv("a.smi", "*CC* PE\n*CO* POM\n")).column_names == ["input", "name"]


def test_a_table_keeps_its_types_and_every_row(tmp_path):
    frame = pd.DataFrame(
        {
            "smiles": ["*CC*", None, "*CO*"],
            "made": pd.to_datetime(["2020-01-02", None, "2021-03-04"]),
            "shelf": pd.Categorical(["a", None, "b"]),
            "mass": pd.array([1, None, 3], "Int16"),
        }
    )
    table = pa.Table.from_pandas(frame).replace_schema_metadata()
    assert own(frame).equals(table)
    assert own(table, slice(None, None, -1)).equals(table.take([2, 1, 0]))
    pq.write_table(table, tmp_path / "a.parquet")
    assert own(tmp_path / "a.parquet").to_pylist() == table.take([0, 2]).to_pylist()


def test_sheets_are_matched_by_header(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        for rows in ([["smiles", "cost"], ["*CC*", 2]], [["note", "smiles"], ["new", "*CO*"]]):
            sheet = book.add_worksheet()
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row)
    expected = {"smiles": ["*CC*", "*CO*"], "cost": [2, None], "note": [None, "new"]}
    assert own(tmp_path / "a.xlsx").to_pydict() == expected


def test_a_taken_name_loses_no_column():
    joined = beside(pa.table({"smiles": [1], "input_smiles": [2], "id": [3]}), pa.table({"smiles": [4]}))
    assert joined.to_pylist() == [{"input_input_smiles": 1, "input_smiles": 2, "id": 3, "smiles": 4}]

import csv

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rdkit import Chem

from unipoly_store import UnipolyError
from unipoly_store.export.tables import write_table

HOT = "tg > 450"


def test_all_formats_hold_the_same_polymers_in_the_same_order(example_store, tmp_path):
    for name in ("p.parquet", "p.csv", "p.xlsx", "p.npz", "p.npy", "p.sdf"):
        assert example_store.export(tmp_path / name, where=HOT) > 5
    table = pq.read_table(tmp_path / "p.parquet")
    ids = table["polymer_id"].to_pylist()
    assert min(table["tg"].to_pylist()) > 450
    with (tmp_path / "p.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["tg (K)"]) for row in csv.DictReader(file)] == table["tg"].to_pylist()
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "p.xlsx")["polymers"]["A"]][1:] == ids
    arrays = np.load(tmp_path / "p.npz")
    assert arrays["polymer_id"].tolist() == ids
    np.testing.assert_array_equal(arrays["fused"], np.load(tmp_path / "p.npy"))
    stored = example_store.sql("SELECT fused FROM embeddings WHERE polymer_id = ?", [ids[-1]])
    assert arrays["fused"][-1].tolist() == stored[0][0].as_py()
    molecules = list(Chem.SDMolSupplier(tmp_path / "p.sdf"))
    assert [mol.GetProp("_Name") for mol in molecules] == ids
    assert all(mol.GetConformer().Is3D() for mol in molecules)


def test_text_stays_text_in_spreadsheets(tmp_path):
    table = pa.table({"name": ["=1+1", "@SUM(A1)", "-2+cmd|x", "-60 °C", "{=A1}", "1e5"], "tg": [-1.5] * 6})
    write_table(table, tmp_path / "t.xlsx")
    cells = openpyxl.load_workbook(tmp_path / "t.xlsx").active["A"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(name, "s") for name in table["name"].to_pylist()]
    write_table(table, tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines()
    assert lines[1:5] == ["'=1+1,-1.5", "'@SUM(A1),-1.5", "'-2+cmd|x,-1.5", "-60 °C,-1.5"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "t.xlsx"
    path.write_text("earlier")
    with pytest.raises(UnipolyError, match="too long"):
        write_table(pa.table({"text": ["x" * 40_000]}), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_a_path_may_start_at_the_home_folder(example_store, tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    rows = example_store.export("~/polymers.csv")
    assert len((tmp_path / "polymers.csv").read_text(encoding="utf-8").splitlines()) == rows + 1


@pytest.mark.parametrize("view", ["embeddings", "measurements"])
def test_a_view_gets_the_vectors_that_are_asked_for(example_store, tmp_path, view):
    example_store.export(tmp_path / "v.parquet", view=view, vectors=["graph_vec", "graph_vec"], where=HOT)
    table = pq.read_table(tmp_path / "v.parquet")
    assert [name for name in table.column_names if name.endswith(("fused", "_vec"))] == ["graph_vec"]
    stored = dict(
        zip(*example_store.sql("SELECT polymer_id, graph_vec FROM embeddings").to_pydict().values(), strict=True)
    )
    assert 5 < len(set(table["polymer_id"].to_pylist())) < len(stored)
    assert table["graph_vec"].to_pylist() == [stored[each] for each in table["polymer_id"].to_pylist()]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("r.csv", {"view": "rejects", "where": HOT}, "rejects belong to none"),
        ("r.csv", {"view": "rejects", "vectors": ["fused"]}, "names no polymers"),
        ("c.sdf", {"vectors": ["fused"]}, "holds no vectors"),
    ],
)
def test_an_option_that_cannot_apply_is_refused(example_store, tmp_path, name, options, cause):
    with pytest.raises(UnipolyError, match=cause):
        example_store.export(tmp_path / name, **options)
    assert not (tmp_path / name).exists()

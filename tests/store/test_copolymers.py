"""Copolymers and blends through every command, from one small made-up series."""

import json
import shutil

import numpy as np
import pytest
from rdkit import Chem

from unipoly.embedding.embedder import Embedder
from unipoly.featurise import many
from unipoly.transformer import PolymerEmbedder
from unipoly_store import PolymerStore, UnipolyError

UNITS = {"*CC(*)c1ccccc1": 373, "*CC(*)C(=O)OCCCC": 219, "*CC(*)C#N": 380, "*CC(*)C(=O)OC": 283}
PS, PBA, PAN, PMA = UNITS
SAN = f"{PS} 75 wt% + {PAN} 25 wt%"


def fox(first, second, share):
    return 1 / (share / UNITS[first] + (1 - share) / UNITS[second])


@pytest.fixture(scope="module")
def series(tmp_path_factory):
    folder = tmp_path_factory.mktemp("series")
    rows = [f",{unit},{tg}" for unit, tg in UNITS.items()]
    for place, first in enumerate(UNITS):
        for second in list(UNITS)[place + 1 :]:
            rows += [f",{first} {n} wt% + {second},{fox(first, second, n / 100):.1f}" for n in (15, 35, 55, 75, 90)]
    rows += [f"SAN,{PAN} 25 wt% + *C(c1ccccc1)C*,375", f",block: {SAN},", f",blend: {SAN},", f"vague,{PS} + *CC*,300"]
    rows += ["EVA,*CC* 30 mol% + *CC(*)OC(C)=O 70 mol%,", f"bad,{PS} 70 wt% + {PAN} 70 wt%,1"]
    (folder / "series.csv").write_text("\n".join(["name,smiles,Tg (K)", *rows]))
    store = PolymerStore(folder / "store")
    store.ingest(folder / "series.csv")
    return store


def test_a_copolymer_is_one_row_with_its_kind_units_and_vectors(series):
    (san,) = series.show(f"{PAN} 39.55 mol% + {PS} 60.45 mol%").to_pylist()
    assert (san["name"], san["kind"], san["properties"][0]["n"], san["has_geometry"]) == ("SAN", "random", 2, True)
    assert "random copolymer" in san["caption"]
    kinds = series.sql("SELECT kind, count(*) FROM polymers GROUP BY 1 ORDER BY 1").to_pydict()
    assert list(zip(*kinds.values(), strict=True)) == [("blend", 1), ("block", 1), ("homopolymer", 4), ("random", 32)]
    assert series.sql("FROM embeddings WHERE COLUMNS(*) IS NOT NULL").num_rows == 38
    assert series.sql("SELECT cause FROM rejects")[0].to_pylist() == ["bad shares"]
    assert "integrity" not in series.check()["kind"].to_pylist()


def test_mole_shares_count_the_unit_as_written(series):
    (eva,) = series.show("EVA").to_pylist()
    assert eva["smiles"] == "*CC(*)OC(C)=O 70 mol% + *CC* 30 mol%"
    assert eva["components"][1] == {"smiles": "*C*", "mole_fraction": 0.3, "mass_fraction": pytest.approx(0.1225, 1e-3)}
    assert series.show("vague")["components"][0][0]["mass_fraction"].as_py() is None
    assert series.sql("FROM polymers WHERE smiles = '*C*'").num_rows == 0


def test_a_new_copolymer_finds_its_series_and_has_the_vector_that_it_would_be_stored_with(series):
    hits = series.search(f"{PS} 40 wt% + {PBA} 60 wt%", k=1, by="fused_structure")
    assert hits["smiles"].to_pylist() == [f"{PBA} 65 wt% + {PS} 35 wt%"]
    stored = series.sql("SELECT fused_structure FROM embeddings JOIN polymers USING (polymer_id) WHERE name = 'SAN'")
    vectors = PolymerEmbedder().transform([SAN, f"block: {SAN}", f"blend: {SAN}"])
    np.testing.assert_allclose(vectors[0], stored[0][0].as_py(), atol=1e-4)
    assert min(np.abs(vectors[0] - vectors[1]).max(), np.abs(vectors[1] - vectors[2]).max()) > 1e-3


def test_polymers_are_found_by_a_unit_or_a_pattern_in_any_unit(series):
    assert series.search(has_unit="*C(C#N)C*", k=99).num_rows == series.search(contains="C#N", k=99).num_rows == 18
    assert sorted(series.search(has_unit="ethylene")["name"].to_pylist()) == ["EVA", "vague"]
    assert series.search(has_unit=["styrene", PAN], where="kind != 'random'").num_rows == 2
    assert series.sql("FROM components WHERE smiles = repeat_unit('*CC*')").num_rows == 2
    across = series.search(contains="N#CCCCc1ccccc1", k=99, show=["kind"])
    assert set(across["kind"].to_pylist()) == {"random", "block"}


def test_each_piece_is_featurised_and_encoded_once(series, write_csv, tmp_path, monkeypatch):
    store, read = PolymerStore(shutil.copytree(series.path, tmp_path / "store")), []
    encode = Embedder._encode

    def counting(self, records, modality, device):
        read.extend(record.smiles for record in records if modality == "graph" and "Br" in record.smiles)
        return encode(self, records, modality, device)

    monkeypatch.setattr(Embedder, "_encode", counting)
    monkeypatch.setattr("unipoly.embedding.stream.CHUNK_SIZE", 4)
    store.ingest(write_csv("more.smi", "".join(f"{PS} {n} mol% + *CC(*)Br\n" for n in range(10, 100, 10))))
    assert len(read) == len(set(read)) == 2
    assert sum("Br" in job.smiles for job in many._pieces) == 2


def test_a_head_learns_the_series_and_is_also_scored_on_new_pairs(series, tmp_path):
    store = PolymerStore(shutil.copytree(series.path, tmp_path / "store"))
    scores = store.train("tg", head="gp", cv=3).to_pylist()
    assert [(row["split"], row["n"]) for row in scores if row["head"] == "gp"][::2] == [
        ("random", 34),
        ("components", 30),
    ]
    new, unknown = store.predict("tg", [f"{PS} 45 wt% + {PBA}", f"{PS} + {PBA}"]).to_pylist()
    assert (new["value"], new["smiles"]) == (pytest.approx(fox(PS, PBA, 0.45), abs=5), f"{PBA} 55 wt% + {PS} 45 wt%")
    assert "shares are unknown" in unknown["reason"]
    assert store.predict("tg", all=True).num_rows == 37
    assert len(store.features("tg").ids) == 34
    assert "copolymer" in store.report(tmp_path / "report.html").read_text()


def test_exports_and_pictures_show_every_unit(series, tmp_path, cli):
    assert series.export(tmp_path / "one.sdf", where="name = 'SAN'") == 1
    (mol,) = Chem.SDMolSupplier(str(tmp_path / "one.sdf"))
    assert sorted(Chem.MolToSmiles(mol).split(".")) == ["CCC#N", "CCc1ccccc1"]
    assert cli("show", "SAN", "--output", tmp_path / "san.svg", store=series).exit_code == 0
    assert (tmp_path / "san.svg").read_text().count(">%<") == 2
    series.export(tmp_path / "all.csv")
    listed = json.loads(cli("search", "--file", tmp_path / "all.csv", "-k", 1, "--format", "json", store=series).stdout)
    assert len({hit["polymer_id"] for hit in listed}) == 38 and {hit["similarity"] for hit in listed} == {1}


def test_a_copolymer_takes_a_new_caption_and_can_be_removed(series, tmp_path):
    store = PolymerStore(shutil.copytree(series.path, tmp_path / "store"))
    (tmp_path / "own.json").write_text(json.dumps({SAN: "A clear, stiff moulding resin."}))
    assert store.caption(file=tmp_path / "own.json").changed == 1
    assert store.caption(overwrite=True, where="name = 'SAN'").changed == 1
    assert store.caption("openai", where="name = 'SAN'", dry_run=True).requests == 1
    store.remove(polymer=SAN)
    assert store.sql("FROM components ANTI JOIN polymers USING (polymer_id)").num_rows == 0
    with pytest.raises(UnipolyError, match="not in the store"):
        store.show(SAN)

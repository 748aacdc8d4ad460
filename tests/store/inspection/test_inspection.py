import pytest

from unipoly_store import UnipolyError

CONTRACT = {
    "polymers": "polymer_id, smiles, name, names, polymer_class, formula, caption",
    "measurements": "polymer_id, property, value, unit, qualifier, conditions, raw, source, source_row",
    "properties": "polymer_id, tg, tm, td, density, resistivity",
    "property_stats": "polymer_id, property, n, median, mean, std, min, max, conflict",
    "embeddings": "polymer_id, fused, fused_structure, smiles_vec, graph_vec, geometry_vec, fingerprint_vec, text_vec",
    "descriptors": "polymer_id",
    "predictions": "polymer_id, property, value, lower, upper, in_domain",
    "rejects": "source, source_row, raw, reason",
}


@pytest.mark.parametrize("view", CONTRACT)
def test_views_start_with_their_documented_columns(example_store, view):
    expected = CONTRACT[view].split(", ")
    assert example_store.sql(f"FROM {view}").column_names[: len(expected)] == expected


@pytest.mark.parametrize(
    ("view", "condition"),
    [
        ("polymers", r"smiles = '*C/C=C\C*'"),
        ("polymers", "smiles LIKE '%Cl%' OR formula IN ('C8H8', 'it''s')"),
        ("polymers", "formula > 'C5' AND formula != 'C8H8' AND has_geometry"),
        ("polymers", "caption ILIKE '%GLASSY%' AND starts_with(smiles, '*CC')"),
        ("measurements", "property = 'tg' AND value BETWEEN 300 AND 400 AND qualifier IS NULL"),
        ("property_stats", "property IN ('tg', 'tm') AND median > 400"),
        ("embeddings", "geometry_vec IS NOT NULL AND fused[1] > fused[2]"),
        ("entries", "source_row < 9 OR source_row >= 170"),
    ],
)
def test_a_filter_gives_the_same_rows_in_and_after_the_scan(example_store, view, condition):
    pushed = example_store.sql(f"SELECT count(*) FROM {view} WHERE {condition}")[0][0].as_py()
    assert pushed == example_store.sql(f"SELECT count(*) FILTER ({condition}) FROM {view}")[0][0].as_py() > 0


def test_a_self_join_finds_similar_pairs_that_differ(example_store):
    pairs = example_store.sql("""
        WITH p AS (FROM embeddings JOIN properties USING (polymer_id) WHERE density IS NOT NULL)
        SELECT similarity(a.fused, b.fused) AS alike, abs(a.density - b.density) AS gap
        FROM p AS a JOIN p AS b ON a.polymer_id < b.polymer_id WHERE alike > 0.7 ORDER BY gap DESC LIMIT 3
    """)
    assert pairs.num_rows == 3
    assert pairs["gap"][0].as_py() > 0.1


@pytest.mark.parametrize("smiles", ["*C(c1ccccc1)C*", "*CC(*)c1ccc(I)cc1"])
def test_embed_agrees_with_search(example_store, smiles):
    query = """SELECT polymer_id, similarity(fused, embed(?)) AS similarity FROM embeddings ORDER BY 2 DESC LIMIT 3"""
    found, searched = example_store.sql(query, [smiles]), example_store.search(smiles, k=3)
    assert found["polymer_id"].to_pylist() == searched["polymer_id"].to_pylist()
    assert found["similarity"].to_pylist() == pytest.approx(searched["similarity"].to_pylist(), abs=1e-5)


@pytest.mark.parametrize(
    ("query", "says"),
    [
        ("DELETE FROM polymers", "cannot change"),
        ("SELECT 1; DROP VIEW polymers", "one SELECT"),
        ("COPY polymers TO '{folder}/out.csv'", "cannot change"),
        ("EXPLAIN ANALYZE COPY polymers TO '{folder}/out.csv'", "disabled"),
        ("SELEC 1", "syntax error"),
        ("SELECT tgg FROM properties", '"tg"'),
        ("SELECT embed('CCO')", "needs two"),
        ("SELECT embed('*CCO*', 'colour')", "no vector"),
    ],
)
def test_bad_sql_gets_one_line(example_store, tmp_path, query, says):
    with pytest.raises(UnipolyError, match=says) as raised:
        example_store.sql(query.format(folder=tmp_path))
    assert "\n" not in str(raised.value)
    assert not list(tmp_path.iterdir())


def test_aggregates_and_conflicts(own_store, write_csv):
    own_store.remove(polymer="PS")
    text = """
        name,smiles,Tg (K),Tm (K),Resistivity (ohm*cm),Method
        Poly-Ethylene,*CC(*)c1ccccc1,370,300,1e14,DSC
        PS,*CC(*)c1ccccc1,450,,1e16,DSC
        PS,*CC(*)c1ccccc1,>900,,,DMA
    """
    own_store.ingest(write_csv("lab.csv", text))
    stats = {row["property"]: row for row in own_store.show("ps")["properties"][0].as_py()}
    assert (stats["tg"]["n"], stats["tg"]["median"], stats["tg"]["conflict"]) == (2, 410, True)
    assert stats["resistivity"]["median"] == pytest.approx(1e15)
    assert own_store.sql("FROM measurements WHERE conditions->>'method' = 'DSC'").num_rows == 5
    assert {(row["issue"], row["smiles"]) for row in own_store.check().to_pylist()} == {
        ("samples disagree", "*CC(*)c1ccccc1"),
        ("Tg above Tm", "*CC(*)c1ccccc1"),
        ("one name on several structures", "*CC(*)c1ccccc1"),
        ("one name on several structures", "*C*"),
    }


def test_check_knows_a_name_from_its_grades(own_store, write_csv):
    text = "name,smiles\nhigh-density polyfoo (HDPF),*CC*\npolyfoo,*CC(*)c1ccccc1\n"
    own_store.ingest(write_csv("lab.csv", text))
    (finding,) = own_store.check().to_pylist()
    assert finding["smiles"] == "*CC(*)c1ccccc1"
    assert finding["detail"].startswith('"polyfoo" (lab.csv, row 3)')


def test_check_finds_a_lost_file(own_store):
    next((own_store.path / "reports.lance" / "data").iterdir()).unlink()
    (finding,) = own_store.check().to_pylist()
    assert finding["kind"] == "integrity"
    assert finding["detail"].startswith("reports")


@pytest.mark.parametrize(("unit", "near", "far"), [("°C", (1, 5), (150, 210)), ("°F", (34, 110), (300, 400))])
def test_temperatures_conflict_at_50_k_in_any_unit(own_store, write_csv, unit, near, far):
    rows = [f"{smiles},{value}" for smiles, values in (("*CC(*)C", near), ("*CC(*)Cl", far)) for value in values]
    own_store.ingest(write_csv("tc.csv", "\n".join([f"smiles,Tc ({unit})", *rows])))
    found = own_store.sql("SELECT min, conflict FROM property_stats WHERE property = 'tc' ORDER BY min")
    assert found.to_pydict() == {"min": [near[0], far[0]], "conflict": [False, True]}

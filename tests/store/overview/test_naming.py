"""Library names, ids from a file and structures all find a polymer, and a doubtful name deletes none."""

import shutil

import pytest

from unipoly.errors import UnipolyError
from unipoly_store import PolymerStore
from unipoly_store.pictures import structures_html

PTFE, STYRENE, IMINE, PLLA = "*C(*)(F)F", "*CC(*)c1ccccc1", "*CCN*", "*OC(=O)[C@@H](*)C"
NAMELESS = f"""SMILES,PID,Sample ID,CAS No,Tube,Notes,Polymer Class,Tg (K)
*C(F)(F)C(*)(F)F,P050001,1-1,9002-84-0,T7,waxy,"Polyhalo-olefins, Polyvinyls",390
{STYRENE},P020001,2-1,,T8,,"Polystyrenes,Polyvinyls",371
{STYRENE},P020001,2-2,,T9,,Other polymers,375
{IMINE},P340001,2-2,,T10,,"Polyimines; Polyoxides/ethers/acetals, Poly(a, b)s, 1,2,3-triazoles",250
{PLLA},P090001,4-1,,T11,,,330
*C*,P010001,5-1,,T12,,,150
"""
NAMED = """name,synonyms,smiles
Batch 1-1,gamma; PVC,*CC(*)Br
gamma,,*CC(*)I
,,*CC(*)Cl
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("naming")
    (folder / "nameless.csv").write_text(NAMELESS)
    (folder / "named.csv").write_text(NAMED)
    store = PolymerStore(folder / "store")
    store.ingest(folder / "nameless.csv", columns={"Tube": "id"})
    store.ingest(folder / "named.csv")
    return store


@pytest.mark.parametrize(
    ("text", "smiles", "match"),
    [
        ("PTFE", PTFE, 0.99),
        ("teflon", PTFE, 0.99),
        ("p050001", PTFE, 1),
        ("9002-84-0", PTFE, 1),
        ("1-1", PTFE, 1),
        ("T7", PTFE, 1),
        ("*C(F)(F)C(*)(F)F", PTFE, 1),
        ("P020001", STYRENE, 1),
        ("PLA", PLLA, 0.98),
        ("gamma", "*CC(*)I", 1),  # A main name beats an alias.
        ("PVC", "*CC(*)Br", 1),  # A stored name beats the library's.
        ("batch 11", "*CC(*)Br", 1),
    ],
)
def test_show_and_search_agree(store, text, smiles, match):
    hit = store.search(name=text).to_pylist()[0]
    assert (store.show(text)["smiles"][0].as_py(), hit["smiles"], hit["match"]) == (smiles, smiles, match)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("PEI", r"polyethylenimine \(stored as p.*polyetherimide \(not stored\)"),
        ("PI", "polyisoprene.*the polyimides as a class"),
        ("2-2", "2 structures"),
        ("PEEK", r"means poly\(ether ether ketone\) \(not stored\)"),
        ("waxy", "No stored polymer"),
        ("P05", "No stored polymer"),
        ("polystirene", "No stored polymer"),
    ],
)
def test_a_doubtful_name_is_neither_shown_nor_removed(store, text, says):
    with pytest.raises(UnipolyError, match=says):
        store.show(text)
    with pytest.raises(UnipolyError, match=says):
        store.remove(polymer=text)


@pytest.mark.parametrize("text", ["gamma", "PVC", "PLA", "batch 11"])
def test_a_name_that_is_only_the_likeliest_removes_nothing(store, text):
    with pytest.raises(UnipolyError, match=r"2 structures|No stored polymer"):
        store.remove(polymer=text)
    assert store.read().count("polymers") == 8


def test_a_library_name_or_an_id_removes(store, tmp_path):
    copy = PolymerStore(shutil.copytree(store.path, tmp_path / "copy"))
    assert [copy.remove(polymer=text).removed for text in ("PTFE", "P020001")] == [PTFE, STYRENE]


def test_search_lists_the_meanings_and_gives_the_stored_ones(store, caplog):
    assert store.search(name="PEI")["smiles"].to_pylist() == [IMINE]
    assert "can mean" in caplog.text


def test_the_library_stands_apart_from_measurements(store, cli):
    (row,) = store.show("PS").to_pylist()
    assert (row["name"], row["library_name"], row["library_origin"]) == (None, "polystyrene", "model-compiled")
    assert [(each["property"], each["n"]) for each in row["properties"]] == [("tg", 2)]
    assert {each["property"] for each in row["library_values"]} >= {"tg", "density"}
    assert store.show("*CC(*)I")["library_name"].to_pylist() == [None]
    (line,) = (
        line
        for line in cli("show", "PS", "--celsius", store=store).stdout.splitlines()
        if " 100 " in line and "model" in line
    )
    assert "°C" in line and "not measured" in line


def test_only_a_nameless_hit_shows_its_library_name(store):
    hits = store.search("*CC(*)Cl", by="tanimoto")
    names = dict(zip(hits["smiles"].to_pylist(), hits["library_name"].to_pylist(), strict=True))
    assert (names["*CC(*)Cl"], names["*CC(*)Br"]) == ("poly(vinyl chloride)", None)
    page = structures_html(hits[:1])
    assert "1. poly(vinyl chloride)" in page and "model-compiled" in page


def test_compound_classes_come_apart(store):
    rows = store.search(where="'Polyvinyls' IN polymer_classes OR tg < 300", show=["polymer_classes"]).to_pylist()
    assert {row["smiles"]: row["polymer_classes"] for row in rows} == {
        PTFE: ["Polyhalo-olefins", "Polyvinyls"],
        STYRENE: ["Polystyrenes", "Polyvinyls", "Other polymers"],
        IMINE: ["Polyimines", "Polyoxides/ethers/acetals", "Poly(a, b)s", "1,2,3-triazoles"],
        "*C*": ["polyolefin"],
    }

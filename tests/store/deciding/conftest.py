import shutil

import pytest

from unipoly_store import PolymerStore

CANDIDATES = """
id,smiles,probability,price (EUR)
001,*C(c1ccccc1)C*,high,2.50
002,*CC(*)C(=O)OCCCC,low,1
003,junk,low,3
004,*c1ccc(Oc2ccc(N3C(=O)c4cc5C(=O)N(*)C(=O)c5cc4C3=O)cc2)cc1,=1+1,40
005,*c1ccc(C(C(F)(F)F)(C(F)(F)F)c2ccc(OC(=O)O*)cc2)cc1,<b>,90
006,*CC(*)c1ccc(C#N)cc1 60 mol% + *CC(*)C 40 mol%,low,
007,*O[Si](*)(C)C,low,5
"""


@pytest.fixture(scope="session")
def decided_store(example_store, tmp_path_factory):
    """The example store with heads for tg and a softening point that follows it. Tests must not change it."""
    store = PolymerStore(shutil.copytree(example_store.path, tmp_path_factory.mktemp("decided") / "store"))
    rows = store.features("tg", "descriptors")
    lines = (f"{smiles},{tg + 10 + len(smiles) % 5:.0f}\n" for smiles, tg in zip(rows.smiles, rows.y, strict=True))
    (file := store.path.parent / "softening.csv").write_text("smiles,softening (K)\n" + "".join(lines))
    store.ingest(file)
    for name in ("tg", "softening"):
        store.train(name, head="gp", cv=2, compare=False)
    return store


@pytest.fixture
def candidates(write_csv):
    return write_csv("candidates.csv", CANDIDATES)

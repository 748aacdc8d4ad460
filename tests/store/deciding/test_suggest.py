import json

import pytest
from scipy.spatial.distance import pdist

from unipoly.errors import UnipolyError

IMIDE = "*c1ccc(Oc2ccc(N3C(=O)c4ccc(C(=O)c5ccc6C(=O)N(*)C(=O)c6c5)cc4C3=O)cc2{})cc1"
OTHERS = ["*CC(*)C(=O)OCCCCCCC", "*CCCCCCCO*", "*CC(*)c1ccc(C#N)cc1", "*Oc1c(C)c(C)c(*)c(C)c1C", "*CC(*)OCCCCC"]


def test_a_batch_is_unmeasured_and_has_no_polymer_twice(decided_store):
    measured = ["*CC(*)c1ccccc1", "*c1ccc(Oc2ccc(N3C(=O)c4cc5C(=O)N(*)C(=O)c5cc4C3=O)cc2)cc1"]
    pool = [*measured, IMIDE.format("C"), IMIDE.format("C"), "*C(c1ccc(C#N)cc1)C*", *OTHERS]
    rows = decided_store.suggest(pool, maximize="tg", n=20).to_pylist()
    assert len(rows) == len({row["smiles"] for row in rows}) == 6 and not {row["input"] for row in rows} & {*measured}
    assert rows[0]["input"] == IMIDE.format("C") and rows[0]["reason"].startswith("the highest predicted tg")
    lowest = decided_store.suggest(pool, minimize="tg", n=2)["predicted_tg"].to_pylist()
    assert max(lowest) < 260
    assert decided_store.suggest(measured, maximize="tg").num_rows == 0


def test_a_batch_spreads_where_the_best_predictions_repeat_each_other(decided_store):
    options = {"mix": "styrene, n-butyl acrylate, MMA", "step": 5, "want": "tg = 20 C ± 10"}
    batch, best = decided_store.suggest(n=4, **options).to_pandas(), decided_store.screen(top=4, **options).to_pandas()
    assert batch["predicted_tg"].between(270, 315).all() and batch["reason"].str.contains("chance to meet").all()
    assert pdist(batch.iloc[:, :3]).min() > 10 > pdist(best.iloc[:, :3]).min()


def test_with_no_goal_it_takes_one_of_each_family(cli, empty_store, write_csv):
    families = ("*CC(*)C(=O)O{}", "*O[Si](*)(C){}", "*Oc1ccc(S(=O)(=O)c2ccc(*)cc2{})cc1")
    lines = [f"{name},{family.format('C' * size)}" for name, family in enumerate(families) for size in range(3, 7)]
    file = write_csv("pool.csv", "\n".join(["family,smiles", *lines]))
    rows = json.loads(cli("suggest", file, "-n", 3, "--property", "tg", "--format", "json", store=empty_store).stdout)
    assert sorted(row["family"] for row in rows) == [0, 1, 2] and "removes" in rows[0]["reason"]
    assert " 3. measuring it removes" in cli("suggest", file, "-n", 3, store=empty_store).stdout


def test_wants_and_prices_weigh_in(decided_store, write_csv):
    prices = zip([IMIDE.format("C"), *OTHERS], [90, 1, 2, 5, 40, 1], strict=True)
    file = write_csv("pool.csv", "\n".join(["smiles,price", *(f"{smiles},{price}" for smiles, price in prices)]))
    assert decided_store.suggest(file, want="tg > 50 C", minimize="price", n=1)["price"].to_pylist() == [5]
    assert decided_store.suggest(file, want="tg < 0 C", maximize="tg", n=1)["price"][0].as_py() < 5
    with pytest.raises(UnipolyError, match="Ask for 1 to"):
        decided_store.suggest(file, n=0)


def test_the_store_offers_what_it_has_not_measured(decided_store):
    ids = decided_store.suggest(maximize="tg", n=30)["polymer_id"].to_pylist()
    assert len(ids) == 19 and not set(ids) & set(decided_store.features("tg", "descriptors").ids)

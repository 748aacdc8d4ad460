import math

import pytest

from unipoly.errors import UnipolyError
from unipoly_store.deciding.wants import read_goal

INF = math.inf


@pytest.mark.parametrize(
    ("text", "name", "low", "high"),
    [
        ("tg > 200 C", "tg", 473.15, INF),
        ("Tg>=200°C", "tg", 473.15, INF),
        ("glass transition ≥ 400", "tg", 400, INF),
        ("predicted_tg < -20 C", "tg", -INF, 253.15),
        ("200 C < tg", "tg", 473.15, INF),
        ("80 < tg <= 120 C", "tg", 353.15, 393.15),
        ("120 C > tg > 300 K", "tg", 300, 393.15),
        ("tg = 20 C ± 5", "tg", 288.15, 298.15),
        ("tg=20+-5 C", "tg", 288.15, 298.15),
        ("tg = 20 C +/- 9 F", "tg", 288.15, 298.15),
        ("tg = -20--10 C", "tg", 253.15, 263.15),
        ("tg = 80..120 C", "tg", 353.15, 393.15),
        ("tg between 80 and 120 C and density < 2", "tg", 353.15, 393.15),
        ("density < 1300 kg/m3", "density", -INF, 1.3),
        ("density = 1.2 ± 10%", "density", 1.08, 1.32),
        ("resistivity = 1e-3 to 1e3 ohm m", "resistivity", 0.1, 1e5),
        ("2-ethylhexyl acrylate >= 20", "2-ethylhexyl acrylate", 20, INF),
    ],
)
def test_a_want_is_a_range_in_the_stored_unit(example_store, text, name, low, high):
    goal, _ = read_goal(example_store.read(), text, None, None)
    assert goal.limits(name) == pytest.approx((low, high))


def test_words_rule_out_structures(example_store):
    assert read_goal(example_store.read(), ["fluorine-free", "no halogens"], None, None)[1] == ["fluorine", "halogens"]


@pytest.mark.parametrize(
    ("wants", "message"),
    [
        ("tg > 200", "Write 200 C or 200 K"),
        ("tg = 20 ± 5", "Write 20 C or 20 K"),
        ("tg = 20 C", "how near"),
        ("tg > 200 MPa", r"Use K, °C.*density \(g/cm³\)"),
        ("transparent", r"tg \(K\).*After 'train' also: resistivity \(Ω·cm\)"),
        ("tg >", "cannot be read"),
        ("1 < tg > 2", "cannot be read"),
        (["tg > 200 C", "tg < 400 K"], "No value of tg"),
    ],
)
def test_a_bad_want_says_what_would_do(example_store, wants, message):
    with pytest.raises(UnipolyError, match=message):
        read_goal(example_store.read(), wants, None, None)

import random
from pathlib import Path

import pytest

from unipoly.errors import UnipolyError

CASES = Path(__file__).parents[3] / "cases" / "misread"


def column(header, cells):
    return f"smiles;{header}\n" + "".join(f"{{PP}};{cell}\n" for cell in cells)


def test_prefixes(values):
    assert values((CASES / "prefixes.csv").read_bytes()) == [("modulus", 3200), ("modulus", 3000), ("modulus", 1500)]


def test_measured_beside_computed(values):
    assert values((CASES / "exp_and_md.csv").read_bytes()) == [("tg", 373), ("md_tg", 441), ("tg", 354), ("md_tg", 405)]
    found = values((CASES / "exp_calc.csv").read_bytes())
    assert [pair for pair in found if pair[0] in ("tg", "density")] == [
        ("tg", 265), ("density", 0.9), ("tg", 354), ("density", 1.39),
    ]  # fmt: skip
    assert ("calculated_tg", 310) in found


def test_a_long_table_of_computed_values(values):
    assert values("smiles,property,calculated value,unit\n{PP},Tg,250,K\n") == [("calculated_tg", 250)]


@pytest.mark.parametrize(
    "header",
    ["MD Tg (K)", "Tg (MD) (K)", "Tg_MD_K", "Tg (K, MD simulation)", "Tg (Fox equation) (K)", "Tg (calc.) [K]",
     "Tg (predicted by ML, K)", "Tg by molecular dynamics (K)", "Tg (K) (est.)", "Tg (K, theory)", "Tg (GAFF2, K)",
     "Simulated Tg (K)", "Tg (K; group contribution)", "Tg DFT (K)"],
)  # fmt: skip
def test_a_computed_column_alone_is_not_the_measured_property(plan, header):
    (prop,) = plan(f'smiles,"{header}"\n{{PP}},300\n').properties.values()
    assert prop.name != "tg"
    assert prop.unit == "K"


@pytest.mark.parametrize(
    "header",
    ["Experiment Tg (K)", "Exp_Tg(K)", "Tg (experiment) (K)", "Tg_meas_K", "Obs. Tg (K)", "Tg¹ (K)", "Tg (K)[2]"],
)
def test_a_measured_column(values, header):
    assert values(column(header, [300])) == [("tg", 300)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ((CASES / "mixed_units.csv").read_text(), "two groups about 273 apart"),
        (column("Tg", [-60, -20, 5, 30, 45, 80, 100, 105, 120, 150, 378]), "two groups about 273 apart"),
        (column("Tm", [60, 66, 95, 135, 333, 408, 438]), "two groups about 273 apart"),
        (column("Tg (K)", [373, 354, 263, 81, 45, -20]), "as if in °C"),
        (column("Density", [1.05, 0.9, 1390, 1180]), "1,000 times apart"),
    ],
)
def test_two_units_in_one_column(plan, text, words):
    with pytest.raises(UnipolyError, match=f"{words}.*--unit"):
        plan(text)


def test_a_wide_spread_is_no_mixture_until_some_of_it_is_in_kelvin(plan, values):
    generator = random.Random(0)
    celsius = [round(generator.triangular(-120, 400, 90)) for _ in range(200)]
    assert values(column("Tg", celsius))[0] == ("tg", pytest.approx(celsius[0] + 273.15))
    with pytest.raises(UnipolyError, match="--unit"):
        plan(column("Tg", [value + 273 * (at % 2) for at, value in enumerate(celsius) if value < 200]))


def test_the_user_settles_a_doubtful_column(values):
    assert values(column("Tg (K)", [81, 45, 90]), units={"tg": "K"})[0] == ("tg", 81)
    assert values(column("Tg (K)", [81, 45, 90]), units={"tg": "C"})[0] == ("tg", 354.15)

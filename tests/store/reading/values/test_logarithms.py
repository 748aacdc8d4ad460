from pathlib import Path

import pytest

from unipoly.errors import UnipolyError
from unipoly_store.reading.files import plan_files
from unipoly_store.schemas.properties import Property

CASES = Path(__file__).parents[3] / "cases" / "misread"
SIGMA = {"sigma": Property("sigma", "S/cm", log=True)}


def column(header, *cells):
    return f"smiles;{header}\n" + "".join(f"{{PEO}};{cell}\n" for cell in cells)


def test_logarithms_in_two_units_are_one_property():
    plans = plan_files([CASES / "log_s.csv", CASES / "log_ms.csv"], columns={}, units={}, known={})
    for plan in plans:
        assert plan.properties == {"conductivity": Property("conductivity", "S/cm", log=True)}
        assert [row.readings[0].value for row in plan.rows()] == [1e-5, 1e-6]
        assert plan.columns[1].name == "conductivity"


def test_a_long_table_of_logarithms(values):
    assert values((CASES / "long_log.csv").read_bytes()) == [("resistivity", 1e9), ("resistivity", 1e17)]
    assert values("smiles,property,ln value\n{PP},σ (S/cm),0\n{PP},Kow,2\n") == [("sigma", 1), ("ln_kow", 2)]


@pytest.mark.parametrize("known", [{}, SIGMA])
@pytest.mark.parametrize(
    ("header", "cell"),
    [
        *[(header, -5) for header in (
            "log σ (S/cm)", "logσ [S/cm]", "LogSigma (S/cm)", "lg σ, S/cm", "log10 of σ (S/cm)", "log₁₀(σ) (S/cm)",
            "log(σ / S cm-1)", "log[σ/(S cm⁻¹)]", "log σ / S cm-1", "log10_sigma_S_cm", "sigma_log10 (S/cm)",
            "σ (log S/cm)", "σ (S/cm, log scale)", "σ (log) (S/cm)", "σ - log (S/cm)", "Logarithm of σ (S/cm)",
            "log σ (log S/cm)",
        )],
        *[(header, 5) for header in ("-log σ (S/cm)", "−log10(σ) (S/cm)", "σ (-log S/cm)", "neg_log_sigma (S/cm)")],
        *[(header, -11.512925465) for header in (
            "ln σ (S/cm)", "lnσ (S/cm)", "ln(σ / S cm-1)", "σ (ln(S/cm))", "natural log of σ (S/cm)", "loge σ (S/cm)",
        )],
        ("σ;unit", "-5;log(S/cm)"), ("log σ;unit", "-5;S/cm"), ("σ\n;log10(S/cm)", -5), ("log σ\n;S/cm", -5),
        ("σ (S/cm)\n;log10", -5),
    ],
)  # fmt: skip
def test_spellings(plan, header, cell, known):
    read = plan(column(header, cell), known=known)
    assert read.properties == {"sigma": Property("sigma", read.properties["sigma"].unit, log=True)}
    assert read.properties["sigma"].unit in ("S/cm", "S cm-1", "S cm^-1")
    assert next(read.rows()).readings[0].value == pytest.approx(1e-5, rel=1e-9)


@pytest.mark.parametrize(
    ("header", "name"),
    [("logP", "logp"), ("log P", "log_p"), ("log_kow", "log_kow"), ("logP (-)", "logp"), ("ln(k)", "ln_k"),
     ("log10 conductivity", "log10_conductivity"), ("-log K", "minus_log_k"), ("logP (octanol/water)", "logp"),
     ("Partitioning (log Kow)", "partitioning"), ("Log decrement (%)", "log_decrement"), ("logic (MPa)", "logic")],
)  # fmt: skip
def test_without_a_unit_the_logarithm_is_the_property(plan, values, header, name):
    text = column(header, -2.5)
    assert values(text) == values(text, known=plan(text).properties) == [(name, -2.5)]


def test_log_as_the_unit_of_logp(values):
    assert values(column("logP;unit", "2.5;log")) == [("logp", 2.5)]
    assert [value for _, value in values(column("logP\n;log units", 2.5))] == [2.5]


def test_a_logarithm_without_a_unit_never_joins_a_quantity_unasked(plan, values):
    with pytest.raises(UnipolyError, match="--unit sigma="):
        plan(column("log σ", -2), known=SIGMA)
    assert values(column("log σ", -2), known=SIGMA, units={"sigma": "mS/cm"}) == [("sigma", 1e-5)]
    assert values(column("σ", -5), units={"sigma": "log10(S/cm)"}) == [("sigma", 1e-5)]
    assert values(column("logP", 2.5), columns={"logP": "hydrophobicity"}) == [("hydrophobicity", 2.5)]
    assert values(column("x (mS/cm)", -2), columns={"x": "log_sigma"}, known=SIGMA) == [("sigma", 1e-5)]


@pytest.mark.parametrize(
    ("header", "held"),
    [
        ("log10 conductivity (mS/cm)", Property("log10_conductivity", "S/cm")),
        ("log(conductivity) (mS/cm)", Property("log_conductivity", "S/cm")),
        ("conductivity (log mS/cm)", Property("conductivity", "log10(S/cm)")),
    ],
)
def test_logarithms_that_a_store_holds_stay_logarithms(plan, header, held):
    read = plan(column(header, -2), known={held.name: held})
    assert (read.properties, next(read.rows()).readings[0].value) == ({held.name: held}, -5)


def test_a_negative_logarithm_turns_a_bound_round(plan):
    readings = [row.readings[0] for row in plan(column("-log σ (S/cm)", ">5", "4 ± 0.1", "4-6")).rows()]
    assert [(reading.value, reading.qualifier) for reading in readings] == [(1e-5, "<"), (1e-4, None), (1e-5, "range")]
    assert readings[1].error == pytest.approx(2.3026e-5, rel=1e-4)

import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features.conditions.molecules import MoleculeCoder
from unipoly.heads.features.conditions.numbers import NumberCoder
from unipoly.heads.features.conditions.structure import contact_descriptors, molecule_descriptors
from unipoly.heads.saving import archive
from unipoly.labels.conditions import Variable

SOLVENT, METHOD = Variable("solvent", "molecule"), Variable("method", "category")
NUMBERS = st.lists(
    st.sampled_from([np.nan, -3.0, 0.0, 1e-9, 0.5, 298.15, 1e12]) | st.floats(0.01, 1e6), min_size=1, max_size=30
)


def texts(*values):
    return np.array(values, dtype=object)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(NUMBERS, NUMBERS, st.sampled_from([("linear",), ("log",), ("linear", "log"), ("log", "reciprocal")]))
def test_any_numbers_give_finite_columns_and_trained_ones_are_inside(trained, asked, forms):
    coder = NumberCoder.of(Variable("x", "number", None, forms), np.array(trained))
    assert np.isfinite(coder(np.array(asked))).all()
    assert np.isfinite(coder.judge(np.array(asked))[0]).all()
    assert coder.judge(np.array(trained))[1].all()


@pytest.mark.parametrize(
    ("values", "forms"), [([0, 0.01, 1, 50], ["linear", "log"]), ([1, 2, 9], ["linear"]), ([-1, 1, 900], ["linear"])]
)
def test_a_custom_number_gets_a_logarithm_if_it_spans_decades(values, forms):
    assert NumberCoder.of(Variable("dose", "number"), np.array(values, float)).forms == forms


@pytest.mark.parametrize("trained", [[298.15, 350], [298.15]])
def test_a_number_is_inside_the_range_give_or_take_rounding(trained):
    coder = NumberCoder.of(Variable("temperature", "number", "K", ("linear", "reciprocal")), np.array(trained))
    assert coder.judge(np.array([298, np.nan, 280, 400]))[1].tolist() == [True, True, False, False]


@pytest.mark.parametrize("smiles", ["[He]", "[H][H]", "[Li+]", "[Cl-].[Li+]", "F[As-](F)(F)(F)(F)F.[Li+]", "O", "[U]"])
def test_gases_ions_and_salts_have_descriptors(smiles):
    assert np.isfinite(list(molecule_descriptors(smiles).values())).all()


@pytest.mark.parametrize("name", ["mineral oil", "N methyl pyrrolidone", "talc", "*"])
def test_a_name_has_none(name, capfd):
    assert molecule_descriptors(name) is None
    assert capfd.readouterr().err == ""


def test_like_is_nearer_to_like():
    found = contact_descriptors(texts("*CC(*)O", "*CC(*)O", "*C*", "*C*"), texts("CO", "CCCCCC", "CO", "CCCCCC"))
    polar_in_polar, oil_in_polar, polar_in_oil, oil_in_oil = found.select(["polar_area_mismatch"])[:, 0]
    assert max(polar_in_polar, oil_in_oil) < min(oil_in_polar, polar_in_oil)


def test_an_unlike_molecule_a_new_name_and_an_absence_never_seen_are_outside():
    trained = texts("CO", "CCO", "CCCCO", "CCCCCC", "CCCCCCCC", "mineral oil")
    coder = MoleculeCoder.of(SOLVENT, trained, texts(*["*C*"] * 6))
    excess, inside = coder.judge(texts("CCO", "mineral oil", "CCCO", "F[B-](F)(F)F.[Li+]", "olive oil", None))
    assert inside.tolist() == [True, True, True, False, False, False]
    assert 0 == excess[0] < excess[2] < excess[3]


def test_a_head_predicts_an_unseen_solvent_and_tells_absence_and_categories_apart(synthetic, under, tmp_path):
    inputs, _ = synthetic(6)
    effects = {"C" * length + "O": float(length) for length in (1, 2, 3, 5, 6, 8)} | {None: -5.0, "brine": 12.0}
    methods = np.random.default_rng(0).choice(texts("dsc", "dsc", "dma", None), 48)
    rows = under(inputs, np.arange(48) // 8, solvent=texts(*effects)[np.arange(48) % 8], method=methods)
    targets = np.tile(list(effects.values()), 6) + 2.0 * (methods == "dma")
    recipe = HeadRecipe("gp", ("descriptors",), 0, conditions=(SOLVENT, METHOD))
    archive.save(recipe.fit(rows, targets), tmp_path / "head.npz")
    head = archive.load(tmp_path / "head.npz")
    assert head.typical == {"solvent": None, "method": "dsc"}
    asked = under(
        inputs, 0, solvent=texts("CCCCO", None, "brine", "CO", "CO"), method=texts(None, None, None, "dma", "tma")
    )
    estimates = head.predict(asked)
    np.testing.assert_allclose(estimates.value[:4], [4, -5, 12, 3], atol=0.5)
    assert estimates.in_domain.tolist() == [True, True, True, True, False]
    assert estimates.half_width[4] > 2 * estimates.half_width[3]


def test_heads_load_without_rdkit():
    code = "import sys, unipoly.heads.validation.folds, unipoly.heads.kinds.blend; sys.exit('rdkit' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)

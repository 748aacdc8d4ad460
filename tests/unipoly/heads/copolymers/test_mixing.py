from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.kinds import mixing
from unipoly.heads.kinds.blend import Blend, RuledBlend
from unipoly.heads.saving import archive
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import makeup

BLEND = HeadRecipe("blend", ("descriptors", "counts"), 0)
TG = {"*CC(*)c1ccccc1": 373, "*CC(*)C(=O)OCCCC": 219, "*CC(*)(C)C(=O)OC": 378, "*CC(*)C(=O)OC": 283, "*CC(*)Cl": 354}
TG = {read_polymer(unit).key: value for unit, value in TG.items()}
UNITS = list(TG)
SERIES = [f"{one} {share} wt% + {other}" for one, other in combinations(UNITS[:4], 2) for share in (20, 50, 80)]


def fox(inputs):
    return np.array([1 / np.dot(each.shares, [1 / TG[u] for u in each.units]) for each in map(makeup, inputs.smiles)])


@pytest.fixture(scope="module")
def fitted(inputs_of):
    inputs = inputs_of([*UNITS, *SERIES])
    return BLEND.fit(inputs, fox(inputs))


def test_a_small_table_gives_its_mixing_rule_to_new_pairs_and_terpolymers(fitted, inputs_of):
    new = inputs_of([f"{UNITS[1]} 40 wt% + {UNITS[4]}", f"{UNITS[0]} 30 wt% + {UNITS[1]} 45 wt% + {UNITS[2]}"])
    errors, blend = fitted.predict(new).value - fox(new), fitted.regressor.model
    without = replace(fitted.regressor, model=blend.usual).predict(new) - fox(new)
    additive = [np.dot(each.shares, [TG[unit] for unit in each.units]) for each in map(makeup, new.smiles)]
    assert (np.abs(errors) < (additive - fox(new)) / 2).all()
    assert np.abs(errors).sum() < np.abs(without).sum()


def test_homopolymers_and_new_units_get_the_usual_blend(fitted, inputs_of):
    new = inputs_of([UNITS[0], "*CC(*)C#N", f"{UNITS[0]} 70 wt% + *CC(*)C#N"])
    usual = replace(fitted.regressor, model=fitted.regressor.model.usual)
    np.testing.assert_allclose(fitted.predict(new).value, usual.predict(new))


def test_it_survives_saving(fitted, inputs_of, tmp_path):
    new = inputs_of([f"block: {UNITS[0]} 35 wt% + {UNITS[1]}", UNITS[2]])
    archive.save(fitted, tmp_path / "head.npz")
    loaded = archive.load(tmp_path / "head.npz")
    assert isinstance(loaded.regressor.model, RuledBlend)
    np.testing.assert_allclose(loaded.predict(new).value, fitted.predict(new).value)


def test_a_held_out_label_plays_no_part_in_its_own_prediction(inputs_of):
    inputs = inputs_of([*UNITS, *SERIES])
    task = BLEND.task(inputs, fox(inputs))[1]
    before = mixing.fit(task).held_out
    assert np.isnan(before).tolist() == (task.held_out < len(UNITS)).tolist()
    place, targets = np.flatnonzero(~np.isnan(before))[0], task.targets.copy()
    targets[task.held_out[place]] += 3
    assert mixing.fit(replace(task, targets=targets)).held_out[place] == pytest.approx(before[place], abs=1e-5)


def test_kinds_may_follow_different_rules(inputs_of):
    lines = [
        f"{kind}: {UNITS[0]} {share} wt% + {UNITS[1]}" for kind in ("block", "blend") for share in range(10, 91, 16)
    ]
    inputs, new = (
        inputs_of(lines),
        inputs_of([f"{kind}: {UNITS[0]} 50 wt% + {UNITS[1]}" for kind in ("block", "blend")]),
    )
    excess = [160 * np.prod(each.shares) * (each.kind == "block") for each in map(makeup, inputs.smiles)]
    block, blend = BLEND.fit(inputs, fox(inputs) + excess).predict(new).value
    assert block - blend == pytest.approx(40, abs=5)


def test_copolymers_that_share_no_unit_get_no_rule(inputs_of):
    inputs = inputs_of([f"*CC(*){'C' * count} 50 wt% + *CC(*)O{'C' * count}" for count in range(1, 7)])
    assert isinstance(BLEND.fit(inputs, np.arange(6.0)).regressor.model, Blend)


def test_a_rule_follows_a_condition(inputs_of):
    def at(lines, masses):
        inputs = inputs_of(np.repeat(lines, len(masses)))
        inputs = replace(inputs, conditions={"mn": np.tile(masses, len(lines))})
        return inputs, fox(inputs) - 1e5 / inputs.conditions["mn"]

    recipe = replace(BLEND, conditions=(Variable("mn", "number", "g/mol", ("log", "reciprocal")),))
    regressor = recipe.fit(*at(SERIES[:9], [3e3, 1e4, 1e5])).regressor
    new, truth = at([f"{UNITS[0]} 35 wt% + {UNITS[1]}"], [4e3, 5e4])
    assert replace(regressor, model=regressor.model.rule).predict(new) == pytest.approx(truth, abs=3)

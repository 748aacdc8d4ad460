import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly.errors import UnipolyError
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.head import Problem
from unipoly.labels.bounds import likely_bounds
from unipoly.labels.forecast import Forecast
from unipoly.labels.scores import beats_the_mean
from unipoly.labels.target import Target

GP = HeadRecipe("gp", ("descriptors", "counts"), 0)
ANY = Target("made_up")


@pytest.fixture
def labelled(synthetic):
    inputs, targets = synthetic(60)
    return inputs, (targets - targets.mean()) / targets.std()


@pytest.mark.parametrize(
    ("values", "factor"),
    [(lambda z: 6 + z / 2, 1e3), (lambda z: 6 + z / 2, 1e-3), (lambda z: -6 + z / 2, 1e3), (lambda z: z + 0.2, 1e4)],
)
def test_a_slip_is_set_aside_and_the_head_is_as_without_it(labelled, values, factor):
    inputs, values = labelled[0], values(labelled[1])
    row = int(np.argsort(values)[45])
    problem = Problem(GP, ANY, inputs, values * np.where(np.arange(60) == row, factor, 1))
    assert problem.vetted.slips.tolist() == [row]
    assert problem.vetted.expected[0] == pytest.approx(values[row], abs=1)
    without = problem.take(np.delete(np.arange(60), row))
    assert not len(without.vetted.slips)
    np.testing.assert_equal(problem.fit().predict(inputs).columns(), without.fit().predict(inputs).columns())


def test_two_slips_do_not_hide_each_other(labelled):
    inputs, z = labelled
    values = (6 + z / 2) * np.where(np.isin(np.arange(60), (3, 40)), 1000, 1)
    assert Problem(GP, ANY, inputs, values).vetted.slips.tolist() == [3, 40]


def test_true_extremes_are_kept(labelled):
    inputs, z = labelled
    assert not len(Problem(GP, ANY, inputs, 10 ** (2 * z)).vetted.slips)
    assert not len(Problem(GP, ANY, inputs, np.where(z == z.max(), 2.2, 1.1 + z / 50)).vetted.slips)
    dipoles = np.r_[np.geomspace(1e-6, 0.05, 6), np.abs(z[6:]) + 0.2]
    assert not len(Problem(replace(GP, scale="linear"), ANY, inputs, dipoles).vetted.slips)
    twins = inputs.take(np.array([*range(58), 0, 0]))
    rubbers = np.where(twins.smiles == inputs.smiles[0], 1 + np.arange(60) / 60, 2000 + 100 * z)
    assert not len(Problem(GP, ANY, twins, rubbers).vetted.slips)


def test_the_size_of_the_unit_changes_nothing(labelled):
    inputs, z = labelled
    values = (6 + z) * np.where(np.arange(60) == 5, 30, 1)

    def said(unit):
        problem = Problem(GP, ANY, inputs, values * unit)
        forecast = problem.fit().predict(inputs).forecast
        return np.r_[problem.vetted.slips, forecast.interval()["upper"] / unit, forecast.below(6 * unit)]

    assert said(1)[0] == 5
    np.testing.assert_allclose(said(1e-18), said(1), rtol=1e-3)


def test_labels_that_cannot_be_learned_are_refused_but_a_fold_of_them_is_fitted(synthetic):
    inputs, log = synthetic(12)[0], replace(GP, scale="log")
    with pytest.raises(UnipolyError, match="equal but for likely slips"):
        Problem(GP, ANY, inputs, np.r_[np.full(11, 5.0), 5000]).check()
    with pytest.raises(UnipolyError, match="no log scale"):
        Problem(log, ANY, inputs, np.arange(12.0) - 4).check()
    problem = Problem(log, ANY, inputs, np.r_[np.zeros(11), 5])
    problem.check()
    assert problem.take(np.arange(8)).fit().predict(inputs).columns()["value"] == pytest.approx(0, abs=0.01)


def test_the_scale_follows_the_labels(labelled):
    inputs, z = labelled
    assert Problem(GP, ANY, inputs, 10**z).vetted.target.log
    assert not Problem(GP, ANY, inputs, z - z.min() + 0.01).vetted.target.log
    with_zero = Problem(GP, ANY, inputs, np.where(z == z.min(), 0, 10**z))
    assert with_zero.vetted.target.offset > 0
    assert with_zero.fit().predict(inputs).columns()["lower"].min() >= 0


@pytest.mark.parametrize(
    ("name", "unit", "values", "bounds"),
    [
        ("youngs_modulus", "MPa", [1, 2], (0, math.inf)),
        ("water_uptake", "%", [1, 90], (0, math.inf)),
        ("crystallinity", "%", [0, 90], (0, 100)),
        ("crystallinity", None, [0.1, 0.9], (0, 1)),
        ("refractive_index", None, [1.3, 1.7], (1, math.inf)),
        ("dielectric_constant_ionic", None, [1.1, 1.9], (0, math.inf)),
        ("water_contact_angle", "°", [20, 120], (0, 180)),
        ("electron_affinity", "eV", [0.5, 3], (-math.inf, math.inf)),
        ("log_permeability", None, [0.5, 3], (-math.inf, math.inf)),
        ("lcst", None, [20, 60], (-math.inf, math.inf)),
        ("diffusion_coefficient", "cm²/s", [1e-9, 1e-7], (0, math.inf)),
        ("modulus_at_room_temperature", "MPa", [1, 2], (0, math.inf)),
        ("tensile_strength_td", "MPa", [1, 2], (0, math.inf)),
        ("onset", "°C", [20, 60], (-math.inf, math.inf)),
        ("permeability", "log10(Barrer)", [0.5, 3], (-math.inf, math.inf)),
        ("stress_at_yield", None, [*range(40, 60), 120], (0, math.inf)),
        ("yield_stress", None, [*range(40, 60), 120], (0, math.inf)),
        ("time_to_full_conversion", None, [*range(40, 60), 120], (0, math.inf)),
        ("crystalline_size", None, [*range(40, 60), 120], (0, math.inf)),
        ("weight_fraction", "%", [*range(40, 60), 120], (0, 100)),
        ("healing_efficiency", "%", [*range(40, 60), 105], (0, math.inf)),
        ("healing_efficiency", "%", [40, 99], (0, 100)),
        ("mass_loss", "%", [*range(20), -1], (-math.inf, 100)),
        ("whatever", "%", [3, 99], (0, 100)),
        ("whatever", "%", [-1, 101], (-math.inf, math.inf)),
    ],
)
def test_bounds_come_from_names_units_and_labels(name, unit, values, bounds):
    assert likely_bounds(Target(name, unit), np.array(values, float)) == bounds


@settings(derandomize=True, deadline=None)
@given(st.floats(-1e4, 1e4), st.floats(1e-3, 1e3), st.booleans())
def test_forecasts_stay_inside_and_their_probabilities_match_their_intervals(centre, half_width, log):
    target = Target("share", "%", log).bounded((0, 100), np.array([4.0, 90]))
    shrink = 1e4 / 3 if log else 1
    forecast = Forecast(target, np.array([centre / shrink]), np.array([half_width / shrink]))
    lower, value, upper = (forecast.interval()[name][0] for name in ("lower", "value", "upper"))
    assert 0 < lower <= value <= upper < 100
    assert [forecast.below(each)[0] for each in (0, lower, upper, 100)] == pytest.approx([0, 0.05, 0.95, 1], abs=0.01)


def test_skill_is_more_than_chance():
    random, groups = np.random.default_rng(0), np.arange(40)
    draws = random.normal(size=(200, 2, 40))
    assert np.mean([beats_the_mean(y, 0.3 * guess - y, groups) for y, guess in draws]) < 0.08
    assert np.mean([beats_the_mean(y, 0.6 * noise, groups) for y, noise in draws]) > 0.95


@pytest.mark.filterwarnings("error")
def test_one_polymer_shows_no_skill():
    assert not beats_the_mean(np.array([3e9]), np.array([1e8]), np.array([0]))

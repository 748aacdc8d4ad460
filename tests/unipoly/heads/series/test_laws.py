from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.head import Problem
from unipoly.heads.kinds import gp
from unipoly.heads.known.helped import Helper, fit_helped, with_known
from unipoly.heads.saving import archive
from unipoly.heads.series import product
from unipoly.heads.series.trend import law_columns
from unipoly.heads.validation.folds import validate_and_fit
from unipoly.labels.conditions import Variable
from unipoly.labels.splits import make_folds
from unipoly.labels.target import Target

MN = Variable("mn", "number", "g/mol", ("log", "reciprocal"))
TEMPERATURE = Variable("temperature", "number", "K", ("linear", "reciprocal"))
BLEND = HeadRecipe("blend", ("descriptors", "counts"), 0, conditions=(MN,))
GP = replace(BLEND, head="gp")


@pytest.fixture(scope="module")
def flory_fox(synthetic, under):
    """Gives rows and their Tg = Tg∞ - K/Mn, with 1 K of noise."""
    inputs, limits = synthetic(200)

    def make(polymers, mn):
        rows = under(inputs, polymers, mn=mn)
        return rows, limits[polymers] - 1e5 / rows.conditions["mn"] + np.random.default_rng(0).normal(size=len(rows))

    return make


def series(polymers, values):
    return np.repeat(np.arange(polymers), len(values)), np.tile(values, polymers)


def test_one_series_in_mn_learns_its_curve_and_vouches_for_nothing_else(flory_fox):
    head = BLEND.fit(*flory_fox(0, np.geomspace(2e3, 3e5, 8)))
    rows, truth = flory_fox(0, np.array([2.8e3, 7e3, 1e5, 1.4e3]))
    estimates = head.predict(rows)
    np.testing.assert_allclose(estimates.value, truth, atol=4)
    assert estimates.in_domain.tolist() == [True, True, True, False]
    assert estimates.half_width[3] > 2 * estimates.half_width[0]
    other = head.predict(flory_fox(1, 7e3)[0])
    assert not other.in_domain[0]
    assert other.half_width[0] > 5 * estimates.half_width[1]


def test_a_polymer_seen_at_one_mn_borrows_the_curve_of_others(flory_fox, tmp_path):
    polymers, masses = series(8, np.geomspace(2e3, 5e5, 6))
    archive.save(BLEND.fit(*flory_fox(np.r_[polymers, 8:30], np.r_[masses, [2e5] * 22])), tmp_path / "head.npz")
    head = archive.load(tmp_path / "head.npz")
    rows, truth = flory_fox(np.arange(8, 30), 3e3)  # 33 K below what was measured.
    seen, new = head.predict(rows), head.predict(flory_fox(np.arange(30, 60), 3e3)[0])
    assert np.abs(seen.value - truth).mean() < 4
    assert np.mean(np.abs(seen.value - truth) <= seen.half_width) > 0.8
    assert np.median(seen.half_width) < np.median(new.half_width) / 2
    assert head.variables == (MN,)
    unset, typical = (head.predict(flory_fox(3, mn)[0]).value for mn in (np.nan, head.typical["mn"]))
    assert unset == pytest.approx(typical)


@pytest.mark.parametrize("vogel", [0, 190], ids=["Arrhenius", "VFT"])
def test_three_polymers_learn_their_conductivity_between_the_temperatures_measured(vogel, synthetic, under):
    inputs, _ = synthetic(3)

    def make(kelvin):
        polymers, kelvin = series(3, kelvin)
        slopes = np.array([0.8, 1.0, 1.3])[polymers] * 5 * (330 - vogel)
        return under(inputs, polymers, temperature=kelvin), -slopes / (kelvin - vogel)

    head = replace(BLEND, conditions=(TEMPERATURE,)).fit(*make(np.linspace(280, 370, 10)))
    rows, truth = make(np.linspace(285, 365, 9))
    assert np.abs(head.predict(rows).value - truth).max() < 0.1


def test_the_fusion_head_reads_conditions_beyond_the_law(synthetic, under):
    rows = under(synthetic(20)[0], np.arange(40) // 2, method=["dsc", "dma"] * 20)
    targets = 20.0 * (rows.conditions["method"] == "dma")
    head = HeadRecipe("fusion", ("graph_vec",), 0, conditions=(Variable("method", "category"),)).fit(
        rows, targets, False
    )
    assert np.abs(head.predict(rows).value - targets).mean() < 3


def test_only_a_condition_with_a_common_effect_gets_a_law():
    random = np.random.default_rng(0)
    shared, own, polymers = *random.normal(size=(2, 200, 1)), np.arange(200) // 10
    targets = shared[:, 0] + own[:, 0] * (-1) ** polymers + polymers
    between = polymers[:, None].astype(float)
    assert law_columns([shared, own, between], targets, polymers).tolist() == [True, False, False]


def test_no_polymer_is_split_and_none_drowns_the_others(flory_fox):
    polymers = np.r_[[0] * 500, np.repeat(np.arange(1, 21), 3)]
    _, task = GP.task(*flory_fox(polymers, np.geomspace(2e3, 5e5, 560)))
    assert set(task.groups[task.held_out]) == set(range(21))
    for holdout in task.holdouts:
        trained = task.groups[task.without(holdout)]
        assert set(trained).isdisjoint(task.groups[holdout])
        assert max(np.bincount(trained).max(), np.bincount(task.groups[holdout]).max()) <= 16


def test_the_process_leaves_out_a_whole_polymer(flory_fox):
    _, task = GP.task(*flory_fox(*series(10, [3e3, 1e4, 1e5])))
    model, left_out = gp.fit_with_leave_one_out(task)
    own = task.groups == task.groups[task.holdouts[0][0]]
    covariance = model.kernels[0](task.design, task.design) + model.kernels[0].noise * np.eye(30)
    expected = covariance[own][:, ~own] @ np.linalg.solve(covariance[~own][:, ~own], task.targets[~own])
    np.testing.assert_allclose(left_out[own], expected, atol=5e-3)


def test_the_product_kernels_gradient_matches_finite_differences(flory_fox):
    _, task = GP.task(*flory_fox(*series(6, [3e3, 1e4, 1e5])))
    design, groups = task.design, product._weight_groups(task.design)[0]

    def likelihood(logs):
        kernel = product._kernel(logs, product.TOGETHER, design)
        covariance = kernel(design, design) + kernel.noise * np.eye(18)
        return multivariate_normal(cov=(covariance + covariance.T) / 2).logpdf(task.targets)

    steps = 0.02 * np.eye(product.SCALARS + groups.max() + 1 + len(groups))
    numeric = np.array([likelihood(step) - likelihood(-step) for step in steps]) / 0.04
    of_scalars, of_weights = product._kernel(0 * steps[0], product.TOGETHER, design).gradient(design, task.targets)
    np.testing.assert_allclose(of_scalars, numeric[: product.SCALARS], atol=0.01)
    np.testing.assert_allclose(of_weights, numeric[-len(groups) :], atol=0.01)


def test_intervals_hold_for_new_polymers_and_the_baseline_reads_conditions(flory_fox):
    rows, targets = flory_fox(*series(200, [1e3, 1e5]))
    tests = [np.concatenate(make_folds("random", rows, np.arange(400), 5, 0)[:3])]
    (fold,) = validate_and_fit(Problem(GP, Target("made_up"), rows, targets), {"random": tests}, final=False)[1]
    forecast = fold.predictions["structure"].forecast
    assert 0.82 < np.mean(np.abs(forecast.centre - targets[fold.rows]) <= forecast.half_width) < 0.98
    assert np.mean(fold.baseline[1::2] - fold.baseline[::2]) == pytest.approx(99, abs=15)


def test_helpers_stay_per_polymer_under_conditions(flory_fox):
    hidden = np.random.default_rng(1).normal(0, 60, 200)
    helper = Helper.of(GP, Target("helper"), flory_fox(np.arange(80), np.nan)[0], hidden[:80])

    def make(polymers, mn):
        rows, targets = flory_fox(polymers, mn)
        return with_known(rows, [helper], hidden[polymers, None]), targets + hidden[polymers]

    polymers, masses = series(50, [2e3, 1e4, 1e5])
    head = fit_helped(GP, *make(np.r_[polymers, [0] * 40], np.r_[masses, np.geomspace(2e3, 1e5, 40)]))
    rows, truth = make(np.arange(50, 80), 3e3)
    assert np.abs(head.predict(rows).value - truth).mean() < 0.5 * np.abs(head.plain.predict(rows).value - truth).mean()
    assert head.typical == head.plain.typical

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import r2_score

from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.head import Problem
from unipoly.heads.known.gaussian import Gaussian
from unipoly.heads.known.helped import Helper, determining_helpers, fit_helped, with_known
from unipoly.heads.validation.folds import validate_and_fit
from unipoly.labels.scores import score
from unipoly.labels.splits import make_folds
from unipoly.labels.target import Target

GP = HeadRecipe("gp", ("descriptors", "counts"), 0)


def with_helper(inputs, values, present):
    helper = Helper.of(GP, Target("helper"), inputs.take(np.flatnonzero(present)), values[present])
    return with_known(inputs, [helper], np.where(present, values, np.nan)[:, None])


def test_a_test_folds_labels_change_nothing_that_is_predicted_for_it(synthetic):
    inputs, targets = synthetic(50)
    inputs = with_helper(inputs, targets + np.random.default_rng(0).normal(0, 5, 50), np.arange(50) % 5 > 0)
    problem, test = Problem(replace(GP, head="blend"), Target("made_up"), inputs, targets), np.arange(10)
    spoiled = replace(problem, values=np.where(np.arange(50) < 10, -1e6, targets))
    first, second = (validate_and_fit(one, {"random": [test]}, final=False)[1][0] for one in (problem, spoiled))
    assert set(first.predictions) == {"known", "structure"}
    np.testing.assert_array_equal(first.baseline, second.baseline)
    for name, prediction in first.predictions.items():
        np.testing.assert_equal(prediction.columns(), second.predictions[name].columns())


def test_cluster_folds_keep_families_together(synthetic):
    inputs, _ = synthetic(240, families=range(24))
    family = inputs.counts.indices[inputs.counts.indptr[1:] - 1] // 1000

    def shared_with_training(split):
        tests = make_folds(split, inputs, np.arange(240), 5, 0)
        assert sorted(np.concatenate(tests)) == list(range(240))
        return np.mean([np.isin(family[test], np.delete(family, test)).mean() for test in tests])

    assert shared_with_training("cluster") < 0.35
    assert shared_with_training("random") > 0.95


def test_identical_fingerprints_cannot_be_split_by_cluster(synthetic):
    inputs, _ = synthetic(20)
    assert make_folds("cluster", replace(inputs, counts=inputs.counts[[0] * 20]), np.arange(20), 5, 0) == []


def test_r2_is_the_mean_over_folds_unless_they_are_tiny():
    random = np.random.default_rng(0)
    targets = random.normal(size=100)
    predictions = targets + random.normal(0, 0.5, 100)
    by_fold = [r2_score(targets[fold::5], predictions[fold::5]) for fold in range(5)]
    assert score(targets, predictions, np.arange(100) % 5).r2 == pytest.approx(np.mean(by_fold))
    assert score(targets, predictions, np.arange(100)).r2 == pytest.approx(r2_score(targets, predictions))


def test_helpers_help_those_that_have_them_and_lend_nothing_to_the_rest(synthetic):
    inputs, targets = synthetic(240)
    hidden = np.random.default_rng(1).normal(0, 40, 240)
    present = np.arange(240) % 3 > 0
    inputs, targets = with_helper(inputs, 0.1 * hidden + inputs.blocks["descriptors"][:, 2], present), targets + hidden
    estimator = fit_helped(GP, inputs.take(np.arange(150)), targets[:150])
    new, truth, present = inputs.take(np.arange(150, 240)), targets[150:], present[150:]
    helped, plain = estimator.predict(new), estimator.plain.predict(new)
    assert np.abs(helped.value - truth)[present].mean() < 0.4 * np.abs(plain.value - truth)[present].mean()
    assert np.median((helped.half_width / plain.half_width)[present]) < 0.6
    assert np.mean(np.abs(helped.value - truth) <= helped.half_width) > 0.8
    np.testing.assert_array_equal(helped.value[~present], plain.value[~present])
    np.testing.assert_array_equal(helped.half_width[~present], plain.half_width[~present])


def test_a_sum_rule_among_helpers_is_found():
    measured = np.random.default_rng(0).normal(size=(80, 4))
    targets = measured[:, 1] - measured[:, 3]
    measured[::9, 1] = np.nan
    assert determining_helpers(measured, targets) == [1, 3]
    assert determining_helpers(measured[:, :3], targets) == []


def test_gaussian_recovers_a_covariance_from_rows_with_gaps():
    random = np.random.default_rng(0)
    covariance = np.array([[2.0, 1.2], [1.2, 1.0]])
    table = random.multivariate_normal([5, -1], covariance, 3000)
    table[table[:, 0] > 5.5, 1] = np.nan
    gaussian = Gaussian.of(table)
    np.testing.assert_allclose(gaussian.covariance, covariance, atol=0.12)
    np.testing.assert_allclose(gaussian.fill(np.array([[7.0, np.nan]]))[0], [[7, 0.2]], atol=0.1)


def test_a_useless_helper_costs_next_to_nothing(synthetic):
    inputs, targets = synthetic(260)
    inputs = with_helper(inputs, np.random.default_rng(2).standard_t(2, 260), np.ones(260, bool))
    estimator = fit_helped(GP, inputs.take(np.arange(60)), targets[:60])
    new = inputs.take(np.arange(60, 260))
    helped, plain = (np.abs(each.predict(new).value - targets[60:]) for each in (estimator, estimator.plain))
    assert helped.mean() < 1.1 * plain.mean()
    assert np.mean(helped <= estimator.predict(new).half_width) > 0.82

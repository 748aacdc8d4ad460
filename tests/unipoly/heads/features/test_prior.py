import numpy as np
import pytest

from unipoly.heads.estimator import HeadRecipe

RECIPE = HeadRecipe("gp", ("descriptors", "counts", "knowledge"), 0, prior=0)


@pytest.fixture
def taught(synthetic):
    """Polymers whose first column of knowledge is their target, give or take 10."""

    def make(size, seed):
        inputs, targets = synthetic(size, seed)
        estimates = targets + np.random.default_rng(seed).normal(0, 10, size)
        return inputs.with_blocks({"knowledge": estimates[:, None].astype(np.float32)}), targets

    return make


def error(estimator, inputs, targets):
    return np.abs(estimator.predict(inputs).value - targets).mean()


def test_a_few_noisy_labels_do_no_worse_than_none(taught):
    new, truth = taught(300, 99)
    errors = []
    for seed in range(6):
        inputs, targets = taught(12, seed)
        noisy = targets + np.random.default_rng(seed + 50).normal(0, 15, 12)
        errors.append(error(RECIPE.fit(inputs, noisy), new, truth))
    assert np.mean(errors) < 1.1 * np.abs(new.blocks["knowledge"][:, 0] - truth).mean()


def test_labels_that_all_lie_higher_move_the_prior(taught):
    (inputs, targets), (new, truth) = taught(25, 1), taught(300, 99)
    assert error(RECIPE.fit(inputs, targets + 80), new, truth + 80) < 12


@pytest.mark.parametrize("contrary", [lambda targets: 600 - targets, lambda targets: targets[::-1]])
def test_labels_that_contradict_the_prior_drop_it(taught, contrary):
    inputs, targets = taught(40, 2)
    assert RECIPE.fit(inputs, targets).regressor.scaling.prior == 0
    assert RECIPE.fit(inputs, contrary(targets)).regressor.scaling.prior is None

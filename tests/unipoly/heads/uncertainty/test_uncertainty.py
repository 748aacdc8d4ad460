from dataclasses import replace

import numpy as np
import pytest

from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features import tanimoto
from unipoly.heads.uncertainty.conformal import Calibration, conformal_quantile
from unipoly.heads.uncertainty.domain import Domain

GP = HeadRecipe("gp", ("descriptors", "counts"), 0)


def test_intervals_cover_nine_in_ten_and_widen_for_new_families(synthetic):
    estimator = GP.fit(*synthetic(300, noise=0.3))
    familiar, truth = synthetic(1500, seed=1, noise=0.3)
    near, far = estimator.predict(familiar), estimator.predict(synthetic(20, seed=2, families=[9])[0])
    assert 0.85 < np.mean(np.abs(near.value - truth) <= near.half_width) < 0.95
    assert far.half_width.min() > near.half_width.max()
    assert near.in_domain.mean() > 0.9
    assert not far.in_domain.any()


def test_calibration_holds_for_familiar_and_novel_alike():
    random = np.random.default_rng(0)
    novelty = random.uniform(0, 0.9, 4000)
    errors = random.laplace(size=4000) * (novelty + 0.15) ** 2
    covered = np.abs(errors[2000:]) <= Calibration.of(errors[:2000], novelty[:2000]).half_widths(novelty[2000:])
    assert covered[novelty[2000:] < 0.3].mean() == pytest.approx(0.9, abs=0.04)
    assert covered[novelty[2000:] > 0.6].mean() == pytest.approx(0.9, abs=0.04)


def test_the_quantile_has_the_finite_sample_correction():
    assert conformal_quantile(np.arange(1.0, 20)) == 18
    assert conformal_quantile(np.arange(1.0, 6)) == 5


def test_a_new_element_is_out_of_domain_however_similar(synthetic):
    inputs, _ = synthetic(30)
    domain, _ = Domain.of(inputs, np.arange(30))
    queries = replace(inputs.take(np.zeros(4, int)), smiles=np.array(["*c1ccoc1*", "*[13CH2]*", "*CCl*", "*[se]*"]))
    assert domain.judge(queries)[1].tolist() == [True, True, False, False]


def test_tanimoto_equals_its_definition_with_rare_and_unseen_keys(synthetic, monkeypatch):
    monkeypatch.setattr(tanimoto, "FREQUENT", 5)
    monkeypatch.setattr(tanimoto, "BLOCK_ENTRIES", 50)
    known, new = synthetic(20)[0].counts, synthetic(7, seed=1, families=range(3, 9))[0].counts
    vocabulary = tanimoto.Vocabulary.of(known)
    first, second = (np.sqrt(counts[:, :10_000].toarray()) for counts in (new, known))
    shared = first @ second.T
    expected = shared / ((first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - shared)
    rows, similarities = tanimoto.nearest(vocabulary.encode(new), vocabulary.encode(known), 4)
    np.testing.assert_allclose(similarities, -np.sort(-expected)[:, :4], atol=1e-5)
    np.testing.assert_allclose(similarities, np.take_along_axis(expected, rows, axis=1), atol=1e-5)


def covered(estimator, inputs, targets):
    estimates = estimator.predict(inputs)
    return np.abs(estimates.value - targets) <= estimates.half_width


def test_a_noisy_family_has_wider_intervals_than_a_quiet_one(synthetic):
    inputs, targets = synthetic(500, noise=0)
    is_noisy = inputs.blocks["descriptors"][:, 5] > 0
    inputs.blocks["descriptors"][:, 5:] += 4 * is_noisy[:, None]
    targets = targets + np.where(is_noisy, 30, 3) * np.random.default_rng(1).normal(size=500)
    estimator = HeadRecipe("gp", ("descriptors", "counts"), 0).fit(inputs.take(np.arange(250)), targets[:250])
    new, is_noisy = inputs.take(np.arange(250, 500)), is_noisy[250:]
    widths = estimator.predict(new).half_width
    assert np.median(widths[is_noisy]) > 1.8 * np.median(widths[~is_noisy])
    assert covered(estimator, new, targets[250:])[is_noisy].mean() > 0.78


def test_laboratories_that_disagree_widen_the_intervals_for_a_new_one(synthetic):
    random = np.random.default_rng(0)
    inputs, targets = synthetic(400, noise=0.02)
    labs = np.arange(400) // 25
    inputs.blocks["descriptors"][:, 4:] = 0.3 * inputs.blocks["descriptors"][:, 4:] + random.normal(size=(16, 6))[labs]
    targets, known = targets + random.normal(0, 25, 16)[labs], np.arange(250)
    inputs = inputs.with_blocks({"source": labs[:, None]})
    estimator = HeadRecipe("gp", ("descriptors", "counts"), 0).fit(inputs.take(known), targets[known])
    scope = replace(estimator.scope, difficulty=replace(estimator.scope.difficulty, shifts=()))
    wide, narrow = (
        covered(each, inputs.take(np.arange(250, 400)), targets[250:]).mean()
        for each in (estimator, replace(estimator, scope=scope))
    )
    assert wide > narrow + 0.05

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from unipoly.errors import UnipolyError
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.kinds import gp, kernel, mlp
from unipoly.heads.kinds.blend import blend_weights
from unipoly.heads.kinds.registry import HEADS
from unipoly.heads.saving import archive
from unipoly.heads.saving.parts import PARTS, Part
from unipoly.heads.uncertainty.conformal import Calibration
from unipoly.labels.scores import r_squared

GP = HeadRecipe("gp", ("descriptors", "counts"), 0)


@pytest.mark.parametrize("head", HEADS)
def test_each_head_learns_and_survives_saving(head, synthetic, tmp_path):
    features = ("graph_vec", "geometry_vec") if head == "fusion" else ("descriptors", "counts", "geometry_vec")
    estimator = HeadRecipe.checked(head, features, 0).fit(*synthetic(150))
    new, truth = synthetic(100, seed=1)
    estimates = estimator.predict(new)
    least = 0.7 if head == "trees" else 0.85  # Steps fit a smooth target less well.
    assert r_squared(truth, estimates.value) > least
    archive.save(estimator, tmp_path / "head.npz")
    again = archive.load(tmp_path / "head.npz").predict(new.take(np.array([3])))
    assert again.value[0] == pytest.approx(estimates.value[3], abs=0.02)
    assert again.half_width[0] == pytest.approx(estimates.half_width[3], rel=1e-4)


@pytest.mark.parametrize("features", [("counts",), ("morgan",), ("geometry_vec",)])
def test_a_handful_of_labels_gives_finite_estimates(features, synthetic):
    inputs, targets = synthetic(6)
    inputs = inputs.with_blocks({"geometry_vec": np.full((6, 16), np.nan, np.float32)})
    estimates = HeadRecipe("blend", features, 0).fit(inputs, targets).predict(synthetic(9, seed=1)[0])
    assert np.isfinite(estimates.value).all()
    assert (estimates.half_width > 0).all()


def test_the_same_seed_gives_the_same_head(synthetic):
    inputs, targets = synthetic(40)
    first, second = (replace(GP, head="blend").fit(inputs, targets).predict(inputs).value for _ in range(2))
    np.testing.assert_array_equal(first, second)


def test_a_mistyped_label_barely_moves_the_process(synthetic):
    inputs, targets = synthetic(150)
    clean = GP.fit(inputs, targets).predict(inputs).value[0]
    targets[0] += 273
    assert abs(GP.fit(inputs, targets).predict(inputs).value[0] - clean) < 30


def test_a_large_set_is_split_into_regions_and_stays_accurate(synthetic, monkeypatch):
    monkeypatch.setattr(gp, "LARGEST_EXACT", 100)
    monkeypatch.setattr(gp, "LARGEST_BAGGED", 100)
    inputs, targets = synthetic(400)
    estimator = replace(GP, seen=frozenset(inputs.smiles[50:])).fit(inputs, targets)
    assert [len(region.points) for region in estimator.regressor.model.regions] == [100] * 4
    new, truth = synthetic(100, seed=1)
    assert r_squared(truth, estimator.predict(new).value) > 0.9


def test_leave_one_out_equals_solving_without_the_label(synthetic):
    _, task = GP.task(*synthetic(40))
    model, left_out = gp.fit_with_leave_one_out(task)
    row = task.holdouts[0][0]
    covariance, others = model.kernels[0](task.design, task.design), task.without([row])
    noisy = covariance[np.ix_(others, others)] + model.kernels[0].noise * np.eye(len(others))
    expected = covariance[row, others] @ np.linalg.solve(noisy, task.targets[others])
    assert left_out[row] == pytest.approx(expected, abs=1e-3)


def test_kernel_gradient_matches_finite_differences(synthetic):
    _, task = GP.task(*synthetic(30))
    design, groups = task.design, task.design.groups

    def likelihood(logs):
        chosen = kernel._kernel(logs, groups)
        covariance = chosen(design, design) + chosen.noise * np.eye(30)
        return multivariate_normal(cov=(covariance + covariance.T) / 2).logpdf(task.targets)

    steps = 0.02 * np.eye(5 + groups.max() + 1 + len(groups))
    numeric = np.array([likelihood(step) - likelihood(-step) for step in steps]) / 0.04
    of_scalars, of_columns = kernel._gradient(
        kernel.starting_kernel(groups), design.dense, kernel.substructure_term(design, design), task.targets
    )
    np.testing.assert_allclose(of_scalars, numeric[:5], atol=0.01)
    np.testing.assert_allclose(of_columns, numeric[-len(groups) :], atol=0.01)


def test_backpropagation_matches_finite_differences():
    random = np.random.default_rng(0)
    table, targets = random.normal(size=(8, 3)), random.normal(size=8)
    parameters = mlp._initial(3, random).astype(float)

    def loss(values):
        errors = np.abs(mlp._output(values, table) - targets)
        return np.where(errors < mlp.HUBER, errors**2 / 2, mlp.HUBER * (errors - mlp.HUBER / 2)).mean()

    direction = 1e-6 * random.normal(size=len(parameters))
    numeric = (loss(parameters + direction) - loss(parameters - direction)) / 2
    gradient = np.empty_like(parameters)
    mlp._backpropagate(mlp._layers(parameters, 3), table, targets, mlp._layers(gradient, 3))
    assert gradient @ direction == pytest.approx(numeric, rel=1e-4)


def test_blend_weights_follow_the_evidence():
    random = np.random.default_rng(0)
    targets = random.normal(size=500)
    predictions = targets + np.array([[0.1], [1.0], [1.0]]) * random.normal(size=(3, 500))
    polymers = np.arange(len(targets))
    many, few = (
        blend_weights(predictions, targets, polymers),
        blend_weights(predictions[:, :2], targets[:2], polymers[:2]),
    )
    assert blend_weights(predictions, targets, polymers % 2).max() < many.max() - 0.1
    assert many.sum() == pytest.approx(1)
    assert many[0] > 0.85 > few[0]


def test_polymers_that_the_model_saw_are_never_inner_holdouts(synthetic):
    inputs, targets = synthetic(60)
    _, task = replace(GP, seen=frozenset(inputs.smiles[:40])).task(inputs, targets)
    assert sorted(task.held_out) == list(range(40, 60))


@pytest.mark.parametrize(
    ("head", "features", "message"),
    [("forest", None, "no head"), ("gp", "fused,shape", "no feature 'shape'"), ("fusion", "fused", "cannot read")],
)
def test_bad_choices_are_refused(head, features, message):
    with pytest.raises(UnipolyError, match=message):
        HeadRecipe.checked(head, features, 0)


@pytest.mark.parametrize(("module", "name"), [("pathlib", "Path"), ("unipoly.heads.saving.archive", "Path")])
def test_loading_builds_nothing_but_parts_of_heads(module, name, tmp_path):
    layout = json.dumps({"module": module, "class": name, "fields": {}}).encode()
    np.savez(tmp_path / "head.npz", layout=np.frombuffer(layout, np.uint8))
    with pytest.raises(ValueError, match="not a part of a head"):
        archive.load(tmp_path / "head.npz")


def test_a_saved_part_outlives_a_change_of_its_fields(tmp_path, monkeypatch):
    archive.save(Calibration(2.0, 1.0), tmp_path / "old.npz")
    later = Part(PARTS["calibration"].path, (lambda fields: fields | {"quantile": 10 * fields["quantile"]},))
    with monkeypatch.context() as patch:
        patch.setitem(PARTS, "calibration", later)
        archive.save(Calibration(2.0, 1.0), tmp_path / "new.npz")
        assert [archive.load(tmp_path / name).quantile for name in ("old.npz", "new.npz")] == [20.0, 2.0]
    with pytest.raises(UnipolyError, match="later release"):
        archive.load(tmp_path / "new.npz")

from dataclasses import replace

import numpy as np
import pytest
import torch

from unipoly.embedding.embedder import resolve_model
from unipoly.featurise import featurise
from unipoly.models.reader import Reader
from unipoly.models.saving import load_model
from unipoly.records import Job
from unipoly.training.finetune import loop
from unipoly.training.finetune.loop import RECIPES, Labelled, fit

RECIPE = replace(RECIPES["compact"], epochs=3, batch_size=6)
TRAINING, VALIDATION = np.array([0, 1, 2, 4, 5, 7, 8, 9, 11, 12, 14, 15]), np.array([3, 6, 10, 13])


def model():
    return load_model(resolve_model("compact"))


@pytest.fixture(scope="module")
def polymers():
    """Polyethers and polyamides, labelled by family and, for the first half, by length."""
    units = [f"*{'C' * length}{link}*" for link in ("O", "C(=O)N") for length in range(1, 9)]
    samples = Reader(model().config).read([featurise(Job(unit)) for unit in units], ["graph", "fingerprint"])
    lengths = [*np.linspace(-1.5, 1.5, 8), *[np.nan] * 8]
    return Labelled(samples, np.column_stack([np.repeat([-1, 1], 8), lengths]).astype(np.float32))


def run(polymers, recipe=RECIPE, **options):
    return fit(model(), polymers.take(TRAINING), polymers.take(VALIDATION), recipe, **options)


def changed(before, after):
    return any(not torch.equal(a, b) for a, b in zip(before.parameters(), after.parameters(), strict=True))


def test_it_learns_two_properties_with_gaps_end_to_end(polymers):
    fitted = run(polymers, replace(RECIPE, epochs=15))
    predicted, weights = fitted.regressor.predict(polymers.take(VALIDATION).samples, Reader(model().config))
    assert predicted[:2, 0].max() < -0.5 < 0.5 < predicted[2:, 0].min()
    assert predicted[0, 1] < predicted[1, 1]
    assert weights.sum(axis=1) == pytest.approx(1)
    assert changed(model().branch("graph").encoder, fitted.regressor.model.branch("graph").encoder)


def test_frozen_encoders_stay_as_they_are(polymers):
    tuned = run(polymers, replace(RECIPE, epochs=1, frozen=True, keep_statistics=False)).regressor.model
    torch.testing.assert_close(tuned.branches.state_dict(), model().branches.state_dict(), rtol=0, atol=0)
    assert changed(model().fusion, tuned.fusion)


def test_it_stops_early_and_keeps_the_best_epoch(polymers):
    contrary = Labelled(polymers.take(TRAINING).samples, -polymers.targets[TRAINING])
    recipe = replace(RECIPE, epochs=30, patience=2, settling=0.1)
    fitted = fit(model(), polymers.take(TRAINING), contrary, recipe)
    assert 3 + 2 < len(fitted.validation_losses) == fitted.best_epoch + 2 < 30
    kept = loop._validation_loss(fitted.regressor, Reader(model().config), contrary, recipe)
    assert kept == pytest.approx(min(fitted.validation_losses[3:])) != fitted.validation_losses[-1]


def test_a_run_stopped_within_an_epoch_resumes_to_the_same_weights(polymers, tmp_path, monkeypatch):
    def stop(label, done, total):
        if done == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    checkpoint, steps = tmp_path / "checkpoint.safetensors", []
    with pytest.raises(KeyboardInterrupt):
        run(polymers, checkpoint=checkpoint, progress=stop)
    resumed = run(polymers, checkpoint=checkpoint, progress=lambda label, done, total: steps.append(done))
    straight = run(polymers)
    assert steps == [4, 5, 6]
    assert resumed.training_losses == pytest.approx(straight.training_losses)
    torch.testing.assert_close(resumed.regressor.state_dict(), straight.regressor.state_dict())


def test_the_paper_preset_has_the_published_settings():
    paper = RECIPES["paper"]
    assert (paper.epochs, paper.batch_size, paper.learning_rate * paper.encoder_share) == (100, 32, 1e-4)
    assert (paper.weight_decay, paper.huber, paper.modality_dropout) == (0, None, 0)

"""Finetuning, from labelled polymers to a scored and calibrated model folder."""

import csv
import logging
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from unipoly.heads.uncertainty.conformal import Calibration
from unipoly.heads.uncertainty.domain import Domain
from unipoly.labels.conditions import optional_molecules
from unipoly.labels.roles import CALIBRATION, TEST, TRAINING, VALIDATION, assign_roles
from unipoly.labels.scores import score
from unipoly.labels.target import centre_and_spread
from unipoly.models.devices import pick_device
from unipoly.models.folder import ModelCard, model_id, read_card
from unipoly.models.reader import Reader
from unipoly.models.saving import load_model
from unipoly.support.progress import Progress, silent
from unipoly.training.finetune.data import Dataset
from unipoly.training.finetune.loop import FinetuneRecipe, Labelled, fit
from unipoly.training.finetune.model import Output, save_finetuned
from unipoly.training.runs import Run, resumable_if_memory_ends

logger = logging.getLogger(__name__)

SPLIT = "split.csv"
DOMAIN_SAMPLE = 1000  # Training polymers from which the usual novelty is measured.


@dataclass(frozen=True)
class HeldOutScore:
    """One property's scores on the ``n`` test polymers, in log10 units if the property is logarithmic."""

    property: str
    n: int
    r2: float | None
    mae: float
    rmse: float
    unit: str | None  # Of the errors.
    r2_from_smiles: float | None  # With captions written from the SMILES alone, as a new candidate's is.
    mae_from_smiles: float
    coverage: float  # The share of test values inside their 90% interval, with those captions.
    n_train: int
    best_epoch: int


@resumable_if_memory_ends()
def run_finetuning(
    dataset: Dataset, start: Path, recipe: FinetuneRecipe, run: Run, device: str = "auto", progress: Progress = silent
) -> list[HeldOutScore]:
    """Finetune the model in the folder ``start``, and publish it as ``run.output``.

    Targets are scaled on the training set, training stops on the validation set, intervals come from the calibration
    set, and the test set is only scored.
    """
    card = read_card(start)
    roles = assign_roles(
        dataset.labels, dataset.polymers, dataset.targets, dataset.unseen(card.trained_on), recipe.seed
    )
    dataset = dataset.vetted(np.isin(roles, (CALIBRATION, TEST)))
    model = load_model(start).to(pick_device(device))
    reader = Reader(model.config, device)
    samples = dataset.read(reader, progress)
    settings = asdict(recipe) | {"model": model_id(start), "data": dataset.digest()}
    run.claim(settings)

    training, validation = np.flatnonzero(roles == TRAINING), np.flatnonzero(roles == VALIDATION)
    centres, spreads = np.array([centre_and_spread(ys[np.isfinite(ys)]) for ys in dataset.labels[training].T]).T
    scaling, conditions = dataset.scale_conditions(training)
    labelled = Labelled(samples, ((dataset.labels - centres) / spreads).astype(np.float32), conditions)
    fitted = fit(model, labelled.take(training), labelled.take(validation), recipe, run.checkpoint, progress)
    losses = fitted.training_losses
    logger.info(
        "The training loss went from %.3f to %.3f in %d epochs. Epoch %d did best on the validation set and is kept.",
        *(losses[0], losses[-1], len(losses), fitted.best_epoch),
    )

    held_out = np.flatnonzero(np.isin(roles, (CALIBRATION, TEST)))
    predicted = np.full((2, *dataset.labels.shape), np.nan)  # With the stored captions, then with the bare ones.
    judging = labelled.take(held_out)
    for index, view in enumerate((judging.samples, reader.read(dataset.bare_records(held_out)))):
        predicted[index, held_out] = fitted.regressor.predict(view, reader, judging.conditions)[0] * spreads + centres
    outputs, scores, optional = {}, [], optional_molecules(dataset.variables, dataset.conditions)
    for column, target in enumerate(dataset.targets):
        judged = _Judged(dataset, roles, column, predicted[:, :, column])
        scale = float(centres[column]), float(spreads[column])
        outputs[target.name] = Output(
            *(target.unit, target.log, list(target.possible), *scale, judged.domain, judged.calibration),
            *(scaling, optional, target.offset, list(target.margins)),
        )
        scores.append(judged.test_score(fitted.best_epoch))

    history = settings | {
        "training_losses": losses,
        "validation_losses": fitted.validation_losses,
        "scores": [asdict(each) for each in scores],
    }
    seen = {*card.trained_on, *(dataset.records[row].smiles for row in (*training, *validation))}
    new_card = ModelCard(card.steps + fitted.steps, card.history | {"finetune": history}, sorted(seen))
    save_finetuned(fitted.regressor, outputs, run.result, new_card)
    _write_split(run.result / SPLIT, dataset, roles)
    run.publish()
    return scores


class _Judged:
    """One property's domain, intervals and test score, given ``predicted`` [kinds of caption, polymers].

    A calibration polymer counts with the larger of its two errors, so intervals hold with either kind of caption.
    """

    def __init__(self, dataset: Dataset, roles: np.ndarray, column: int, predicted: np.ndarray) -> None:
        self.target, self.labels, self.predicted = dataset.targets[column], dataset.labels[:, column], predicted
        self.inputs = dataset.inputs
        training, calibration, self.test = (
            np.flatnonzero((roles == role) & np.isfinite(self.labels)) for role in (TRAINING, CALIBRATION, TEST)
        )
        self.trained = len(training)
        sample = np.random.default_rng(0).permutation(self.trained)[:DOMAIN_SAMPLE]
        self.domain, _ = Domain.of(self.inputs.take(training), sample)
        errors = np.abs(predicted - self.labels)[:, calibration].max(axis=0)
        self.calibration = Calibration.of(errors, self._novelty(calibration))

    def test_score(self, best_epoch: int) -> HeldOutScore:
        labels, (stored, bare) = self.labels[self.test], self.predicted[:, self.test]
        main, from_smiles = (score(labels, values, folds=np.zeros(len(labels))) for values in (stored, bare))
        covered = np.abs(bare - labels) <= self.calibration.half_widths(self._novelty(self.test))
        return HeldOutScore(
            property=self.target.name,
            n=main.n,
            r2=main.r2,
            mae=main.mae,
            rmse=main.rmse,
            unit=self.target.error_unit,
            r2_from_smiles=from_smiles.r2,
            mae_from_smiles=from_smiles.mae,
            coverage=float(covered.mean()),
            n_train=self.trained,
            best_epoch=best_epoch,
        )

    def _novelty(self, rows: np.ndarray) -> np.ndarray:
        return self.domain.judge(self.inputs.take(rows))[0]


def _write_split(path: Path, dataset: Dataset, roles: np.ndarray) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = dict(zip((record.smiles for record in dataset.records), roles, strict=True)).items()
        csv.writer(file).writerows([("smiles", "role"), *rows])

"""Cross-validation of one variant on one property. Each finished fit is kept, so that a killed run can go on."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np

from unipoly.evaluation.tokens import AttentionSums, tally_attention
from unipoly.evaluation.variants import FULL, Variant
from unipoly.labels.roles import Fold
from unipoly.labels.target import centre_and_spread
from unipoly.models.devices import pick_device
from unipoly.models.reader import Reader, Sample
from unipoly.support.files import atomic_path
from unipoly.support.progress import Progress
from unipoly.training.finetune.data import Dataset
from unipoly.training.finetune.loop import FinetuneRecipe, Labelled, fit

CAPTIONS_READ = 200  # From each test fold, for the attention to their tokens.


@dataclass(frozen=True)
class FoldResult:
    """What one fit gave for the test polymers that it could read."""

    rows: list[int] = field(default_factory=list)
    predicted: list[float] = field(default_factory=list)
    weights: list[list[float]] = field(default_factory=list)  # [polymers, modalities]: from attention pooling
    tokens: AttentionSums = field(default_factory=dict)


@dataclass(frozen=True)
class Bench:
    """What all the fits of one evaluation share."""

    dataset: Dataset
    samples: Sequence[Sample]
    start: Path
    recipe: FinetuneRecipe
    device: str

    def result(self, variant: Variant, column: int, fold: Fold, saved: Path, progress: Progress) -> FoldResult:
        """Return the result in the file ``saved``, after fitting if it is not there yet."""
        if not saved.exists():
            result = self._fit(variant, self.dataset.labels[:, column], fold, progress)
            with atomic_path(saved) as partial:
                partial.write_text(json.dumps(asdict(result)))
        return FoldResult(**json.loads(saved.read_bytes()))

    def _fit(self, variant: Variant, labels: np.ndarray, fold: Fold, progress: Progress) -> FoldResult:
        samples = [variant.mask(sample) for sample in self.samples]
        readable = np.array([bool(sample) for sample in samples])  # Geometry alone says nothing without a conformer.
        training, validation, test = (rows[readable[rows]] for rows in (fold.training, fold.validation, fold.test))
        if not (len(training) and len(validation) and len(test)):
            return FoldResult()
        centre, spread = centre_and_spread(labels[training])
        _, conditions = self.dataset.scale_conditions(training)
        labelled = Labelled(samples, ((labels[:, None] - centre) / spread).astype(np.float32), conditions)
        model = variant.build(self.start, self.recipe.seed).to(pick_device(self.device))
        recipe = variant.adapt(self.recipe)
        fitted = fit(model, labelled.take(training), labelled.take(validation), recipe, progress=progress)
        tested = labelled.take(test)
        scores, weights = fitted.regressor.predict(tested.samples, Reader(model.config), tested.conditions)
        texts = [self.dataset.records[row].text for row in test[:CAPTIONS_READ]]
        tokens = tally_attention(model, texts) if variant == FULL else {}
        return FoldResult(test.tolist(), (scores[:, 0] * spread + centre).tolist(), weights.tolist(), tokens)

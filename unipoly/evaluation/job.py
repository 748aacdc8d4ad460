"""The paper's evaluation of a model on a set of labelled polymers."""

import logging
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly.evaluation.captions import LengthCount, WordCount, caption_statistics
from unipoly.evaluation.folds import Bench, FoldResult
from unipoly.evaluation.tables import ModalityWeight, ModelScore, modality_weights, model_score
from unipoly.evaluation.tokens import TokenAttention, top_tokens
from unipoly.evaluation.variants import ABLATIONS, FULL, TABLE_1, Variant
from unipoly.labels.roles import Fold, folds_with_validation
from unipoly.models.devices import pick_device
from unipoly.models.folder import model_id, read_card, read_config
from unipoly.models.reader import Reader
from unipoly.support.progress import Progress, silent
from unipoly.training.finetune.data import Dataset
from unipoly.training.finetune.loop import FinetuneRecipe
from unipoly.training.runs import Run, resumable_if_memory_ends

logger = logging.getLogger(__name__)

MOST_FOLDS = 10
STEPS_SHOWN = 100  # Progress counts this many for each fit, however many it takes.


@dataclass(frozen=True)
class Evaluation:
    """The data behind each table and figure."""

    scores: list[ModelScore]  # Tables 1 and 2
    caption_lengths: list[LengthCount]  # Fig. 1
    caption_words: list[WordCount]  # Fig. 2
    token_attention: list[TokenAttention]  # Fig. 4
    modality_weights: list[ModalityWeight]  # Fig. 5


@resumable_if_memory_ends()
def run_evaluation(
    dataset: Dataset,
    captions: Iterable[str],
    start: Path,
    recipe: FinetuneRecipe,
    run: Run,
    *,
    ablations: bool = False,
    cv: int = 5,
    device: str = "auto",
    progress: Progress = silent,
) -> Evaluation:
    """Finetune every variant of the model in ``start`` on each fold of each property, one property at a time.

    Finished fits are kept in ``run.work``. The caller writes the result and publishes the run.
    """
    if not 2 <= cv <= MOST_FOLDS:
        raise UnipolyError(f"Cannot evaluate with {cv} folds. Give --cv from 2 to {MOST_FOLDS}.")
    pick_device(device)
    unseen, config = dataset.unseen(read_card(start).trained_on), read_config(start)
    bench = Bench(dataset, dataset.read(Reader(config, device), progress), start, recipe, device)
    run.claim(asdict(recipe) | {"model": model_id(start), "data": dataset.digest(), "cv": cv})
    variants = TABLE_1 + ABLATIONS if ablations else TABLE_1
    fits = _Fits(bench, run.work, len(dataset.targets) * len(variants) * cv, progress)
    logger.info("Finetuning %d models, for up to %d epochs each.", fits.total, recipe.epochs)

    scores, tokens, weights = [], [], []
    for column, target in enumerate(dataset.targets):
        labels = dataset.labels[:, column]
        folds = folds_with_validation(labels, dataset.polymers, unseen, cv, recipe.seed)
        results = {variant: fits.cross_validate(variant, column, folds) for variant in variants}
        for variant, found in results.items():
            if found:
                scores.append(model_score(target, variant, labels, found, results[FULL]))
            else:
                logger.warning("Too few polymers with %s have the input for '%s'.", target.name, variant.name)
        tokens += top_tokens(target.name, (result.tokens for result in results[FULL]))
        weights += modality_weights(target.name, config.modalities, results[FULL])
    return Evaluation(scores, *caption_statistics(captions), tokens, weights)


@dataclass
class _Fits:
    """Runs the fits, and reports them as one job."""

    bench: Bench
    work: Path
    total: int
    progress: Progress
    done: int = 0

    def cross_validate(self, variant: Variant, column: int, folds: list[Fold]) -> list[FoldResult]:
        """Return the results of the folds in which the variant had something to read."""
        results = []
        for number, fold in enumerate(folds):
            saved = self.work / f"{column}-{variant.name}-{number}.json"
            results.append(self.bench.result(variant, column, fold, saved, self._report))
            self.done += 1
            self._report("", 0, 1)
        return [result for result in results if result.rows]

    def _report(self, label: str, steps: int, total: int | None) -> None:
        within = STEPS_SHOWN * steps // (total or 1)
        self.progress("Evaluating", STEPS_SHOWN * self.done + within, STEPS_SHOWN * self.total)

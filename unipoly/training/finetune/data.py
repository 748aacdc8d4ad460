"""Labelled polymers for finetuning."""

import hashlib
import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.heads.features.conditions.scaling import ConditionScaling
from unipoly.heads.features.design import FURTHEST
from unipoly.heads.features.inputs import Inputs, stack_counts
from unipoly.heads.vetting import vet
from unipoly.heads.vetting.probe import Probe
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import number_distinct
from unipoly.labels.target import Target
from unipoly.models.reader import Reader, Sample
from unipoly.records import Descriptors, Record
from unipoly.support.batching import batched
from unipoly.support.progress import Progress

logger = logging.getLogger(__name__)

_SLIP = "Left out as a likely slip: %s of %s is %.6g. 'check' names its file and row."
FEWEST_LABELS = 30
READ_AT_ONCE = 256


@dataclass(frozen=True)
class Dataset:
    """Labelled rows, each a polymer under one set of conditions. A polymer's rows share one record."""

    records: Sequence[Record]
    targets: Sequence[Target]
    labels: np.ndarray  # float [rows, targets]: log10 where the target says so, NaN where there is no label
    bare_texts: Sequence[str]  # Each polymer's caption from its SMILES alone, which is all that a new candidate has.
    variables: tuple[Variable, ...] = ()
    conditions: dict[str, np.ndarray] = field(default_factory=dict)  # A column [rows] for each variable.

    @cached_property
    def inputs(self) -> Inputs:
        """The rows as a domain and a scaling of conditions read them."""
        return row_inputs(self.records, self.conditions)

    def scale_conditions(self, training: np.ndarray) -> tuple[ConditionScaling, np.ndarray | None]:
        """A scaling that is learned from these rows alone, and every row's conditions under it."""
        if not self.variables:
            return ConditionScaling(), None
        scaling = ConditionScaling.of(self.inputs.take(training), self.variables)
        return scaling, scaled_conditions(scaling, self.inputs)

    @cached_property
    def polymers(self) -> np.ndarray:
        """The number of each row's polymer, [rows]. Polymers are held out whole."""
        return number_distinct(np.array([record.smiles for record in self.records], dtype=object))[0]

    def digest(self) -> str:
        """A hash of the structures, captions and labels, by which a resumed run knows its data."""
        content = repr((self.targets, [(record.smiles, record.text) for record in self.records]))
        content += repr([(name, column.tolist()) for name, column in self.conditions.items()])
        return hashlib.sha256(content.encode() + self.labels.tobytes()).hexdigest()[:16]

    def unseen(self, trained_on: Collection[str]) -> np.ndarray:
        """The rows whose polymers a model has never learned a label from, and that can be held out. Bool [rows].

        Refuses a property that has too few of them, or whose labels are all equal.
        """
        seen = frozenset(trained_on)
        unseen = np.array([record.smiles not in seen for record in self.records], dtype=bool)
        for target, column in zip(self.targets, self.labels.T, strict=True):
            values = column[unseen & np.isfinite(column)]
            if (count := len(set(self.polymers[unseen & np.isfinite(column)]))) < FEWEST_LABELS:
                which = "" if unseen.all() else " that this model has not trained on"
                fix = "Ingest more, or use `train`." if unseen.all() else "Start from a pretrained --model instead."
                raise UnipolyError(
                    f"Training end to end needs {FEWEST_LABELS} polymers with {target.name}, "
                    f"and there are {count}{which}. {fix}"
                )
            if np.ptp(values) == 0:
                raise UnipolyError(f"Every polymer has the same {target.name}. Choose a property that varies.")
        return unseen

    def vetted(self, tested: np.ndarray) -> "Dataset":
        """With scales and bounds chosen as for a head, and without slips. The ``tested`` rows decide nothing else."""
        rows = [record.descriptors for record in self.records]
        inputs = self.inputs.with_blocks({"descriptors": Descriptors.stack(rows, rows[0].names)})
        targets, labels = [], np.full_like(self.labels, np.nan)
        for column, target in enumerate(self.targets):
            values = target.to_stored_unit(self.labels[:, column])
            every = np.flatnonzero(np.isfinite(values))
            learned = every[~tested[every]]
            own, overall = (
                vet(target, values[each], Probe(inputs.take(each), ("descriptors", "counts"), self.variables))
                for each in (learned, every)
            )
            kept = np.r_[learned[own.kept], every[overall.kept][tested[every[overall.kept]]]]
            for row in np.setdiff1d(every, kept):
                logger.warning(_SLIP, target.name, self.records[row].smiles, values[row])
            with np.errstate(divide="ignore", invalid="ignore"):
                labels[kept, column] = own.target.to_model_scale(values[kept])
            targets.append(own.target)
        return replace(self, targets=targets, labels=np.where(np.isfinite(labels), labels, np.nan))

    def read(self, reader: Reader, progress: Progress) -> list[Sample]:
        """Prepare every polymer's inputs."""
        samples: list[Sample] = []
        for chunk in batched(self.records, READ_AT_ONCE):
            samples += reader.read(chunk)
            progress("Preparing inputs", len(samples), len(self.records))
        return samples

    def bare_records(self, rows: np.ndarray) -> list[Record]:
        """These polymers as a new candidate would be."""
        return [replace(self.records[row], text=self.bare_texts[row]) for row in rows]


def row_inputs(records: Sequence[Record], conditions: dict[str, np.ndarray]) -> Inputs:
    """What a ``Domain`` and a ``ConditionScaling`` read of these rows."""
    smiles = np.array([record.smiles for record in records], dtype=object)
    return Inputs(smiles, stack_counts([record.counts for record in records]), {}, conditions)


def scaled_conditions(scaling: ConditionScaling, inputs: Inputs) -> np.ndarray | None:
    """The columns that the MLPs read beside the fused vector, float32 [rows, columns]. None if there are none."""
    blocks = scaling(inputs)
    return np.hstack(blocks, dtype=np.float32).clip(-FURTHEST, FURTHEST) if blocks else None

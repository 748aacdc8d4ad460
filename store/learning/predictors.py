"""Predicting with what the user trained: a store's saved heads, and a finetuned model."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from unipoly.heads.features.inputs import Inputs
from unipoly.heads.known.helped import with_known
from unipoly.records import Job
from unipoly_store.learning import saved
from unipoly_store.learning.asked import Needs
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.dataset import as_inputs, columns_for
from unipoly_store.learning.known import measured_values
from unipoly_store.learning.labels import read_labels
from unipoly_store.learning.results import helper_names, predicted_columns
from unipoly_store.storage.state import State
from unipoly_store.vectors.compute import vectors_for
from unipoly_store.vectors.rows import stored_jobs
from unipoly_store.views.connection import connect

Columns = dict[str, Any]
"""One property's result fields: each a value for every candidate, or one string or None for them all.

``forecast`` is the ``Forecast`` behind ``value``, ``lower`` and ``upper``.
"""


class SavedHeads:
    """Predicts with the heads of these cards."""

    def __init__(
        self, state: State, cards: Sequence[saved.HeadCard], evidence: int, device: str, workers: int | None
    ) -> None:
        self.state, self.evidence, self.device, self.workers = state, evidence, device, workers
        self.cards = cards
        self.properties = [card.property for card in self.cards]
        self.uses_helpers = any(card.helpers for card in self.cards)
        self._features = list(dict.fromkeys(name for card in self.cards for name in card.features))
        self._fitted = {
            card.name(): state.cached(("head", card.name()), partial(saved.load_fitted, state, card))
            for card in self.cards
        }
        self.needs = [
            Needs(card.property, card.variables(), self._fitted[card.name()].predictor.typical, card.optional)
            for card in self.cards
        ]
        self._helpers = {
            name: read_labels(state, state.catalog.properties[name]) for card in self.cards for name in card.helpers
        }

    def __call__(self, candidates: Sequence[Candidate]) -> list[Columns]:
        smiles, ids = [str(one.key) for one in candidates], [one.polymer_id for one in candidates]
        columns = columns_for(self._features)
        if all(ids):
            rows = self.state.rows("embeddings", list(map(str, ids)), columns)
        else:
            rows = vectors_for(self.state, smiles, columns, device=self.device, workers=self.workers)
        inputs = as_inputs(rows, smiles, self._features)
        results = []
        for card, needs in zip(self.cards, self.needs, strict=True):
            conditions, words = needs.read(candidates)
            own = replace(saved.as_trained(self.state, card, inputs), conditions=conditions)
            results.append(self._predict(card, own, ids) | {"conditions": words})
        return results

    def _predict(self, card: saved.HeadCard, inputs: Inputs, ids: Sequence[str | None]) -> Columns:
        fitted, entry = self._fitted[card.name()], self.state.catalog.properties[card.property]
        columns: Columns = {"property": entry.name, "unit": entry.unit, "head": card.head}
        if card.helpers:
            measured = measured_values([self._helpers[name] for name in card.helpers], ids)
            inputs = with_known(inputs, fitted.helpers, measured)
            columns["helpers"] = helper_names(card.helpers, inputs.blocks["measured"])
        if self.evidence:
            columns["evidence"] = self._nearest(fitted, inputs, entry.unit)
        return columns | predicted_columns(fitted.predict(inputs))

    def _nearest(self, fitted: saved.FittedHead, inputs: Inputs, unit: str | None) -> pa.Array:
        """For each polymer, the most similar ones that the head was trained on, with their measured values."""
        rows, similarities = fitted.predictor.domain.neighbours(inputs, self.evidence)
        found = rows.ravel()
        fields = {
            "smiles": pa.array(fitted.smiles).take(found),
            "name": self._names([fitted.ids[row] for row in found]),
            "similarity": similarities.ravel().astype(float).round(4),
            "value": fitted.values[found],
            "unit": pa.repeat(pa.scalar(unit, pa.string()), len(found)),
            "conditions": pa.array([fitted.conditions and fitted.conditions[row] for row in found], pa.string()),
        }
        offsets = np.arange(0, len(found) + 1, rows.shape[1], dtype=np.int32)
        return pa.ListArray.from_arrays(offsets, pa.record_batch(fields).to_struct_array())

    def _names(self, ids: Sequence[str]) -> pa.Array:
        with connect(self.state, "polymers", ids=set(ids)) as connection:
            name_of = dict(connection.sql("SELECT polymer_id, name FROM polymers").fetchall())
        return pa.array(map(name_of.get, ids), pa.string())


class Finetuned:
    """Predicts with a folder that ``finetune`` wrote."""

    uses_helpers = False
    cards: Sequence[saved.HeadCard] = ()

    def __init__(self, state: State, folder: Path, properties: Sequence[str], device: str, workers: int | None) -> None:
        from unipoly.training.finetune.model import FinetunedModel

        self.state, self.workers, self.name = state, workers, f"finetuned:{folder.absolute().name}"
        self.model = FinetunedModel(folder, device)
        own = self.model.properties
        named = [name if name in own else state.find_property(name).name for name in properties]
        self.properties = list(dict.fromkeys(named or own))
        for name in self.properties or [""]:
            self.model.require(name)
        outputs = {name: self.model.outputs[name] for name in self.properties}
        self.needs = [
            Needs(name, each.conditions.variables, each.conditions.typical, each.optional)
            for name, each in outputs.items()
        ]

    def __call__(self, candidates: Sequence[Candidate]) -> list[Columns]:
        from unipoly.featurise.many import featurise_many

        stored = stored_jobs(self.state, [one.polymer_id for one in candidates if one.polymer_id])
        jobs = [next(stored) if one.polymer_id else Job(str(one.key)) for one in candidates]
        records = list(featurise_many(jobs, self.workers))
        conditions, words = self.needs[0].read(candidates)
        return [
            {"property": name, "head": self.name, "conditions": words}
            | vars(self.model.predict(records, name, conditions))
            for name in self.properties
        ]

"""The steps that ``screen`` and ``suggest`` share: drop what no model needs to see, and predict the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa

from unipoly.deciding.accessibility import sa_scores
from unipoly.deciding.goal import Goal, Want
from unipoly.errors import UnipolyError
from unipoly.labels.forecast import Forecast
from unipoly_store.deciding.chunks import Chunk
from unipoly_store.deciding.evidence import held_out_correlation
from unipoly_store.deciding.options import Options
from unipoly_store.deciding.rules import Rule
from unipoly_store.deciding.tally import Tally
from unipoly_store.deciding.wants import SA_SCORE, listed, unknown_name, what_exists
from unipoly_store.learning.answers import answered
from unipoly_store.learning.asked import Asked
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.choosing import choose_source
from unipoly_store.learning.filtering import CandidateFilter
from unipoly_store.learning.predictors import Columns
from unipoly_store.learning.wide import predicted_columns
from unipoly_store.reading.cells.numbers import PLAIN_NUMBER
from unipoly_store.reading.cells.text import squash
from unipoly_store.reading.headers.parsing import parse_header
from unipoly_store.reading.plans.own_columns import beside
from unipoly_store.storage.state import State

IN_DOMAIN = "in domain"


@dataclass(frozen=True)
class Predicted:
    """Candidates with their predictions. ``values`` has each property, and each column that the goal names."""

    chunk: Chunk
    columns: pa.Table  # ``smiles``, and the four columns of each property.
    values: dict[str, np.ndarray]
    forecasts: dict[str, Forecast]
    conditions: pa.Array  # In words. Null where no head reads any.

    def __len__(self) -> int:
        return len(self.chunk)

    def take(self, rows: np.ndarray) -> "Predicted":
        """The candidates at these positions."""
        values = {name: each[rows] for name, each in self.values.items()}
        forecasts = {name: each.take(rows) for name, each in self.forecasts.items()}
        return Predicted(self.chunk.take(rows), self.columns.take(rows), values, forecasts, self.conditions.take(rows))

    @property
    def in_domain(self) -> np.ndarray:
        """For every property."""
        return np.all([self.columns[f"predicted_{name}_in_domain"].to_numpy() for name in self.forecasts], axis=0)


class Sieve:
    """Holds a goal, the rules and the models. Calling it applies what needs no model, and predicts the rest."""

    def __init__(self, state: State, goal: Goal, rules: Mapping[str, Rule], options: Options) -> None:
        self.state, self.goal, self.rules, self.options = state, goal, rules, options
        properties = [name for name in goal.names if name in state.catalog.properties]
        self._given = [name for name in goal.names if name not in (*properties, SA_SCORE)]
        names, workers = [*properties, *listed(options.get("property"))], options.get("workers")
        try:
            self.source = choose_source(
                state, names, options.get("head"), None, 0, options.get("device", "auto"), workers
            )
        except UnipolyError as error:
            raise UnipolyError(f"{error}\n{what_exists(state)}") from error
        self._asked = Asked(options.get("at") or {}, self.source.needs)
        self._where = (where := options.get("where")) and CandidateFilter(state, where, self.source.needs, workers)
        self.reads_conditions = any(need.variables for need in self.source.needs)
        self.cards = {card.property: card for card in self.source.cards}
        self.headers: dict[str, str] = {}  # The column that each of the goal's other names means.

    def __call__(self, chunk: Chunk, tally: Tally) -> list[Predicted]:
        """The candidates that are left, in parts. ``tally`` is told of the others."""
        self.headers = {name: self._header(chunk.own, name) for name in self._given}
        given = {name: _as_numbers(chunk.own[header]) for name, header in self.headers.items()}
        chunk = Chunk(self._asked(chunk.candidates), chunk.own)
        tally.seen += len(chunk)
        rows = np.flatnonzero(_readable(chunk.candidates, tally))
        keys = [str(chunk.candidates[row].key) for row in rows]
        passed = {text: np.array([rule(key) for key in keys], bool) for text, rule in self.rules.items()}
        passed |= {want.text: want.is_met(given[want.name][rows]) for want in self.wants_of(given)}
        rows, parts = rows[passing(passed, len(rows), tally)], []
        for run, results in answered(self.source, [chunk.candidates[row] for row in rows]):
            done, rows = rows[: len(run)][_readable(run, tally)], rows[len(run) :]
            if len(done):
                parts.append(_predicted(chunk.take(done), {name: each[done] for name, each in given.items()}, results))
        return parts

    def resume(self, headers: dict[str, str]) -> None:
        """Go on where an earlier run stopped, which has seen the first chunk."""
        self.headers, self._asked.has_started = headers, True

    def wants_of(self, names: Mapping[str, object] | Sequence[str]) -> list[Want]:
        return [want for want in self.goal.wants if want.name in names]

    def probability(self, predicted: Predicted) -> np.ndarray:
        """That every want of a property holds when it is measured."""
        return self.goal.probability(predicted.forecasts, self._correlation)

    def allowed(self, predicted: Predicted, tally: Tally) -> Predicted:
        """Those that pass ``in_domain``, the wants of accessibility, and ``where``, which are slow to judge."""
        passed = {IN_DOMAIN: predicted.in_domain} if self.options.get("in_domain") else {}
        where = self.options.get("where")
        if SA_SCORE in self.goal.names or SA_SCORE in (where or "").lower():
            scores = sa_scores([str(each.key) for each in predicted.chunk.candidates], self.options.get("workers"))
            passed |= {want.text: want.is_met(scores) for want in self.wants_of([SA_SCORE])}
            predicted = replace(predicted, values=predicted.values | {SA_SCORE: scores})
        if where and self._where:
            rows = predicted.columns.append_column("probability", [self.probability(predicted)])
            rows = rows.append_column(SA_SCORE, [predicted.values.get(SA_SCORE, np.zeros(len(predicted)))])
            passed[where] = self._where(beside(predicted.chunk.own, rows), predicted.chunk.candidates)
        return predicted.take(passing(passed, len(predicted), tally))

    @cached_property
    def _correlation(self) -> np.ndarray:
        names = self.source.properties
        if len({want.name for want in self.wants_of(names)}) < 2:
            return np.eye(len(names))
        return held_out_correlation(self.state, [self.cards.get(name) for name in names])

    def no_columns(self) -> pa.Table:
        """``Predicted.columns`` without a row."""
        nothing: Columns = {part: [] for part in ("value", "lower", "upper", "in_domain")}
        entries = (self.state.catalog.properties[name] for name in self.source.properties)
        return _side_by_side([], [nothing | {"property": entry.name, "unit": entry.unit} for entry in entries])

    def _header(self, own: pa.Table, name: str) -> str:
        """The header that is ``name``, with or without its unit."""
        for bare in (False, True):
            for header in own.column_names:
                short = header.rpartition(" (")[0] or parse_header(header).name
                if squash(short if bare else header) == squash(name):
                    return header
        usable = [header for header in own.column_names if not np.isnan(_as_numbers(own[header])).all()]
        raise unknown_name(self.state, name, usable)


def passing(passed: Mapping[str, np.ndarray], size: int, tally: Tally) -> np.ndarray:
    """The positions that passed every test. Each test's failures are counted."""
    tally.removed.update({text: int((~each).sum()) for text, each in passed.items()})
    return np.flatnonzero(np.all([np.ones(size, bool), *passed.values()], axis=0))


def _readable(candidates: Sequence[Candidate], tally: Tally) -> np.ndarray:
    rejects = [(each.source_row, each.input, each.reason) for each in candidates if each.reason]
    tally.rejects, tally.unreadable = tally.rejects + rejects, tally.unreadable + len(rejects)
    return np.array([not each.reason for each in candidates], bool)


def _predicted(chunk: Chunk, given: dict[str, np.ndarray], results: Sequence[Columns]) -> Predicted:
    values = given | {result["property"]: np.asarray(result["value"], float) for result in results}
    forecasts = {result["property"]: result["forecast"] for result in results}
    table = _side_by_side([each.smiles for each in chunk.candidates], results)
    return Predicted(chunk, table, values, forecasts, _conditions(results, len(chunk)))


def _as_numbers(column: pa.ChunkedArray) -> np.ndarray:
    cells = (str(cell).strip() for cell in column.to_pylist())
    return np.array([float(cell) if PLAIN_NUMBER.fullmatch(cell) else np.nan for cell in cells])


def _side_by_side(smiles: Sequence[str | None], results: Sequence[Columns]) -> pa.Table:
    table = pa.table({"smiles": pa.array(smiles, pa.string())})
    for part in (predicted_columns(result["property"], result["unit"], result) for result in results):
        for field, column in zip(part.schema, part.columns, strict=True):
            table = table.append_column(field, column)
    return table


def _conditions(results: Sequence[Columns], size: int) -> pa.Array:
    stated = [result["conditions"] for result in results if result.get("conditions")]
    rows = ["; ".join(dict.fromkeys("; ".join(row).split("; "))) for row in zip(*stated, strict=True)]
    return pa.array(rows, pa.string()) if stated else pa.nulls(size, pa.string())

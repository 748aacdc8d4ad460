"""The candidates that meet every want: picking them from a chunk, and holding them until they can be ranked."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from unipoly.deciding.pareto import may_be_among_best, pareto_ranks
from unipoly.labels.forecast import Forecast
from unipoly_store.deciding.sieve import Predicted, Sieve, passing
from unipoly_store.deciding.tally import MOST_MISSES, Tally
from unipoly_store.deciding.wants import in_typed_unit

_ROOM = 20_000  # Rows that are held before any is dropped.
_FACTS = pa.schema(
    [
        *((name, pa.string()) for name in ("key", "polymer_id", "conditions")),
        ("place", pa.int64()),
        ("probability", pa.float64()),
        ("in_domain", pa.bool_()),
    ]
)


@dataclass(frozen=True)
class Survivors:
    """Aligned tables: the input columns, ``Predicted.columns``, and what ranking and the result need besides."""

    own: pa.Table
    columns: pa.Table
    facts: pa.Table
    costs: np.ndarray  # float [rows, objectives]
    forecasts: dict[str, Forecast]

    def __len__(self) -> int:
        return len(self.costs)

    @classmethod
    def none(cls, own: pa.Schema, sieve: Sieve) -> "Survivors":
        return cls(own.empty_table(), sieve.no_columns(), _FACTS.empty_table(), np.empty((0, 0)), {})

    @classmethod
    def of(cls, predicted: Predicted, probability: np.ndarray, costs: np.ndarray) -> "Survivors":
        candidates = predicted.chunk.candidates
        keys, ids, places = ([getattr(each, name) for each in candidates] for name in ("key", "polymer_id", "place"))
        facts = pa.table([keys, ids, predicted.conditions, places, probability, predicted.in_domain], schema=_FACTS)
        return cls(predicted.chunk.own, predicted.columns, facts, costs, predicted.forecasts)

    @classmethod
    def joined(cls, parts: list["Survivors"]) -> "Survivors":
        parts = [part for part in parts if len(part)] or parts[:1]
        own, columns, facts = (
            pa.concat_tables(getattr(part, name) for part in parts) for name in ("own", "columns", "facts")
        )
        forecasts = {name: _joined([part.forecasts[name] for part in parts]) for name in parts[0].forecasts}
        return cls(own, columns, facts, np.vstack([part.costs for part in parts]), forecasts)

    def take(self, rows: np.ndarray) -> "Survivors":
        forecasts = {name: each.take(rows) for name, each in self.forecasts.items()}
        return Survivors(
            self.own.take(rows), self.columns.take(rows), self.facts.take(rows), self.costs[rows], forecasts
        )


def _joined(parts: list[Forecast]) -> Forecast:
    centre, half_width = np.hstack([(part.centre, part.half_width) for part in parts])
    return replace(parts[0], centre=centre, half_width=half_width)


def survivors(sieve: Sieve, predicted: Predicted, tally: Tally) -> Survivors:
    """Those whose predicted values meet every want. ``tally`` is told of the others, and of the nearest of them."""
    wants = sieve.wants_of(predicted.forecasts)
    passed = {want.text: want.is_met(predicted.values[want.name]) for want in wants}
    kept = sieve.allowed(predicted.take(passing(passed, len(predicted), tally)), tally)
    if wants and not len(kept):
        shortfall = np.sum([want.shortfall(predicted.values[want.name]) for want in wants], axis=0)
        missed = np.flatnonzero((shortfall > 0) & (predicted.in_domain | (not sieve.options.get("in_domain"))))
        nearest = missed[np.argsort(shortfall[missed], kind="stable")[:MOST_MISSES]]
        tally.misses += [(float(shortfall[row]), _in_words(sieve, predicted, row)) for row in nearest]
    found = Survivors.of(kept, sieve.probability(kept), sieve.goal.costs(kept.values, len(kept)))
    return replace(found, forecasts={})


def _in_words(sieve: Sieve, predicted: Predicted, row: int) -> str:
    units = {want.name: want.unit for want in sieve.wants_of(predicted.forecasts)}
    entries, candidate = sieve.state.catalog.properties, predicted.chunk.candidates[row]
    values = (f"{name} {in_typed_unit(predicted.values[name][row], entries[name], units[name])}" for name in units)
    place = f" (row {candidate.source_row})" if candidate.source_row else ""
    return f"{candidate.smiles}{place}: {', '.join(values)}"


class Shortlist:
    """Holds survivors. With ``top``, it forgets each as soon as that many are sure to stay ahead of it."""

    def __init__(self, top: int | None) -> None:
        self.top, self._room = top, _ROOM
        self._parts: list[Survivors] = []
        self._held = self.count = 0

    def add(self, part: Survivors) -> None:
        if len(part) or not self._parts:
            self._parts.append(part)
        self._held, self.count = self._held + len(part), self.count + len(part)
        if self.top is not None and self._held > self._room:
            held = Survivors.joined(self._parts)
            if held.costs.shape[1] < 2:
                kept = np.sort(_order(held)[0][: self.top])
            else:  # A later candidate can push one of a trade-off back, and so let another past it.
                kept = np.flatnonzero(may_be_among_best(held.costs, self.top))
            self._parts, self._held, self._room = [held.take(kept)], len(kept), _ROOM + 2 * len(kept)

    def ranked(self) -> tuple[Survivors, np.ndarray]:
        """The best first, and their Pareto ranks."""
        held = Survivors.joined(self._parts)
        order, ranks = _order(held)
        return held.take(order[: self.top]), ranks[order[: self.top]]


def _order(held: Survivors) -> tuple[np.ndarray, np.ndarray]:
    """By Pareto rank, then by probability, then those in domain, then by each objective, and then as they came."""
    ranks = pareto_ranks(held.costs)
    probability, in_domain = held.facts["probability"].to_numpy(), held.facts["in_domain"].to_numpy()
    return np.lexsort([*held.costs.T[::-1], ~in_domain.astype(bool), -probability, ranks]), ranks

"""The unmeasured candidates of a chunk, each with the costs by which ``suggest`` keeps its shortlist."""

import numpy as np
import pyarrow.compute as pc

from unipoly.deciding.planning import hoped_cost
from unipoly.labels.polymers import number_distinct, polymer_marks
from unipoly_store.deciding.shortlist import Survivors
from unipoly_store.deciding.sieve import Predicted, Sieve, passing
from unipoly_store.deciding.tally import Tally
from unipoly_store.learning.asked import Needs
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.conditions import Value, values_in
from unipoly_store.learning.labels import read_labels
from unipoly_store.storage.state import State

UNMEASURED = "not yet measured"


class Hopefuls:
    """``lead`` are the properties that an experiment is for: the objectives, or else the wanted ones, or else all."""

    def __init__(self, sieve: Sieve) -> None:
        self._sieve, properties = sieve, sieve.source.properties
        wanted = list(dict.fromkeys(want.name for want in sieve.wants_of(properties)))
        self.lead = [name for name in sieve.goal.directions if name in properties] or wanted or properties
        self.has_wants = bool(wanted)
        needs = (need for need in sieve.source.needs if need.property in self.lead)
        self._measured = [(need, found) for need in needs if (found := _measured(sieve.state, need))]

    def __call__(self, predicted: Predicted, tally: Tally) -> Survivors:
        sieve, candidates = self._sieve, predicted.chunk.candidates
        new = passing(
            {UNMEASURED: np.array([not self._is_measured(each) for each in candidates])}, len(candidates), tally
        )
        firsts = number_distinct((candidates[row].key, candidates[row].setting) for row in new)[1]
        kept = sieve.allowed(predicted.take(new[firsts]), tally)
        probability = sieve.probability(kept)
        costs = sieve.goal.costs(kept.values, len(kept))
        for place, (name, sign) in enumerate(sieve.goal.directions.items()):
            if name in kept.forecasts:
                costs[:, place] = hoped_cost(kept.forecasts[name], sign)
        if sieve.goal.directions:
            costs = np.column_stack([costs, *[-probability] * self.has_wants])
        elif self.has_wants:
            costs = -(probability * kept.forecasts[self.lead[0]].half_width)[:, None]
        else:  # A fair sample, which stands for all the candidates.
            costs = polymer_marks(np.array([each.key for each in kept.chunk.candidates], object)).astype(float)[:, None]
        return Survivors.of(kept, probability, costs)

    def _is_measured(self, candidate: Candidate) -> bool:
        """For every lead property that the store has, under all the conditions that the candidate states."""
        for need, found in self._measured:
            asked = values_in(candidate.setting, need.variables)
            known = found.get(candidate.polymer_id or "", [])
            if not any(all(one in (None, other) for one, other in zip(asked, each, strict=True)) for each in known):
                return False
        return bool(self._measured)


def _measured(state: State, need: Needs) -> dict[str, list[tuple[Value, ...]]]:
    """By polymer, the conditions that it was measured under. A bound such as >300 is a measurement too."""
    reports = state.table("reports", ["polymer_id", "property"]).filter(pc.field("property") == need.property)
    unstated: tuple[Value, ...] = (None,) * len(need.variables)
    found = {polymer_id: [unstated] for polymer_id in reports["polymer_id"].unique().to_pylist()}
    if found and need.variables:
        for polymer_id, values in read_labels(
            state, state.catalog.properties[need.property], None, need.variables
        ).samples:
            found[polymer_id].append(values)
    return found

"""Why each experiment was chosen. Each clause states a number or a comparison that the choice rested on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from unipoly.deciding.batches import Belief, Choice
from unipoly_store.deciding.shortlist import Survivors
from unipoly_store.deciding.sieve import Sieve


@dataclass(frozen=True)
class Grounds:
    """``similarity`` is between the choices, and ``best`` has each property's best measured value."""

    sieve: Sieve
    short: Survivors
    beliefs: Mapping[str, Belief]
    similarity: np.ndarray
    best: Mapping[str, float]


def reasons(grounds: Grounds, choices: Sequence[Choice]) -> list[str]:
    """No temperature is quoted, so that they hold in any unit."""
    goal, short, found = grounds.sieve.goal, grounds.short, []
    rows, has_wants = [choice.row for choice in choices], bool(grounds.sieve.wants_of(short.forecasts))
    for turn, choice in enumerate(choices):
        clauses = [_standing(grounds, name, choice.row) for name in goal.directions]
        if has_wants:
            clauses.append(f"{_percent(short.facts['probability'][choice.row].as_py())} chance to meet every want")
        elif len(goal.directions) == 1 and (name := next(iter(goal.directions))) in short.forecasts:
            clauses += _ahead_of_others(grounds, name, choice.row, rows)
        if not goal.directions:
            clauses.append(f"measuring it removes {_percent(choice.teaches)} of the variance over the shortlist")
        if not short.facts["in_domain"][choice.row].as_py():
            clauses.append("out of domain, so it is new chemistry to learn")
        if turn:
            nearest = int(grounds.similarity[turn, :turn].argmax())
            clauses.append(
                f"of the earlier picks most like no. {nearest + 1} (similarity {grounds.similarity[turn, nearest]:.2f})"
            )
        found.append("; ".join(clauses))
    return found


def _percent(share: float) -> str:
    return "under 1%" if share < 0.005 else "over 99%" if share > 0.995 else f"{share:.0%}"


def _standing(grounds: Grounds, name: str, row: int) -> str:
    belief, forecast = grounds.beliefs[name], grounds.short.forecasts.get(name)
    values = belief.sign * (forecast.centre if forecast else belief.mean)
    rank, end = int((values > values[row]).sum()) + 1, "highest" if belief.sign > 0 else "lowest"
    suffix = "th" if 10 < rank % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    text = f"{'the' if rank == 1 else f'{rank}{suffix}'} {end} {'predicted ' * bool(forecast)}{name} on the shortlist"
    if forecast is None or name not in grounds.best:
        return text
    below = float(forecast.below(grounds.best[name])[row])
    return f"{text}, with {_percent(1 - below if belief.sign > 0 else below)} chance to beat the {end} measured"


def _ahead_of_others(grounds: Grounds, name: str, row: int, chosen: Sequence[int]) -> list[str]:
    """What put it before the best prediction that was passed over, if that is better than its own."""
    belief, predicted = grounds.beliefs[name], grounds.beliefs[name].sign * grounds.short.forecasts[name].centre
    rival = int(np.where(np.isin(np.arange(len(predicted)), chosen), -np.inf, predicted).argmax())
    if rival in chosen or predicted[rival] <= predicted[row]:
        return []
    if belief.sign * (belief.mean[row] - belief.mean[rival]) > 0:
        return ["taken before better predictions since a second model of your data expects more of it"]
    if belief.hoped[row] > belief.hoped[rival]:
        return ["taken before better predictions since it is less certain, and so has more upside"]
    return ["taken before better predictions since those would repeat earlier picks"]

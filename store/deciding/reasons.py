"""Why each experiment was chosen. Each clause states a number or a comparison that the choice rested on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from unipoly.deciding.batches import Belief, Choice
from unipoly_store.deciding.layout import percent
from unipoly_store.deciding.shortlist import Survivors
from unipoly_store.deciding.sieve import Sieve

_UNLIKE = 0.6


@dataclass(frozen=True)
class Grounds:
    """``short`` was kept of ``total`` candidates. ``best`` has each property's best measured value."""

    sieve: Sieve
    short: Survivors
    beliefs: Mapping[str, Belief]
    similarity: np.ndarray
    probability: np.ndarray | None  # Of meeting the wants, if there are any.
    best: Mapping[str, float]
    total: int


def reasons(grounds: Grounds, choices: Sequence[Choice]) -> list[str]:
    """No temperature is quoted, so that they hold in any unit."""
    objectives, short, found = list(grounds.sieve.goal.directions), grounds.short, []
    rows = [choice.row for choice in choices]
    for turn, (row, choice) in enumerate(zip(rows, choices, strict=True)):
        clauses = [_standing(grounds, name, row) for name in objectives]
        if grounds.probability is not None:
            clauses.insert(0, f"{percent(grounds.probability[row])} chance to meet every want")
        elif len(objectives) == 1 and objectives[0] in short.forecasts:
            clauses += _ahead_of_others(grounds, objectives[0], row, rows)
        if not objectives:
            among = f"{len(short):,} candidates" + " that stand for all" * (
                grounds.probability is None and len(short) < grounds.total
            )
            clauses.append(f"measuring it removes about {percent(choice.teaches)} of the variance over {among}")
        if not short.facts["in_domain"][row].as_py():
            clauses.append("out of domain, so it tests the model")
        if turn and (nearest := grounds.similarity[row, rows[:turn]].max()) < _UNLIKE:
            clauses.append(f"unlike the earlier picks (similarity {nearest:.2f} at most)")
        found.append("; ".join(clauses))
    return found


def _standing(grounds: Grounds, name: str, row: int) -> str:
    belief, forecast = grounds.beliefs[name], grounds.short.forecasts.get(name)
    values = belief.sign * (forecast.centre if forecast else belief.mean)
    rivals = values if grounds.probability is None else values[grounds.probability >= grounds.probability[row]]
    rank, end = int((rivals > values[row]).sum()) + 1, "highest" if belief.sign > 0 else "lowest"
    suffix = "th" if 10 < rank % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(rank % 10, "th")
    text = f"the {f'{rank}{suffix} ' * (rank > 1)}{end} {'predicted ' * bool(forecast)}{name}"
    if grounds.probability is not None:
        return f"{text} of those at least as likely"
    text += f" of {len(values):,}" if len(values) == grounds.total else f" of the {len(values):,} most hopeful"
    if forecast is None or name not in grounds.best:
        return text
    below = float(forecast.below(grounds.best[name])[row])
    return f"{text}, {percent(1 - below if belief.sign > 0 else below)} likely to beat the {end} measured"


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

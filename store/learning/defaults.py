"""Which of a property's heads predicts unless the user names one, and why."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from unipoly_store.learning import saved
from unipoly_store.storage.state import State

_MOST_NAMED = 3
_NOT_OF_A_CANDIDATE = ("stored captions", "morgan")  # Scores of these inputs do not tell how a head will predict.


class Default(NamedTuple):
    """A property's default head."""

    card: saved.HeadCard
    why: str


def default_head(state: State, cards: Sequence[saved.HeadCard]) -> Default:
    """The best of one property's heads, which come oldest first.

    Scores are compared only among heads of the same labels, on a split and a scale that they share. Of several sets of
    labels, one that is up to date comes first, then the largest that no ``where`` picked, then the newest.
    """
    if len(cards) == 1:
        return Default(cards[0], "its only head")
    ranked = sorted(cards, key=lambda card: 0 if card.where else card.rows)[::-1]
    first = next((card for card in ranked if not saved.staleness(state, card)), None)
    first = first or next((card for card in ranked if not saved.unusable(state, card)), ranked[0])
    alike = [card for card in cards if card.data_version == first.data_version]
    rivals = [card for card in alike if saved.staleness(state, card) == saved.staleness(state, first)]
    stale = [card for card in cards if card not in rivals and (card in alike or card in ranked[: ranked.index(first)])]
    reasons = [f"is preferred to {_names(stale)}, which is stale"] * bool(stale)
    if others := [card for card in cards if card not in (*rivals, *stale)]:
        ground = "is newer than" if first.where else "learned from all measurements, so it comes before"
        reasons.append(f"{ground} {_names(others)}, whose scores are of other labels")
    best = Default(first, "") if len(rivals) == 1 else _best_scored(rivals)
    return Default(best.card, "it " + ", and ".join(filter(None, [best.why, *reasons])))


def default_heads(state: State) -> dict[str, Default]:
    """By property, for each that has a head that can be read."""
    cards = saved.read_cards(state)
    return {
        name: state.cached(("default", name), partial(default_head, state, [c for c in cards if c.property == name]))
        for name in dict.fromkeys(card.property for card in cards)
    }


def _best_scored(cards: Sequence[saved.HeadCard]) -> Default:
    """By the MAE on the split and scale that most of them were scored on. A tie goes to the newest."""
    errors: dict[tuple[str, str | None, int], dict[str, float]] = {}
    for card in reversed(cards):
        own = [row for row in card.scores if row["n"] and row["inputs"] not in _NOT_OF_A_CANDIDATE]
        for row in (row for row in own if row["inputs"] == own[0]["inputs"]):
            errors.setdefault((row["split"], row["unit"], row["n"]), {})[card.head] = row["mae"]
    if not errors:
        return Default(cards[-1], "is the newest, and none was scored")
    (split, unit, _), by_name = max(errors.items(), key=lambda item: (len(item[1]), item[0][0] == "random"))
    best, *rest = sorted(by_name, key=by_name.__getitem__)
    beside = ", ".join(f"{by_name[name]:.4g} for {name}" for name in rest)
    figure = f"{by_name[best]:.4g} {unit or ''}".strip()
    reasons = [f"has the lowest MAE on the {split} split, {figure} against {beside}"] * bool(rest)
    if apart := [card for card in cards if card.head not in by_name]:
        reasons.append(f"was scored on the {split} split in a way that {_names(apart)} was not")
    return Default(next(card for card in cards if card.head == best), ", and ".join(reasons))


def _names(cards: Sequence[saved.HeadCard]) -> str:
    more = f" and {len(cards) - _MOST_NAMED} more" * (len(cards) > _MOST_NAMED)
    return ", ".join(card.head for card in cards[-_MOST_NAMED:]) + more

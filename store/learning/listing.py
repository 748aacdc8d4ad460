"""A store's heads as a table."""

import pyarrow as pa

from unipoly_store.learning import saved
from unipoly_store.learning.defaults import default_heads
from unipoly_store.storage.state import State

_LISTING = pa.schema(
    [
        *((name, pa.string()) for name in ("property", "head")),
        ("default", pa.bool_()),
        *((name, pa.string()) for name in ("why", "kind", "features", "conditions", "where", "split", "scale")),
        ("n", pa.int64()),
        *((name, pa.float64()) for name in ("r2", "mae")),
        *((name, pa.string()) for name in ("unit", "skill", "model_id", "data_version", "stale")),
    ]
)


def list_heads(state: State) -> pa.Table:
    """A row for each head, oldest first. ``stale`` says what has changed since it was trained, if anything has."""
    defaults, rows = default_heads(state), []
    for card in saved.read_cards(state):
        is_default = defaults[card.property].card.head == card.head
        rows.append(
            card.scores[0]
            | vars(card)
            | {
                "default": is_default,
                "why": defaults[card.property].why if is_default else None,
                "features": ",".join(card.features),
                "conditions": ",".join(each["name"] for each in card.conditions) or None,
                "skill": saved.skill_in_words(card.has_skill),
                "stale": saved.staleness(state, card),
            }
        )
    return pa.Table.from_pylist(rows, _LISTING)

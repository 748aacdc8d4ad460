"""Giving a new head its name, and its place among a property's heads."""

import logging
import re
from dataclasses import replace
from itertools import count

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.heads.kinds.registry import HEADS
from unipoly_store.learning import saved
from unipoly_store.learning.built_in import BUILT_IN
from unipoly_store.learning.defaults import default_head
from unipoly_store.storage.database import Database

logger = logging.getLogger(__name__)

_NAME = re.compile(r"\w[\w.+-]{0,59}")
_LONGEST_HINT = 30


def check_name(name: str | None, kind: str) -> None:
    """Refuse before training, rather than after it."""
    if name is not None and (name == BUILT_IN or not _NAME.fullmatch(name)):
        raise UnipolyError(
            f"A head cannot be named '{name}'. Use up to 60 letters, digits and . _ + -, and not '{BUILT_IN}'."
        )
    if name and (other := name.partition("+")[0]) in HEADS and other != kind:
        raise UnipolyError(
            f"A {kind} head cannot be named '{name}', which is another kind. Give --head {other}, or another name."
        )


def keep_head(store: Database, card: saved.HeadCard, fitted: saved.FittedHead, held_out: pa.Table) -> str:
    """Save a head, and give its name.

    One that the user named replaces a head of that name. Any other replaces the head that had the same choices, or
    else gets a name that hints at them.
    """
    with store.write() as transaction:
        state = transaction.state
        others = [each for each in saved.read_cards(state) if each.property == card.property]
        card = card if card.head else replace(card, head=_name_for(card, others))
        replaced = card.name() in state.catalog.heads
        saved.save_head(transaction, card, fitted, held_out)
        stored = state.table("predictions", ["property", "head"]).filter(pc.field("property") == card.property)
        chosen = default_head(state, [*(each for each in others if each.head != card.head), card])
        withdrawn = len(stored) > 0 and card.head in (chosen.card.head, stored["head"][0].as_py())
        if withdrawn:
            transaction.delete("predictions", pc.field("property") == card.property)
    logger.info(
        "Saved the head %s for %s, fitted to %s polymers%s.",
        *(card.head, card.property, f"{card.polymers:,}", ", in place of the one of that name" * replaced),
    )
    if any(each.head != card.head for each in others):
        hint = f" For the new one, give --head {card.head}." * (chosen.card.head != card.head)
        logger.info("The default for %s is %s: %s.%s", card.property, chosen.card.head, chosen.why, hint)
    if withdrawn:
        logger.info("The earlier predictions of %s are withdrawn. 'predict --all' makes new ones.", card.property)
    return card.head


def _name_for(card: saved.HeadCard, others: list[saved.HeadCard]) -> str:
    for other in others:
        if other.choices == card.choices and other.kind == card.kind:
            return other.head
    hint = "-".join(re.findall(r"\w+", " ".join((card.choices or {}).values()).lower()))[:_LONGEST_HINT].strip("-")
    stem, taken = "-".join(filter(None, [card.kind, hint])), {other.head for other in others}
    return next(name for number in count(1) if (name := stem if number == 1 else f"{stem}-{number}") not in taken)

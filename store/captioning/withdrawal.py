"""Keeping captions true to the sources that are left, when one is removed or replaced."""

from collections.abc import Sequence

from unipoly.records import Facts
from unipoly_store.captioning.facts import stored_facts
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction
from unipoly_store.vectors.spaces import set_captions


def withdraw_captions(transaction: Transaction, ids: Sequence[str], device: str) -> None:
    """Replace each caption that a withdrawn row gave, or that was written from its names, class or synthesis.

    The latest caption that another source gave takes its place, or else an offline one from the facts that are left.
    """
    if not ids:
        return
    before, after = transaction.state, transaction.pending()
    rows = after.table("polymers", ["polymer_id", "caption", "caption_source"], ids=ids).to_pylist()
    held = {row["polymer_id"]: row for row in rows}
    gave, gives = _given(before, ids), _given(after, ids)
    own, offline = {}, {}
    for (polymer_id, smiles, old), (_, _, new) in zip(stored_facts(before, ids), stored_facts(after, ids), strict=True):
        caption, source = held[polymer_id]["caption"], held[polymer_id]["caption_source"]
        left = gives.get(polymer_id, [])
        is_withdrawn = source == "user" and caption in gave.get(polymer_id, []) and caption not in left
        if is_withdrawn and left:
            own[polymer_id] = left[-1]
        elif is_withdrawn or (source == "offline" and _loses_facts(old, new)):
            from unipoly.captions.mixtures import polymer_caption

            offline[polymer_id] = polymer_caption(smiles, new)
    set_captions(transaction, own, "user", device=device)
    set_captions(transaction, offline, "offline", device=device)


def _loses_facts(old: Facts, new: Facts) -> bool:
    pairs = ((old.polymer_class, new.polymer_class), (old.synthesis, new.synthesis))
    return not set(old.names) <= set(new.names) or any(was and was != now for was, now in pairs)


def _given(state: State, ids: Sequence[str]) -> dict[str, list[str]]:
    """The captions that sources give each polymer, the latest last."""
    rows = state.table("entries", ["polymer_id", "caption", "source_id", "source_row"], ids=ids).drop_null()
    given: dict[str, list[str]] = {}
    for row in rows.sort_by([("source_id", "ascending"), ("source_row", "ascending")]).to_pylist():
        given.setdefault(row["polymer_id"], []).append(row["caption"])
    return given

"""Stored predictions, and whether they are still what their head would say of today's data.

``train`` withdraws a property's predictions when it saves a head. All else is judged when they are read, so that no
change of labels, captions or model, and no snapshot, can show old predictions as fresh.
"""

import logging
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly_store.learning import saved
from unipoly_store.learning.built_in import BUILT_IN, knowledge_version
from unipoly_store.learning.labels import digest, read_labels
from unipoly_store.schemas.tables import SCHEMAS
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State

logger = logging.getLogger(__name__)

_PROBES = 4


def store_predictions(store: Database, used: State, rows: pa.Table) -> None:
    """Replace these properties' predictions by ``rows``, which were made from the state ``used``."""
    with store.write() as transaction:
        state = transaction.state
        rows = rows.filter(pc.is_in(rows["polymer_id"], state.table("polymers", ["polymer_id"])[0].combine_chunks()))
        for name in rows["property"].unique().to_pylist():
            own = rows.filter(pc.field("property") == name)
            card, basis = _card(used, name, own), _basis(used, name, own)
            if not _is_current(state, name, own, basis) or card != _card(state, name, own):
                logger.warning("The predictions of %s are not stored, since they are out of date. Train again.", name)
                continue
            conditions = own["conditions"][0].as_py() if "conditions" in own.column_names else None
            transaction.delete("predictions", pc.field("property") == name)
            transaction.append("predictions", own.select(SCHEMAS["predictions"].names))
            transaction.catalog.predicted[name] = {
                "basis": basis,
                "versions": _versions(state),
                "conditions": conditions,
            }
            logger.info("Stored %s predictions of %s.", f"{len(own):,}", name)


def fresh_properties(state: State) -> list[str]:
    """The properties whose stored predictions are up to date."""
    return state.cached(
        "fresh", lambda: [name for name in state.properties_in("predictions") if _is_fresh(state, name)]
    )


def _is_fresh(state: State, name: str) -> bool:
    stamp = state.catalog.predicted.get(name)
    if stamp and stamp["versions"] == _versions(state) and stamp["basis"][:1] != [BUILT_IN]:
        return True
    rows = state.table("predictions").filter(pc.field("property") == name)
    try:
        if stamp:
            return _is_current(state, name, rows, stamp["basis"])
        return _is_current(state, name, rows, None) and _repeats(state, name, rows)
    except UnipolyError:  # The head is damaged.
        return False


def _versions(state: State) -> list[Any]:
    """While these are the same, so is all that a prediction rests on."""
    return [state.catalog.active_space, *(state.catalog.tables.get(name) for name in ("reports", "polymers"))]


def _card(state: State, name: str, rows: pa.Table) -> saved.HeadCard | None:
    """The card of the head that made these rows. A finetuned model has none."""
    key = f"{name}:{rows['head'][0].as_py()}"
    return saved.read_card(state, key) if key in state.catalog.heads else None


def _basis(state: State, name: str, rows: pa.Table) -> list[str]:
    """Hashes of what the rows rest on besides a head's own data: captions, a finetuned model's labels, or teachers."""
    if rows["head"][0].as_py() == BUILT_IN:
        return [BUILT_IN, knowledge_version()]
    card, basis = _card(state, name, rows), []
    if card is None and name in state.catalog.properties:
        basis.append(read_labels(state, state.catalog.properties[name]).version())
    if card is None or card.reads_text():
        captions = state.rows("polymers", sorted(rows["polymer_id"].to_pylist()), ["caption"])[0]
        basis.append(digest(captions.fill_null("").to_pylist()))
    return basis


def _is_current(state: State, name: str, rows: pa.Table, basis: list[str] | None) -> bool:
    card = _card(state, name, rows)
    return not (card and saved.staleness(state, card)) and basis in (None, _basis(state, name, rows))


def _repeats(state: State, name: str, rows: pa.Table) -> bool:
    """Format 1 kept predictions when their head was trained again. So ask the head for a few of them."""
    from unipoly_store.learning.candidates import Candidate
    from unipoly_store.learning.predictors import SavedHeads
    from unipoly_store.vectors.rows import canonical_texts

    if (card := _card(state, name, rows)) is None:
        return True
    ids = rows["polymer_id"][:_PROBES].to_pylist()
    keys = canonical_texts(state.rows("polymers", ids, ["smiles", "key"]))
    probes = [Candidate(key, key, key, polymer_id) for key, polymer_id in zip(keys, ids, strict=True)]
    (again,) = SavedHeads(state, [card], 0, "cpu", 1)(probes)
    return all(np.allclose(again[field], rows[field][:_PROBES], rtol=1e-3) for field in ("value", "upper"))

"""Heads on disk: a folder each, with a JSON card, the fitted arrays and the held-out predictions."""

import json
import logging
import zipfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.heads.features.names import TEXT_FEATURES
from unipoly.labels.conditions import Variable
from unipoly.labels.target import Target
from unipoly.records import Descriptors
from unipoly_store.learning.labels import Labels, digest, read_labels, target_of
from unipoly_store.schemas.heads import ARRAYS_FILE, CARD_FILE, HELD_OUT_FILE
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.state import State
from unipoly_store.storage.transaction import Transaction

if TYPE_CHECKING:
    from unipoly.heads.estimator import Predictor
    from unipoly.heads.features.inputs import Inputs
    from unipoly.heads.head import Prediction
    from unipoly.heads.known.helped import Helper


logger = logging.getLogger(__name__)

NO_SKILL = "The head for %s has no skill: on held-out polymers it is no better than the mean. Do not rank by it."


@dataclass(frozen=True)
class HeadCard:
    """What a head was trained on, and how it scored."""

    property: str
    head: str  # Its name.
    kind: str  # With "+known" at the end if it uses other properties.
    choices: dict[str, str] | None  # The options that tell it from other heads of its kind. None if the user named it.
    features: list[str]
    descriptors: list[str]  # The columns of that feature, in the order in which the head reads them.
    helpers: list[str]
    conditions: list[dict[str, Any]]  # The fields of each ``Variable`` that it reads.
    optional: list[str]  # The second molecules that some training rows had none of.
    where: str | None
    snapshot: str | None
    seed: int
    model_id: str
    space: str
    data_version: str
    helper_versions: list[str]
    caption_version: str | None  # Only for heads that read text.
    scales: list[str]  # Of the property, then of each helper.
    scores: list[dict[str, Any]]
    polymers: int
    rows: int
    has_skill: bool
    slips: list[dict[str, Any]]  # The fields of each ``Slip`` that was left out.

    def name(self) -> str:
        """Its key in the catalog."""
        return f"{self.property}:{self.head}"

    def variables(self) -> tuple[Variable, ...]:
        return tuple(replace(Variable(**each), forms=tuple(each["forms"])) for each in self.conditions)

    def reads_text(self) -> bool:
        return bool(set(self.features) & set(TEXT_FEATURES))


@dataclass(frozen=True)
class FittedHead:
    """All that prediction needs. The lists are those of the training rows. ``conditions`` is in words."""

    predictor: "Predictor"
    helpers: list["Helper"]
    ids: list[str]
    smiles: list[str]
    values: np.ndarray
    target: Target
    conditions: list[str] | None = None

    def predict(self, inputs: "Inputs") -> "Prediction":
        """Predict rows that have been through ``as_trained``, and through ``with_known`` if it has helpers."""
        from unipoly.heads.head import Head

        return Head(self.target, self.predictor).predict(inputs)


def save_head(transaction: Transaction, card: HeadCard, fitted: FittedHead, held_out_rows: pa.Table) -> None:
    """Add a head, in place of any of the same property and name."""
    import pyarrow.parquet as pq

    from unipoly.heads.saving import archive

    transaction.catalog.heads.pop(card.name(), None)
    folder = transaction.new_head_folder(card.name())
    (folder / CARD_FILE).write_text(json.dumps(asdict(card), indent=1), encoding="utf-8")
    archive.save(vars(fitted), folder / ARRAYS_FILE)
    pq.write_table(held_out_rows, folder / HELD_OUT_FILE)


def read_cards(state: State, names: Sequence[str] | None = None) -> list[HeadCard]:
    """The card of each head, or of those named, oldest first. One that is damaged is left out, with a warning."""
    cards = []
    for name in state.catalog.heads if names is None else names:
        try:
            cards.append(read_card(state, name))
        except UnipolyError as error:
            logger.warning("%s", error)
    return cards


def read_card(state: State, name: str) -> HeadCard:
    """The card of the head with this key in the catalog."""
    try:
        return HeadCard(**state.head_card(name))
    except (OSError, ValueError, TypeError, KeyError) as error:
        raise _damaged(name) from error


def load_fitted(state: State, card: HeadCard) -> FittedHead:
    """Read a head's arrays. One of format 1 names no scales, and learned on those of the properties."""
    from unipoly.heads.saving import archive

    entries = [state.catalog.properties.get(name, Property(name, None)) for name in (card.property, *card.helpers)]
    own, *others = map(target_of, entries)
    try:
        fitted = FittedHead(**{"target": own} | archive.load(state.head_folder(card.name()) / ARRAYS_FILE))
        pairs = zip(fitted.helpers, others, strict=True)
        return replace(fitted, helpers=[replace(each, target=each.target or target) for each, target in pairs])
    except (OSError, ValueError, TypeError, KeyError, EOFError, zipfile.BadZipFile) as error:
        raise _damaged(card.name()) from error


def as_trained(state: State, card: HeadCard, inputs: "Inputs") -> "Inputs":
    """Stored features with the descriptors that a head was trained on, in its order."""
    if not card.descriptors:
        return inputs
    stored = Descriptors(tuple(state.space.descriptor_names), inputs.blocks["descriptors"])
    return inputs.with_blocks({"descriptors": stored.select(card.descriptors)})


def held_out(state: State, card: HeadCard) -> pa.Table:
    """A head's cross-validation predictions in the stored unit: a row for each polymer, split and kind of inputs."""
    import pyarrow.parquet as pq

    return pq.read_table(state.head_folder(card.name()) / HELD_OUT_FILE)


def skill_in_words(has_skill: bool) -> str:
    """As tables of scores say it."""
    return "yes" if has_skill else "no skill"


def unusable(state: State, card: HeadCard) -> str | None:
    """What has changed that would make a head's predictions wrong, if anything."""
    if card.space != state.catalog.active_space:
        return "the model changed"
    same_scales = scales(state, [card.property, *card.helpers]) == card.scales
    return None if same_scales else "a property was removed or changed its unit"


def staleness(state: State, card: HeadCard) -> str | None:
    """What has changed since a head was trained, if anything."""
    return state.cached(("stale", repr(card)), lambda: _staleness(state, card))


def _staleness(state: State, card: HeadCard) -> str | None:
    if reason := unusable(state, card):
        return reason
    properties = state.catalog.properties
    try:
        labels = read_labels(state, properties[card.property], card.where, card.variables())
    except UnipolyError:
        return "its --where no longer applies"
    if labels.version() != card.data_version:
        return "the labels changed"
    if [read_labels(state, properties[name]).version() for name in card.helpers] != card.helper_versions:
        return "the helpers' values changed"
    return "the captions changed" if caption_version(state, labels, card.features) != card.caption_version else None


def caption_version(state: State, labels: Labels, features: Sequence[str]) -> str | None:
    """A hash of the training polymers' captions, if the features depend on them."""
    if not set(features) & set(TEXT_FEATURES):
        return None
    return digest(state.rows("polymers", sorted(set(labels.ids)), ["caption"])["caption"].to_pylist())


def scales(state: State, names: Sequence[str]) -> list[str]:
    """The unit of each property, marked where it is logarithmic."""
    entries = [state.catalog.properties.get(name) for name in names]
    return [repr(entry and (entry.unit, entry.log)) for entry in entries]


def _damaged(name: str) -> UnipolyError:
    entry, _, head = name.partition(":")
    return UnipolyError(f"The head {head} for {entry} is damaged. Train it again to replace it.")

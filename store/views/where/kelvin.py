"""A number without a unit is in K, which is easy to forget while results are shown in °C."""

import logging
from collections.abc import Sequence

from unipoly_store.schemas.differences import ZERO_CELSIUS
from unipoly_store.schemas.properties import BUILTIN
from unipoly_store.storage.state import State
from unipoly_store.views.where import vocabulary as names
from unipoly_store.views.where.condition import Where
from unipoly_store.views.where.vocabulary import Meaning, Vocabulary

logger = logging.getLogger(__name__)


def warn_of_bare_temperatures(state: State | None, where: str, predicted: Sequence[str]) -> None:
    """Say what each bare number is in °C.

    ``value``, ``lower`` and ``upper`` are of the ``predicted`` properties, or of any if none is named.
    """
    known = state.catalog.properties if state else BUILTIN
    wanted = {name.lower() for name in predicted}
    rows = [entry for entry in known.values() if wanted & {entry.name, *entry.aliases}] or known.values()
    vocabulary = Vocabulary(names.measured_names(known))
    vocabulary.add(names.prediction_names(known.values()) | names.condition_names())
    vocabulary.add(dict.fromkeys(("value", "lower", "upper"), Meaning(names.RESULT, by_property=tuple(rows))))
    for name, number, is_sure in Where(where).bare_kelvins(vocabulary):
        reading = f"{number:g} has no unit, so it is {number:g} K, which is {number - ZERO_CELSIUS:g} °C"
        fix = f"Write {number:g} C or {number:g} K."
        logger.warning("In --where%s, %s. %s", "" if is_sure else f", where {name} is a temperature", reading, fix)

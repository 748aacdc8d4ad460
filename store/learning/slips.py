"""Naming the rows behind the labels that a head sets aside."""

import logging
from typing import TYPE_CHECKING, NamedTuple

from unipoly_store.learning.conditions import values_in
from unipoly_store.learning.labels import Labels
from unipoly_store.schemas.settings import decode_setting
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect
from unipoly_store.views.definitions import IS_EXACT, MEASUREMENTS_WITH_SETTINGS

if TYPE_CHECKING:
    from unipoly.heads.vetting import Vetted

logger = logging.getLogger(__name__)

_MOST_NAMED = 10
_ROWS = f"""
SELECT polymer_id, coalesce(name, smiles), setting, value, raw,
       concat_ws(', ', source, 'sheet ' || nullif(sheet, ''), 'row ' || source_row)
FROM ({MEASUREMENTS_WITH_SETTINGS}) JOIN polymers USING (polymer_id)
WHERE property = $1 AND polymer_id IN (SELECT unnest($2)) AND {IS_EXACT} ORDER BY source, sheet, source_row
"""


class Slip(NamedTuple):
    """A label that is taken for a mistake."""

    polymer_id: str
    detail: str


def describe_slips(state: State, labels: Labels, vetted: "Vetted") -> list[Slip]:
    """Say where each came from: the rows whose values lie at least as far out as their median."""
    if not len(vetted.slips):
        return []
    with connect(state) as connection:
        rows = connection.execute(_ROWS, [labels.target.name, [labels.ids[row] for row in vetted.slips]]).fetchall()
    slips, unit = [], f" {labels.target.unit}" if labels.target.unit else ""
    for row, expected in zip(vetted.slips, vetted.expected, strict=True):
        (polymer_id, stated), label = labels.samples[row], labels.values[row]
        own = [each for each in rows if each[0] == polymer_id]
        own = [each for each in own if values_in(decode_setting(each[2]), labels.variables) == stated]
        places = "; ".join(place for *_, value, _, place in own if (value - label) * (label - expected) >= 0)
        said = f"{labels.target.name} of {own[0][1]} is {label:.6g}{unit} ({places})"
        slips.append(Slip(polymer_id, f"{said}, where the other labels suggest about {expected:.2g}{unit}"))
    return slips


def warn_of_slips(slips: list[Slip]) -> None:
    """Tell the user what is left out of training and of the scores."""
    for slip in slips[:_MOST_NAMED]:
        logger.warning("Left out as a likely slip: %s.", slip.detail)
    if slips:
        rest = f"{len(slips) - _MOST_NAMED:,} more are left out; 'check' lists them. " * (len(slips) > _MOST_NAMED)
        logger.warning("%sCorrect the file and ingest it with --replace, or if it is right, give --keep-slips.", rest)

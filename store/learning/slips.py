"""Naming the rows behind the labels that a head sets aside."""

import logging
from collections import defaultdict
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
SELECT polymer_id, coalesce(name, smiles), setting, value,
       concat_ws(', ', source, 'sheet ' || nullif(sheet, ''), 'row ' || source_row)
FROM ({MEASUREMENTS_WITH_SETTINGS}) JOIN polymers USING (polymer_id)
WHERE property = $1 AND {IS_EXACT} ORDER BY source, sheet, source_row
"""


class Slip(NamedTuple):
    """A label that is taken for a mistake, with the files and rows that gave it. Numbers are in ``unit``."""

    polymer_id: str
    title: str
    property: str
    value: float
    expected: float  # From the other labels.
    unit: str | None
    places: str

    def in_words(self) -> str:
        unit, about = f" {self.unit}" if self.unit else "", float(f"{self.expected:.2g}")
        said = f"{self.property} of {self.title} is {self.value:.6g}{unit} ({self.places})"
        return f"{said}, where the other labels suggest about {about:g}{unit}"


def describe_slips(state: State, labels: Labels, vetted: "Vetted") -> list[Slip]:
    """Say where each came from: the rows whose values lie at least as far out as their median."""
    if not len(vetted.slips):
        return []
    with connect(state, "polymers", "measurements", ids={labels.ids[row] for row in vetted.slips}) as connection:
        rows = connection.execute(_ROWS, [labels.target.name]).fetchall()
    titles, behind = {}, defaultdict(list)
    for polymer_id, title, setting, value, place in rows:
        titles[polymer_id] = title
        behind[polymer_id, values_in(decode_setting(setting), labels.variables)].append((value, place))
    slips, target = [], labels.target
    for row, expected in zip(vetted.slips, map(float, vetted.expected), strict=True):
        polymer_id, label = labels.ids[row], float(labels.values[row])
        own = behind[labels.samples[row]]
        places = "; ".join(place for value, place in own if (value - label) * (label - expected) >= 0)
        slips.append(Slip(polymer_id, titles[polymer_id], target.name, label, expected, target.unit, places))
    return slips


def warn_of_slips(slips: list[Slip]) -> None:
    """Tell the user what is left out of training and of the scores."""
    for slip in slips[:_MOST_NAMED]:
        logger.warning("Left out as a likely slip: %s.", slip.in_words())
    if slips:
        rest = f"{len(slips) - _MOST_NAMED:,} more are left out; 'check' lists them. " * (len(slips) > _MOST_NAMED)
        logger.warning("%sCorrect the file and ingest it with --replace, or if it is right, give --keep-slips.", rest)

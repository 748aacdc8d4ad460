"""What an ingest reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import pyarrow as pa

from unipoly_store.views.connection import Connection

if TYPE_CHECKING:
    from unipoly_store.reading.files import FilePlan

_SCHEMA = pa.schema([("item", pa.string()), ("count", pa.int64()), ("note", pa.string())])


@dataclass(frozen=True)
class PropertySummary:
    """One property's values in the files, how many of them the store lacked, and the unit as it was read."""

    read: int
    added: int
    unit: str


@dataclass(frozen=True)
class IngestSummary:
    """What ``ingest`` did.

    ``columns`` says how each column was read. ``rejects`` counts by cause; the ``rejects`` view has each one's place.
    ``notes`` say what was taken for what: each monomer, a notation, a kind or basis, the unit of a condition.
    """

    columns: pa.Table = field(repr=False)
    polymers_added: int = 0
    polymers_known: int = 0
    polymers_removed: int = 0
    without_geometry: int = 0
    measurements: dict[str, PropertySummary] = field(default_factory=dict)
    rejects: dict[str, int] = field(default_factory=dict)
    notes: list[tuple[str, str]] = field(default_factory=list)

    def to_arrow(self) -> pa.Table:
        rows: list[tuple[str, int | None, str | None]] = [
            ("polymers added", self.polymers_added, None),
            ("polymers already known", self.polymers_known, None),
        ]
        if self.polymers_removed:
            rows.append(("polymers removed", self.polymers_removed, "no source names them any more"))
        if self.without_geometry:
            rows.append(("polymers without a conformer", self.without_geometry, "kept, with a null geometry_vec"))
        for name, entry in self.measurements.items():
            known = f"; {entry.read - entry.added:,} already known" if entry.read > entry.added else ""
            rows.append((f"{name} measurements added", entry.added, f"unit: {entry.unit}{known}"))
        rows += [(f"rejected: {cause}", count, "see the rejects view") for cause, count in self.rejects.items()]
        rows += [(what, None, how) for what, how in self.notes]
        return pa.table(list(zip(*rows, strict=True)), schema=_SCHEMA)


def count_measurements(connection: Connection, plans: Sequence["FilePlan"]) -> dict[str, PropertySummary]:
    """Count the staged measurements against the state before this ingest."""
    counted = connection.execute("""
        SELECT property, count(*), count(DISTINCT (measurement_id, family)) FILTER (old.measurement_id IS NULL)
        FROM new_reports LEFT JOIN (SELECT DISTINCT measurement_id, family FROM stored_reports) AS old
        USING (measurement_id, family)
        GROUP BY property ORDER BY property
    """).fetchall()
    summaries = {}
    for name, read, added in counted:
        units = dict.fromkeys(plan.units_read[name] for plan in plans if name in plan.units_read)
        summaries[name] = PropertySummary(read, added, ", ".join(units))
    return summaries


def count_rejects(connection: Connection) -> dict[str, int]:
    return dict(connection.execute("SELECT cause, count(*) FROM new_rejects GROUP BY 1 ORDER BY 2 DESC, 1").fetchall())

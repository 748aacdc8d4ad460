"""What became of the candidates that are not in the result, and saying so."""

import logging
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.export.tables import write_table
from unipoly_store.reading.cells.text import shorten

logger = logging.getLogger(__name__)

MOST_MISSES = 3
_MOST_LISTED = 20
_REJECTS = pa.schema([("source_row", pa.int64()), ("input", pa.string()), ("reason", pa.string())])


@dataclass
class Tally:
    """The counts of one chunk, or of many added up. With ``keeps_all``, no reject is forgotten."""

    keeps_all: bool = False
    seen: int = 0
    unreadable: int = 0
    rejects: list[tuple[int | None, str, str]] = field(default_factory=list)
    removed: Counter[str] = field(default_factory=Counter)  # By each want or rule, how many failed it.
    misses: list[tuple[float, str]] = field(default_factory=list)  # The nearest: each one's shortfall, and in words.
    dropped: int = 0  # By the first model. What they would have failed is in ``removed``, as an estimate.
    audited: int = 0  # Those that it would have dropped, but that the full models predicted.
    overlooked: int = 0  # Those of the audited that met every want.

    def add(self, other: "Tally") -> None:
        self.seen, self.unreadable = self.seen + other.seen, self.unreadable + other.unreadable
        self.dropped, self.audited = self.dropped + other.dropped, self.audited + other.audited
        self.overlooked += other.overlooked
        self.rejects += other.rejects[: None if self.keeps_all else _MOST_LISTED - len(self.rejects)]
        self.removed.update(other.removed)
        self.misses = sorted({*self.misses, *other.misses})[:MOST_MISSES]

    @property
    def readable(self) -> int:
        return self.seen - self.unreadable

    def report_rejects(self, path: str | Path | None) -> None:
        """List the unusable candidates, and write them all to ``path``. It is an error if there are no others."""
        if path is not None:
            rows = [dict(zip(_REJECTS.names, reject, strict=True)) for reject in self.rejects]
            write_table(pa.Table.from_pylist(rows, _REJECTS), path)
        lines = [
            f"  {f'row {row}, ' if row else ''}{shorten(text, 60)}: {reason}"
            for row, text, reason in self.rejects[:_MOST_LISTED]
        ]
        if self.unreadable > _MOST_LISTED:
            where = f"{path} lists them all" if path else "--rejects FILE lists them all"
            lines.append(f"  and {self.unreadable - _MOST_LISTED:,} more: {where}.")
        if not self.readable:
            raise UnipolyError("\n".join(["There is no candidate that can be read.", *lines]))
        if lines:
            head = f"{self.unreadable:,} of {self.seen:,} candidates could not be read or made, and are left out:"
            logger.warning("%s", "\n".join([head, *lines]))

    def shortcut_in_words(self) -> str:
        """What the first model dropped, and what its audit found."""
        found = "none met every want"
        if self.overlooked:
            found = f"{self.overlooked:,} met every want, so it was made more cautious, and a few others may be lost"
        return (
            f"A quick first model dropped {self.dropped:,} that clearly miss a want. Of {self.audited:,} more such "
            f"that were checked at random, {found}. --exhaustive predicts all."
        )

    def why_none(self) -> str:
        """Which want removed the most, and what came nearest."""
        (worst, count), *others = (+self.removed).most_common()
        about = "about " * bool(self.dropped)
        lines = [f"'{worst}' removed the most: {about}{count:,} of {self.readable:,}."]
        lines[0] += "".join(f" '{text}' removed {about}{number:,}." for text, number in others)
        return "\n".join(lines + ["The nearest misses:"] * bool(self.misses) + [f"  {each}" for _, each in self.misses])

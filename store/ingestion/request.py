"""Planning and staging all the files of one call."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, dataclass

import pyarrow as pa

from unipoly.chem.statement import Basis
from unipoly.errors import UnipolyError
from unipoly.support.progress import Progress
from unipoly_store.ingestion.sources import find_source
from unipoly_store.ingestion.staging import Stage
from unipoly_store.reading.files import FilePlan, plan_files
from unipoly_store.reading.formats.frames import Origin
from unipoly_store.schemas.properties import BUILTIN, Property
from unipoly_store.storage.state import State
from unipoly_store.views.connection import Connection, connect


@dataclass(frozen=True)
class Request:
    """The files, and the user's word on how to read them."""

    files: Sequence[Origin]
    columns: Mapping[str, str]
    units: Mapping[str, str]
    shares: Basis | None
    monomers: Mapping[str, str]
    encoding: str | None
    log: Collection[str]
    replace: bool
    strict: bool

    def plan(self, state: State) -> list[FilePlan]:
        """Plan each file against the store's properties and those of the files before it."""
        known = self._known_properties(state)
        plans = plan_files(
            self.files,
            columns=self.columns,
            units=self.units,
            known=known,
            log=self.log,
            shares=self.shares,
            monomers=self.monomers,
            encoding=self.encoding,
        )
        used = {option for plan in plans for option in plan.used_options}
        for flag, keys in (("--column", self.columns), ("--unit", self.units), ("--log", self.log)):
            if unused := [key for key in keys if key not in used]:
                raise UnipolyError(f"{flag} names '{unused[0]}', which no file has. --dry-run lists the columns.")
        return plans

    def stage(self, connection: Connection, plans: Sequence[FilePlan], progress: Progress) -> None:
        """Read every row. Refuses if no structure can be used or, when strict, if anything is rejected."""
        stage = Stage(connection)
        done = 0
        for place, plan in enumerate(plans):
            for size in stage.add(place, plan.rows()):
                done += size
                progress("Reading", done, None)
        progress("Reading", done, done)
        ((usable, rejected),) = connection.execute(
            "SELECT (SELECT count(*) FROM read_entries), (SELECT count(*) FROM read_rejects)"
        ).fetchall()
        if not usable and not rejected:
            raise UnipolyError(f"{self.files[0].name} has no data rows. Check that it is the right file.")
        if not usable or (self.strict and rejected):
            ((place, row, reason),) = connection.execute(
                "SELECT source_id, source_row, reason FROM read_rejects ORDER BY ALL LIMIT 1"
            ).fetchall()
            cause = f"--strict allows no reject, and there are {rejected:,}" if usable else "no row could be used"
            raise UnipolyError(f"Nothing was stored: {cause}. {self.files[place].name}, row {row}: {reason}")

    def describe(self, plans: Sequence[FilePlan]) -> pa.Table:
        """How each column will be read."""
        rows = [
            {"file": file.name, **asdict(column)}
            for file, plan in zip(self.files, plans, strict=True)
            for column in plan.columns
        ]
        return pa.Table.from_pylist(rows)

    def _known_properties(self, state: State) -> dict[str, Property]:
        """With ``replace``, a property that only these files gave is open to a new unit."""
        if not self.replace:
            return state.catalog.properties
        sources = [find_source(state.catalog, state.path, file) for file in self.files]
        with connect(state, "property_stats") as connection:
            others = connection.execute(
                "SELECT DISTINCT property FROM stored_reports WHERE source_id NOT IN ?",
                [[source.id for source in sources if source] or [0]],
            ).fetchall()
        return BUILTIN | {name: state.catalog.properties[name] for (name,) in others}

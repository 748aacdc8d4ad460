"""Comparing what the files say with what is stored: with their own earlier versions, and with other sources."""

from collections.abc import Mapping, Sequence

from unipoly.errors import UnipolyError
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.catalog import Source
from unipoly_store.storage.families import assign_families
from unipoly_store.views.connection import Connection

IN_MEMORY = "table:"  # The start of the ``path`` of a source that was no file.

# What a source said, in the terms in which losing it would matter.
_CLAIMS = """
SELECT source_id, source_row, measurement_id AS claim, property || ' ' || raw AS text FROM {side}_reports
UNION ALL SELECT source_id, source_row, polymer_id, spelling FROM {side}_entries
UNION ALL SELECT source_id, source_row, polymer_id || name, name
FROM (SELECT source_id, source_row, polymer_id, unnest(names) AS name FROM {side}_entries)
"""

# The same for a source whose rows may now get other polymers or conditions. A structure counts as kept if its text
# still stands in its row, as one unit of a copolymer may.
_LOOSE_CLAIMS = """
SELECT source_id, source_row, concat_ws('|', property, printf('%.10g', value), raw,
       row_number() OVER (PARTITION BY source_id, property, raw)) AS claim, property || ' ' || raw AS text
FROM {side}_reports
UNION ALL SELECT source_id, source_row, spelling, spelling FROM {side}_entries
UNION ALL SELECT old.source_id, old.source_row, old.spelling, old.spelling FROM stored_entries AS old
SEMI JOIN {side}_entries AS own
    ON own.source_id = old.source_id AND own.source_row = old.source_row AND contains(own.spelling, old.spelling)
UNION ALL SELECT source_id, source_row, unnest(names), unnest(names) FROM {side}_entries
"""

# Everything but values that tells one file from another: its spellings, names and other columns.
_MARKS = """
SELECT unnest([spelling] || names || [key || (metadata->>key) FOR key IN json_keys(metadata)]) || polymer_id
FROM {side}_entries WHERE source_id = {source:d}
"""


def find_lost(connection: Connection, sources: Sequence[Source]) -> dict[int, tuple[int, str]]:
    """For each source that no longer says all that it did: how many things, and the first of them."""
    lost: dict[int, tuple[int, str]] = {}
    for claims, read_earlier in ((_CLAIMS, False), (_LOOSE_CLAIMS, True)):
        if ids := [source.id for source in sources if source.read_earlier == read_earlier]:
            query = f"""
            SELECT source_id, count(*), arg_min(format('''{{}}'' in row {{}}', text, source_row), source_row)
            FROM (FROM ({claims.format(side="stored")}) WHERE list_contains(?, source_id)) AS old
            ANTI JOIN ({claims.format(side="new")}) AS new USING (source_id, claim) GROUP BY source_id
            """
            lost |= {source: (count, first) for source, count, first in connection.execute(query, [ids]).fetchall()}
    return lost


def refuse_changes(sources: Sequence[Source], lost: dict[int, tuple[int, str]]) -> None:
    for source in sources:
        if source.id in lost:
            count, example = lost[source.id]
            raise UnipolyError(
                f"{source.name} was ingested before, and {count:,} of its values, names or structures have changed, "
                f"gone or would be read differently, such as {example}. "
                "Pass --replace to drop the earlier ones, or --append to keep both."
            )


def refuse_edited_table(connection: Connection, table: Source, stored: Sequence[Source]) -> None:
    """A new table with no name may be an earlier one with a few cells changed. Its values would then count twice."""
    names = {source.id: source.name for source in stored if (source.path or "").startswith(IN_MEMORY)}
    query = """
        WITH own AS (SELECT measurement_id FROM new_reports WHERE source_id = $1)
        SELECT source_id FROM stored_reports LEFT JOIN own USING (measurement_id)
        WHERE list_contains($2::INT[], source_id) GROUP BY source_id
        HAVING count(own.measurement_id) BETWEEN count(*) // 2 + 1 AND least(count(*), (SELECT count(*) FROM own)) - 1
        ORDER BY source_id DESC LIMIT 1
    """
    for (earlier,) in connection.execute(query, [table.id, list(names)]).fetchall():
        raise UnipolyError(
            f"This table has most of the values of '{names[earlier]}', but not all. If it is a corrected version, pass "
            f"source='{names[earlier]}' and replace=True. If it is other data, give it a source= of its own."
        )


def refuse_logarithms(
    connection: Connection, held: Mapping[str, Property], planned: Mapping[str, Property], replaced: Sequence[int]
) -> None:
    """A property may become logarithmic only if each stored value, but for the ``replaced`` sources', is positive."""
    for name, entry in planned.items():
        if entry.log and name in held and not held[name].log:
            query = """SELECT count(*), arg_min(raw, (source_id, source_row)) FROM stored_reports
                       WHERE property = ? AND value <= 0 AND NOT list_contains(?::INT[], source_id)"""
            ((count, example),) = connection.execute(query, [name, list(replaced)]).fetchall()
            if count:
                raise UnipolyError(
                    f"{name} cannot become logarithmic: {count:,} of its stored values are not positive, such as "
                    f"'{example}'. If they are logarithms already, ingest their file again with --replace and "
                    f"--unit '{name}=log10(UNIT)'. Or keep the new values apart with --column."
                )


def set_families(connection: Connection, sources: Sequence[int]) -> None:
    """Give the rows of ``new_reports`` their family. A source that has one keeps it."""
    known = dict(connection.execute("SELECT source_id, min(family) FROM stored_reports GROUP BY 1").fetchall())

    def is_part_of(*pair: int) -> bool:
        part, whole = (_MARKS.format(side="new" if each in sources else "stored", source=each) for each in pair)
        return not connection.execute(f"({part}) EXCEPT ({whole}) LIMIT 1").fetchall()

    values = """(SELECT source_id, measurement_id FROM new_reports
                 UNION ALL SELECT source_id, measurement_id FROM stored_reports ANTI JOIN files USING (source_id))"""
    new = [source for source in sources if source not in known]
    families = assign_families(connection, values, new if known or len(new) > 1 else [], known, is_part_of)
    for source in sources:
        connection.execute("UPDATE new_reports SET family = ? WHERE source_id = ?", [families.get(source, 1), source])

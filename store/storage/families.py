"""Which sources are copies of one file.

Equal values in independent files are replicates. But a copy of a file, or a version of it that has grown, repeats the
same measurements. Such sources share a family, and a measurement is known by its id and its family.
"""

from collections.abc import Callable, Mapping, Sequence

import duckdb

_CONTAINED = """
WITH sizes AS (SELECT source_id, count(*) AS size FROM {values} GROUP BY 1), shared AS (
    SELECT own.source_id AS own, other.source_id AS other, count(*) AS n
    FROM (FROM {values} WHERE list_contains($1, source_id)) AS own JOIN {values} AS other USING (measurement_id)
    WHERE own.source_id != other.source_id GROUP BY ALL
)
SELECT own, other, n = mine.size FROM shared
JOIN sizes AS mine ON mine.source_id = own JOIN sizes AS theirs ON theirs.source_id = other
WHERE n = theirs.size OR (n = mine.size AND n > 1) ORDER BY n DESC, other
"""


def assign_families(
    connection: duckdb.DuckDBPyConnection,
    values: str,
    new: Sequence[int],
    known: Mapping[int, int],
    is_part_of: Callable[[int, int], bool] = lambda part, whole: True,
) -> dict[int, int]:
    """The families that are ``known``, and that of each ``new`` source in turn.

    ``values`` is a relation of ``source_id`` and ``measurement_id``. A source joins the family of an earlier one if one
    of the two has all the values of the other, and ``is_part_of`` agrees. One value alone is no sign of an extract.
    """
    families = dict(known)
    pairs = connection.execute(_CONTAINED.format(values=values), [list(new)]).fetchall() if new else []
    for source in new:
        related = (
            families[other]
            for own, other, is_within in pairs
            if own == source and other in families and is_part_of(*((own, other) if is_within else (other, own)))
        )
        families[source] = next(related, max(families.values(), default=0) + 1)
    return families

"""Queries for data that disagree. Each gives a ``polymer_id`` and a detail."""

# Each polymer's names in lower case, less a closing abbreviation in brackets.
_NAMED = r"""
    named AS (
        SELECT polymer_id, trim(regexp_replace(lower(name), '\s+\([^()]*\)$', '')) AS words, min(name) AS name,
               min(format('{}, row {}', source, source_row)) AS place
        FROM (SELECT polymer_id, source, source_row, unnest(names) AS name FROM entries) GROUP BY ALL
    )"""

_SHARED_NAME = r""",
    folded AS (
        SELECT polymer_id, regexp_replace(words, '[\s()\[\]_-]', '', 'g') AS letters,
               arg_min(name, place) AS name, min(place) AS place
        FROM named GROUP BY ALL
    )
    SELECT polymer_id, format('"{}" ({}) also names {} other structure(s)', name, place, total - 1)
    FROM (SELECT *, count(*) OVER (PARTITION BY letters) AS total FROM folded) WHERE total > 1"""

# "High-density polyethylene" is a grade of "polyethylene", so the two names should share a structure.
_NAME_OF_A_GRADE = r""",
    grades AS (
        SELECT polymer_id, regexp_extract(words, '[\s-](poly\S+)$', 1) AS words, min(name) AS example
        FROM named GROUP BY ALL
    )
    SELECT named.polymer_id, format('"{}" ({}), but "{}" is another structure', name, place, min(example))
    FROM named JOIN grades ON grades.words = named.words AND grades.polymer_id != named.polymer_id
    ANTI JOIN grades AS own ON own.words = named.words AND own.polymer_id = named.polymer_id
    GROUP BY named.polymer_id, name, place"""

CONFLICTS = {
    "samples disagree": """
        SELECT polymer_id, concat_ws(' ', format('{}: {} values from {:.4g} to {:.4g}', property, n, min, max), unit,
                                     if(varies_with IS NOT NULL, '(some differ widely under equal conditions)', NULL))
        FROM property_stats WHERE conflict""",
    "Tg above Tm": "SELECT polymer_id, format('Tg {:.1f} K, Tm {:.1f} K', tg, tm) FROM properties WHERE tg > tm",
    "one name on several structures": f"WITH {_NAMED}{_SHARED_NAME}",
    "name of another structure": f"WITH {_NAMED}{_NAME_OF_A_GRADE}",
    "unfinished ingest": """
        SELECT NULL, format('{} polymers have no values yet; run the interrupted ingest again, or remove --source "{}"',
                            count(*), source)
        FROM entries WHERE source LIKE '% (unfinished)%' GROUP BY source""",
}

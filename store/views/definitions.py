"""The SQL that turns the stored tables into the views that users query.

Stored tables are registered as ``stored_NAME``.
"""

from collections.abc import Iterable

from unipoly_store.schemas.properties import Property
from unipoly_store.schemas.tables import BOUNDS, VECTOR_COLUMNS
from unipoly_store.storage.catalog import Catalog
from unipoly_store.views.facts import FACT_COLUMNS

# Commas and semicolons part the classes in a cell, except in brackets and between locants. A slash lies within a class.
_ONE_CLASS = r"(?:\([^()]*\)|\[[^\[\]]*\]|\d[''′]*(?:,\d+[''′]*)+|\bN(?:,N[''′]*)+\b|[^,;|])+"

_POLYMERS = f"""
WITH said AS (
    SELECT polymer_id, {FACT_COLUMNS}, list(DISTINCT spelling ORDER BY spelling) AS spellings,
           string_agg(polymer_class, ';' ORDER BY source_id, sheet, source_row) AS classes
    FROM stored_entries GROUP BY polymer_id
), parted AS (
    SELECT *, [trim(part) FOR part IN regexp_extract_all(classes, '{_ONE_CLASS}') IF trim(part) != ''] AS parts
    FROM said
)
SELECT polymer_id, smiles, names[1] AS name,
       coalesce(list_filter(names, lambda each, place: list_position(names, each) = place), []) AS names,
       coalesce(polymer_class, derived_class) AS polymer_class, formula, caption, caption_source,
       coalesce(spellings, []) AS spellings, atomic_numbers IS NOT NULL AS has_geometry,
       CASE WHEN NOT contains(smiles, ' + ') THEN 'homopolymer'
            ELSE coalesce(nullif(regexp_extract(smiles, '^([a-z]+): ', 1), ''), 'random') END AS kind,
       coalesce(list_filter(parts, lambda each, place: list_position(parts, each) = place),
                list_filter([derived_class], lambda each: each IS NOT NULL)) AS polymer_classes
FROM stored_polymers LEFT JOIN parted USING (polymer_id)
"""

_COMPONENTS = """
SELECT polymer_id, smiles, 1.0::DOUBLE AS mole_fraction, 1.0::DOUBLE AS mass_fraction
FROM stored_polymers WHERE NOT contains(smiles, ' + ')
UNION ALL SELECT polymer_id, smiles, mole_fraction, mass_fraction FROM stored_components
"""

_ENTRIES = """
SELECT polymer_id, spelling, names, polymer_class, synthesis::JSON AS synthesis, metadata::JSON AS metadata,
       stored_sources.name AS source, sheet, source_row
FROM stored_entries JOIN stored_sources USING (source_id)
"""

# Independent sources may give one id. The first family shows it as it is, and each other one with its number.
_NUMBERED = """(
    SELECT * REPLACE (
        if(family = min(family) OVER (PARTITION BY polymer_id, property, measurement_id), measurement_id,
           measurement_id || '-' || family) AS measurement_id
    ) FROM stored_reports
)"""

MEASUREMENTS_WITH_SETTINGS = f"""
SELECT polymer_id, property, value, unit, qualifier, conditions::JSON AS conditions, raw,
       stored_sources.name AS source, source_row, sheet,
       list(stored_sources.name) OVER (same ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS sources,
       error, raw_unit, measurement_id, setting
FROM {_NUMBERED} JOIN stored_sources USING (source_id) JOIN stored_properties USING (property)
WINDOW same AS (PARTITION BY polymer_id, property, measurement_id ORDER BY source_id)
QUALIFY row_number() OVER same = 1
"""

TYPED_SETTING = """
from_json(setting, '[{"name": "VARCHAR", "number": "DOUBLE", "unit": "VARCHAR", "text": "VARCHAR"}]')
"""

_CONDITIONS = f"""
SELECT measurement_id, unnest({TYPED_SETTING}, recursive := true)
FROM (SELECT DISTINCT measurement_id, setting FROM {_NUMBERED} WHERE setting != '[]')
"""

# Whoever opens this view lists the properties whose predictions are still fresh. Until then it is empty.
_PREDICTIONS = """
SELECT polymer_id, property, value, lower, upper, in_domain, unit, head, {conditions}::VARCHAR AS conditions
FROM stored_predictions WHERE list_contains(getvariable('fresh')::VARCHAR[], property)
"""

_REJECTS = """
SELECT stored_sources.name AS source, source_row, raw, reason, cause, sheet, header, property, cells
FROM stored_rejects JOIN stored_sources USING (source_id)
"""

# Cheaper than the measurements view, which also works out each one's sources.
DISTINCT_VALUES = """(
    SELECT DISTINCT polymer_id, property, measurement_id, family, value, qualifier, setting FROM stored_reports
)"""
IS_EXACT = f"coalesce(qualifier, '') NOT IN {tuple(sorted(BOUNDS))}"
ON_SCALE = "CASE WHEN log THEN log10(value) ELSE value END"
MEDIAN = f"""CASE WHEN min(value) = max(value) THEN min(value)
                  WHEN log THEN pow(10, median({ON_SCALE})) ELSE median({ON_SCALE}) END"""
"""An aggregate over exact values with their property's ``log``. A logarithmic property's is taken on log10."""

# Values conflict only with those under equal conditions. They vary with a condition that not all of them share.
_PROPERTY_STATS = f"""
WITH exact AS (
    SELECT polymer_id, property, value, log, unit, setting, {ON_SCALE} AS x
    FROM {DISTINCT_VALUES} JOIN stored_properties USING (property) WHERE {IS_EXACT}
), summed AS (
    SELECT polymer_id, property, log, unit, count(*) AS n, {MEDIAN} AS median, favg(x) AS centre,
           stddev_samp(x) AS std, min(value) AS min, max(value) AS max
    FROM exact GROUP BY polymer_id, property, log, unit
), replicates AS (
    SELECT polymer_id, property, setting, count(*) OVER (PARTITION BY polymer_id, property) AS settings,
           max(x) - min(x) > CASE WHEN log THEN 2 WHEN unit IN ('K', '°C') THEN 50 WHEN unit = '°F' THEN 90
               WHEN property = 'density' THEN 0.15 * median(x) ELSE 0.5 * abs(median(x)) END AS conflict
    FROM exact GROUP BY polymer_id, property, setting, log, unit
), varied AS (
    SELECT polymer_id, property, list(DISTINCT name ORDER BY name) AS varies_with FROM (
        SELECT polymer_id, property, stated.name FROM (
            SELECT polymer_id, property, settings, unnest({TYPED_SETTING}) AS stated FROM replicates WHERE settings > 1
        ) GROUP BY polymer_id, property, settings, stated HAVING count(*) < settings
    ) GROUP BY polymer_id, property
)
SELECT polymer_id, property, n, median,
       CASE WHEN min = max THEN min WHEN log THEN pow(10, centre) ELSE centre END AS mean, std, min, max,
       conflict, unit, CASE WHEN min < max THEN varies_with END AS varies_with
FROM summed LEFT JOIN varied USING (polymer_id, property)
JOIN (SELECT polymer_id, property, bool_or(conflict) AS conflict FROM replicates GROUP BY ALL)
USING (polymer_id, property)
"""


def view_definitions(catalog: Catalog) -> dict[str, str]:
    """Each view's query, in an order in which they can be created."""
    space = catalog.spaces.get(catalog.active_space or "")
    descriptors = enumerate(space.descriptor_names if space else [], start=1)
    stamps = catalog.predicted.items()
    used = ", ".join(f"{literal(name)}: {literal(each['conditions'])}" for name, each in stamps if each["conditions"])
    return {
        "polymers": _POLYMERS,
        "entries": _ENTRIES,
        "components": _COMPONENTS,
        "measurements": f"SELECT * EXCLUDE (setting) FROM ({MEASUREMENTS_WITH_SETTINGS})",
        "conditions": _CONDITIONS,
        "property_stats": _PROPERTY_STATS,
        "properties": _properties_sql(catalog.properties.values()),
        "embeddings": f"SELECT polymer_id, {', '.join(VECTOR_COLUMNS)} FROM stored_embeddings",
        "descriptors": "SELECT polymer_id"
        + "".join(f", descriptors[{place}] AS {identifier(name)}" for place, name in descriptors)
        + " FROM stored_embeddings",
        "predictions": _PREDICTIONS.replace("{conditions}", f"(MAP {{{used}}})[property]" if used else "NULL"),
        "rejects": _REJECTS,
    }


def _properties_sql(properties: Iterable[Property]) -> str:
    medians = ", ".join(
        f"max(median) FILTER (property = {literal(entry.name)}) AS {identifier(entry.name)}" for entry in properties
    )
    return f"""
    SELECT * FROM (SELECT polymer_id FROM stored_polymers)
    LEFT JOIN (
        SELECT polymer_id, {medians} FROM (
            SELECT polymer_id, property, {MEDIAN} AS median
            FROM {DISTINCT_VALUES} JOIN stored_properties USING (property)
            WHERE {IS_EXACT} GROUP BY polymer_id, property, log
        ) GROUP BY polymer_id
    ) USING (polymer_id)
    """


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"

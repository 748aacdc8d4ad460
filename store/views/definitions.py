"""The SQL that turns the stored tables into the views that users query.

Stored tables are registered as ``stored_NAME``.
"""

from collections.abc import Iterable

from unipoly_store.schemas.properties import Property
from unipoly_store.schemas.tables import BOUNDS, VECTOR_COLUMNS
from unipoly_store.storage.catalog import Catalog
from unipoly_store.views.facts import FACT_COLUMNS

_POLYMERS = f"""
WITH said AS (
    SELECT polymer_id, {FACT_COLUMNS}, list(DISTINCT spelling ORDER BY spelling) AS spellings
    FROM stored_entries GROUP BY polymer_id
)
SELECT polymer_id, smiles, names[1] AS name,
       coalesce(list_filter(names, lambda each, place: list_position(names, each) = place), []) AS names,
       coalesce(polymer_class, derived_class) AS polymer_class, formula, caption, caption_source,
       coalesce(spellings, []) AS spellings, atomic_numbers IS NOT NULL AS has_geometry
FROM stored_polymers LEFT JOIN said USING (polymer_id)
"""

_ENTRIES = """
SELECT polymer_id, spelling, names, polymer_class, synthesis::JSON AS synthesis, metadata::JSON AS metadata,
       stored_sources.name AS source, sheet, source_row
FROM stored_entries JOIN stored_sources USING (source_id)
"""

_MEASUREMENTS = """
SELECT polymer_id, property, value, unit, qualifier, conditions::JSON AS conditions, raw,
       stored_sources.name AS source, source_row, sheet,
       list(stored_sources.name) OVER (same ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) AS sources,
       error, raw_unit, measurement_id
FROM stored_reports JOIN stored_sources USING (source_id) JOIN stored_properties USING (property)
WINDOW same AS (PARTITION BY polymer_id, property, measurement_id ORDER BY source_id)
QUALIFY row_number() OVER same = 1
"""

_PREDICTIONS = "SELECT polymer_id, property, value, lower, upper, in_domain, unit, head FROM stored_predictions"

_REJECTS = """
SELECT stored_sources.name AS source, source_row, raw, reason, cause, sheet, header, property, cells
FROM stored_rejects JOIN stored_sources USING (source_id)
"""

# Cheaper than the measurements view, which also works out each one's sources.
_DISTINCT_VALUES = "(SELECT DISTINCT polymer_id, property, measurement_id, value, qualifier FROM stored_reports)"


def property_stats_sql(measurements: str = _DISTINCT_VALUES) -> str:
    """Aggregate a relation of measurements for each polymer and property, leaving bounds out.

    A logarithmic property is aggregated on log10: its mean is geometric and its ``std`` is in decades.
    """
    return f"""
    WITH exact AS (
        SELECT polymer_id, property, value, log, unit, CASE WHEN log THEN log10(value) ELSE value END AS x
        FROM (SELECT polymer_id, property, value, qualifier FROM {measurements}) JOIN stored_properties USING (property)
        WHERE coalesce(qualifier, '') NOT IN ({", ".join(map(literal, sorted(BOUNDS)))})
    ), summed AS (
        SELECT polymer_id, property, log, unit, count(*) AS n, median(x) AS middle, favg(x) AS centre,
               stddev_samp(x) AS std, min(value) AS min, max(value) AS max, max(x) - min(x) AS spread
        FROM exact GROUP BY ALL
    )
    SELECT polymer_id, property, n,
           CASE WHEN min = max THEN min WHEN log THEN pow(10, middle) ELSE middle END AS median,
           CASE WHEN min = max THEN min WHEN log THEN pow(10, centre) ELSE centre END AS mean,
           std, min, max,
           spread > CASE WHEN log THEN 2 WHEN unit = 'K' THEN 50
                         WHEN property = 'density' THEN 0.15 * middle ELSE 0.5 * abs(middle) END AS conflict,
           unit
    FROM summed
    """


def view_definitions(catalog: Catalog) -> dict[str, str]:
    """Each view's query, in an order in which they can be created."""
    space = catalog.spaces.get(catalog.active_space or "")
    descriptors = enumerate(space.descriptor_names if space else [], start=1)
    return {
        "polymers": _POLYMERS,
        "entries": _ENTRIES,
        "measurements": _MEASUREMENTS,
        "property_stats": property_stats_sql(),
        "properties": _properties_sql(catalog.properties.values()),
        "embeddings": f"SELECT polymer_id, {', '.join(VECTOR_COLUMNS)} FROM stored_embeddings",
        "descriptors": "SELECT polymer_id"
        + "".join(f", descriptors[{place}] AS {identifier(name)}" for place, name in descriptors)
        + " FROM stored_embeddings",
        "predictions": _PREDICTIONS,
        "rejects": _REJECTS,
    }


def _properties_sql(properties: Iterable[Property]) -> str:
    medians = ", ".join(
        f"max(median) FILTER (property = {literal(entry.name)}) AS {identifier(entry.name)}" for entry in properties
    )
    return f"""
    SELECT * FROM (SELECT polymer_id FROM stored_polymers)
    LEFT JOIN (SELECT polymer_id, {medians} FROM property_stats GROUP BY polymer_id) USING (polymer_id)
    """


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"

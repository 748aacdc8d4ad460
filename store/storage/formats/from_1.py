"""From format 1 to format 2."""

from typing import TYPE_CHECKING

import pyarrow as pa

from unipoly_store.storage.formats.step import Content, Step

if TYPE_CHECKING:
    from unipoly_store.storage.catalog import Catalog


def _catalog(content: Content) -> Content:
    return content | {"sources": [source | {"read_earlier": True} for source in content["sources"]]}


def _head_card(card: Content, catalog: "Catalog") -> Content:
    """A head of format 1 read every descriptor of its space, in the stored order. Its name was its kind."""
    first = card["scores"][0]
    names = catalog.spaces[card["space"]].descriptor_names if "descriptors" in card["features"] else []
    return {key: value for key, value in card.items() if key != "format"} | {
        "descriptors": names,
        "conditions": [],
        "optional": [],
        "kind": card["head"],
        "choices": {"where": " ".join(card["where"].split())} if card["where"] else {},
        "scores": [row | {"scale": "log10" if "True" in card["scales"][0] else "linear"} for row in card["scores"]],
        "polymers": first["n"],
        "rows": first["n"],
        "has_skill": (first["r2"] or 0) > 0,
        "slips": [],
    }


def _reports(rows: pa.Table) -> pa.Table:
    """Type the conditions, and tell independent sources from copies. Format 1 took all equal values for one."""
    import duckdb

    from unipoly_store.reading.conditions.format_1 import settings_of_format_1
    from unipoly_store.storage.families import assign_families

    sources = rows["source_id"].to_pylist()
    settings = settings_of_format_1(sources, rows["conditions"].to_pylist())
    with duckdb.connect() as connection:
        connection.register("reports", rows.select(["source_id", "measurement_id"]))
        families = assign_families(connection, "reports", sorted(set(sources)), {})
    rows = rows.append_column("setting", pa.array(settings, pa.string()))
    return rows.append_column("family", pa.array(map(families.get, sources), pa.int32()))


STEP = Step(_catalog, _head_card, {"reports": _reports})

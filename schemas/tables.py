"""The Arrow schema of each table in a store. ``docs/storage.md`` describes the format."""

import pyarrow as pa

FORMAT_VERSION = 2

VECTOR_SIZE = 256
VECTOR_COLUMNS = ("fused", "fused_structure", "smiles_vec", "graph_vec", "geometry_vec", "fingerprint_vec", "text_vec")
BOUNDS = frozenset({"<", ">", "<=", ">="})  # The qualifiers of values that are no point.

_TEXT = pa.string()
_POLYMER = ("polymer_id", _TEXT)
_PLACE = [("source_id", pa.int32()), ("sheet", _TEXT), ("source_row", pa.int64())]

SCHEMAS: dict[str, pa.Schema] = {
    # What is costly to make, and so is kept for every later model.
    "polymers": pa.schema(
        [
            _POLYMER,
            ("smiles", _TEXT),  # Canonical when stored, or the line of several units. It never changes.
            ("key", _TEXT),  # Canonical under the RDKit version that the catalog names.
            ("formula", _TEXT),
            ("derived_class", _TEXT),
            ("caption", _TEXT),
            ("caption_source", _TEXT),
            ("atomic_numbers", pa.list_(pa.uint8())),  # Empty for several units that all have a conformer.
            ("positions", pa.list_(pa.float32())),
        ]
    ),
    # The units of each polymer that has several.
    "components": pa.schema(
        [_POLYMER, ("smiles", _TEXT), ("mole_fraction", pa.float64()), ("mass_fraction", pa.float64())]
    ),
    # What each source says about a polymer, other than its values.
    "entries": pa.schema(
        [
            *_PLACE,
            _POLYMER,
            ("spelling", _TEXT),
            ("names", pa.list_(_TEXT)),
            ("polymer_class", _TEXT),
            ("synthesis", _TEXT),
            ("metadata", _TEXT),
            ("caption", _TEXT),
        ]
    ),
    # One row for each measurement and each source that gave it.
    "reports": pa.schema(
        [
            *_PLACE,
            _POLYMER,
            ("measurement_id", _TEXT),
            ("property", _TEXT),
            ("value", pa.float64()),
            ("qualifier", _TEXT),
            ("error", pa.float64()),
            ("conditions", _TEXT),
            ("raw", _TEXT),
            ("raw_unit", _TEXT),
            ("setting", _TEXT),  # The typed conditions: see ``settings.py``.
            ("family", pa.int32()),  # Shared by the copies of a file. With the id, it tells a measurement.
        ]
    ),
    "rejects": pa.schema(
        [
            *_PLACE,
            ("header", _TEXT),
            ("property", _TEXT),
            ("raw", _TEXT),
            ("cause", _TEXT),
            ("reason", _TEXT),
            ("cells", pa.int32()),  # The property cells that were set aside with it.
        ]
    ),
    "predictions": pa.schema(
        [
            _POLYMER,
            ("property", _TEXT),
            ("head", _TEXT),
            ("value", pa.float64()),
            ("lower", pa.float64()),
            ("upper", pa.float64()),
            ("unit", _TEXT),
            ("in_domain", pa.bool_()),
        ]
    ),
}

SOURCE_TABLES = ("entries", "reports", "rejects")


def embeddings_schema(caption_size: int, descriptor_count: int, subject_count: int = 0) -> pa.Schema:
    """All that one model and featuriser compute for a polymer. ``geometry_vec`` is null without a conformer."""
    return pa.schema(
        [
            _POLYMER,
            *((name, pa.list_(pa.float32(), VECTOR_SIZE)) for name in VECTOR_COLUMNS),
            ("caption_vec", pa.list_(pa.float32(), caption_size)),
            ("descriptors", pa.list_(pa.float32(), descriptor_count)),
            *[("knowledge", pa.list_(pa.float32(), subject_count))] * bool(subject_count),
            ("bits", pa.list_(pa.uint8(), 128)),
            ("count_keys", pa.list_(pa.uint32())),
            ("count_values", pa.list_(pa.float32())),
        ]
    )

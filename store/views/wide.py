"""The SQL of one wide row for each polymer: its medians, descriptors and predictions."""

from collections.abc import Collection

from unipoly_store.schemas.properties import Property
from unipoly_store.storage.state import State
from unipoly_store.views.definitions import identifier, literal

POLYMER_COLUMNS = (
    "kind",
    "polymer_class",
    "polymer_classes",
    "formula",
    "names",
    "caption",
    "caption_source",
    "spellings",
    "has_geometry",
)
VARIES = "_varies_with"
_SUFFIXES = {"value": "", "lower": "_lower", "upper": "_upper", "in_domain": "_in_domain"}


def predicted_names(property: str) -> dict[str, str]:
    """The wide name of each of ``value``, ``lower``, ``upper`` and ``in_domain``."""
    return {part: f"predicted_{property}{suffix}" for part, suffix in _SUFFIXES.items()}


def prediction_columns(state: State) -> dict[str, tuple[str, str]]:
    """``predicted_tg``, ``predicted_tg_lower`` and so on, each with its property and its column in ``predictions``."""
    every = {alias: (name, part) for name in state.catalog.properties for part, alias in predicted_names(name).items()}
    return {alias: (name, part) for alias, (name, part) in every.items() if not _is_measured(state, alias, name)}


def property_columns(state: State) -> dict[str, Property]:
    """Each property by its column. A user's own ``predicted_tg`` gives way to the predictions of a head for ``tg``."""
    taken = prediction_columns(state)
    return {f"{name}_value" if name in taken else name: entry for name, entry in state.catalog.properties.items()}


def _is_measured(state: State, alias: str, target: str) -> bool:
    if alias not in state.catalog.properties:
        return False
    has_head = any(head.startswith(f"{target}:") for head in state.catalog.heads)
    return not has_head and target not in state.properties_in("predictions")


def wide_joins(state: State, names: Collection[str]) -> tuple[str, list[str]]:
    """The joins that give rows with a ``polymer_id`` these columns, and the views that they read."""
    own = property_columns(state)
    descriptors = state.space.descriptor_names if state.catalog.active_space else []
    parts = {
        "properties": [f"{identifier(own[name].name)} AS {identifier(name)}" for name in names if name in own],
        "property_stats": [
            _pivoted("varies_with", entry.name, name + VARIES) for name, entry in own.items() if name + VARIES in names
        ],
        "descriptors": [identifier(name) for name in descriptors if name in names and name not in own],
        "predictions": [
            _pivoted(part, name, alias) for alias, (name, part) in prediction_columns(state).items() if alias in names
        ],
    }
    joins = {
        view: f"SELECT polymer_id, {', '.join(columns)} FROM {view}"
        + " GROUP BY polymer_id" * (view in ("property_stats", "predictions"))
        for view, columns in parts.items()
        if columns
    }
    return "".join(f" LEFT JOIN ({query}) USING (polymer_id)" for query in joins.values()), list(joins)


def _pivoted(column: str, property: str, alias: str) -> str:
    return f"any_value({column}) FILTER (property = {literal(property)}) AS {identifier(alias)}"

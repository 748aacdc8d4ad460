"""Predictions side by side: ``predicted_tg``, ``predicted_tg_lower`` and so on."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from unipoly_store.views.wide import predicted_names

__all__ = ["predicted_columns", "predicted_names"]


def predicted_columns(property: str, unit: str | None, parts: Mapping[str, Any] | pa.Table) -> pa.Table:
    """One property's four wide columns, from its ``parts`` under their long names. The unit is field metadata."""
    metadata = {"unit": unit} if unit else None
    fields = {
        part: pa.field(name, pa.bool_()) if part == "in_domain" else pa.field(name, pa.float64(), metadata=metadata)
        for part, name in predicted_names(property).items()
    }
    return pa.table([parts[part] for part in fields], schema=pa.schema(fields.values()))

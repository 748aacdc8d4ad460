"""Predictions side by side: ``predicted_tg``, ``predicted_tg_lower`` and so on."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

_SUFFIXES = {"value": "", "lower": "_lower", "upper": "_upper", "in_domain": "_in_domain"}


def predicted_names(property: str) -> dict[str, str]:
    """The wide name of each of ``value``, ``lower``, ``upper`` and ``in_domain``."""
    return {part: f"predicted_{property}{suffix}" for part, suffix in _SUFFIXES.items()}


def predicted_columns(property: str, unit: str | None, parts: Mapping[str, Any] | pa.Table) -> pa.Table:
    """One property's four wide columns, from its ``parts`` under their long names. The unit is field metadata."""
    metadata = {"unit": unit} if unit else None
    fields = {
        part: pa.field(name, pa.bool_()) if part == "in_domain" else pa.field(name, pa.float64(), metadata=metadata)
        for part, name in predicted_names(property).items()
    }
    return pa.table([parts[part] for part in fields], schema=pa.schema(fields.values()))

"""What all sources together say about a polymer: the names in order, and the first class and synthesis given."""

import json

from unipoly.records import Facts

FACT_COLUMNS = """
    flatten(list(names ORDER BY source_id, sheet, source_row)) AS names,
    arg_min(polymer_class, (source_id, source_row)) AS polymer_class,
    arg_min(nullif(synthesis, '{}'), (source_id, source_row)) AS synthesis
"""
"""Aggregates over one polymer's entries."""


def as_facts(names: list[str] | None, polymer_class: str | None, synthesis: str | None) -> Facts:
    """``FACT_COLUMNS`` as captions read them."""
    return Facts(tuple(dict.fromkeys(names or ())), polymer_class, tuple(json.loads(synthesis or "{}").items()))

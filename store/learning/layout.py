"""The two shapes of a prediction: a row for each candidate and property, or one row for each candidate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.wide import predicted_columns, predicted_names

if TYPE_CHECKING:
    from unipoly_store.learning.choosing import Source
    from unipoly_store.learning.filtering import CandidateFilter

_TEXT, _NUMBER = pa.string(), pa.float64()
_FIELDS = [
    *((name, _TEXT) for name in ("input", "smiles", "property")),
    *((name, _NUMBER) for name in ("value", "lower", "upper")),
    ("unit", _TEXT),
    ("in_domain", pa.bool_()),
    *((name, _TEXT) for name in ("head", "name", "polymer_id")),
    ("source_row", pa.int64()),
    ("reason", _TEXT),
]
_NEIGHBOUR = pa.struct(
    [
        ("smiles", _TEXT),
        ("name", _TEXT),
        ("similarity", _NUMBER),
        ("value", _NUMBER),
        ("unit", _TEXT),
        ("conditions", _TEXT),
    ]
)


def long_schema(source: "Source", evidence: int) -> pa.Schema:
    """The fields of the long table, of which the last are there only where they say something."""
    optional = [("conditions", _TEXT)] * any(need.variables for need in source.needs)
    optional += [("helpers", _TEXT)] * source.uses_helpers + [("evidence", pa.list_(_NEIGHBOUR))] * bool(evidence)
    return pa.schema([*_FIELDS, *optional])


@dataclass
class Layout:
    """Arranges the tables of ``result_tables``, beside the candidates' own columns, and keeps what ``where`` keeps."""

    units: Mapping[str, str | None]  # Of each property, in order.
    wide: bool
    where: "CandidateFilter | None" = None

    def __call__(self, candidates: Sequence[Candidate], tables: Sequence[pa.Table], own: pa.Table) -> pa.Table:
        from unipoly_store.reading.plans.own_columns import beside

        parts = [predicted_columns(*pair, table) for pair, table in zip(self.units.items(), tables, strict=True)]
        if self.wide:
            rows = seen = beside(own, self._wide(tables, parts, bool(own.num_columns)))
        else:
            each = np.arange(len(candidates)).repeat(len(tables))
            rows = pa.concat_tables(tables).take(
                each + np.tile(np.arange(len(tables)) * len(candidates), len(candidates))
            )
            rows = seen = beside(own.take(each), rows) if own.num_columns else rows
            if self.where:
                seen, candidates = _joined([rows, _joined(parts).take(each)]), [candidates[at] for at in each.tolist()]
        return rows.filter(self.where(seen, candidates)) if self.where else rows

    def _wide(self, tables: Sequence[pa.Table], parts: Sequence[pa.Table], has_own: bool) -> pa.Table:
        notes = []
        for name, table in zip(self.units, tables, strict=True):
            shown = {*Candidate.__dataclass_fields__, *predicted_names(name), "property", "unit"}
            others = [column for column in table.column_names if column not in shown]
            notes.append(table.select(others).rename_columns([f"predicted_{name}_{column}" for column in others]))
        first = tables[0].select(["smiles"] if has_own else ["input", "smiles", "name"])
        return _joined([first, *parts, *notes, tables[0].select(["polymer_id", "reason"])])


def _joined(tables: Sequence[pa.Table]) -> pa.Table:
    schema = pa.schema([field for table in tables for field in table.schema])
    return pa.table([column for table in tables for column in table.columns], schema=schema)

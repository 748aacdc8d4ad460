"""Reading files into scratch tables, so that every refusal comes before the first write."""

import json
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import pyarrow as pa

from unipoly.chem.identity import polymer_id
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.polymer import compose
from unipoly.chem.statement import Statement
from unipoly.errors import StructureError
from unipoly.support.batching import batched
from unipoly_store.reading.rows import Row
from unipoly_store.schemas.settings import encode_setting
from unipoly_store.schemas.tables import SCHEMAS, SOURCE_TABLES
from unipoly_store.views.connection import Connection

_LONGEST_RAW = 2000
_BATCH_ROWS = 2000

# Until the store is locked, source_id is the file's place in the call and polymer_id is that of a new polymer.
_STAGED = {name: SCHEMAS[name].insert(0, pa.field("key", pa.string())) for name in SOURCE_TABLES}
_STAGED["entries"] = _STAGED["entries"].append(pa.field("line", pa.string()))

Values = tuple[Any, ...]


class Stage:
    """The tables ``read_entries``, ``read_reports`` and ``read_rejects``, with each polymer's key."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self._identify = lru_cache(maxsize=200_000)(_identify)
        for name, schema in _STAGED.items():
            connection.register("batch", schema.empty_table())
            connection.execute(f"CREATE OR REPLACE TABLE read_{name} AS FROM batch")

    def add(self, file: int, rows: Iterable[Row]) -> Iterable[int]:
        """Stage a file's rows, yielding the size of each batch as it is done."""
        for batch in batched(rows, _BATCH_ROWS):
            tables: dict[str, list[Values]] = {name: [] for name in _STAGED}
            for row in batch:
                self._split(file, row, tables)
            for name, values in tables.items():
                if values:
                    schema = _STAGED[name]
                    self.connection.register("batch", pa.table(list(zip(*values, strict=True)), schema=schema))
                    self.connection.execute(f"INSERT INTO read_{name} FROM batch")
            yield len(batch)

    def _split(self, file: int, row: Row, tables: dict[str, list[Values]]) -> None:
        place = (file, row.sheet, row.number)
        found = self._identify(row.statement or row.structure) if not row.set_aside else _set_aside(row)
        if isinstance(found, StructureError):
            cells = len(row.readings) + len(row.bad_cells)
            raw = row.structure[:_LONGEST_RAW]
            tables["rejects"].append((None, *place, None, None, raw, found.cause, str(found), cells))
            return
        key, line, new_id = found
        said = (row.structure.strip(), row.names, row.polymer_class, _json(row.synthesis), _json(row.metadata))
        tables["entries"].append((key, *place, new_id, *said, row.caption, line))
        for cell in row.readings:
            value = (cell.value, cell.qualifier, cell.error, _json(cell.conditions), cell.raw, cell.raw_unit)
            tables["reports"].append(
                (key, *place, new_id, None, cell.property, *value, encode_setting(cell.setting), None)
            )
        for bad in row.bad_cells:
            tables["rejects"].append((None, *place, bad.column, bad.property, bad.raw, bad.cause, bad.reason, 1))


def _identify(stated: Statement | str) -> tuple[str, str, str] | StructureError:
    """The polymer's key, its line, and the id that it gets if it is new."""
    try:
        polymer = read_polymer(stated) if isinstance(stated, str) else compose(stated)
        return polymer.key, polymer.line, polymer_id(polymer.key)
    except StructureError as error:
        return error.with_traceback(None)


def _set_aside(row: Row) -> StructureError:
    return StructureError(str(row.set_aside), row.set_aside_cause or "set aside")


def _json(values: Mapping[str, str]) -> str:
    return _encode(tuple(values.items())) if values else "{}"


@lru_cache(maxsize=4096)
def _encode(items: tuple[tuple[str, str], ...]) -> str:
    return json.dumps(dict(items), sort_keys=True, ensure_ascii=False)

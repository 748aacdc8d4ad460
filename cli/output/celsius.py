"""Showing temperatures in °C."""

import pyarrow as pa
import pyarrow.compute as pc

_ZERO_CELSIUS = 273.15
_TEMPERATURES = ("value", "lower", "upper", "median", "mean", "min", "max")  # Not std or an error: those are spans.


def to_celsius(table: pa.Table) -> pa.Table:
    """Convert the columns whose unit is K, and the rows whose ``unit`` column says so."""
    kelvin = pc.fill_null(pc.equal(table["unit"], "K"), False) if "unit" in table.column_names else None
    for place, field in enumerate(table.schema):
        column = table[place].combine_chunks()
        if pa.types.is_list(field.type) and pa.types.is_struct(field.type.value_type):
            rows = to_celsius(pa.Table.from_struct_array(column.values)).to_struct_array().combine_chunks()
            table = table.set_column(place, field.name, pa.ListArray.from_arrays(column.offsets, rows))
        elif (field.metadata or {}).get(b"unit") == b"K":
            table = table.set_column(place, field.with_metadata({"unit": "°C"}), _shift(column))
        elif kelvin is not None and field.name in (*_TEMPERATURES, "unit"):
            converted = "°C" if field.name == "unit" else _shift(column)
            table = table.set_column(place, field, pc.if_else(kelvin, converted, column))
    return table


def _shift(kelvin: pa.Array) -> pa.Array:
    return pc.round(pc.subtract(kelvin, _ZERO_CELSIUS), 9)

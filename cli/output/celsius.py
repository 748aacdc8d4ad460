"""Showing temperatures in °C. A difference of temperatures is the same number in both units, and is left in K."""

import re

import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.reading.rows import is_own
from unipoly_store.schemas.differences import ZERO_CELSIUS, is_difference

_TEMPERATURES = ("value", "lower", "upper", "median", "mean", "min", "max", "number")  # Not std, mae or an error.
_PREDICTED = re.compile(r"predicted_(.+?)(?:_lower|_upper)?")
_IN_WORDS = re.compile(r"(predicted_.+_)?conditions")
_STATED = re.compile(r"(?:^|(?<=; ))(\w+)=(\d[\d.e+-]*) K(?=$|;| \(typical\))")


def to_celsius(table: pa.Table, of_difference: pa.Array | None = None) -> pa.Table:
    """Convert the columns whose unit is K, and the rows whose ``unit`` column says so, also in lists of records.

    Records that name no property, such as a prediction's evidence, are of their row's. ``of_difference`` marks those.
    """
    ours = [field.name for field in table.schema if not is_own(field)]
    subject = "name" if "number" in ours else "property"  # A condition has a name and a number.
    if subject in ours:
        names = table[subject].combine_chunks().cast(pa.string())
        differences = [name for name in names.unique().to_pylist() if name and is_difference(name)]
        of_difference = pc.is_in(names, pa.array(differences, pa.string()))
    elif of_difference is None:
        of_difference = pa.repeat(False, table.num_rows)
    units = table["unit"].combine_chunks() if "unit" in ours else pa.nulls(table.num_rows)
    kelvin = pc.and_not(pc.fill_null(pc.equal(units.cast(pa.string()), "K"), False), of_difference)
    for place, field in enumerate(table.schema):
        if is_own(field):
            continue
        column = table[place].combine_chunks()
        if pa.types.is_list(field.type) and pa.types.is_struct(field.type.value_type):
            table = table.set_column(place, field.name, _convert_records(column, of_difference))
        elif _IN_WORDS.fullmatch(field.name) and pa.types.is_string(field.type):
            texts = column.unique()
            converted = pa.array([text and _STATED.sub(_restated, text) for text in texts.to_pylist()], pa.string())
            table = table.set_column(place, field, converted.take(pc.index_in(column, texts)))
        elif (field.metadata or {}).get(b"unit") == b"K":
            predicted = _PREDICTED.fullmatch(field.name)
            if not is_difference(predicted[1] if predicted else field.name):
                table = table.set_column(place, field.with_metadata(field.metadata | {b"unit": "°C"}), _shift(column))
        elif field.name in (*_TEMPERATURES, "unit") and pc.any(kelvin).as_py():
            converted = pc.if_else(kelvin, "°C" if field.name == "unit" else _shift(column), column)
            table = table.set_column(place, field.with_type(converted.type), converted)
    return table


def _convert_records(lists: pa.ListArray, of_difference: pa.Array) -> pa.ListArray:
    records, lengths = lists.flatten(), pc.fill_null(pc.list_value_length(lists), 0).to_numpy()
    if not len(records):
        return lists
    inherited = pa.array(of_difference.to_numpy(zero_copy_only=False).repeat(lengths))
    converted = to_celsius(pa.Table.from_struct_array(records), inherited).to_struct_array().combine_chunks()
    return pa.ListArray.from_arrays([0, *lengths.cumsum()], converted, mask=lists.is_null())


def _restated(condition: re.Match[str]) -> str:
    """One condition of a text such as "temperature=298.15 K (typical); mn=50000 g/mol"."""
    name, number = condition[1], round(float(condition[2]) - ZERO_CELSIUS, 9)
    return condition[0] if is_difference(name) else f"{name}={number:g} °C"


def _shift(kelvin: pa.Array) -> pa.Array:
    return pc.round(pc.subtract(kelvin, ZERO_CELSIUS), 9)

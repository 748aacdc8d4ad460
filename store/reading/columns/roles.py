"""Giving each column a role, from the user's options and the headers."""

import re
from dataclasses import dataclass, field, replace

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import shorten, snake_case, squash
from unipoly_store.reading.headers.parsing import Header, parse_header
from unipoly_store.reading.headers.vocabulary import structure_rank, usual_role
from unipoly_store.reading.options import Options
from unipoly_store.reading.tables.layout import Table
from unipoly_store.schemas.properties import BUILTIN, RESERVED_NAMES

ROLES = frozenset(
    {"smiles", "name", "alias", "class", "caption", "synthesis", "condition", "id", "type", "composition"}
    | {"property", "value", "unit", "error", "qualifier", "metadata", "ignore"}
)

# A header that is another column's name with one of these endings describes that column's values.
_COMPANIONS = {
    "unit": r"units?",
    "error": r"std(_?dev)?|sd|stdev|standard_deviation|err(or)?|uncertainty|sem?",
    "qualifier": r"qualifier|relation|inequality",
    "condition": r"min(imum)?|max(imum)?|count|n|var(iance)?|method|conditions?|atmosphere|ref(erence)?|source|notes?",
}
_FROM_LEFT = re.compile(rf"{_COMPANIONS['error']}|{_COMPANIONS['unit']}")


@dataclass
class Column:
    """One column. The role "measured" marks a property column, which stays one only if it proves to hold numbers.

    ``owner`` is the index of the column that a unit, error, qualifier or condition belongs to, if only to one.
    """

    index: int
    text: str
    header: Header
    role: str
    chosen: bool = False
    owner: int | None = None
    note: str | None = None
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = self.header.name or f"column_{self.index + 1}"

    @property
    def label(self) -> str:
        """What messages and options call the column."""
        return self.text or str(self.index + 1)


def assign_roles(table: Table, options: Options) -> list[Column]:
    """Every column of the table, with the role that its header or an option gives it."""
    columns = [_column(table, index, options) for index in range(len(table.headers))]
    _pick_values(columns)
    _pair_long_table(columns, table.place)
    for column in columns:
        if not column.chosen or column.role in _COMPANIONS:
            _attach(column, columns)
    _find_second_unit(columns, columns[table.structure])
    return columns


def renamed(header: Header, choice: str, place: str) -> Header:
    """The header under the property name that the user chose, which may come with a unit."""
    chosen = parse_header(choice)
    if not chosen.name or chosen.name in RESERVED_NAMES:
        raise UnipolyError(f"{place}: {shorten(choice)} cannot be a property's name. Choose another in --column.")
    plain = re.fullmatch(r"\w+", choice) and chosen.name not in BUILTIN
    if plain:
        chosen = Header(snake_case(choice))
    unit = header.unit if chosen.unit is None else chosen.unit
    is_log = header.log or (bool(re.match(r"(log(10)?|lg)_", header.name)) and chosen.name in BUILTIN)
    return Header(chosen.name, unit, is_log or chosen.log, header.conditions | chosen.conditions)


def _column(table: Table, index: int, options: Options) -> Column:
    text = table.headers[index]
    header, choice = parse_header(text), options.column(text, index)
    if index == table.structure:
        return Column(index, text, header, "smiles", chosen=True)
    if choice == "smiles":
        raise UnipolyError(f"{table.place}: --column names two structure columns. Keep one.")
    if choice in ROLES:
        return Column(index, text, header, choice, chosen=True)
    if choice is not None:
        return Column(index, text, renamed(header, choice, table.place), "measured", chosen=True)
    if text.strip() in ("±", "+/-"):
        return Column(index, text, replace(header, name="error"), "measured")
    role = None if header.name in BUILTIN else usual_role(text)
    if role is None and (structure_rank(text) or (text and not header.name)):
        role = "metadata"
    return Column(index, text, header, role or "measured")


def _pick_values(columns: list[Column]) -> None:
    """Where several headers are generic, "value" beats "y", "result" and "label", and "measurement" names it."""
    generic = [column for column in columns if column.role == "value"]
    sure = [column for column in generic if column.chosen] or [column for column in generic if "val" in column.key]
    has_labels = any(column.role == "property" for column in columns)
    for column in generic:
        if sure and column not in sure:
            column.role = "property" if column.key == "measurement" and not has_labels else "measured"


def _pair_long_table(columns: list[Column], place: str) -> None:
    """Keep one property column if there are values to go with it. A lone column of unknown name is those values."""
    labels = sorted((column for column in columns if column.role == "property"), key=lambda column: not column.chosen)
    for spare in labels[1:]:
        spare.role = "condition"
    if not labels or any(column.role == "value" for column in columns):
        return
    label = labels[0]
    unknown = [column for column in columns if column.role == "measured" and not column.chosen and column.text]
    if not label.chosen and (not label.key.startswith("prop") or all(column.key in BUILTIN for column in unknown)):
        label.role = "metadata"
    elif len(unknown) == 1:
        unknown[0].role = "value"
    else:
        raise UnipolyError(
            f"{place}: {shorten(label.label)} names properties, but it is unclear which column holds their values. "
            "Say so with --column HEADER=value."
        )


def _attach(column: Column, columns: list[Column]) -> None:
    """Tie a column such as "Tg unit", "density_std" or "±" to the values that it describes."""
    measures = [other for other in columns if other.role in ("measured", "value") and other is not column]
    name = column.header.name
    for other in measures:
        stems = {other.header.name, snake_case(other.text).removesuffix("_value").removesuffix("_mean")}
        endings = [name.removeprefix(f"{stem}_") for stem in stems if stem and name.startswith(f"{stem}_")]
        if other.role == "value" and column.role == "measured":
            endings.append(name)
        for role, pattern in _COMPANIONS.items():
            ending = next((ending for ending in endings if re.fullmatch(pattern, ending)), None)
            if ending and (column.owner is None or other.index < column.index):
                column.role, column.owner, column.key = role, other.index, ending
    if column.owner is None and (column.role in ("unit", "error", "qualifier") or _FROM_LEFT.fullmatch(name)):
        _attach_to_neighbour(column, measures)


def _attach_to_neighbour(column: Column, measures: list[Column]) -> None:
    values = [other for other in measures if other.role == "value"]
    before = [other for other in measures if other.index < column.index]
    after = [other for other in measures if other.index > column.index]
    nearest = before[-1:] + after[:1] if column.role != "qualifier" else after[:1] + before[-1:]
    owners = values if len(values) == 1 else nearest
    if not owners:
        column.role = "metadata"
        return
    column.owner = owners[0].index
    if column.role == "measured":
        column.role = "error"


def _find_second_unit(columns: list[Column], structure: Column) -> None:
    """Beside "SMILES 1" or "SMILES A", a filled "SMILES 2" or "SMILES B" makes a row a copolymer."""
    first = squash(structure.text)
    if first.endswith(("1", "a")):
        second = first[:-1] + {"1": "2", "a": "b"}[first[-1]]
        for column in columns:
            if squash(column.text) == second and not column.chosen:
                column.role = "second unit"

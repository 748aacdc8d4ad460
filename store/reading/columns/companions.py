"""Tying columns such as "Tg unit", "density_std", "±" or "number of points" to the values that they describe."""

import re
from bisect import bisect_left
from collections import defaultdict

from unipoly_store.reading.cells.text import snake_case
from unipoly_store.reading.columns.column import Column
from unipoly_store.reading.headers.parsing import parse_header
from unipoly_store.schemas.properties import BUILTIN

_ERROR = r"st(an)?d(ard)?_?(dev(iation)?|err(or)?)|std|sd|s_d|st_?dev|err(or)?|uncertainty|sem?"
_COUNT = r"(n|no|num|number)_(of_)?(data_?)?(points|values|measurements|samples|replicates|repeats|runs|specimens)"
# A header that is another column's name with one of these endings describes that column's values.
_ENDINGS = {
    "unit": r"units?",
    "error": _ERROR,
    "qualifier": r"qualifier|relation|inequality",
    "condition": rf"min(imum)?|max(imum)?|range|count|n|{_COUNT}|var(iance)?|ref(erence)?|source|notes?|conditions?"
    r"|(test_|meas[a-z]*_)?(method|atmosphere|frequency|heating_rate|weight_loss)|(test|meas[a-z]*)_temp(erature)?",
}
_ENDING = re.compile(rf"(?P<stem>.+?)_(?:{'|'.join(f'(?P<{role}>{words})' for role, words in _ENDINGS.items())})")
_BEGINNING = re.compile(rf"(?P<error>{_ERROR})_(?:of_|in_)?(?P<stem>.+)")
_ALONE = re.compile("|".join(f"(?P<{role}>{words})" for role, words in _ENDINGS.items()))
_AT_TEMPERATURE = re.compile(r"(?P<stem>density|resistivity)_(?P<condition>temp(erature)?)")
_OF_NEIGHBOUR = re.compile(rf"(?P<error>{_ERROR})|(?P<unit>units?)|(?P<condition>{_COUNT}|count|replicates)")
_LAST_BRACKET = re.compile(r"[(\[][^()\[\]]*[)\]]\s*$")


def attach_companions(columns: list[Column]) -> None:
    """Give each companion its role and its owner."""
    measures = [column for column in columns if column.role in ("measured", "value")]
    by_stem: dict[str, list[Column]] = defaultdict(list)
    for column in measures:
        for stem in {column.header.name, *map(_plain, _wordings(column))}:
            by_stem[stem].append(column)
    values = [column for column in measures if column.role == "value"]
    free = [column for column in columns if column.part is None and (not column.chosen or column.role in _ENDINGS)]
    for column in free:
        _attach_by_name(column, by_stem, values)
    owners = [
        column
        for column in measures
        if column.owner is None and (column.chosen or not _OF_NEIGHBOUR.fullmatch(column.header.name))
    ]
    for column in free:
        if column.owner is None:
            _attach_to_neighbour(column, owners, values)


def _wordings(column: Column) -> list[str]:
    """The header's words, also without a unit in brackets."""
    return [snake_case(column.text), snake_case(_LAST_BRACKET.sub("", column.text))]


def _plain(stem: str) -> str:
    return re.sub(r"_(value|mean|avg|average|median)$|^(mean|avg|average|median)_", "", stem)


def _attach_by_name(column: Column, by_stem: dict[str, list[Column]], values: list[Column]) -> None:
    if values and column.role == "measured" and (match := _ALONE.fullmatch(column.header.name)):
        _tie(column, _nearest_before(column, values), match)
        return
    for words in (*_wordings(column), column.header.name):
        matches = (pattern.fullmatch(words) for pattern in (_ENDING, _BEGINNING, _AT_TEMPERATURE))
        for match in filter(None, matches):
            # "Td max" is the property, at the peak of its rate of loss.
            is_own = column.header.name in BUILTIN and not words.endswith("range")
            stem = match["stem"]
            named = [] if is_own else by_stem.get(stem) or by_stem.get(parse_header(stem).name, [])
            if (owner := _nearest_before(column, named)) is not None:
                _tie(column, owner, match)
                return


def _nearest_before(column: Column, others: list[Column]) -> Column | None:
    """The last of the other columns on its left, or else the first on its right."""
    at = bisect_left(others, column.index, key=lambda other: other.index)
    near = others[max(at - 1, 0) : at + 2]
    return next((other for other in near if other is not column and other.owner is None), None)


def _tie(column: Column, owner: Column | None, match: re.Match[str]) -> None:
    if owner is not None:
        role, ending = next((role, text) for role, text in match.groupdict().items() if text and role != "stem")
        column.role, column.owner, column.key = role, owner.index, ending


def _attach_to_neighbour(column: Column, owners: list[Column], values: list[Column]) -> None:
    match = _OF_NEIGHBOUR.fullmatch(column.header.name) if column.role == "measured" else None
    if match is None and column.role not in ("unit", "error", "qualifier"):
        return
    at = bisect_left(owners, column.index, key=lambda other: other.index)
    before, after = owners[max(at - 1, 0) : at], owners[at : at + 1]
    nearest = values if len(values) == 1 else after + before if column.role == "qualifier" else before + after
    if match is not None and nearest:
        _tie(column, nearest[0], match)
    elif nearest:
        column.owner = nearest[0].index
    elif match is None or not match["condition"]:
        column.role = "metadata"

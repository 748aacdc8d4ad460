"""JSON Lines, JSON arrays of objects, and JSON objects keyed by SMILES that hold captions, knowledge or values."""

import json
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.content import TextFile
from unipoly_store.reading.formats.limits import JSON_CHARACTERS, JSON_FIELDS, LINE_CHARACTERS
from unipoly_store.reading.formats.sheet import Damaged, NumberedCells, Sheet, Typed, cell_text, keyed_fields
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit

# Objects under these keys only group fields, so the key is no part of a field's name.
_WRAPPERS = frozenset({"polymer_information", "polymer", "properties", "conditions", "metadata", "info", "data"})


class _Object(tuple[tuple[str, Any], ...]):
    """A JSON object as its pairs, so that a repeated key loses nothing."""

    __slots__ = ()


_Entries = Callable[[], Iterator[tuple[int, _Object | str]]]  # A line that holds no object stays text.
_decode = json.JSONDecoder(object_pairs_hook=_Object, parse_float=Typed, parse_int=Typed, strict=False).decode


def read_json(path: Path, encoding: str | None) -> list[Sheet]:
    """One sheet, with a column for each field that any record has. Entries of a document are numbered from 1."""
    file = TextFile.at(path, encoding)
    head = [line.strip() for line in islice(filter(str.strip, file.read(LINE_CHARACTERS).split("\n", 1000)), 3)]
    entries: _Entries
    if len(head) > 1 and head[0][0] != "[" and head[0] != "{" and any(isinstance(_line(t), _Object) for t in head):
        entries = partial(_lines, file)
    else:
        entries = partial(enumerate, _document(file), 1)
    headers: dict[str, str] = {}
    for _, entry in entries():
        for key, (header, _) in _fields(entry).items():
            headers.setdefault(key, header)
        if len(headers) > JSON_FIELDS:
            raise UnipolyError(f"{path.name} has over {JSON_FIELDS} fields. Write one object for each polymer.")
    return [Sheet(partial(_records, entries, list(headers)), headers=list(headers.values()))]


def _line(line: str) -> _Object | str:
    try:
        entry = _decode(line.removesuffix(","))
    except json.JSONDecodeError:
        return line
    return entry if isinstance(entry, _Object) else line


def _lines(file: TextFile) -> Iterator[tuple[int, _Object | str]]:
    for number, line in enumerate(file.lines(), start=1):
        if line.strip() and not line.startswith(("#", "//", "```")):
            yield number, _line(line.strip())


def _document(file: TextFile) -> list[_Object]:
    path, text = file.path, file.read(JSON_CHARACTERS + 1)
    if len(text) > JSON_CHARACTERS:
        raise UnipolyError(
            f"{path.name} has over {JSON_CHARACTERS:,} characters, the limit for one JSON document. "
            "Save it as JSON Lines, with one object a line."
        )
    try:
        document = _decode(text)
    except json.JSONDecodeError as error:
        raise UnipolyError(f"{path.name}, line {error.lineno}: not valid JSON ({error.msg}). Correct it.") from error
    if isinstance(document, _Object):
        if any(looks_like_repeat_unit(key.strip()) for key, _ in document):
            return [_keyed(smiles, content) for smiles, content in document]
        columns = dict(document)
        if _are_columns(list(columns.values())):
            return [_Object(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        tables = [value for _, value in document if isinstance(value, list) and value and isinstance(value[0], _Object)]
        document = tables[0] if len(tables) == 1 else [document]
    items = document if isinstance(document, list) else [document]
    return [item if isinstance(item, _Object) else _Object([("smiles", item)]) for item in items]


def _are_columns(values: list[Any]) -> bool:
    """Whether the values are equally long lists of single items."""
    is_flat = all(isinstance(value, list) and not any(isinstance(item, _Object) for item in value) for value in values)
    return is_flat and len(set(map(len, values))) == 1


def _keyed(smiles: str, content: Any) -> _Object:
    if not isinstance(content, _Object):
        content = _Object([("value" if isinstance(content, Typed) else "caption", content)])
    return _Object([("smiles", smiles), *content])


def _fields(entry: _Object | str) -> dict[str, tuple[str, str]]:
    return keyed_fields(_flatten(entry, "") if isinstance(entry, _Object) else ())


def _flatten(entry: _Object, prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in entry:
        header = prefix + key.strip()
        nested = value if isinstance(value, list) else [value]
        if nested and all(isinstance(item, _Object) for item in nested):
            for item in nested:
                yield from _flatten(item, prefix if key.lower() in _WRAPPERS else f"{header} ")
        else:
            yield header, cell_text(value)


def _records(entries: _Entries, keys: list[str]) -> Iterator[NumberedCells]:
    for number, entry in entries():
        if isinstance(entry, str):
            yield number, Damaged([entry] * len(keys), "the line is not a JSON object")
        else:
            fields = _fields(entry)
            yield number, [fields[key][1] if key in fields else "" for key in keys]

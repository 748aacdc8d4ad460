"""Molfiles and SD files, V2000 and V3000."""

import re
from collections.abc import Iterator
from pathlib import Path

from unipoly.errors import StructureError, UnipolyError
from unipoly_store.reading.cells.text import PADDING
from unipoly_store.reading.formats.content import TextFile
from unipoly_store.reading.formats.limits import COLUMNS, LINE_CHARACTERS
from unipoly_store.reading.formats.sheet import Damaged, NumberedCells, Sheet, keyed_fields

_STRUCTURE, _TITLE = "structure", "name"
_COUNTS = re.compile(r"[ \d]{6}.*V[23]000\s*$", re.IGNORECASE)
_FIELD = re.compile(r">[^<]*<(.*)>")


def read_sdf(path: Path, encoding: str | None) -> list[Sheet]:
    """One sheet: the structure, the title as its name, and each data field. A record goes by its first line."""
    file = TextFile.at(path, encoding)
    headers: dict[str, str] = {}
    for _, lines in _entries(file):
        for key, (header, _) in _fields(lines).items():
            headers.setdefault(key, header)
        if len(headers) > COLUMNS:
            raise UnipolyError(f"{path.name} has over {COLUMNS:,} data fields, which is the limit.")
    named = [f"{header} field" if header == _STRUCTURE else header for header in headers.values()]
    return [Sheet(lambda: _records(file, list(headers)), headers=[_STRUCTURE, _TITLE, *named])]


def _entries(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line number, and its lines."""
    start, size, lines = 1, 0, []
    for number, line in enumerate(file.lines(), start=1):
        if not line.startswith("$$$$"):
            lines.append(line.rstrip("\n"))
            size += len(line)
            if size > LINE_CHARACTERS:
                raise UnipolyError(
                    f"{file.path.name}, line {start}: a record may have at most {LINE_CHARACTERS:,} characters. "
                    "End each with a line of $$$$."
                )
            continue
        if any(line.strip(PADDING) for line in lines):
            yield start, lines
        start, size, lines = number + 1, 0, []
    if any(line.strip(PADDING) for line in lines):
        yield start, lines


def _fields(lines: list[str]) -> dict[str, tuple[str, str]]:
    """A record's data fields. The lines of one are joined like the items of a list."""
    found: list[tuple[str, list[str]]] = []
    for line in lines[3:]:
        if field := _FIELD.match(line):
            found.append((field[1].strip(), []))
        elif found and line.strip(PADDING):
            found[-1][1].append(line.strip(PADDING))
    return keyed_fields((header, "; ".join(cell)) for header, cell in found)


def _records(file: TextFile, keys: list[str]) -> Iterator[NumberedCells]:
    for number, lines in _entries(file):
        fields = _fields(lines)
        counts = next((at for at, line in enumerate(lines) if _COUNTS.match(line)), 3)
        lines = [""] * (3 - counts) + lines[max(0, counts - 3) :]  # Editors add and drop blank lines above it.
        cells = [lines[0].strip(PADDING), *(fields[key][1] if key in fields else "" for key in keys)]
        try:
            yield number, [_structure(lines), *cells]
        except StructureError as error:
            yield number, Damaged([cells[0] or "molfile", *cells], str(error))


def _structure(lines: list[str]) -> str:
    from unipoly.chem.notations.molfile import molfile_text

    ends = [at for at, line in enumerate(lines) if line.split() == ["M", "END"]]
    if len(ends) != 1:
        problem = "holds several molfiles; put a line of $$$$ after each" if ends else "has no line 'M  END'"
        raise StructureError(f"the record {problem}", "damaged record")
    return molfile_text("\n".join([*lines[: ends[0]], "M  END\n"]))

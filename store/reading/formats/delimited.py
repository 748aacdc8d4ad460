"""CSV, TSV and .smi files."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.text import PADDING
from unipoly_store.reading.formats.content import TextFile
from unipoly_store.reading.formats.limits import COLUMNS, LINE_CHARACTERS
from unipoly_store.reading.formats.sheet import NumberedCells, Sheet
from unipoly_store.reading.formats.shielding import SEPARATORS, shield, simplified, unshield
from unipoly_store.reading.headers.vocabulary import structure_rank
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit, looks_like_smiles

_SAMPLE_LINES = 200
_SAMPLE_WIDTH = 20_000
_WORD_GAP = re.compile(r"\s+(?![(\[][^*]*?[)\]](?:\s|$))")  # "Tg (K)" stays whole.

csv.field_size_limit(max(LINE_CHARACTERS, csv.field_size_limit()))


def read_delimited(path: Path, encoding: str | None) -> list[Sheet]:
    """The file's one sheet."""
    file = TextFile.at(path, encoding)
    sample = [simplified(line[:_SAMPLE_WIDTH]) for line in islice(filter(str.strip, file.lines()), _SAMPLE_LINES)]
    separator = max(SEPARATORS, key=lambda candidate: _fit(sample, candidate))
    if separator == " ":
        return [Sheet(lambda: _words(file, _word_columns(sample)), separator=separator)]
    return [Sheet(lambda: _fields(file, separator), separator=separator)]


def _fit(sample: list[str], separator: str) -> tuple[int, int]:
    """How well a separator cuts out the structures and their header, and then how many lines it cuts at all.

    A general sniffer goes by regular column counts, which titles, decimal commas and commas in names all mislead.
    """
    whole = cut = 0
    for line in sample:
        cells = [cell.strip(PADDING) for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True))]
        has_unit = any(map(looks_like_repeat_unit, cells))
        found = has_unit or any(looks_like_smiles(cell) and len(cell) > 2 for cell in cells)
        whole += 2 * has_unit + found
        if not found and separator != " ":
            whole += 3 * any(structure_rank(cell) == 3 for cell in cells if separator not in cell)
        cut += len(cells) > 1 and separator != " "
    return whole, cut


def _fields(file: TextFile, separator: str) -> Iterator[NumberedCells]:
    reader = csv.reader(map(shield, file.lines()), delimiter=separator, skipinitialspace=True)
    start = 1
    try:
        for cells in reader:
            if reader.line_num > start and _swallows_rows(cells, separator):
                raise _unclosed(file, start)
            if len(cells) > COLUMNS:
                raise UnipolyError(f"{file.path.name}, line {start}: a row may have at most {COLUMNS:,} cells.")
            yield start, [cell.strip(PADDING) for cell in unshield(cells)]
            start = reader.line_num + 1
    except csv.Error as error:  # A cell has passed the limit, which no single line can make it do.
        raise _unclosed(file, start) from error


def _unclosed(file: TextFile, line: int) -> UnipolyError:
    return UnipolyError(
        f"{file.path.name}, line {line}: a quotation mark is not closed, so the rows below it fall into one cell. "
        "Close or remove it."
    )


def _swallows_rows(cells: Iterable[str], separator: str) -> bool:
    later_lines = (line for cell in cells for line in cell.split("\n")[1:])
    return any(looks_like_repeat_unit(part.strip()) for line in later_lines for part in unshield(line.split(separator)))


def _word_columns(sample: list[str]) -> int:
    """The number of words in the header. Without one, a line is a structure and then its name."""
    for line in sample:
        words = _WORD_GAP.split(line.strip())
        if any(map(looks_like_repeat_unit, words)):
            return 2 if looks_like_repeat_unit(words[0]) else len(words)
        if any(structure_rank(word) == 3 for word in words) and not line.startswith("#"):
            return max(len(words), 2)
    return 2


def _words(file: TextFile, columns: int) -> Iterator[NumberedCells]:
    gap = _WORD_GAP if columns > 2 else re.compile(r"\s+")
    for number, line in enumerate(file.lines(), start=1):
        yield number, unshield(gap.split(shield(line).strip(PADDING), maxsplit=columns - 1))

"""How much a file may hold. Each limit lies above what labs and data sets bring, and docs/input.md lists them."""

from pathlib import Path

from unipoly.errors import UnipolyError

LINE_CHARACTERS = 10_000_000  # Also of a quoted cell that runs over several lines, and of an SDF record.
COLUMNS = 20_000
JSON_FIELDS = 5000
JSON_CHARACTERS = 200_000_000
WORKBOOK_BYTES = 500_000_000
WORKBOOK_CELLS = 20_000_000
_PACKING_RATIO = 200
_ANY_PACKING_BYTES = 20_000_000


def workbook_cells(rows: int, filled: int) -> int:
    """How many cells a workbook's sheets may span. Only a small and narrow one may be over 99% empty."""
    return min(WORKBOOK_CELLS, max(100 * filled, min(2_500_000, 1000 * rows)))


def check_packing(path: Path, packed: int, unpacked: int) -> None:
    """Refuse content that unpacks to far more bytes than any table does."""
    if unpacked > max(_ANY_PACKING_BYTES, _PACKING_RATIO * packed):
        raise UnipolyError(
            f"{path.name} unpacks to over {_PACKING_RATIO} times its size, which is the limit. "
            "If it is a table, save it as uncompressed CSV."
        )

"""Picks a file's format by its first bytes, since extensions are often wrong. A new format is one line here."""

import re
from collections.abc import Callable
from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.content import check_encoding, check_gzip, open_bytes
from unipoly_store.reading.formats.delimited import read_delimited
from unipoly_store.reading.formats.frames import Frame, Origin
from unipoly_store.reading.formats.json_records import read_json
from unipoly_store.reading.formats.parquet import read_parquet
from unipoly_store.reading.formats.sdf import read_sdf
from unipoly_store.reading.formats.sheet import Sheet
from unipoly_store.reading.formats.workbooks.workbook import read_workbook

_FORMATS: tuple[tuple[bytes, Callable[[Path, str | None], list[Sheet]]], ...] = (
    (rb"PAR1", read_parquet),
    (rb"PK\x03\x04|\xd0\xcf\x11\xe0", read_workbook),
    (rb"(?ms).*?^(M  END|\$\$\$\$|[ \d]{6}[ \d]*[Vv][23]000) *$", read_sdf),
    (rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?\s*((#|//|```).*\s+)*(\[\s*[\"{]|\{\s*[\"'])", read_json),
)


def read_sheets(path: Origin, encoding: str | None = None) -> list[Sheet]:
    """The sheets of a file or table. What no other format claims is read as delimited text.

    ``encoding`` names the encoding of a text file. Without it, the bytes must show UTF-8, UTF-16 or Windows-1252.
    """
    if isinstance(path, Frame):
        return [path.sheet]
    if not path.is_file():
        cause = "is not a regular file" if path.exists() else "does not exist"
        raise UnipolyError(f"{path} {cause}. Give the path of a table or a .smi file.")
    if encoding is not None:
        check_encoding(encoding)
    check_gzip(path)
    with open_bytes(path) as file:
        start = file.read(1024).replace(b"\x00", b"").replace(b"\r", b"\n")
    reader = next((reader for signature, reader in _FORMATS if re.match(signature, start)), read_delimited)
    return reader(path, encoding)

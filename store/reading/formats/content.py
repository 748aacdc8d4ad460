"""A file's content, as bytes and as text."""

import gzip
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, AnyStr, TextIO, cast

import charset_normalizer

from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.limits import LINE_CHARACTERS, check_packing

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # Of several matches, the first: by its score, "−5" in UTF-8 is "âˆ’5".
_BLOCK_BYTES = 1 << 20
_SAMPLE_BLOCKS = 64
_ADVICE = "Name its encoding, as in --encoding gbk, shift_jis, cp1252 or utf-16-le, or save it as UTF-8."


def open_bytes(path: Path) -> IO[bytes]:
    """The file's content, unpacked if it is gzipped."""
    return cast(IO[bytes], gzip.open(path)) if _is_gzipped(path) else path.open("rb")


def read_up_to(file: IO[AnyStr], size: int) -> AnyStr:
    """Like ``file.read(size)``, which would set aside all that memory however short the file is."""
    blocks = [file.read(min(size, _BLOCK_BYTES))]
    while blocks[-1] and (size := size - len(blocks[-1])):
        blocks.append(file.read(min(size, _BLOCK_BYTES)))
    return blocks[0][:0].join(blocks)


def check_gzip(path: Path) -> None:
    """Refuse a gzipped file whose start unpacks past the limit."""
    if _is_gzipped(path):
        with path.open("rb") as packed, gzip.open(packed) as file:
            while file.tell() < _SAMPLE_BLOCKS * _BLOCK_BYTES and file.read(_BLOCK_BYTES):
                check_packing(path, packed.tell(), file.tell())


def _is_gzipped(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(2) == b"\x1f\x8b"


@dataclass(frozen=True)
class TextFile:
    """A file and its encoding."""

    path: Path
    encoding: str

    @classmethod
    def at(cls, path: Path, encoding: str | None) -> "TextFile":
        """The file in the given encoding, or else in the one that charset-normalizer finds for its first 64 MB."""
        if encoding is not None:
            return cls(path, encoding)
        with open_bytes(path) as file:
            sample = read_up_to(file, _SAMPLE_BLOCKS * _BLOCK_BYTES)
            if file.read(1):
                sample = sample.rstrip(bytes(range(128, 256)))  # It must not end inside a character.
        matches = charset_normalizer.from_bytes(sample, cp_isolation=_ENCODINGS)
        if not matches:
            raise UnipolyError(f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. {_ADVICE}")
        return cls(path, min((match.encoding for match in matches), key=_ENCODINGS.index))

    def read(self, characters: int) -> str:
        """The start of the text."""
        with self._open() as file:
            return read_up_to(file, characters).removeprefix("\ufeff")

    def lines(self) -> Iterator[str]:
        """A fresh pass over the lines, with their ends."""
        with self._open() as file:
            number, line = 1, file.readline(LINE_CHARACTERS + 1)
            while line:
                if len(line) > LINE_CHARACTERS:
                    raise UnipolyError(
                        f"{self.path.name}, line {number}: a line may have at most {LINE_CHARACTERS:,} characters. "
                        "Give each row a line of its own."
                    )
                if number == 1 and "\0" in line[:2]:
                    raise UnipolyError(f"{self.path.name} is not text in {self.encoding}. {_ADVICE}")
                yield line.removeprefix("\ufeff")
                number, line = number + 1, file.readline(LINE_CHARACTERS + 1)

    @contextmanager
    def _open(self) -> Iterator[TextIO]:
        try:
            with io.TextIOWrapper(open_bytes(self.path), encoding=self.encoding) as file:
                yield file
        except UnicodeError as error:
            raise UnipolyError(f"{self.path.name} is not all text in {self.encoding}. {_ADVICE}") from error


def check_encoding(encoding: str) -> None:
    """Refuse a name that is no text encoding."""
    try:
        io.TextIOWrapper(io.BytesIO(), encoding=encoding)
    except (LookupError, ValueError) as error:
        raise UnipolyError(
            f"--encoding {encoding!r} is not a known encoding. Give one such as utf-8, gbk, shift_jis or cp1251."
        ) from error

import gzip
import io
import zipfile
from pathlib import Path

import pytest

from unipoly.errors import UnipolyError
from unipoly_store.reading.formats.registry import read_sheets

CASES = Path(__file__).parents[3] / "cases" / "misread"


def cells(path, encoding=None):
    return [row for _, row in read_sheets(path, encoding)[0].records()]


def test_gbk_asks_and_is_then_read():
    with pytest.raises(UnipolyError, match="--encoding"):
        cells(CASES / "gbk.csv")
    assert cells(CASES / "gbk.csv", "gbk") == [["smiles", "name", "Tg (℃)"], ["*CC(*)c1ccccc1", "聚苯乙烯", "100"]]


@pytest.mark.parametrize(
    ("name", "encoding"), [("ポリエチレン", "shift_jis"), ("полиэтилен", "cp1251"), ("PE", "utf-16-le")]
)
def test_other_encodings(tmp_path, name, encoding):
    path = tmp_path / "a.csv"
    path.write_bytes(f"smiles,name\n*CC*,{name}\n".encode(encoding))
    with pytest.raises(UnipolyError, match="--encoding"):
        cells(path)
    assert cells(path, encoding)[1] == ["*CC*", name]


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("klingon", "not a known encoding"), ("hex", "not a known"), ("ascii", "not all text in ascii")],
)
def test_a_wrong_encoding(encoding, words):
    with pytest.raises(UnipolyError, match=words):
        cells(CASES / "gbk.csv", encoding)


def test_utf_8_that_is_also_valid_windows_text(values):
    assert values("smiles;Tg (C)\n{PP};−60,5\n") == [("tg", 212.65)]


def zipped(size):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * size)
    return content.getvalue()


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: gzip.compress(b"smiles\n") + gzip.compress(b"C" * 10**6) * 1500, "over 200 times its size"),
        (lambda: gzip.compress(b"[") + gzip.compress(b"{}," * 10**6) * 500, "over 200 times its size"),
        (lambda: zipped(21_000_000), "over 200 times its size"),
        (lambda: b"smiles\n" + b"C" * 10_000_001, "line 2: a line may have at most"),
        (lambda: b"smiles,a\n*CC*" + b"," * 30_000, "line 2: a row may have at most"),
        (lambda: b'smiles,a\n*CC*,"' + (b"x" * 9999 + b"\n") * 1001, "line 2: a quotation mark is not closed"),
        (lambda: b"\n\n\n  1  0 V2000\n" + (b"x" * 9999 + b"\n") * 1001, "a record may have at most"),
    ],
    ids=["gzipped line", "gzipped json", "zip", "line", "columns", "quote", "sdf"],
)
def test_limits(plan, make, words):
    with pytest.raises(UnipolyError, match=words):
        plan(make())

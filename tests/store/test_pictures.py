from xml.etree import ElementTree

import pyarrow as pa
import pytest
from PIL import Image

from unipoly.errors import UnipolyError
from unipoly_store.pictures import save_picture, structures_html

NAME = "<b>PS</b> & α"
SCHEMA = pa.schema(
    [("smiles", pa.string()), ("name", pa.string()), pa.field("tg", pa.float64(), metadata={"unit": "K"})]
)
TABLE = pa.table([["*CC(*)c1ccccc1", None, "not SMILES"], [NAME, None, "x\0"], [373.15, None, None]], schema=SCHEMA)


def test_svg_shows_names_as_typed_and_values_with_units(tmp_path):
    save_picture(TABLE, tmp_path / "hits.svg")
    assert {NAME, "tg: 373.1 K", "n"} <= set(ElementTree.parse(tmp_path / "hits.svg").getroot().itertext())


def test_png_has_a_cell_for_each_row(tmp_path):
    save_picture(TABLE, tmp_path / "hits.png")
    with Image.open(tmp_path / "hits.png") as image:
        assert image.width == 3 * 600
        assert image.crop((0, 0, 600, 380)).convert("L").getextrema() == (0, 255)


def test_a_page_keeps_names_as_text_and_says_when_it_is_cut():
    page = structures_html(TABLE, most=1)
    assert "&lt;b&gt;PS&lt;/b&gt;" in page
    assert "The first 1 of 3 rows" in page
    assert page.count("<svg") == 1


def test_one_polymer_is_shown_with_its_medians_and_caption(example_store, tmp_path):
    save_picture(example_store.show("PS"), tmp_path / "ps.html")
    page = (tmp_path / "ps.html").read_text(encoding="utf-8")
    assert "K (n = 1)" in page
    assert "This polymer is a polystyrene." in page


@pytest.mark.parametrize(
    ("table", "name"), [(TABLE, "a.jpg"), (TABLE[:0], "a.png"), (pa.table({"smiles": ["*C*"] * 101}), "a.png")]
)
def test_what_cannot_be_drawn_is_refused(table, name, tmp_path):
    with pytest.raises(UnipolyError):
        save_picture(table, tmp_path / name)
    assert not list(tmp_path.iterdir())

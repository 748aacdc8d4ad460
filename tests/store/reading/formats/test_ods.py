import zipfile

import pytest

from unipoly.errors import UnipolyError
from unipoly_store.reading.files import plan_file
from unipoly_store.schemas.properties import BUILTIN

TEXT = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'


def read(path, header, kind, value):
    number = f'<table:table-cell office:value-type="{kind}" office:value="{value}"></table:table-cell>'
    rows = (TEXT.format("smiles") + TEXT.format(header), TEXT.format("*CC*") + number)
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>")
        archive.writestr("content.xml", f'<table:table table:name="data">{table}</table:table>')
    (row,) = plan_file(path, columns={}, units={}, known=BUILTIN).rows()
    return [(reading.property, reading.value) for reading in row.readings]


def test_a_percentage_in_a_condition_is_no_obstacle(tmp_path):
    assert read(tmp_path / "lab.ods", "Td 5% (K)", "float", 700) == [("td", 700)]


def test_a_fraction_is_never_taken_for_the_percentage(tmp_path):
    with pytest.raises(UnipolyError, match=r"Elongation.*\.xlsx"):
        read(tmp_path / "lab.ods", "Elongation (%)", "percentage", 0.45)

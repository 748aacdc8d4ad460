import csv
import io

import pyarrow as pa
import pytest

from unipoly_store.export.tables import write_csv

FORMULAS = [
    *("-1+A1", "-1+a1", "-1-A1", "-1*B2", "-1/A1", "-1e1-A1", "-1%+A1", "-1&A1", "-1+Total", "+1+1", "-20--10", "-A1"),
    *("+1+cmd", "-2+3+cmd|' /C calc'!A0", "-1 x|y!z", "--1+A1", "-.5+$A$1", "-1\n+A1", "-SUM(1)", "=1", " =1", "@x"),
    *("\t=1", "\tx", "\r=1", "\n=1", "\ufeff=1", "＝1+1", "＋1＋A1", "－1+A1", "＠SUM(A1)"),
]
VALUES = [
    *("-40", "+5", "-1.5e-3", "-1,5", "-.5", "-3 %", "-60 °C", "-60°C", "-60 ℃", "-5 ± 1", "-5 +/- 1 K", "-20 to -10"),
    *("-20--10 °C", "-1.2 g/cm3", "-3 kJ mol⁻¹", "-", "--", "−60", "*CC*", "a=b", "x\r=1+1", "two\r\nlines"),
]


def round_trip(text, separator):
    stream = io.StringIO(newline="")
    write_csv(pa.table({text: [text]}), stream, separator=separator)
    stream.seek(0)
    return list(csv.reader(stream, delimiter=separator))


@pytest.mark.parametrize("separator", [",", "\t"])
def test_formulas_become_text_and_values_stay_as_typed(separator):
    assert [text for text in FORMULAS if round_trip(text, separator) != [[f"'{text}"]] * 2] == []
    assert [text for text in VALUES if round_trip(text, separator) != [[text]] * 2] == []

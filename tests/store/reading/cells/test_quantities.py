import pytest

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.quantities import read_quantity


@pytest.mark.parametrize(
    ("text", "name", "unit", "expected"),
    [
        ("200 C", "tg", "K", 473.15),
        ("200°C", "tg", "K", 473.15),
        ("−40 ℉", "tg", "K", 233.15),
        ("400", "tg", "K", 400),
        ("300 K", "cloud_point", "°C", 26.85),
        ("5 C", "delta_tg", "K", 5),
        ("1.3 g/cm3", "density", "g/cm³", 1.3),
        ("1300 kg/m3", "density", "g/cm³", 1.3),
        ("1e-4 S/cm", "conductivity", "mS/cm", 0.1),
        ("2 eV", "gap", "eV", 2),
        ("5 %", "uptake", "%", 5),
        ("5%", "free_volume", "", 0.05),
        ("80 Shore A", "hardness", "Shore A", 80),
    ],
)
def test_values_come_in_the_stored_unit(text, name, unit, expected):
    assert read_quantity(text, name, unit) == pytest.approx(expected)


def test_a_difference_takes_no_offset_and_a_bare_number_may_have_a_unit():
    assert read_quantity("9 F", "tg", "K", difference=True) == pytest.approx(5)
    assert read_quantity("20", "tg", "K", bare="C") == 293.15
    assert read_quantity("20 K", "tg", "K", bare="C") == 20


@pytest.mark.parametrize(
    ("text", "unit", "message"),
    [
        ("200 MPa", "K", "MPa is not a unit of it. Use K, °C, °F"),
        ("200 zorks", "g/cm³", "not a known unit. Use g/cm3, kg/m3"),
        ("3 MPa", None, "stored without a unit"),
        ("hot", "K", "not one number"),
        ("1,300 K", "K", "decimals or thousands"),
        ("100-120 C", "K", "more than a number"),
    ],
)
def test_errors_name_what_fits(text, unit, message):
    with pytest.raises(UnipolyError, match=message):
        read_quantity(text, "x", unit)

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly_store.reading.cells.numbers import AMBIGUOUS, NOT_A_NUMBER, CellError, Figure, mark_evidence, parse_cell

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)


@pytest.mark.parametrize(
    ("cell", "value"),
    {
        "+5": 5, ".5": 0.5, "5.": 5, "−60": -60, "– 60": -60, "-60,5": -60.5, "１０５": 105, "'105": 105,
        "1.0E+15": 1e15, "1,5e−3": 1.5e-3, "2×10^15": 2e15, "2 x 10^(-3)": 2e-3, "2·10¹⁵": 2e15, "2*10**3": 2e3,
        "2,5 × 10⁻³": 2.5e-3, "10^15": 1e15, "10¹⁵": 1e15, "10^2.5": 10**2.5, "3 x 10-4": 3e-4, "1.2x1015": 1.2e15,
        "1,234.5": 1234.5, "1.234,5": 1234.5, "1,234,567": 1234567, "1.234.567": 1234567, "12\u202f345": 12345,
        "1'234": 1234, "120 000": 120000, "0,965": 0.965, "1,234e3": 1234,
    }.items(),
)  # fmt: skip
def test_single_numbers(cell, value):
    assert parse_cell(cell) == Figure(pytest.approx(value))


@pytest.mark.parametrize(
    ("cell", "low", "high"),
    [
        *[(f"130{link}136", 130, 136) for link in ("-", " - ", "–", " to ", "~", "～", "..", "…", " -- ")],
        ("-60--50", -60, -50), ("−60 – −50", -60, -50), ("-50 to -60", -60, -50), ("-10 - 5", -10, 5),
        ("-10-20", -10, 20), ("1e-5-2e-5", 1e-5, 2e-5), ("10^15-10^17", 1e15, 1e17), ("1-5 × 10^15", 1e15, 5e15),
        ("(1–5)×10³", 1e3, 5e3), ("1,04-1,06", 1.04, 1.06),
    ],
)  # fmt: skip
def test_ranges(cell, low, high):
    assert parse_cell(cell) == Figure(pytest.approx(low), pytest.approx(high), qualifier="range")


@pytest.mark.parametrize(
    ("cell", "qualifier"),
    {
        ">300": ">", "＞ 300": ">", "≥300": ">=", "=>300": ">=", "<300": "<", "≤ 300": "<=", "above 300": ">",
        "up to 300": "<=", "300+": ">=", "300 or more": ">=", "> ca. 300": ">", "~>300": ">", "ca. 300": "~",
        "ca.300": "~", "≈300": "~", "approx. 300": "~", "About 300": "~", "300?": "~", "300 (min)": ">=",
        "300 max": "<=", "300 (approx.)": "~",
    }.items(),
)  # fmt: skip
def test_qualifiers(cell, qualifier):
    assert parse_cell(cell) == Figure(300, qualifier=qualifier)


@pytest.mark.parametrize(
    ("cell", "value", "error"),
    [
        ("105 ± 2", 105, 2), ("105+/-2", 105, 2), ("105 +- 2", 105, 2), ("-60,5±0,5", -60.5, 0.5),
        ("1.05(2)", 1.05, 0.02), ("(1.2 ± 0.1)×10^5", 1.2e5, 1e4), ("1.2 ± 0.1 × 10^5", 1.2e5, 1e4),
        ("0.5 ± 1e-3", 0.5, 1e-3), ("105 (± 2)", 105, 2),
    ],
)  # fmt: skip
def test_errors(cell, value, error):
    assert parse_cell(cell) == Figure(pytest.approx(value), error=pytest.approx(error))


@pytest.mark.parametrize(
    ("cell", "unit", "notes"),
    [
        ("105 °C", "°C", ()), ("105℃", "°C", ()), ("105K", "K", ()), ("105 (DSC)", None, ("DSC",)),
        ("105 °C (DSC) [12]", "°C", ("DSC", "12")), ("105 g/cm³ at 25 °C", "g/cm^3", ("25 °C",)),
        ("105 W/(m K)", "W/(m K)", ()), ("105*", None, ("*",)), ("105 eV", "eV", ()), ("105 °C - 110 °C", "°C", ()),
        ("105 ± 2 K", "K", ()), ("105 @ 25C", None, ("25C",)), ("105ᵃ", None, ("a",)), ("105 1/K", "1/K", ()),
    ],
)  # fmt: skip
def test_units_and_notes(cell, unit, notes):
    figure = parse_cell(cell)
    assert (figure.value, figure.unit, figure.notes) == (105, unit, notes)


@pytest.mark.parametrize(
    "cell",
    ["100, 105", "100; 105", "100/105", "100 105", "100 and 105", "1,2,3", "(40)", "40-", "10-5", "-60-50", "1-5e15",
     "5.0 ± 1×10^-3", "100 °C - 400 K", "100 °C, 105 °C"],
)  # fmt: skip
def test_two_readings_are_refused(cell):
    with pytest.raises(CellError) as caught:
        parse_cell(cell)
    assert caught.value.cause == AMBIGUOUS


@pytest.mark.parametrize(
    "cell",
    ["amorphous", "inf", "1e999", "10^999", "#DIV/0!", "2027-05-01", "01.05.2027", "1-May", "--5", "105²", "9" * 500],
)
def test_what_is_not_a_number(cell):
    with pytest.raises(CellError) as caught:
        parse_cell(cell)
    assert caught.value.cause == NOT_A_NUMBER


def test_evidence_of_decimal_marks():
    cells = ("1,234", "1.234", "0,234", "12.5", "1.234,5", "1,234,567", "12", "105 (ref. 3,4)")
    evidence = [{"?,"}, {"?."}, {","}, {"."}, {"group.", ","}, {"group,", "."}, set(), set()]
    assert [mark_evidence(cell) for cell in cells] == evidence


@seeded
@given(st.integers(-(10**9), 10**9), st.sampled_from([1, 2, 4]), st.sampled_from([",.", ".,", "'.", "_.", "_,"]))
def test_any_locale_gives_the_number(digits, places, marks):
    number = digits / 10**places
    text = f"{number:,.{places}f}".translate(str.maketrans(",.", marks)).replace("_", "").replace("-", "−")
    assert parse_cell(text).value == parse_cell(text, True).value == number


@seeded
@given(st.integers(100, 999), st.integers(-30, 30), st.sampled_from(["e{}", "×10^{}", " x 10^({})", "·10{}"]))
def test_any_power_of_ten(digits, power, form):
    exponent = str(power).translate(str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")) if "·" in form else power
    assert parse_cell(f"{digits / 100}{form.format(exponent)}").value == pytest.approx(
        digits / 100 * 10.0**power, abs=0, rel=1e-12
    )


@settings(seeded, max_examples=1000)
@given(st.text("0123456789.,-+ ±~<>()[]^ex×'⁵°C/%", max_size=14) | st.text(max_size=8), st.booleans())
def test_any_text_gives_a_finite_figure_or_a_cause(cell, grouped):
    try:
        figure = parse_cell(cell, grouped)
    except CellError as error:
        assert error.cause in (AMBIGUOUS, NOT_A_NUMBER)
    else:
        assert math.isfinite(figure.value)
        assert figure.high is None or figure.high >= figure.value

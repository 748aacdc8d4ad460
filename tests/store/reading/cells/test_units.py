import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly_store.reading.cells.units import conversion, is_unit

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)

# Stored unit: (value there, spellings of a unit), for a given value of 2.
SPELLINGS = [
    ("K", 275.15, ["C", "c", "°C", "ºC", "℃", "˚C", "oC", "degC", "deg C", "deg. C", "Celsius", "degrees C",
     "° C", "⁰C"]),
    ("K", 256.4833333, ["F", "°F", "℉", "deg F", "Fahrenheit"]),
    ("K", 2, ["K", "k", "°K", "Kelvin"]),
    ("g/cm³", 2, ["g/cm3", "g/cm^3", "g/cm**3", "g/cc", "G/CM3", "g cm-3", "g·cm⁻³", "g.cm-3", "gcm-3",
     "g/mL", "kg/L"]),
    ("g/cm³", 2, ["kg/dm3", "g per cm3", "g/㎤", "Mg/m3", "gm/cc", "g / cm 3"]),
    ("g/cm³", 0.002, ["kg/m3", "kg/m³", "KG/M³", "kg m^-3", "g/L", "mg/cm3"]),
    ("g/cm³", 55.359809, ["lb/in3"]),
    ("Ω·cm", 2, ["ohm*cm", "ohm cm", "Ohm-cm", "ohm.cm", "Ωcm", "Ω⋅cm", "OHM*CM", "ohms cm", "ohmcm",
     "ω·cm", "ohm x cm"]),
    ("Ω·cm", 200, ["ohm*m", "Ω·m", "Ωm", "ohm-m", "ohm meter"]),
    ("Ω·cm", 2e6, ["MΩ·cm"]),
    ("Ω·cm", 2e-3, ["mΩ·cm"]),
    ("Ω·cm", 2e15, ["10^15 ohm cm", "×10¹⁵ Ω·cm", "1e15 ohm*cm"]),
    ("Ω·cm", 100, ["log10(ohm cm)", "log Ω·cm"]),
    ("Ω·cm", 1e4, ["log10(ohm*m)"]),
    ("log10(S/cm)", 0, ["log10(S/m)"]),
    ("W/(m·K)", 2, ["W/m K", "W/mK", "W/m/K", "W/m-K", "W m-1 K-1", "Wm-1K-1", "W·m⁻¹·K⁻¹", "w/m k", "W/m°C", "W/M K"]),
    ("J/kg/K", 2000, ["J/g K", "J/(g·°C)", "J/gK", "kJ/kg.K"]),
    ("1/K", 2e-6, ["ppm/°C", "10^-6/K", "µm/m/K", "10⁻⁶ K⁻¹"]),
    ("MPa", 2000, ["GPa", "gpa", "GPA", "kN/mm2"]),
    ("MPa", 2, ["mpa", "MPA", "N/mm²"]),
    ("Pa s", 0.002, ["mPa·s", "mPas", "cP", "mpa s"]),
    ("S/m", 200, ["S/cm", "s/cm", "S cm-1", "Scm-1"]),
    ("m2/s", 2e-4, ["cm2/s", "CM2/S"]),
    ("Pa^0.5", 2000, ["MPa^0.5", "MPa1/2", "MPa^(1/2)", "MPa½"]),
    ("%", 2, ["wt%", "percent", "wt.%"]),
    ("%", 200, ["-", "fraction"]),
    ("mmol/g", 2, ["meq/g"]),
    ("Barrer", 2e10, ["cm3(STP) cm/(cm2 s cmHg)"]),
    ("mol m/(m2 s Pa)", 6.693e-16, ["Barrer", "barrer"]),
    ("Shore D", 2, ["shore d", "ShoreD"]),
]  # fmt: skip


@pytest.mark.parametrize(("stored", "value", "unit"), [(s, v, unit) for s, v, units in SPELLINGS for unit in units])
def test_spellings(stored, value, unit):
    assert conversion(unit, stored).value(2) == pytest.approx(value, rel=1e-4, abs=0)


@pytest.mark.parametrize(
    ("source", "target"),
    [("MPa", "K"), ("ohm/cm", "Ω·cm"), ("ohm/sq", "Ω·cm"), ("deg", "%"), ("mol%", "%"), ("Shore A", "Shore D"),
     ("kJ/m2", "J/m"), ("S/cm", "log10(S/cm)"), ("MOHM CM", "Ω·cm"), ("mK", "K"), ("°", "K"), ("K^2", "K")],
)  # fmt: skip
def test_what_does_not_convert(source, target):
    assert conversion(source, target) is None


@pytest.mark.parametrize("word", ["DSC", "MD", "air", "PS", "calc", "mean", "a", "5%"])
def test_words_that_pint_might_take_are_no_units(word):
    assert not is_unit(word)


def test_a_difference_of_temperatures_has_no_offset():
    assert conversion("°F", "K", True).value(9) == 5
    assert conversion("°F", "K").error(9, 212) == 5


@seeded
@given(st.integers(-27000, 100000))
def test_celsius_and_kelvin_give_the_same_float(hundredths):
    assert conversion("°C", "K").value(hundredths / 100) == (hundredths + 27315) / 100


@seeded
@given(st.sampled_from([entry for entry in SPELLINGS if "log" not in str(entry)]), st.floats(1, 1e6), st.data())
def test_there_and_back(entry, number, data):
    stored, unit = entry[0], data.draw(st.sampled_from(entry[2]))
    assert conversion(stored, unit).value(conversion(unit, stored).value(number)) == pytest.approx(number)


@seeded
@given(st.lists(st.sampled_from([*"/()·^-123 .%°CFKSm", "cm", "g", "ohm", "log ", "10", "Pa", "Å"]), max_size=7))
def test_any_text_converts_to_itself(parts):
    unit = "".join(parts)
    converter = conversion(unit, unit)
    assert converter.value(3.5) == 3.5
    assert conversion(unit, "K") is None or conversion(unit, "g/cm3") is None

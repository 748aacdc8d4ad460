import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly_store.reading.cells.units import conversion, is_unit

# A spelling, another unit, and the size of the first in the second.
SIZES = [
    ("MN/m2", "Pa", 1e6), ("MN m-2", "Pa", 1e6), ("GN/m²", "Pa", 1e9), ("MPa", "Pa", 1e6), ("kPa", "Pa", 1e3),
    ("N/mm2", "Pa", 1e6), ("mN/m", "N/m", 1e-3), ("mPa·s", "Pa s", 1e-3), ("Pa·s", "cP", 1e3), ("MJ/m3", "Pa", 1e6),
    ("mJ/m2", "N/m", 1e-3), ("MΩ·cm", "ohm cm", 1e6), ("mΩ·cm", "ohm cm", 1e-3), ("Mohm cm", "ohm cm", 1e6),
    ("mOhm m", "ohm cm", 0.1), ("GΩ·m", "ohm cm", 1e11), ("S/cm", "S/m", 100), ("mS/cm", "S/cm", 1e-3),
    ("mS cm⁻¹", "S/cm", 1e-3), ("µS/cm", "S/cm", 1e-6), ("MS/m", "S/cm", 1e4), ("mS/m", "S/cm", 1e-5),
    ("MV/m", "kV/mm", 1), ("mV/K", "V/K", 1e-3), ("mW/(m·K)", "W/m/K", 1e-3), ("meV", "eV", 1e-3), ("MHz", "Hz", 1e6),
    ("mHz", "Hz", 1e-3), ("Mg/m3", "g/cm3", 1), ("mg/mL", "g/L", 1), ("mmol/g", "mol/kg", 1), ("mbar", "Pa", 100),
    ("M", "mol/L", 1), ("mM", "mol/L", 1e-3), ("µM", "M", 1e-6), ("molal", "mol/kg", 1), ("mol kg-1", "molal", 1),
    ("s-1", "1/s", 1), ("rad/s", "Hz", 1 / math.tau), ("rpm", "Hz", 1 / 60), ("rpm", "rad/s", math.tau / 60),
    ("°C/min", "K/min", 1), ("K/s", "K/min", 60), ("kg/mol", "g/mol", 1e3), ("kDa", "g/mol", 1e3), ("MDa", "kDa", 1e3),
    ("µm", "m", 1e-6), ("nm", "µm", 1e-3), ("mm", "µm", 1e3), ("Torr", "Pa", 133.322), ("mTorr", "Pa", 0.133322),
    ("bar", "MPa", 0.1), ("%RH", "%", 1), ("wt%", "%", 1), ("mole %", "mol%", 1), ("% v/v", "vol%", 1),
    ("phr", "PHR", 1), ("ms", "s", 1e-3), ("mC/m2", "mC/m²", 1),
]  # fmt: skip
# Both of each pair are in use, so that here, in a unit that is otherwise in its right case, the letter decides.
TWINS = ("mΩ", "MΩ", "mOhm", "MOhm", "Mohm", "mHz", "MHz", "meV", "MeV", "mJ/m2", "MJ/m2", "mS/m", "MS/m")


@pytest.mark.parametrize(("unit", "other", "size"), SIZES)
def test_sizes(unit, other, size):
    assert is_unit(unit) or unit == "mC/m2"
    assert conversion(unit, other).value(1) == pytest.approx(size, rel=1e-5, abs=0)


@settings(derandomize=True, deadline=None, database=None, max_examples=500)
@given(st.sampled_from(SIZES), st.integers(0, 511) | st.sampled_from([str.upper, str.lower, str.title]))
def test_no_spelling_changes_size_with_letter_case(entry, change):
    unit, other, size = entry
    if callable(change):
        recased = change(unit)
    else:
        recased = "".join(letter.swapcase() if change >> at & 1 else letter for at, letter in enumerate(unit))
    is_twin = recased[0] != unit[0] and recased.startswith(TWINS)
    converter = conversion(recased, other)
    assert is_twin or converter is None or converter.value(1) == pytest.approx(size, rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("unit", "other"),
    [("mM", "mm"), ("nM", "nm"), ("M", "m"), ("Nm", "nm"), ("pA", "Pa"), ("mPa", "MPa"), ("MPa·s", "Pa s"),
     ("MS/cm", "S/cm"), ("mohm cm", "ohm cm"), ("mhz", "Hz"), ("MC/m2", "mC/m2"), ("rad/s", "1/s"), ("phr", "%"),
     ("vol%", "wt%"), ("S/cm", "s/km")],
)  # fmt: skip
def test_what_is_in_doubt_or_another_thing_is_refused(unit, other):
    assert conversion(unit, other) is None

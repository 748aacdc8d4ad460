"""A value that a user types in an option, such as "200 C", in its property's stored unit."""

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.numbers import CellError, mark_evidence, parse_cell
from unipoly_store.reading.cells.text import shorten
from unipoly_store.reading.cells.units import conversion, is_unit
from unipoly_store.schemas.differences import is_difference

# What an error offers, of which it names those that convert.
_USUAL = (
    "K, °C, °F, g/cm3, kg/m3, g/mL, Pa, kPa, MPa, GPa, bar, atm, psi, S/cm, mS/cm, S/m, ohm cm, ohm m, %, ppm, g/mol, "
    "kg/mol, kDa, eV, J, J/g, kJ/kg, J/mol, kJ/mol, kcal/mol, J/g/K, J/kg/K, W/m/K, 1/K, ppm/K, Pa s, mPa s, cP, mN/m, "
    "N/m, kJ/m2, J/m, barrer, cm2/s, m2/s, nm, µm, mm, s, min, h, Hz, kHz, K/min, K/s, mol/L, mol/kg, kV/mm, MV/m, deg"
)


def read_quantity(
    text: str, name: str, unit: str | None, *, difference: bool = False, bare: str | None = None
) -> float:
    """The number in ``text``, in the ``unit`` that ``name`` is stored in.

    A number without a unit is in ``bare``, or else in the stored unit. A ``difference`` takes no offset, and neither
    does a property that is one by its name.

    >>> read_quantity("200°C", "tg", "K"), read_quantity("5 C", "tg", "K", difference=True)
    (473.15, 5.0)
    """
    number, given = split_quantity(text, name)
    given = bare if given is None else given
    if given is None:
        return number
    converter = None if unit is None else conversion(given, unit, difference or is_difference(name))
    if converter is None or (difference and converter.from_log):
        cause = f"{given} is not a unit of it" if is_unit(given) else f"{shorten(given)} is not a known unit"
        raise UnipolyError(f"{shorten(text)} cannot be a value of {name}: {cause}. {_advice(unit)}")
    return converter.value(number)


def split_quantity(text: str, name: str) -> tuple[float, str | None]:
    """The one number in ``text``, and its unit as typed. ``name`` is for the error."""
    text = text.strip()
    try:
        figure = parse_cell(text)
    except CellError as error:
        raise UnipolyError(f"{name}: {shorten(text)} is not one number. Write it as in 1.3, 1e-4 or 200 C.") from error
    if "?," in mark_evidence(text):
        raise UnipolyError(f"{name}: the comma in {shorten(text)} may mark decimals or thousands. Write it without.")
    if figure.qualifier or figure.error is not None or figure.notes:
        raise UnipolyError(f"{name}: {shorten(text)} says more than a number and its unit. Give only those.")
    return figure.value, figure.unit


def _advice(unit: str | None) -> str:
    if unit is None:
        return "It is stored without a unit, so give the number alone."
    fitting = [each for each in _USUAL.split(", ") if conversion(each, unit)] or [unit]
    return f"Use {', '.join(fitting)}, or the number alone{f' for {unit}' if unit else ''}."

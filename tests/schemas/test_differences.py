import pytest

from unipoly_store.reading.cells.text import snake_case
from unipoly_store.schemas.differences import is_difference
from unipoly_store.schemas.properties import BUILTIN

DIFFERENCES = """
ΔT; ∆Tg; delta_t; DeltaT; dT; Tg delta; Tg std; std Tg; Tg SD; Tg stdev; Standard deviation of melting point; Tg error;
Tg err; Tg uncertainty; σ Tg; Tg MAE; RMSE; Tg CI95; Td at 5% loss std; Tg error upper; Tg width; Peak half-width; FWHM;
Tg range; Processing window; Transition breadth; Tg shift; Max shift; Melting point depression; Drop in melting point;
Temperature rise; Change in Tg; Tg increase; Supercooling; Degree of undercooling; super-cooling; Thermal hysteresis;
Tm - Tc; T-Tg; Tm minus Tg; Tg difference; Temperature offset; WLF C2; Deviation from Fox; tan δ peak width
"""
TEMPERATURES = """
Tc; Tcc; T5; HDT; LCST; Vicat softening point; Tg (tan δ); tan delta peak temperature; DTG peak; Tg onset; Tm offset;
Phase change temperature; Temperature of colour change; T at modulus drop; Drop point; Reduction temperature; Tg max;
Melting range start; Tg range min; Tg CI lower; Service temperature range; Standard temperature; Tg predicted; Tg DSC;
Supercooling point; Order-disorder temperature; Brittle point at minus 40; Tg/Tm; Temperature
"""


@pytest.mark.parametrize(("headers", "expected"), [(DIFFERENCES, True), (TEMPERATURES, False)], ids=["spans", "points"])
def test_headers_as_people_write_them(headers, expected):
    assert [header for header in headers.split(";") if is_difference(snake_case(header)) != expected] == []


def test_no_built_in_property_is_a_difference():
    assert not any(is_difference(name) for entry in BUILTIN.values() for name in (entry.name, *entry.aliases))

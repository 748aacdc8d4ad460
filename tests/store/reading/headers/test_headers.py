import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly_store.reading.cells.units import conversion
from unipoly_store.reading.headers.parsing import Header, parse_header
from unipoly_store.reading.headers.vocabulary import usual_role


@pytest.mark.parametrize(
    "header",
    ["Tg (°C)", "Tg[C]", "TG (°c)", "Tg/°C", "Tg / ℃", "Tg, °C", "Tg in C", "Tg °C", "Tg°C", "tg_c",
     "Tg_degC", "T_g (C)",
     "Tg（°C）", "Tg\n(°C)", "Tg (in °C)", "Glass transition temperature (°C)", "Glass Transition Temp. [deg C]",
     "GlassTransitionTemperature (C)", "Glass transition temperature, Tg (°C)", "Glass transition temperature (Tg, °C)",
     "Glass transition (Tg) [°C]", "Mean Tg (°C)", "tg_celsius", "Tg/(°C)", "T<sub>g</sub> (°C)", "$T_g$ (°C)",
     "Tg (°C)*", "Tg (°C)ᵃ", "Tgᵃ (°C)", "T_{g} (°C)", "Tg-C", "Tg ± SD (°C)"],
)  # fmt: skip
def test_spellings_of_one_header(header):
    assert parse_header(header) == Header("tg", "°C")


@pytest.mark.parametrize(
    ("header", "name", "unit"),
    [
        ("density_g_cm3", "density", "g/cm3"), ("density_kg_per_m3", "density", "kg/m3"),
        ("Density, g/cm3", "density", "g/cm3"), ("Density / g cm-3", "density", "g/cm3"),
        ("Density g/cm3", "density", "g/cm3"), ("resistivity_ohm_cm", "resistivity", "ohm cm"),
        ("Density (ρ) [g/cm3]", "density", "g/cm3"), ("Decomposition temperature (Td5%, K)", "td", "K"),
        ("Melting point (K)", "tm", "K"), ("T_m", "tm", None), ("Young's Modulus (MPa)", "youngs_modulus", "MPa"),
        ("modulus_gpa", "modulus", "GPa"), ("Tc (°C)", "tc", "°C"), ("Tc_K", "tc", "K"), ("T_c", "t_c", None),
        ("k (W/(m·K))", "k", "W/m/K"), ("Cp_min", "cp_min", None), ("n_mol", "n_mol", None), ("E_g", "e_g", None),
        ("Mw/Mn", "mw_mn", None), ("E' (GPa)", "e_prime", "GPa"), ("E'' (GPa)", "e_double_prime", "GPa"),
        ("ΔHm (J/g)", "delta_hm", "J/g"), ("Hardness (Shore D)", "hardness", "Shore D"), ("Yield %", "yield", "%"),
        ("Tg (predicted) [K]", "tg_predicted", "K"), ("Tg error (K)", "tg_error", "K"), ("ΔTg (K)", "delta_tg", "K"),
        ("Surface resistivity (ohm/sq)", "surface_resistivity", "ohm/sq"), ("logP", "logp", None),
        ("Crosslink density (mol/m3)", "crosslink_density", "mol/m3"), ("Tg (K) (K)", "tg", "K"),
        ("Modulus at 25 °C", "modulus_at_25_c", None), ("Char yield at 800 C (%)", "char_yield_at_800_c", "%"),
        ("Half time (min)", "half_time", "min"), ("Tg (min)", "tg_min", None), ("Modulus (dry)", "modulus_dry", None),
        ("Permeability (CO2) (Barrer)", "permeability_co2", "Barrer"),
        ("Permeability (O2, Barrer)", "permeability_o2", "Barrer"),
        ("Permeability (N2)", "permeability_n2", None), ("Area (m2)", "area", "m2"),
        ("Strength (TD, MPa)", "strength_td", "MPa"),
        ("Tensile modulus (E)", "tensile_modulus_e", None),
        ("Dielectric constant (1 kHz)", "dielectric_constant", None),
    ],
)  # fmt: skip
def test_name_and_unit(header, name, unit):
    parsed = parse_header(header)
    assert parsed.name == name
    assert parsed.unit is None if unit is None else conversion(parsed.unit, unit).value(2) == 2


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        *[(text, Header("td", "°C", conditions={"weight_loss": "5%"}))
          for text in ("Td 5% (°C)", "Td5 (C)", "Td,5% [°C]", "Td (5%, °C)", "Td5%/°C", "Td (5%) (°C)",
           "td5_c", "Td₅ (°C)")],
        ("Td (10% loss, N2) (K)", Header("td", "K", conditions={"weight_loss": "10% loss", "atmosphere": "N2"})),
        ("Tg_DSC (K)", Header("tg", "K", conditions={"method": "DSC"})),
        ("Tg (°C, DMA)", Header("tg", "°C", conditions={"method": "DMA"})),
        ("Tg (K) by DSC", Header("tg", "K", conditions={"method": "DSC"})),
        ("Tg (DSC, 10 K/min)", Header("tg", None, conditions={"method": "DSC", "heating_rate": "10 K/min"})),
        ("Density at 25 °C", Header("density", None, conditions={"temperature": "25 °C"})),
        ("Density @ 298 K (g/cc)", Header("density", "g/cc", conditions={"temperature": "298 K"})),
        *[(text, Header("resistivity", "ohm cm", log=True))
          for text in ("log10 resistivity (ohm cm)", "log(Volume resistivity) [ohm cm]", "log10(resistivity / ohm cm)",
                       "log_resistivity_ohm_cm", "Resistivity (log10) (ohm cm)")],
    ],
)  # fmt: skip
def test_conditions_and_logarithms(header, expected):
    assert parse_header(header) == expected


@pytest.mark.parametrize(
    ("role", "headers"),
    {
        "id": ["PID", "Sample ID", "SampleID", "monomer_ID", "polymer_id", "Batch", "CAS No.", "Lab code",
         "Notebook #"],
        "condition": ["temp", "T (K)", "Temperature [°C]", "Mn (kg/mol)", "Mw/Mn", "Đ", "Weight loss (%)", "DP", "Year",
                      "Molar mass", "Heating rate (K/min)", "Test method", "Mn (GPC)", "temperature_K", "Mw_g_mol",
                      "Measurement condition", "P (bar)", "mw_kda", "Measured at (°C)"],
        "name": ["Name", "Polymer name", "POLYMER"],
        "class": ["Polymer Class", "polymer_type", "Family"],
        "synthesis": ["monomer_1", "Monomer A", "Polymerization method", "Catalyst"],
        None: ["Tc", "Crystallization Temperature (K)", "Monomer conversion", "Amino acid", "Poisson ratio", "Void"],
    }.items(),
)  # fmt: skip
def test_usual_roles(role, headers):
    assert {header: usual_role(header) for header in headers} == dict.fromkeys(headers, role)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.text(max_size=12) | st.text("Tgd5%()[]/, _°CKlog΢ς", max_size=16))
def test_any_header_gives_an_identifier(text):
    assert all(letter.isalnum() or letter == "_" for letter in parse_header(text).name)

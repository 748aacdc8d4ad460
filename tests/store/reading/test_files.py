import subprocess
import sys

import pytest

from unipoly.errors import UnipolyError
from unipoly_store.reading.files import plan_files
from unipoly_store.reading.rows import ColumnPlan, Reading
from unipoly_store.schemas.properties import Property

MODULUS = {"modulus": Property("modulus", "MPa")}


def column(header, *cells, extra=""):
    """A one-property table."""
    return f"smiles;{header}{extra and ';' + extra}\n" + "".join(f"{{PP}};{cell}\n" for cell in cells)


def long_table(*rows):
    return "smiles;property;value;unit\n" + "".join(f"{{PP}};{row}\n" for row in rows)


def numbers(found):
    return [value for _, value in found]


def test_a_reading_keeps_what_was_typed(plan):
    text = "Name;SMILES;Sample ID;Temperature (°C);Td 5% (°F);Notes\nPP;{PP};7;25;ca. 752 ± 9 (N2);dusty\n"
    (row,) = plan(text).rows()
    conditions = {"sample_id": "7", "temperature": "25 °C", "weight_loss": "5%", "atmosphere": "N2"}
    setting = (
        ("atmosphere", None, None, "nitrogen"),
        ("temperature", 298.15, "K", None),
        ("weight_loss", 5, "%", None),
    )
    assert row.readings == [Reading("td", 673.15, "~", "ca. 752 ± 9 (N2)", "°F", 5, conditions, setting)]
    assert (row.names, row.metadata["notes"], row.synthesis) == (("PP",), "dusty", {})


def test_a_dry_run_describes_every_column(plan):
    read = plan("PID,smiles,Tg,Tg std,colour\nP1,{PP},-10,2,white\n")
    assert read.columns == [
        ColumnPlan("PID", "id", "pid"),
        ColumnPlan("smiles", "smiles"),
        ColumnPlan("Tg", "property", "tg", "°C (inferred from the PID column)", "stored in K"),
        ColumnPlan("Tg std", "error", note="of Tg"),
        ColumnPlan("colour", "metadata", "colour"),
    ]
    assert read.units_read == {"tg": "°C (inferred from the PID column)"}


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Modulus (MPa)", ["1,234", "950"], ["ambiguous number", 950]),
        ("Modulus (MPa)", ["1,234", "95,5"], [1.234, 95.5]),
        ("Modulus (MPa)", ["1,234", "95.5"], [1234, 95.5]),
        ("Modulus (MPa)", ["1,234", "95.5", "95,5"], ["ambiguous number", 95.5, 95.5]),
        ("Modulus (MPa)", ["1.234", "950"], [1.234, 950]),
        ("Modulus (MPa)", ["1.234", "95,5"], ["ambiguous number", 95.5]),
        ("Modulus (MPa)", ["1.234", "1.095,5"], [1234, 1095.5]),
        ("Modulus (MPa)", ["950-1,050"], [1000]),
        ("Density (g/cm3)", ["1,050"], [1.05]),
        ("Density (kg/m3)", ["1,050"], [1.05]),
        ("Density (g/cm3)", ["1.050", "0,9"], [1.05, 0.9]),
        ("Tg (°C)", ["1,234"], ["ambiguous number"]),
    ],
)
def test_decimal_commas_and_thousands(values, header, cells, expected):
    assert numbers(values(column(header, *cells))) == expected


def test_other_columns_show_the_decimal_mark(values):
    assert numbers(values(column("Modulus (GPa)", "1,234;-60,5", extra="Tg (C)"))) == [1.234, 212.65]


@pytest.mark.parametrize(
    ("header", "cell"),
    [("Tg (K)", "-40"), ("Tg (K)", "0"), ("Tg (C)", "-300"), ("Tm (K)", "9999"), ("Density (g/cm3)", "1050"),
     ("Density (kg/m3)", "1.05"), ("Resistivity (ohm cm)", "0"), ("Modulus (MPa)", "-999"), ("Tc (K)", "-5"),
     ("Tc (°C)", "-300"), ("Tg (K)", "-10 to 300"), ("log resistivity (ohm cm)", "1e15")],
)  # fmt: skip
def test_impossible_values(values, header, cell):
    assert numbers(values(column(header, cell))) == ["impossible value"]


def test_missing_markers_are_neither_values_nor_rejects(values):
    assert values(column("Tg (K)", "", "n/a", "N.D.", "—", "NaN", "#N/A", "263")) == [("tg", 263)]


@pytest.mark.parametrize("header", ["(10¹⁵ Ω·cm)", "(ohm cm) (x10^15)", "×10^15 (ohm cm)", "(×10^13, ohm m)"])
def test_a_power_of_ten_in_the_header(values, header):
    assert values(column(f"Resistivity {header}", 2)) == [("resistivity", 2e15)]


def test_units_that_convert_only_to_themselves(values):
    assert numbers(values(column("Hardness", "70 Shore D", "60 shore D", "50 Shore A"))) == [70, 60, "wrong unit"]


def test_logarithmic_properties(plan, values):
    assert numbers(values(column("Resistivity (ohm m)", "1e13 - 1e15"))) == [1e16]
    assert numbers(values(column("log10 resistivity (ohm m)", "14", "-2", "13-15"))) == [1e16, 1, 1e16]
    text = column("Conductivity (S/cm)", "1e-6 to 1e-4", "0")
    assert numbers(values(text, log=["conductivity"])) == [1e-5, "impossible value"]
    assert plan(text, log=["conductivity"]).properties == {"conductivity": Property("conductivity", "S/cm", log=True)}


@pytest.mark.parametrize(
    ("header", "cells", "first"),
    [
        ("Tg", [-60, 20, 99, *[150] * 27], 213.15),
        ("Tg", ["-60", "20", "99", "-999"], 213.15),
        ("Density", [1.05, 0.9], 1.05),
        ("Density", [1050, 900], 1.05),
        ("Density", ["1,050"], 1.05),
    ],
)
def test_a_unit_is_inferred_where_one_reading_is_plausible(plan, header, cells, first):
    read = plan(column(header, *cells))
    assert next(read.rows()).readings[0].value == first
    assert "inferred" in read.units_read[header.lower()]


@pytest.mark.parametrize(
    "text",
    [
        column("Tg", 385, 225),
        column("Tg", -60, 20, 150),
        column("Tg", -60, 20, 99, *[150] * 28),
        column("Tg", -60, 20, 99, 700),
        column("Tg", "373;P1", "650;P2", extra="PID"),
        column("Tg", "100 °C", 105),
        column("Tg (Rankine)", -60, 20, 99),
        column("Tg (MPa)", 100),
        column("Tg (K) (°C)", 200),
        column("Tg (K)", "30;C", extra="Unit"),
        column("Resistivity (×10^15)", 2),
        column("Density", 1.05, 1050),
        column("Density", 65),
        column("Resistivity", "1e15"),
        column("log10 resistivity", 15),
        column("Modulus", 3),
        column("Modulus (J/g)", 3),
        column("Modulus", "3 J/g"),
        column("Strength", "3 MPa", 4),
        long_table("Tg;100;C", "Tg;105;"),
        long_table("modulus;3;K"),
    ],
)
def test_otherwise_the_user_is_asked(plan, text):
    with pytest.raises(UnipolyError, match="--unit"):
        plan(text, known=MODULUS)


def test_units_in_cells_win_and_an_odd_one_costs_its_cell(values):
    found = values(column("Tg (K)", 373, "100 °C", "212 (°F)", "5 MPa", "100 dec"))
    assert numbers(found) == [373, 373.15, 373.15, "wrong unit", "unknown unit"]


def test_the_unit_option(plan, values, caplog):
    assert numbers(values(column("Tg", 100, "300 K"), units={"Tg": "C"})) == [373.15, 300]
    assert numbers(values(long_table("Tg;100;", "Tg;300;K"), units={"tg": "C"})) == [373.15, 300]
    assert not caplog.text
    assert numbers(values(long_table("Tg;100;K"), units={"tg": "C"})) == [373.15]
    assert numbers(values(column("Tg (K)", 100), units={"tg": "C"})) == [373.15]
    assert "Tg (K) says K, but is read in °C" in caplog.text
    assert plan(column("Tg", 100), units={"tg": "C", "tm": "C"}, columns={"x": "y"}).used_options == {"tg"}


def test_a_unit_given_for_one_file_spares_another_that_states_its_own(tmp_path):
    paths = [tmp_path / "stated.csv", tmp_path / "bare.csv"]
    paths[0].write_text("smiles,Tg (K)\n*CC*,195\n")
    paths[1].write_text("smiles,Tg\n*CC*,-78\n")
    plans = plan_files(paths, columns={}, units={"tg": "C"}, known={})
    assert [next(plan.rows()).readings[0].value for plan in plans] == [195, 195.15]


def test_a_stray_unit_costs_its_cell_on_every_ingest(plan, values):
    text = column("Haze", *range(1, 12), "3 h")
    assert numbers(values(text, known=plan(text).properties)) == [*range(1, 12), "wrong unit"]


def test_a_custom_property_keeps_its_first_unit(plan, values):
    assert plan(column("Modulus (GPa)", 3)).properties == {"modulus": Property("modulus", "GPa")}
    assert numbers(values(column("Modulus (GPa)", 3), known=MODULUS)) == [3000]
    assert numbers(values(column("Modulus", "3 GPa", "2 GPa", "500 MPa"))) == [3, 2, 0.5]
    assert plan(column("Hardness (Shore D)", 70)).properties["hardness"].unit == "Shore D"


def test_values_held_without_a_unit_are_not_given_one_silently(plan):
    text, known = column("Modulus (GPa)", 3), {"modulus": Property("modulus", None)}
    with pytest.raises(UnipolyError, match="earlier values of modulus have no unit"):
        plan(text, known=known)
    read = plan(text, known=known, units={"modulus": "MPa"})
    assert (read.properties, next(read.rows()).readings[0].value) == (MODULUS, 3000)


def test_long_tables(values):
    text = long_table(
        "Glass transition temperature;100;C", "Tg;373;K", "Tg;5;MPa", "Young's modulus;3;GPa",
         "Young's modulus;500;MPa",
        "Solubility;good;", ";5;", "Refractive index;1.5;-", "Tm (°C);160;", "Haze;3;%", "Density;;",
    )  # fmt: skip
    assert values(text, columns={"haze": "ignore"}) == [
        ("tg", 373.15), ("tg", 373), ("tg", "wrong unit"), ("youngs_modulus", 3), ("youngs_modulus", 0.5),
        ("solubility", "not a number"), (None, "no property"), ("refractive_index", 1.5), ("tm", 433.15),
    ]  # fmt: skip


def test_a_long_table_with_unusual_headers(values):
    text = "smiles,Größe,Wert,Einheit\n{PP},Glaspunkt,-10,C\n"
    columns = {"Größe": "property", "Wert": "value", "Einheit": "unit", "Glaspunkt": "tg"}
    assert values(text, columns=columns) == [("tg", 263.15)]


def test_a_property_column_beside_one_column_of_numbers(values):
    assert values("smiles,property,reading,unit\n{PP},Tg,-10,C\n{PP},Tm,438,K\n") == [("tg", 263.15), ("tm", 438)]


def test_columns_that_describe_another(plan):
    text = "smiles,Tg,Tg unit,Tg method,Tm,Unit,±,density,density_min,density_std\n{PP},-10,C,DSC,438,K,2,0.9,0.8,0.1\n"
    (row,) = plan(text).rows()
    assert [(reading.property, reading.value, reading.error, reading.conditions) for reading in row.readings] == [
        ("tg", 263.15, None, {"method": "DSC"}),
        ("tm", 438, 2, {}),
        ("density", 0.9, 0.1, {"min": "0.8"}),
    ]


def test_a_qualifier_column_makes_a_bound(plan):
    rows = plan("smiles,property,relation,value,unit\n{PP},Td,>,300,C\n{PP},Td,=,400,C\n").rows()
    assert [row.readings[0].qualifier for row in rows] == [">", None]


@pytest.mark.parametrize(
    ("name", "prop"), [("Egc.csv", "egc"), ("smi_density.csv.gz", "density"), ("Xc (2).csv", "xc")]
)
def test_a_generic_header_takes_the_file_name(values, name, prop):
    assert values(column("value", 1.5), name=name) == [(prop, 1.5)]


def test_the_column_option(plan):
    text = "A,B,C,D,E,Mn,Tg\n{PP},PP,Made by hand.,-10,4,9000,1\n"
    columns = {"a": "smiles", "B": "name", "C": "caption", "D": "Tg (°C)", "E": "condition", "Mn": "mn", "Tg": "ignore"}
    (row,) = plan(text, columns=columns).rows()
    assert (row.names, row.caption) == (("PP",), "Made by hand.")
    found = [(reading.property, reading.value, reading.conditions) for reading in row.readings]
    assert found == [("tg", 263.15, {"e": "4"}), ("mn", 9000, {"e": "4"})]


def test_no_property_takes_a_view_s_own_column_name(plan, values):
    assert values("smiles,polymer_id,rank,similarity\n{PP},1,2,0.5\n") == [("rank_value", 2), ("similarity_value", 0.5)]
    with pytest.raises(UnipolyError, match="cannot be a property's name"):
        plan(column("x", 1), columns={"x": "polymer_id"})


def test_text_and_codes_are_metadata(plan):
    read = plan("smiles,colour,position,made,soluble\n{PP},white,1-2,2027-01-02,TRUE\n{PP},3,2-1,2027-01-03,FALSE\n"
                "{PP},clear,3-1,2027-01-04,TRUE\n")  # fmt: skip
    assert not read.properties
    assert next(read.rows()).metadata == {"colour": "white", "position": "1-2", "made": "2027-01-02", "soluble": "TRUE"}


def test_structures_only_asks_for_nothing_and_keeps_every_row(plan):
    text = "name,smiles,tg\na,{PP},385\nb,nonsense,1\nc,,2\n\nd,{PP},3\n"
    rows = list(plan(text, structures_only=True).rows())
    assert [(row.structure, row.readings) for row in rows] == [(s, []) for s in ("*CC(*)C", "nonsense", "", "*CC(*)C")]


def test_a_file_in_stored_units_is_read_without_pint(tmp_path):
    path = tmp_path / "a.csv"
    path.write_text("smiles,Tg (K),Density (g/cm3)\n*CC*,195,0.95\n")
    code = (
        "import sys; from unipoly_store.reading.files import plan_file;"
        "rows = list(plan_file(sys.argv[1], columns={}, units={}, known={}).rows());"
        "print(len(rows[0].readings), 'pint' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True).split() == ["2", "False"]

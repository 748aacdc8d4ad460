import pytest

from unipoly.errors import UnipolyError

TOLUENE = "Cc1ccccc1"


def table(header, *cells):
    return f"smiles;{header};Modulus (MPa)\n" + "".join(f"{{PP}};{cell};5\n" for cell in cells)


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("Temp(C)", ["25", "298.15 K", "77 °F", "RT", "25,0"], {"temperature": (298.15, "K")}),
        ("T_K", ["300"], {"temperature": (300, "K")}),
        ("1000/T", ["4"], {"temperature": (250, "K")}),
        ("Temperature;Temperature unit", ["25;C", "298.15;K"], {"temperature": (298.15, "K")}),
        ("RH(%)", ["50", "50 %RH"], {"humidity": (50, "%")}),
        ("pressure_bar", ["2", "200 kPa"], {"pressure": (0.2, "MPa")}),
        ("Mn (g/mol)", ["52000", "52,000", "52.000", "52k", "52 kDa", "5.2e4"], {"mn": (52_000, "g/mol")}),
        ("Mn ×10⁻³", ["52"], {"mn": (52_000, "g/mol")}),
        ("Mw (10^4 g/mol)", ["5.2"], {"mw": (52_000, "g/mol")}),
        ("log Mw", ["5"], {"mw": (100_000, "g/mol")}),
        ("Mw/Mn", ["1.05", "1,05"], {"dispersity": (1.05, "")}),
        ("Heating rate", ["10 K/min", "10 °C/min", "10"], {"heating_rate": (10, "K/min")}),
        ("Method", ["DSC", "dsc", "Differential scanning calorimetry"], {"method": "DSC"}),
        ("Atmosphere", ["N2", "N₂", "under nitrogen"], {"atmosphere": "nitrogen"}),
        ("Tacticity", ["iso", "Isotactic"], {"tacticity": "isotactic"}),
        ("Solvent", ["toluene", "Toluene", "c1ccccc1C"], {"solvent": TOLUENE}),
        ("Solvent", ["Our  Mix", "our mix"], {"solvent": "our mix"}),
        ("Solvent;Solvent SMILES", ["methylbenzol;c1ccccc1C", "toluene;"], {"solvent": TOLUENE}),
        ("Gas", ["CO"], {"gas": "[C-]#[O+]"}),
        ("Gas SMILES", ["CO"], {"gas": "CO"}),
        ("Salt", ["none", "-"], {}),
        ("Salt conc.", ["0.5 M", "500 mM"], {"salt_amount": (0.5, "mol/L")}),
        ("Plasticizer;wt%", ["toluene;20"], {"additive": TOLUENE, "additive_amount": (20, "wt%")}),
        ("Solvent;volume_fraction", ["toluene;0.2"], {"solvent": TOLUENE, "concentration": (20, "vol%")}),
        ("LiTFSI (wt%)", ["20"], {"litfsi": (20, "wt%")}),
        ("Annealing time", ["2 h", "120 min"], {"annealing_time": (7200, "s")}),
        ("Conditions", ["10 K/min, N2", "Heating rate: 10 °C/min, nitrogen"], {"heating_rate": (10, "K/min"),
         "atmosphere": "nitrogen"}),
        ("Sample ID;Reference;DOI;Class;Type;Notes", ["1;Kim;10.1/x;olefin;film;dusty"], {}),
    ],
)  # fmt: skip
def test_equal_conditions_give_one_setting(settings, header, cells, expected):
    assert settings(table(header, *cells)) == [expected] * len(cells)


def test_the_other_cells_show_what_co_is(settings):
    assert settings(table("Penetrant", "CO", "CO2"))[0] == {"solvent": "[C-]#[O+]"}
    assert settings(table("Penetrant", "CO", "CCCO"))[0] == {"solvent": "CO"}


def test_a_header_and_a_cell_override_the_row(settings):
    text = "smiles;Method;Temp (K);Density at 25 °C (g/cm3);Tg (K);Tg heating rate (K/min)\n"
    assert settings(text + "{PP};PVT;300;0.9;263 (dsc);10\n") == [
        {"method": "PVT", "temperature": (298.15, "K")},
        {"method": "DSC", "temperature": (300, "K"), "heating_rate": (10, "K/min")},
    ]


def test_a_bad_cell_makes_no_replicate(plan, settings):
    text = table("Temp (°C)", "", "hot", "-400", ">100")
    assert settings(text) == [{}, *({"temperature": cell} for cell in ("hot", "-400 °c", ">100 °c"))]
    assert any("'hot'" in how for _, how in plan(text).notes)


@pytest.mark.parametrize(
    ("header", "cells", "first"),
    [
        ("Temperature", [-20, 300], (253.15, "K")),
        ("Temperature", [25, 80], (298.15, "K")),
        ("Temperature", [298.15, 323.15], (298.15, "K")),
        ("Mw", [3000, 250_000], (3000, "g/mol")),
        ("Crystallinity", [0.4, 0.6], (40, "%")),
        ("Humidity", [30, 90], (30, "%")),
    ],
)
def test_a_unit_is_inferred_where_one_reading_fits(plan, settings, header, cells, first):
    assert list(settings(table(header, *cells))[0].values()) == [first]
    assert "inferred" in dict(plan(table(header, *cells)).notes)[f"condition {header.lower()}"]


@pytest.mark.parametrize(
    ("header", "cells", "unit", "first"),
    [
        ("Temperature", [250, 300], "C", (523.15, "K")),
        ("Temperature", [4, 20, 77], "K", (4, "K")),
        ("Mn", [52, 61], "kg/mol", (52_000, "g/mol")),
        ("Pressure", [1, 2], "bar", (0.1, "MPa")),
        ("Time", [1, 2], "unknown", (1, None)),
    ],
)
def test_otherwise_it_is_asked_for(plan, settings, header, cells, unit, first):
    text, name = table(header, *cells), header.lower()
    with pytest.raises(UnipolyError, match=f"--unit {name}="):
        plan(text)
    assert settings(text, units={name: unit})[0] == {name: first}
    assert plan(text, units={name: unit}).used_options == {name}


def test_one_number_throughout_is_kept_bare(settings):
    assert settings(table("temp", *[300] * 10))[0] == {"temperature": (300, None)}


def test_a_unit_that_does_not_fit_is_refused(plan):
    with pytest.raises(UnipolyError, match="no unit of temperature"):
        plan(table("Temperature", 300), units={"temperature": "bar"})


def test_conditions_by_option(settings):
    columns = {"Wärme": "temperature", "Speed": "condition", "Lösemittel": "solvent"}
    found = settings(table("Wärme (°C);Speed (cm/min);Lösemittel", "25;5;toluene"), columns=columns)
    assert found == [{"temperature": (298.15, "K"), "speed": (50, "mm/min"), "solvent": TOLUENE}]


def test_candidates_keep_their_conditions_and_ask_for_no_property(plan):
    text, columns = "smiles;Temp (C);Speed;Tg\n{PP};25;5;380\nnonsense;;;\n", {"Speed": "condition"}
    rows = plan(text, columns=columns, structures_only=True, with_conditions=True).rows()
    assert [row.setting for row in rows] == [(("speed", 5, None, None), ("temperature", 298.15, "K", None)), ()]
    assert next(plan("smiles;Temp\n{PP};300\n", structures_only=True).rows()).setting == ()

"""One vocabulary in every command, and values with units. The values of the samples are made up."""

import json
import shutil

import duckdb
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly_store import PolymerStore, UnipolyError
from unipoly_store.schemas.properties import BUILTIN, Property
from unipoly_store.views.where import vocabulary as names
from unipoly_store.views.where.condition import Where

PS, PE, NEW, NEW_WITH_F = "*CC(*)c1ccccc1", "*CC*", "*CC(*)c1ccc(I)cc1", "*CC(*)c1ccc(OC(F)F)cc1"
PROPERTIES = BUILTIN | {
    each.name: each
    for each in (Property("delta_t", "K"), Property("cloud", "°C"), Property("uptake", "%"), Property("cte", "ppm/K"))
}
# Each unit's size and zero in the stored unit, from their definitions.
UNITS = {
    "tg": {"K": (1, 0), "C": (1, 273.15), "°C": (1, 273.15), "degC": (1, 273.15), "°F": (5 / 9, 459.67 * 5 / 9)},
    "cloud": {"K": (1, -273.15), "C": (1, 0)},
    "delta_t": {"C": (1, 0), "F": (5 / 9, 0)},
    "density": {"g/cm3": (1, 0), "g/cm³": (1, 0), "kg/m3": (1e-3, 0), "kg m^-3": (1e-3, 0), "g/mL": (1, 0)},
    "resistivity": {"ohm m": (100, 0), "Ω·cm": (1, 0)},
    "uptake": {"%": (1, 0)},
    "cte": {"ppm/K": (1, 0), "1/K": (1e6, 0), "/K": (1e6, 0)},
    "mn": {"kg/mol": (1e3, 0), "kDa": (1e3, 0)},
    "pressure": {"bar": (0.1, 0), "kPa": (1e-3, 0)},
    "time": {"min": (60, 0), "h": (3600, 0)},
}
FORMS = (
    "{name} > {low} AND {name} < {high}",
    "{low}<{name} and {high}>={name}",
    "{name} BETWEEN {low} AND {high}",
    "NOT ({name} NOT BETWEEN ({low}) AND {high}) /* 5 C */",
    'CASE WHEN "{name}" > {low} THEN coalesce({name}, 0) < {high} ELSE false END -- 3 K',
)
database = duckdb.connect().execute("CREATE MACRO celsius(kelvin) AS kelvin - 273.15")


def as_sql(where):
    vocabulary = names.Vocabulary(names.measured_names(PROPERTIES) | names.condition_names() | names.polymer_names())
    with Where(where).sql(vocabulary) as text:
        return text


def holds(where, **values):
    columns = ", ".join(f"?::DOUBLE AS {name}" for name in values)
    return database.execute(f"SELECT {as_sql(where)}\nFROM (SELECT {columns})", list(values.values())).fetchone()[0]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.data(), st.integers(-9999, 9999), st.sampled_from(["", " "]), st.sampled_from(FORMS))
def test_a_value_means_the_same_in_every_unit(data, tenths, gap, form):
    name = data.draw(st.sampled_from(list(UNITS)))
    unit, (size, zero) = data.draw(st.sampled_from(list(UNITS[name].items())))
    low, high = (f"{number / 10}{' ' if unit[0].isdigit() else gap}{unit}" for number in (tenths - 1, tenths + 1))
    where = form.format(name=name, low=low, high=high)
    found = [holds(where, **{name: (tenths + step) / 10 * size + zero}) for step in (-1.01, -0.99, 0.99, 1.01)]
    assert found == [False, True, True, False]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["tg > 200 C", "'", '"', " ", "°", "é", "5 %", "--", "/*", ")", "\n"])).map("".join))
def test_quoted_text_is_never_rewritten(text):
    start = "name = '" + text.replace("'", "''") + "' OR \"" + text.replace('"', '""') + 'x" OR tg > '
    assert as_sql(start + "0 C") == start + " '273.15'::DOUBLE "


@pytest.mark.parametrize(
    ("where", "passes", "fails"),
    [
        ("tm - tg > 50 C", 449, 451),
        ("tg < tm - 90 F", 449, 451),
        ("abs(tg - 100 C) < 5 K", 378, 379),
        ("9 F > abs(100 C - tg)", 369, 368),
        ("(tg + tm) / 2 > 200 C", 447, 446),
        ("tg > −40 °C", 234, 233),
        ("tg IN (25 C, 300 K)", 298.15, 25),
        ("tg BETWEEN 100 AND 150 C", 374, 373),
        ("tg NOT BETWEEN −40 AND 20 °C", 233, 234),
        ("tg BETWEEN 100 C AND 150", 423, 424),
        ("tg BETWEEN 300 AND tm - 50 C", 301, 299),
        ("tg IN (25, 30 C)", 298.15, 25),
        ("tg IS NOT DISTINCT FROM 25 C", 298.15, 25),
        ("tg::INT % 2 = 0 AND 1000 % tg > 1 AND 5 / tg < 1", 300, 301),
    ],
)
def test_temperatures_and_their_differences(where, passes, fails):
    assert (holds(where, tg=passes, tm=500), holds(where, tg=fails, tm=500)) == (True, False)


@pytest.mark.parametrize("where", ["celsius(tg) > cloud", "tg - 273.15 > cloud", "celsius(tg) - cloud > 1 K"])
def test_temperatures_on_two_scales_compare_once_converted(where):
    assert (holds(where, tg=300, cloud=25), holds(where, tg=300, cloud=30)) == (True, False)


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ("tg > 200 MPa", "Use K, °C, °F"),
        ("tg > 200 celcius", "'celcius' is not a known unit"),
        ("tg / tm > 200 C", "unclear what '200 C' is a value of"),
        ("tg + tm > 200 C", "which a difference"),
        ("tg - 5 K > 100 C", "which a difference"),
        ("tg - cloud > 5 K", "different units"),
        ("tg - cloud > 5", r"K and °C. Write celsius\(tg\)"),
        ("cloud < tg", r"K and °C. Write celsius\(tg\)"),
        ("tgg > 200 C", "Did you mean tg"),
    ],
)
def test_a_value_that_does_not_fit_is_refused(where, message):
    with pytest.raises(UnipolyError, match=message):
        as_sql(where)


@pytest.fixture(scope="module")
def samples(example_store, tmp_path_factory):
    store = PolymerStore(shutil.copytree(example_store.path, tmp_path_factory.mktemp("where") / "store"))
    columns = ["smiles", "Mn (kg/mol)", "Test temperature (C)", "solvent", "method", "Swelling (%)"]
    rows = [[PS, 10, 25, "toluene", "DSC", 1], [PS, 50, 60, "water", "DMA", 2], [PE, 30, 25, "water", "DSC", 4]]
    store.ingest(pd.DataFrame(rows, columns=columns), source="lab")
    return store


@pytest.mark.parametrize(
    ("where", "values"),
    [
        ("temperature = 77 F AND mn > 20 kg/mol", [4]),
        ("solvent IN ('PhMe', 'toluene') AND method = 'dsc'", [1]),
        ("celsius(tg) > 50 C AND source = 'lab' AND value > 1.5 %", [2]),
        ("value = 4 AND polymer_id IN (SELECT polymer_id FROM measurements m WHERE m.value > 3 %)", [4]),
        ("value = 4 AND polymer_id IN (SELECT polymer_id FROM polymers USING SAMPLE 100 percent)", [4]),
        ("swelling > 3 % AND kind = 'homopolymer' AND fluorine_fraction = 0", [4]),
        (
            "value = 1 AND polymer_id IN (SELECT polymer_id FROM components WHERE smiles = repeat_unit('styrene'))",
            [1],
        ),
    ],
)
def test_one_condition_serves_polymers_and_measurements(samples, where, values):
    chosen = samples.features("swelling", "descriptors", where=where, conditions="none")
    assert chosen.y.tolist() == values
    assert samples.search(where=f"property = 'swelling' AND {where}")["polymer_id"].to_pylist() == chosen.ids


def test_a_condition_may_be_called_setting(own_store):
    rows = pd.DataFrame({"smiles": [PS, PE], "Setting": ["fast", "slow"], "haze": [1, 2]})
    own_store.ingest(rows, columns={"Setting": "condition"})
    assert own_store.features("haze", "descriptors", where="setting = 'slow'").y.tolist() == [2]
    assert own_store.search(where="setting = 'fast'")["smiles"].to_pylist() == [PS]


def test_predictions_know_the_same_names_for_new_polymers(samples, caplog):
    frame = pd.DataFrame({"smiles": [PS, NEW, NEW_WITH_F, "junk", f"{PS} 50 mol% + {PE} 50 mol%"]})
    frame["Price"], frame["Bath (°C)"] = ["1.50", "10.0", "2,5", "", "on request"], [10, 20, 30, 40, 50]

    def kept(where, **options):
        rows = samples.predict(["tg", "density"], frame, where=where, keep_columns=True, **options)
        return [bath // 10 for bath in rows["Bath (°C)"].to_pylist()]

    assert kept("fluorine_fraction = 0 AND kind = 'homopolymer' AND formula LIKE 'C8%'", wide=True) == [1, 2]
    assert kept("predicted_tg > 0 C AND price < 5") == [1, 1, 3, 3]
    assert kept('value > 800 kg/m3 AND "Bath (°C)" > 300 K') == [3, 5]
    assert kept("tg > 0 C", wide=True) == [1]
    assert "The prediction is predicted_tg" in caplog.text
    assert "no number, such as 'on request'" in caplog.text


def test_a_name_that_does_not_apply_says_why_and_what_does(samples, empty_store):
    for run, message in (
        (lambda: samples.features("tg", where="predicted_tg > 1"), "predictions rest on.*measured: tg, tm"),
        (lambda: samples.search(where="in_domain"), "result of predict.*conditions: "),
        (lambda: samples.predict("tg", PS, where="source = 'lab'"), "describes a measurement.*predicted: predicted_tg"),
        (lambda: samples.predict("tg", PS, where="mn > 1 kg/mol"), "no head that is used here learned"),
        (lambda: samples.predict("tg", PS, where="predicted_density > 1"), "not predicted"),
        (lambda: samples.predict("tg", PS, where="lower > 1", wide=True), "Write predicted_tg"),
        (lambda: empty_store.predict("tg", PS, where="tg > 200 C"), "Its prediction is predicted_tg"),
    ):
        with pytest.raises(UnipolyError, match=message):
            run()
    assert empty_store.predict("tg", [NEW, NEW_WITH_F], where="fluorine_fraction > 0")["input"].to_pylist() == [
        NEW_WITH_F
    ]


def test_under_celsius_no_bare_temperature_passes_in_silence(samples, cli):
    def search(where):
        return cli("search", "--where", where, "-k", 500, "--celsius", "--format", "json", store=samples)

    noted = search("tg > 473.15")
    assert "Write 200 C or 200 K" in search("tg > 200").stderr
    assert "473.15 K, which is 200 °C" in noted.stderr
    for where in ("tg > 200 C", "celsius(tg) > 200 AND (density > 0 OR tm - tg > 5 OR true)"):
        result = search(where)
        assert (result.stdout, result.stderr) == (noted.stdout, "")
    assert min(row["tg"] for row in json.loads(noted.stdout)) > 200
    result = cli("predict", "--property", "tg", "--smiles", PS, "--where", "lower > 50", "--celsius", store=samples)
    assert "Write 50 C" in result.stderr

import shutil
import subprocess
import time

import pytest

from unipoly.errors import UnipolyError
from unipoly_store.reading.files import plan_files
from unipoly_store.reading.options import typed_option
from unipoly_store.schemas.properties import Property


@pytest.mark.parametrize("header", ["SN", "S/N", "Sr. No.", "Lfd"])
def test_a_serial_number_is_an_id(case, plan, header):
    read = plan(case("misread/serial.csv").replace("SN", header))
    assert (list(read.properties), read.columns[0].role) == (["bandgap"], "id")


def test_a_range_a_count_and_a_deviation_describe_their_value(case, plan):
    first, second = (row.readings for row in plan(case("misread/value_and_range.csv")).rows())
    assert [(each.value, each.error, each.setting) for each in first + second] == [(373, 4.1, ()), (354, None, ())]
    assert first[0].conditions == {"range": "368.0-378.0", "number_of_points": "3", "origin": "Exp"}


def test_each_deviation_finds_its_own_column(case, plan):
    row = next(plan(case("misread/exp_calc.csv")).rows())
    errors = [(each.value, each.error) for each in row.readings]
    assert errors == [(265, None), (310, 7.5), (0.9, None), (0.84, 0.004), (250, None)]
    (row,) = plan("smiles,Tg (K),Tm (K),SD of Tg,Td (K),Td max (K)\n{PP},263,438,2,600,700\n").rows()
    assert [(each.property, each.error) for each in row.readings] == [("tg", 2), ("tm", None), *[("td", None)] * 2]


def test_a_unit_at_the_end_of_a_header(plan, settings):
    text = "smiles,thickness_nm,rg_nm\n{PP},50,3\n"
    assert (settings(text), plan(text).properties) == ([{"thickness": (0.05, "µm")}], {"rg": Property("rg", "nm")})
    assert next(plan(text).rows()).readings[0].conditions == {"thickness": "50 nm"}
    assert list(plan(text, known={"rg_nm": Property("rg_nm", None)}).properties) == ["rg_nm"]
    assert plan("smiles,thickness_nm\n{PP},50\n").properties == {"thickness": Property("thickness", "nm")}


def test_when_a_fact_about_the_sample_is_a_property(plan):
    text = "smiles,Crystallinity (%),Mn (g/mol),Tg (K)\n{PP},50,9000,263\n"
    assert list(plan(text).properties) == ["tg"]
    assert list(plan(text, known={"mn": Property("mn", "g/mol")}).properties) == ["mn", "tg"]
    assert list(plan(text, columns={"Mn": "mn"}).properties) == ["mn", "tg"]
    assert list(plan(text, columns={"Mn": "property:mw"}).properties) == ["mw", "tg"]
    assert list(plan("smiles,Crystallinity (%),Mn (g/mol)\n{PP},50,9000\n").properties) == ["crystallinity"]


def test_folds_are_no_properties(plan):
    assert not plan("smiles,fold_random10,split\n{PP},1,0\n").properties


def test_a_huge_caption_costs_its_cell(plan):
    (row,) = plan(f"smiles,caption,Tg (K)\n{{PP}},{'word ' * 4001},263\n").rows()
    assert (row.caption, [cell.cause for cell in row.bad_cells], len(row.readings)) == (None, ["caption too long"], 1)


def test_thousands_of_columns(plan):
    headers = ",".join(f"d{at}x,d{at}x_std" for at in range(1500))
    start = time.process_time()
    (row,) = plan(f"smiles,{headers}\n{{PP}}{',2,1' * 1500}\n").rows()
    assert [reading.error for reading in row.readings] == [1] * 1500
    assert time.process_time() - start < 5


def test_one_message_lists_the_questions_of_all_files(tmp_path):
    paths = [tmp_path / "a.csv", tmp_path / "b.csv"]
    paths[0].write_text("smiles1,smiles2,c1,Temp,Tg\n*CC*,*CCO*,30,300,250\n")
    paths[1].write_text("Monomer,Tm\nisoprene,300\n")
    with pytest.raises(UnipolyError, match="5 things") as raised:
        plan_files(paths, columns={}, units={}, known={})
    options = ("--shares", "--unit temperature=", "--unit tg=", "--monomer isoprene=", "--unit tm=")
    assert all(option in str(raised.value) for option in options)


@pytest.mark.parametrize("added", ["Tg (°C)", "measured_tg (°C)"])
def test_predictions_in_a_returned_shortlist_are_no_measurements(values, added):
    ours = "predicted_tg (°C),predicted_tg_lower (°C),predicted_tg_in_domain,measured_tg (°C),probability,sa_score"
    assert values(f"smiles,{ours},{added}\n*CC*,17,13,True,15,0.9,3.4,20\n") == [("tg", 293.15)]


@pytest.mark.parametrize(
    ("cell", "setting"),
    [("temperature=298.15 K; mn=50000 g/mol (typical)", {}), ("25 °C", {"temperature": (298.15, "K")})],
)
def test_the_conditions_that_a_shortlist_assumed_are_not_the_samples(settings, cell, setting):
    headers = "smiles,predicted_tg (K),predicted_tg_in_domain,sa_score,conditions,Tg (K)"
    assert settings(f"{headers}\n*CC*,200,True,3.4,{cell},195\n") == [setting]


@pytest.mark.parametrize("header", ["Tg (K)", 'E" (MPa)', "Cost $HOME", "`id`", "it's $5", "a\\", "plain"])
@pytest.mark.skipif(not shutil.which("sh"), reason="There is no POSIX shell.")
def test_a_suggested_option_reaches_the_command_as_typed(header):
    printed = subprocess.check_output(["sh", "-c", f"printf %s {typed_option(header, 'ignore')}"], text=True)
    assert printed == f"{header}=ignore"

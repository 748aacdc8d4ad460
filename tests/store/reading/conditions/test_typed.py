import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly.errors import UnipolyError
from unipoly.library.molecules import molecule_smiles
from unipoly_store.reading.conditions.format_1 import settings_of_format_1
from unipoly_store.reading.conditions.typed import read_condition
from unipoly_store.schemas.conditions import CONDITIONS
from unipoly_store.schemas.settings import decode_setting, encode_setting

SEEDED = settings(derandomize=True, max_examples=60, deadline=None)


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("temperature", "25C", ("temperature", 298.15, "K", None)),
        ("Temp", "300", ("temperature", 300, None, None)),
        ("solvent", "OCC", ("solvent", None, None, "CCO")),
        ("solvent", "CO", ("solvent", None, None, "CO")),
        ("gas", "CO", ("gas", None, None, "[C-]#[O+]")),
        ("pdi", "2", ("dispersity", 2, "", None)),
        ("cure time", "1 h", ("cure_time", 3600, "s", None)),
    ],
)
def test_a_condition_that_a_user_sets(name, text, expected):
    assert read_condition(name, text) == expected


@pytest.mark.parametrize("text", ["hot", "5 MPa", "-300 C", ">300 K", ""])
def test_a_bad_one_is_refused(text):
    with pytest.raises(UnipolyError, match="temperature"):
        read_condition("temperature", text)


def test_only_a_structure_has_smiles():
    texts = [read_condition("solvent", name).text for name in ("ethanol", "our mix", "BBP")]
    assert list(map(molecule_smiles, texts)) == ["CCO", None, None]


@SEEDED
@given(st.integers(-27_000, 200_000))
def test_celsius_and_kelvin_give_the_same_text(hundredths):
    texts = (f"{hundredths / 100:.2f} °C", f"{(hundredths + 27_315) / 100:.2f} K")
    assert len({encode_setting((read_condition("temperature", text),)) for text in texts}) == 1


def test_format_1_is_typed_as_its_file_would_be(plan):
    text = (
        "PID;smiles;Class;Temp (°C);Mn;Solvent;Ref;Td 5% (K, N2);Td min\nP1;{PP};x;25;52000;toluene;Kim;600 (TGA);1\n"
    )
    (reading,) = next(plan(text).rows()).readings
    assert len(reading.setting) == 6
    assert settings_of_format_1([1], [json.dumps(reading.conditions)]) == [encode_setting(reading.setting)]


def test_format_1_infers_units_source_by_source():
    texts = [json.dumps({"temp": cell}) for cell in ("300", "-20", "300")]
    found = map(decode_setting, settings_of_format_1([1, 1, 2], texts))
    assert [(value.number, value.unit) for (value,) in found] == [(573.15, "K"), (253.15, "K"), (300, None)]


@SEEDED
@given(st.dictionaries(st.sampled_from([*CONDITIONS, "conditions", ""]), st.text("0123456789.,-e^ kC%()=", max_size=9)))
def test_format_1_never_raises(held):
    found = settings_of_format_1([1] * 4, [json.dumps(held), "{}", "[1]", "no JSON"])
    assert found[1:] == ["[]"] * 3
    json.loads(found[0], parse_constant=pytest.fail)

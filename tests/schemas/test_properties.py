from unipoly_store.schemas.properties import BUILTIN, RESERVED_NAMES


def test_stored_units():
    units = {name: entry.unit for name, entry in BUILTIN.items()}
    assert units == {"tg": "K", "tm": "K", "td": "K", "density": "g/cm³", "resistivity": "Ω·cm"}
    assert [name for name, entry in BUILTIN.items() if entry.log] == ["resistivity"]


def test_no_name_means_two_things():
    names = [name for entry in BUILTIN.values() for name in (entry.name, *entry.aliases)] + list(RESERVED_NAMES)
    assert len(names) == len(set(names))


def test_usual_values_are_possible():
    for entry in BUILTIN.values():
        if entry.usual:
            assert entry.possible[0] < entry.usual[0] < entry.usual[1] < entry.possible[1]

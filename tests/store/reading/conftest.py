from pathlib import Path

import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.polymer import compose
from unipoly.errors import StructureError
from unipoly_store.reading.files import plan_file

CASES = Path(__file__).parents[2] / "cases"
UNITS = {
    "PS": "*CC(*)c1ccccc1",
    "PP": "*CC(*)C",
    "PEO": "*CCO*",
    "PE": "*CC*",
    "PBA": "*CC(*)C(=O)OCCCC",
    "PAN": "*CC(*)C#N",
    "PMMA": "*CC(*)(C)C(=O)OC",
    "PET": "*OCCOC(=O)c1ccc(C(*)=O)cc1",
}


def with_units(text):
    for key, smiles in UNITS.items():
        text = text.replace(f"{{{key}}}", smiles)
    return text


@pytest.fixture
def plan(tmp_path):
    """Write a file and plan it. In its text, the keys of ``UNITS`` in braces stand for those repeat units."""

    def write_and_plan(content, name="table.csv", columns=None, units=None, known=None, **options):
        path = tmp_path / name
        if isinstance(content, str):
            content = with_units(content).encode()
        if content is not None:
            path.write_bytes(content)
        return plan_file(path, columns=columns or {}, units=units or {}, known=known or {}, **options)

    return write_and_plan


@pytest.fixture
def case():
    """The text of a file in tests/cases."""
    return lambda name: (CASES / name).read_text(encoding="utf-8")


@pytest.fixture
def values(plan):
    """A file's (property, value) pairs in order. A rejected cell or row shows its cause in place of a value."""

    def read(content, **options):
        found = []
        for row in plan(content, **options).rows():
            if row.set_aside:
                found.append((None, row.set_aside_cause))
                continue
            found += [(reading.property, reading.value) for reading in row.readings]
            found += [(cell.property, cell.cause) for cell in row.bad_cells]
        return found

    return read


@pytest.fixture
def check_polymers(plan):
    """Compare each row's polymer with one in the one-line form, or its reject with a cause. Returns the plan."""

    def check(content, expected, **options):
        read, found = plan(content, **options), []
        for row in read.rows():
            try:
                found.append(compose(row.stated()).key)
            except StructureError as error:
                found.append(error.cause)
            else:
                assert read_polymer(row.structure).key == found[-1]
        lines = map(with_units, expected)
        assert found == [read_polymer(line).key if "*" in line else line for line in lines]
        return read

    return check


@pytest.fixture
def settings(plan):
    """Each value's setting, as the text or the (number, unit) under each name."""

    def read(content, **options):
        readings = [reading for row in plan(content, **options).rows() for reading in row.readings]
        return [{each.name: each.text or (each.number, each.unit) for each in reading.setting} for reading in readings]

    return read

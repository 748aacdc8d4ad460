import pytest

from unipoly_store.reading.files import plan_file


@pytest.fixture
def plan(tmp_path):
    """Write a file and plan it. In its text, PS, PP and PEO in braces stand for those repeat units."""

    def write_and_plan(content, name="table.csv", columns=None, units=None, known=None, **options):
        path = tmp_path / name
        if isinstance(content, str):
            for key, smiles in {"{PS}": "*CC(*)c1ccccc1", "{PP}": "*CC(*)C", "{PEO}": "*CCO*"}.items():
                content = content.replace(key, smiles)
            content = content.encode()
        if content is not None:
            path.write_bytes(content)
        return plan_file(path, columns=columns or {}, units=units or {}, known=known or {}, **options)

    return write_and_plan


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

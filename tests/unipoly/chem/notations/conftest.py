import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.errors import StructureError


@pytest.fixture
def refusal():
    """The one-line message with which a text is refused."""

    def message(text, read=read_polymer):
        with pytest.raises(StructureError) as raised:
            read(text)
        assert "\n" not in str(raised.value)
        return str(raised.value)

    return message

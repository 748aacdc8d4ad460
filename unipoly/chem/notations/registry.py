"""Any text that names a polymer. A new notation is one line here."""

from collections.abc import Callable

from unipoly.chem.notations.bigsmiles.reading import read_bigsmiles
from unipoly.chem.notations.cxsmiles import read_cxsmiles
from unipoly.chem.notations.line import read_line
from unipoly.chem.notations.placeholders import read_placeholders
from unipoly.chem.notations.wdmpnn import read_wdmpnn
from unipoly.chem.parsing import MAX_CHARACTERS
from unipoly.chem.polymer import Polymer, compose
from unipoly.chem.statement import Statement

# Each gives None for a text that is not its own, and raises ``StructureError`` for one of its own that is wrong.
_NOTATIONS: tuple[Callable[[str], Statement | None], ...] = (
    read_wdmpnn,
    read_cxsmiles,
    read_bigsmiles,
    read_placeholders,
    read_line,
)


def read_statement(text: str) -> Statement:
    """What a text says. One that no notation claims is taken for the SMILES of one repeat unit."""
    text = text.strip()
    readers = _NOTATIONS if len(text) <= MAX_CHARACTERS else ()
    return next(filter(None, (read(text) for read in readers)), None) or Statement((text,))


def read_polymer(text: str) -> Polymer:
    """The polymer that a text names, in any notation. Raises ``StructureError`` with the cause if it names none.

    >>> read_polymer("*CC* 30 mol% + *CC(*)C 70 mol%").key
    '*CC(*)C 77.8 wt% + *C* 22.2 wt%'
    """
    return compose(read_statement(text))

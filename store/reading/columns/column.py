"""One column of a table, and the roles that it can have."""

from dataclasses import dataclass, field

from unipoly_store.reading.conditions.spelling import Spelling
from unipoly_store.reading.headers.parsing import Header

ROLES = frozenset(
    {"smiles", "name", "alias", "class", "caption", "synthesis", "condition", "id", "type", "composition"}
    | {"property", "value", "unit", "error", "qualifier", "metadata", "ignore"}
)


@dataclass(eq=False)
class Column:
    """The role "measured" marks a property column, which stays one only if it proves to hold numbers.

    ``owner`` is the index of the column that a unit, error, qualifier or condition belongs to, if only to one. ``part``
    is its place in the composition, such as "share2". ``spelling`` is set if it is a condition that values depend on,
    and ``units`` is then the index of the column that gives its unit, if one does.
    """

    index: int
    text: str
    header: Header
    role: str
    chosen: bool = False
    owner: int | None = None
    note: str | None = None
    part: str | None = None
    spelling: Spelling | None = None
    units: int | None = None
    key: str = field(init=False)

    def __post_init__(self) -> None:
        self.key = self.header.name or f"column_{self.index + 1}"

    @property
    def label(self) -> str:
        """What messages and options call the column."""
        return self.text or str(self.index + 1)

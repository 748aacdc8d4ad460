"""The user's options for reading, matched to headers without regard to case or punctuation."""

import re
import shlex
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from unipoly.chem.statement import Basis
from unipoly_store.reading.cells.text import snake_case, squash
from unipoly_store.reading.headers.parsing import parse_header

_ROLE_SYNONYMS = {
    "structure": "smiles",
    "psmiles": "smiles",
    "names": "alias",
    "abbreviation": "alias",
    "polymer_class": "class",
    "conditions": "condition",
    "skip": "ignore",
    "kind": "type",
    "share": "composition",
    "shares": "composition",
    "monomer": "monomer1",
    "monomers": "monomer1",
}
PART_ROLE = re.compile(r"(smiles|monomer|share)([1-9]\d?)")


@dataclass
class Options:
    """``used`` collects the keys that applied to the file.

    A unit option fills the gap where a file states no usable unit, and its key then joins ``filling``. Where a file
    states another unit, the key joins ``contradicted``, and wins only if it is in ``overriding``.
    """

    columns: Mapping[str, str]
    units: Mapping[str, str]
    log: Collection[str] = ()
    shares: Basis | None = None
    monomers: Mapping[str, str] = field(default_factory=dict)
    encoding: str | None = None
    with_conditions: bool = False
    overriding: Collection[str] = ()
    used: set[str] = field(default_factory=set)
    filling: set[str] = field(default_factory=set)
    contradicted: set[str] = field(default_factory=set)

    def column(self, header: str, index: int | None = None) -> str | None:
        """The role or property given for a header. A column without a header goes by its position, from 1."""
        if not self.columns:
            return None
        if not header and index is not None:
            key = self._find(self.columns, (str(index + 1), f"column {index + 1}"))
        else:
            key = self._find(self.columns, (header, parse_header(header).name))
        if key is None:
            return None
        self.used.add(key)
        return _role(self.columns[key])

    def names_structure(self, header: str) -> bool:
        """Whether the user said that this header is the structure column's."""
        key = self._find(self.columns, (header,))
        return key is not None and _role(self.columns[key]).startswith(("smiles", "monomer1"))

    def monomer_key(self, text: str) -> str | None:
        """The key of the option for this monomer. The letter case and signs of a SMILES matter."""
        if text in self.monomers or not self.monomers:
            return text if self.monomers else None
        return None if re.search(r"[=#*\[]", text) else self._find(self.monomers, (text,))

    def unit_key(self, header: str, name: str) -> str | None:
        """The key of the unit given for this header, or else for its property."""
        key = self._find(self.units, (header, name)) or self._alias(self.units, name)
        if key is not None:
            self.used.add(key)
        return key

    def is_log(self, name: str) -> bool:
        """Whether the property was declared logarithmic."""
        key = self._find(self.log, (name,))
        if key is not None:
            self.used.add(key)
        return key is not None

    @staticmethod
    def _find(keys: Collection[str], spellings: Iterable[str]) -> str | None:
        for spelling in filter(None, spellings):
            if spelling in keys:
                return spelling
            for key in keys:
                if squash(key) == squash(spelling) != "":
                    return key
        return None

    @staticmethod
    def _alias(keys: Collection[str], name: str) -> str | None:
        """A key such as "melting point", which is another name of the property and nothing more."""
        for key in keys:
            header = parse_header(key)
            if header.name == name and header.unit is None and not header.conditions:
                return key
        return None


def typed_option(key: str, value: str) -> str:
    """KEY=VALUE as it is typed in a shell. Windows needs double quotes, but other shells expand a $ within those."""
    text = f"{key}={value}"
    if all(letter.isalnum() or letter in "_=/%.,-" for letter in text):
        return text
    return shlex.quote(text) if re.search(r'[$`"\\!]', text) else f'"{text}"'


def _role(choice: str) -> str:
    if PART_ROLE.fullmatch(squash(choice)):
        return squash(choice)
    return _ROLE_SYNONYMS.get(snake_case(choice), choice.strip().lower() if choice.strip().isalpha() else choice)

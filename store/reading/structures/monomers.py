"""The repeat units of a row's monomers, with what ``--monomer`` settles."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from unipoly.chem.polymerisation.reactions import AmbiguousMonomer, Product, polymerise
from unipoly.errors import StructureError
from unipoly.library.monomers import Monomer, find_monomers, read_monomer
from unipoly_store.reading.cells.text import shorten, squash
from unipoly_store.reading.options import Options, typed_option
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit, looks_like_smiles

AMBIGUOUS_MONOMER = "ambiguous monomer"
_POLY = re.compile(r"poly[ -]?(?:\((.+)\)|\[(.+)\]|(.+))", re.IGNORECASE)
_GAPS = (r" ?[;|&] ?| \+ | and ", r", ", r"(?<=\D)[,+](?=\D)", r" ?/ ?")


@dataclass
class Monomers:
    """Reads monomers. ``became`` collects, for each text, what it was taken for."""

    options: Options
    became: dict[str, str] = field(default_factory=dict)
    _read: dict[str, Monomer | StructureError] = field(default_factory=dict)
    _units: dict[str, str | None] = field(default_factory=dict)

    def split(self, cell: str) -> list[str]:
        """The monomers that a cell lists. A name keeps its commas, and a salt its ions."""
        if self.is_known(cell) and not ("." in cell and looks_like_smiles(cell)):
            return [cell]
        if looks_like_smiles(cell):
            parts = cell.split(".")
            is_salt = re.search(r"[+-]\d?\]", cell) or any(len(re.findall("C(?!l)|c", part)) < 2 for part in parts)
            return [cell] if is_salt else parts
        lists = ([part.strip() for part in re.split(gap, cell)] for gap in _GAPS)
        return next((parts for parts in lists if len(parts) > 1 and any(map(self.is_known, parts))), [cell])

    def is_known(self, text: str) -> bool:
        """Whether the text has at least one meaning as a monomer."""
        found = self._lookup(text)
        return not isinstance(found, StructureError) or found.cause == AMBIGUOUS_MONOMER

    def read(self, text: str) -> Monomer:
        """The monomer of a name or SMILES. A repeat unit stands for itself."""
        found = self._lookup(text)
        if isinstance(found, StructureError):
            raise StructureError(str(found), found.cause)
        return found

    def polymerise(self, texts: Sequence[str], noted: bool = True) -> list[Product]:
        """The units of a sample made of these monomers. With ``noted``, the summary will show them."""
        monomers = [self.read(text) for text in texts]
        ways = {each.smiles: self._ways[each.smiles] for each in monomers if each.smiles in self._ways}
        self.options.used.update(key for key, _ in ways.values())
        try:
            products = polymerise([each.smiles for each in monomers], {at: label for at, (_, label) in ways.items()})
        except AmbiguousMonomer as error:
            named = (text for text, each in zip(texts, monomers, strict=True) if each.smiles == error.monomer)
            raise _question(next(named, error.monomer), error) from error
        for product in products if noted else ():
            typed = [texts[at] for at in product.monomers]
            if typed != [product.unit]:
                names = [monomers[at].name for at in product.monomers]
                said = "" if names == typed else f"{' + '.join(names)}, "
                self.became.setdefault(" + ".join(typed), said + product.unit)
        return products

    def meanings(self, text: str) -> set[str]:
        """The SMILES of each monomer that a text may stand for."""
        found = self._lookup(text)
        return {found.smiles} if isinstance(found, Monomer) else {each.smiles for each in find_monomers(text)}

    def own_unit(self, text: str) -> str | None:
        """The repeat unit that a monomer gives by itself, if it gives one."""
        if text not in self._units:
            try:
                self._units[text] = self.polymerise([text], noted=False)[0].unit
            except StructureError:
                self._units[text] = None
        return self._units[text]

    def moles(self, text: str, mass: float) -> float:
        """The moles in a mass of a monomer."""
        mol = Chem.MolFromSmiles(self.read(text).smiles)
        return mass / float(rdMolDescriptors._CalcMolWt(mol)) if mol is not None else math.nan

    def _lookup(self, text: str) -> Monomer | StructureError:
        if text not in self._read:
            try:
                self._read[text] = self._monomer(text)
            except AmbiguousMonomer as error:
                self._read[text] = _question(text, error)
            except StructureError as error:
                fix = f" Or define it with --monomer {typed_option(text[:80], 'SMILES')}."
                self._read[text] = StructureError(
                    f"{error}{fix * (text.isalpha() or not looks_like_smiles(text))}", error.cause
                )
        return self._read[text]

    def _monomer(self, text: str) -> Monomer:
        key = self.options.monomer_key(text)
        if key is not None and (defined := _defined(self.options.monomers[key])):
            self.options.used.add(key)
            return defined
        if "*" in text:
            return Monomer(text, text)
        if (polymer := _POLY.fullmatch(text)) and not find_monomers(text):
            inner = next(filter(None, polymer.groups()))
            if len(found := find_monomers(inner)) == 1:
                return found[0]
        return read_monomer(text)

    @cached_property
    def _ways(self) -> dict[str, tuple[str, str]]:
        """The option's key and label for each monomer's SMILES. It holds under all of the monomer's names."""
        ways = {}
        for key, choice in self.options.monomers.items():
            if not _defined(choice) and isinstance(found := self._lookup(key), Monomer):
                ways[found.smiles] = key, choice
        return ways


def _defined(choice: str) -> Monomer | None:
    """The monomer that an option's value is, or None if it is the label of a way to react."""
    if looks_like_repeat_unit(choice):
        return Monomer(choice, choice)
    try:
        return read_monomer(choice) if squash(choice) else None
    except StructureError:
        return None


def _question(text: str, error: AmbiguousMonomer) -> StructureError:
    choices = " or ".join(
        f"--monomer {typed_option(text, label)} ({smiles})" for label, smiles in error.choices.items()
    )
    return StructureError(f"The monomer {shorten(text)} has several readings. Choose {choices}.", AMBIGUOUS_MONOMER)

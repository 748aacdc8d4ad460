"""Monomers by name, synonym or abbreviation, from the model-compiled table ``monomers.csv``."""

import difflib
import re
from dataclasses import dataclass
from functools import cache, lru_cache

from unipoly.chem.polymerisation.editing import find, parse_molecule
from unipoly.chem.polymerisation.reactions import AmbiguousMonomer, polymerise
from unipoly.errors import StructureError
from unipoly.library.spelling import abbreviates, fold, squeeze
from unipoly.library.tables import index_by, read_table, split_cell

_LONGEST_NAME = 300
_WITH_BRACKET = re.compile(r"(.+?)\s*[(\[]([^()\[\]]+)[)\]]|(\S+)\s+\((.+)\)")
_DIENE_WAY = re.compile(r"(?:(cis|trans)\W*)?(1,4|1,2|3,4)\W*(?:(cis|trans)\W*)?(\w.*)", re.IGNORECASE)


@dataclass(frozen=True)
class Monomer:
    """A monomer. One that was given as SMILES has that text as its name, and no further fields."""

    name: str
    smiles: str
    """A repeat unit where the name also says how the monomer reacts, as "cis-1,4-isoprene" does."""
    family: str = ""
    systematic_name: str = ""
    synonyms: tuple[str, ...] = ()
    abbreviations: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """Every name that is spelled out."""
        return tuple(dict.fromkeys(filter(None, (self.name, self.systematic_name, *self.synonyms))))


@cache
def all_monomers() -> tuple[Monomer, ...]:
    """Every row of the table."""
    return tuple(
        Monomer(name, smiles, family, systematic, split_cell(synonyms), split_cell(abbreviations))
        for family, name, abbreviations, smiles, systematic, synonyms in read_table("monomers.csv")
    )


@cache
def _by_abbreviation() -> dict[str, list[Monomer]]:
    """With letter case as written."""
    return index_by(all_monomers(), lambda monomer: map(squeeze, monomer.abbreviations))


@cache
def _by_folded_name() -> dict[str, list[Monomer]]:
    return index_by(all_monomers(), lambda monomer: map(fold, (*monomer.names, *monomer.abbreviations)))


def find_monomers(text: str) -> list[Monomer]:
    """The monomers that a name, synonym or abbreviation stands for: none, one, or several if it has several meanings.

    Case, spaces, hyphens, primes and the spelling of Greek letters do not matter, except that an abbreviation in its
    exact case wins. "Name (ABBR)" is read too. A near miss is unknown.
    """
    text = text.strip()
    return list(_find(text)) if len(text) <= _LONGEST_NAME else []


@lru_cache(maxsize=4096)
def _find(text: str) -> list[Monomer]:
    return _listed(text) or _with_abbreviation(text) or _diene_unit(text)


def _listed(text: str) -> list[Monomer]:
    return _by_abbreviation().get(squeeze(text)) or _by_folded_name().get(fold(text), [])


def _with_abbreviation(text: str) -> list[Monomer]:
    """A name beside its abbreviation. A bracket that may say something else, as in "lactide (L)", is never dropped."""
    if not (match := _WITH_BRACKET.fullmatch(text)):
        return []
    short, long = sorted(filter(None, match.groups()), key=len)
    named = _listed(long)
    return [monomer for monomer in named if monomer in _listed(short)] or (named if abbreviates(short, long) else [])


def _diene_unit(text: str) -> list[Monomer]:
    """A diene with the way in which it adds, such as "1,4-butadiene"."""
    if not (match := _DIENE_WAY.fullmatch(text)):
        return []
    before, positions, after, name = match.groups()
    geometry = (before or after or "").lower()
    label = f"{geometry}-{positions}" if geometry else positions
    dienes = [monomer for monomer in _listed(name) if monomer.family == "diene"]
    if len(dienes) != 1:
        return []
    try:
        (product,) = polymerise([dienes[0].smiles], {dienes[0].smiles: label})
    except AmbiguousMonomer:
        return []
    return [Monomer(f"{label}-{dienes[0].name}", product.unit, "diene")]


def read_monomer(text: str) -> Monomer:
    """The monomer that a name or abbreviation stands for, or else that ``text`` spells as SMILES.

    Raises ``AmbiguousMonomer`` for a name with several meanings, and ``StructureError`` for an unknown one.
    """
    text = text.strip()
    found = find_monomers(text)
    if len(found) > 1:
        raise AmbiguousMonomer(text, {monomer.name: monomer.smiles for monomer in found})
    if found:
        return found[0]
    if _is_smiles(text):
        return Monomer(text, text)
    close = _close_names(text[:_LONGEST_NAME])
    hint = f" Close names: {'; '.join(close)}." if close else ""
    raise StructureError(
        f"'{text[:80]}' is neither a known monomer nor valid SMILES.{hint} Give its SMILES, or the repeat unit.",
        "unknown monomer",
    )


@lru_cache(maxsize=4096)
def _is_smiles(text: str) -> bool:
    """Abbreviations such as BCP and NBS parse too, but as molecules with no carbon, or with B–H or P–H bonds."""
    mol = parse_molecule(text)
    if mol is None:
        return False
    return not text.isalpha() or bool(find(mol, "[#6]") and not find(mol, "[B,P;!H0]"))


@lru_cache(maxsize=4096)
def _close_names(text: str) -> tuple[str, ...]:
    index = _by_folded_name()
    keys = difflib.get_close_matches(fold(text), index, n=3, cutoff=0.8)
    return tuple(dict.fromkeys(monomer.name for key in keys for monomer in index[key]))

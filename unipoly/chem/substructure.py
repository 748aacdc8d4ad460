"""Substructure search in the infinite chain, so that a match does not depend on where the unit was cut."""

import re
from collections.abc import Callable
from functools import lru_cache

from rdkit import Chem, rdBase

from unipoly.chem.chain import Chain
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.sequences import piece_shares
from unipoly.errors import UnipolyError
from unipoly.records import has_several_units


def _aromatise(smarts: str) -> str:
    """Rewrite a ring drawn with alternating bonds in aromatic form. As typed, it would match no aromatic ring."""
    typed, perceived = Chem.MolFromSmiles(smarts, sanitize=False), Chem.MolFromSmiles(smarts)
    if perceived is None or len(perceived.GetAromaticAtoms()) <= len(typed.GetAromaticAtoms()):
        return smarts
    return str(Chem.MolToSmiles(perceived))


def _parse(smarts: str) -> Chem.Mol:
    with rdBase.BlockLogs():
        pattern = Chem.MolFromSmarts(_aromatise(smarts), mergeHs=True) if re.fullmatch(r"[!-~]+", smarts) else None
    if pattern is None:
        raise UnipolyError(f"{smarts!r} is not valid SMARTS. Give a pattern such as 'C(=O)O' or '[F,Cl]'.")
    return pattern


def _required_symbols(pattern: Chem.Mol) -> set[str]:
    """The lower-case symbols of elements that any match must have. Looking for them is far quicker than matching."""
    plain = (
        atom for atom in pattern.GetAtoms() if atom.GetAtomicNum() > 1 and not re.search("[,!$]", atom.GetSmarts())
    )
    return {Chem.GetPeriodicTable().GetElementSymbol(atom.GetAtomicNum()).lower() for atom in plain}


def matcher(smarts: str) -> Callable[[str], bool]:
    """A test of whether a stored polymer contains a SMARTS pattern: in the chain of any unit, or at a junction.

    The pattern may span any number of units. It must start in the middle unit of an oligomer that is long enough to
    keep it clear of the ends.

    >>> matcher("OCCO")("*CCO*")
    True
    """
    smarts = smarts.strip()
    pattern = _parse(smarts)
    # A recursive pattern looks beyond its own atoms, but at no more atoms than it has letters.
    reach = pattern.GetNumAtoms() + (sum(map(str.isalpha, smarts)) + smarts.count("#") if "$" in smarts else 0)
    required = _required_symbols(pattern)

    def contains(smiles: str) -> bool:
        if not all(symbol in smiles.lower() for symbol in required):
            return False
        return any(map(in_chain, piece_shares(read_polymer(smiles)) if has_several_units(smiles) else [smiles]))

    @lru_cache(maxsize=10_000)
    def in_chain(smiles: str) -> bool:
        chain = Chain(smiles)
        segment, middle = chain.segment(reach)
        first_end = segment.GetNumAtoms() - len(chain.ends)
        options = Chem.SubstructMatchParameters()
        options.useChirality = True
        options.setExtraFinalCheck(lambda _, match: match[0] in middle and max(match) < first_end)
        return bool(segment.HasSubstructMatch(pattern, options))

    return contains

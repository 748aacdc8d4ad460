"""One name for one polymer, however its repeat unit is cut, repeated, spelled or drawn.

A linear unit is read as a cycle of blocks, separated by the backbone bonds that lie in no ring. The cycle is reduced
to its shortest period. Cheap invariants of the blocks then pick the cut, and RDKit's canonical SMILES settles ties.
A unit with charges, a salt or a mobile N-H is then given its usual drawing (``forms``), and reduced again.

>>> canonical_smiles("*COC*") == canonical_smiles("*OCCOCC*")
True
"""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from rdkit import Chem

from unipoly.chem.forms.radicals import refuse_radicals
from unipoly.chem.forms.usual import has_other_drawings, usual_drawings
from unipoly.chem.parsing import find_ends, is_marked, parse_unit, strip_labels
from unipoly.chem.splice import recut, split

IDENTITY_VERSION = 2
"""Raised whenever this module would give some polymer another canonical SMILES."""

_STEREO_MARK = re.compile(r"[@/\\]")
_FLAT = Chem.SmilesWriteParams()
_FLAT.cleanStereo = _FLAT.doIsomericSmiles = False

_Key = tuple[int, ...]


def canonical_smiles(text: str) -> str:
    """The smallest repeat unit, cut at its canonical bond. Raises ``StructureError`` if ``text`` is not a unit.

    Units with three or more ends get plain canonical SMILES. The text can change with the RDKit version.
    """
    marked = is_marked(text)
    mol, ends = parse_unit(text, marked)
    if "[" in text:
        refuse_radicals(mol, ends, text)
    smiles = _reduce(mol, ends, marked)
    if not has_other_drawings(smiles, mol):
        return smiles
    return min(each if each == smiles else _as_drawn(each) for each in usual_drawings(smiles))


def _as_drawn(smiles: str) -> str:
    """The SMILES is RDKit's own, with labelled ends if it has two, and may be a repetition past the limit of size."""
    plain = strip_labels(smiles)
    marked = is_marked(plain)
    mol = Chem.MolFromSmiles(smiles if marked else plain)
    return _reduce(mol, find_ends(mol), marked)


def _reduce(mol: Chem.Mol, ends: tuple[int, ...], marked: bool) -> str:
    if len(ends) > 2:
        return Chem.MolToSmiles(mol)
    cycle = _Cycle(mol, ends, marked).cut_at_single_bond().shortest_period()
    return strip_labels(min(smiles for cut in cycle.best_cuts() for smiles in cycle.spellings(cut)))


def polymer_id(canonical: str) -> str:
    """A short id for a canonical unit. It starts with a letter, so that no spreadsheet reads it as a number."""
    return "p" + hashlib.sha256(canonical.encode()).hexdigest()[:15]


def has_stereo(smiles: str) -> bool:
    """Whether the text marks any stereocentre or double-bond geometry."""
    return _STEREO_MARK.search(smiles) is not None


class _Cycle:
    """A linear unit as a cycle of blocks. Cut ``i`` is the bond after ``path[i]``; cut 0 is the unit's own."""

    def __init__(self, mol: Chem.Mol, ends: tuple[int, ...], marked: bool) -> None:
        self.mol, self.marked = mol, marked
        self.path = Chem.GetShortestPath(mol, *ends)
        bonds = [mol.GetBondBetweenAtoms(self.path[i], self.path[i + 1]) for i in range(len(self.path) - 2)]
        acyclic = [i for i, bond in enumerate(bonds) if not bond.IsInRing()]
        single = [i for i in acyclic if bonds[i].GetBondType() == Chem.BondType.SINGLE]
        self.cuts = single or acyclic
        # Whether a ring counts as aromatic depends on what its exocyclic double bonds lead to.
        self.multiple_bond = not single or single[0] != 0
        if self.multiple_bond:
            Chem.Kekulize(mol, clearAromaticFlags=True)

    @classmethod
    def parse(cls, smiles: str, marked: bool) -> "_Cycle":
        return cls(*parse_unit(smiles, marked), marked)

    @cached_property
    def blocks(self) -> list[tuple[_Key, int, _Key]]:
        """The entry atom, length and exit atom of the block after each cut. None depends on the spelling."""
        stops = [*self.cuts[1:], len(self.path) - 2]
        blocks = []
        for cut, stop in zip(self.cuts, stops, strict=True):
            entry = self._atom_key(cut + 1)
            blocks.append((entry, stop - cut, entry if stop == cut + 1 else self._atom_key(stop)))
        return blocks

    def _atom_key(self, position: int) -> _Key:
        atom = self.mol.GetAtomWithIdx(self.path[position])
        return atom.GetAtomicNum(), atom.GetDegree(), atom.IsInRing(), atom.GetTotalNumHs()

    def cut_at_single_bond(self) -> "_Cycle":
        """Move the ends off a double bond where possible, since no geometry can be written across a cut."""
        if self.cuts[0] == 0:
            return self
        return self.parse(self._write(recut(self.mol, self.path, self.cuts[0], self.marked)), self.marked)

    def shortest_period(self) -> "_Cycle":
        count = len(self.cuts)
        for period in range(1, count // 2 + 1):
            repeats = count % period == 0 and self.blocks[period:] == self.blocks[:-period]
            if repeats and (smiles := self._repeating_piece(period)):
                return self.parse(smiles, self.marked)
        return self

    def _repeating_piece(self, period: int) -> str | None:
        """The first ``period`` blocks with their share of counter-ions, if the unit is made of nothing else."""
        copies = len(self.cuts) // period
        if (self.mol.GetNumAtoms() - 2) % copies:
            return None
        mol = Chem.Mol(self.mol)
        mol.GetAtomWithIdx(self.path[0]).SetIsotope(1)
        mol.GetAtomWithIdx(self.path[-1]).SetIsotope(2)
        bonds = [(self.path[cut], self.path[cut + 1]) for cut in self.cuts[period::period]]
        pieces = Counter(self._write(piece) for piece in split(mol, bonds, self.marked))
        if any(count % copies for count in pieces.values()):
            return None
        return ".".join(smiles for smiles, count in pieces.items() for _ in range(count // copies))

    def best_cuts(self) -> set[int]:
        """The cuts that no invariant tells apart: those that chemists favour, then those with the least sequence."""
        blocks = self.blocks
        ranks = [_cut_rank(blocks[i - 1][2], blocks[i][0]) for i in range(len(blocks))]
        best = min(ranks)
        readings = {}
        for i, rank in enumerate(ranks):
            if rank == best:
                forward = blocks[i:] + blocks[:i]
                readings[self.cuts[i]] = min(forward, [block[::-1] for block in reversed(forward)])
        least = min(readings.values())
        return {cut for cut, reading in readings.items() if reading == least}

    def spellings(self, cut: int) -> Iterator[str]:
        """Canonical SMILES of the unit cut there: with stereo, once for each direction of the chain."""
        mol = recut(self.mol, self.path, cut, self.marked) if cut else self.mol
        if not self.marked:
            yield self._write(mol) if self.multiple_bond else Chem.MolToSmiles(mol, _FLAT)
            return
        smiles = self._write(mol)
        if not has_stereo(smiles):
            yield Chem.CanonSmiles(strip_labels(smiles))
            return
        for labels in ((1, 2), (2, 1)):
            for end, label in zip(find_ends(mol), labels, strict=True):
                mol.GetAtomWithIdx(end).SetIsotope(label)
            yield self._write(mol)

    def _write(self, mol: Chem.Mol) -> str:
        if not (self.marked or self.multiple_bond):
            return Chem.MolToSmiles(mol)
        # What RDKit has cached about ring stereochemistry and aromaticity is stale after an edit.
        fresh = Chem.Mol(mol)
        Chem.SanitizeMol(fresh)
        return Chem.CanonSmiles(Chem.MolToSmiles(fresh))


def _cut_rank(one: _Key, other: _Key) -> _Key:
    """Lowest for the bond that polymerisation usually forms: at a heteroatom, outside rings, as in an ester."""
    elements, degrees, in_ring, hydrogens = zip(one, other, strict=True)
    return elements == (6, 6), sum(in_ring), -sum(degrees), -sum(hydrogens)

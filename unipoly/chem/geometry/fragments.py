"""Cut a molecule at its rotatable bonds, and give each piece a relaxed geometry that is computed once."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np
from rdkit import Chem

from unipoly.chem.geometry.embedding import embeddings
from unipoly.chem.geometry.forcefield import parameters_for
from unipoly.chem.geometry.relax import relax
from unipoly.chem.geometry.soundness import is_sound
from unipoly.chem.geometry.topology import Topology

# Acyclic single bonds between non-terminal atoms. Amides and esters stay whole, so that they stay planar and trans.
_INNER = "[!D1;!$([CH3,OH,SH,NH2]);!$(*#*);!$(C(F)(F)F)]"
_ROTATABLE = Chem.MolFromSmarts(f"{_INNER}-!@{_INNER}")
_ACYL = Chem.MolFromSmarts("[C;!R;$(C=[O,S])]-[N,O;!R]")
_CONJUGATED = Chem.MolFromSmarts("[#7,#8]-!@[a,$([#6]=*)]")
# What lets a piece take several shapes: a saturated or large ring, an open double bond, an amide or an ester.
_FLEXIBLE = Chem.MolFromSmarts("[$([X4;R]@[X4;R]),r{7-},$([!D1]=!@[!D1]),$([C;!R](=[O,S])[N,O])]")

# A cut leaves a * on each side. The last digit of its isotope says what caps it while the piece is relaxed.
METHYL, VINYL = 1, 2
SHAPES = 3  # How many are compared for a flexible piece
TOLERANCE = 1e-3


@dataclass(frozen=True)
class Piece:
    """A rigid part of a molecule, with the first atom beyond each of its cut bonds."""

    atoms: list[int]  # Indices in the molecule, the outside atoms among them
    positions: np.ndarray  # [atoms, 3]
    cuts: list[tuple[int, int]]  # (inside atom, outside atom)


def split(mol: Chem.Mol, has_stereo: bool) -> list[Piece] | None:
    """Return the pieces of a molecule with explicit hydrogens, or None if one of them has no geometry."""
    whole = {frozenset(pair) for pair in _matches(mol, _ACYL)}
    bonds = [pair for pair in _matches(mol, _ROTATABLE) if frozenset(pair) not in whole]
    parts, cuts = _cut(mol, bonds)
    if has_stereo:
        _tell_caps_apart(parts)
    keys = Chem.MolToSmiles(parts).split(".")
    order = iter(parts.GetPropsAsDict(True, True)["_smilesAtomOutputOrder"])
    pieces = []
    for key in keys:
        positions = template(key)
        if positions is None:
            return None
        members = list(islice(order, len(positions)))
        atoms = [cuts[atom][1] if atom in cuts else atom for atom in members]
        pieces.append(Piece(atoms, positions, [cuts[atom] for atom in members if atom in cuts]))
    return pieces


def _matches(mol: Chem.Mol, pattern: Chem.Mol) -> tuple[tuple[int, int], ...]:
    return mol.GetSubstructMatches(pattern, maxMatches=2 * mol.GetNumAtoms())


def _cut(mol: Chem.Mol, bonds: list[tuple[int, int]]) -> tuple[Chem.Mol, dict[int, tuple[int, int]]]:
    """Return the cut molecule, and for the index of each new * the inside atom and the atom that it stands for."""
    if not bonds:
        return Chem.Mol(mol), {}
    conjugated = set(_matches(mol, _CONJUGATED))
    parts = Chem.FragmentOnBonds(mol, [mol.GetBondBetweenAtoms(*pair).GetIdx() for pair in bonds])
    cuts = {}
    for index in range(mol.GetNumAtoms(), parts.GetNumAtoms()):
        star = parts.GetAtomWithIdx(index)
        cuts[index] = (star.GetNeighbors()[0].GetIdx(), star.GetIsotope())  # RDKit labels it with the lost atom.
        star.SetIsotope(VINYL if cuts[index] in conjugated else METHYL)
    return parts, cuts


def _tell_caps_apart(parts: Chem.Mol) -> None:
    """Number the * of each piece, since like caps would erase a stereocentre."""
    for members in Chem.GetMolFrags(parts):
        stars = [atom for atom in map(parts.GetAtomWithIdx, members) if atom.GetAtomicNum() == 0]
        for serial, star in enumerate(stars):
            star.SetIsotope(10 * serial + star.GetIsotope())


@lru_cache(maxsize=20_000)
def template(key: str) -> np.ndarray | None:
    """Return relaxed positions [atoms, 3] for the atoms of a piece's SMILES, in its order: a function of it alone."""
    settings = Chem.SmilesParserParams()
    settings.removeHs = False
    piece = Chem.MolFromSmiles(key, settings)
    if piece is None:
        return None
    size = piece.GetNumAtoms()
    if size == 1:
        return np.zeros((1, 3))
    mol = _capped(piece)
    parameters = parameters_for(mol)
    if parameters is None:
        return None
    topology = Topology(mol)
    relaxed = (relax(parameters, topology, start, TOLERANCE) for start in embeddings(mol))
    sound = (shape for shape in relaxed if is_sound(parameters, topology, shape))
    compared = islice(sound, SHAPES if mol.HasSubstructMatch(_FLEXIBLE) else 1)
    best = min(compared, key=lambda shape: round(shape.energy, 1), default=None)
    return None if best is None else best.positions[:size]


def _capped(piece: Chem.Mol) -> Chem.Mol:
    """Turn each * into a methyl or vinyl group, keeping the indices of the piece's atoms."""
    mol = Chem.RWMol(piece)
    for index in [atom.GetIdx() for atom in piece.GetAtoms() if atom.GetAtomicNum() == 0]:
        star = mol.GetAtomWithIdx(index)
        star.SetAtomicNum(6)
        star.SetNoImplicit(False)
        if star.GetIsotope() % 10 == VINYL:
            mol.AddBond(index, mol.AddAtom(Chem.Atom(6)), Chem.BondType.DOUBLE)
    Chem.SanitizeMol(mol)
    return Chem.AddHs(mol)

"""Which pieces of chain a polymer is made of, and in what proportions.

A piece is a homopolymer: that of one unit (A-A), or of two units in turn (A-B), which holds their junction. Anything
intensive that is known of the pieces is known of the polymer, as their mean by share of heavy atoms. With mole
fractions xᵢ, a random chain has the pair i-j with probability xᵢxⱼ. A kind keeps a part of those junctions, and gives
the rest back to each unit's own piece. All of it follows from the polymer's identity alone.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

import numpy as np
from rdkit import Chem

from unipoly.chem.chain import Chain
from unipoly.chem.identity import canonical_smiles, has_stereo
from unipoly.chem.parsing import strip_labels
from unipoly.chem.polymer import Polymer
from unipoly.chem.splice import join, recut
from unipoly.chem.statement import ALTERNATING
from unipoly.errors import StructureError

JUNCTIONS_KEPT = {"random": 1.0, "gradient": 0.6, "block": 0.1, "graft": 0.05, "blend": 0.0}
"""A kind's junctions, as a share of those of a random chain. An alternating one has as many as its shares allow."""
_ACYL = Chem.MolFromSmarts("[CX3;!R]=[O,S]")


@dataclass(frozen=True)
class Link:
    """A unit as it enters a chain. One backbone carbon is doubled, since it comes from a C=C bond."""

    mol: Chem.Mol
    ends: tuple[int, ...]  # The tail first, so that all units of one sort of chain point the same way.
    end_orders: frozenset[int]
    heavy_atoms: int
    weight: float  # g/mol
    stereo: bool


@lru_cache(maxsize=4096)
def link(smiles: str) -> Link:
    """The monomeric unit of a canonical repeat unit."""
    chain = _cut_at_acyl(Chain(smiles))
    count = 2 if len(chain.path) == 1 and chain.mol.GetAtomWithIdx(chain.path[0]).GetAtomicNum() == 6 else 1
    mol = chain.oligomer(count)

    def rank(end: int) -> tuple[int, int, int]:
        atom = mol.GetAtomWithIdx(end).GetNeighbors()[0]
        return atom.GetAtomicNum() != 6, atom.GetDegree(), -atom.GetTotalNumHs()

    ends = tuple(sorted(range(mol.GetNumAtoms() - len(chain.ends), mol.GetNumAtoms()), key=rank))
    orders = frozenset(mol.GetAtomWithIdx(end).GetTotalValence() for end in ends)
    return Link(mol, ends, orders, count * chain.heavy_atoms, count * chain.weight, has_stereo(smiles))


def _cut_at_acyl(chain: Chain) -> Chain:
    """Esters and amides join at their carbonyl. Joined elsewhere, lactide and glycolide would make an anhydride."""
    acyls = {match[0] for match in chain.mol.GetSubstructMatches(_ACYL)}
    path = (chain.ends[0], *chain.path, chain.ends[-1])
    for position, (before, after) in enumerate(zip(chain.path[-1:] + chain.path, chain.path, strict=False)):
        others = [chain.mol.GetAtomWithIdx(atom).GetAtomicNum() for atom in (before, after) if atom not in acyls]
        if others in ([7], [8], [16]):
            cut = recut(chain.mol, path, position, has_stereo(chain.smiles)) if position else None
            return chain if cut is None else Chain(strip_labels(Chem.MolToSmiles(cut)))
    return chain


def _can_join(one: Link, other: Link) -> bool:
    """Both must be linear, and end in bonds of one order."""
    return len(one.ends) + len(other.ends) == 4 and len(one.end_orders | other.end_orders) == 1


@lru_cache(maxsize=65_536)
def junction(first: str, second: str) -> str | None:
    """The canonical unit of the chain in which two units alternate head to tail. None if they cannot be joined."""
    one, other = link(min(first, second)), link(max(first, second))
    if not _can_join(one, other):
        return None
    joined = join(one.mol, one.ends[1], other.mol, other.ends[0], one.stereo or other.stereo)
    try:
        return canonical_smiles(strip_labels(Chem.MolToSmiles(joined)))
    except StructureError:  # Together they may be past the limit on size.
        return None


def mole_fractions(polymer: Polymer) -> np.ndarray:
    """The share of each component's monomeric unit by number, [components]. Unknown shares count as equal masses."""
    moles = np.array([(each.parts or 1) / link(each.smiles).weight for each in polymer.components])
    return moles / moles.sum()


def unit_shares(polymer: Polymer) -> dict[str, float]:
    """Each unit's share of the heavy atoms."""
    atoms = mole_fractions(polymer) * [link(each.smiles).heavy_atoms for each in polymer.components]
    return dict(zip((each.smiles for each in polymer.components), (atoms / atoms.sum()).tolist(), strict=True))


def neighbour_shares(polymer: Polymer) -> dict[tuple[str, str], float]:
    """The share of the bonds between units that join each pair, in either order. Every unit is listed with itself."""
    units, moles = [each.smiles for each in polymer.components], mole_fractions(polymer).tolist()
    kept = 1 / (1 - min(moles)) if polymer.kind == ALTERNATING else JUNCTIONS_KEPT.get(polymer.kind, 0.0)
    shares = {(unit, unit): mole for unit, mole in zip(units, moles, strict=True)}
    for (first, one), (second, other) in combinations(zip(units, moles, strict=True), 2):
        if kept and _can_join(link(first), link(second)):
            shares[first, first] -= kept * one * other
            shares[second, second] -= kept * one * other
            shares[first, second] = 2 * kept * one * other
    return {pair: max(share, 0.0) for pair, share in shares.items()}


def piece_shares(polymer: Polymer) -> dict[str, float]:
    """Each piece's share of the heavy atoms, by its canonical unit. Every unit is listed, also with a share of zero."""
    atoms: defaultdict[str, float] = defaultdict(float)
    for pair, share in neighbour_shares(polymer).items():
        piece = junction(*pair) if pair[0] != pair[1] else None
        for unit in pair:
            atoms[piece or unit] += share * link(unit).heavy_atoms
    whole = sum(atoms.values())
    return {piece: round(count / whole, 9) for piece, count in atoms.items()}

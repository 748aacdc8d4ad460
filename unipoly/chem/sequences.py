"""Which pieces of chain a polymer is made of, and in what proportions.

A piece is a homopolymer: that of one unit (A-A), or of two units in turn (A-B), which holds their junction. Anything
intensive that is known of the pieces is known of the polymer, as their mean by share of heavy atoms. With mole
fractions xᵢ, a random chain has the pair i-j with probability xᵢxⱼ. A kind keeps a part of those junctions, and gives
the rest back to each unit's own piece. All of it follows from the polymer's identity alone.
"""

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
    return Link(mol, ends, count * chain.heavy_atoms, count * chain.weight, has_stereo(smiles))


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


@lru_cache(maxsize=65_536)
def junction(first: str, second: str) -> str | None:
    """The canonical unit of the chain in which two units alternate head to tail. None if they cannot be joined."""
    one, other = link(min(first, second)), link(max(first, second))
    orders = {each.mol.GetAtomWithIdx(end).GetTotalValence() for each in (one, other) for end in each.ends}
    if len(one.ends) + len(other.ends) > 4 or len(orders) > 1:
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


def piece_shares(polymer: Polymer) -> dict[str, float]:
    """Each piece's share of the heavy atoms, by its canonical unit. Every unit is listed, also with a share of zero."""
    units, moles = [each.smiles for each in polymer.components], mole_fractions(polymer)
    atoms = np.array([link(unit).heavy_atoms for unit in units])
    kept = 1 / (1 - moles.min()) if polymer.kind == ALTERNATING else JUNCTIONS_KEPT.get(polymer.kind, 0.0)
    alone, joined = moles.copy(), {}
    for i, j in combinations(range(len(units)), 2) if kept else ():
        if piece := junction(units[i], units[j]):
            pairs = kept * moles[i] * moles[j]
            alone[[i, j]] -= pairs
            joined[piece] = pairs * (atoms[i] + atoms[j])
    shares = dict(zip(units, np.maximum(alone, 0) * atoms, strict=True))
    for piece, share in joined.items():
        shares[piece] = shares.get(piece, 0.0) + share
    return {piece: round(float(share / (moles @ atoms)), 9) for piece, share in shares.items()}

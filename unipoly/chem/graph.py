"""The periodic graph of a repeat unit: its tail is bonded to its own head."""

import numpy as np
from rdkit import Chem

from unipoly.chem.chain import Chain
from unipoly.chem.splice import CIS, TRANS
from unipoly.records import Graph

_CHIRALITY = {Chem.ChiralType.CHI_TETRAHEDRAL_CW: 1, Chem.ChiralType.CHI_TETRAHEDRAL_CCW: 2}
_HYBRIDISATION = {
    Chem.HybridizationType.SP: 1,
    Chem.HybridizationType.SP2: 2,
    Chem.HybridizationType.SP3: 3,
    Chem.HybridizationType.SP3D: 4,
    Chem.HybridizationType.SP3D2: 5,
}
_BOND_TYPE = {Chem.BondType.DOUBLE: 1, Chem.BondType.TRIPLE: 2, Chem.BondType.AROMATIC: 3}
_DIRECTION = {Chem.BondDir.ENDUPRIGHT: 1, Chem.BondDir.ENDDOWNRIGHT: 2}
_STEREO = dict.fromkeys(CIS, 1) | dict.fromkeys(TRANS, 2)


def periodic_graph(chain: Chain) -> Graph:
    """Return the graph of one unit, in which each atom has the neighbours that it has in the infinite chain.

    Features are read from a unit inside an oligomer, so that hybridisation and conjugation hold across the cut. A
    one-atom backbone is bonded to itself. The ends of a ladder or branched unit are left open.

        atoms [atoms, 9]: element, chirality, degree, hydrogens, charge, aromatic, smallest ring, hybridisation,
            backbone
        edges [2, edges]: source and target, each bond in both directions
        bonds [edges, 5]: type, direction, conjugated, in a ring, stereo

    Each feature is the index of a category, from 0.
    """
    if chain.linear:
        mol, middle = chain.segment(2)
        nodes = {index: index % len(middle) for index in range(mol.GetNumAtoms())}
        members = [mol.GetAtomWithIdx(index) for index in middle]
    else:
        nodes = {index: node for node, index in enumerate(chain.atoms)}
        members = [chain.mol.GetAtomWithIdx(index) for index in chain.atoms]
    atoms, edges, bonds = [], [], []
    for node, (index, atom) in enumerate(zip(chain.atoms, members, strict=True)):
        atoms.append(_atom_features(atom, index in chain.backbone))
        for bond in atom.GetBonds():
            neighbour = bond.GetOtherAtomIdx(atom.GetIdx())
            if neighbour in nodes:
                edges.append((nodes[neighbour], node))
                bonds.append(_bond_features(bond))
    return Graph(
        np.array(atoms, np.uint8), np.array(edges, np.int16).reshape(-1, 2).T, np.array(bonds, np.uint8).reshape(-1, 5)
    )


def _atom_features(atom: Chem.Atom, in_backbone: bool) -> tuple[int, ...]:
    ring = atom.GetOwningMol().GetRingInfo().MinAtomRingSize(atom.GetIdx())
    return (
        atom.GetAtomicNum() - 1,
        _CHIRALITY.get(atom.GetChiralTag(), 0),
        min(atom.GetDegree(), 6),
        min(atom.GetTotalNumHs(), 4),
        min(max(atom.GetFormalCharge(), -2), 2) + 2,
        atom.GetIsAromatic(),
        min(ring, 8),
        _HYBRIDISATION.get(atom.GetHybridization(), 0),
        in_backbone,
    )


def _bond_features(bond: Chem.Bond) -> tuple[int, ...]:
    return (
        _BOND_TYPE.get(bond.GetBondType(), 0),
        _DIRECTION.get(bond.GetBondDir(), 0),
        bond.GetIsConjugated(),
        bond.IsInRing(),
        _STEREO.get(bond.GetStereo(), 0),
    )

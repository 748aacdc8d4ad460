"""Some polymers as the network reads them. Each distinct unit, and each distinct pair of neighbours, stands once."""

from collections.abc import Sequence

import numpy as np

from unipoly.heads.features.composition.arrangement import Arrangement
from unipoly.heads.features.composition.shares import units_of
from unipoly.heads.features.composition.units import UnitGraph, unit_graphs
from unipoly.heads.kinds.sequence.bands import Edge, Ring
from unipoly.heads.kinds.sequence.tape import Sums
from unipoly.labels.polymers import number_distinct

FLAGGED_KINDS = ("alternating", "block", "graft", "gradient", "blend")
USUAL_ATOMS, USUAL_LENGTH = 10, 4  # Of a unit. They keep sums and sizes near one.


class Batch:
    """Atoms belong to units, units to pieces (two neighbours, alike or not), and pieces to rows.

    The bonds are those inside each unit, then for each piece the two by which its units alternate.
    """

    def __init__(self, polymers: Sequence[Arrangement], conditions: np.ndarray) -> None:
        units = units_of(polymers)
        place = {unit: number for number, unit in enumerate(units)}
        entries = [(row, *neighbours) for row, each in enumerate(polymers) for neighbours in each.neighbours]
        pairs = [(place[first], place[second]) for _, first, second, _ in entries]
        which, firsts = number_distinct(list(pairs))
        graphs, pieces = unit_graphs(units), np.array(pairs)[firsts]
        sizes = np.array([len(graph.atoms) for graph in graphs])
        self._lay_out_graphs(graphs, sizes, pieces)

        atoms, lengths = sizes[pieces].mean(axis=1), np.array([graph.length for graph in graphs])[pieces].mean(axis=1)
        owners, shape = np.arange(len(pieces)).repeat(2), (len(pieces), len(units))
        self.units_to_pieces = Sums(owners, pieces.ravel(), USUAL_ATOMS / (2 * atoms[owners]), shape)
        self.pieces = np.c_[atoms / USUAL_ATOMS - 1, lengths / USUAL_LENGTH - 1].astype(np.float32)

        rows, shares = np.array([entry[0] for entry in entries]), np.array([entry[3] for entry in entries])
        mean_atoms, shape = np.bincount(rows, shares * atoms[which]), (len(polymers), len(pieces))
        self.by_number = Sums(rows, which, shares, shape)
        self.by_atoms = Sums(rows, which, shares * atoms[which] / mean_atoms[rows], shape)
        told = [[each.junction_share, *(each.kind == kind for kind in FLAGGED_KINDS)] for each in polymers]
        self.rows = np.c_[told, mean_atoms / USUAL_ATOMS - 1, conditions].astype(np.float32)
        self.edges: list[Edge] | None = None  # The network finds them again whenever this is None.

    def _lay_out_graphs(self, graphs: list[UnitGraph], sizes: np.ndarray, pieces: np.ndarray) -> None:
        count, starts = sizes.sum(), np.cumsum([0, *sizes])
        self.atoms = np.vstack([graph.atoms for graph in graphs])
        self.energies = np.concatenate([graph.energies for graph in graphs], dtype=np.float32)[:, None]
        owners = np.arange(len(graphs)).repeat(sizes)
        self.atoms_to_units = Sums(owners, np.arange(count), 1 / USUAL_ATOMS, (len(graphs), count))

        placed = [graph.pairs + start for graph, start in zip(graphs, starts, strict=False)]
        inside, (leaves, enters) = np.vstack([each[:-1] for each in placed]), np.array([each[-1] for each in placed]).T
        pairs = np.r_[inside, np.c_[leaves[pieces].ravel(), enters[pieces[:, ::-1]].ravel()]]
        self.neighbours = Sums(inside.ravel(), inside[:, ::-1].ravel(), 0.5, (count, count))
        self.bond_atoms = [Sums(np.arange(len(pairs)), side, 1.0, (len(pairs), count)) for side in pairs.T]
        last_bonds = np.array([graph.bonds[-1] for graph in graphs])[pieces.ravel()]
        self.bonds = np.vstack([*(graph.bonds[:-1] for graph in graphs), last_bonds], dtype=np.float32)
        between = -np.sqrt(np.array([graph.couplings[-1] for graph in graphs])[pieces].prod(axis=1)).repeat(2)
        couplings = [*(graph.couplings[:-1] for graph in graphs), between]
        self.couplings = np.concatenate(couplings, dtype=np.float32)[:, None]

        joints = np.arange(len(inside), len(pairs))
        self.is_joint = (np.arange(len(pairs)) >= len(inside)).astype(np.float32)[:, None]
        self.joints_to_pieces = Sums(np.arange(len(joints)) // 2, joints, 0.5, (len(pieces), len(pairs)))
        atoms = np.split(np.arange(count), starts[1:-1])
        bonds = np.split(np.arange(len(inside)), np.cumsum([len(each) - 1 for each in placed[:-1]], dtype=int))
        self.rings = [
            Ring(
                np.concatenate([atoms[one], atoms[other]]),
                np.concatenate([bonds[one], bonds[other], both]),
                _alternating(graphs[one], graphs[other]),
                (graphs[one].electrons + graphs[other].electrons + 1) // 2,
            )
            for (one, other), both in zip(pieces, joints.reshape(-1, 2), strict=True)
        ]


def _alternating(one: UnitGraph, other: UnitGraph) -> np.ndarray:
    """The atoms [bonds, 2] of each bond in a cell of two units."""
    first, second = one.pairs, other.pairs + len(one.atoms)
    return np.concatenate([first[:-1], second[:-1], [[first[-1, 0], second[-1, 1]], [second[-1, 0], first[-1, 1]]]])

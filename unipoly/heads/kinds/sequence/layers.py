"""The sequence network: from atoms to units, to pairs of neighbours, to a polymer.

Messages pass inside each unit. They give the unit a short vector, and small corrections to its Hückel energies and
couplings. A piece is read from its units' vectors, the bonds between them, and the band edges of the chain in which
they alternate. A polymer is read from its pieces' means, by number and by atoms, and from their soft maximum.
"""

from collections.abc import Sequence

import numpy as np

from unipoly.heads.kinds.sequence.bands import band_edges
from unipoly.heads.kinds.sequence.batch import Batch
from unipoly.heads.kinds.sequence.tape import Node, Step, affine

ROUNDS = 3
ATOM, BOND, UNIT, PIECE = 40, 16, 12, 20  # Widths.
PIECE_HIDDEN, ROW_HIDDEN = 32, 64
CORRECTION = 0.06  # The scale of changes to the Hückel parameters: in |β| for energies, relative for couplings.
EDGE_SCALE = 10.0


class Network:
    """Reads and adds to ``parameters``: a layer that is not there yet is drawn from ``random`` on its first use."""

    def __init__(self, parameters: dict[str, np.ndarray], random: np.random.Generator | None = None) -> None:
        self.parameters, self.random = parameters, random
        self.nodes: dict[str, Node] = {}  # The parameters in the latest pass, which receive their gradients.
        self._tape: list[Step] = []

    def __call__(self, batch: Batch) -> Node:
        """The z-scored target, [rows, 1]."""
        states = [self._layer("atoms", [batch.atoms], ATOM, 2.0)]
        for number in range(ROUNDS):
            heard = [states[-1], batch.neighbours @ states[-1]]
            states.append(states[-1] + self._layer(f"round {number}", heard, ATOM).silu())
        units = self._layer("units", [batch.atoms_to_units @ states[-1]], UNIT, 0.5)
        halves = self._layer("bond ends", [states[-2]], BOND)
        one, other = (side @ halves for side in batch.bond_atoms)
        bonds = self._layer("bonds", [one + other, one * other, batch.bonds], BOND).silu()

        of_pieces = [batch.units_to_pieces @ units, batch.joints_to_pieces @ bonds]
        of_pieces += self._frontier(batch, states[-1], bonds)
        pieces = self._block("pieces", [*of_pieces, batch.pieces], PIECE_HIDDEN, PIECE)
        pooled = [batch.by_number @ pieces, batch.by_atoms @ pieces, (batch.by_number @ pieces.exp()).log()]
        return self._block("rows", [*pooled, batch.rows], ROW_HIDDEN, 1)

    def predict(self, batch: Batch) -> np.ndarray:
        """The z-scored target [rows], with the band edges found afresh."""
        batch.edges = None
        values = self(batch).value[:, 0]
        self._tape.clear()
        return values

    def forget_unseen(self, batches: Sequence[Batch]) -> None:
        """Zero the weights of inputs that no batch has, such as an element or a kind: they are still random."""
        atoms = np.any([batch.atoms.any(axis=0) for batch in batches], axis=0)
        rows = np.any([batch.rows.any(axis=0) for batch in batches], axis=0)
        self.parameters["atoms"][~atoms] = 0
        for name in ("rows", "rows hidden"):
            self.parameters[name][-len(rows) :][~rows] = 0

    def _frontier(self, batch: Batch, atoms: Node, bonds: Node) -> list[Node]:
        """Each piece's HOMO and LUMO, and the part of each that is due to the bonds between units. All are [pieces, 1].

        Gradients treat the orbitals as fixed, which is exact for the edges themselves.
        """
        energies = self._layer("energies", [atoms], 1, 0.01) * CORRECTION + batch.energies
        couplings = (self._layer("couplings", [bonds], 1, 0.01) * CORRECTION).exp() * batch.couplings
        batch.edges = batch.edges or band_edges(batch.rings, energies.value[:, 0], couplings.value[:, 0])
        between = couplings * batch.is_joint
        return [
            part * EDGE_SCALE for edge in batch.edges for part in (edge(energies, couplings), edge.orders @ between)
        ]

    def _block(self, name: str, parts: Sequence[Node | np.ndarray], hidden: int, width: int) -> Node:
        """A linear map, plus one through a hidden layer."""
        bent = self._layer(f"{name} out", [self._layer(f"{name} hidden", parts, hidden).silu()], width, 0.3)
        return self._layer(name, parts, width, 0.4) + bent

    def _layer(self, name: str, parts: Sequence[Node | np.ndarray], width: int, gain: float = 1.0) -> Node:
        bias = f"{name} bias"
        if self.random and name not in self.parameters:
            inputs = sum((part.value if isinstance(part, Node) else part).shape[1] for part in parts)
            self.parameters[name] = self.random.normal(0, gain / inputs**0.5, (inputs, width)).astype(np.float32)
            self.parameters[bias] = np.zeros((1, width), np.float32)
        self.nodes |= {each: Node(self.parameters[each], self._tape) for each in (name, bias)}
        return affine(parts, self.nodes[name], self.nodes[bias])

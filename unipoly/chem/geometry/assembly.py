"""Join rigid pieces into a molecule, turning each about its bond to the angle of least energy."""

from collections import deque

import numpy as np

from unipoly.chem.geometry.contacts import Contacts, lowest
from unipoly.chem.geometry.forcefield import Parameters
from unipoly.chem.geometry.fragments import Piece
from unipoly.chem.geometry.topology import Topology

# The angles tried. The offset keeps a join off the saddle points of exact symmetry, where a minimiser would stay.
TURNS = np.exp(1j * np.radians(np.arange(0, 360, 15) + 2.0))
HARMONICS = TURNS[:, None] ** np.arange(1, 4)  # [turns, 3]


class Assembly:
    """A molecule that grows piece by piece, breadth first."""

    def __init__(self, parameters: Parameters, topology: Topology, pieces: list[Piece]) -> None:
        self.parameters = parameters
        self.neighbours = topology.neighbours
        self.behind = {cut: piece for piece in pieces for cut in piece.cuts}
        self.positions = np.zeros((topology.size, 3))
        self.contacts = Contacts(parameters, topology.size)
        self.pieces = pieces

    def build(self) -> list[list[int]]:
        """Fill `positions`, growing each connected part from its first piece, and return the atoms of each part."""
        parts: list[list[int]] = []
        done: set[int] = set()
        for piece in self.pieces:
            if piece.atoms[0] not in done:
                parts.append(self._grow(piece))
                done.update(parts[-1])
        return parts

    def _grow(self, root: Piece) -> list[int]:
        """Fill `positions` for everything bonded to `root`, and return those atoms."""
        placed = list(root.atoms)
        self.positions[placed] = self._stretched(root)
        waiting = deque(root.cuts)
        while waiting:
            near, far = waiting.popleft()
            piece = self.behind[far, near]
            placed += self._join(piece, near, far, [atom for atom in placed if atom != near and atom != far])
            waiting.extend(cut for cut in piece.cuts if cut != (far, near))
        return placed

    def _stretched(self, piece: Piece) -> np.ndarray:
        """Return the piece's positions, with each outside atom at its own bond length instead of its cap's."""
        positions = piece.positions.copy()
        for inside, outside in piece.cuts:
            origin, row = positions[piece.atoms.index(inside)], piece.atoms.index(outside)
            bond = positions[row] - origin
            positions[row] = origin + bond * (self.parameters.bond_length(inside, outside) / (bond @ bond) ** 0.5)
        return positions

    def _join(self, piece: Piece, near: int, far: int, fixed: list[int]) -> list[int]:
        """Place a piece along the bond from `near` to its own atom `far`, and return the atoms that this adds.

        Both sides are put in a frame whose z axis is the bond. With x + iy as one number, a turn is a product.

        For a turn by φ, the squared distance between a new atom a and a fixed atom b is

            |a|² + |b|² - 2 z_a z_b - 2 Re(exp(iφ) (x + iy)_a (x - iy)_b)

        The turn in ``TURNS`` with the least dihedral and contact energy is kept.
        """
        local = self._stretched(piece)
        local -= local[piece.atoms.index(far)]
        rows = [row for row, atom in enumerate(piece.atoms) if atom != near and atom != far]
        moving = [piece.atoms[row] for row in rows]
        new = local[rows] @ frame(-local[piece.atoms.index(near)]).T
        origin = self.positions[far]
        axes = frame(origin - self.positions[near])
        old = (self.positions[fixed] - origin) @ axes.T
        new_xy, old_xy = new[:, 0] + 1j * new[:, 1], old[:, 0] + 1j * old[:, 1]

        before = {atom: _bearing(old_xy[fixed.index(atom)]) for atom in self.neighbours[near] if atom != far}
        after = {atom: _bearing(new_xy[moving.index(atom)]) for atom in self.neighbours[far] if atom != near}
        # Turn so that the first neighbours on each side eclipse: the angles tried are then true dihedrals.
        zero = next(iter(before.values())) / next(iter(after.values()))
        new_xy *= zero
        after = {atom: bearing * zero for atom, bearing in after.items()}

        unturned = (new**2).sum(axis=1)[:, None] + (old**2).sum(axis=1) - 2 * new[:, 2:] * old[:, 2]
        squared = unturned.ravel() - 2 * (TURNS[:, None] * (new_xy[:, None] * old_xy.conj()).ravel()).real
        energies = self._torsion_energy(near, far, before, after) + self.contacts.energy(moving, fixed, squared)
        new_xy *= TURNS[lowest(energies)]
        new[:, 0], new[:, 1] = new_xy.real, new_xy.imag
        self.positions[moving] = origin + new @ axes
        return moving

    def _torsion_energy(self, near: int, far: int, before: dict[int, complex], after: dict[int, complex]) -> np.ndarray:
        """Return the force field's dihedral energy [turns] about a bond, less a constant.

        In kcal/mol, it is the sum over the bond's dihedrals φ of ½ (V1 cos φ - V2 cos 2φ + V3 cos 3φ), as in MMFF94
        (Halgren, 1996). ``before`` and ``after`` give each end's neighbours as unit bearings about the bond.
        """
        onefold = twofold = threefold = 0j
        for first, start in before.items():
            for last, end in after.items():
                barriers = self.parameters.torsion(first, near, far, last)
                dihedral = end / start
                onefold += barriers[0] * dihedral
                twofold -= barriers[1] * dihedral**2
                threefold += barriers[2] * dihedral**3
        return 0.5 * (HARMONICS @ np.array([onefold, twofold, threefold])).real


def _bearing(point: complex) -> complex:
    """Return the unit direction of a point from the bond's axis; any direction will do for a point on it."""
    return complex(point / abs(point)) if abs(point) > 1e-6 else 1 + 0j


def frame(axis: np.ndarray) -> np.ndarray:
    """Return a right-handed orthonormal basis [3, 3] whose last row points along `axis` (Duff et al., 2017)."""
    x, y, z = (axis / (axis @ axis) ** 0.5).tolist()
    sign = 1.0 if z >= 0 else -1.0
    a = -1 / (sign + z)
    b = x * y * a
    return np.array([[1 + sign * x * x * a, sign * b, -sign * x], [b, sign + y * y * a, -y], [x, y, z]])

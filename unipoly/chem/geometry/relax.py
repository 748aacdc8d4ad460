"""Energy minimisation by preconditioned L-BFGS.

RDKit's own minimiser keeps a dense Hessian, too large for big units, and moves one atom at a time at first. Here the
first guess at the Hessian is the Laplacian of the bond graph, so that groups move together from the first step (the
idea of Packwood et al., 2016).
"""

from dataclasses import dataclass

import numpy as np
from rdkit.ForceField.rdForceField import ForceField

from unipoly.chem.geometry.forcefield import Parameters
from unipoly.chem.geometry.topology import Topology

BOND_SPRING = 400.0  # kcal/mol/Å²
ANGLE_SPRING = 30.0  # between the outer atoms of an angle
ANCHOR_SPRING = 10.0  # from each atom to where it is

ROUNDS = 4  # Each lists the close non-bonded pairs afresh.
STEPS = 40  # a round
MAX_MOVE = 0.3  # Å in one step
MAX_BACKTRACKS = 8
MEMORY = 5
WINDOW = 3  # Steps over which progress is judged

Step = tuple[np.ndarray, np.ndarray, float]  # A move, the change in gradient, and 1 / their dot product


@dataclass(frozen=True)
class Relaxed:
    """Where a minimisation ended."""

    positions: np.ndarray  # [atoms, 3]
    energy: float  # kcal/mol
    force: float  # The largest component of the gradient, in kcal/mol/Å


def relax(parameters: Parameters, topology: Topology, start: np.ndarray, tolerance: float) -> Relaxed:
    """Minimise from `start` [atoms, 3] until a few steps gain under `tolerance` kcal/mol an atom, or steps run out."""
    compliance = _compliance(topology)
    for _ in range(ROUNDS):
        result, settled = _descend(parameters.field(start), compliance, start.ravel(), tolerance * topology.size)
        if settled:
            break
        start = result.positions
    return result


def _descend(field: ForceField, compliance: np.ndarray, point: np.ndarray, least_gain: float) -> tuple[Relaxed, bool]:
    """Take one round of steps from `point` [3 atoms], and say whether the energy stopped falling."""
    energies = [field.CalcEnergy(point.tolist())]
    gradient = _gradient(field, point)
    history: list[Step] = []
    settled = False
    while len(energies) <= STEPS and not settled:
        found = _line_search(field, point, -_newton_step(gradient, history, compliance), energies[-1])
        if found is None:
            settled = not history  # Otherwise the estimated Hessian is at fault, and the next round starts a new one.
            break
        move, energy = found
        point = point + move
        energies.append(energy)
        change = _gradient(field, point) - gradient
        gradient = gradient + change
        if (curvature := move @ change) > 1e-10:
            history = [*history, (move, change, 1 / curvature)][-MEMORY:]
        settled = len(energies) > WINDOW and energies[-1 - WINDOW] - energy < least_gain
    return Relaxed(point.reshape(-1, 3), energies[-1], np.abs(gradient).max()), settled


def _gradient(field: ForceField, point: np.ndarray) -> np.ndarray:
    """Return the gradient at the point last given to CalcEnergy, whose cached distances RDKit reuses."""
    return np.fromiter(field.CalcGrad(point.tolist()), dtype=np.float64, count=len(point))


def _line_search(
    field: ForceField, point: np.ndarray, move: np.ndarray, ceiling: float
) -> tuple[np.ndarray, float] | None:
    """Shorten a move until it leads to an energy below `ceiling`; return it and that energy."""
    move = move * (MAX_MOVE / max(np.abs(move).max(), MAX_MOVE))
    for _ in range(MAX_BACKTRACKS):
        energy = field.CalcEnergy((point + move).tolist())
        if energy < ceiling:
            return move, energy
        move *= 0.4
    return None


def _newton_step(gradient: np.ndarray, history: list[Step], compliance: np.ndarray) -> np.ndarray:
    """Multiply the gradient [3 atoms] by the estimated inverse Hessian: L-BFGS's two-loop recursion (Nocedal, 1980).

    The first estimate is the compliance C on each axis, scaled by s·y / (y·C y) for the latest move s and change in
    gradient y. The gradient is in kcal/mol/Å, and the result in Å.
    """
    step = gradient.copy()
    weights = []
    for move, change, scale in reversed(history):
        weights.append(scale * (move @ step))
        step -= weights[-1] * change
    step = (compliance @ step.reshape(-1, 3)).ravel()
    if history:
        _, change, scale = history[-1]
        step /= scale * (change @ (compliance @ change.reshape(-1, 3)).ravel())
    for (move, change, scale), weight in zip(history, reversed(weights), strict=True):
        step += (weight - scale * (change @ step)) * move
    return step


def _compliance(topology: Topology) -> np.ndarray:
    """Return the inverse stiffness [atoms, atoms] of springs along the bonds and across the angles.

    In Å² mol/kcal, it is (L + ``ANCHOR_SPRING`` I)⁻¹, where L is the graph Laplacian weighted by the spring constants.
    """
    springs = np.zeros((topology.size, topology.size))
    for pairs, spring in ((topology.angles, ANGLE_SPRING), (topology.bonds, BOND_SPRING)):
        first, second = pairs.T
        springs[first, second] = springs[second, first] = spring
    return np.linalg.inv(np.diag(ANCHOR_SPRING + springs.sum(axis=0)) - springs)

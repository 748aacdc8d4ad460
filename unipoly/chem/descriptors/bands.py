"""Diagonalising the Bloch Hamiltonians of a batch of chains. ``huckel`` gives the model and the formulas."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from unipoly.chem.cell import Cells
from unipoly.chem.runs import Runs

SIGMA_STAR = 2.2  # The lowest empty level of a saturated chain.
SAMPLED_BONDS = 24  # The k grid is that of a ring with at least twice this many backbone bonds.
EDGE_WIDTH = 0.1
DAMPING = 0.2  # Added to excitation energies, to keep the response of a gapless chain finite.


class Bands(NamedTuple):
    """Band edges, and means over k. Energies are in |β|."""

    homo: np.ndarray  # [cells]
    lumo: np.ndarray  # [cells]: never above ``SIGMA_STAR``
    energy: np.ndarray  # [cells]: Σ E over the filled bands
    occupation: np.ndarray  # [atoms]: Σ |c|² over the filled bands
    densities: np.ndarray  # [2, atoms]: of the states near the HOMO, and near the LUMO
    states: np.ndarray  # [2, cells]: Σ exp(E / 0.4) over the filled bands, and Σ exp(-E / 0.4) over the empty
    responses: np.ndarray  # [2, cells]: Σ |J|² / ΔE³, along and across the chain
    strengths: np.ndarray  # [2, cells]: Σ |J|² / ΔE


def solve_bands(cells: Cells, energies: np.ndarray, couplings: np.ndarray, filled: np.ndarray) -> Bands:
    """Solve the chains that have these ``energies`` [atoms], ``couplings`` [bonds] and ``filled`` bands [cells].

    LAPACK takes one chain at a time. All that comes before and after it is done for the batch.
    """
    points = np.where(cells.linear, -(-SAMPLED_BONDS // cells.length), 1)
    edges, levels, weights, elements, excitations = [], [], [], [], []
    for matrices, count in zip(_bloch_matrices(cells, energies, couplings, points), filled.tolist(), strict=True):
        edges.append(np.linalg.eigvalsh(matrices[0, :2].real).ravel())
        found, orbitals = np.linalg.eigh(matrices[0, 2:])
        levels.append(found.ravel())
        weights.append(_squared(orbitals).swapaxes(1, 2).reshape(found.size, -1))  # [states, atoms]
        currents = orbitals[:, :, count:].conj().swapaxes(1, 2) @ matrices[1:, 2:] @ orbitals[:, :, :count]
        elements.append(currents.reshape(2, -1))
        excitations.append((found[:, count:, None] - found[:, None, :count]).ravel())

    ends, end_levels = Runs(2 * cells.size), np.concatenate(edges)
    is_filled = ends.places() % cells.size[ends.owner] < filled[ends.owner]
    homo = ends.max(np.where(is_filled, end_levels, -np.inf))
    lumo = ends.min(np.where(is_filled, SIGMA_STAR, end_levels)).clip(max=SIGMA_STAR)

    states, level = Runs(points * cells.size), np.concatenate(levels)
    is_filled = states.places() % cells.size[states.owner] < filled[states.owner]
    depths = np.where([is_filled, ~is_filled], [-level, level], np.inf)  # They grow away from the gap.
    shares = np.array([is_filled / points[states.owner], *(_nearness(states, depth) for depth in depths)]).T.copy()
    on_atoms = np.hstack(
        [each.T @ weight for each, weight in zip(np.split(shares, states.starts[1:]), weights, strict=True)]
    )

    jumps, excitation = Runs(list(map(len, excitations))), np.concatenate(excitations) + DAMPING
    strengths = _squared(np.hstack(elements)) / excitation
    return Bands(
        homo=homo,
        lumo=lumo,
        energy=states.sum(level * is_filled) / points,
        occupation=on_atoms[0],
        densities=on_atoms[1:],
        states=np.array([states.sum(np.exp(-depth / 0.4)) for depth in depths]) / points,
        responses=np.array([jumps.sum(each / excitation**2) for each in strengths]) / points,
        strengths=np.array([jumps.sum(each) for each in strengths]) / points,
    )


def _bloch_matrices(
    cells: Cells, energies: np.ndarray, couplings: np.ndarray, points: np.ndarray
) -> Iterator[np.ndarray]:
    """For each cell, H and the currents along and across the chain: Hermitian [3, 2 + points, atoms, atoms].

    The wave numbers are 0 and π, and then an even grid between them. A current is i × the coupling × how far a bond
    leads, in bonds.
    """
    first, second = cells.pairs
    along = np.where(cells.closing, 1.0, cells.along[second] - cells.along[first])
    across = cells.across[second] - cells.across[first]
    elements = np.array([couplings, 1j * couplings * along, 1j * couplings * across])
    first, second = cells.atoms.places()[cells.pairs]
    layout = cells.size, cells.atoms.starts, cells.bonds.sizes, cells.bonds.starts, cells.linear, points
    for size, atom, bonds, bond, linear, count in zip(*(each.tolist() for each in layout), strict=True):
        inner, last = slice(bond, bond + bonds - linear), bond + bonds - 1
        alone = np.zeros((3, 1, size, size), complex)
        alone[:, 0, first[inner], second[inner]] = elements[:, inner]
        alone[:, 0, second[inner], first[inner]] = elements[:, inner].conj()
        alone.ravel()[: size * size : size + 1] = energies[atom : atom + size]
        matrices = alone.repeat(2 + count, axis=1)
        if linear:
            phased = elements[:, last, None] * _phases(count)
            matrices[:, :, first[last], second[last]] += phased
            matrices[:, :, second[last], first[last]] += phased.conj()
        yield matrices


@cache
def _phases(points: int) -> np.ndarray:
    return np.exp(1j * np.array([0, np.pi, *((np.arange(points) + 0.5) * np.pi / points)]))


def _nearness(states: Runs, depth: np.ndarray) -> np.ndarray:
    """How much each state counts towards the density at its band edge: [states]."""
    nearness = np.exp((states.min(depth).clip(max=SIGMA_STAR + 2)[states.owner] - depth) / EDGE_WIDTH)
    return nearness / np.maximum(states.sum(nearness), 1.0)[states.owner]


def _squared(values: np.ndarray) -> np.ndarray:
    return values.real**2 + values.imag**2

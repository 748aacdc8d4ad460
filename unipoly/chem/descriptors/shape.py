"""Stiffness, linkage geometry, side chains and conjugation: what sets how a chain moves and packs."""

import numpy as np
from rdkit import Chem

from unipoly.chem.cell import HORIZON, Cell, mean
from unipoly.chem.descriptors.bulk import Contributions

HINGES = (8, 14, 16)  # Oxygen, silicon and sulfur: bonds to them turn most freely.
CIS = (Chem.BondStereo.STEREOZ, Chem.BondStereo.STEREOCIS)
TRANS = (Chem.BondStereo.STEREOE, Chem.BondStereo.STEREOTRANS)


def ortho_substituents(cell: Cell) -> np.ndarray:
    """Count [bonds] the branched ring atoms beside each acyclic bond, which twist it and hinder its turning."""
    branched = (cell.degree >= 3).astype(float)
    in_ring = cell.bond_sum(cell.ring_bond) > 0
    beside = cell.neighbour_sum(branched)[cell.pairs] - branched[cell.pairs[:, ::-1]]
    return (beside * in_ring[cell.pairs]).sum(axis=1) * ~cell.ring_bond


def flexibility_descriptors(cell: Cell, atoms: Contributions) -> dict[str, float]:
    """Rotatable bonds, weighted by how freely they turn, and the rigid and floppy stretches between them.

    A rotor is an acyclic single bond between inner atoms, other than an amide's. Its freedom is a rule of thumb:

        (1.5 at O, Si or S) × (0.6 if conjugated) / (1 + branches / 2 + ortho substituents / 2)

    Masses are in g/mol. Patches and spacers are counted in atoms, and given as logarithms.
    """
    numbers = cell.numbers[cell.pairs]
    in_backbone = cell.backbone[cell.pairs].all(axis=1)
    single = (cell.order == 1) & ~cell.ring_bond & (cell.degree[cell.pairs] > 1).all(axis=1)
    to_chalcogen = (cell.order == 2) & np.isin(numbers, (8, 16)).any(axis=1)
    acyl = (cell.bond_sum(to_chalcogen) > 0) & (cell.numbers == 6)
    amide = (acyl[cell.pairs] & (numbers[:, ::-1] == 7)).any(axis=1)
    rotatable = single & ~amide
    conjugated = np.array([bond.GetIsConjugated() for bond in cell.bonds], dtype=bool)
    hinge = np.isin(numbers, HINGES).any(axis=1)
    ortho = ortho_substituents(cell)
    branches = (cell.degree[cell.pairs] - 2).sum(axis=1).clip(0)
    freedom = rotatable * np.where(hinge, 1.5, 1.0) * np.where(conjugated, 0.6, 1.0) / (1 + branches / 2 + ortho / 2)
    backbone_rotors = rotatable & in_backbone
    values = {}
    for name, bonds in {"rotatable": rotatable, "freedom": freedom, "free_rotors": rotatable & (branches == 0)}.items():
        values[f"{name}_per_heavy_atom"] = bonds.sum() / cell.size
        values[f"{name}_per_backbone_bond"] = bonds[in_backbone].sum() / cell.length
        values[f"backbone_{name}_per_mass"] = bonds[in_backbone].sum() / atoms.mass.sum()
        values[f"side_{name}_per_mass"] = bonds[~in_backbone].sum() / atoms.mass.sum()

    rigid = cell.patch_sizes(~rotatable)
    floppy_atom = (cell.degree <= 2) & (cell.bond_sum(cell.ring_bond | (cell.order > 1)) == 0)
    floppy = cell.patch_sizes(floppy_atom[cell.pairs].all(axis=1)) * floppy_atom
    return values | {
        "log_mass_per_rotor": -np.log(rotatable.sum() / atoms.mass.sum() + 0.002),
        "log_mass_per_backbone_rotor": -np.log(backbone_rotors.sum() / atoms.mass.sum() + 0.002),
        "backbone_hinges": (backbone_rotors & hinge).sum() / cell.length,
        "conjugated_backbone_rotors": (backbone_rotors & conjugated).sum() / cell.length,
        "backbone_rotor_branching": mean(branches[backbone_rotors]),
        "backbone_ortho_hindrance": mean(ortho[backbone_rotors]),
        "ortho_hindrance": ortho[single].sum() / cell.size,
        "largest_rigid_backbone_patch": np.log1p(rigid[cell.backbone].max(initial=0)),
        "largest_rigid_side_patch": np.log1p(rigid[~cell.backbone].max(initial=0)),
        "mean_rigid_patch": mean(np.log(rigid)),
        "longest_backbone_spacer": np.log1p(floppy[cell.backbone].max(initial=0)),
        "longest_side_spacer": np.log1p(floppy[~cell.backbone].max(initial=0)),
        "mean_spacer": mean(np.log1p(floppy)),
    }


def side_chain_descriptors(cell: Cell, atoms: Contributions) -> dict[str, float]:
    """How long, large and bulky the side chains are, and how they sit on the backbone.

    An atom's depth is its distance from the backbone in bonds. ``mass_at_depth_d`` is in g/mol for each backbone bond.
    Lengths and sizes are log(1 + x), and ``near_…`` weighs each side atom by 1 / depth. Two substituents on one atom
    are symmetric if they agree in size and in the mass of their first atom.
    """
    side = ~cell.backbone
    depth = cell.distances[0][:, cell.backbone].min(axis=1, initial=np.inf)
    depth = np.where(depth <= cell.size, depth, 0)  # Counter-ions hang from nothing.
    sizes = cell.patch_sizes(side[cell.pairs].all(axis=1)) * side
    substituents = cell.neighbour_sum(side.astype(float)) * cell.backbone
    geminal = (substituents == 2) & (cell.degree == 4)
    kind = side * (sizes * 100.0 + atoms.mass).round(2)
    alike = np.isclose(2 * cell.neighbour_sum(kind**2), cell.neighbour_sum(kind) ** 2, rtol=1e-9)
    values = {f"mass_at_depth_{level}": atoms.mass[depth == level].sum() / cell.length for level in (1, 2, 3)}
    return values | {
        "backbone_fraction": mean(cell.backbone),
        "backbone_bonds_per_heavy_atom": cell.length / cell.size,
        "longest_side_chain": np.log1p(depth.max()),
        "mean_side_depth": np.log1p(mean(depth)),
        "deep_side_fraction": mean(depth > 4),
        "largest_side_chain": np.log1p(sizes.max()),
        "side_chains_per_backbone_bond": substituents.sum() / cell.length,
        "symmetric_geminal": (geminal & alike).sum() / cell.length,
        "asymmetric_geminal": (geminal & ~alike).sum() / cell.length,
        "monosubstituted": ((substituents == 1) & (cell.degree + cell.hydrogens == 4)).sum() / cell.length,
        "near_side_branching": ((cell.degree - 2).clip(0) * side / np.maximum(depth, 1)).sum() / cell.length,
        "near_side_rings": ((cell.bond_sum(cell.ring_bond) > 0) * side / np.maximum(depth, 1)).sum() / cell.length,
        "terminal_fraction": mean(cell.degree == 1),
        "counter_ion_fraction": mean(side & (depth == 0)),
        "is_network": float(not cell.linear),
    }


def ring_descriptors(cell: Cell) -> dict[str, float]:
    """Ring sizes, ring systems, and whether the chain passes through each straight (para) or at an angle."""
    in_ring = cell.bond_sum(cell.ring_bond) > 0
    systems = cell.patch_sizes(cell.ring_bond) * in_ring
    sizes = np.array([len(ring) for ring in cell.segment.GetRingInfo().AtomRings() if ring[0] in cell.middle])
    crossing = cell.backbone[cell.pairs].all(axis=1) & ~cell.ring_bond
    door = in_ring & (cell.bond_sum(crossing) > 0)
    values = {f"rings_of_{size}": (sizes == size).sum() / cell.size for size in (5, 6)}
    values |= _linkages(cell, door, systems) | _double_bond_geometry(cell)
    on_route = cell.backbone & (cell.across == 0)
    return values | {
        "small_rings": (sizes < 5).sum() / cell.size,
        "large_rings": (sizes > 6).sum() / cell.size,
        "ring_fraction": mean(in_ring),
        "backbone_ring_fraction": mean(in_ring[cell.backbone]),
        "backbone_aromatic_fraction": mean(cell.aromatic[cell.backbone]),
        "backbone_heteroatom_fraction": mean(cell.numbers[on_route] != 6),
        "largest_backbone_ring_system": np.log1p(systems[cell.backbone].max(initial=0)),
        "largest_side_ring_system": np.log1p(systems[~cell.backbone].max(initial=0)),
        "fused_ring_fraction": mean(systems > 7),
    }


def conjugation_descriptors(cell: Cell) -> dict[str, float]:
    """The extent of conjugated patches, with and without the lone pairs that bridge them.

    With s a patch's heavy atoms, sizes are log(1 + s) and the inverse is 1 / (1 + s). The densest region is the highest
    share of such atoms within ``HORIZON // 2`` bonds of any one atom.
    """
    unsaturated = cell.bond_sum(cell.order > 1) > 0
    lone_pair = np.isin(cell.numbers, (7, 8, 16)) & (cell.neighbour_sum(unsaturated.astype(float)) > 0)
    planar = cell.degree + cell.hydrogens < 4
    values = {}
    for name, member in {"pi": unsaturated & planar, "conjugated": (unsaturated | lone_pair) & planar}.items():
        sizes = cell.patch_sizes(member[cell.pairs].all(axis=1)) * member
        nearby = (cell.distances <= HORIZON // 2).sum(axis=0)
        values[f"{name}_fraction"] = mean(member)
        values[f"backbone_{name}_fraction"] = mean(member[cell.backbone])
        values[f"largest_{name}_patch"] = np.log1p(sizes.max())
        values[f"inverse_{name}_patch"] = 1 / (1 + sizes.max())
        values[f"mean_{name}_patch"] = mean(np.log1p(sizes))
        values[f"densest_{name}_region"] = (nearby @ member / nearby.sum(axis=1)).max()
    return values


def _linkages(cell: Cell, door: np.ndarray, systems: np.ndarray) -> dict[str, float]:
    """Count backbone rings by the bonds between the atoms (``door``) where the chain enters and leaves them.

    ``door`` is bool [atoms], and ``systems`` [atoms] the size of each atom's ring system. Counts are per backbone bond.
    """
    doors = np.flatnonzero(door)
    doors = doors[np.argsort(cell.along[doors], kind="stable")]
    crossings = cell.bond_sum(cell.backbone[cell.pairs].all(axis=1) & ~cell.ring_bond)
    doors = np.repeat(doors, crossings[doors].astype(int)) if cell.linear else doors[:0]
    entries, exits = doors[:-1:2], doors[1::2]
    steps, size = cell.distances[0][entries, exits], systems[entries]
    kinds = {
        "para": (size == 6) & (steps == 3),
        "meta": (size == 6) & (steps == 2),
        "ortho": steps == 1,
        "five_ring": (size == 5) & (steps == 2),
        "fused": (size > 7) & (steps > 1),
    }
    values = {f"{name}_linkages": found.sum() / cell.length for name, found in kinds.items()}
    values["kinked_ring_share"] = mean(kinds["meta"] | kinds["ortho"])
    return values


def _double_bond_geometry(cell: Cell) -> dict[str, float]:
    """Count the double bonds at which the backbone is stated to be cis or trans."""
    counts = {"cis_backbone": 0.0, "trans_backbone": 0.0}
    for index in np.flatnonzero((cell.order == 2) & cell.backbone[cell.pairs].all(axis=1)):
        bond = cell.bonds[index]
        if bond.GetStereo() in CIS + TRANS:
            off_backbone = sum(not cell.backbone[atom % cell.size] for atom in bond.GetStereoAtoms())
            is_cis = (bond.GetStereo() in CIS) == (off_backbone % 2 == 0)
            counts["cis_backbone" if is_cis else "trans_backbone"] += 1 / cell.length
    return counts

"""Stiffness, linkage geometry, side chains and conjugation: what sets how a chain moves and packs."""

import numpy as np

from unipoly.chem.cell import HORIZON, Cells, Columns
from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.bulk import Contributions, by_element
from unipoly.chem.runs import Runs
from unipoly.chem.splice import CIS, TRANS

STEREO_REACH = 6  # Bonds of chain either side of a unit whose double bonds are read.
_IS_HINGE = by_element((8, 14, 16).__contains__) > 0  # Bonds to oxygen, silicon and sulfur turn most freely.
_IS_CHALCOGEN = by_element((8, 16).__contains__) > 0


def ortho_substituents(cells: Cells) -> np.ndarray:
    """Count [bonds] the branched ring atoms beside each acyclic bond, which twist it and hinder its turning."""
    branched = (cells.degree >= 3).astype(float)
    beside = cells.neighbour_sum(branched)[cells.pairs] - branched[cells.pairs[::-1]]
    return (beside * cells.in_ring[cells.pairs]).sum(axis=0) * ~cells.ring_bond


def flexibility_descriptors(cells: Cells, atoms: Contributions) -> Columns:
    """Rotatable bonds, weighted by how freely they turn, and the rigid and floppy stretches between them.

    A rotor is an acyclic single bond between inner atoms, other than an amide's. Its freedom is a rule of thumb:

        (1.5 at O, Si or S) × (0.6 if conjugated) / (1 + branches / 2 + ortho substituents / 2)

    Masses are in g/mol. Patches and spacers are counted in atoms, and given as logarithms.
    """
    total, highest, backbone = cells.bonds.sum, cells.atoms.max, cells.backbone
    numbers, mass = cells.numbers[cells.pairs], cells.atoms.sum(atoms.mass)
    in_backbone = cells.within(backbone)
    single = (cells.order == 1) & ~cells.ring_bond & cells.within(cells.degree > 1)
    to_chalcogen = (cells.order == 2) & _IS_CHALCOGEN[numbers].any(axis=0)
    acyl = (cells.bond_sum(to_chalcogen) > 0) & (cells.numbers == 6)
    amide = (acyl[cells.pairs] & (numbers[::-1] == 7)).any(axis=0)
    rotatable = single & ~amide
    hinge = _IS_HINGE[numbers].any(axis=0)
    ortho = ortho_substituents(cells)
    branches = (cells.degree[cells.pairs] - 2).sum(axis=0).clip(0)
    ease = np.where(hinge, 1.5, 1.0) * np.where(cells.conjugated, 0.6, 1.0)
    freedom = rotatable * ease / (1 + branches / 2 + ortho / 2)
    backbone_rotors = rotatable & in_backbone
    values = {}
    for name, bonds in {"rotatable": rotatable, "freedom": freedom, "free_rotors": rotatable & (branches == 0)}.items():
        values[f"{name}_per_heavy_atom"] = total(bonds) / cells.size
        values[f"{name}_per_backbone_bond"] = total(bonds * in_backbone) / cells.length
        values[f"backbone_{name}_per_mass"] = total(bonds * in_backbone) / mass
        values[f"side_{name}_per_mass"] = total(bonds * ~in_backbone) / mass

    rigid = cells.patch_sizes(~rotatable)
    floppy_atom = (cells.degree <= 2) & (cells.bond_sum(cells.ring_bond | (cells.order > 1)) == 0)
    floppy = cells.patch_sizes(cells.within(floppy_atom)) * floppy_atom
    return values | {
        "log_mass_per_rotor": -np.log(total(rotatable) / mass + 0.002),
        "log_mass_per_backbone_rotor": -np.log(total(backbone_rotors) / mass + 0.002),
        "backbone_hinges": total(backbone_rotors & hinge) / cells.length,
        "conjugated_backbone_rotors": total(backbone_rotors & cells.conjugated) / cells.length,
        "backbone_rotor_branching": cells.bonds.mean(branches, backbone_rotors),
        "backbone_ortho_hindrance": cells.bonds.mean(ortho, backbone_rotors),
        "ortho_hindrance": total(ortho * single) / cells.size,
        "largest_rigid_backbone_patch": np.log1p(highest(rigid * backbone)),
        "largest_rigid_side_patch": np.log1p(highest(rigid * ~backbone)),
        "mean_rigid_patch": cells.atoms.mean(np.log(rigid)),
        "longest_backbone_spacer": np.log1p(highest(floppy * backbone)),
        "longest_side_spacer": np.log1p(highest(floppy * ~backbone)),
        "mean_spacer": cells.atoms.mean(np.log1p(floppy)),
    }


def side_chain_descriptors(cells: Cells, atoms: Contributions) -> Columns:
    """How long, large and bulky the side chains are, and how they sit on the backbone.

    An atom's depth is its distance from the backbone in bonds. ``mass_at_depth_d`` is in g/mol for each backbone bond.
    Lengths and sizes are log(1 + x), and ``near_…`` weighs each side atom by 1 / depth. Two substituents on one atom
    are symmetric if they agree in size and in the mass of their first atom.
    """
    mean, side, depth = cells.atoms.mean, ~cells.backbone, cells.depth

    def per_backbone_bond(values: np.ndarray) -> np.ndarray:
        return cells.atoms.sum(values) / cells.length

    sizes = cells.patch_sizes(cells.within(side)) * side
    substituents = cells.neighbour_sum(side) * cells.backbone
    geminal = (substituents == 2) & (cells.degree == 4)
    kind = side * (sizes * 100.0 + atoms.mass).round(2)
    alike = np.isclose(2 * cells.neighbour_sum(kind**2), cells.neighbour_sum(kind) ** 2, rtol=1e-9)
    values = {f"mass_at_depth_{level}": per_backbone_bond(atoms.mass * (depth == level)) for level in (1, 2, 3)}
    return values | {
        "backbone_fraction": mean(cells.backbone),
        "backbone_bonds_per_heavy_atom": cells.length / cells.size,
        "longest_side_chain": np.log1p(cells.atoms.max(depth)),
        "mean_side_depth": np.log1p(mean(depth)),
        "deep_side_fraction": mean(depth > 4),
        "largest_side_chain": np.log1p(cells.atoms.max(sizes)),
        "side_chains_per_backbone_bond": per_backbone_bond(substituents),
        "symmetric_geminal": per_backbone_bond(geminal & alike),
        "asymmetric_geminal": per_backbone_bond(geminal & ~alike),
        "monosubstituted": per_backbone_bond((substituents == 1) & (cells.degree + cells.hydrogens == 4)),
        "near_side_branching": per_backbone_bond((cells.degree - 2).clip(0) * side / np.maximum(depth, 1)),
        "near_side_rings": per_backbone_bond(cells.in_ring * side / np.maximum(depth, 1)),
        "terminal_fraction": mean(cells.degree == 1),
        "counter_ion_fraction": mean(side & (depth == 0)),
        "is_network": 1.0 - cells.linear,
    }


def ring_descriptors(cells: Cells) -> Columns:
    """Ring sizes, ring systems, and whether the chain passes through each straight (para) or at an angle."""
    mean, backbone = cells.atoms.mean, cells.backbone
    systems = cells.patch_sizes(cells.ring_bond) * cells.in_ring
    rings, sizes = cells.network.rings, cells.network.ring_atoms.sizes
    values = {f"rings_of_{size}": rings.sum(sizes == size) / cells.size for size in (5, 6)}
    values |= _linkages(cells, systems)
    cis, trans = np.array([_double_bond_geometry(chain) for chain in cells.network.chains]).T / cells.length
    return values | {
        "cis_backbone": cis,
        "trans_backbone": trans,
        "small_rings": rings.sum(sizes < 5) / cells.size,
        "large_rings": rings.sum(sizes > 6) / cells.size,
        "ring_fraction": mean(cells.in_ring),
        "backbone_ring_fraction": mean(cells.in_ring, backbone),
        "backbone_aromatic_fraction": mean(cells.aromatic, backbone),
        "backbone_heteroatom_fraction": mean(cells.numbers != 6, backbone & (cells.across == 0)),
        "largest_backbone_ring_system": np.log1p(cells.atoms.max(systems * backbone)),
        "largest_side_ring_system": np.log1p(cells.atoms.max(systems * ~backbone)),
        "fused_ring_fraction": mean(systems > 7),
    }


def conjugation_descriptors(cells: Cells) -> Columns:
    """The extent of conjugated patches, with and without the lone pairs that bridge them.

    With s a patch's heavy atoms, sizes are log(1 + s) and the inverse is 1 / (1 + s). The densest region is the highest
    share of such atoms within ``HORIZON // 2`` bonds of any one atom.
    """
    mean = cells.atoms.mean
    unsaturated = cells.bond_sum(cells.order > 1) > 0
    lone_pair = (_IS_CHALCOGEN[cells.numbers] | (cells.numbers == 7)) & (cells.neighbour_sum(unsaturated) > 0)
    planar = cells.degree + cells.hydrogens < 4
    nearby = slice(HORIZON // 2 + 1)
    values = {}
    for name, member in {"pi": unsaturated & planar, "conjugated": (unsaturated | lone_pair) & planar}.items():
        sizes = cells.patch_sizes(cells.within(member)) * member
        largest = cells.atoms.max(sizes)
        density = cells.shell_sums(member.astype(float))[nearby].sum(axis=0) / cells.shell_sizes[nearby].sum(axis=0)
        values[f"{name}_fraction"] = mean(member)
        values[f"backbone_{name}_fraction"] = mean(member, cells.backbone)
        values[f"largest_{name}_patch"] = np.log1p(largest)
        values[f"inverse_{name}_patch"] = 1 / (1 + largest)
        values[f"mean_{name}_patch"] = mean(np.log1p(sizes))
        values[f"densest_{name}_region"] = cells.atoms.max(density)
    return values


def _linkages(cells: Cells, systems: np.ndarray) -> Columns:
    """Count backbone rings by the bonds between the atoms (doors) where a linear chain enters and leaves them.

    ``systems`` [atoms] is the size of each atom's ring system. Counts are per backbone bond.
    """
    owner = cells.atoms.owner
    crossings = cells.bond_sum(cells.within(cells.backbone) & ~cells.ring_bond) * cells.in_ring * cells.linear[owner]
    doors = np.repeat(np.arange(len(owner)), crossings.astype(int))
    doors = doors[np.lexsort((cells.along[doors], owner[doors]))]
    of_cell = Runs(cells.atoms.sum(crossings))
    leaving = of_cell.places() % 2 == 1
    passes, entries, exits = of_cell.select(leaving), doors[np.flatnonzero(leaving) - 1], doors[leaving]
    steps, size = cells.distance(entries, exits), systems[entries]
    kinds = {
        "para": (size == 6) & (steps == 3),
        "meta": (size == 6) & (steps == 2),
        "ortho": steps == 1,
        "five_ring": (size == 5) & (steps == 2),
        "fused": (size > 7) & (steps > 1),
    }
    values = {f"{name}_linkages": passes.sum(found) / cells.length for name, found in kinds.items()}
    values["kinked_ring_share"] = passes.mean(kinds["meta"] | kinds["ortho"])
    return values


def _double_bond_geometry(chain: Chain) -> tuple[int, int]:
    """Count the double bonds at which the backbone is stated to be cis, and trans."""
    if "/" not in chain.smiles and "\\" not in chain.smiles:
        return 0, 0
    segment, middle = chain.segment(STEREO_REACH)
    is_backbone = [atom in chain.backbone for atom in chain.atoms]
    is_cis = []
    for bond in segment.GetBonds():
        first, second = sorted((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()))
        is_own = first in middle and (chain.linear or second in middle)
        if is_own and bond.GetStereo() in CIS + TRANS and all(is_backbone[at % len(middle)] for at in (first, second)):
            off_backbone = sum(not is_backbone[atom % len(middle)] for atom in bond.GetStereoAtoms())
            is_cis.append((bond.GetStereo() in CIS) == (off_backbone % 2 == 0))
    return is_cis.count(True), is_cis.count(False)

"""A repeat unit seen as part of its infinite chain."""

import math
from functools import cached_property

from rdkit import Chem
from rdkit.Chem import rdMolDescriptors

from unipoly.chem.identity import has_stereo
from unipoly.chem.parsing import parse_unit
from unipoly.chem.splice import repeat

SHORTEST_LOOP = 7  # Backbone bonds. No environment of radius 3 reaches round such a loop.


class Chain:
    """The molecules that featurisers share, each built once. Treat them as read-only.

    Ladder and branched units have no single way to repeat, so their oligomers are the unit itself.
    """

    def __init__(self, smiles: str) -> None:
        self.smiles = smiles
        self.mol, self.ends = parse_unit(smiles)
        self.linear = len(self.ends) == 2
        self.atoms = tuple(index for index in range(self.mol.GetNumAtoms()) if index not in self.ends)
        self.heavy_atoms: int = self.mol.GetNumHeavyAtoms()
        self._oligomers: dict[int, Chem.Mol] = {}

    @cached_property
    def path(self) -> tuple[int, ...]:
        """The shortest path from head to tail, without the ends. Empty unless the unit is linear."""
        return Chem.GetShortestPath(self.mol, *self.ends)[1:-1] if self.linear else ()

    @cached_property
    def backbone(self) -> frozenset[int]:
        """The atoms between the ends, with the fused ring systems that the chain runs through."""
        others = () if self.linear else self.ends[1:]
        atoms = set(self.path).union(*(Chem.GetShortestPath(self.mol, self.ends[0], end)[1:-1] for end in others))
        rings = [set(ring) for ring in self.mol.GetRingInfo().AtomRings()]
        while shared := [ring for ring in rings if len(ring & atoms) >= 2 and not ring <= atoms]:
            atoms.update(*shared)
        return frozenset(atoms)

    @cached_property
    def formula(self) -> str:
        """The Hill formula of the unit, with deuterium and other isotopes told apart."""
        formula = rdMolDescriptors.CalcMolFormula(self._unlabelled, separateIsotopes=True)
        return formula.replace(f"*{len(self.ends)}", "", 1)

    @cached_property
    def weight(self) -> float:
        """The molar mass of the unit, in g/mol."""
        return rdMolDescriptors._CalcMolWt(self._unlabelled)

    @cached_property
    def _unlabelled(self) -> Chem.Mol:
        mol = Chem.Mol(self.mol)
        for end in self.ends:
            mol.GetAtomWithIdx(end).SetIsotope(0)
        return mol

    @cached_property
    def open_unit(self) -> Chem.Mol:
        """``mol``, with the aromaticity that it has in the chain, which depends on where a ring's double bonds lead."""
        if not self.linear or self.mol.GetAtomWithIdx(self.ends[0]).GetTotalValence() == 1:
            return self.mol
        unit = Chem.RWMol(self.mol)
        for end, across in zip(self.ends, (self.path[-1], self.path[0]), strict=True):
            unit.ReplaceAtom(end, Chem.Atom(unit.GetAtomWithIdx(across).GetAtomicNum()))
        Chem.SanitizeMol(unit, Chem.SANITIZE_ALL ^ Chem.SANITIZE_PROPERTIES ^ Chem.SANITIZE_CLEANUP_ORGANOMETALLICS)
        return unit

    @cached_property
    def loop(self) -> Chem.Mol:
        """The chain as a closed loop of units, in which each atom has the surroundings that it has in an endless one.

        Its first atoms are those of ``mol``, with the ends cut loose, and its last bond leads from their tail onwards.
        It knows no rings and no stereochemistry: ask ``open_unit`` or a ``segment`` for those.
        """
        if not self.linear:
            return self.mol
        unit, size = Chem.RWMol(self.open_unit), self.mol.GetNumAtoms()
        head, tail = self.path[0], self.path[-1]
        order = unit.GetBondBetweenAtoms(tail, self.ends[1]).GetBondType()
        unit.RemoveBond(self.ends[0], head)
        unit.RemoveBond(self.ends[1], tail)
        copies = math.ceil(SHORTEST_LOOP / len(self.path))
        loop = unit if copies == 1 else Chem.RWMol(unit)
        for _ in range(copies - 1):
            loop.InsertMol(unit)
        for copy in reversed(range(copies)):
            loop.AddBond(copy * size + tail, (copy + 1) % copies * size + head, order)
        loop.UpdatePropertyCache(strict=False)
        Chem.SetConjugation(loop)
        Chem.SetHybridization(loop)
        return loop

    def oligomer(self, count: int) -> Chem.Mol:
        """``count`` units. Atom ``atoms[j]`` of unit ``k`` has index ``k * len(atoms) + j``; the ends come last."""
        count = count if self.linear else 1
        if count not in self._oligomers:
            self._oligomers[count] = (
                repeat(self.mol, (self.ends[0], self.ends[1]), count, has_stereo(self.smiles))
                if count > 1
                else Chem.RenumberAtoms(self.mol, [*self.atoms, *self.ends])
            )
        return self._oligomers[count]

    def segment(self, reach: int) -> tuple[Chem.Mol, range]:
        """An oligomer with at least ``reach`` backbone bonds either side of its middle unit, and that unit's atoms."""
        flank = math.ceil(reach / len(self.path)) if self.linear else 0
        return self.oligomer(2 * flank + 1), range(flank * len(self.atoms), (flank + 1) * len(self.atoms))

    def capped(self, count: int = 1) -> Chem.Mol:
        """An oligomer as an ordinary molecule. Hydrogen caps each end, or carbon where it would lose information."""
        mol = Chem.RWMol(self.oligomer(count))
        for index in range(mol.GetNumAtoms() - len(self.ends), mol.GetNumAtoms()):
            end = mol.GetAtomWithIdx(index)
            end.SetIsotope(0)
            end.SetNoImplicit(False)
            end.SetAtomicNum(6 if _needs_carbon(end) else 1)
        mol = Chem.RemoveHs(mol)
        Chem.AssignStereochemistry(mol, cleanIt=True, force=True)
        return mol


def _needs_carbon(end: Chem.Atom) -> bool:
    """Hydrogen cannot take a multiple bond, and would erase a stereocentre or a double bond's geometry."""
    (bond,) = end.GetBonds()
    atom = bond.GetOtherAtom(end)
    return (
        bond.GetBondType() != Chem.BondType.SINGLE
        or atom.GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED
        or any(other.GetStereo() != Chem.BondStereo.STEREONONE for other in atom.GetBonds())
    )

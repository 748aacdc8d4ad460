"""What a caption needs to know of a repeat unit beyond its anatomy."""

from functools import cache, cached_property

from rdkit import Chem

from unipoly.captions.blocks import Block, possible_blocks
from unipoly.chem.anatomy import ALL_MATCHES, REACH, Anatomy
from unipoly.chem.groups import SIDE_GROUPS

_ALIPHATIC = "[CX4;!$(C(a)a)]"
_BRIDGE = "[CX4;R]@c"
_SPACER = "[CX4H2;!R;!$(C(a)a)]"
_IMPLIED_BY = {
    "methyl": {"alkyl", "long alkyl", "tert-butyl", "silyl"},
    "alkyl": {"long alkyl"},
    "fluorine": {"perfluoroalkyl"},
    "ether": {"oligoether"},
}
_MAY_BE_IN_A_RING = {"sulfonyl", "ketone", "ester", "imide", "carbonate", "silyl", "ammonium", "cationic ring"}

_compiled = cache(Chem.MolFromSmarts)


class Unit(Anatomy):
    """An anatomy with its building blocks and shape. None of it depends on where the unit was cut."""

    def contains(self, smarts: str) -> bool:
        """Whether the chain holds a pattern that spans at most two units."""
        return self._segment.HasSubstructMatch(_compiled(smarts))

    @cached_property
    def _segment(self) -> Chem.Mol:
        """The oligomer that the linkages use. It has three units or more, and no block spans as many."""
        return self.chain.segment(REACH)[0]

    @cached_property
    def rings(self) -> frozenset[str]:
        """The names of all its rings."""
        return frozenset(self.backbone_rings + self.side_rings)

    @cached_property
    def blocks(self) -> dict[str, Block]:
        """The building blocks by name, the most telling first."""
        features = self.rings.union(self.linkages, self.side_groups, self.elements)
        if self.chain.mol.HasSubstructMatch(_compiled(_BRIDGE)):
            features |= {"bridge"}
        return {block.name: block for block in possible_blocks(features) if self.contains(block.smarts)}

    def built_from(self, *blocks: str) -> bool:
        """Whether it holds any of the named building blocks."""
        return not self.blocks.keys().isdisjoint(blocks)

    @cached_property
    def substituents(self) -> tuple[str, ...]:
        """The side groups, less those that another implies and those that are part of a backbone ring."""
        return tuple(
            name
            for name in self.side_groups
            if _IMPLIED_BY.get(name, set()).isdisjoint(self.side_groups) and not self._lies_in_backbone(name)
        )

    def _lies_in_backbone(self, group: str) -> bool:
        if not self.ring_share or group not in _MAY_BE_IN_A_RING:
            return False
        return all(match[0] in self.chain.backbone for match in self.chain.mol.GetSubstructMatches(SIDE_GROUPS[group]))

    @cached_property
    def chain_rings(self) -> tuple[str, ...]:
        """The backbone's rings, less a pendant one that shares a single atom with it, as in bisphenol Z."""
        pendant = "alicyclic" in self.side_rings and len(self._ring_atoms["alicyclic"] & self.chain.backbone) == 1
        return tuple(name for name in self.backbone_rings if not (pendant and name == "alicyclic"))

    def on_main_chain(self, smarts: str) -> bool:
        """Whether a pattern's first atom lies on the main chain."""
        atoms, (segment, middle) = self.chain.atoms, self.chain.segment(REACH)
        matches = segment.GetSubstructMatches(_compiled(smarts), uniquify=False, maxMatches=ALL_MATCHES)
        return any(match[0] in middle and atoms[match[0] - middle.start] in self.main_chain for match in matches)

    @cached_property
    def aromaticity(self) -> str:
        """Aromatic, semi-aromatic or aliphatic. A lone carbon between two rings is no aliphatic part."""
        if not self.aromatic_share:
            return "aliphatic"
        if self.aromatic_share >= 0.75 or (self.aromatic_share >= 0.4 and not self.on_main_chain(_ALIPHATIC)):
            return "aromatic"
        return "semi-aromatic"

    @cached_property
    def wholly_aromatic(self) -> bool:
        """Whether the main chain is aromatic and has no saturated carbon, not even as a hinge."""
        return self.aromaticity == "aromatic" and not self.on_main_chain("[CX4]")

    @cached_property
    def has_methylene_spacer(self) -> bool:
        """Whether the main chain has a CH2 outside its rings, other than a lone hinge between aromatic ones."""
        return self.on_main_chain(_SPACER)

    @cached_property
    def kinked(self) -> bool:
        """Whether the chain enters and leaves a lone six-membered aromatic ring ortho or meta."""
        if not self.aromatic_share:
            return False
        rings = self.chain.mol.GetSubstructMatches(_compiled("[aR1]1[aR1][aR1][aR1][aR1][aR1]1"))
        return any(len(self.main_chain.intersection(ring)) in (2, 3) for ring in rings)

    @cached_property
    def stiff(self) -> bool:
        """Whether the backbone is rings and short hinges."""
        return self.ring_share >= 0.6 and not self.has_methylene_spacer

    @cached_property
    def is_vinyl(self) -> bool:
        """Whether the backbone is that of one vinyl monomer."""
        return len(self.main_chain) == 2 and self.main_chain_elements == {"C"} and not self.linkages

    def carries_only(self, *groups: str) -> bool:
        """Whether it has no pendant ring, and no side groups but these."""
        return not self.side_rings and set(self.side_groups) <= set(groups)

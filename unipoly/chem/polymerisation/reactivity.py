"""All that one monomer can do without a step-growth partner, and why it can do nothing if that is so."""

from dataclasses import dataclass
from functools import lru_cache

from rdkit import Chem

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.polymerisation import addition, coupling, groups, rings
from unipoly.chem.polymerisation.editing import find, molecule, parse_molecule, write_unit
from unipoly.chem.polymerisation.steps import BOUND_ACID, self_condensation, sites
from unipoly.chem.polymerisation.ways import Rank, Way
from unipoly.errors import StructureError

CROSS_LINKER = "cross-linker"
_RULES = sorted((*addition.RULES, *rings.RULES, *coupling.RULES), key=lambda rule: rule.rank)
_STRONG_DONORS = (*groups.AZOLES, groups.AMINE, groups.SECONDARY_AMINE, groups.HYDROXYL, groups.THIOL)
_STRONG_ACCEPTORS = (groups.ISOCYANATE, groups.ACID_HALIDE, groups.ANHYDRIDE, groups.ACID)
_METALS = (groups.BORONATE, groups.STANNANE)
_FIX = "Give the repeat unit instead."


@dataclass(frozen=True)
class Reactivity:
    """A monomer's canonical SMILES and its ways, readiest first. One that ``branches`` has none."""

    smiles: str
    ways: tuple[Way, ...]
    branches: bool = False

    @property
    def usual(self) -> list[Way]:
        """The ways that it takes when alone."""
        return [way for way in self.ways if way.rank == self.ways[0].rank != Rank.COMONOMER]


@lru_cache(maxsize=4096)
def reactivity(text: str) -> Reactivity:
    """How the monomer with this SMILES can react. A repeat unit has one way, which leaves it as it is."""
    if "*" in text:
        canonical_smiles(text)
        return Reactivity(text, (Way("as given", text, "as given", "as given"),))
    smiles = Chem.MolToSmiles(_parse(text))
    mol = molecule(smiles)
    # A diol, diamine or diacid is there to condense, whatever rings and double bonds it has besides.
    condenses = any(len(sites(mol, side)) > 1 for side in (_STRONG_DONORS, _STRONG_ACCEPTORS, _METALS))
    found = [way] if (way := self_condensation(mol)) else []
    branching = []
    for rule in _RULES:
        for unit in rule.apply(mol) if rule.rank <= Rank.READY or not condenses else []:
            if rule.is_linear(unit):
                found.append(Way(rule.label, write_unit(unit), rule.route, rule.mechanism, rule.rank))
            elif rule.rank != Rank.COMONOMER:
                branching.append(rule.rank)
    found.sort(key=lambda way: way.rank)
    if branching and (not found or min(branching) < found[0].rank):
        return Reactivity(smiles, (), branches=True)
    return Reactivity(smiles, _distinct(found))


def _parse(text: str) -> Chem.Mol:
    mol = parse_molecule(text)
    if mol is None:
        raise StructureError(f"The monomer '{text[:80]}' is not valid SMILES of one small molecule. Correct it.")
    parts = Chem.GetMolFrags(mol, asMols=True)
    molecules = [part for part in parts if not find(part, BOUND_ACID)]
    if len(molecules) > 1 and not all(Chem.GetFormalCharge(part) for part in molecules):
        raise StructureError(f"'{text}' holds several molecules. Give each monomer by itself.", "several monomers")
    return mol


def _distinct(ways: list[Way]) -> tuple[Way, ...]:
    """One way for each polymer. A label belongs to its readiest rank, and is numbered if it has several units there."""
    kept: dict[str, Way] = {}
    ranks: dict[str, list[Rank]] = {}
    for way in ways:
        polymer = canonical_smiles(way.unit) if len(ways) > 1 else ""
        earlier = ranks.setdefault(way.label, [])
        if polymer not in kept and (not earlier or earlier[0] == way.rank):
            earlier.append(way.rank)
            label = way.label if len(earlier) == 1 else f"{way.label} {len(earlier)}"
            kept[polymer] = Way(label, way.unit, way.route, way.mechanism, way.rank)
    return tuple(kept.values())


def refusal(text: str) -> StructureError:
    """Why a monomer that found neither a way nor a partner gives no repeat unit."""
    monomer = reactivity(text)
    mol = molecule(monomer.smiles)
    sides = [found for side in (groups.DONORS, groups.ACCEPTORS) if len(found := sites(mol, side)) > 1]
    reactive = min(sides, key=lambda found: found[-1].rank, default=[])
    named = " and ".join(dict.fromkeys(group.name for group in reactive))
    if monomer.branches or len(reactive) > 2:
        return StructureError(
            f"The monomer '{text}' can link to more than two neighbours, so it gives a network, a ladder or a "
            f"branched polymer and no linear repeat unit. {_FIX}",
            CROSS_LINKER,
        )
    if len(reactive) == 2:
        return StructureError(
            f"The monomer '{text}' has two groups for step growth ({named}), and no partner that they are known to "
            f"make a linear chain with. Add the other monomer, or give the repeat unit.",
            "monomer without partner",
        )
    if monomer.ways or any(find(mol, stand_in.pattern) for stand_in in groups.STAND_INS):
        return StructureError(
            f"The monomer '{text}' does not polymerise by itself, and has no partner that it is known to react with. "
            f"Add the other monomer, or give the repeat unit.",
            "monomer without partner",
        )
    return StructureError(f"No polymerisation of '{text}' is known. {_FIX}", "no known polymerisation")

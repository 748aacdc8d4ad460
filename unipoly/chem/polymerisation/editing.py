"""Reaction SMARTS applied to SMILES. In a template, ``[1*]`` is the unit's head and ``[2*]`` its tail."""

from functools import cache

from rdkit import Chem, rdBase
from rdkit.Chem import rdChemReactions

from unipoly.chem.parsing import MAX_CHARACTERS, MAX_HEAVY_ATOMS, find_ends, strip_labels


def parse_molecule(text: str) -> Chem.Mol | None:
    """The molecule that all of ``text`` spells, without atom maps, or None."""
    if not 0 < len(text) <= MAX_CHARACTERS or not text.isascii() or len(text.split()) > 1:
        return None
    with rdBase.BlockLogs():
        raw = Chem.MolFromSmiles(text, sanitize=False)
        if raw is None or raw.GetNumHeavyAtoms() > MAX_HEAVY_ATOMS:
            return None
        for atom in raw.GetAtoms():
            atom.SetAtomMapNum(0)
        return Chem.MolFromSmiles(Chem.MolToSmiles(raw, canonical=False) if ":" in text else text)


def molecule(smiles: str) -> Chem.Mol:
    """A molecule to apply rules to.

    RDKit takes some cyclic anhydrides, lactones and carbonates for aromatic, pyromellitic dianhydride among them.
    Their rings get single and double bonds here, so that one pattern fits all of their kind.
    """
    mol = Chem.MolFromSmiles(smiles)
    oxygens = {atoms[0] for atoms in find(mol, "o:c=O")}
    if not oxygens:
        return mol
    rings = zip(mol.GetRingInfo().AtomRings(), mol.GetRingInfo().BondRings(), strict=True)
    others = [[mol.GetBondWithIdx(i) for i in bonds] for atoms, bonds in rings if oxygens.isdisjoint(atoms)]
    aromatic = [bond for ring in others if all(bond.GetIsAromatic() for bond in ring) for bond in ring]
    Chem.Kekulize(mol, clearAromaticFlags=True)
    for bond in aromatic:
        bond.SetBondType(Chem.BondType.AROMATIC)
        for part in (bond, bond.GetBeginAtom(), bond.GetEndAtom()):
            part.SetIsAromatic(True)
    return mol


@cache
def _query(smarts: str) -> Chem.Mol:
    return Chem.MolFromSmarts(smarts.partition(">>")[0])


@cache
def _reaction(smarts: str) -> rdChemReactions.ChemicalReaction:
    before, _, after = smarts.partition(">>")
    with rdBase.BlockLogs():
        reaction = rdChemReactions.ReactionFromSmarts(f"{before}>>({after})")
        reaction.Initialize()
    return reaction


def find(mol: Chem.Mol, smarts: str) -> tuple[tuple[int, ...], ...]:
    """The atoms of each place where a pattern, or the left side of a reaction, fits."""
    return mol.GetSubstructMatches(_query(smarts))


def react(mol: Chem.Mol, smarts: str) -> list[Chem.Mol]:
    """Each distinct result of one reaction at one place, in a fixed order. Counter-ions are carried along."""
    results = set()
    with rdBase.BlockLogs():
        for (product,) in _reaction(smarts).RunReactants((mol,)):
            if Chem.SanitizeMol(product, catchErrors=True):
                continue
            kept = {a.GetIntProp("react_atom_idx") for a in product.GetAtoms() if a.HasProp("react_atom_idx")}
            ions = [Chem.MolFragmentToSmiles(mol, part) for part in Chem.GetMolFrags(mol) if kept.isdisjoint(part)]
            results.add(Chem.CanonSmiles(".".join([Chem.MolToSmiles(product), *ions])))
    return [molecule(smiles) for smiles in sorted(results)]


def with_end(smarts: str, label: int) -> str:
    """A template that makes one end, written ``[*]``, with that end numbered."""
    return smarts.replace("[*]", f"[{label}*]")


def join(one: Chem.Mol, other: Chem.Mol) -> Chem.Mol:
    """Bond two residues where each has the end ``[3*]``."""
    both = Chem.CombineMols(one, other)
    for atom in map(both.GetAtomWithIdx, find_ends(both)):
        if atom.GetIsotope() == 3:
            atom.SetAtomMapNum(3)
    return Chem.MolFromSmiles(Chem.MolToSmiles(Chem.molzip(both)))


def write_unit(unit: Chem.Mol) -> str:
    """SMILES that starts at the head, so that units of one family all run the same way."""
    parts = sorted(map(Chem.MolFromSmiles, Chem.MolToSmiles(unit).split(".")), key=lambda part: not find_ends(part))
    head = min(find_ends(parts[0]), key=lambda end: parts[0].GetAtomWithIdx(end).GetIsotope())
    return strip_labels(".".join([Chem.MolToSmiles(parts[0], rootedAtAtom=head), *map(Chem.MolToSmiles, parts[1:])]))

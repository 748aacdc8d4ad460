"""Every monomer of the library polymerises as its family does, and loses only what the reaction gives off."""

from collections import Counter

import pytest
from rdkit import Chem

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.polymerisation.reactions import AmbiguousMonomer, polymerise
from unipoly.errors import StructureError
from unipoly.library.monomers import all_monomers, read_monomer

# For a family: a usual partner, and the by-products that a unit may leave.
ALCOHOLS = ["O.O", "CO.CO", "CCO.CCO", "Oc1ccccc1.Oc1ccccc1", "Cl.Cl"]
RECIPES = {
    "comonomer": ("ethylene", [""]),
    "carboxyanhydride": (None, ["O=C=O"]),
    "hydroxy acid": (None, ["O", "CC(=O)O"]),
    "amino acid": (None, ["O", "O.O"]),
    "silicon": (None, ["", "ClCl", "COC"]),
    "oxidative": (None, ["[H][H]"]),
    "dibromoarene": (None, ["BrBr"]),
    "diol": ("HDI", [""]),
    "bisphenol": ("IPC", ["Cl.Cl"]),
    "dithiol": ("DCDPS", ["Cl.Cl", "[Na]Cl.[Na]Cl"]),
    "diamine": ("IPC", ["Cl.Cl", "Cl.Cl.O", "Cl.Cl.O.O"]),
    "diacid": ("HMDA", ALCOHOLS),
    "anhydride": ("EG", ["O"]),
    "dianhydride": ("ODA", ["O.O", "O.Cl"]),
    "diisocyanate": ("BDO", [""]),
    "carbonate source": ("BPA", [*ALCOHOLS, "O", "c1ncc[nH]1.c1ncc[nH]1", "Cl.Cl.O=C(Cl)Cl.O=C(Cl)Cl"]),
    "activated dihalide": ("BPA", ["F.F", "Cl.Cl"]),
    "dihalide": ("Na2S", ["[Na]Cl.[Na]Cl", "[Na]Br.[Na]Br"]),
    "diepoxide": ("BPA", [""]),
    "dialdehyde": ("PDA", ["O.O"]),
    "coupling partner": (
        "p-dibromobenzene",
        [f"{salt}.{salt}" for salt in ("OB(O)Br", "BrB1OC(C)(C)C(C)(C)O1", "C[Sn](C)(C)Br", "Br")],
    ),
}
FAMILIES = sorted({monomer.family for monomer in all_monomers()} - {"cross-linker"})


def atoms(*parts):
    mol = Chem.AddHs(Chem.MolFromSmiles(".".join(filter(None, parts))))
    return Counter(atom.GetSymbol() for atom in mol.GetAtoms() if atom.GetAtomicNum())


def outcomes(monomers):
    """The units of the sample, for each answer to a question."""
    try:
        return [[product.unit for product in polymerise(monomers)]]
    except AmbiguousMonomer as error:
        return [[product.unit for product in polymerise(monomers, {error.monomer: way})] for way in error.choices]


@pytest.mark.parametrize("family", FAMILIES)
def test_atoms_balance(family):
    partner, by_products = RECIPES.get(family, (None, [""]))
    for monomer in (monomer for monomer in all_monomers() if monomer.family == family):
        sample = [monomer.smiles, *([read_monomer(partner).smiles] if partner else [])]
        for units in outcomes(sample):
            assert all(canonical_smiles(unit).count("*") == 2 for unit in units)
            if units != ["*O[Si](*)(C)C"] and units != ["*O[Si](*)(C)c1ccccc1"]:
                assert any(atoms(*units, lost) == atoms(*sample) for lost in by_products), (monomer.name, units)
            else:  # Hydrolysis takes up water.
                assert any(atoms(*units, lost) == atoms(*sample, "O") for lost in ALCOHOLS)


def test_cross_linkers_and_lone_step_growth_monomers_are_refused():
    causes = {"cross-linker": "cross-linker"}
    causes |= dict.fromkeys(
        ("diol", "bisphenol", "diamine", "diacid", "dianhydride", "diisocyanate", "activated dihalide"),
        "monomer without partner",
    )
    for monomer in (monomer for monomer in all_monomers() if monomer.family in causes):
        with pytest.raises(StructureError) as error:
            polymerise([monomer.smiles])
        assert error.value.cause == causes[monomer.family], monomer.name


def test_stereocentres_are_kept():
    """Joining a unit's two ends gives the ring that it came from."""
    rings = [m for m in all_monomers() if "@" in m.smiles and m.family in ("lactone", "cyclic ether")]
    assert len(rings) >= 5
    for monomer in rings:
        unit = polymerise([monomer.smiles])[0].unit
        closed = Chem.molzip(Chem.MolFromSmiles(unit.replace("*", "[*:1]")))
        assert Chem.CanonSmiles(Chem.MolToSmiles(closed)) == Chem.CanonSmiles(monomer.smiles)

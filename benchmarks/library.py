"""Check the library's structures against OPSIN, and its typical values against open data.

    python benchmarks/library.py DATA_FOLDER [--opsin opsin-cli-jar-with-dependencies.jar]

Units that are defined by monomers are checked by the tests, and their monomers by ``monomer_names.py``. Here OPSIN
reads the others' structure-based names, or the names of their residues. It needs Java. Exits with 1 if one differs.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd
from monomer_names import inchi, opsin
from rdkit import Chem
from teaching.labels import bicerano, unit

from unipoly.library.meanings import find_meanings
from unipoly.library.polymers import all_polymers, known_polymer

# Units whose stereocentres a structure-based name would hide, with the molecule that water makes of each.
RESIDUES = {
    "cellulose": "beta-D-glucopyranose",
    "amylose": "alpha-D-glucopyranose",
    "dextran": "alpha-D-glucopyranose",
    "chitin": "2-acetamido-2-deoxy-beta-D-glucopyranose",
    "chitosan": "2-amino-2-deoxy-beta-D-glucopyranose",
    "cellulose triacetate": "2,3,6-tri-O-acetyl-beta-D-glucopyranose",
    "cellulose tripropionate": "2,3,6-tri-O-propanoyl-beta-D-glucopyranose",
    "cellulose tributyrate": "2,3,6-tri-O-butanoyl-beta-D-glucopyranose",
    "cellulose trinitrate": "2,3,6-tri-O-nitro-beta-D-glucopyranose",
    "triethyl cellulose": "2,3,6-tri-O-ethyl-beta-D-glucopyranose",
    "ε-poly(L-lysine)": "L-lysine",
}


def hydrolysed(smiles: str) -> str:
    """The molecule that water makes of a unit: an end on carbon becomes OH, and any other H."""
    mol = Chem.RWMol(Chem.MolFromSmiles(smiles))
    for atom in mol.GetAtoms():
        if atom.GetAtomicNum() == 0:
            atom.SetAtomicNum(8 if atom.GetNeighbors()[0].GetAtomicNum() == 6 else 1)
            atom.SetNoImplicit(False)
    return Chem.MolToSmiles(mol)


def check_structures(jar: str) -> bool:
    given = [polymer for polymer in all_polymers() if not polymer.monomers]
    named = {polymer.name: polymer.structure_name for polymer in given if polymer.structure_name} | RESIDUES
    answers = dict(zip(named, opsin(jar, list(named.values())), strict=True))
    wrong = []
    for polymer in (polymer for polymer in given if polymer.name in named):
        answer = answers[polymer.name].split(" ")[0]
        same = (
            inchi(answer) == inchi(hydrolysed(polymer.key)) if polymer.name in RESIDUES else unit(answer) == polymer.key
        )
        if not (answer and same):
            wrong.append(polymer)
            print(f"DIFFERS: {polymer.name}: table {polymer.key}, OPSIN {answer}")
    print(f"{len(all_polymers())} polymers, {len(given)} without monomers. Of those, {len(named)} are checked")
    print(f"({len(RESIDUES)} by their residue), and {len(wrong)} differ.\n")
    return not wrong


def compare(source: str, name: str, smiles: pd.Series, values: pd.Series) -> None:
    """Print the library's value minus the source's median, over the structures that both have."""
    medians = pd.to_numeric(values, errors="coerce").groupby(smiles).median().dropna()
    known = ((known_polymer(key), value) for key, value in medians.groupby(medians.index.map(unit)).median().items())
    errors = pd.Series({one.name: one.values[name] - value for one, value in known if one and name in one.values})
    worst = "; ".join(f"{polymer} {errors[polymer]:+.3g}" for polymer in errors.abs().nlargest(4).index)
    figures = (errors.abs().mean(), errors.abs().median(), errors.mean())
    print(f"| {source} | {name} | {len(errors)} | {' | '.join(f'{figure:.3g}' for figure in figures)} | {worst} |")


def check_values(data: Path) -> None:
    print("| Source | Property | Polymers | Mean absolute error | Median | Bias | Furthest |")
    pure = bicerano(data)
    compare("Homopolymers of copolymers/tg.csv", "tg", pure["smiles"], pure["tg"])

    table = pd.read_csv(data / "openpoly" / "openpoly.csv")
    agrees = [
        known_polymer(unit(smiles) or "") in find_meanings(name).polymers
        for name, smiles in zip(table["Name"].astype(str), table["PSMILES"].astype(str), strict=True)
    ]
    for source, rows in (("OpenPoly", table), ("OpenPoly, where name and structure agree", table[agrees])):
        for name in ("tg", "tm", "td"):
            compare(source, name, rows["PSMILES"], rows[f"{name.title()} (K)"])
        compare(source, "refractive_index", rows["PSMILES"], rows["Refractive Index"])

    table = pd.read_csv(data / "conditions" / "sorption.csv.gz").drop_duplicates(["smiles", "tg", "dens"])
    compare("Sorption samples", "tg", table["smiles"], table["tg"])
    compare("Sorption samples", "density", table["smiles"], table["dens"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="the folder that holds copolymers/, openpoly/ and conditions/")
    parser.add_argument("--opsin", help="OPSIN's command-line jar")
    arguments = parser.parse_args()
    agreed = check_structures(arguments.opsin) if arguments.opsin else True
    check_values(arguments.data)
    sys.exit(not agreed)


if __name__ == "__main__":
    main()

"""Check the monomer table against OPSIN, an independent reader of chemical names.

    python benchmarks/monomer_names.py opsin-cli-jar-with-dependencies.jar

Needs Java. Each name, systematic name and synonym is given to OPSIN, and the structures are compared by InChI, with
stereochemistry. Exits with 1 if a monomer has no name that agrees, or a name differs that is not listed below.
Abbreviations are beyond OPSIN, and are not checked.
"""

import argparse
import subprocess
import sys

from rdkit import Chem, rdBase

from unipoly.library.monomers import all_monomers

# Lab names whose strict reading is another compound. The table follows usage.
NO_LOCANTS = """tert-butylstyrene; hydroxystyrene; vinylphenol; vinylbenzyl chloride; chloromethylstyrene;
styrenesulfonic acid; sodium styrenesulfonate; vinylbenzyltrimethylammonium chloride; ethylhexyl acrylate;
hydroxypropyl acrylate; ethylhexyl methacrylate; hydroxypropyl methacrylate; isopropylacrylamide; tert-butylacrylamide;
dimethylacrylamide; diethylacrylamide; vinylcaprolactam; vinylcarbazole; vinylimidazole; divinylbenzene;
methylenebisacrylamide; vinyl norbornene; butylene oxide; vinylcyclohexene oxide; ethoxyethyl glycidyl ether;
cyclohexanedimethanol; tetramethylbisphenol A; tetrabromobisphenol A; tetrachlorobisphenol A; biphenol; oxydianiline;
methylenedianiline; methylene diphenyl diisocyanate"""
UNITS_NAMED_AS_ANIONS = """3-hydroxypropionate; 3-hydroxybutyrate; (R)-3-hydroxybutyrate; 4-hydroxybutyrate;
3-hydroxyvalerate; 3-hydroxyhexanoate; 3-hydroxyoctanoate"""
TRIVIAL_NAMES = """β-farnesene; 2-methacryloyloxyethyl phosphorylcholine; diacetone acrylamide;
trimethylolpropane triacrylate; fluorene bisphenol; diphenylmethane diisocyanate"""
USAGE = {name.strip() for names in (NO_LOCANTS, UNITS_NAMED_AS_ANIONS, TRIVIAL_NAMES) for name in names.split(";")}


def opsin(jar: str, names: list[str]) -> list[str]:
    """SMILES for each name, empty where OPSIN cannot read it."""
    command = ["java", "-Dfile.encoding=UTF-8", "-jar", jar, "-osmi"]
    result = subprocess.run(command, input="\n".join(names) + "\n", capture_output=True, encoding="utf-8", check=True)
    return result.stdout.splitlines()


def inchi(smiles: str) -> str:
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(smiles)
        return "" if mol is None else Chem.MolToInchi(mol)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("jar", help="OPSIN's command-line jar")
    monomers = all_monomers()
    names = [(monomer, name) for monomer in monomers for name in monomer.names]
    answers = opsin(parser.parse_args().jar, [name for _, name in names])
    read = [(monomer, name, smiles) for (monomer, name), smiles in zip(names, answers, strict=True) if smiles]
    wrong = [(monomer, name, smiles) for monomer, name, smiles in read if inchi(smiles) != inchi(monomer.smiles)]
    confirmed = {row[0] for row in read if row not in wrong}
    for monomer, name, smiles in wrong:
        print(f"{'usage' if name in USAGE else 'DIFFERS'}: {name}: table {monomer.smiles}, OPSIN {smiles}")
    for monomer in monomers:
        if monomer not in confirmed:
            print(f"not confirmed: {monomer.name}")
    unlisted = [name for _, name, _ in wrong if name not in USAGE]
    print(f"{len(names)} names, {len(read)} read by OPSIN, {len(wrong)} differ, {len(unlisted)} of them not by usage")
    print(f"{len(monomers)} monomers, {len(confirmed)} confirmed by at least one name")
    sys.exit(bool(unlisted) or len(confirmed) < len(monomers))


if __name__ == "__main__":
    main()

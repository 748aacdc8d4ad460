"""Label short oligomers with GFN2-xTB (Bannwarth, Ehlert and Grimme, 2019), as cheap physics for the teachers.

    OMP_NUM_THREADS=1 python benchmarks/teaching/orbitals.py corpus.csv orbitals.csv --size 2800

It needs the package `tblite`. A run that is interrupted goes on where it stopped.
"""

import argparse
import csv
import math
from pathlib import Path

import numpy as np
import pandas as pd
from rdkit import Chem
from tblite.exceptions import TBLiteRuntimeError
from tblite.interface import Calculator

from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.named import named_descriptors
from unipoly.chem.geometry.conformer import make_conformer
from unipoly.chem.parsing import strip_labels
from unipoly.errors import StructureError

COLUMNS = ("smiles", "homo", "lumo", "polarisability")
LEAST_ATOMS, MOST_UNIT_ATOMS = 20, 36  # Heavy atoms, of the oligomer and of its unit.
BOHR, HARTREE = 0.529177, 27.2114  # Å, eV


def levels(smiles: str) -> tuple[float, float, float] | None:
    """The HOMO and LUMO in eV, and the polarisability per van der Waals volume, of a methyl-capped oligomer.

    The polarisability is the uncoupled sum over states, 4/3 Σ |<i|r|a>|² / (εa - εi), with each orbital at its atom.
    """
    chain = Chain(smiles)
    count = math.ceil(LEAST_ATOMS / chain.heavy_atoms)
    oligomer = strip_labels(Chem.MolToSmiles(chain.oligomer(count))).replace("*", "C(*)")
    if (conformer := make_conformer(Chain(oligomer))) is None:
        return None
    positions = conformer.positions.astype(float) / BOHR
    calculator = Calculator("GFN2-xTB", conformer.numbers.astype(int), positions)
    for name, value in {"verbosity": 0, "accuracy": 100, "max-iter": 40, "save-integrals": 1}.items():
        calculator.set(name, value)
    result = calculator.singlepoint()
    energies, orbitals = result.get("orbital-energies"), result.get("orbital-coefficients")
    filled = round(result.get("orbital-occupations").sum() / 2)
    sites = positions[calculator.get("shell-map")[calculator.get("orbital-map")]]
    overlapped = result.get("overlap-matrix") @ orbitals
    moments = np.array([(orbitals.T * axis) @ overlapped for axis in sites.T])
    moments = (moments + moments.transpose(0, 2, 1))[:, :filled, filled:] / 2
    polarisability = 4 / 3 * (moments**2 / (energies[filled:] - energies[:filled, None] + 0.02)).sum() * BOHR**3
    volume = count * chain.heavy_atoms * named_descriptors(chain)["volume_per_heavy_atom"]
    return energies[filled - 1] * HARTREE, energies[filled] * HARTREE, polarisability / volume


def is_suitable(smiles: str) -> bool:
    """Small, linear, neutral and joined by single bonds."""
    chain = Chain(smiles)
    joined = all(chain.mol.GetAtomWithIdx(end).GetTotalValence() == 1 for end in chain.ends)
    plain = "." not in smiles and not Chem.GetFormalCharge(chain.mol)
    return chain.linear and joined and plain and chain.heavy_atoms <= MOST_UNIT_ATOMS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--size", type=int, default=2800)
    arguments = parser.parse_args()
    corpus = pd.read_csv(arguments.corpus)["smiles"]
    order = np.random.default_rng(0).exponential(size=len(corpus)) * corpus.str.len() ** 1.5  # Short units come first.
    done = set(pd.read_csv(arguments.output, names=COLUMNS)["smiles"]) if arguments.output.exists() else set()
    with arguments.output.open("a", newline="", buffering=1) as file:
        for smiles in filter(is_suitable, corpus[order.argsort()]):
            if len(done) >= arguments.size:
                break
            try:
                if smiles not in done and (found := levels(smiles)):
                    csv.writer(file).writerow([smiles, *(f"{value:.4f}" for value in found)])
                    done.add(smiles)
            except (TBLiteRuntimeError, StructureError) as error:
                print(f"Left out {smiles}: {error}")


if __name__ == "__main__":
    main()

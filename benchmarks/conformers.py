"""Compare conformer generation with the paper's recipe, and time canonical identity. All times are CPU time.

    python benchmarks/conformers.py DATA

The fragment cache starts empty, so a small sample understates the gain.
"""

import time
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np
import pandas as pd
from rdkit import Chem, rdBase
from rdkit.Chem import rdDistGeom, rdForceFieldHelpers
from sample import draw, sample_parser

from unipoly.chem.chain import Chain
from unipoly.chem.geometry.conformer import conformer_mol, make_conformer
from unipoly.chem.identity import canonical_smiles
from unipoly.records import Conformer

T, U = TypeVar("T"), TypeVar("U")


def paper_conformer(chain: Chain) -> Conformer | None:
    """Follow the authors: add hydrogens, embed, and take 200 MMFF steps."""
    mol = Chem.AddHs(chain.capped())
    with rdBase.BlockLogs():
        if rdDistGeom.EmbedMolecule(mol, randomSeed=42) < 0:
            return None
        rdForceFieldHelpers.MMFFOptimizeMolecule(mol, maxIters=200)
    numbers = np.array([atom.GetAtomicNum() for atom in mol.GetAtoms()], dtype=np.uint8)
    return Conformer(numbers, mol.GetConformer().GetPositions().astype(np.float32))


def energy(chain: Chain, conformer: Conformer | None) -> float:
    """Return the full MMFF94 energy in kcal/mol, or NaN where there is none."""
    if conformer is None:
        return np.nan
    mol = conformer_mol(chain, conformer)
    properties = rdForceFieldHelpers.MMFFGetMoleculeProperties(mol)
    if properties is None:
        return np.nan
    return rdForceFieldHelpers.MMFFGetMoleculeForceField(mol, properties).CalcEnergy()


def each(function: Callable[[T], U], items: Sequence[T]) -> tuple[list[U], float]:
    """Return every result, and the CPU milliseconds an item."""
    start = time.process_time()
    results = [function(item) for item in items]
    return results, 1e3 * (time.process_time() - start) / len(items)


def main() -> None:
    parser = sample_parser(__doc__, 2000)
    parser.add_argument("--compared", type=int, default=200, help="how many also go through the paper's recipe")
    arguments = parser.parse_args()
    units, identity_ms = each(canonical_smiles, list(draw(arguments.data, arguments.size, arguments.seed).smiles))
    print(f"Canonical identity: {1e3 / identity_ms:,.0f} repeat units a second")

    chains = [Chain(unit) for unit in units]
    compared = chains[: arguments.compared]
    theirs, their_ms = each(paper_conformer, compared)
    ours, our_ms = each(make_conformer, compared)
    excess = [energy(chain, a) - energy(chain, b) for chain, a, b in zip(compared, ours, theirs, strict=True)]
    low, median, high = np.nanpercentile(excess, [10, 50, 90])
    print(f"First {len(compared)}: {our_ms:.1f} ms against {their_ms:.1f}, ratio {our_ms / their_ms:.2f}")
    print(f"  failures: {ours.count(None)} against {theirs.count(None)}")
    print(f"  MMFF energy less the paper's: median {median:+.1f} kcal/mol, 10-90% {low:+.1f} to {high:+.1f}")

    rest, rest_ms = each(make_conformer, chains[len(compared) :])
    mean_ms = (our_ms * len(ours) + rest_ms * len(rest)) / len(chains)
    print(f"All {len(chains)}: {mean_ms:.1f} ms, {(ours + rest).count(None)} failures")

    radonpy = [Chain(canonical_smiles(text)) for text in pd.read_csv(arguments.data / "radonpy" / "PI1070.csv").smiles]
    results, radonpy_ms = each(make_conformer, radonpy)
    print(f"RadonPy, {len(radonpy)}: {radonpy_ms:.1f} ms, {results.count(None)} failures")


if __name__ == "__main__":
    main()

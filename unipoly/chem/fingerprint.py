"""Morgan fingerprints of the infinite chain: the environments of one unit's atoms (Rogers and Hahn, 2010)."""

import numpy as np
from rdkit.Chem import rdFingerprintGenerator, rdMolDescriptors

from unipoly.chem.chain import Chain
from unipoly.records import Counts

BITS = 1024
BACKBONE_MARK = 0x9E3779B9  # Mixed into the invariant of each backbone atom.
COUNTER = rdFingerprintGenerator.GetMorganGenerator(radius=3)
FOLDER = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=BITS)


def chain_counts(chain: Chain) -> Counts:
    """Unfolded counts for each heavy atom, of radius 0 to 3, with the backbone told apart."""
    found = COUNTER.GetSparseCountFingerprint(chain.loop, **_environments(chain, chain.backbone)).GetNonzeroElements()
    keys, occurrences = np.fromiter(found, np.uint32, len(found)), np.fromiter(found.values(), float, len(found))
    order = keys.argsort()
    return Counts(keys[order], (occurrences[order] / len(chain.atoms)).astype(np.float32))


def chain_bits(chain: Chain) -> np.ndarray:
    """1,024 packed bits of radius 2: uint8 [128]."""
    return np.packbits(FOLDER.GetFingerprintAsNumPy(chain.loop, **_environments(chain, frozenset())))


def _environments(chain: Chain, marked: frozenset[int]) -> dict[str, list[int]]:
    """Invariants come from the open unit, in which the loop is not a ring."""
    invariants = rdMolDescriptors.GetConnectivityInvariants(chain.open_unit)
    for atom in marked:
        invariants[atom] ^= BACKBONE_MARK
    copies = chain.loop.GetNumAtoms() // len(invariants)
    return {"fromAtoms": list(chain.atoms), "customAtomInvariants": invariants * copies}

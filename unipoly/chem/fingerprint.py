"""Morgan fingerprints of the infinite chain: the environments of the middle unit of a long enough piece."""

import numpy as np
from rdkit.Chem import rdFingerprintGenerator, rdMolDescriptors

from unipoly.chem.cell import REACH
from unipoly.chem.chain import Chain
from unipoly.records import Counts

BITS = 1024
BACKBONE_MARK = 0x9E3779B9  # Mixed into the invariant of each backbone atom.
COUNTER = rdFingerprintGenerator.GetMorganGenerator(radius=3)
FOLDER = rdFingerprintGenerator.GetMorganGenerator(radius=2, fpSize=BITS)


def chain_fingerprints(chain: Chain) -> tuple[Counts, np.ndarray]:
    """Give unfolded counts per heavy atom (radius 0 to 3, backbone told apart) and 1,024 packed bits (radius 2).

    Both are extended-connectivity fingerprints (Rogers and Hahn, 2010) of the environments centred on one unit's atoms.
    The counts have sorted uint32 keys and float32 values, [environments] each. The bits are uint8 [128].
    """
    segment, middle = chain.segment(REACH)
    centres = list(middle)
    invariants = rdMolDescriptors.GetConnectivityInvariants(segment)
    backbone = [position for position, atom in enumerate(chain.atoms) if atom in chain.backbone]
    for start in range(0, segment.GetNumAtoms() - len(chain.ends), len(middle)):
        for position in backbone:
            invariants[start + position] ^= BACKBONE_MARK
    found = COUNTER.GetSparseCountFingerprint(segment, fromAtoms=centres, customAtomInvariants=invariants)
    keys, occurrences = np.array(sorted(found.GetNonzeroElements().items())).T
    counts = Counts(keys.astype(np.uint32), (occurrences / len(middle)).astype(np.float32))
    return counts, np.packbits(FOLDER.GetFingerprintAsNumPy(segment, fromAtoms=centres))

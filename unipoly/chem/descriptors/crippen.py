"""Each atom's share of logP and molar refraction (Wildman and Crippen, 1999), from RDKit's table of atom types."""

from pathlib import Path

import numpy as np
from rdkit import RDConfig

from unipoly.chem.network import Network
from unipoly.chem.patterns import Patterns

_LINES = Path(RDConfig.RDDataDir, "Crippen.txt").read_text(encoding="utf-8").splitlines()
_ROWS = [line.split("\t")[1:4] for line in _LINES if line[:1].isalpha()]
_TYPES = Patterns([*(smarts for smarts, _, _ in _ROWS), "*"])
_VALUES = np.array([*((float(logp), float(refraction or 0)) for _, logp, refraction in _ROWS), (0.0, 0.0)]).T


def crippen_contributions(network: Network) -> np.ndarray:
    """logP and refraction in cm³/mol, without the hydrogens: [2, atoms]. An atom is of the first type that fits."""
    return _VALUES[:, _TYPES.anchors(network).argmax(axis=1)]

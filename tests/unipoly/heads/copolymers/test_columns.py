import numpy as np
import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.heads.features.composition.columns import composition_columns

STYRENE, NITRILE, ACID = "*CC(*)c1ccccc1", "*CC(*)C#N", "*CC(*)C(=O)O"


def columns(*lines):
    return composition_columns(np.array([read_polymer(line).key for line in lines], object))


def test_kinds_differ_in_their_junctions():
    found = columns(*(f"{kind}: {STYRENE} 50 mol% + {NITRILE}" for kind in ("alternating", "random", "block", "blend")))
    assert found.select(["junction_share"])[:, 0] == pytest.approx([1, 0.5, 0.05, 0], abs=2e-3)
    assert found.select(["is_block", "is_blend"]).tolist() == [[0, 0], [0, 0], [1, 0], [0, 1]]


def test_a_mixture_has_a_variance_and_a_homopolymer_has_none():
    found = columns(STYRENE, f"blend: {STYRENE} 25 wt% + {ACID}", f"{STYRENE} 25 wt% + {ACID} 50 wt% + {NITRILE}")
    assert found.select(["variance_of_aromatic_fraction"])[:, 0] == pytest.approx([0, *[0.25 * 0.75 * 0.75**2] * 2])
    assert found.select(["unit_diversity"])[:, 0] == pytest.approx([0, 0.375, 0.625])
    assert np.flatnonzero(found.values[0]).tolist() == [found.names.index("is_homopolymer")]


def test_a_row_does_not_depend_on_the_others():
    np.testing.assert_array_equal(columns(STYRENE).values[0], columns(STYRENE, f"{ACID} + {NITRILE}").values[0])

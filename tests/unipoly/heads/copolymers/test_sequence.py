from itertools import combinations

import numpy as np
import pytest

from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.named import named_descriptors
from unipoly.chem.notations.registry import read_polymer
from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features.composition.arrangement import arrangements
from unipoly.heads.kinds import blend, sequence
from unipoly.heads.kinds.sequence import bands
from unipoly.heads.kinds.sequence.batch import Batch
from unipoly.heads.kinds.sequence.layers import Network
from unipoly.heads.saving import archive

RINGS = ["*c1ccc(*)cc1", "*c1ccc(*)s1", "*c1ccc(*)nc1", "*c1ccc(*)o1", "*c1ccc(*)[nH]1", "*c1ccc(*)c(F)c1"]
ODD = [
    "*O*",
    "*CC* 30 mol% + *C(F)(F)* 30 mol% + *S*",
    "*CC(*)CC(*)* 20 wt% + *CC(*)c1ccccc1",
    "blend: *CC(*)C(=O)[O-].[Na+] + *O[Si](*)(C)C",
    "*=CC=* 50 wt% + *CC*",
]


def batch_of(lines):
    return Batch(arrangements([read_polymer(line).key for line in lines]), np.zeros((len(lines), 0)))


@pytest.mark.parametrize("line", [RINGS[1], f"alternating: {RINGS[1]} + {RINGS[3]}"])
def test_sharp_band_edges_are_those_of_the_joined_chain(line, monkeypatch):
    monkeypatch.setattr(bands, "SOFTNESS", 1e-4)
    batch = batch_of([line])
    energies, couplings = batch.energies[:, 0], batch.couplings[:, 0]
    found = [
        (edge.densities.matrix @ energies + edge.orders.matrix @ couplings + edge.offsets[:, 0] + centre)[-1]
        for edge, centre in zip(bands.band_edges(batch.rings, energies, couplings), bands.CENTRES, strict=True)
    ]
    joined = named_descriptors(Chain("*c1ccc(s1)-c1ccc(*)o1" if "+" in line else line))
    assert found == pytest.approx([joined["huckel_homo"], joined["huckel_lumo"]], abs=1e-3)


def test_edges_follow_a_change_of_the_parameters_to_first_order():
    batch, random = batch_of([f"{RINGS[1]} 30 mol% + {RINGS[2]}", *ODD]), np.random.default_rng(0)
    before = [values[:, 0].astype(float) for values in (batch.energies, batch.couplings)]
    energies, couplings = (values + random.normal(0, 1e-3, len(values)) for values in before)
    stale, fresh = (
        np.array(
            [
                edge.densities.matrix @ energies + edge.orders.matrix @ couplings + edge.offsets[:, 0]
                for edge in bands.band_edges(batch.rings, *parameters)
            ]
        )
        for parameters in (before, (energies, couplings))
    )
    np.testing.assert_allclose(stale, fresh, atol=3e-5)


def test_gradients_agree_with_differences():
    random = np.random.default_rng(0)
    batch, network = batch_of([f"{RINGS[1]} 30 mol% + {RINGS[2]}", RINGS[0], *ODD]), Network({}, random)
    output = network(batch)
    output.backward(np.ones_like(output.value))
    for name, gradient in {name: node.gradient for name, node in network.nodes.items()}.items():
        step, start, sums = 3e-3 * gradient / np.linalg.norm(gradient), network.parameters[name], []
        for sign in (1, -1):
            network.parameters[name] = start + sign * step
            sums.append(network(batch).value.sum(dtype=float))
        network.parameters[name] = start
        assert sums[0] - sums[1] == pytest.approx(2 * np.vdot(gradient, step), rel=0.03, abs=1e-5), name


def test_a_library_is_learned_by_the_networks_alone(inputs_of, monkeypatch, tmp_path):
    for name, value in {"MANY_MIXED": 50, "LIBRARY": 50, "REUSED": 5}.items():
        monkeypatch.setattr(blend, name, value)
    monkeypatch.setattr(sequence, "LEAST_STEPS", 150)
    forms = [f"{kind}: {{}} {share} mol% + {{}}" for kind in ("random", "block") for share in (25, 50, 75)]
    inputs = inputs_of([form.format(*pair) for pair in combinations(RINGS, 2) for form in forms])
    targets = inputs.blocks["descriptors"][:, list(named_descriptors(Chain("*C*"))).index("huckel_lumo")].astype(float)
    pair, rest = np.arange(30, 36), np.r_[:30, 36:90]
    estimator = HeadRecipe("blend", ("descriptors", "counts"), 0).fit(inputs.take(rest), targets[rest])
    assert list(estimator.regressor.model.parts) == ["sequence"]
    values = estimator.predict(inputs.take(pair)).value
    assert np.abs(values - targets[pair]).max() < 0.3 * targets.std()
    archive.save(estimator, tmp_path / "head.npz")
    loaded = archive.load(tmp_path / "head.npz")
    assert loaded.predict(inputs.take(pair[:1])).value[0] == pytest.approx(values[0], abs=1e-5)
    assert np.isfinite(loaded.predict(inputs_of(ODD)).value).all()

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation

from unipoly.chem.chain import Chain
from unipoly.chem.graph import periodic_graph
from unipoly.errors import UnipolyError
from unipoly.models.devices import pick_device
from unipoly.models.modalities import MODALITIES
from unipoly.models.model import UniPoly
from unipoly.models.reader import Reader
from unipoly.records import Conformer

STRUCTURE = MODALITIES[:4]


@pytest.fixture(scope="module")
def model(compact_config):
    torch.manual_seed(0)
    return UniPoly(compact_config).eval()


def project(model, records):
    reader = Reader(model.config)
    with torch.no_grad():
        return model.project(reader.collate(reader.read(records, STRUCTURE)))


def test_a_missing_conformer_is_masked(model, model_records):
    _, present = project(model, model_records)
    assert model.config.modalities == MODALITIES
    assert present[:3].tolist() == [[True] * 4 + [False]] * 2 + [[True, True, False, True, False]]


def test_the_geometry_vector_ignores_pose_but_not_shape(model, model_records):
    record = model_records[3]
    positions = record.conformer.positions
    moved = Rotation.random(random_state=0).apply(positions) + 3
    versions = [replace(record, conformer=Conformer(record.conformer.numbers, p)) for p in (moved, positions * 1.2)]
    original, rotated, swollen = project(model, [record, *versions])[0][:, 2]
    assert torch.allclose(original, rotated, atol=1e-3)
    assert not torch.allclose(original, swollen, atol=1e-2)


def test_the_graph_vector_is_that_of_the_infinite_chain(model, model_records):
    graphs = [periodic_graph(Chain(unit)) for unit in ("*CCO*", "*COCCOC*", "*CO*")]
    once, twice, other = project(model, [replace(model_records[0], graph=graph) for graph in graphs])[0][:, 1]
    assert torch.allclose(once, twice, atol=1e-4)
    assert not torch.allclose(once, other, atol=1e-2)


def test_a_batch_of_one_atom_can_be_trained_on(compact_config, model_records):
    vectors, _ = project(UniPoly(compact_config).train(), model_records[:1])
    assert np.isfinite(vectors.numpy()).all()


def test_an_unknown_device_is_named():
    with pytest.raises(UnipolyError, match=r"no device 'cuda:99'.*cpu"):
        pick_device("cuda:99")

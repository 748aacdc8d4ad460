import numpy as np
import pytest

from unipoly.chem.chain import Chain
from unipoly.chem.graph import periodic_graph
from unipoly.chem.identity import canonical_smiles
from unipoly.models.inputs import ATOM_CATEGORIES, BOND_CATEGORIES


def graph_of(smiles):
    return periodic_graph(Chain(canonical_smiles(smiles)))


def test_a_one_atom_backbone_is_its_own_two_neighbours():
    assert graph_of("*CC*").edges.tolist() == [[0, 0], [0, 0]]


@pytest.mark.parametrize(
    "smiles", ["*CC(*)c1ccccc1", "*=CC=*", "*CC(*)C(=O)[O-].[Na+]", "*C/C=C(C)\\C*", "*[C@H](C)CO*"]
)
def test_each_atom_has_the_neighbours_of_the_infinite_chain(smiles):
    graph = graph_of(smiles)
    assert np.bincount(graph.edges[1], minlength=len(graph.atoms)).tolist() == graph.atoms[:, 2].tolist()
    assert sorted(map(tuple, graph.edges.T)) == sorted(map(tuple, graph.edges[::-1].T))
    assert (graph.atoms < ATOM_CATEGORIES).all()
    assert (graph.bonds < BOND_CATEGORIES).all()


def test_features_do_not_depend_on_the_cut():
    through_amide, beside_it = (periodic_graph(Chain(unit)) for unit in ("*NCCC(*)=O", "*CC(=O)NC*"))
    assert sorted(map(tuple, through_amide.atoms)) == sorted(map(tuple, beside_it.atoms))
    assert sorted(map(tuple, through_amide.bonds)) == sorted(map(tuple, beside_it.bonds))


def test_cis_and_trans_differ():
    cis, trans = graph_of("*C/C=C\\C*"), graph_of("*C/C=C/C*")
    assert (cis.bonds[:, 4].max(), trans.bonds[:, 4].max()) == (1, 2)


def test_the_ends_of_a_branched_unit_stay_open():
    graph = graph_of("*CC(*)O*")
    assert (len(graph.atoms), len(graph.bonds)) == (3, 4)

"""What the shipped weights must have learned."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from unipoly.chem.identity import canonical_smiles
from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.featurise import featurise
from unipoly.knowledge.teachers import Teachers
from unipoly.records import Facts, Job

STYRENICS = [f"*CC(*)c1ccc({group})cc1" for group in ("[H]", "C", "CC", "F", "Cl", "OC")]
ACRYLICS = [f"*CC(*)({alpha})C(=O)O{'C' * length}" for alpha in ("[H]", "C") for length in range(1, 7)]
CONDENSED = [f"*C(=O){core}C(=O){x}{'C' * n}{x}*" for core in ("CCCC", "c1ccc(cc1)") for x in "ON" for n in (2, 4, 6)]
KINDS = (
    ("A stiff, crystalline fibre.", "Spun and drawn to crystalline threads."),
    ("A soft, tacky adhesive.", "Applied as a glue with plenty of tack."),
)


@pytest.fixture(scope="module")
def embedder():
    return Embedder(resolve_model("compact"), "cpu")


@pytest.fixture(scope="module")
def records():
    return [featurise(Job.only(canonical_smiles(unit), caption=True)) for unit in STYRENICS + ACRYLICS + CONDENSED]


@pytest.fixture(scope="module")
def plain(embedder, records):
    return embedder.embed(records)


@pytest.fixture(scope="module", params=["{note}", "{offline} {note}"])
def captioned(request, embedder, records):
    """Even rows have the first kind of caption, and odd rows the second."""
    notes = [KINDS[row % 2][row // 2 % 2] for row in range(len(records))]
    texts = [request.param.format(note=note, offline=each.text) for each, note in zip(records, notes, strict=True)]
    return embedder.embed([replace(each, text=text) for each, text in zip(records, texts, strict=True)])


def test_a_caption_moves_fused_by_its_kind_and_leaves_fused_structure(plain, captioned):
    np.testing.assert_array_equal(captioned["fused_structure"], plain["fused_structure"])
    moves = normalize(captioned["fused"]) - normalize(plain["fused"])
    assert np.linalg.norm(moves, axis=1).min() > 0.4
    alike = normalize(moves) @ normalize(moves).T
    assert min(alike[0::4, 2::4].mean(), alike[1::4, 3::4].mean()) > alike[0::2, 1::2].mean() + 0.1


def test_an_offline_caption_leaves_fused_whatever_the_file_calls_the_polymer(embedder, records):
    facts = Facts(("Lab resin 7b",), "polyvinyls, other polymers")
    named = [featurise(Job(each.smiles, facts, make_conformer=False)) for each in records[::6]]
    vectors = embedder.embed(records + named)
    np.testing.assert_allclose(normalize(vectors["fused"]), normalize(vectors["fused_structure"]), atol=0.005)


def test_a_bare_smiles_finds_its_captioned_polymer(plain, captioned):
    found = normalize(plain["fused"]) @ normalize(captioned["fused"]).T
    assert (found > found.diagonal()[:, None]).sum(axis=1).max() < 3


def test_the_neighbours_of_polystyrene_are_styrenics(plain):
    vectors = normalize(plain["fused_structure"])
    assert set(np.argsort(-vectors @ vectors[0])[: len(STYRENICS)]) == set(range(len(STYRENICS)))


def test_polymers_that_differ_in_the_teachers_tg_lie_apart(embedder, records, plain):
    tg, vectors = Teachers.load(embedder.folder)(records)[:, 0], normalize(plain["fused_structure"])
    pairs = np.triu_indices(len(records), 1)
    assert np.corrcoef(np.abs(tg[:, None] - tg)[pairs], (vectors @ vectors.T)[pairs])[0, 1] < -0.6

import shutil
from dataclasses import replace

import numpy as np
import pytest

from unipoly.chem.notations.registry import read_polymer
from unipoly.embedding.embedder import resolve_model
from unipoly.errors import UnipolyError
from unipoly.featurise import featurise
from unipoly.knowledge.estimates import BuiltIn
from unipoly.knowledge.teachers import MEMBERS, NEVER_TAUGHT, Teachers
from unipoly.models.folder import TEACHERS, model_id
from unipoly.records import Job

PS, PBA, PDMS = "*CC(*)c1ccccc1", "*CC(*)C(=O)OCCCC", "*O[Si](*)(C)C"
UNTAUGHT = "*CC(*)c1cc(OCC(C)C#N)c(Br)cc1SC"


def records(*texts):
    return [featurise(Job.only(read_polymer(text).key)) for text in texts]


@pytest.fixture(scope="module")
def teachers():
    return Teachers.load(resolve_model("compact"))


def with_member_shifted(teachers, member):
    last = teachers.layers[-1].copy()
    last[member, -1] += 1
    return replace(teachers, layers=[*teachers.layers[:-1], last])


def test_a_taught_polymer_hears_only_its_blind_member_and_any_other_hears_all(teachers):
    both = records(PS, UNTAUGHT)
    blind, never = teachers.blind_members([record.counts for record in both])
    moved = np.array([(with_member_shifted(teachers, each)(both) != teachers(both))[:, 0] for each in range(MEMBERS)])
    assert never == NEVER_TAUGHT
    assert np.flatnonzero(moved[:, 0]).tolist() == [blind]
    assert moved[:, 1].all()


def test_stereoisomers_have_one_blind_member(teachers):
    isomers = records("*OC(C)C(*)=O", "*O[C@@H](C)C(*)=O", "*O[C@H](C)C(*)=O")
    members = set(teachers.blind_members([record.counts for record in isomers]))
    assert len(members) == 1
    assert NEVER_TAUGHT not in members


def test_values_do_not_depend_on_the_batch(teachers):
    several = records(PS, f"{PS} 40 wt% + {PBA}", UNTAUGHT)
    np.testing.assert_allclose(teachers(several), np.vstack([teachers([each]) for each in several]), 1e-4, 1e-5)


def test_a_blend_follows_the_fox_equation(teachers):
    blend, *pure = records(f"blend: {PS} 50 wt% + {PDMS}", PS, PDMS)
    share = next(piece.share for piece in blend.pieces if piece.record.smiles == pure[0].smiles)
    first, second = teachers(pure)[:, 0]
    assert teachers([blend])[0, 0] == pytest.approx(1 / (share / first + (1 - share) / second), rel=1e-5)


def test_they_are_part_of_a_models_identity_and_damage_is_named(teachers, tmp_path):
    folder = shutil.copytree(resolve_model("compact"), tmp_path / "model")
    with_member_shifted(teachers, 0).save(folder)
    assert model_id(folder) != model_id(resolve_model("compact"))
    (folder / TEACHERS).write_bytes(b"half a file")
    with pytest.raises(UnipolyError, match=TEACHERS):
        Teachers.load(folder)


def test_built_in_estimates_hold_handbook_values():
    kapton = "*c1ccc(Oc2ccc(N3C(=O)c4cc5C(=O)N(*)C(=O)c5cc4C3=O)cc2)cc1"
    tg, density = BuiltIn.shipped().estimate(records(PS, PBA, PDMS, kapton), ["tg", "density"])
    assert (np.abs(tg.value - [373, 219, 150, 660]) < tg.half_width).all()
    assert (np.abs(density.value - [1.05, 1.08, 0.97, 1.42]) < density.half_width).all()
    assert np.median(tg.half_width) < 50


def test_strange_elements_and_separate_phases_are_out_of_domain():
    mixed = f"{PS} 50 wt% + {PBA}"
    tg, density = BuiltIn.shipped().estimate(records(mixed, f"block: {mixed}", "*CC(*)[Te]C"), ["tg", "density"])
    assert tg.in_domain.tolist() == [True, False, False]
    assert density.in_domain.tolist() == [True, True, False]
    assert tg.half_width[2] > 1.5 * tg.half_width[0]

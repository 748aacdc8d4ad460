"""A polymer's vectors know of labels only what the teacher that is blind to its own label says."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch

from unipoly.chem.notations.registry import read_polymer
from unipoly.embedding.embedder import resolve_model
from unipoly.errors import UnipolyError
from unipoly.featurise import featurise
from unipoly.knowledge.teachers import MEMBERS, NEVER_TAUGHT, Teachers
from unipoly.models.folder import TEACHERS
from unipoly.models.reader import Reader
from unipoly.models.saving import load_model
from unipoly.records import Job


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(resolve_model("compact"), tmp_path / "model")


@torch.no_grad()
def all_vectors(folder, records):
    """Each modality's vector, and then the fused one: [records, 6, width]."""
    model = load_model(folder)
    reader = Reader(model.config)
    vectors, present = model.project(reader.collate(reader.read(records, model.config.modalities[:4])))
    return torch.cat([vectors, model.fusion(vectors, present)[0][:, None]], dim=1).numpy()


def test_the_members_that_saw_a_label_have_no_say_in_its_polymers_vectors(folder, model_records):
    teachers, before = Teachers.load(folder), all_vectors(folder, model_records)
    serving = teachers.blind_members([record.counts for record in model_records])
    kept = serving[1]  # The one for polystyrene.
    assert kept != NEVER_TAUGHT
    last = teachers.layers[-1].copy()
    last[np.arange(MEMBERS) != kept, -1] += 0.5
    replace(teachers, layers=[*teachers.layers[:-1], last]).save(folder)
    changed = (all_vectors(folder, model_records) != before).any(axis=2)
    assert changed[:, 3].tolist() == changed[:, 5].tolist() == (serving != kept).tolist()
    assert changed.any() and not changed[:, :3].any()


def test_a_linear_map_gives_back_the_teachers_values_of_a_polymer_and_of_its_pieces(folder, model_records):
    copolymer = featurise(Job.only(read_polymer("*CC(*)c1ccccc1 60 wt% + *CC(*)C(=O)OCCCC").key))
    records = [model_records[1], *(piece.record for piece in copolymer.pieces)]
    teachers, space = Teachers.load(folder), load_model(folder).fusion.knowledge
    tg = teachers(records)[:, 0]
    wanted = np.array([*tg, tg[1:] @ [piece.share for piece in copolymer.pieces]])
    read = all_vectors(folder, [*records, copolymer])[:, 5] @ space.axes[-space.subjects].numpy()
    np.testing.assert_allclose(np.polyval(np.polyfit(read, wanted, 1), read), wanted, atol=0.05)


def test_a_model_that_lost_its_teachers_is_refused(folder, model_records):
    (folder / TEACHERS).unlink()
    with pytest.raises(UnipolyError, match=f"no readable {TEACHERS}"):
        all_vectors(folder, model_records)

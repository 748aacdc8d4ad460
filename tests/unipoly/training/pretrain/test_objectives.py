from itertools import permutations

import pytest
import torch
from torch.nn import functional

from unipoly.models.caption_space import CAPTION_AXES, CAPTION_PULL, CaptionSpace
from unipoly.training.pretrain.losses import caption_loss, cross_modal_loss, similarity_loss, target_similarity
from unipoly.training.pretrain.objectives import drop_modalities


def test_the_contrastive_loss_is_infonce_over_ordered_pairs_of_present_modalities():
    torch.manual_seed(0)
    vectors, present = torch.randn(8, 3, 16), torch.rand(8, 3) > 0.2
    expected = []
    for first, second in permutations(range(3), 2):
        both = vectors[present[:, first] & present[:, second]]
        logits = functional.cosine_similarity(both[:, None, first], both[None, :, second], dim=-1) / 0.07
        expected.append(-logits.log_softmax(dim=1).diagonal().mean())
    found = cross_modal_loss(vectors.masked_fill(~present[..., None], torch.nan), present)
    assert found.item() == pytest.approx(torch.stack(expected).mean().item(), rel=1e-5)


def test_dropout_keeps_a_modality_and_invents_none():
    torch.manual_seed(0)
    present = torch.rand(500, 5) > 0.5
    present[:, 0] = True
    kept = drop_modalities(present)
    assert kept.any(dim=1).all()
    assert not (kept & ~present).any()
    assert kept.sum() < 0.7 * present.sum()


def test_the_similarity_loss_is_zero_only_at_its_target():
    torch.manual_seed(0)
    vectors = functional.normalize(torch.randn(10, 4))
    assert similarity_loss(3 * vectors, vectors @ vectors.T).item() == pytest.approx(0, abs=1e-5)
    assert similarity_loss(vectors.flip(0), vectors @ vectors.T).item() > 1


def test_tg_counts_for_more_than_another_teacher_and_structure_still_counts():
    knowledge = torch.zeros(4, 20)
    knowledge[1, 0] = knowledge[2, 5] = 1.0
    descriptors, counts = torch.zeros(4, 8), torch.eye(2)[[0, 0, 0, 1]]
    descriptors[3] = 1.0
    same, other_tg, other_subject, other_structure = target_similarity(descriptors, counts, knowledge)[0].tolist()
    assert same == pytest.approx(1)
    assert same > other_subject > other_tg > other_structure


def test_the_caption_loss_is_zero_only_for_a_move_by_the_news():
    torch.manual_seed(0)
    space = CaptionSpace(256)
    structure = functional.normalize(space.split(torch.randn(6, 256))[0])
    news = functional.normalize(torch.randn(6, CAPTION_AXES))
    news[0] = 0
    moved = structure + CAPTION_PULL * news @ space.axes
    assert caption_loss(space, 5 * moved, moved, structure, news).item() == pytest.approx(0, abs=1e-5)
    assert caption_loss(space, structure, moved, structure, news).item() > 0.1
    assert caption_loss(space, moved, moved, structure.flip(0), news).item() > 1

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


def test_descriptors_and_counts_each_make_half_of_the_target():
    descriptors, counts = torch.tensor([[0.0], [0.0], [9.0], [9.0]]), torch.eye(2)[[0, 1, 0, 1]]
    assert target_similarity(descriptors, counts)[0].tolist() == pytest.approx([1, 0.5, 0.5, 0])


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

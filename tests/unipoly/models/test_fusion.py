import pytest
import torch

from unipoly.models.caption_space import CAPTION_AXES, CAPTION_PULL, CaptionSpace
from unipoly.models.fusion import Fusion
from unipoly.models.knowledge_space import SHARES, KnowledgeSpace
from unipoly.models.layers import AttentionBlock

PRESENT = torch.tensor([[True, True, False, True, True], [False, False, False, True, False]])
TAUGHT = {"even_captions": True, "knowledge": KnowledgeSpace(5, 256, slot=1, subjects=4)}


@pytest.fixture
def vectors():
    torch.manual_seed(0)
    return torch.randn(2, 5, 256)


@pytest.mark.parametrize("options", [{}, {"attention": False}, {"pooling": "mean"}, {"even_captions": True}, TAUGHT])
def test_an_absent_modality_has_no_effect(vectors, options):
    fusion = Fusion(**options).eval()
    torch.nn.init.normal_(fusion.score_weight, std=0.05)
    fused, weights = fusion(vectors, PRESENT)
    assert torch.equal(fusion(vectors.masked_fill(~PRESENT[..., None], torch.nan), PRESENT)[0], fused)
    assert torch.equal(weights > 0, PRESENT)
    assert torch.allclose(weights.sum(dim=1), torch.ones(2))
    assert (weights[0].max().item() == pytest.approx(0.25)) == (options.get("pooling") == "mean")


def test_both_ablations_together_give_the_plain_mean(vectors):
    fused, _ = Fusion(attention=False, pooling="mean")(vectors, PRESENT)
    assert torch.allclose(fused[0], vectors[0, PRESENT[0]].mean(dim=0), atol=1e-6)


def test_the_block_is_torchs_encoder_layer(vectors):
    ours = AttentionBlock(256, 8, 512, 0.0)
    theirs = torch.nn.TransformerEncoderLayer(256, 8, 512, 0.0, batch_first=True)
    ours.query_key_value.weight, ours.query_key_value.bias = (
        theirs.self_attn.in_proj_weight,
        theirs.self_attn.in_proj_bias,
    )
    ours.output, ours.feed_forward[0], ours.feed_forward[2] = theirs.self_attn.out_proj, theirs.linear1, theirs.linear2
    assert torch.allclose(ours(vectors, PRESENT), theirs(vectors, src_key_padding_mask=~PRESENT), atol=1e-5)


def test_faint_moves_vanish_and_clear_ones_become_equally_long(vectors):
    space = CaptionSpace(256)
    rest = space.split(vectors[0, :1])[0]
    direction = torch.nn.functional.normalize(torch.randn(1, CAPTION_AXES))
    lengths = CAPTION_PULL * torch.tensor([[0.0], [0.04], [1.0], [4.0]])
    kept, moves = space.split(space.join(rest, lengths * direction))
    assert torch.allclose(kept, rest, atol=1e-3)
    assert torch.allclose(moves, CAPTION_PULL * torch.tensor([[0], [0], [1], [1]]) * direction, atol=1e-3)


def test_the_teachers_values_pass_by_the_network_and_add_a_gaussian_kernel_of_tg(vectors):
    fusion, tg = Fusion(**TAUGHT).eval(), torch.tensor([0.0, 0.3, 1.0, 2.0, 4.0])
    vectors, present = vectors[:1].repeat(len(tg), 1, 1), torch.ones(len(tg), 5, dtype=torch.bool)
    vectors[:, 1, -4:] = torch.nn.functional.pad(tg[:, None], (0, 3))
    pooled, _ = fusion.pool(vectors, present)
    assert torch.allclose(pooled, pooled[0], atol=1e-5)
    fused, _ = fusion(vectors, present)
    along = fused @ fusion.knowledge.axes.T
    assert torch.allclose(along @ along[0] / 256, SHARES["tg"] * torch.exp(-(tg**2) / 2), atol=0.005)

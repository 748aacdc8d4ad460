from dataclasses import replace

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers

from unipoly.embedding.embedder import resolve_model
from unipoly.evaluation.captions import LengthCount, WordCount, caption_statistics
from unipoly.evaluation.folds import Bench, FoldResult
from unipoly.evaluation.job import Evaluation
from unipoly.evaluation.page import evaluation_page
from unipoly.evaluation.tables import modality_weights, model_score
from unipoly.evaluation.tokens import tally_attention, top_tokens
from unipoly.evaluation.variants import FULL, Variant
from unipoly.featurise import featurise
from unipoly.labels.roles import Fold, folds_with_validation
from unipoly.labels.target import Target
from unipoly.models.config import EncoderConfig, ModelConfig
from unipoly.models.folder import read_config
from unipoly.models.model import UniPoly
from unipoly.models.reader import Reader
from unipoly.records import Job
from unipoly.support.progress import silent
from unipoly.training.finetune.data import Dataset
from unipoly.training.finetune.loop import RECIPES

LABELS = np.array([0.0, 2.0, 4.0, 6.0])
RESULTS = [FoldResult([0, 3], [1.0, 5.0], [[1, 0], [0.6, 0.4]]), FoldResult([1, 2], [2.0, 8.0], [[0.4, 0.6]] * 2)]


def test_folds_test_each_unseen_label_once_and_never_stop_on_it():
    labels = np.where(np.arange(120) < 100, 1.0, np.nan)
    folds = folds_with_validation(labels, np.arange(120), np.arange(120) >= 20, count=5, seed=0)
    assert sorted(row for fold in folds for row in fold.test) == list(range(20, 100))
    for fold in folds:
        assert sorted([*fold.training, *fold.validation, *fold.test]) == list(range(100))
        assert fold.validation.min() >= 20


def test_geometry_alone_is_scored_only_on_polymers_with_a_conformer(tmp_path):
    start = resolve_model("compact")
    records = [featurise(Job(f"*{'C' * (row + 1)}O*", make_conformer=row != 5)) for row in range(6)]
    dataset = Dataset(records, [Target("length")], np.arange(6.0)[:, None], [""] * 6)
    samples = Reader(read_config(start)).read(records, ["graph", "geometry"])
    bench = Bench(dataset, samples, start, replace(RECIPES["compact"], epochs=1), "cpu")
    fold = Fold(np.array([0, 1, 2]), np.array([3]), np.array([4, 5]))
    result = bench.result(Variant("geometry only", ("geometry",)), 0, fold, tmp_path / "result.json", silent)
    assert (result.rows, result.weights) == ([4], [[0, 0, 1, 0, 0]])


def test_scores_and_weights_are_means_and_spreads_over_the_folds():
    perfect = [FoldResult(result.rows, LABELS[result.rows].tolist()) for result in RESULTS]
    row = model_score(Target("p", "K"), FULL, LABELS, RESULTS, perfect)
    assert (row.n, row.mae, row.mae_std, row.rmse) == pytest.approx((4, 1.5, 0.5, (1 + 8**0.5) / 2))
    assert (row.r2, row.r2_change) == pytest.approx((0.1, -0.9))
    first, _ = modality_weights("p", ["smiles", "text"], RESULTS)
    assert (first.weight, first.weight_std) == pytest.approx((0.6, 0.2))


def test_a_unit_stays_text_in_the_page():
    target = Target("p", "<img src=x>")
    evaluation = Evaluation([model_score(target, FULL, LABELS, RESULTS, RESULTS)], [], [], [], [])
    page = evaluation_page(evaluation, [target], "")
    assert "&lt;img src=x&gt;" in page
    assert "<img src=x>" not in page


def test_caption_statistics_count_lengths_and_content_words():
    lengths, words = caption_statistics(["Rigid, rigid rings.", "The rings are 25 Å", "It is rigid"])
    assert lengths == [LengthCount(3, 2, 2 / 3), LengthCount(5, 1, 1 / 3)]
    assert words == [WordCount("rigid", 3, 2), WordCount("rings", 2, 2)]


def test_token_attention_is_what_the_first_token_pays_in_the_last_layer():
    tokenizer = Tokenizer(models.WordLevel({"the": 0, "aromatic": 1, "film": 2}, unk_token="the"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    architecture = {"model_type": "t5", "vocab_size": 3, "d_model": 8, "d_kv": 4, "d_ff": 8, "num_layers": 2}
    options = {"architecture": architecture, "tokenizer": tokenizer.to_str(), "window": 16}
    torch.manual_seed(0)
    model = UniPoly(ModelConfig("paper", {"text": EncoderConfig("pretrained", options)}))
    for weight in model.parameters():
        torch.nn.init.normal_(weight, std=0.5)
    tally = tally_attention(model, ["the aromatic film"] * 5)
    output = model.branch("text").encoder.transformer(input_ids=torch.tensor([[0, 1, 2]]), output_attentions=True)
    expected = 3 * output.attentions[-1][0, :, 0, 1:].mean(dim=0)
    found = {row.token: row.attention for row in top_tokens("p", [tally, {"rare": (99.0, 1)}])}
    assert found == pytest.approx(dict(zip(["aromatic", "film"], expected.tolist(), strict=True)))

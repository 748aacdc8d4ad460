"""The caption tokens to which the text encoder pays most attention: the paper's Fig. 4.

A token's attention is the weight that it gets in the encoder's last layer, averaged over the heads and over the
positions that the caption's vector is read from: the first token in the ``paper`` preset, every token of the sentence
in ``compact``. It is multiplied by the sequence's length, so 1 is an even share whatever that length.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import torch
from tokenizers import Tokenizer

from unipoly.embedding.sentences import WINDOW, split_sentences
from unipoly.evaluation.captions import is_content_word
from unipoly.models.hub import locate
from unipoly.models.model import UniPoly
from unipoly.models.pretrained import load_transformer
from unipoly.models.tokens import encode_windows, windowed

TOP_TOKENS = 20
FEWEST_OCCURRENCES = 5  # The mean of fewer is noise.

AttentionSums = dict[str, tuple[float, int]]
"""Each token's summed attention and its number of occurrences."""


@dataclass(frozen=True)
class TokenAttention:
    """A token's mean attention over the held-out captions of one property."""

    property: str
    token: str
    attention: float
    occurrences: int


def tally_attention(model: UniPoly, texts: Sequence[str]) -> AttentionSums:
    """Read ``texts`` as the model's text encoder does, and add up what each content token gets."""
    settings = model.config.encoders["text"]
    first_only = settings.kind == "pretrained"
    if first_only:
        transformer = model.branch("text").encoder.transformer
        tokenizer = windowed(Tokenizer.from_str(settings.options["tokenizer"]), settings.options["window"])
    else:
        transformer, tokenizer = _frozen_encoder(settings.options["source"])
        texts = [sentence for text in texts for sentence in split_sentences(text)]
    transformer.eval().set_attn_implementation("eager")  # The fused kernels do not give their weights.
    return _merge(
        (token, (attention * repeats, repeats))
        for text, repeats in Counter(texts).items()
        for token, attention in _read(transformer, tokenizer, text, first_only)
        if is_content_word(token.removeprefix("##"))
    )


def top_tokens(property: str, tallies: Iterable[AttentionSums]) -> list[TokenAttention]:
    """Pool the tallies, and return the tokens with the highest mean attention."""
    pooled = _merge(entry for tally in tallies for entry in tally.items())
    means = [TokenAttention(property, token, total / count, count) for token, (total, count) in pooled.items()]
    frequent = [mean for mean in means if mean.occurrences >= FEWEST_OCCURRENCES]
    return sorted(frequent, key=lambda mean: -mean.attention)[:TOP_TOKENS]


@cache
def _frozen_encoder(source: str) -> tuple[Any, Tokenizer]:
    folder = locate(source)
    return load_transformer(folder), windowed(Tokenizer.from_file(str(folder / "tokenizer.json")), WINDOW)


@torch.no_grad()
def _read(transformer: Any, tokenizer: Tokenizer, text: str, first_only: bool) -> Iterator[tuple[str, float]]:
    for ids in encode_windows(tokenizer, text):
        output = transformer(input_ids=torch.tensor([ids], device=transformer.device), output_attentions=True)
        weights = output.attentions[-1][0].mean(dim=0)  # [reader, read]
        received = (weights[0] if first_only else weights.mean(dim=0)) * len(ids)
        tokens = tokenizer.decode_batch([[token] for token in ids])
        yield from zip((token.strip().lower() for token in tokens), received.tolist(), strict=True)


def _merge(entries: Iterable[tuple[str, tuple[float, int]]]) -> AttentionSums:
    tally: AttentionSums = defaultdict(lambda: (0.0, 0))
    for token, (total, count) in entries:
        tally[token] = (tally[token][0] + total, tally[token][1] + count)
    return dict(tally)

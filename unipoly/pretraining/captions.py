"""The captions of pretraining, each with what it says beyond the polymer's structure."""

from collections.abc import Collection, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np
import torch

from unipoly.embedding.sentences import split_sentences
from unipoly.models.caption_space import CAPTION_AXES
from unipoly.models.inputs import Arrays
from unipoly.models.model import UniPoly
from unipoly.models.reader import Reader
from unipoly.pretraining.notes import write_lookalikes, write_notes
from unipoly.pretraining.shards import SHARD_SIZE, cached, digest
from unipoly.records import Record
from unipoly.support.batching import batched
from unipoly.support.progress import Progress, silent
from unipoly.training.pretrain.examples import Caption

NOTED_FORMS = 3
MOST_NOTES = 20_000


def make_captions(
    records: Sequence[Record],
    given: Collection[str],
    model: UniPoly,
    cache: Path,
    seed: int,
    progress: Progress = silent,
) -> tuple[list[tuple[Caption, ...]], list[Caption]]:
    """Return each record's ``Example.captions``, and captions that any polymer may be given: notes and lookalikes.

    An offline caption brings no news, since it is written from the structure. With a note added, it brings the
    note's. ``given`` has the SMILES whose captions came from the user: those bring their own news, and get no note.
    """
    notes = write_notes(min(MOST_NOTES, max(2 * CAPTION_AXES, 2 * len(records))), seed)
    picks = np.random.default_rng(seed).integers(len(notes), size=(len(records), NOTED_FORMS))
    added = [[] if record.smiles in given else list(row) for record, row in zip(records, picks, strict=True)]
    texts = list(notes)
    for record, row in zip(records, added, strict=True):
        texts += [record.text, *(f"{record.text} {notes[pick]}" for pick in row)]
    inputs = iter(_prepare(texts, model, cache, progress))
    lone = [next(inputs) for _ in notes]
    forms = [[next(inputs) for _ in range(1 + len(row))] for row in added]
    own = [each[0] for each, record in zip(forms, records, strict=True) if record.smiles in given]
    news = _news(_encode(lone + own, model))
    own_news = iter(news[len(lone) :])
    captions = []
    for record, (first, *noted), row in zip(records, forms, added, strict=True):
        own_caption = Caption(first, next(own_news), 0) if record.smiles in given else _offline(first, record.text)
        others = (Caption(text, news[pick], own_caption.offline) for text, pick in zip(noted, row, strict=True))
        captions.append((own_caption, *others))
    lookalikes = write_lookalikes(len(notes) // 4, seed)
    return captions, [
        *map(Caption, lone, news, repeat(0)),
        *map(_offline, _prepare(lookalikes, model, cache, progress), lookalikes),
    ]


def _offline(prepared: Arrays, text: str) -> Caption:
    return Caption(prepared, np.zeros(CAPTION_AXES, np.float32), len(split_sentences(text)))


def _prepare(texts: Sequence[str], model: UniPoly, cache: Path, progress: Progress) -> list[Arrays]:
    """Return each text's input. For a frozen text encoder that is its vector, which is worth keeping."""
    reader = Reader(model.config, str(model.device)).inputs["text"]
    items: list[Arrays] = []
    for shard in batched(texts, SHARD_SIZE):
        items += cached(cache / f"text-{digest(model.config.encoders['text'], shard)}.npz", reader.prepare, shard)
        progress("Reading captions", len(items), len(texts))
    return items


@torch.no_grad()
def _encode(items: Sequence[Arrays], model: UniPoly) -> np.ndarray:
    """Return the text encoder's own vectors [n, any], before any training."""
    reader, branch = Reader(model.config).inputs["text"], model.eval().branch("text")
    parts = [branch(**model.tensors(reader.collate(batch)))[1] for batch in batched(items, 32)]
    return torch.cat(parts).float().cpu().numpy()


def _news(vectors: np.ndarray) -> np.ndarray:
    """Return the leading principal components of ``vectors`` [n, d], as unit vectors [n, CAPTION_AXES]."""
    centred = vectors - vectors.mean(axis=0)
    directions = np.linalg.svd(centred, full_matrices=False).Vh[:CAPTION_AXES]
    scores = np.pad(centred @ directions.T, ((0, 0), (0, CAPTION_AXES - len(directions))))
    return scores / np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-9)

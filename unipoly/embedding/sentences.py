"""The compact model's frozen text encoder. It reads a caption sentence by sentence, since captions share most."""

import re
import shutil
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache
from tokenizers import Tokenizer

from unipoly.embedding.batches import run_batched
from unipoly.embedding.cache import cache_folder
from unipoly.embedding.onnx_runner import OnnxRunner
from unipoly.embedding.placement import Placement, Runner, batch_budget
from unipoly.models.config import ModelConfig
from unipoly.models.hub import encoder_id, locate
from unipoly.models.inputs import Arrays, Input
from unipoly.models.tokens import encode_windows, pad, windowed
from unipoly.support.files import atomic_path

if TYPE_CHECKING:
    from torch import nn

CACHED_SENTENCES = 20_000  # About 35 MB.
WINDOW = 256
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z\s])")


def split_sentences(text: str) -> list[str]:
    """Split a text into sentences. An empty text is one empty sentence."""
    return _SENTENCE_END.split(text.strip())


class SentenceInput(Input):
    """A text's vector is the mean of its sentences' unit vectors, scaled to unit length."""

    def __init__(self, config: ModelConfig, modality: str, device: str = "cpu", threads: int | None = None) -> None:
        super().__init__(config, modality, device, threads)
        self.placement = Placement(device)
        self.known: LRUCache[str, np.ndarray] = LRUCache(CACHED_SENTENCES)
        self._runners: dict[str, Runner] = {}

    def prepare(self, sources: Sequence[str]) -> list[Arrays]:
        device = self.placement.choose(len(sources))
        texts = [split_sentences(source) for source in sources]
        vectors = {sentence: self.known.get(sentence) for text in texts for sentence in text}
        new = [sentence for sentence, vector in vectors.items() if vector is None]
        if new:
            encoded = dict(zip(new, self._encode(new, device), strict=True))
            vectors |= encoded
            self.known.update(encoded)
        return [{"vectors": _unit_sum(np.array([vectors[sentence] for sentence in text]))} for text in texts]

    def _encode(self, sentences: list[str], device: str) -> list[np.ndarray]:
        windows = [encode_windows(self._tokenizer, sentence) for sentence in sentences]
        items = [{"tokens": np.array(ids)} for parts in windows for ids in parts]
        sizes = [len(item["tokens"]) for item in items]
        (means,) = run_batched(self._runner(device), items, _collate, sizes, batch_budget(device))
        ends = np.cumsum([len(parts) for parts in windows])
        return [_unit_sum(part) for part in np.split(means * np.array(sizes, np.float32)[:, None], ends[:-1])]

    @cached_property
    def _cache(self) -> Path:
        return cache_folder(f"text-{encoder_id(self.options['source'])}")

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        path = self._cache / "tokenizer.json"
        if not path.exists():
            with atomic_path(path) as partial:
                shutil.copyfile(locate(self.options["source"]) / path.name, partial)
        return windowed(Tokenizer.from_file(str(path)), WINDOW)

    def _runner(self, device: str) -> Runner:
        if device not in self._runners:
            if device == "cpu":
                self._runners[device] = OnnxRunner(self._cache / "sentences.onnx", self._module, self.threads)
            else:
                from unipoly.embedding.torch_runner import TorchRunner

                self._runners[device] = TorchRunner(self._module(), device, mixed=True)
        return self._runners[device]

    def _module(self) -> "nn.Module":
        from unipoly.models.pretrained import MeanPooled

        return MeanPooled(locate(self.options["source"]))


def _collate(items: Sequence[Arrays]) -> Arrays:
    return pad(np.concatenate([item["tokens"] for item in items]), np.array([len(item["tokens"]) for item in items]))


def _unit_sum(vectors: np.ndarray) -> np.ndarray:
    total = vectors.sum(axis=0)
    return total / np.linalg.norm(total)

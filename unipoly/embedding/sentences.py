"""The compact model's frozen text encoder. It reads a caption sentence by sentence, since captions share most."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from cachetools import LRUCache
from tokenizers import Tokenizer

from unipoly.embedding.batches import run_batched
from unipoly.embedding.cache import encoder_file
from unipoly.embedding.graphs import sentence_graph
from unipoly.embedding.onnx_runner import OnnxRunner
from unipoly.embedding.placement import Placement, Runner, batch_budget
from unipoly.models.config import ModelConfig
from unipoly.models.hub import locate
from unipoly.models.inputs import Arrays, Input
from unipoly.models.tokens import encode_windows, pad, windowed

CACHED_SENTENCES = 20_000  # About 35 MB.
WINDOW = 256
_NAMING = ("It is known as ", "It is listed under ")  # A file's names and classes may be any words, and are never news.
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
        return [self._item(text, np.array([vectors[sentence] for sentence in text])) for text in texts]

    def _item(self, text: list[str], sentences: np.ndarray) -> Arrays:
        return {"vectors": _unit_sum(sentences)}

    def _encode(self, sentences: list[str], device: str) -> list[np.ndarray]:
        windows = [encode_windows(self._tokenizer, sentence) for sentence in sentences]
        items = [{"tokens": np.array(ids)} for parts in windows for ids in parts]
        sizes = [len(item["tokens"]) for item in items]
        (means,) = run_batched(self._runner(device), items, _collate, sizes, batch_budget(device))
        ends = np.cumsum([len(parts) for parts in windows])
        return [_unit_sum(part) for part in np.split(means * np.array(sizes, np.float32)[:, None], ends[:-1])]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return windowed(Tokenizer.from_file(str(encoder_file(self.options["source"], "tokenizer.json"))), WINDOW)

    def _runner(self, device: str) -> Runner:
        source = self.options["source"]
        if device not in self._runners:
            if device == "cpu" and (graph := sentence_graph(source)).exists():
                self._runners[device] = OnnxRunner(graph, encoder_file(source, "model.safetensors"), self.threads)
            else:
                from unipoly.embedding.torch_runner import TorchRunner
                from unipoly.models.pretrained import MeanPooled

                self._runners[device] = TorchRunner(MeanPooled(locate(source)), device, mixed=device != "cpu")
        return self._runners[device]


class EachSentenceInput(SentenceInput):
    """The same, with the sentences' own vectors. Those are held in float16, as training keeps them all in memory."""

    def _item(self, text: list[str], sentences: np.ndarray) -> Arrays:
        free = np.array([not sentence.startswith(_NAMING) for sentence in text])
        return super()._item(text, sentences) | {"sentences": sentences.astype(np.float16), "free": free}

    def collate(self, items: Sequence[Arrays]) -> Arrays:
        return {
            "vectors": np.stack([item["vectors"] for item in items]),
            "sentences": np.concatenate([item["sentences"] * item["free"][:, None] for item in items], dtype="f4"),
            "owners": np.repeat(np.arange(len(items)), [self.size(item) for item in items]),
        }

    def size(self, item: Arrays) -> int:
        return len(item["sentences"])


def _collate(items: Sequence[Arrays]) -> Arrays:
    return pad(np.concatenate([item["tokens"] for item in items]), np.array([len(item["tokens"]) for item in items]))


def _unit_sum(vectors: np.ndarray) -> np.ndarray:
    total = vectors.sum(axis=0)
    return total / np.linalg.norm(total)

"""Vectors from a saved model."""

from collections.abc import Collection, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from cachetools import LRUCache

from unipoly.embedding.batches import run_batched
from unipoly.embedding.graphs import FUSION, model_graph
from unipoly.embedding.onnx_runner import OnnxRunner
from unipoly.embedding.placement import Placement, Runner, batch_budget
from unipoly.errors import UnipolyError
from unipoly.knowledge.teachers import Teachers
from unipoly.models.config import ModelConfig
from unipoly.models.folder import WEIGHTS, model_id, read_card, read_config
from unipoly.models.inputs import stack
from unipoly.models.modalities import KNOWLEDGE, TEXT_VECTORS, VECTORS, needs_caption, needs_networks
from unipoly.models.reader import Reader, parts_of
from unipoly.models.registry import KINDS, PRESETS, SOURCES
from unipoly.records import Record

if TYPE_CHECKING:
    from torch import nn

    from unipoly.models.model import UniPoly

SHIPPED = Path(__file__).parent.parent / "weights"
_CACHED_PIECES = 40_000  # Vectors, about 50 MB.


def resolve_model(name_or_dir: str | Path) -> Path:
    """Return the folder of a trained model: ``compact``, or a folder written by ``pretrain`` or ``finetune``."""
    folder = Path(name_or_dir).expanduser()
    if name_or_dir in PRESETS and (SHIPPED / name_or_dir).is_dir():
        folder = SHIPPED / name_or_dir
    elif name_or_dir in PRESETS and not folder.is_dir():
        raise UnipolyError(
            f"No weights are published for the {name_or_dir} preset. "
            f"Run `pretrain FILE --model {name_or_dir} --output DIR`, then give DIR as the model."
        )
    if not folder.is_dir():
        raise UnipolyError(f"There is no model {name_or_dir}. Give `compact`, or a folder from pretrain or finetune.")
    if read_card(folder).steps == 0:
        raise UnipolyError(f"The weights in {folder} are untrained, so their vectors mean nothing. Run pretrain first.")
    return folder


class Embedder:
    """Embeds records with the model in ``folder``, loading each network when it is first needed.

    On the CPU, a model whose architecture has shipped graphs runs in ONNX Runtime. Everything else runs in torch.
    """

    def __init__(self, folder: str | Path, device: str = "auto", threads: int | None = None) -> None:
        self.folder = Path(folder)
        self.threads = threads
        self._device = device
        self._placement = Placement(device)
        self._pieces: LRUCache[tuple[str, str], np.ndarray] = LRUCache(_CACHED_PIECES)
        self._runners: dict[tuple[str, str], Runner] = {}

    @cached_property
    def model_id(self) -> str:
        """A hash of the weights and the featurisation settings."""
        return model_id(self.folder)

    @cached_property
    def trained_on(self) -> frozenset[str]:
        """The canonical SMILES of the polymers whose labels the model saw."""
        return frozenset(read_card(self.folder).trained_on)

    @cached_property
    def config(self) -> ModelConfig:
        return read_config(self.folder)

    @cached_property
    def teachers(self) -> Teachers | None:
        return Teachers.load(self.folder)

    def embed(self, records: Sequence[Record], text: bool = True) -> dict[str, np.ndarray]:
        """Return float32 arrays with a row for each of one or more records.

        The keys are ``fused``, ``fused_structure`` (text masked), ``<modality>_vec`` (NaN where a polymer lacks the
        modality), and ``caption_vec``, the text encoder's own output. With ``text=False`` no caption is read, and
        the three that depend on it are left out. A model with teachers also gives their ``knowledge``.
        """
        return self.compute(records, [name for name in VECTORS if text or name not in TEXT_VECTORS])

    def compute(self, records: Sequence[Record], wanted: Collection[str]) -> dict[str, np.ndarray]:
        """Return ``knowledge`` and at least the ``wanted`` results of ``embed``, running no network in vain."""
        result = {KNOWLEDGE: self.teachers(records)} if self.teachers else {}
        if not needs_networks(wanted):
            return result
        device, modalities = self._choose(len(records)), self.config.modalities
        fuses = "fused" in wanted or "fused_structure" in wanted
        present = np.zeros((len(records), len(modalities)), bool)
        vectors = np.full((*present.shape, self.config.width), np.nan, np.float32)
        for slot, modality in enumerate(modalities):
            if modality == "text" and needs_caption(wanted):
                vectors[:, slot], result["caption_vec"] = self._encode(records, modality, device)
                present[:, slot] = True
            elif modality != "text" and (fuses or f"{modality}_vec" in wanted):
                vectors[:, slot], present[:, slot] = self._structure_vectors(records, modality, device)
            else:
                continue
            result[f"{modality}_vec"] = vectors[:, slot].copy()
        if fuses:
            result["fused_structure"] = self._fuse(vectors, present & (np.array(modalities) != "text"), device)
        if fuses and needs_caption(wanted):
            result["fused"] = self._fuse(vectors, present, device)
        return result

    def encode_text(self, texts: Sequence[str]) -> np.ndarray:
        """Return float32 [len(texts), d], in the space of ``caption_vec``."""
        return self._run("text", texts, self._choose(len(texts)))[1]

    def _structure_vectors(
        self, records: Sequence[Record], modality: str, device: str
    ) -> tuple[np.ndarray, list[bool]]:
        """One modality's vectors [n, width], and who has it. A copolymer's is the mean of its pieces'."""
        parts = [parts_of(record, modality) for record in records]
        vectors = np.full((len(records), self.config.width), np.nan, np.float32)
        if whole := [row for row, record in enumerate(records) if parts[row] and not record.pieces]:
            vectors[whole] = self._encode([records[row] for row in whole], modality, device)[0]
        mixed = [row for row, record in enumerate(records) if parts[row] and record.pieces]
        pieces = {(modality, part.smiles): part for row in mixed for part, _ in parts[row]}
        known = {key: self._pieces[key] for key in pieces if key in self._pieces}
        if new := {key: part for key, part in pieces.items() if key not in known}:
            known |= dict(zip(new, self._encode(list(new.values()), modality, device)[0], strict=True))
            self._pieces.update(known)
        for row in mixed:
            vectors[row] = sum(share * known[modality, part.smiles] for part, share in parts[row])
        return vectors, list(map(bool, parts))

    def _encode(self, records: Sequence[Record], modality: str, device: str) -> list[np.ndarray]:
        return self._run(modality, list(map(SOURCES[modality], records)), device)

    def _run(self, modality: str, sources: Sequence[Any], device: str) -> list[np.ndarray]:
        """The projections [n, width] and the encoder's own outputs [n, any]."""
        reader = self._reader.inputs[modality]
        items = reader.prepare(sources)
        sizes = [reader.size(item) for item in items]
        return run_batched(self._runner(modality, device), items, reader.collate, sizes, batch_budget(device))

    def _fuse(self, vectors: np.ndarray, present: np.ndarray, device: str) -> np.ndarray:
        items = [{"vectors": row, "present": mask} for row, mask in zip(vectors, present, strict=True)]
        sizes = [present.shape[1]] * len(items)
        fused, _ = run_batched(self._runner(FUSION, device), items, stack, sizes, batch_budget(device))
        if not np.isfinite(fused).all():
            raise UnipolyError(f"The model in {self.folder} gave vectors that are not finite. Train it again.")
        return fused

    def _choose(self, count: int) -> str:
        return self._placement.choose(count, needs_torch=self._large)

    def _runner(self, part: str, device: str) -> Runner:
        if (part, device) not in self._runners:
            if device == "cpu" and (graph := model_graph(self.config, part)).exists():
                self._runners[part, device] = OnnxRunner(graph, self.folder / WEIGHTS, self.threads)
            else:
                from unipoly.embedding.torch_runner import TorchRunner

                mixed = part != FUSION and KINDS[self.config.encoders[part].kind].large
                self._runners[part, device] = TorchRunner(self._module(part), device, self.threads, mixed)
        return self._runners[part, device]

    def _module(self, part: str) -> "nn.Module":
        return self._model.fusion if part == FUSION else self._model.branch(part)

    @cached_property
    def _large(self) -> bool:
        return any(KINDS[encoder.kind].large for encoder in self.config.encoders.values())

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.config, self._device, self.threads)

    @cached_property
    def _model(self) -> "UniPoly":
        from unipoly.models.saving import load_model

        return load_model(self.folder)

"""The jobs that are run on both devices, for both presets. Each gives what is compared, and its polymers a second."""

import time
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import numpy as np
import torch
import transformers
from tokenizers import ByteLevelBPETokenizer

from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.embedding.stream import embed_records
from unipoly.models.folder import ModelCard
from unipoly.models.reader import Reader
from unipoly.models.registry import PAPER
from unipoly.models.saving import load_model, new_model, resolve_encoders, save_model
from unipoly.training.finetune import loop as finetuning
from unipoly.training.pretrain import loop as pretraining

SIZES = {  # Polymers and epochs. The paper's transformers take seconds a step on a CPU.
    "compact": {"ingest": (800, 1), "pretrain": (256, 6), "finetune": (640, 3)},
    "paper": {"ingest": (128, 1), "pretrain": (64, 2), "finetune": (64, 2)},
    "quick": {"ingest": (8, 1), "pretrain": (4, 2), "finetune": (4, 2)},
}


@dataclass(frozen=True)
class Outcome:
    values: dict[str, np.ndarray]
    rate: float


class Pace:
    """A ``Progress`` that gives the polymers a second of the quickest step. Others warm up, validate or save."""

    def __init__(self) -> None:
        self.times: list[float] = []

    def __call__(self, label: str, done: int, total: int | None) -> None:
        self.times.append(time.perf_counter())

    def rate(self, polymers: int) -> float:
        return polymers / len(self.times) / float(np.min(np.diff(self.times)))


class Jobs:
    def __init__(self, inputs: dict[str, Any], scratch: Path) -> None:
        self.inputs, self.records, self.scratch = inputs, inputs["records"], scratch

    def ingest(self, preset: str, device: str) -> Outcome:
        """Every vector that ingest stores, after a few other polymers have loaded the networks."""
        records, embedder = self.records[: self._size(preset, "ingest")[0]], Embedder(self._folder(preset), device)
        embedder.embed(records[:2])
        start = time.perf_counter()
        chunks = [vectors for _, vectors in embed_records(records[2:], embedder)]
        rate = len(records[2:]) / (time.perf_counter() - start)
        return Outcome({name: np.concatenate([chunk[name] for chunk in chunks]) for name in chunks[0]}, rate)

    def pretrain(self, preset: str, device: str) -> Outcome:
        """Each epoch's loss, from the same first weights."""
        count, epochs = self._size(preset, "pretrain")
        examples, notes, pace = self.inputs["examples"][:count], self.inputs["notes"], Pace()
        torch.manual_seed(0)
        model = new_model(self.inputs["config"]) if preset == "compact" else load_model(self._paper)
        if preset == "paper":  # Its own inputs, with compact's targets.
            samples = Reader(model.config).read(self.records[:count])
            notes = [replace(note, text=sample["text"]) for note, sample in zip(notes, samples, strict=False)]
            examples = [
                replace(example, sample=sample, captions=(note,))
                for example, sample, note in zip(examples, samples, cycle(notes), strict=False)
            ]
        recipe = replace(pretraining.RECIPES[preset], epochs=epochs)
        checkpoint = Path(mkdtemp(dir=self.scratch), "checkpoint.safetensors")
        _, history = pretraining.run_pretraining(model.to(device), examples, notes, recipe, checkpoint, pace)
        checkpoint.unlink()
        return Outcome({"loss": np.array([epoch["loss"] for epoch in history])}, pace.rate(len(examples) * epochs))

    def finetune(self, preset: str, device: str) -> Outcome:
        """Each epoch's training and validation loss, on the library's model-compiled Tg."""
        count, epochs = self._size(preset, "finetune")
        model, tg, pace = load_model(self._folder(preset)), self.inputs["tg"][: count + count // 4], Pace()
        samples = Reader(model.config, device).read(self.records[: len(tg)])
        labelled, rows = finetuning.Labelled(samples, ((tg - tg.mean()) / tg.std())[:, None]), np.arange(len(tg))
        training, validation = map(labelled.take, np.split(rows, [len(tg) * 4 // 5]))
        recipe = replace(finetuning.RECIPES[preset], epochs=epochs)
        fitted = finetuning.fit(model.to(device), training, validation, recipe, progress=pace)
        losses = {"loss": np.array(fitted.training_losses), "validation": np.array(fitted.validation_losses)}
        return Outcome(losses, pace.rate(len(training.samples) * epochs))

    def _size(self, preset: str, job: str) -> tuple[int, int]:
        return SIZES["quick" if self.inputs["quick"] else preset][job]

    def _folder(self, preset: str) -> Path:
        return resolve_model(preset) if preset == "compact" else self._paper

    @cached_property
    def _paper(self) -> Path:
        """The paper's architectures at full size, with random weights. Without dropout, which differs by device."""
        tokenizer, file = ByteLevelBPETokenizer(), str(self.scratch / "tokenizer.json")
        texts = [text for record in self.records for text in (record.smiles, record.text)]
        tokenizer.train_from_iterator(texts, 1000, special_tokens=["<s>", "<pad>", "</s>"], show_progress=False)
        tokenizer.save(file)
        wrapped = transformers.PreTrainedTokenizerFast(tokenizer_file=file, pad_token="<pad>")
        roberta = {"num_hidden_layers": 6, "hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        t5 = {"d_model": 768, "d_ff": 3072, "num_layers": 12, "num_heads": 12, "dropout_rate": 0.0}
        if self.inputs["quick"]:
            roberta |= {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
            t5 |= {"d_model": 16, "d_ff": 16, "num_layers": 1, "num_heads": 1}
        torch.manual_seed(0)
        transformers.logging.disable_progress_bar()
        encoders = {
            "smiles": transformers.RobertaModel(transformers.RobertaConfig(vocab_size=len(wrapped), **roberta)),
            "text": transformers.T5EncoderModel(transformers.T5Config(vocab_size=len(wrapped), **t5)),
        }
        for name, encoder in encoders.items():
            encoder.save_pretrained(self.scratch / name)
            wrapped.save_pretrained(self.scratch / name)
        config = resolve_encoders(PAPER, {name: str(self.scratch / name) for name in encoders})
        model = new_model(replace(config, descriptors=self.inputs["config"].descriptors, dropout=0.0))
        save_model(model, self.scratch / "paper", ModelCard(steps=1))
        return self.scratch / "paper"

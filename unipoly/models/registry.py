"""The one place where modalities, their encoders and the presets are registered.

An encoder kind has two halves: an ``Input`` that makes arrays with numpy alone, and a torch module that reads them.
Both are named by import path, so that a process which runs an exported model never imports torch.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from unipoly.models.config import EncoderConfig, ModelConfig
from unipoly.records import Record

SOURCES: dict[str, Callable[[Record], Any]] = {
    "smiles": lambda record: record.smiles,
    "graph": lambda record: record.graph,
    "geometry": lambda record: record.conformer,
    "fingerprint": lambda record: record,
    "text": lambda record: record.text,
}
"""What each modality reads from the record of one unit, or for text from any record."""


@dataclass(frozen=True)
class Kind:
    """The import paths of an encoder's two halves."""

    input: str
    encoder: str
    large: bool = False  # A pretrained transformer: it runs in torch, in mixed precision where the hardware has it.


KINDS = {
    "atom_transformer": Kind("unipoly.models.tokens:AtomTokens", "unipoly.models.sequence:AtomTransformer"),
    "pretrained": Kind("unipoly.models.tokens:SubwordTokens", "unipoly.models.pretrained:FirstToken", large=True),
    "gin": Kind("unipoly.models.inputs:GraphInput", "unipoly.models.gin:Gin"),
    "schnet": Kind("unipoly.models.inputs:GeometryInput", "unipoly.models.schnet:SchNet"),
    "counts": Kind("unipoly.models.counts:CountsInput", "unipoly.models.dense:CountsEncoder"),
    "bits": Kind("unipoly.models.inputs:BitsInput", "unipoly.models.dense:Unchanged"),
    "sentences": Kind("unipoly.embedding.sentences:SentenceInput", "unipoly.models.dense:Unchanged"),
    "news": Kind("unipoly.embedding.sentences:EachSentenceInput", "unipoly.models.dense:NewsReader"),
}

COMPACT = ModelConfig(
    preset="compact",
    encoders={
        "smiles": EncoderConfig("atom_transformer", {"width": 64, "layers": 2, "heads": 2, "window": 256}),
        "graph": EncoderConfig(
            "gin", {"width": 128, "hidden": 128, "layers": 3, "atom_features": 9, "bond_features": 5, "residual": True}
        ),
        "geometry": EncoderConfig(
            "schnet", {"width": 64, "filters": 32, "layers": 2, "gaussians": 24, "cutoff": 5.0, "neighbours": 12}
        ),
        "fingerprint": EncoderConfig("counts", {"buckets": 4096, "width": 384}),
        "text": EncoderConfig(
            "news", {"source": "sentence-transformers/all-MiniLM-L6-v2", "width": 384, "hidden": 128}
        ),
    },
    rectify=False,
    dropout=0.0,
    even_captions=True,
)

PAPER = ModelConfig(
    preset="paper",
    encoders={
        "smiles": EncoderConfig("pretrained", {"source": "seyonec/PubChem10M_SMILES_BPE_450k"}),
        "graph": EncoderConfig(
            "gin", {"width": 300, "hidden": 600, "layers": 5, "atom_features": 2, "bond_features": 2, "residual": False}
        ),
        "geometry": EncoderConfig(
            "schnet", {"width": 128, "filters": 128, "layers": 6, "gaussians": 50, "cutoff": 10.0, "neighbours": 32}
        ),
        "fingerprint": EncoderConfig("bits", {"width": 1024}),
        "text": EncoderConfig("pretrained", {"source": "GT4SD/multitask-text-and-chemistry-t5-base-augm"}),
    },
)

PRESETS = {config.preset: config for config in (COMPACT, PAPER)}

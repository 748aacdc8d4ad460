"""Where the shipped ONNX graphs lie.

A graph has no weights, so it serves every model of its architecture, also one that a user has pretrained or finetuned.
Those of earlier releases stay, for the stores that hold their models.
"""

import hashlib
import json
from dataclasses import asdict, fields
from pathlib import Path

from unipoly.models.config import ModelConfig
from unipoly.models.hub import encoder_id

GRAPHS = Path(__file__).parents[1] / "weights" / "graphs"
FUSION = "fusion"


def model_graph(config: ModelConfig, part: str) -> Path:
    """The file for a modality or ``FUSION``. It exists only if this architecture has been exported."""
    settings = asdict(config) | {"descriptors": len(config.descriptors.names)}
    chosen = {  # Defaults are left out, so that a new setting does not rename an earlier architecture.
        field.name: settings[field.name]
        for field in fields(config)
        if field.compare and json.dumps(settings[field.name]) != json.dumps(field.default, default=repr)
    }
    return GRAPHS / f"{config.preset}-{hashlib.sha256(json.dumps(chosen).encode()).hexdigest()[:12]}" / f"{part}.onnx"


def sentence_graph(source: str) -> Path:
    """The same for a frozen text encoder."""
    return GRAPHS / f"text-{encoder_id(source)}" / "sentences.onnx"


def weight_list(graph: Path) -> Path:
    """The JSON list of the weights that a graph reads."""
    return graph.with_suffix(".json")

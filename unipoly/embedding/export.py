"""Writing the graphs that ship: ``make graphs``, or ``python -m unipoly.embedding.export MODEL``."""

import json
import logging
import sys
import warnings
from pathlib import Path

import numpy as np
import onnx_ir as ir
import torch
from torch import nn

from unipoly.embedding.embedder import resolve_model
from unipoly.embedding.graphs import FUSION, model_graph, sentence_graph, weight_list
from unipoly.featurise import featurise
from unipoly.models.hub import locate
from unipoly.models.inputs import Arrays
from unipoly.models.pretrained import MeanPooled
from unipoly.models.reader import Reader
from unipoly.models.saving import load_model
from unipoly.models.tokens import pad
from unipoly.records import Job

_EXAMPLES = ("*CCO*", "*CC(*)Cl", "*CC(*)c1ccccc1")  # An axis of length 0 or 1 would be taken for a fixed one.


class _Positional(nn.Module):
    def __init__(self, module: nn.Module, names: list[str]) -> None:
        super().__init__()
        self.module, self.names = module, names

    def forward(self, *tensors: torch.Tensor) -> tuple[torch.Tensor, ...]:
        outputs = self.module(**dict(zip(self.names, tensors, strict=True)))
        return tuple(output.clone() for output in outputs)  # An input that is also an output would lose its name.


def export(module: nn.Module, example: Arrays, path: Path, stored_as: dict[str, str]) -> None:
    """Write the graph of ``module`` to ``path``, with no weights, and with each axis free that the module leaves free.

    ``stored_as`` maps each name in the module's state to that tensor's name in a file of weights.
    """
    axes = tuple(dict.fromkeys(range(array.ndim), torch.export.Dim.AUTO) for array in example.values())
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        program = torch.onnx.export(
            _Positional(module, list(example)).eval(),
            tuple(torch.from_numpy(array) for array in example.values()),
            input_names=list(example),
            dynamic_shapes=(axes,),
            opset_version=20,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    graph = program.model.graph
    held = [name for name in graph.initializers if name.removeprefix("module.") in stored_as]
    for name in held:  # As inputs, they cannot be folded into constants.
        weight = graph.initializers.pop(name)
        weight.name, weight.const_value = stored_as[name.removeprefix("module.")], None
        graph.inputs.append(weight)
    program.optimize()
    assert [each.name for each in program.model.graph.inputs][: len(example)] == list(example)
    names = _leave_weights_out(program.model.graph, len(example))
    for each in (*program.model.graph, *program.model.graph.inputs, *program.model.graph.outputs, program.model.graph):
        each.metadata_props.clear()  # Stack traces, with local paths.
    path.parent.mkdir(parents=True, exist_ok=True)
    ir.save(program.model, path)
    weight_list(path).write_bytes(json.dumps(names, indent=0).encode() + b"\n")


def _leave_weights_out(graph: ir.Graph, inputs: int) -> list[str]:
    """Turn all but the first ``inputs`` into constants whose data lies elsewhere, and return their names."""
    names = []
    for weight in list(graph.inputs)[inputs:]:
        graph.inputs.remove(weight)
        if weight.uses():
            assert weight.name and weight.dtype and weight.shape is not None
            weight.const_value = ir.ExternalTensor(
                "weights", None, None, weight.dtype, shape=weight.shape, name=weight.name
            )
            graph.register_initializer(weight)
            names.append(weight.name)
    return sorted(names)


def export_model(folder: Path) -> None:
    """Write the graphs of a compact model's architecture, and that of its frozen text encoder if it is missing."""
    model = load_model(folder)
    config, reader = model.config, Reader(model.config)
    source = config.encoders["text"].options["source"]
    if not sentence_graph(source).exists():
        sentences = MeanPooled(locate(source))
        names = {name: name.removeprefix("transformer.") for name in sentences.state_dict()}
        export(sentences, pad(np.arange(15), np.array([3, 5, 7])), sentence_graph(source), names)
    batch = reader.collate(reader.read([featurise(Job(unit)) for unit in _EXAMPLES]))
    with torch.no_grad():
        vectors, present = model.project(batch)
    examples = {modality: groups[0] for modality, groups in batch.groups.items()}
    for part, example in (examples | {FUSION: {"vectors": vectors.numpy(), "present": present.numpy()}}).items():
        place = FUSION if part == FUSION else f"branches.{part}"
        module = model.get_submodule(place)
        export(module, example, model_graph(config, part), {name: f"{place}.{name}" for name in module.state_dict()})


if __name__ == "__main__":
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    export_model(resolve_model(sys.argv[1] if sys.argv[1:] else "compact"))

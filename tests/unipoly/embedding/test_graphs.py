"""The shipped graphs against the torch modules. After a change of architecture, run `make graphs`."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from unipoly.embedding.embedder import Embedder, resolve_model
from unipoly.embedding.export import export
from unipoly.embedding.graphs import FUSION, GRAPHS, model_graph, sentence_graph
from unipoly.embedding.onnx_runner import OnnxRunner
from unipoly.errors import UnipolyError
from unipoly.models.config import EncoderConfig
from unipoly.models.folder import WEIGHTS, ModelCard, read_config
from unipoly.models.model import UniPoly
from unipoly.models.reader import Reader
from unipoly.models.saving import load_model, save_model

SHIPPED = resolve_model("compact")


def assert_agrees_with_torch(folder, records):
    model = load_model(folder)
    reader = Reader(model.config)
    with torch.no_grad():
        vectors, present = model.project(reader.collate(reader.read(records)))
        fused, _ = model.fusion(vectors, present)
    found = Embedder(folder, "cpu").embed(records)
    np.testing.assert_allclose(found["fused"], fused, atol=1e-3)
    for slot, modality in enumerate(model.config.modalities):
        np.testing.assert_allclose(np.nan_to_num(found[f"{modality}_vec"]), vectors[:, slot], atol=1e-3)


def of_release_0_1_0():
    """The architecture of `compact-0e4cbdc5f767`, which stores of format 1 hold."""
    config = read_config(SHIPPED)
    text = EncoderConfig("sentences", {"source": "sentence-transformers/all-MiniLM-L6-v2", "width": 384})
    return replace(config, encoders=config.encoders | {"text": text}, even_captions=False, subjects=())


@pytest.mark.parametrize("config", [read_config(SHIPPED), of_release_0_1_0()], ids=["shipped", "0.1.0"])
def test_every_released_model_has_all_its_graphs(config):
    graphs = [model_graph(config, part) for part in (*config.modalities, FUSION)]
    assert all(graph.exists() for graph in graphs), "Run `make graphs`."
    assert sentence_graph(config.encoders["text"].options["source"]).exists()


def test_graphs_hold_no_weights_and_no_trace_of_the_machine_that_made_them():
    for graph in GRAPHS.rglob("*.onnx"):
        assert graph.stat().st_size < 250_000
        assert b".py" not in graph.read_bytes()


@pytest.mark.parametrize("rows", [slice(None), slice(6, 7)], ids=["all", "one bare atom"])
def test_the_shipped_model_agrees_with_torch(model_records, rows):
    records = [*model_records, replace(model_records[1], smiles="*" + "C(O)" * 200 + "*")]
    assert_agrees_with_torch(SHIPPED, records[rows])


@pytest.mark.parametrize(("changes", "has_graphs"), [({}, True), ({"feed_forward": 8}, False)])
def test_another_model_runs_with_its_own_weights(model_records, tmp_path, changes, has_graphs):
    torch.manual_seed(0)
    model = UniPoly(replace(read_config(SHIPPED), **changes))
    for tensor in model.state_dict().values():
        if tensor.is_floating_point():
            tensor += 0.02 * torch.rand_like(tensor)  # No bias stays zero, and no scale one.
    save_model(model, tmp_path, ModelCard(steps=1))
    assert model_graph(model.config, FUSION).exists() == has_graphs
    assert_agrees_with_torch(tmp_path, model_records)


def test_damaged_weights_are_named(model_records, tmp_path):
    folder = shutil.copytree(SHIPPED, tmp_path / "model")
    (folder / WEIGHTS).write_bytes(b"damaged")
    with pytest.raises(UnipolyError, match=f"{WEIGHTS} is damaged"):
        Embedder(folder, "cpu").embed(model_records)


class Layer(torch.nn.Linear):
    def forward(self, rows):
        return (super().forward(rows).relu(),)


def test_an_export_takes_other_weights_and_sizes(tmp_path):
    graph, weights, other = tmp_path / "layer.onnx", tmp_path / "layer.safetensors", Layer(4, 3)
    export(Layer(4, 3), {"rows": np.ones((2, 5, 4), np.float32)}, graph, {"weight": "w", "bias": "b"})
    save_file({"w": other.weight.data, "b": other.bias.data}, weights)
    rows = torch.randn(1, 9, 4)
    np.testing.assert_allclose(OnnxRunner(graph, weights)({"rows": rows.numpy()})[0], other(rows)[0].data, atol=1e-6)
    save_file({"w": other.weight.data[:2], "b": other.bias.data}, weights)
    with pytest.raises(UnipolyError, match="not this model's"):
        OnnxRunner(graph, weights)

import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file, save_file
from torch_geometric.nn.models import SchNet

from unipoly.errors import UnipolyError
from unipoly.models.folder import ModelCard, model_id
from unipoly.models.hub import locate
from unipoly.models.model import UniPoly
from unipoly.models.reader import Reader
from unipoly.models.registry import PAPER
from unipoly.models.saving import load_model, new_model, resolve_encoders, save_model


def only(modality):
    return replace(PAPER, encoders={modality: PAPER.encoders[modality]})


def encode(model, modality, record):
    reader = Reader(model.config)
    (arrays,) = reader.collate(reader.read([record])).groups[modality]
    tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
    return model.eval().branch(modality).encoder(**tensors)[0], tensors


@pytest.fixture(scope="module")
def mole_bert():
    """Random weights under Mole-BERT's names."""
    torch.manual_seed(0)
    weights = {"x_embedding1.weight": torch.randn(120, 300), "x_embedding2.weight": torch.randn(3, 300)}
    for layer in range(5):
        mlp = torch.nn.Sequential(torch.nn.Linear(300, 600), torch.nn.ReLU(), torch.nn.Linear(600, 300))
        weights |= mlp.state_dict(prefix=f"gnns.{layer}.mlp.")
        weights |= torch.nn.BatchNorm1d(300).state_dict(prefix=f"batch_norms.{layer}.")
        weights[f"gnns.{layer}.edge_embedding1.weight"] = torch.randn(6, 300)
        weights[f"gnns.{layer}.edge_embedding2.weight"] = torch.randn(3, 300)
    return weights


def plain_gin(weights, graph):
    """Hu et al.'s network, edge by edge."""
    atoms, loops = torch.tensor(graph.atoms).long(), torch.arange(len(graph.atoms))
    sources, targets = torch.cat([torch.tensor(graph.edges).long(), torch.stack([loops, loops])], dim=1)
    bonds = torch.cat([torch.tensor(graph.bonds[:, :2]).long(), torch.tensor([[4, 0]] * len(loops))])
    states = weights["x_embedding1.weight"][atoms[:, 0]] + weights["x_embedding2.weight"][atoms[:, 1]]
    for layer in range(5):
        own = {name.removeprefix(f"gnns.{layer}."): tensor for name, tensor in weights.items()}
        edges = own["edge_embedding1.weight"][bonds[:, 0]] + own["edge_embedding2.weight"][bonds[:, 1]]
        summed = torch.zeros_like(states).index_add(0, targets, states[sources] + edges)
        states = (summed @ own["mlp.0.weight"].T + own["mlp.0.bias"]).relu() @ own["mlp.2.weight"].T + own["mlp.2.bias"]
        states = states.relu() if layer < 4 else states
    return states.mean(dim=0)


def test_a_mole_bert_checkpoint_computes_the_published_network(mole_bert, model_records, tmp_path):
    torch.save(mole_bert, tmp_path / "gin.pth")
    model = new_model(only("graph"), {"graph": str(tmp_path / "gin.pth")})
    ours, _ = encode(model, "graph", model_records[3])
    assert torch.allclose(ours, plain_gin(mole_bert, model_records[3].graph), atol=1e-3)


def test_a_pyg_schnet_checkpoint_gives_pygs_atom_states(model_records, tmp_path):
    theirs = SchNet(interaction_graph=lambda *_: (arrays["edges"], arrays["distances"]))
    save_file({name: tensor.clone() for name, tensor in theirs.state_dict().items()}, tmp_path / "qm9.safetensors")
    model = new_model(only("geometry"), {"geometry": str(tmp_path / "qm9.safetensors")})
    ours, arrays = encode(model, "geometry", model_records[3])
    seen = []
    theirs.lin1.register_forward_hook(lambda _, inputs, __: seen.append(inputs[0]))
    theirs(arrays["atoms"], None)
    assert torch.allclose(ours, seen[0].mean(dim=0), atol=1e-4)


@pytest.mark.parametrize(
    "change",
    [
        lambda weights: {name: tensor for name, tensor in weights.items() if not name.startswith("gnns.4")},
        lambda weights: weights | {"x_embedding1.weight": torch.zeros(120, 64)},
        lambda weights: weights | {"gnns.2.edge_embedding2.weight": torch.zeros(3, 64)},
        lambda weights: weights | {"gnns.5.mlp.0.bias": torch.zeros(600)},
        lambda weights: [1, 2],
    ],
)
def test_a_checkpoint_that_does_not_fit_is_an_error(mole_bert, tmp_path, change):
    torch.save(change(mole_bert), tmp_path / "gin.pth")
    with pytest.raises(UnipolyError, match="does not fit the graph encoder"):
        new_model(only("graph"), {"graph": str(tmp_path / "gin.pth")})


def test_a_schnet_of_another_cutoff_is_an_error(tmp_path):
    torch.save(SchNet(cutoff=5.0).state_dict(), tmp_path / "schnet.pth")
    with pytest.raises(UnipolyError, match="another cutoff"):
        new_model(only("geometry"), {"geometry": str(tmp_path / "schnet.pth")})


def test_a_checkpoint_must_hold_tensors_only(tmp_path):
    torch.save(torch.nn.Linear(1, 1), tmp_path / "module.pth")
    with pytest.raises(UnipolyError, match="not a readable checkpoint"):
        new_model(only("graph"), {"graph": str(tmp_path / "module.pth")})


def test_a_transformer_starts_from_all_its_published_weights(tiny_encoders, tmp_path):
    path = shutil.copytree(tiny_encoders["smiles"], tmp_path / "roberta") / "model.safetensors"
    config, published = resolve_encoders(only("smiles"), {"smiles": str(path.parent)}), load_file(path)
    loaded = new_model(config).branch("smiles").encoder.transformer.state_dict()
    name = "encoder.layer.0.attention.self.key.weight"
    assert torch.equal(loaded[name], published.pop(f"roberta.{name}"))
    save_file(published, path, metadata={"format": "pt"})
    with pytest.raises(UnipolyError, match="not a complete text encoder"):
        new_model(config)


def test_an_encoder_that_cannot_be_downloaded_gets_one_line(monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(UnipolyError, match=r"^The model nobody/nothing is not on this machine[^\n]*$"):
        locate("nobody/nothing")


def test_the_id_follows_the_weights_and_the_settings(compact_config, tmp_path):
    model = UniPoly(compact_config)
    save_model(model, tmp_path / "first", ModelCard(1), half=True)
    save_model(load_model(tmp_path / "first"), tmp_path / "copy", ModelCard(2), half=True)
    model.config = replace(compact_config, pooling="mean")
    save_model(model, tmp_path / "settings", ModelCard(1), half=True)
    save_model(UniPoly(compact_config), tmp_path / "weights", ModelCard(1), half=True)
    first, copy, *others = (model_id(tmp_path / name) for name in ("first", "copy", "settings", "weights"))
    assert first == copy
    assert len({first, *others}) == 3

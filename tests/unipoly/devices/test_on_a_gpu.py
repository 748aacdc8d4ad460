"""Each network and job on the simulated GPU."""

from dataclasses import replace

import numpy as np
import pytest
import torch

from unipoly.embedding.embedder import Embedder
from unipoly.evaluation.tokens import tally_attention
from unipoly.heads.kinds.fusion import FusionRegressor
from unipoly.models import gin, model
from unipoly.models.pretrained import load_transformer
from unipoly.models.reader import Reader
from unipoly.models.saving import load_model
from unipoly.pretraining import pretrain
from unipoly.records import Job
from unipoly.training.finetune.loop import RECIPES, Labelled, fit

each_preset = pytest.mark.parametrize("preset", ["compact", "paper"])


@each_preset
def test_embedding_agrees_with_the_cpu(gpu, model_folders, model_records, preset):
    records = [replace(record, text=record.text[:60]) for record in model_records]
    there = Embedder(model_folders[preset], "cuda").embed(records)
    assert gpu.operations > 100
    for name, here in Embedder(model_folders[preset], "cpu").embed(records).items():
        cosines = torch.cosine_similarity(torch.tensor(here), torch.tensor(there[name]))
        assert cosines[np.isfinite(here[:, 0])].min() > 0.995, name


def test_a_transformer_asks_the_hub_for_no_kernels(tiny_encoders):
    assert not load_transformer(tiny_encoders["smiles"]).use_kernels


@each_preset
def test_pretraining(gpu, tiny_encoders, tmp_path, monkeypatch, preset):
    monkeypatch.setattr("unipoly.pretraining.FEWEST_POLYMERS", 5)
    monkeypatch.setattr("unipoly.pretraining.captions.MOST_NOTES", 8)
    jobs = [Job(f"*{'C' * length}O*", caption="A polyether." if length > 1 else None) for length in range(1, 6)]
    encoders = tiny_encoders if preset == "paper" else {}
    result = pretrain(jobs, tmp_path / "model", model=preset, encoders=encoders, epochs=1, device="cuda", workers=1)
    assert gpu.operations > 1000
    assert np.isfinite(result.losses[0]["loss"])


def stop(label, done, total):
    raise KeyboardInterrupt


@each_preset
def test_finetuning_resumes_there_from_a_checkpoint(gpu, model_folders, model_records, tmp_path, preset):
    start, checkpoint = load_model(model_folders[preset]), tmp_path / "checkpoint.safetensors"
    reader = Reader(start.config)
    samples = reader.read([replace(record, text="A polymer.") for record in model_records[:4]])
    labelled = Labelled(samples, np.float32([[0], [1], [np.nan], [-1]]), np.ones((4, 2), np.float32))
    recipe = replace(RECIPES[preset], epochs=2)
    with pytest.raises(KeyboardInterrupt):
        fit(start.to("cuda"), labelled, labelled, recipe, checkpoint, stop)
    assert checkpoint.exists()
    fitted = fit(start, labelled, labelled, recipe, checkpoint)
    assert fitted.regressor.model.device.type == "cuda"
    assert len(fitted.validation_losses) == 2
    assert np.isfinite(fitted.regressor.predict(samples, reader, labelled.conditions)[0]).all()


def test_the_attention_to_tokens(gpu, model_folders):
    assert tally_attention(load_model(model_folders["paper"]).to("cuda"), ["the polymer"])


def test_the_fusion_head(gpu):
    network, vectors, conditions = FusionRegressor(4, 16, 2).eval(), torch.randn(3, 4, 16), torch.randn(3, 2)
    here = network(vectors, conditions)
    there = network.to("cuda")(vectors.to("cuda"), conditions.to("cuda"))
    there.sum().backward()
    torch.testing.assert_close(there.cpu(), here)


def totals_on_the_cpu(rows, owners, sizes):
    return torch.zeros(len(sizes), rows.shape[1]).index_add(0, owners, rows) / sizes.unsqueeze(1)


@pytest.mark.parametrize(
    ("module", "name", "mistake", "error"),
    [
        (gin, "mean_by_owner", totals_on_the_cpu, "index_add expected all tensors"),
        (gin, "mean_by_owner", lambda rows, *_: rows.detach().numpy(), "Use Tensor.cpu"),
        (model, "to_device", lambda array, device: torch.from_numpy(array), "on the same device"),
    ],
)
def test_a_planted_mistake_is_caught(gpu, model_folders, model_records, monkeypatch, module, name, mistake, error):
    network = load_model(model_folders["compact"]).to("cuda")
    reader = Reader(network.config)
    batch = reader.collate(reader.read(model_records[:2], ["graph"]))
    network(batch)
    monkeypatch.setattr(module, name, mistake)
    with pytest.raises((RuntimeError, TypeError), match=error):
        network(batch)

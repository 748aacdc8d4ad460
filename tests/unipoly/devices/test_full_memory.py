"""Training on a device whose memory runs out."""

from contextlib import contextmanager
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
import torch
from torch.nn.modules.module import register_module_forward_hook

from unipoly.errors import UnipolyError
from unipoly.models.devices import saved_on_cpu
from unipoly.models.folder import model_id
from unipoly.models.layers import AttentionBlock
from unipoly.models.reader import Reader
from unipoly.models.saving import load_model
from unipoly.pretraining import pretrain
from unipoly.records import Job
from unipoly.training.finetune.loop import RECIPES, Labelled, PropertyNetwork, fit

MODALITIES = 5


def run_out(*_):
    raise torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2.00 GiB.")


@contextmanager
def failing(when, backward=False):
    """Fail in the fusion's attention, which comes after every batch norm and dropout, if ``when(call, rows)``."""
    calls = count(1)

    def hook(module, inputs, output):
        is_fusion = isinstance(module, AttentionBlock) and output.shape[1:] == (MODALITIES, 256)
        if is_fusion and when(next(calls), len(output)):
            (inputs[0].register_hook if backward else run_out)(run_out)

    with register_module_forward_hook(hook):
        yield


@pytest.fixture(scope="module")
def labelled(model_folders, model_records):
    reader = Reader(load_model(model_folders["compact"]).config)
    return Labelled(reader.read(model_records, ["graph", "fingerprint"]), np.float32([[-1], [1]] * 4))


@pytest.mark.parametrize("backward", [False, True], ids=["forward", "backward"])
def test_finetuning_goes_on_to_the_same_weights(model_folders, labelled, backward, caplog):
    def weights():
        recipe = replace(RECIPES["compact"], epochs=1, batch_size=3, keep_statistics=False)
        return fit(load_model(model_folders["compact"]), labelled, labelled, recipe).regressor.state_dict()

    with failing(lambda call, rows: call == 2, backward):
        crowded = weights()
    assert "ran out of memory" in caplog.text
    torch.testing.assert_close(crowded, weights(), rtol=0, atol=0)


def test_pretraining_that_cannot_go_on_resumes_to_the_same_weights(tmp_path, monkeypatch):
    def run(name, **options):
        jobs = [Job(f"*{'C' * length}O*", caption="A polyether.") for length in range(1, 6)]
        return pretrain(jobs, tmp_path / name, epochs=3, workers=1, cache=tmp_path / "cache", **options).folder

    monkeypatch.setattr("unipoly.pretraining.FEWEST_POLYMERS", 5)
    monkeypatch.setattr("unipoly.pretraining.captions.MOST_NOTES", 8)
    with failing(lambda call, rows: call in (2, 4)), pytest.raises(UnipolyError, match="add --resume"):
        run("crowded")
    steps = []
    resumed = run("crowded", resume=True, device="cpu", progress=lambda *step: steps.append(step))
    assert [done for label, done, _ in steps if label == "Pretraining"] == [3]
    assert model_id(resumed) == model_id(run("roomy"))


def test_predictions_take_smaller_batches(model_folders, labelled):
    network = PropertyNetwork(load_model(model_folders["compact"]), 1)
    reader = Reader(network.model.config)
    with failing(lambda call, rows: rows > 3):
        crowded, _ = network.predict(labelled.samples, reader)
    np.testing.assert_allclose(crowded, network.predict(labelled.samples, reader)[0], atol=1e-5)


@pytest.mark.parametrize(("columns", "waits_on"), [(16, "cpu"), (5, "cuda")])
def test_what_the_backward_pass_needs_leaves_the_gpu_if_it_keeps_its_strides(gpu, columns, waits_on):
    hooks, tensor = saved_on_cpu(), torch.rand(3, 16, device="cuda")[:, :columns].T
    packed = hooks.pack_hook(tensor)
    back = hooks.unpack_hook(packed)
    assert (packed[0].device.type, back.device.type, back.stride()) == (waits_on, "cuda", tensor.stride())

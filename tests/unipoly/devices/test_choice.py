import pytest
import torch

from unipoly.errors import UnipolyError
from unipoly.models import devices
from unipoly.models.devices import pick_device


@pytest.fixture
def counted(monkeypatch):
    """A driver that reports one GPU, on which no kernel runs."""

    def fail(*size, device):
        if device != "cpu":
            raise RuntimeError("CUDA error: no kernel image is available\nFor debugging consider CUDA_LAUNCH_BLOCKING")
        return torch.zeros(*size)

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch, "ones", fail)
    devices._warn_once.cache_clear()


def test_auto_takes_a_gpu_that_works(gpu):
    assert pick_device().type == "cuda"


def test_auto_passes_over_a_gpu_that_is_only_counted_and_says_so_once(counted, caplog):
    assert [pick_device().type, pick_device().type] == ["cpu", "cpu"]
    assert caplog.text.count("cuda is passed over, as it cannot be used: CUDA error: no kernel image") == 1


@pytest.mark.parametrize("name", ["cuda", "cuda:0"])
def test_asking_for_it_gives_the_reason_in_one_line(counted, name):
    with pytest.raises(UnipolyError, match=r"^[^\n]*no kernel image is available\. [^\n]*--device cpu\.$"):
        pick_device(name)


@pytest.mark.parametrize(("is_built", "reason"), [(False, "built without CUDA"), (True, "No driver shows a GPU")])
def test_asking_for_a_gpu_that_is_not_counted_gives_the_reason(monkeypatch, is_built, reason):
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 0)
    monkeypatch.setattr(torch.backends.cuda, "is_built", lambda: is_built)
    with pytest.raises(UnipolyError, match=reason):
        pick_device("cuda")

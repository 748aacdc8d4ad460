"""Running a network in torch."""

import numpy as np
import torch
from torch import nn

from unipoly.models.devices import mixed_precision, to_device
from unipoly.models.inputs import Arrays


class TorchRunner:
    """Runs ``module`` on ``device``. ``mixed`` allows bfloat16 where the hardware has it."""

    def __init__(self, module: nn.Module, device: str, threads: int | None = None, mixed: bool = False) -> None:
        self.device = torch.device(device)
        self.module = module.to(self.device).eval()
        self.mixed = mixed
        if threads:
            torch.set_num_threads(threads)

    def __call__(self, arrays: Arrays) -> list[np.ndarray]:
        """Raises MemoryError if the batch does not fit on the device."""
        try:
            with torch.inference_mode(), mixed_precision(self.device, self.mixed):
                outputs = self.module(**{name: to_device(array, self.device) for name, array in arrays.items()})
                return [output.float().cpu().numpy() for output in outputs]
        except RuntimeError as error:
            if "out of memory" not in str(error):  # MPS has no exception class for it.
                raise
        raise MemoryError(f"{self.device} ran out of memory")

"""Running a network in torch."""

import numpy as np
import torch
from torch import nn

from unipoly.embedding.inference import quicken
from unipoly.models.devices import is_out_of_memory, to_device
from unipoly.models.inputs import Arrays


class TorchRunner:
    """Runs ``module`` on ``device``. ``mixed`` allows bfloat16 in a pretrained transformer: see ``quicken``."""

    def __init__(self, module: nn.Module, device: str, threads: int | None = None, mixed: bool = False) -> None:
        self.device = torch.device(device)
        for encoder in [each for each in module.modules() if hasattr(each, "transformer")]:
            quicken(encoder, self.device, mixed)
        self.module = module.to(self.device).eval()
        if threads:
            torch.set_num_threads(threads)

    def __call__(self, arrays: Arrays) -> list[np.ndarray]:
        """Raises MemoryError if the batch does not fit on the device."""
        try:
            with torch.inference_mode():
                outputs = self.module(**{name: to_device(array, self.device) for name, array in arrays.items()})
                return [output.float().cpu().numpy() for output in outputs]
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
        raise MemoryError(f"{self.device} ran out of memory")

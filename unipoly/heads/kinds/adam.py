"""The Adam optimiser on NumPy arrays, so that the default heads train and predict without torch."""

import numpy as np


class Adam:
    """Updates one flat array of parameters in place (Kingma and Ba, 2015). Its moments are kept as decaying sums."""

    def __init__(self, parameters: np.ndarray, momentum: float, memory: float) -> None:
        self.parameters = parameters
        self.momentum, self.memory = momentum, memory
        self.mean, self.square, self._scratch = np.zeros((3, *parameters.shape), parameters.dtype)
        self.steps = 0

    def step(self, gradient: np.ndarray, rate: float) -> None:
        """Move against ``gradient``, by about ``rate`` in each parameter."""
        self.steps += 1
        scratch = self._scratch
        self.mean *= self.momentum
        self.mean += gradient
        self.square *= self.memory
        self.square += np.multiply(gradient, gradient, out=scratch)
        of_mean = (1 - self.momentum) / (1 - self.momentum**self.steps)
        of_root = ((1 - self.memory) / (1 - self.memory**self.steps)) ** 0.5
        np.add(np.sqrt(self.square, out=scratch), 1e-8 / (1 - self.memory) ** 0.5, out=scratch)
        np.divide(self.mean, scratch, out=scratch)
        self.parameters -= np.multiply(scratch, rate * of_mean / of_root, out=scratch)

"""The Adam optimiser on NumPy arrays, so that the default heads train and predict without torch."""

import numpy as np


class Adam:
    """Updates one flat array of parameters in place (Kingma and Ba, 2015)."""

    def __init__(self, parameters: np.ndarray, momentum: float, memory: float) -> None:
        self.parameters = parameters
        self.momentum, self.memory = momentum, memory
        self.mean, self.square = np.zeros_like(parameters), np.zeros_like(parameters)
        self.steps = 0

    def step(self, gradient: np.ndarray, rate: float) -> None:
        """Move against ``gradient``, by about ``rate`` in each parameter."""
        self.steps += 1
        self.mean += (1 - self.momentum) * (gradient - self.mean)
        self.square += (1 - self.memory) * (gradient * gradient - self.square)
        unbiased = rate * (1 - self.memory**self.steps) ** 0.5 / (1 - self.momentum**self.steps)
        self.parameters -= unbiased * self.mean / (np.sqrt(self.square) + 1e-8)

"""The SOAP optimiser (Vyas et al., 2024): Adam in the eigenbasis of each matrix's gradient covariances.

On a small network it reaches a given error in about a third of Adam's steps.
"""

import numpy as np

MOMENTUM, MEMORY, COVARIANCE_MEMORY = 0.9, 0.99, 0.98
TURN_EVERY = 40  # Steps between updates of the basis.
EARLY_TURNS = (5, 15)


class Soap:
    """Updates one float32 matrix in place. A matrix of one row, such as a bias, gets plain Adam."""

    def __init__(self, matrix: np.ndarray) -> None:
        self.matrix = matrix
        self.mean, self.square = np.zeros_like(matrix), np.zeros_like(matrix)
        self.covariances = [np.zeros((size, size), np.float32) for size in matrix.shape]
        self.bases = [np.eye(size, dtype=np.float32) for size in matrix.shape]
        self.steps = 0

    def step(self, gradient: np.ndarray, rate: float) -> None:
        """Move against ``gradient``, by about ``rate`` along each direction of the basis."""
        self.steps += 1
        rate *= (1 - MEMORY**self.steps) ** 0.5 / (1 - MOMENTUM**self.steps)
        self.mean += (1 - MOMENTUM) * (gradient - self.mean)
        if len(gradient) == 1:
            self.matrix -= rate * self._normalised(self.mean, gradient)
            return
        for covariance, side in zip(self.covariances, (gradient, gradient.T), strict=True):
            covariance += (1 - COVARIANCE_MEMORY) * (side @ side.T - covariance)
        if self.steps % TURN_EVERY == 1 or self.steps in EARLY_TURNS:
            left, right = (np.linalg.eigh(covariance)[1] for covariance in self.covariances)
            self.square = (left.T @ self.bases[0]) ** 2 @ self.square @ (self.bases[1].T @ right) ** 2
            self.bases = [left, right]
        left, right = self.bases
        self.matrix -= rate * left @ self._normalised(left.T @ self.mean @ right, left.T @ gradient @ right) @ right.T

    def _normalised(self, mean: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        self.square += (1 - MEMORY) * (gradient * gradient - self.square)
        return mean / (np.sqrt(self.square) + 1e-8)

"""The ``mlp`` head: an ensemble of small networks, each stopped early on its own holdout."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from threadpoolctl import threadpool_limits

from unipoly.heads.features.design import Design
from unipoly.heads.kinds.adam import Adam
from unipoly.heads.kinds.task import Fit, Task

HIDDEN = (128, 64)
EPOCHS = 30
SMALL_SET_STEPS = (60, 300)  # A small set gets twice its number of rows in steps, within these bounds.
RATE = 3e-3
DECAY = 0.1
DROPOUT = 0.05  # Of the inputs.
MASKS = 512  # Dropout masks are drawn once, and each batch takes a run of them.
HUBER = 0.25  # Errors beyond this many standard deviations of the target count linearly.
CHECKS = 10  # How often the holdout is scored.


@dataclass(frozen=True)
class Networks:
    """The mean of several networks of one shape."""

    parameters: np.ndarray  # float32 [members, parameters]

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [polymers]."""
        return self.opinions(design).mean(axis=0)

    def opinions(self, design: Design) -> np.ndarray:
        table = design.table()
        return np.array([_output(member, table) for member in self.parameters], dtype=float)


def fit(task: Task) -> Fit:
    """Train one network for each holdout."""
    table, targets = task.design.table(), task.targets.astype(np.float32)
    random = np.random.default_rng(task.seed)
    with threadpool_limits(1, user_api="blas"):  # On matrices this small, threads only wait for each other.
        members = [_train(table, targets, task.without(holdout), holdout, random) for holdout in task.holdouts]
    held_out = [_output(member, table[holdout]) for member, holdout in zip(members, task.holdouts, strict=True)]
    return Fit(Networks(np.array(members)), np.concatenate(held_out))


def schedule(step: int, steps: int) -> float:
    """The share of the peak learning rate at a step: a linear rise over a tenth of training, then a linear fall."""
    return min(10 * (step + 1) / steps, 1 - step / steps)


def _train(
    table: np.ndarray, targets: np.ndarray, rows: np.ndarray, holdout: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """Minimise the Huber loss on ``rows`` with AdamW, and keep the parameters that did best on ``holdout``."""
    parameters = _initial(table.shape[1], random)
    optimiser = Adam(parameters, momentum=0.9, memory=0.99)
    batch = int(np.clip(len(rows) // 16, 32, 512))
    steps = max(int(np.clip(2 * len(rows), *SMALL_SET_STEPS)), EPOCHS * len(rows) // batch) // CHECKS * CHECKS
    best, least_error, gradient = parameters, np.inf, np.empty_like(parameters)
    layers, of_layers = _layers(parameters, table.shape[1]), _layers(gradient, table.shape[1])
    masks = (random.random((MASKS + batch, table.shape[1]), dtype=np.float32) >= DROPOUT) / np.float32(1 - DROPOUT)
    draws = zip(rows[random.integers(len(rows), size=(steps, batch))], random.integers(MASKS, size=steps), strict=True)
    for step, (chosen, start) in enumerate(draws):
        rate = RATE * schedule(step, steps)
        _backpropagate(layers, table[chosen] * masks[start : start + batch], targets[chosen], of_layers)
        optimiser.step(gradient, rate)
        parameters *= 1 - rate * DECAY
        if (step + 1) % (steps // CHECKS) == 0:
            error = np.abs(_output(parameters, table[holdout]) - targets[holdout]).mean()
            if error < least_error:
                best, least_error = parameters.copy(), error
    return best


def _initial(width: int, random: np.random.Generator) -> np.ndarray:
    layers = [random.normal(0, 0.5 / size**0.5, (size + 1) * after) for size, after in pairwise((width, *HIDDEN, 1))]
    return np.concatenate(layers, dtype=np.float32)


def _layers(parameters: np.ndarray, width: int) -> list[np.ndarray]:
    """View the flat parameters as one matrix [inputs + 1, outputs] a layer. The last row is the bias."""
    shapes = [(size + 1, after) for size, after in pairwise((width, *HIDDEN, 1))]
    pieces = np.split(parameters, np.cumsum([rows * columns for rows, columns in shapes[:-1]]))
    return [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=True)]


def _forward(layers: list[np.ndarray], table: np.ndarray) -> tuple[np.ndarray, list[np.ndarray], list[np.ndarray]]:
    """Give the output, each layer's input, and the slope of each SiLU activation."""
    inputs, slopes = [table], []
    for layer in layers[:-1]:
        summed = inputs[-1] @ layer[:-1] + layer[-1]
        gate = 0.5 + 0.5 * np.tanh(summed / 2)
        inputs.append(summed * gate)
        slopes.append(gate + inputs[-1] * (1 - gate))
    return inputs[-1] @ layers[-1][:-1, 0] + layers[-1][-1, 0], inputs, slopes


def _output(parameters: np.ndarray, table: np.ndarray) -> np.ndarray:
    return _forward(_layers(parameters, table.shape[1]), table)[0]


def _backpropagate(
    layers: list[np.ndarray], table: np.ndarray, targets: np.ndarray, of_layers: list[np.ndarray]
) -> None:
    """Write the gradient of the mean Huber loss into ``of_layers``."""
    output, inputs, slopes = _forward(layers, table)
    error = np.clip(output - targets, -HUBER, HUBER)[:, None] / len(targets)
    for depth in reversed(range(len(layers))):
        np.matmul(inputs[depth].T, error, out=of_layers[depth][:-1])
        of_layers[depth][-1] = error.sum(axis=0)
        if depth:
            error = (error @ layers[depth][:-1].T) * slopes[depth - 1]

"""Sequence networks, for thousands of copolymers: a member of the ``blend`` head. ``layers`` describes one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from unipoly.heads.features.composition.arrangement import Arrangement, arrangements_in
from unipoly.heads.features.design import Design
from unipoly.heads.kinds.mlp import schedule
from unipoly.heads.kinds.sequence.batch import Batch
from unipoly.heads.kinds.sequence.layers import Network
from unipoly.heads.kinds.sequence.remainder import Remainder
from unipoly.heads.kinds.sequence.soap import Soap
from unipoly.heads.kinds.task import Fit, Task
from unipoly.labels.polymers import number_distinct

RUN, RUNS = 2, 24  # A batch has this many runs, each of this many sets of units that share their rarest one.
EPOCHS, LEAST_STEPS = 24, 1000
RATE, HUBER = 1e-2, 0.1
ATOM_DECAY, LATER_DECAY = 0.06, 0.01  # The layers on atoms and bonds see few examples: one for each unit.
DIAGONALISED_AT = (0.1, 0.3, 0.65)  # The shares of training at which the band edges are found again.
PREDICTED_AT_ONCE = 2048


@dataclass(frozen=True)
class SequenceNetworks:
    """The mean of several networks, each with the correction of its own errors."""

    members: list[dict[str, np.ndarray]]
    remainders: list[Remainder]

    def predict(self, design: Design) -> np.ndarray:
        """Predict the z-scored target, [rows]."""
        polymers, values = arrangements_in(design), np.zeros(len(design))
        order = np.argsort(_set_numbers(polymers), kind="stable")
        for rows in np.split(order, range(PREDICTED_AT_ONCE, len(order), PREDICTED_AT_ONCE)):
            batch = _batch(polymers, design, rows)
            values[rows] = sum(Network(member).predict(batch) for member in self.members)
        return (values + sum(each.predict(polymers, design.dense) for each in self.remainders)) / len(self.members)


def fit(task: Task) -> Fit:
    """Train one network for each of the first two holdouts. Any other holdout is left out of the second too."""
    random = np.random.default_rng(task.seed)
    members, remainders, held_out = [], [], []
    for holdout in (task.holdouts[0], np.concatenate(task.holdouts[1:])):
        rows = task.without(holdout)
        with threadpool_limits(1, user_api="blas"):  # On matrices this small, threads only wait for each other.
            parameters, remainder = _train(task.design.take(rows), task.targets[rows].astype(np.float32), random)
        members.append(parameters)
        remainders.append(remainder)
        held_out.append(SequenceNetworks([parameters], [remainder]).predict(task.design.take(holdout)))
    return Fit(SequenceNetworks(members, remainders), np.concatenate(held_out))


def _train(design: Design, targets: np.ndarray, random: np.random.Generator) -> tuple[dict[str, np.ndarray], Remainder]:
    """Minimise the Huber loss for a fixed number of steps."""
    polymers = arrangements_in(design)
    dealt = _deal(polymers, random)
    batches, network = [_batch(polymers, design, rows) for rows in dealt], Network({}, random)
    network.predict(batches[0])
    optimisers = {name: Soap(matrix) for name, matrix in network.parameters.items()}
    epochs = max(EPOCHS, LEAST_STEPS // len(batches))
    for epoch in range(epochs):
        for step, number in enumerate(random.permutation(len(batches)), epoch * len(batches)):
            if epoch in (round(share * epochs) for share in DIAGONALISED_AT):
                batches[number].edges = None
            output = network(batches[number])
            output.backward((output.value - targets[dealt[number], None]).clip(-HUBER, HUBER) / len(output.value))
            rate = RATE * schedule(step, epochs * len(batches))
            for name, node in network.nodes.items():
                optimisers[name].step(np.asarray(node.gradient), rate)
                node.value *= 1 - rate * (LATER_DECAY if name.startswith(("pieces", "rows")) else ATOM_DECAY)
    network.forget_unseen(batches)
    errors = targets.astype(float)
    for rows, batch in zip(dealt, batches, strict=True):
        errors[rows] -= network.predict(batch)
    return network.parameters, Remainder.of(polymers, design.dense, errors)


def _batch(polymers: Sequence[Arrangement], design: Design, rows: np.ndarray) -> Batch:
    return Batch([polymers[row] for row in rows], design.conditions[rows])


def _set_numbers(polymers: Sequence[Arrangement]) -> np.ndarray:
    return number_distinct([polymer.units for polymer in polymers])[0]


def _deal(polymers: Sequence[Arrangement], random: np.random.Generator) -> list[np.ndarray]:
    """The rows of each batch. All compositions of a set of units go together, since they cost little more than one."""
    sets = list(dict.fromkeys(polymer.units for polymer in polymers))
    holders = Counter(unit for units in sets for unit in units)
    rarest = number_distinct([min(units, key=holders.__getitem__) for units in sets])[0]
    runs = np.argsort(np.lexsort((random.random(len(sets)), rarest))) // RUN
    count = max(round((runs.max() + 1) / RUNS), 1)
    numbers = (random.permutation(runs.max() + 1) % count)[runs][_set_numbers(polymers)]
    return [np.flatnonzero(numbers == number) for number in range(count)]

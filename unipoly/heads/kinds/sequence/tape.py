"""Reverse-mode derivatives of the few operations that the sequence network needs, so that it trains without torch."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

Step = tuple["Node", Callable[[np.ndarray], None]]


class Node:
    """A float32 matrix. The ``tape`` that all nodes of one calculation share lists how to pass their gradients back."""

    __slots__ = ("gradient", "tape", "value")

    def __init__(self, value: np.ndarray, tape: list[Step]) -> None:
        self.value, self.tape = value, tape
        self.gradient: np.ndarray | None = None

    def receive(self, gradient: np.ndarray) -> None:
        """Add to the gradient of the loss by this node."""
        self.gradient = gradient if self.gradient is None else self.gradient + gradient

    def derive(self, value: np.ndarray, back: Callable[[np.ndarray], None]) -> "Node":
        """A node computed from this one. ``back`` hands its gradient to the nodes that it came from."""
        node = Node(value, self.tape)
        self.tape.append((node, back))
        return node

    def backward(self, gradient: np.ndarray) -> None:
        """Give every earlier node its gradient, from this one's. The tape is left empty."""
        self.gradient = gradient
        while self.tape:
            node, back = self.tape.pop()
            if node.gradient is not None:
                back(node.gradient)

    def __add__(self, other: "Node | np.ndarray") -> "Node":
        if not isinstance(other, Node):
            return self.derive(self.value + other, self.receive)

        def back(gradient: np.ndarray) -> None:
            self.receive(gradient)
            other.receive(gradient)

        return self.derive(self.value + other.value, back)

    def __mul__(self, other: "Node | np.ndarray | float") -> "Node":
        if not isinstance(other, Node):
            return self.derive(self.value * other, lambda gradient: self.receive(gradient * other))

        def back(gradient: np.ndarray) -> None:
            self.receive(gradient * other.value)
            other.receive(gradient * self.value)

        return self.derive(self.value * other.value, back)

    def exp(self) -> "Node":
        """Each element's exponential, bounded so that a strange input cannot overflow."""
        value = np.exp(self.value.clip(-40, 40))
        return self.derive(value, lambda gradient: self.receive(gradient * value))

    def log(self) -> "Node":
        """Each element's logarithm."""
        return self.derive(np.log(self.value), lambda gradient: self.receive(gradient / self.value))

    def silu(self) -> "Node":
        """x / (1 + exp(-x)) of each element."""
        gate = 0.5 + 0.5 * np.tanh(0.5 * self.value)
        value = self.value * gate
        return self.derive(value, lambda gradient: self.receive(gradient * (gate + value * (1 - gate))))


class Sums:
    """A fixed sparse matrix, which gathers, scatters or pools the rows of a node."""

    def __init__(self, rows: np.ndarray, columns: np.ndarray, weights: np.ndarray | float, shape: tuple[int, int]):
        weights = np.broadcast_to(weights, len(rows)).astype(np.float32)
        self.matrix = sparse.csr_array((weights, (rows, columns)), shape)
        self._transposed = self.matrix.T

    def __matmul__(self, node: Node) -> Node:
        return node.derive(self.matrix @ node.value, lambda gradient: node.receive(self._transposed @ gradient))


def affine(parts: Sequence[Node | np.ndarray], weights: Node, bias: Node) -> Node:
    """Put ``parts`` [rows, any] side by side, multiply by ``weights`` [inputs, outputs] and add ``bias``."""
    values = [part.value if isinstance(part, Node) else part for part in parts]
    inputs = np.concatenate(values, axis=1) if len(values) > 1 else values[0]

    def back(gradient: np.ndarray) -> None:
        weights.receive(inputs.T @ gradient)
        bias.receive(gradient.sum(axis=0, keepdims=True))
        start = 0
        for part, value in zip(parts, values, strict=True):
            if isinstance(part, Node):
                part.receive(gradient @ weights.value[start : start + value.shape[1]].T)
            start += value.shape[1]

    return weights.derive(inputs @ weights.value + bias.value, back)

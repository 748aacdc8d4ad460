"""The arrays that the graph, geometry and fingerprint encoders read. Numpy only."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from unipoly.models.config import ModelConfig
from unipoly.records import Conformer, Counts, Graph, Record

Arrays = dict[str, np.ndarray]

ATOM_CATEGORIES = (120, 3, 7, 5, 5, 2, 9, 6, 2)
BOND_CATEGORIES = (6, 3, 2, 2, 3)
"""How many values each column of ``Graph.atoms`` and ``Graph.bonds`` takes. The first two of each are Mole-BERT's."""
SELF_LOOP = (4, 0, 0, 0, 0)
"""The features of the bond by which GIN joins each atom to itself."""
SCHNET_ELEMENTS = 100


class Input(ABC):
    """Makes one encoder's arrays: ``prepare`` once for each polymer, ``collate`` once for each batch."""

    padded = False  # Whether a batch is padded to its largest item, so that items of like size belong together.

    def __init__(self, config: ModelConfig, modality: str, device: str = "cpu", threads: int | None = None) -> None:
        self.config = config
        self.modality = modality
        self.options = config.encoders[modality].options
        self.device = device
        self.threads = threads

    @abstractmethod
    def prepare(self, sources: Sequence[Any]) -> list[Arrays]:
        """Return an item for each source."""

    def collate(self, items: Sequence[Arrays]) -> Arrays:
        """Return the encoder's keyword arguments for a batch."""
        return stack(items)

    def size(self, item: Arrays) -> int:
        """Return an item's cost, in tokens or atoms."""
        return 8


class NetworkInput(Input):
    """Items with ``atoms`` [atoms, ...] and ``edges`` [edges, 2], batched as one graph of many components."""

    def collate(self, items: Sequence[Arrays]) -> Arrays:
        """Join the items. ``edges`` becomes [2, edges], ``owners`` names each atom's polymer, ``sizes`` counts them."""
        sizes = np.array([self.size(item) for item in items])
        batch = {name: np.concatenate([item[name] for item in items]) for name in items[0]}
        offsets = np.repeat(sizes.cumsum() - sizes, [len(item["edges"]) for item in items])
        return batch | {
            "atoms": batch["atoms"].astype(np.int64),
            "edges": np.ascontiguousarray(batch["edges"].T + offsets),
            "owners": np.repeat(np.arange(len(items)), sizes),
            "sizes": sizes.astype(np.float32),
        }

    def size(self, item: Arrays) -> int:
        return len(item["atoms"])


class GraphInput(NetworkInput):
    """The periodic graph. GIN sums bond embeddings, so ``bonds`` [atoms, categories] counts each atom's bonds."""

    def prepare(self, sources: Sequence[Graph]) -> list[Arrays]:
        return [self._item(graph) for graph in sources]

    def _item(self, graph: Graph) -> Arrays:
        used = self.options["bond_features"]
        starts = np.cumsum((0, *BOND_CATEGORIES[:used]))
        counts = np.zeros((len(graph.atoms), starts[-1]), np.uint8)
        counts[:, starts[:-1] + SELF_LOOP[:used]] = 1
        np.add.at(counts, (graph.edges[1][:, None], graph.bonds[:, :used] + starts[:-1]), 1)
        return {"atoms": graph.atoms[:, : self.options["atom_features"]], "bonds": counts, "edges": graph.edges.T}


class GeometryInput(NetworkInput):
    """SchNet's interaction graph: each atom hears from its nearest neighbours within the cutoff."""

    def prepare(self, sources: Sequence[Conformer]) -> list[Arrays]:
        return [self._item(conformer) for conformer in sources]

    def _item(self, conformer: Conformer) -> Arrays:
        distances = np.sqrt(sum((axis[:, None] - axis) ** 2 for axis in conformer.positions.T))
        np.fill_diagonal(distances, np.inf)
        nearest = np.argsort(distances, axis=1, kind="stable")[:, : self.options["neighbours"]]
        targets, ranks = np.nonzero(np.take_along_axis(distances, nearest, axis=1) < self.options["cutoff"])
        neighbours = nearest[targets, ranks]
        return {
            "atoms": np.minimum(conformer.numbers, SCHNET_ELEMENTS - 1),
            "edges": np.stack([neighbours, targets], axis=1).astype(np.int16),
            "distances": distances[targets, neighbours].astype(np.float32),
        }


class BitsInput(Input):
    """The paper's fingerprint: 1,024 Morgan bits of radius 2."""

    def prepare(self, sources: Sequence[Record]) -> list[Arrays]:
        return [{"vectors": np.unpackbits(record.bits)} for record in sources]


def stack(items: Sequence[Arrays]) -> Arrays:
    """Batch items whose arrays all have one shape."""
    return {name: np.stack([item[name] for item in items]) for name in items[0]}


def fold_counts(counts: Sequence[Counts], buckets: int) -> np.ndarray:
    """Return unit vectors [n, buckets]: the square root of each bucket's share of a polymer's environments."""
    folded = np.stack([np.bincount(each.keys % buckets, each.values, buckets) for each in counts]).astype(np.float32)
    return np.sqrt(folded / np.maximum(folded.sum(axis=1, keepdims=True), 1e-9))

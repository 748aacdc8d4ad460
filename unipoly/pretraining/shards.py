"""Featurised polymers on disk, so that an interrupted run does not compute them twice."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np

from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES
from unipoly.models.inputs import Arrays
from unipoly.records import Conformer, Counts, Descriptors, Graph, Record
from unipoly.support.files import atomic_path

T = TypeVar("T")

SHARD_SIZE = 2000
_LENGTHS = ".lengths"


def digest(*values: object) -> str:
    """Return a short hash of plain values."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:16]


def cached(path: Path, compute: Callable[[T], Sequence[Arrays]], source: T) -> list[Arrays]:
    """Return the items saved at ``path``, computing them from ``source`` and saving them first if need be.

    All items have the same keys, and the arrays under one key differ only in length.
    """
    if not path.exists():
        items, columns = compute(source), {}
        for name in items[0] if items else ():
            columns[name] = np.concatenate([item[name] for item in items])
            columns[name + _LENGTHS] = np.array([len(item[name]) for item in items])
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_path(path) as partial:
            np.savez(partial, allow_pickle=False, **columns)
    with np.load(path, allow_pickle=False) as file:
        names = [name for name in file.files if not name.endswith(_LENGTHS)]
        parts = [np.split(file[name], file[name + _LENGTHS].cumsum()[:-1]) for name in names]
    return [dict(zip(names, arrays, strict=True)) for arrays in zip(*parts, strict=True)]


def pack(record: Record) -> Arrays:
    """Return as arrays what the model reads of a record."""
    assert record.graph is not None
    conformer = record.conformer or Conformer(np.empty(0, np.uint8), np.empty((0, 3), np.float32))
    return {
        "smiles": np.frombuffer(record.smiles.encode(), np.uint8),
        "text": np.frombuffer(record.text.encode(), np.uint8),
        "atoms": record.graph.atoms,
        "edges": record.graph.edges.T,
        "bonds": record.graph.bonds,
        "numbers": conformer.numbers,
        "positions": conformer.positions,
        "keys": record.counts.keys,
        "values": record.counts.values,
        "bits": record.bits,
        "descriptors": record.descriptors.values,
    }


def unpack(item: Arrays) -> Record:
    """Invert ``pack``. The formula is left blank, and the caption is the embedded text."""
    text = item["text"].tobytes().decode()
    return Record(
        smiles=item["smiles"].tobytes().decode(),
        formula="",
        caption=text,
        text=text,
        graph=Graph(item["atoms"], item["edges"].T, item["bonds"]),
        conformer=Conformer(item["numbers"], item["positions"]) if len(item["numbers"]) else None,
        counts=Counts(item["keys"], item["values"]),
        bits=item["bits"],
        descriptors=Descriptors(DESCRIPTOR_NAMES, item["descriptors"]),
    )

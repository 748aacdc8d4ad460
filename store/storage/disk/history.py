"""A table's line of versions: going back to one, and dropping old ones."""

import time
from collections.abc import Collection
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from typing import Any

import lance

from unipoly_store.storage.disk.checksums import fault, forgetting_deleted, recorded
from unipoly_store.storage.disk.tables import listed_versions, manifest_name, versions_among


def highest_version(folder: Path) -> int:
    """The highest version that a table has had, even if its manifest is lost."""
    return max([0, *listed_versions(folder), *versions_among(recorded(folder))])


def set_aside_damaged(folder: Path, after: int = 0) -> None:
    """Rename the manifests of later versions that Lance cannot read. It neither commits nor cleans up beside one."""
    known = recorded(folder)
    for version in listed_versions(folder):
        name = manifest_name(version)
        if version > after and (name not in known or fault(folder / name, known[name])):
            try:
                lance.dataset(folder, version=version)
            except (OSError, ValueError):
                (folder / name).replace(folder / f"version-{version}.damaged")


def renumber(folder: Path, dataset: lance.LanceDataset, above: int) -> None:
    """Commit a dataset's rows again, until its version is higher. A number that a catalog names is never reused."""
    passed = []
    while dataset.version <= above:
        dataset.restore()
        passed.append(dataset.version)
    for version in passed[:-1]:
        (folder / manifest_name(version)).unlink()


def drop_old_versions(folder: Path, kept: Collection[int], grace: timedelta) -> None:
    """Delete the versions that were replaced longer than ``grace`` ago and are not ``kept``, with their own files."""
    dataset = lance.dataset(folder)
    try:
        versions: list[Any] = dataset.versions()
    except (OSError, ValueError):
        set_aside_damaged(folder)
        versions = dataset.versions()
    cutoff = time.time() - grace.total_seconds()
    replaced_long_ago = [
        old["version"]
        for old, successor in pairwise(versions)
        if successor["timestamp"].timestamp() < cutoff and old["version"] not in kept
    ]
    if replaced_long_ago:
        with forgetting_deleted(folder):
            dataset.cleanup_old_versions(versions=replaced_long_ago, error_if_tagged_old_versions=False)

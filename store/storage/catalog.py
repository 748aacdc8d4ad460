"""The one file that says what a store holds.

Lance has no transactions across tables. The catalog names one version of each table, and is replaced atomically, so
it is the commit point for all of them together. A snapshot is a saved copy of it.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from unipoly.errors import UnipolyError
from unipoly.support.files import atomic_path
from unipoly_store.schemas.properties import BUILTIN, Property
from unipoly_store.schemas.tables import FORMAT_VERSION
from unipoly_store.storage.formats.registry import steps_from

CATALOG_FILE = "catalog.json"
EARLIER_MODELS = {"compact-0e4cbdc5f767"}


@dataclass
class Source:
    """A file that was ingested. It is known by either path, so that a store can move with its data or without."""

    id: int
    name: str
    path: str | None  # Absolute. None for the earlier version of a file that was appended to.
    relative_path: str | None  # From the store's folder.
    unfinished: bool = False  # It stands in for its file while that is ingested, and names the polymers added so far.
    read_earlier: bool = False  # Its rows would now get other ids or conditions, although the file has not changed.


@dataclass
class Space:
    """The vectors of one model under one featuriser. Vectors of two spaces are never compared."""

    name: str
    model_id: str
    model_name: str
    descriptor_names: list[str]
    subjects: list[str] = field(default_factory=list)  # The columns of ``knowledge``, if the model has teachers.

    @property
    def table(self) -> str:
        return f"embeddings_{self.name}"

    @property
    def is_superseded(self) -> bool:
        """Whether its model is one that an earlier release shipped."""
        return self.model_id in EARLIER_MODELS


@dataclass
class Catalog:
    """A state of the store."""

    format_version: int = FORMAT_VERSION  # Of the tables and heads that it names.
    identity: str = ""  # The code and RDKit versions that wrote the polymers' keys.
    tables: dict[str, int] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    custom_properties: dict[str, Property] = field(default_factory=dict)
    spaces: dict[str, Space] = field(default_factory=dict)
    active_space: str | None = None
    heads: dict[str, str] = field(default_factory=dict)  # Name to folder, under heads/.
    aliases: dict[str, str] = field(default_factory=dict)  # The id of each polymer that was merged, to the one kept.
    predicted: dict[str, dict[str, Any]] = field(default_factory=dict)  # What each property's predictions rest on.

    @property
    def properties(self) -> dict[str, Property]:
        """The built-in properties, then the store's own."""
        return BUILTIN | self.custom_properties

    def save(self, path: Path) -> None:
        content = asdict(self)
        content["custom_properties"] = {
            name: {"unit": entry.unit, "log": entry.log} for name, entry in self.custom_properties.items()
        }
        with atomic_path(path) as temporary:
            temporary.write_text(json.dumps(content, indent=1), encoding="utf-8")

    @classmethod
    def parse(cls, data: bytes, path: Path) -> "Catalog":
        try:
            content = json.loads(data)
            version = content["format_version"]
            if version > FORMAT_VERSION:
                raise UnipolyError(
                    f"The store at {path.parent} has format {version}, and this release reads up to {FORMAT_VERSION}. "
                    "Upgrade unipoly-store."
                )
            for step in steps_from(version):
                content = step.catalog(content)
            content["sources"] = [Source(**entry) for entry in content["sources"]]
            content["spaces"] = {name: Space(**entry) for name, entry in content["spaces"].items()}
            content["custom_properties"] = {
                name: Property(name, **entry) for name, entry in content["custom_properties"].items()
            }
            return cls(**content)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise UnipolyError(f"{path} is damaged ({error!r}). Restore it from a backup.") from error

"""The options that ``screen`` and ``suggest`` share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypedDict

from unipoly.chem.statement import Basis
from unipoly_store.reading.formats.frames import Data

Texts = str | Sequence[str] | None


class Options(TypedDict, total=False):
    """Each is the command's option of that name."""

    # The candidates, where no file has them.
    mix: str | Sequence[str] | None
    step: float | None
    monomers: Data | Sequence[str] | None
    # Which of them count.
    without: Texts
    contains: Texts
    has_unit: Texts
    where: str | None
    in_domain: bool
    strict_units: bool  # Refuse every temperature that a want gives without its unit.
    # What predicts.
    property: Texts
    at: Mapping[str, str | float] | None
    head: str | None
    device: str
    workers: int | None
    # Reading, as in ``ingest``, whose ``monomers`` is ``monomer`` here.
    columns: Mapping[str, str]
    units: Mapping[str, str]
    shares: Basis | None
    monomer: Mapping[str, str]
    encoding: str | None
    rejects: str | Path | None

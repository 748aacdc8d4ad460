"""Pretraining on the structures in files. It needs no store."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from unipoly.pretraining import Pretrained, pretrain
from unipoly.records import Facts, Job
from unipoly_store.reading.files import plan_files
from unipoly_store.schemas.properties import BUILTIN


def pretrain_files(files: Sequence[str | Path], output: str | Path, **options: Any) -> Pretrained:
    """Pretrain on files of any format that ``ingest`` reads, with the options of ``unipoly.pretraining.pretrain``.

    Names, classes, synthesis notes and captions feed the text modality. Measured values are not used.
    """
    return pretrain(_jobs(files), output, **options)


def _jobs(files: Sequence[str | Path]) -> Iterator[Job]:
    for plan in plan_files(files, columns={}, units={}, known=BUILTIN, structures_only=True):
        for row in plan.rows():
            if row.set_aside is None:
                yield Job(row.structure, Facts(row.names, row.polymer_class, tuple(row.synthesis.items())), row.caption)

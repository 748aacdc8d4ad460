"""Pretraining on the structures in files. It needs no store."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from unipoly.chem.notations.line import write_line
from unipoly.pretraining import Pretrained, pretrain
from unipoly.records import Facts, Job
from unipoly_store.reading.listing import ReadingOptions, listed_rows


def pretrain_files(files: Sequence[str | Path], output: str | Path, **options: Any) -> Pretrained:
    """Pretrain on files that ``ingest`` reads, with its options for that and those of ``unipoly.pretraining.pretrain``.

    Names, classes, synthesis notes and captions feed the text modality. Measured values are not used.
    """
    reading = {name: options.pop(name) for name in ReadingOptions.__annotations__ if name in options}
    return pretrain(_jobs(files, reading), output, **options)


def _jobs(files: Sequence[str | Path], reading: dict[str, Any]) -> Iterator[Job]:
    for rows in [listed_rows(file, **reading) for file in files]:
        for row in rows:
            if row.set_aside is None:
                text = write_line(row.statement) if row.statement else row.structure
                yield Job(text, Facts(row.names, row.polymer_class, tuple(row.synthesis.items())), row.caption)

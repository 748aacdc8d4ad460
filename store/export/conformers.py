"""Polymers' conformers as an SD file."""

from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

import pyarrow as pa
from rdkit import Chem

from unipoly.chem.chain import Chain
from unipoly.chem.geometry.conformer import conformer_mol, make_conformer
from unipoly.chem.notations.registry import read_polymer
from unipoly.records import Job, has_several_units
from unipoly_store.export.tables import heading

_GAP = 4.0  # Å between the units of a copolymer.


def write_conformers(table: pa.Table, jobs: Iterable[Job], path: Path) -> int:
    """Write a record for each row and its job. Polymers without a conformer are left out."""
    rows = (row for batch in table.to_batches(4096) for row in batch.to_pylist())
    written = 0
    with path.open("w", encoding="utf-8") as file, Chem.SDWriter(file) as writer:
        for row, job in zip(rows, jobs, strict=True):
            if (mol := _molecule(job)) is None:
                continue
            mol.SetProp("_Name", row["polymer_id"])
            for field in table.schema:
                if row[field.name] is not None:  # A line break or a leading $$$$ in a name would end the record.
                    mol.SetProp(heading(field), " ".join(str(row[field.name]).split()).replace("$$$$", "$ $ $ $"))
            writer.write(mol)
            written += 1
    return written


def _molecule(job: Job) -> Chem.Mol | None:
    """The capped unit at its stored positions, or a copolymer's units in a row."""
    if job.conformer is None or not has_several_units(job.smiles):
        return job.conformer and conformer_mol(Chain(job.smiles), job.conformer)
    whole, edge = Chem.RWMol(), 0.0
    for each in read_polymer(job.smiles).components:
        mol = Chem.Mol(_unit(each.smiles))
        positions = mol.GetConformer().GetPositions()
        positions[:, 0] += edge - positions[:, 0].min()
        edge = positions[:, 0].max() + _GAP
        mol.GetConformer().SetPositions(positions)
        whole.InsertMol(mol)
    return whole


@lru_cache(maxsize=2048)
def _unit(smiles: str) -> Chem.Mol | None:
    return _molecule(Job(smiles, conformer=make_conformer(Chain(smiles))))

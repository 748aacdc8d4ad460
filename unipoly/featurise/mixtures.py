"""The record of a copolymer or blend, mixed from those of its pieces."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from unipoly.captions.mixtures import mixture_caption
from unipoly.captions.scrub import embeddable_text
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.polymer import Polymer
from unipoly.chem.sequences import piece_shares, unit_shares
from unipoly.chem.statement import BLEND
from unipoly.records import Counts, Descriptors, Features, Job, Piece, Record


@dataclass(frozen=True)
class Mixture:
    """A job for a polymer of several units, as jobs for its pieces, each with its two shares as in ``Piece``."""

    job: Job
    polymer: Polymer
    pieces: dict[Job, tuple[float, float]]

    @classmethod
    def of(cls, job: Job) -> "Mixture":
        polymer = read_polymer(job.smiles)
        units, shaped = unit_shares(polymer), job.make_conformer or job.conformer is not None
        pieces = {
            Job.only(smiles, conformer=shaped and smiles in units): (share, units.get(smiles, 0.0))
            for smiles, share in piece_shares(polymer).items()
        }
        return cls(job, polymer, pieces)

    def record(self, record_of: Callable[[Job], Record]) -> Record:
        """Counts and descriptors are the pieces' means by share, and a bit is set if any piece sets it."""
        pieces = tuple(Piece(record_of(job), *shares) for job, shares in self.pieces.items())
        units = [piece.record for piece in pieces if piece.unit_share]
        present = [piece for piece in pieces if piece.share]
        mean = mean_features(self.polymer.key, [(piece.record, piece.share) for piece in present])
        caption = self.job.caption or mixture_caption(self.polymer, self.job.facts)
        return Record(
            smiles=self.polymer.key,
            formula=" + ".join(unit.formula for unit in units),
            caption=caption,
            text=embeddable_text(caption),
            graph=None,
            conformer=None,
            counts=mean.counts,
            bits=np.bitwise_or.reduce([piece.record.bits for piece in present]),
            descriptors=mean.descriptors,
            polymer_class=f"{units[0].polymer_class} {BLEND if self.polymer.kind == BLEND else 'copolymer'}",
            parts=mean.parts,
            pieces=pieces,
        )


def mean_features(key: str, parts: Sequence[tuple[Features, float]]) -> Features:
    """The features of a polymer that is made of these pieces, in these shares."""
    keys, places = np.unique(np.concatenate([part.counts.keys for part, _ in parts]), return_inverse=True)
    values = np.concatenate([share * part.counts.values for part, share in parts])
    counts = Counts(keys, np.bincount(places, values).astype(np.float32))
    mean = np.asarray(sum(share * part.descriptors.values.astype(float) for part, share in parts), np.float32)
    return Features(key, counts, Descriptors(parts[0][0].descriptors.names, mean), parts=tuple(parts))

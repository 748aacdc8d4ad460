"""The description of a model: its architecture and every setting that shapes its inputs."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np

from unipoly.records import Descriptors

Pooling = Literal["attention", "mean"]


@dataclass(frozen=True)
class EncoderConfig:
    """One modality's encoder: a key of ``unipoly.models.registry.KINDS``, and that kind's options."""

    kind: str
    options: dict[str, Any]


@dataclass(frozen=True)
class DescriptorScale:
    """Centres and spreads of the computed descriptors over the pretraining structures."""

    names: Sequence[str] = ()
    centres: Sequence[float] = ()
    spreads: Sequence[float] = ()

    @classmethod
    def fit(cls, names: Sequence[str], descriptors: np.ndarray) -> Self:
        """Measure the scale of ``descriptors`` [n, len(names)]."""
        spreads = descriptors.std(axis=0, dtype=np.float64)
        spreads[spreads < 1e-6] = 1.0
        return cls(list(names), descriptors.mean(axis=0, dtype=np.float64).tolist(), spreads.tolist())

    def apply(self, descriptors: Sequence[Descriptors]) -> np.ndarray:
        """Return arcsinh((x - centre) / spread), [n, len(names)]: z-scores whose tails let no rare group dominate."""
        values = Descriptors.stack(descriptors, self.names)
        return np.arcsinh((values - self.centres) / self.spreads).astype(np.float32)


@dataclass(frozen=True)
class ModelConfig:
    """Everything needed to rebuild a model and its inputs, given the weights."""

    preset: str
    encoders: dict[str, EncoderConfig]  # By modality, in the order of the fusion's slots.
    descriptors: DescriptorScale = DescriptorScale()
    width: int = 256
    rectify: bool = True  # End each projection with ReLU, as the authors do. Otherwise with a layer norm.
    heads: int = 8
    feed_forward: int = 512
    dropout: float = 0.1
    attention: bool = True
    pooling: Pooling = "attention"
    even_captions: bool = False  # Give every caption that says something new the same pull on the fused vector.
    subjects: Sequence[str] = ()  # The teachers' values that the vectors carry, Tg first. Needs ``even_captions``.
    folder: Path | None = field(default=None, compare=False)  # Where it was read from, and so where its teachers are.

    @property
    def modalities(self) -> tuple[str, ...]:
        """The modalities, in the order of the fusion's slots."""
        return tuple(self.encoders)

    def to_json(self) -> dict[str, Any]:
        """Return what a model's folder keeps."""
        return {name: value for name, value in asdict(self).items() if name != "folder"}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Self:
        """Invert ``to_json``."""
        encoders = {name: EncoderConfig(**encoder) for name, encoder in fields["encoders"].items()}
        return replace(cls(**fields), encoders=encoders, descriptors=DescriptorScale(**fields["descriptors"]))

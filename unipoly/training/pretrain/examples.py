"""What pretraining learns from: polymers with their targets, and captions that say what a structure does not."""

from dataclasses import dataclass

import numpy as np

from unipoly.models.inputs import Arrays
from unipoly.models.reader import Sample
from unipoly.records import Counts


@dataclass(frozen=True)
class Caption:
    """A text input, and what it says beyond the structure."""

    text: Arrays
    news: np.ndarray  # float32 [CAPTION_AXES]: a unit vector, or zero for a caption written from the structure
    offline: int  # How many of its first sentences were written from the structure.


@dataclass(frozen=True)
class Example:
    """A polymer's inputs, with the computed targets that its fused vector learns."""

    sample: Sample
    descriptors: np.ndarray  # float32 [descriptors], scaled
    counts: Counts
    captions: tuple[Caption, ...] = ()  # Its own, then that with one note or another added.

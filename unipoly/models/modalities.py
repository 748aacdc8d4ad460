"""The names of the model's inputs and outputs, in a module that costs nothing to import."""

from collections.abc import Collection

MODALITIES = ("smiles", "graph", "geometry", "fingerprint", "text")

VECTORS = ("fused", "fused_structure", *(f"{modality}_vec" for modality in MODALITIES))
TEXT_VECTORS = ("fused", "text_vec", "caption_vec")
"""The vectors that depend on the caption. ``caption_vec`` is the text encoder's own output."""
_SHAPED_VECTORS = ("fused", "fused_structure", "geometry_vec")
"""The vectors that depend on the conformer."""
KNOWLEDGE = "knowledge"
"""The teachers' value for each of their subjects. It needs no network, conformer or caption."""


def needs_networks(wanted: Collection[str]) -> bool:
    """Whether any of these outputs is a vector."""
    return any(name in wanted for name in (*VECTORS, *TEXT_VECTORS))


def needs_caption(wanted: Collection[str]) -> bool:
    return any(name in wanted for name in TEXT_VECTORS)


def needs_conformer(wanted: Collection[str]) -> bool:
    return any(name in wanted for name in _SHAPED_VECTORS)

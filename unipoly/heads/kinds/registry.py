"""Every head, by name. To add one, write a module with ``fit(task) -> Fit`` and list it here."""

from dataclasses import dataclass

from unipoly.errors import UnipolyError
from unipoly.heads.features.names import FEATURES, MODALITY_VECTORS, TEXT_FEATURES


@dataclass(frozen=True)
class HeadType:
    """A head's module, which is imported only when it is used, and what the head reads."""

    module: str
    least_members: int = 2
    default_features: tuple[str, ...] | None = None  # None for the usual ones.
    allowed_features: tuple[str, ...] = FEATURES


STRUCTURE_VECTORS = tuple(name for name in MODALITY_VECTORS if name not in TEXT_FEATURES)
HEADS = {
    "blend": HeadType("unipoly.heads.kinds.blend"),
    "gp": HeadType("unipoly.heads.kinds.gp"),
    "trees": HeadType("unipoly.heads.kinds.trees"),
    "mlp": HeadType("unipoly.heads.kinds.mlp", least_members=4),
    "fusion": HeadType(
        "unipoly.heads.kinds.fusion", default_features=STRUCTURE_VECTORS, allowed_features=MODALITY_VECTORS
    ),
}
DEFAULT_HEAD = "blend"
SCALES = ("auto", "linear", "log")  # On which any of them may learn.


def head_type(name: str) -> HeadType:
    """Look a head up."""
    if name not in HEADS:
        raise UnipolyError(f"There is no head '{name}'. Choose from {', '.join(HEADS)}.")
    return HEADS[name]

"""The names under which features are chosen."""

from collections.abc import Sequence

from unipoly.errors import UnipolyError
from unipoly.models.modalities import MODALITIES, TEXT_VECTORS, VECTORS

MODALITY_VECTORS = tuple(f"{modality}_vec" for modality in MODALITIES)
TEXT_FEATURES = tuple(name for name in VECTORS if name in TEXT_VECTORS)
FEATURES = ("descriptors", "counts", "morgan", *VECTORS)
DEFAULT_FEATURES = ("descriptors", "counts", "fused_structure")


def feature_list(features: str | Sequence[str]) -> tuple[str, ...]:
    """Check names given as a list or separated by commas, and put them in a fixed order."""
    names = {name.strip() for name in (features.split(",") if isinstance(features, str) else features)} - {""}
    if unknown := sorted(names - set(FEATURES)):
        raise UnipolyError(f"There is no feature '{unknown[0]}'. Choose from {', '.join(FEATURES)}.")
    if not names:
        raise UnipolyError(f"No features were named. Choose from {', '.join(FEATURES)}.")
    return tuple(name for name in FEATURES if name in names)

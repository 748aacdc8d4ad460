"""The names under which features are chosen."""

from collections.abc import Sequence

from unipoly.errors import UnipolyError
from unipoly.models.modalities import KNOWLEDGE, MODALITIES, TEXT_VECTORS, VECTORS
from unipoly.support.names import listed

MODALITY_VECTORS = tuple(f"{modality}_vec" for modality in MODALITIES)
TEXT_FEATURES = tuple(name for name in VECTORS if name in TEXT_VECTORS)
FEATURES = ("descriptors", "counts", KNOWLEDGE, "morgan", *VECTORS)
EMBEDDED_FEATURES = ("descriptors", "counts", "fused_structure")


def usual_features(has_teachers: bool, is_shipped: bool) -> tuple[str, ...]:
    """What heads read by default. The shipped vector adds nothing to its own teachers, and would cost a conformer."""
    if not has_teachers:
        return EMBEDDED_FEATURES
    return ("descriptors", "counts", KNOWLEDGE, *["fused_structure"] * (not is_shipped))


def feature_list(features: str | Sequence[str], subjects: Sequence[str] = ()) -> tuple[str, ...]:
    """Check names given as a list or separated by commas, and put them in a fixed order.

    ``subjects`` are those of the model's teachers.
    """
    names = set(listed(features))
    if unknown := sorted(names - set(FEATURES)):
        raise UnipolyError(f"There is no feature '{unknown[0]}'. Choose from {', '.join(FEATURES)}.")
    if KNOWLEDGE in names and not subjects:
        raise UnipolyError(
            f"This model has no teachers, and so no {KNOWLEDGE}. Run: unipoly-store embed --model compact"
        )
    if not names:
        raise UnipolyError(f"No features were named. Choose from {', '.join(FEATURES)}.")
    return tuple(name for name in FEATURES if name in names)

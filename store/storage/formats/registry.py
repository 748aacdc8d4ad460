"""The step from each released format to the next. A step is never changed once its format is released."""

from unipoly_store.schemas.tables import FORMAT_VERSION
from unipoly_store.storage.formats import from_1
from unipoly_store.storage.formats.step import Step

_STEPS = {1: from_1.STEP}


def steps_from(version: int) -> list[Step]:
    """The steps that lead from this format to the present one, in order."""
    return [_STEPS[older] for older in range(version, FORMAT_VERSION)]

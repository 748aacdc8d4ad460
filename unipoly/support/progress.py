"""How long jobs report progress without printing."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's label, the items done so far and the total, where that is known."""


def silent(label: str, done: int, total: int | None) -> None:
    """Report nothing."""

"""What is raised when a store's own files cannot be read."""

from pathlib import Path

from unipoly.errors import UnipolyError

RESTORE = "Run 'unipoly-store snapshot restore NAME' for a snapshot from before the damage, or restore a backup."
REPAIR = "Run 'unipoly-store check --repair'."


class DamageError(UnipolyError):
    """A part of a store is missing or damaged. ``detail`` names the part, the cause and the cure."""

    def __init__(self, store: Path, part: str, cause: str, cure: str) -> None:
        super().__init__(store, part, cause, cure)
        self.store, self.cause, self.cure = store, cause, cure
        self.detail = f"{part}: {cause}. {cure}"

    def __str__(self) -> str:
        return f"The store at {self.store} is damaged. {self.detail}"


class ScanError(OSError):
    """A table could not be read. It is no user's mistake: ``PolymerStore`` looks for the damage, and names that."""


def is_failure(error: BaseException) -> bool:
    """Whether this is an error and no request to stop. A panic in Lance is not an ``Exception``."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


def first_line(error: BaseException) -> str:
    """What a library said, without the places in its own source."""
    return str(error).split("\n")[0].split(", /")[0].rstrip(". ") or type(error).__name__

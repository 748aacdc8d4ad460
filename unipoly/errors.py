"""Errors that a user can fix."""


class UnipolyError(Exception):
    """A mistake in the input or set-up. The message is one line that gives the cause and the fix."""


class StructureError(UnipolyError):
    """A text that is not a usable repeat unit. ``cause`` is the short class under which summaries count it."""

    def __init__(self, message: str, cause: str = "invalid SMILES") -> None:
        super().__init__(message)
        self.cause = cause

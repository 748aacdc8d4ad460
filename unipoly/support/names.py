"""Names as a user gives them."""

from collections.abc import Sequence


def listed(names: str | Sequence[str] | None) -> list[str]:
    """From a list, or from one text with commas. Blanks are dropped."""
    return [name.strip() for name in (names.split(",") if isinstance(names, str) else names or ()) if name.strip()]

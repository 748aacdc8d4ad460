"""What a sheet shows that its bare values do not, and how large it is."""

import re
from dataclasses import dataclass, field
from itertools import groupby

Place = tuple[int, int]  # Row and column, from 0.

_RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")


@dataclass
class Marks:
    """``percentages`` show 45% and hold 0.45. ``texts`` replace the values of cells with superscripts, and of formulas
    that have none. ``merges`` give the top left cell and the last row of each merged range.
    """

    height: int = 0
    width: int = 0
    filled: int = 0
    percentages: list[Place] = field(default_factory=list)
    texts: dict[Place, str] = field(default_factory=dict)
    merges: list[tuple[Place, int]] = field(default_factory=list)

    def fill(self, row: int, column: int, count: int = 1) -> None:
        """Take note of ``count`` filled cells, the last of which is at this place."""
        self.filled += count
        if row >= self.height:
            self.height = row + 1
        if column >= self.width:
            self.width = column + 1


def is_percent_format(code: str) -> bool:
    """Whether a number format has a percent sign that is not quoted, escaped, or only a space of its width (_%)."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", code)


def with_superscripts(runs: list[tuple[str, bool]]) -> str | None:
    """The text of (characters, whether raised) runs, with powers and footnotes marked. None if nothing is raised."""
    if not any(is_raised for _, is_raised in runs):
        return None
    joined = [("".join(text for text, _ in group), is_raised) for is_raised, group in groupby(runs, lambda run: run[1])]
    return "".join(_raised(text) if is_raised else text for text, is_raised in joined)


def _raised(text: str) -> str:
    core = text.strip()
    if re.fullmatch(r"\d*[-+−–]?\d*", core):
        return text.translate(_RAISED)
    if re.fullmatch(r"[-+−–]?\d+[.,/]\d+", core):
        return text.replace(core, f"^{core}")
    if core in ("o", "O"):
        return text.replace(core, "ᵒ")  # A degree sign, if a C follows.
    if re.search(r"\w", core) and core not in ("st", "nd", "rd", "th", "TM"):
        return text.replace(core, f"[{core.strip('()[]')}]")
    return text

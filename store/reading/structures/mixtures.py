"""Telling copolymers and blends, which are not modelled, from homopolymers."""

import re
from functools import lru_cache

from unipoly_store.reading.cells.text import is_missing, plain_signs, squash

_MIXTURE = re.compile(
    r"\b(co-?poly|ter-?poly|blend|alloy|mixture|random\b|statistical|alternating|(di|tri|multi)?block\b|graft)"
    r"|-(co|stat|ran|alt|b|g)-",
    re.IGNORECASE,
)
_NO = re.compile(r"(no|n|false|f|0(\.0)?)$|not? |non-|homo|neat|pure", re.IGNORECASE)
_YES = re.compile(r"(yes|y|true|t|x|1(\.0)?)$", re.IGNORECASE)


def holds_two_units(structure: str) -> bool:
    """Whether a structure cell lists several repeat units, as "*CC*.*CC(*)C" does. A counter-ion is no unit."""
    if structure.count("*") < 4:
        return False
    parts = re.split(r"[.,;|&\s]|-[a-z]+-|(?<=\*)[/:+](?=\*)|(?<=\*\])[/:+](?=\[\*)", structure)
    return sum(part.count("*") >= 2 for part in parts) >= 2


@lru_cache(maxsize=4096)
def marks_mixture(role: str, header: str, cell: str) -> bool:
    """Whether this cell of a class, type or composition column says that the row is a copolymer or blend."""
    if is_missing(cell):
        return False
    text, key = plain_signs(cell), squash(header)
    if key.endswith("homopolymer"):
        return not _YES.match(text) and not text.lower().startswith("homo")
    if _NO.match(text) and not (text.lower().startswith("homo") and "blend" in text.lower()):
        return False
    if _MIXTURE.search(text):
        return True
    if role == "composition":
        return _has_several_parts(text, header)
    return bool(re.fullmatch("(is)?(copolymer|blend)(type)?|comonomer.*", key))


def _has_several_parts(composition: str, header: str) -> bool:
    """True for "70:30", "0.3", "30 mol%" and "PS/PMMA"; false for "100", "1", "100:0" and "C8H8"."""
    shares = [float(share.replace(",", ".")) for share in re.findall(r"(?<![\w.])\d+(?:[.,]\d+)?", composition)]
    if not shares:
        return bool(re.search(r"\w ?[/:+] ?\w", composition))
    present = [share for share in shares if share]
    whole = (100.0,) if "%" in composition + header else (1.0, 100.0)
    return len(present) > 1 or any(share not in whole for share in present)

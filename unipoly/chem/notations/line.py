"""The one-line form of a polymer of several units: ``block: *CC(*)c1ccccc1 70 mol% + *CC(*)C#N 30 mol%``."""

import re
from itertools import zip_longest

from unipoly.chem.polymer import BAD_SHARES
from unipoly.chem.statement import KINDS, Basis, Statement
from unipoly.errors import StructureError

NOTATION = "one-line form"
_KIND = re.compile(rf"({'|'.join(KINDS)})\s*:\s*", re.IGNORECASE)
_PLUS = re.compile(r"\+(?![^\[\]]{0,8}\])")  # Not the charge of an atom.
_SHARE = re.compile(r"\s(-?(?:\d+[.,]?\d*|[.,]\d+)(?:e-?\d+)?) ?(mol|wt)?\.? ?%$", re.IGNORECASE)


def read_line(text: str) -> Statement | None:
    """The statement, or None if the text is not in this form. The last share may be left out."""
    kind = _KIND.match(text)
    parts = [part.strip() for part in _PLUS.split(text[kind.end() if kind else 0 :])]
    found = [_SHARE.search(part) for part in parts]
    if not (kind or any(found) or (len(parts) > 1 and all("*" in part for part in parts))):
        return None
    bases = {share[2].lower() for share in found if share and share[2]}
    if len(bases) > 1:
        raise StructureError("Its shares mix mol% and wt%. Use one of them for all units.", BAD_SHARES)
    basis: Basis | None = "mol" if "mol" in bases else "wt" if bases else None
    units = tuple(part[: share.start()].strip() if share else part for part, share in zip(parts, found, strict=True))
    shares = tuple(float(share[1].replace(",", ".")) if share else None for share in found) if any(found) else ()
    return Statement(units, shares, 100.0, basis, kind[1].lower() if kind else None, NOTATION)


def write_line(statement: Statement) -> str:
    """A statement as it was made, in this form. A ratio is written as percentages."""
    given = [share for share in statement.shares if share is not None]
    scale = 100 / (statement.whole or sum(given) or 1)
    shares = ["" if share is None else f" {share * scale:.10g} {statement.basis or ''}%" for share in statement.shares]
    parts = [unit + share for unit, share in zip_longest(statement.units, shares, fillvalue="")]
    return (f"{statement.kind}: " if statement.kind else "") + " + ".join(parts)

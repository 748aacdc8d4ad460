"""The weighted-graph strings of wD-MPNN (Aldeghi and Coley 2022): ``units|shares|<bonds~degree``."""

import re
from collections import defaultdict
from functools import lru_cache

from unipoly.chem.notations.fragments import split_units
from unipoly.chem.statement import ALTERNATING, BAD_NOTATION, BAD_SHARES, BLEND, BLOCK, RANDOM, Statement
from unipoly.errors import StructureError

NOTATION = "wD-MPNN"
_NUMBER = r"(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?"
_START = re.compile(rf"[^|\s]+\|-?{_NUMBER}\|")
_TAIL = re.compile(rf"((?:-?{_NUMBER}\|)+)([^|~]*)(?:~({_NUMBER}))?")
_BOND = re.compile(rf"(\d+)-(\d+):({_NUMBER}):({_NUMBER})")
_END = re.compile(r"\[\*:(\d+)\]")
_BLOCKY = 0.75  # Halfway between the randomness of the authors' block copolymers and that of their random ones.


def is_wdmpnn(text: str) -> bool:
    return "[*:" in text and _START.match(text) is not None


def read_wdmpnn(text: str) -> Statement | None:
    if not is_wdmpnn(text):
        return None
    smiles, _, rest = text.partition("|")
    tail = _TAIL.fullmatch(rest.replace(" ", ""))
    if tail is None:
        raise _malformed("its shares must be followed by bonds, and then at most by a degree such as ~50")
    labelled = split_units(smiles)
    shares = tuple(float(share) for share in tail[1].split("|")[:-1])
    if len(shares) != len(labelled):
        counts = f"It has {len(labelled)} units and {len(shares)} shares"
        raise StructureError(f"{counts}. Give one share for each unit.", BAD_SHARES)
    units, ends = zip(*map(_without_labels, labelled), strict=True)
    kind = _kind(ends, shares, tail[2])
    degree = float(tail[3]) if tail[3] else None
    if len(units) == 1:
        return Statement(units, notation=NOTATION, degree=degree)
    whole = None if all(share.is_integer() for share in shares) else 100.0 if sum(shares) > 50 else 1.0
    return Statement(units, shares, whole, "mol", kind, NOTATION, degree)


@lru_cache(maxsize=20_000)
def _without_labels(unit: str) -> tuple[str, tuple[str, ...]]:
    return _END.sub("*", unit), tuple(_END.findall(unit))


@lru_cache(maxsize=1024)
def _kind(ends: tuple[tuple[str, ...], ...], shares: tuple[float, ...], bonds: str) -> str | None:
    """The arrangement that the bond weights describe, by the degree of randomness R = sum_i (1 - p_ii) / (n - 1).

    p_ii is the part of unit i's bond weight that leads to its own kind. R is 0 for separate chains, 1 for a random
    copolymer of any composition, and 2 for two units that alternate.
    """
    weights = _weights(ends, bonds)
    present = [unit for unit, share in enumerate(shares) if share]
    totals = {unit: sum(weights[unit, other] for other in range(len(ends))) for unit in present}
    if len(present) < 2 or not any(totals.values()):
        return None
    if not all(totals.values()):
        raise _malformed("one of its units has no bond")
    randomness = sum(1 - weights[unit, unit] / totals[unit] for unit in present) / (len(present) - 1)
    if randomness == 2 and shares[present[0]] == shares[present[1]]:
        return ALTERNATING
    return BLEND if randomness == 0 else BLOCK if randomness < _BLOCKY else RANDOM


def _weights(ends: tuple[tuple[str, ...], ...], bonds: str) -> dict[tuple[int, int], float]:
    """The summed weight of the bonds from each unit to each."""
    owner = {end: unit for unit, own in enumerate(ends) for end in own}
    weights: dict[tuple[int, int], float] = defaultdict(float)
    for written in filter(None, bonds.split("<")):
        bond = _BOND.fullmatch(written)
        if bond is None:
            raise _malformed(f"'<{written[:30]}' is not a bond such as <1-2:0.5:0.5")
        if bond[1] not in owner or bond[2] not in owner:
            raise _malformed(f"the bond {bond[1]}-{bond[2]} names an end that no unit has")
        weights[owner[bond[1]], owner[bond[2]]] += float(bond[3])
        if bond[1] != bond[2]:
            weights[owner[bond[2]], owner[bond[1]]] += float(bond[4])
    return weights


def _malformed(cause: str) -> StructureError:
    return StructureError(f"It is not a valid wD-MPNN string: {cause}. Correct it.", BAD_NOTATION)

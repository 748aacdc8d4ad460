"""Taking a BigSMILES text apart into stochastic objects, their units and bonding descriptors."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from unipoly.chem.statement import BAD_NOTATION, UNSUPPORTED
from unipoly.errors import StructureError

_DESCRIPTOR = re.compile(r"\[([$<>]\d*)\]")
_BARE_DESCRIPTOR = re.compile(r"\[[^\[\]]*\]|([$<>]\d*)")  # The first version of the notation has no brackets.
_TERMINALS = re.compile(r"\[([$<>]\d*|)\](.*)\[([$<>]\d*|)\]")
_LADDER = re.compile(r"\[[$<>]\d*\[")
OBJECT = "{}"  # Stands for a stochastic object in the text around it.


@dataclass(frozen=True)
class Unit:
    smiles: str  # With ``*`` for each descriptor, and ``OBJECT`` for each nested object.
    descriptors: tuple[str, ...]  # In the order of the stars.
    nested: tuple[str, ...]


@dataclass(frozen=True)
class StochasticObject:
    left: str  # The terminal descriptor, or nothing.
    units: tuple[Unit, ...]  # Without the end groups.
    right: str


def invalid(cause: str) -> StructureError:
    return StructureError(f"It is not valid BigSMILES: {cause}. Correct it.", BAD_NOTATION)


def unsupported(cause: str) -> StructureError:
    return StructureError(f"{cause}, which cannot be stored. Give its repeat units with * ends.", UNSUPPORTED)


def with_brackets(text: str) -> str:
    """The text with no spaces, and each descriptor in brackets."""
    text = "".join(text.split())
    if _LADDER.search(text):
        raise unsupported("It has the bonding descriptors of a ladder polymer")
    if _DESCRIPTOR.search(text):
        return text
    return _BARE_DESCRIPTOR.sub(lambda found: f"[{found[1]}]" if found[1] else found[0], text)


def outermost(text: str) -> tuple[str, list[str]]:
    """The text with ``OBJECT`` for each outermost stochastic object, and what stands in their braces."""
    around: list[str] = []
    objects: list[str] = []
    depth = start = 0
    for brace in re.finditer("[{}]", text):
        depth += 1 if brace[0] == "{" else -1
        if depth < 0:
            break
        if (brace[0], depth) in (("{", 1), ("}", 0)):
            (around if depth else objects).append(text[start : brace.start()])
            start = brace.end()
    if depth:
        raise invalid("its braces do not pair up")
    return OBJECT.join([*around, text[start:]]), objects


def read_object(body: str) -> StochasticObject:
    """People often leave out the terminal descriptors. Then the first and last descriptors belong to units."""
    text, nested = outermost(body)
    found = _TERMINALS.fullmatch(text)
    if found and not _lacks_terminals(found):
        left, text, right = found.groups()
    else:
        left = right = ""
    if "[]" in text or "*" in text:
        raise invalid("a repeat unit holds [] or *, where a bonding descriptor such as [$] belongs")
    units, inner = [], iter(nested)
    for piece in text.partition(";")[0].split(","):
        descriptors = tuple(_DESCRIPTOR.findall(piece))
        if not descriptors:
            raise invalid("a repeat unit has no bonding descriptor")
        unit = Unit(_DESCRIPTOR.sub("*", piece), descriptors, tuple(next(inner) for _ in range(piece.count(OBJECT))))
        if len(descriptors) > 1:
            units.append(unit)
        elif unit.nested:
            raise unsupported("One of its end groups is a polymer")
        elif len(re.findall("[A-GI-Zcnos]", piece)) > 1:  # More likely a unit that has lost a descriptor.
            raise invalid(f"{piece[:40]} has one bonding descriptor, but end groups belong after a semicolon")
    if next(inner, None) is not None:
        raise unsupported("One of its end groups is a polymer")
    if not units:
        raise invalid("a stochastic object has no repeat unit with two bonding descriptors")
    return StochasticObject(left, tuple(units), right)


def _lacks_terminals(found: re.Match[str]) -> bool:
    left, inside, right = found.groups()
    first = re.split("[,;]", inside)[0]
    return bool(left and right) and not _DESCRIPTOR.match(first) and len(_DESCRIPTOR.findall(first)) < 2


def partner(descriptor: str) -> str:
    """The descriptor that this one bonds to."""
    return descriptor.translate(str.maketrans("<>", "><"))


def filled(text: str, gap: str, fillings: Iterable[str]) -> str:
    """The text with the next of ``fillings`` in place of each ``gap``."""
    first, *rest = text.split(gap)
    return first + "".join(filling + piece for filling, piece in zip(fillings, rest, strict=True))

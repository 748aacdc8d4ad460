"""Ends written as something other than ``*``: R groups, ladder letters, or metals. This works on the text alone."""

import re
from collections.abc import Collection
from dataclasses import replace

from unipoly.chem.notations.line import read_line
from unipoly.chem.statement import Statement

NOTATION = "placeholder ends"
LADDER_NOTATION = "ladder letters"

NON_ELEMENT = re.compile(r"\[(?:\d{0,2}(?:[RXZAQ](?:\d{1,2}|'{1,2})?|R#|R_\d|Xx|Du|Lp|[rx]\d?)(?::\d{1,2})?)\]")
_LADDER_LETTER = re.compile(r"\[[degt]\]")
# Metals, and other elements that no repeat unit ends in. Li, Na and K are left out: with one bond, they are salts.
_METALS = (
    "Be|Mg|Ca|Rb|Sr|Cs|Ba|Fr|Ra|Sc|Ti|V|Cr|Mn|Fe|Co|Ni|Cu|Zn|Y|Zr|Nb|Mo|Tc|Ru|Rh|Pd|Ag|Cd|Hf|Ta|W|Re|Os|Ir|Pt|Au|Hg|"
    "Al|Ga|In|Tl|Sn|Pb|Bi|Po|At|He|Ne|Ar|Kr|Xe|Rn|La|Ce|Pr|Nd|Pm|Sm|Eu|Gd|Tb|Dy|Ho|Er|Tm|Yb|Lu|"
    "Ac|Th|Pa|U|Np|Pu|Am|Cm|Bk|Cf|Es|Fm|Md|No|Lr|Rf|Db|Sg|Bh|Hs|Mt|Ds|Rg|Cn|Nh|Fl|Mc|Lv|Ts|Og"
)
_METAL = rf"\[(?:{_METALS})\]"
_GAP = r"\s.,;+"
# A metal with one bond: it opens a molecule and has no branch or ring, or it closes a molecule or a branch.
_TERMINAL_METAL = re.compile(rf"(?<![^{_GAP}]){_METAL}(?=[^{_GAP}(\d%])|(?<=[^{_GAP}]){_METAL}(?![^{_GAP})])")


def read_placeholders(text: str) -> Statement | None:
    starred = with_plain_ends(text)
    if starred == text:
        return None
    notation = LADDER_NOTATION if _LADDER_LETTER.search(text) else NOTATION
    return replace(read_line(starred) or Statement((starred,)), notation=notation)


def with_plain_ends(text: str) -> str:
    """The text with ``*`` for the placeholders that can mean nothing else.

    Beside two ends, an ``[R]`` is a substituent. One metal twice may be a real compound.
    """
    if "[" not in text or text.count("*") >= 2:
        return text
    starred = _LADDER_LETTER.sub("*", NON_ELEMENT.sub("*", text))
    if starred != text:
        return starred if starred.count("*") % 2 == 0 else text
    pair = metal_pair(text)
    return star_metals(text, pair) if pair and pair[0] != pair[1] else text


def metal_pair(text: str) -> tuple[str, str] | None:
    """The metals that could be the ends of a text with no ``*``, sorted: one kind, or two in equal number."""
    found = [] if "*" in text else sorted(_TERMINAL_METAL.findall(text))
    if len(found) < 2 or len(set(found)) > 2 or (found[0] != found[-1] and 2 * found.count(found[0]) != len(found)):
        return None
    return found[0], found[-1]


def star_metals(text: str, metals: Collection[str]) -> str:
    """The text with ``*`` for each of these metals that has one bond."""
    return _TERMINAL_METAL.sub(lambda found: "*" if found[0] in metals else found[0], text)

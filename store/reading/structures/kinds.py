"""What a word, a flag or a name says about how a polymer's units are arranged."""

import re
from functools import lru_cache

from unipoly.chem.statement import ALTERNATING, BLEND, HOMOPOLYMER, RANDOM
from unipoly.library.spelling import abbreviates
from unipoly_store.reading.cells.text import is_missing, plain_signs, squash

SEVERAL = "several"  # It has several units, and nothing says how they are arranged.
UNKNOWN = "unknown"  # A column of kinds names one that the store does not have.

_LINKS = {"blend": BLEND, "b": "block", "block": "block", "g": "graft", "graft": "graft", "grad": "gradient"}
_LINKS |= {"alt": ALTERNATING, "r": RANDOM, "ran": RANDOM, "stat": RANDOM, "co": SEVERAL}
# Not the β of poly-b-hydroxybutyrate or 3-O-b-D-glucose, nor the bond of thieno[3,2-b].
_LINK_WORDS = "|".join(word for word in _LINKS if len(word) > 2)
_LINK = re.compile(
    rf"(?<!poly)(?<![,-]\d)(?<!-O)(?<=[\w)\]}}])[-_ ]?[-_]((?-i:[bgr]|[Cc]o)|{_LINK_WORDS})"
    r"[-_] ?(?![DL]-)(?=[(\[\d,'-]*[^\W\d])",
    re.IGNORECASE,
)
_WORDS = {
    BLEND: r"(poly)?blend(s|ed)?|alloys?|mixtures?",
    "block": r"(di|tri|multi|penta)?-?block|bcp",
    "graft": r"graft(ed)?",
    "gradient": r"gradient|tapered",
    ALTERNATING: r"alternat(ing|e)",
    RANDOM: r"random|statistical",
    SEVERAL: r"(co|ter)-?poly\w*",
}
_WORD = {kind: re.compile(rf"(?<![^\W_])({words})(?![^\W_])", re.IGNORECASE) for kind, words in _WORDS.items()}
_SHORT = {"ran": RANDOM, "rand": RANDOM, "stat": RANDOM, "alt": ALTERNATING, "grad": "gradient", "co": SEVERAL}
_NO = re.compile(r"(no|n|false|f|0(\.0)?)$|not? |non-|neat|pure", re.IGNORECASE)
_YES = re.compile(r"(yes|y|true|t|x|1(\.0)?)$", re.IGNORECASE)
_OF_KINDS = re.compile(r"(polymer)?kind|copolymer(type|kind|architecture)?|sequence(type)?|arrangement")

_COPOLYMERS = r"EVAc?|EVOH|SAN|ABS|ASA|SBR|H?NBR|PLGA|EPDM|EPR|PHBV|PHBH|PBAT|PBSA|PETG|FEP|HIPS|SBS|SEBS|SIS"
_COPOLYMER = re.compile(rf"(?:{_COPOLYMERS}|P\(?VDF[-/](?:HFP|TrFE|CTFE)\)?)(?![^\W\d])")
_POLYMER = r"(?:P(?![A-Z]*DA\b|PD\b)[A-Za-z\d]{0,6}[A-Z\d]c?|[Pp]oly.+|ABS|SAN|NR|(?:[HL]D|[isa])P[EPS]|[Nn]ylon.*)"
_SHARE = r"(?: ?\(?[\d.]{1,6} ?(?:wt|mol)? ?%?\)?)? ?"
_SLASHED = re.compile(rf"{_SHARE}({_POLYMER}){_SHARE}[/+:]{_SHARE}({_POLYMER})(?:[ /+(_-].*)?")
_SYNONYMS = ({"PEO", "PEG", "POE"}, {"PVA", "PVOH", "PVAL", "PVAC"}, {"PPO", "PPE", "PPG"}, {"PLA", "PLLA", "PDLLA"})
_MAY_SAY = re.compile(rf"[-_/+:]|{'|'.join(_WORDS.values())}|{_COPOLYMERS}", re.IGNORECASE)
_ACID = re.compile(r"anhydride|acid|isocyanate|(oyl|yl) chloride|epichlorohydrin|phosgene", re.IGNORECASE)
_PARTNER = re.compile(r"diamin|dianiline|diol|glycol\b|bisphenol|hydroquinone", re.IGNORECASE)
_CONJUGATED = re.compile(r"fluoren|thiophen|carbazol|thiadiazol", re.IGNORECASE)


@lru_cache(maxsize=4096)
def kind_in_cell(header: str, cell: str, is_of_kinds: bool = False) -> str | None:
    """The kind that a cell of a kind or class column states, ``SEVERAL``, ``UNKNOWN``, or None if it says nothing."""
    if is_missing(cell):
        return None
    text, key = plain_signs(cell[:200]), squash(header)
    if key.endswith("homopolymer") and not _WORD[BLEND].search(text):
        return HOMOPOLYMER if _YES.match(text) or text.lower().startswith("homo") else SEVERAL
    if _NO.match(text):
        return None
    if text.lower().startswith("homo") and not _WORD[BLEND].search(text):
        return HOMOPOLYMER
    if kind := _in_words(text) or _SHORT.get(text.lower().strip("-.")):
        return kind
    if (re.fullmatch(r"(is)?(copolymer|blend|block)(type)?", key) and _YES.match(text)) or key.startswith("blend"):
        return _in_words(key.removeprefix("is").removesuffix("type")) or SEVERAL
    return UNKNOWN if (is_of_kinds or _OF_KINDS.fullmatch(key)) and text.lower() != "linear" else None


def kind_in_header(header: str) -> str | None:
    """The kind that a header such as "Blend ratio" or "Block A" implies."""
    kind = _in_words(re.sub(r"\d", " ", header))
    return None if kind == SEVERAL else kind


@lru_cache(maxsize=16_384)
def kind_in_name(name: str, is_code: bool = False) -> str | None:
    """The kind that a name such as PS-b-PMMA states, or ``SEVERAL``. A sample's code must start like a polymer's.

    "Poly(A-co-B)" of a diacid and a diol, or of two conjugated rings, is the usual name of one repeat unit.
    """
    if not _MAY_SAY.search(name):
        return None
    text = plain_signs(name[:500].lower() if name.startswith("POLY") else name[:500])
    if is_code and not re.match(r"(?i:poly)|P[(\[A-Za-z]", text):
        return _in_words(text) if _WORD[SEVERAL].search(text) or _WORD[BLEND].search(text) else None
    kind = _in_words(text)
    if kind == SEVERAL and len(sides := _LINK.split(text)) == 3 and not re.search(r"\d ?[/:%]", text):
        first, _, second = sides
        pairs = ((first, second), (second, first))
        is_pair = any(_ACID.search(a) and _PARTNER.search(b) for a, b in pairs) and "ate" not in first + second[:-9]
        return ALTERNATING if is_pair or (_CONJUGATED.search(first) and _CONJUGATED.search(second)) else kind
    if kind is None and (both := _SLASHED.fullmatch(text)):
        return None if _are_synonyms(both[1].strip(), both[2].strip()) else BLEND
    return kind or (SEVERAL if _COPOLYMER.match(text) else None)


def _are_synonyms(first: str, second: str) -> bool:
    """True for PEO and PEG, or for polystyrene and PS."""
    short, long = sorted((first, second), key=len)
    sides = {squash(side).upper().replace("GLYCOL", "OXIDE") for side in (first, second)}
    is_spelled_out = long[:4].lower() == "poly" != short[:4].lower() and abbreviates(short, long)
    return len(sides) == 1 or is_spelled_out or any(sides <= same for same in _SYNONYMS)


def _in_words(text: str) -> str | None:
    linked = {_LINKS[link.lower()] for link in _LINK.findall(text)}
    return next((kind for kind, word in _WORD.items() if kind in linked or word.search(text)), None)

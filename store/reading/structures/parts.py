"""Headers about one part of a polymer: "SMILES 2", "Monomer A", "mol% 1", "f_BA" or "Styrene (wt%)"."""

import re
from dataclasses import dataclass
from functools import lru_cache

from unipoly.library.monomers import find_monomers
from unipoly_store.reading.cells.text import plain_signs
from unipoly_store.reading.structures.shares import BASIS_WORD, stated_basis

UNIT, MONOMER, NAME, LENGTH = "unit", "monomer", "name", "length"
_STEPS = "diamine|dianhydride|diacid|diol|diisocyanate|bisphenol|dihalide|diester|dithiol"
_WORDS = {
    LENGTH: r"m[nw]|dpn?|length|k?g|k?da",
    MONOMER: rf"(co)?monomers?|mono?|{_STEPS}",
    UNIT: r"(big|p)?smiles?|smi|structure|repeat(ing)?|units?|ru|sru|cru|fragment",
    NAME: r"(co|ter)?poly(mer)?|components?|comp|block|segment|name|partner|abbreviation",
    "share": r"frac(tion)?s?|compos(ition)?s?|content|shares?|ratios?|proportions?|parts?|amounts?|incorporation",
    "percent": r"%|pct|percent(age)?",
    "feed": r"feed|fed|target|nominal|initial|theo(r|retical)?",
    "basis": r"mol(ar|es?)?|wt|weight|mass|vol(ume)?",
    "filler": r"in|of|the|by|blend|canonical|string|nmr|actual|found|measured|exp|final|incorporated|no",
}
_CLASSES = {name: re.compile(words) for name, words in _WORDS.items()}
_GLUED = re.compile(r"(p?smiles|monomer|polymer|frac(?:tion)?)([a-d])|(mole?|wt|weight|mass|vol)(frac\w*|pct|percent)")
_TOKEN = re.compile(r"\d+|%|φ|SMILES|[A-Z]{2,}(?![a-z])|[A-Z][a-z]*|[^\W\dA-Z_]+")
_ORDINALS = {"first": "1", "1st": "1", "second": "2", "2nd": "2", "third": "3", "3rd": "3"}
_ORDINAL = re.compile(rf"(?<![^\W_])({'|'.join(_ORDINALS)})(?![^\W_])", re.IGNORECASE)
_SYMBOLS = {"f": None, "x": None, "c": None, "r": None, "w": "wt", "φ": "vol", "phi": "vol", "m": None, "n": None}
_SYMBOL_BEFORE_NAME = re.compile(r"([fFxXwW])(?:[_ ]+|(?=\()|(?<=[fxw])(?=[A-Z]))")
_AROUND_NAME = re.compile(
    rf"%|(?<![^\W_])({_WORDS['share']}|{_WORDS['percent']}|{_WORDS['feed']}|(co)?monomer|units?|(co)?polymer"
    r"|in|of|the|by|blend|nmr|actual|found|measured|final|incorporated)(?![^\W_])",
    re.IGNORECASE,
)
_MOST_LABEL = 99
_LONGEST_HEADER = 120


@dataclass(frozen=True)
class Part:
    """What a header's words say. Whether the column holds structures or numbers is for its cells to show.

    ``label`` is the part's number, with A as 1. Step-growth monomers are numbered within their ``side``. ``names`` are
    the monomers or labels whose shares the column gives, in order. ``family`` is equal for "x1" and "x2".
    """

    label: int | None = None
    side: str = ""
    holds: str | None = None
    names: tuple[str, ...] = ()
    family: str = ""
    is_share: bool = False  # It may be one, as "c1" and "comp_0" may.
    is_sure: bool = False  # It can hardly be anything else.
    basis: str | None = None
    whole: float | None = None
    is_ratio: bool = False
    is_feed: bool = False


@lru_cache(maxsize=4096)
def read_part(header: str) -> Part | None:
    """The part that a header speaks of, or None. Names in it are not looked up."""
    if not 0 < len(header) <= _LONGEST_HEADER:
        return None
    text = plain_signs(header)
    return _labelled(text) or _named(text)


def _tokens(text: str) -> list[str]:
    text = _ORDINAL.sub(
        lambda found: _ORDINALS[found[0].lower()], re.sub(r"(?i)\b([wv])/\1\b|(?<=co)-(?=mon)", "", text)
    )
    words = [token if len(token) == 1 else token.lower() for token in _TOKEN.findall(text)]
    return [part for word in words for part in _unglued(word)]


def _unglued(word: str) -> list[str]:
    glued = _GLUED.fullmatch(word)
    return list(filter(None, glued.groups())) if glued else [word]


def _labelled(text: str) -> Part | None:
    tokens = _tokens(text)
    numbers = [token for token in tokens if token.isdecimal()]
    letters = [token for token in tokens if (len(token) == 1 and token.isalpha()) or token == "phi"]
    words = [token for token in tokens if token not in numbers and token not in letters]
    classes = [next((name for name, found in _CLASSES.items() if found.fullmatch(word)), None) for word in words]
    is_molar_mass = "basis" in classes and stated_basis(" ".join(words)) is None
    if None in classes or len(numbers) > 1 or not tokens or is_molar_mass:
        return None
    mark = numbers[0] if numbers else letters.pop() if letters and letters[-1].lower() in "abcde" else None
    symbol = letters[0].lower() if letters else None
    label = None if mark is None else int(mark) if numbers else "abcde".index(mark.lower()) + 1
    if len(letters) > 1 or (symbol is not None and symbol not in _SYMBOLS) or (label or 0) > _MOST_LABEL:
        return None
    side = next((word for word in words if re.fullmatch(rf"{_STEPS}|comonomer|partner", word)), "")
    holds = next(
        (name for name in (LENGTH, MONOMER, UNIT, NAME) if name in classes),
        {"m": MONOMER, "n": LENGTH}.get(symbol or ""),
    )
    basis = stated_basis(text) or (stated_basis(" ".join(words)) if words else None) or _SYMBOLS.get(symbol or "")
    measure = "share" in classes or "percent" in classes or ("/" in text and basis is not None)
    if basis == "wt" and not measure and symbol is None and "wt" not in words:
        basis = None  # "Weight 1" may be a weight in an average.
    is_share = measure or "basis" in classes or "comp" in words or symbol not in (None, "m", "r") or tokens == [mark]
    family = " ".join(token for token in tokens if token != mark and token != side)
    return Part(
        label=1 if side and label is None else label,
        side="comonomer" if side == "partner" else side,
        holds=holds,
        family=family,
        is_share=is_share and holds != LENGTH,
        is_sure=measure and holds != LENGTH,
        basis=basis,
        whole=100.0 if "percent" in classes else None,
        is_ratio=any(word.startswith(("ratio", "part", "amount")) for word in words),
        is_feed="feed" in classes,
    )


def _named(text: str) -> Part | None:
    """A share named after its monomer. With no word for a share, the header may still be a monomer's bare name."""
    symbol = _SYMBOL_BEFORE_NAME.match(text)
    rest = text[symbol.end() if symbol else 0 :].replace("_", " ")
    basis = stated_basis(rest) or (_SYMBOLS[symbol[1].lower()] if symbol else None)
    rest = BASIS_WORD.sub(" ", rest)
    words = " ".join(found[0].lower() for found in _AROUND_NAME.finditer(rest))
    name = re.sub(r"[(\[][\s,/.-]*[)\]]", " ", _AROUND_NAME.sub(" ", rest)).strip(" ,/:-")
    name = name[1:-1].strip(" ,") if re.fullmatch(r"[(\[][^()\[\]]*[)\]]", name) else name
    names = tuple(part.strip(" []") for part in re.split(r"[/:]", name))
    if not all(names):
        return None
    is_sure = bool(basis or symbol or _CLASSES["share"].search(words))
    return Part(
        names=names,
        family=f"{symbol[1] if symbol else ''} {basis or ''} {words}",
        is_share=True,
        is_sure=is_sure,
        basis=basis,
        whole=100.0 if _CLASSES["percent"].search(words) else None,
        is_ratio=bool(re.search("ratio|part|amount", words)),
        is_feed=bool(_CLASSES["feed"].search(words)),
    )


def named_monomers(part: Part | None) -> bool:
    """Whether a header gives shares under the names of known monomers."""
    return part is not None and bool(part.names) and all(find_monomers(name) for name in part.names)

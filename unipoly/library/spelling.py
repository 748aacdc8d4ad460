"""Keys under which the spellings of one chemical name are equal."""

import re
import unicodedata

_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ɛ": "epsilon", "ω": "omega"}
_DASHES = dict.fromkeys("‐‑‒–—−_", "-")
_LETTERS = str.maketrans({**_GREEK, **_DASHES})
_PUNCTUATION = re.compile(r"[-\s,.'\"`‘’′ʹ\u0301\u00ad\u200b()\[\]{}]")
_PREFIXES = {"t": "tert", "s": "sec", "i": "iso", "n": "", "o": "2", "m": "3", "p": "4"}
_PREFIXES |= {"ortho": "2", "meta": "3", "para": "4"}
_PREFIX = re.compile(
    r"\b(?:([tsin])[- ]?(?=(?:prop|but|pent|am|hex|hept|oct|non|dec|dodec|octadec)(?:yl|oxy))"
    r"|(?<![^ ])(?:([omp])[- ]|(ortho|meta|para)[- ]?)(?=[a-z]{4}))"
)
_STEREO = re.compile(r"[DLRSEZ, ]+\d*", re.IGNORECASE)


def _plain(text: str) -> str:
    return text if text.isascii() and "_" not in text else unicodedata.normalize("NFKC", text).translate(_LETTERS)


def squeeze(text: str) -> str:
    """Without spaces, hyphens, primes and brackets, and with Greek letters spelled out. A sign of rotation stays."""
    return _PUNCTUATION.sub("", _plain(text).replace("(-)", "minus"))


def fold(text: str) -> str:
    """``squeeze`` in lower case, with one form for "sulph" and "sulf", "t-" and "tert-", "p-" and "4-"."""
    text = _plain(text.lower()).replace("sulph", "sulf").removesuffix(" monomer")
    return squeeze(_PREFIX.sub(lambda match: _PREFIXES[match[1] or match[2] or match[3]], text))


def abbreviates(short: str, name: str) -> bool:
    """Whether ``short`` is made of letters of ``name``, in their order, and is no stereo or isotope descriptor."""
    letters = [letter for letter in fold(short) if letter.isalpha()]
    rest = iter(squeeze(name).lower())
    return len(letters) > 1 and not short.islower() and not _STEREO.fullmatch(short) and all(c in rest for c in letters)

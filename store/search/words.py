"""Match the words of a query in captions, whatever their ending, spelling or everyday synonym."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.search.structure_terms import is_structure_term

_MOST_WORDS = 32
STOP_WORDS = re.compile(
    r"an?|and|are|as|at|be|by|can|for|from|has|have|in|is|it|its|like|made|of|on|or|that|the|to|used?|which|with"
    r"|(?:polymer|plastic|material)s?"
)
_ENDING = re.compile(r"(?<=\w{4})(?:ations?|ities|ity|ated|ings?|ive|ics?|ies|ed|es|ly|ce|cy|s|e|y)$")
_SPELLINGS = (("ou?r", "ou?r"), ("(?:er|re?)$", "(?:er|r)"), ("i[sz]", "i[sz]"), ("sul(?:f|ph)", "sul(?:f|ph)"))
_LETTER = re.compile("|".join([*(f"({variants})" for variants, _ in _SPELLINGS), "."]))
_LONG_WORD = 10
_GLASS_TRANSITION = r"(?i)glass[ -]transition"  # Read as "Tg", so that it is no match for glass.
_DENIED_BY = r"\b(?:non[- ]|(?:not|no|never|without|free of|free from) (?:\w+ )?)"
_SYNONYMS = (
    "transparent, clear, colourless, see-through",
    "glass, glazing, window, windscreen",
    "rubber, elastomer, elastic, stretchy",
    "tyre, tire",
    "superglue, instant glue, instant adhesive",
    "adhesive, glue, sticky, tacky",
    "non-stick, nonstick, slippery, low friction, low-friction",
    "biodegradable, compostable, resorbable, degradable",
    "bio-based, biobased, renewable, bio-derived",
    "flame-retardant, flame-resistant, fireproof, fire-resistant, non-flammable, hard to burn",
    "heat-resistant, thermally stable, thermostable, high-temperature",
    "hydrophobic, water-repellent, waterproof",
    "water-soluble, hydrophilic",
    "insulating, insulator, dielectric",
    "stiff, rigid",
    "tough, shatterproof, impact-resistant, impact resistance",
    "armour, ballistic, bulletproof",
    "textile, fabric, clothing",
    "solar, photovoltaic",
    "light-emitting, OLED, electroluminescent",
    "polyamide, nylon",
    "silicone, siloxane",
    "fluorinated, fluoropolymer, perfluorinated",
    "medical, biomedical",
    "paint, lacquer, varnish",
    "ultraviolet, UV",
    "antifouling, stealth, non-fouling, resists protein adsorption",
    "carbon dioxide, CO2",
    "absorbent, superabsorbent, diaper, nappy",
    "crosslink, cross-link, curable, curing, cured, cure",
    "low-permittivity, low-k, low dielectric constant",
    "photoresist, lithography",
    "metathesis, ROMP",
    "self-healing, heals, healable",
    "electrode, cathode, anode",
    "microelectronics, chip, microchip",
    "thermoresponsive, temperature-responsive, thermosensitive",
    "antimicrobial, antibacterial, biocidal",
    "microporosity, microporous",
)


def _pattern(term: str) -> str:
    """A pattern for a term with any ending, in British or American spelling, and also after "poly".

    A short word must match whole. A long one may be parted, as "polyetherketone" is in "poly(ether ketone)". A
    chemical one may stand inside a name, as "silane" does in "alkoxysilane".
    """
    if not term.isascii():
        return term
    if len(term) <= 4:
        return rf"\b{term.removesuffix('s') if len(term) == 4 else term}s?\b"
    stem = term if term.endswith("ss") else _ENDING.sub("", term)
    letters = (
        _SPELLINGS[letter.lastindex - 1][1] if letter.lastindex else letter.group()
        for letter in _LETTER.finditer(re.sub("[- ]", "", stem))
    )
    joint = "[-( ]?" if len(term) >= _LONG_WORD or re.search("[- ]", term) else ""
    start = "" if len(term) > 5 and is_structure_term(term) else r"\b(?:poly)?"
    return rf"{start}{joint.join(letters)}" + (r"\b" if term.endswith("ss") else "")


def _bare(text: str) -> str:
    """The text without what ``_pattern`` lets vary in a term's first letters."""
    return re.sub("[-( usz]", "", text)


def _query_patterns(text: str) -> list[str]:
    """One pattern for each idea in a text: a group of synonyms, or else a single word."""
    text, patterns = re.sub(_GLASS_TRANSITION, "Tg", text).lower(), []
    for terms in (group.lower().split(", ") for group in _SYNONYMS):
        if not any(_bare(term[:3]) in _bare(text) for term in terms):  # Compiling every group would take 0.1 s.
            continue
        pattern = "|".join(map(_pattern, terms))
        text, found = re.subn(rf"(?:{pattern})\w*", " ", text)
        if found:
            patterns.append(pattern)
    words = (word for word in dict.fromkeys(re.findall(r"\w+", text)) if not STOP_WORDS.fullmatch(word))
    return [*patterns, *map(_pattern, words)][:_MOST_WORDS]


def word_scores(captions: pa.ChunkedArray, text: str) -> np.ndarray:
    """For each caption, the share of the text's words that it has, with rare words counting for more.

    The result is [captions], from 0 to 1: Σ w over the words found, divided by Σ w over all. A word that n of the N
    captions have weighs w = log(1 + N / max(n, 1)), an inverse document frequency (Spärck Jones, 1972).
    """
    captions = pc.replace_substring_regex(captions, _GLASS_TRANSITION, "Tg")
    scores, total = np.zeros(len(captions)), 0.0
    for pattern in _query_patterns(text):
        found = pc.match_substring_regex(captions, pattern, ignore_case=True).to_numpy()
        rarity = np.log1p(len(captions) / max(found.sum(), 1))
        scores += rarity * found
        total += rarity
    return scores / (total or 1.0)


def stances(captions: pa.ChunkedArray, term: str) -> tuple[np.ndarray, np.ndarray]:
    """Which captions affirm a term, and which deny it, as "non-toxic" and "low toxicity" deny "toxic".

    Both are bool [captions]. A caption affirms a term if it has all of its words outside a denial.
    """
    captions = pc.replace_substring_regex(captions, _GLASS_TRANSITION, "Tg")
    patterns = _query_patterns(term.replace(" ", "-")) or [_pattern(re.sub(r"\W", " ", term))]
    affirmed, denied = np.ones(len(captions), bool), np.ones(len(captions), bool)
    for pattern in patterns:
        denial = rf"{_DENIED_BY}(?:{pattern})|(?:{pattern})\w*[- ]free\b"
        if len(patterns) == 1:
            denial += (
                rf"|\b(?:low|lowers?|repels?|resists?|resistant to) (?:{pattern})|(?:{pattern})\w*-(?:resist|repel)"
            )
        rest = pc.replace_substring_regex(captions, f"(?i){denial}", " ")
        affirmed &= pc.match_substring_regex(rest, pattern, ignore_case=True).to_numpy()
        denied &= pc.not_equal(rest, captions).to_numpy()
    return affirmed, denied & ~affirmed

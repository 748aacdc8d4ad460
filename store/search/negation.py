"""Split a text query into what it asks for and what it rules out: "X-free", "non-X", "without X", "no X", "not X"."""

import re
from typing import NamedTuple

from unipoly_store.search.structure_terms import STRUCTURE_TERM
from unipoly_store.search.words import STOP_WORDS


class Query(NamedTuple):
    """The text without its negations, and the terms that they rule out: by structure, and by a caption's words."""

    wanted: str
    structures: tuple[str, ...] = ()
    words: tuple[str, ...] = ()


# Denials that name a quality of their own: the pattern, the quality, and the words that it rules out.
_OPPOSITES = (
    (r"(?:in)?flammable|combustible|burn(?:s|ing)?|catch(?:es)? fire", "non-flammable", ()),
    (r"stick(?:s|ing)?", "non-stick", ()),
    (r"polar", "non-polar", ()),
    (r"(?:semi-?)?crystall\w+", "amorphous", ("crystalline", "semicrystalline", "crystallise")),
    (r"conduct(?:s|ive|ing|or)?(?: electricity)?", "insulating", ("conduct", "semiconductor")),
    (r"colou?r(?:ed)?", "colourless", ("coloured", "amber")),
    (r"water[- ]soluble|(?:soluble|dissolves?|swells?) in water", "hydrophobic", ("hydrophilic",)),
    (r"(?:absorbs? |takes? up )?(?:water|moisture)(?: uptake| absorption)?", "low moisture uptake", ("hydrophilic",)),
)
_NAMES_WITH_NON = r"stick|flammable|polar|linear|wovens?|fouling|wetting|newtonian|covalent|isocyanate|solvent|volatile"
_NAMES_WITH_FREE = r"volumes?|radicals?|energy|energies|standing|flowing|surfaces?|chains?|space|of|from"
_CLAUSE_WORDS = r"but|not?|non|nor|without|free|when|while|yet|than|having|containing|lacking|except|excluding"
_WORD = rf"(?!(?:{STOP_WORDS.pattern}|{_CLAUSE_WORDS})(?![\w-]))\w+(?:-\w+)*"
_PART = (
    r"(?:[- ](?:side|backbone|main|groups?|rings?|atoms?|link(?:age)?s?|bonds?|units?|chains?|content|containing|based)"
    r"\b){0,3}"
)
_BEHAVIOUR = r"barrier|permea|resist|uptake|conduct|transport|exchange|release|opening|sensitiv"
_STRUCTURE = rf"(?:{STRUCTURE_TERM})\b{_PART}(?!-(?!free)\w| (?:{_BEHAVIOUR}))"
_KNOWN = rf"{_STRUCTURE}|(?:{'|'.join(each[0] for each in _OPPOSITES)})(?![\w-])"
_ADJECTIVE = rf"{_WORD}(?: (?:resistant|soluble|stable|based|retardant|repellent|permeable|emitting)\b)?"
_NOUNS = rf"{_WORD}(?: (?!{_KNOWN}){_WORD}){{0,2}}"
_FILLER = (
    r"(?:(?:an?|any|the|be|very|too|have|having|use[ds]?|using|contain(?:s|ing)?|made|based|for|from|in|of|on|pendant"
    r"|(?!poly\b)\w{3,}ly) ){0,6}"
)
_CUE = re.compile(r"(?i)\b(?:no|un\w+nated|without|free|lack|devoid|zero|never|neither|except|exclud|other than)|n't")
_LINK = r"(?: ?(?:[,;.]|\b(?:and|but|with|that|which|is|has|contains?|containing)\b) ?){1,6}"
_LOOSE_ENDS = re.compile(f"(?i)^{_LINK}|{_LINK}$")
_SEPARATOR = re.compile(r"-?,? (?:n?or|and) |-?, |-?/|- ")


def _list_of(unknown: str) -> str:
    """Terms joined by "or". Only structures are joined by "and" or commas: in "not brittle and clear" they part."""
    one = rf"{_FILLER}(?:{_KNOWN}|{unknown})"
    listed = rf"{_FILLER}{_STRUCTURE}(?=$|[,.;]| (?:and|n?or|in|for|but)\b)"
    return rf"{one}(?:(?:,? n?or |/){one}|(?:,? and |, ){listed})*"


def _negation() -> re.Pattern[str]:
    """Each form has one named group, the terms that it negates. Compiling is slow, so it waits for a cue."""
    shared_suffix = r"(?:\w+(?:-,? (?:and |or )?|-?/)|\w+(?:ine|gen|ur) (?:and|or) (?=\w+(?:ine|gen|ur)[- ]free)){0,6}"
    forms = (
        r"\b(?:(?:takes? up|absorbs?) )?"
        rf"(?:without|free[- ](?:of|from)|lack(?:s|ing)|devoid of|(?-i:[Nn]o)|no(?= {_STRUCTURE})|zero)[- ]"
        rf"(?!(?:more|less|longer|higher|lower|matter|shear)\b)(?P<nouns>{_list_of(_NOUNS)})",
        r"\b(?:(?:(?:do|does|is|are|will|must|should|can) ?)?not|\w+n't|never|neither|except|excluding|other than) "
        rf"(?!(?:only|just|more|less|necessarily)\b)(?P<adjectives>{_list_of(_ADJECTIVE)})",
        rf"\bnon[- ](?!(?:{_NAMES_WITH_NON})\b)(?P<prefixed>{_KNOWN}|{_ADJECTIVE})",
        rf"\b(?:non|un(?=\w+[ieo]nated))(?!(?:{_NAMES_WITH_NON})\b|yl|an)"
        rf"(?P<joined>{_KNOWN}|\w+(?:[ai]ble|ic|ive|ing|ed)\b)",
        rf"\b(?P<suffixed>{shared_suffix}(?:{_STRUCTURE}|(?!(?:{STOP_WORDS.pattern})\b)\w+))"
        rf"(?:-free\b(?![- ]volume)| free\b(?![- ](?:{_NAMES_WITH_FREE})\b))",
    )
    return re.compile("|".join(forms), re.IGNORECASE)


def read_query(text: str) -> Query:
    """A text with no negation is wanted as it stands.

    >>> read_query("clear fluorine-free polyimide, not brittle")
    Query(wanted='clear polyimide', structures=('fluorine',), words=('brittle',))
    """
    structures: list[str] = []
    words: list[str] = []

    def take(negation: re.Match[str]) -> str:
        qualities = []
        for listed in _SEPARATOR.split(negation[str(negation.lastgroup)].lower()):
            term = re.sub(f"^{_FILLER}", "", listed)
            opposite = next((each for each in _OPPOSITES if re.fullmatch(each[0], term)), None)
            if structure := re.fullmatch(rf"({STRUCTURE_TERM}){_PART}", term):
                structures.append(structure[1])
            elif opposite:
                qualities.append(opposite[1])
                words.extend(opposite[2])
            else:
                words.append(term)
        return f" {' '.join(qualities)} "

    plain = re.sub("[\u2010-\u2013]", "-", " ".join(text.split())).replace("\u2019", "'")
    wanted, negations = _negation().subn(take, plain) if _CUE.search(plain) else (text, 0)
    if not negations:
        return Query(text)
    wanted = _LOOSE_ENDS.sub("", " ".join(wanted.split()))
    return Query(wanted if re.search(r"\w", wanted) else "polymer", tuple(structures), tuple(words))

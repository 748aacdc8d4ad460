"""Taking a header apart into a name, a unit and conditions."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache

from unipoly_store.reading.cells.conditions import add_condition, split_conditions
from unipoly_store.reading.cells.logarithms import LOG_WORD, decades, is_bare_logarithm, log_name, split_logarithm
from unipoly_store.reading.cells.spellings import standard_spelling
from unipoly_store.reading.cells.text import plain_signs, snake_case, squash
from unipoly_store.reading.cells.units import conversion, is_unit
from unipoly_store.schemas.conditions import find_condition
from unipoly_store.schemas.properties import BUILTIN

_ALIASES = {squash(alias): name for name, entry in BUILTIN.items() for alias in (name, *entry.aliases)}
_BRACKETS = re.compile(r"[(\[{]((?:[^()\[\]{}]|[(\[](?:[^()\[\]]|\([^()]*\))*[)\]])*)[)\]}]")
_LOG = re.compile(  # The word stands alone, or is glued to a symbol as in logP, lnK and logσ.
    rf"(?<![^\W_])(?!log(?:ic|ist|g(?:ed|er|ing)|o\b|in\b|book|(?:arithmic)?[ _]?dec)){LOG_WORD}"
    r"(?:(?![^\W_])|(?<=log)(?=[^\W\d_])|(?<=log10)|(?<=(?-i:[lL][ng]))(?=(?-i:[A-Zα-ω])))",
    re.IGNORECASE,
)
_LOG_IN_NAME = re.compile(
    r"(?:^|_)(?:(?:minus|neg|negative)_?)?(?:natural_|decadic_|common_)?"
    r"(?:(?:ln|lg|log(?:arithm(?:ic)?)?(?:_?10|(?:_?base_?)?(?:10|2|e))?)(?:_(?:scaled?|transformed|units?))?(?:_of)?(?:_|$)"
    r"|log(?:10)?|^l[ng])"
)
# In brackets, these words change what the column is, so they join its name.
_NAME_WORDS = re.compile(
    r"min|max|std|sd|stdev|err(or)?|uncertainty|count|n|units?|(comp|est|cal|fit)\.?", re.IGNORECASE
)
# So do these. A computed value is never the measured property, so they also keep a name from being a built-in one.
_COMPUTED = re.compile(
    r"(?<![^\W_])(pred(ict(ed|ions?))?|calc(ulat(ed|ions?)|d)?|comput(ed|ation(al)?)|sim(ulat(ed|ions?))?|estimate[ds]?"
    r"|theo(r(y|etical)?)?|model(l?ed|l?ing|s)?|(aa|cg|ai|ne)?md|(td)?dft|(?-i:ML)|qspr|gnn|molecular[ _-]dynamics"
    r"|monte[ _-]carlo|ab[ _-]initio|in[ _-]silico|machine[ _-]learn(ing|ed)|group[ _-]contributions?|fox|gordon"
    r"|couchman|kwei|krevelen|bicerano|askadskii|synthia|opls|gaff2?|pcff|compass|dreiding|b3lyp|lammps|gromacs)(?![^\W_])",
    re.IGNORECASE,
)
_SYMBOL = re.compile(r"\w|[A-Za-zρ]{1,3}\d|ρv|M[nwvz]")
_DEFINING_CONDITIONS = frozenset({"atmosphere", "state", "point", "weight_loss"})
_MARKUP = re.compile(
    r"</?su[bp]>|_\{(?=\w+\})|(?<=_\{\w)\}|[$*†‡]+$|\$|(?<=[^\d\s])\.\d{1,2}$"
)  # The last is pandas's mark on a repeated header.
_FILLERS = re.compile(
    r"\b(mean|average|avg|median|values?|range|experiment(s|ally)?|meas|obs|actual|reported)\b", re.IGNORECASE
)
_SAFE_SUFFIX = re.compile(r"[kmg]pa|ev|barrer|%|pct|percent|(°|deg) ?[cf]|celsius|kelvin|kda|.+/.+", re.IGNORECASE)
TEMPERATURE_NAME = re.compile(r"t_?[a-z]{1,2}\d*|(?!delta_).*temp(erature)?|[lu]cst|hdt")
_POWER_OF_TEN = re.compile(r"10\^|1e[-+]?\d|[x×*] ?10|1000", re.IGNORECASE)
_LONGEST_HEADER = 200


@dataclass(frozen=True)
class Header:
    """``name`` is snake-cased, and a built-in property's own name if the header is one of its spellings.

    ``unit`` may be one that cannot be converted. ``log`` is 0, or the decades of the logarithm that the cells hold.
    Only a built-in property's name then loses the word: whether log_kow becomes kow is for ``values`` to settle.
    """

    name: str
    unit: str | None = None
    log: float = 0.0
    conditions: dict[str, str] = field(default_factory=dict)


@lru_cache(maxsize=4096)
def parse_header(header: str) -> Header:
    """Read spellings such as "Tg [°C]", "Td 5% (°C, N2)", "density_g_cm3" and "log10 resistivity / ohm cm"."""
    text = _MARKUP.sub("", plain_signs(header[:_LONGEST_HEADER].replace("<sup>", "^")))
    text = re.sub(r" ?(±|\+/-) ?(sd|std|sem?|err(or)?|σ)\b\.?", "", text, flags=re.IGNORECASE) or text
    text = re.sub(r"(?<=[\w)]) - (?=log|ln)", " ", text)  # A dash, and no minus sign.
    whole, word = _parse(text), _LOG.search(text)
    if word is None or split_logarithm(whole.unit or "")[0]:
        return whole
    before, after = text[: word.start()].rstrip(" _"), text[word.end() :].lstrip(" _")
    argument = _BRACKETS.match(after)
    if argument and not before and len(argument[1]) > 2 and is_unit(argument[1]):
        before = "value"
    if argument and (not before or not is_unit(argument[1])):
        after = f"{argument[1]} {after[argument.end() :]}"
    linear, log = _parse(" ".join(re.sub(r"[(\[] [)\]]", "", f"{before} {after}").split()).strip(",")), decades(word)
    if not linear.name:
        return whole
    if linear.name in (*BUILTIN, "value"):
        return replace(linear, log=log)
    is_named = not argument and linear_name(whole.name) == linear.name and log > 0
    return replace(linear, name=whole.name if is_named else logarithm_name(linear.name, log), log=log)


def computed_word(text: str) -> str | None:
    """The word that marks a header as one of computed values, snake-cased: "md" for "Tg (MD)"."""
    word = _COMPUTED.search(text)
    return snake_case(word[0]) if word else None


def linear_name(name: str) -> str:
    """The snake-cased name of a logarithm without that word: log10_conductivity gives conductivity."""
    linear = _LOG_IN_NAME.sub("_", name, count=1).strip("_") if _LOG.search(name) or name[:2] in ("ln", "lg") else ""
    return linear or name


def logarithm_name(name: str, log: float) -> str:
    """The name of a property whose values stay logarithms: log_kow, or minus_ln_k."""
    return f"{log_name(log).replace('-', 'minus_').removesuffix('10')}_{name}"


def _parse(text: str) -> Header:
    stem, unit = _split_suffix(text)
    parts = [part.strip() for group in _BRACKETS.findall(stem) for part in re.split(r";|,(?!\d)", group)]
    stem = _BRACKETS.sub(" ", stem).strip(" /")
    if unit is None:
        stem, unit = _split_suffix(stem)
    conditions: dict[str, str] = {}
    unknown = []
    for part in filter(None, parts):
        found, rest = split_conditions(re.sub(r"^(in|units?:) (?=\S)", "", part))
        if unit is not None and re.fullmatch("[1-9]", part):
            continue  # A footnote's mark.
        if _joins_name(part, stem):
            stem += f" {part}"
            continue
        if split_logarithm(part)[0] and is_unit(part):
            rest = part  # With its minus sign.
        if rest and is_unit(rest) and (unit is None or standard_spelling(unit) == standard_spelling(rest)):
            unit = rest
        elif part == "-" and unit is None:
            unit = ""
        elif rest and not _FILLERS.fullmatch(rest) and not re.fullmatch("[a-f]", rest):
            unknown.append(rest)
        for name, value in found.items():
            add_condition(conditions, name, value)
    if unit is None and unknown:
        unit = unknown.pop()
    return _named(stem, None if unit is None else standard_spelling(unit), conditions, unknown)


def _joins_name(part: str, stem: str) -> bool:
    """Whether words in brackets belong to the name: "(predicted)", "(log10)", or a symbol such as "(Tg)"."""
    if _NAME_WORDS.fullmatch(part):
        return part not in ("N", "cal") and not (part == "min" and re.search("time|life|period", stem, re.IGNORECASE))
    if _COMPUTED.search(part):
        return not is_unit(part)
    is_symbol = _SYMBOL.fullmatch(part) and not re.fullmatch("[a-f]", part) and not split_conditions(part)[0]
    return bool(is_bare_logarithm(part) or _builtin(part)[0] or (is_symbol and not is_unit(part)))


def _named(stem: str, unit: str | None, conditions: dict[str, str], remarks: list[str]) -> Header:
    """A built-in property takes remarks as conditions. In any other name they stay, as they may define it."""
    builtin, stated = _builtin(stem)
    if builtin is None:
        defining = [value for name, value in conditions.items() if name in _DEFINING_CONDITIONS]
        return Header(snake_case(" ".join([stem, *defining, *remarks])), unit, conditions=conditions)
    # A power of ten or a second unit bears on the values, so it must be understood as part of the unit, or be asked.
    scales = [remark for remark in remarks if is_unit(remark) or _POWER_OF_TEN.search(remark)]
    if scales:
        unit, remarks = " ".join([*scales, unit or ""]), [remark for remark in remarks if remark not in scales]
    for name, value in [*stated.items(), *(("note", remark) for remark in remarks)]:
        add_condition(conditions, name, value)
    return Header(builtin, unit, conditions=conditions)


def _builtin(stem: str) -> tuple[str | None, dict[str, str]]:
    """The built-in property that the words name, if any, and the conditions among them."""
    stem = re.sub(r"\b(t_?d)[ ,_-]*(5|10|1|2|20|50)(?![\d.]) ?%?(?! ?(wt|pct|per|°))", r"\1 \2% ", stem, flags=re.I)
    if _COMPUTED.search(stem):
        return None, {}
    conditions, rest = split_conditions(re.sub(r"\^\d\b", "", stem))  # That is a footnote's mark.
    key = squash(_FILLERS.sub("", rest))
    key = re.sub("temp(?!erature)", "temperature", re.sub("(?<=ity)rhov?$", "", key))
    if key == "tdmax":
        return "td", conditions | {"point": "max"}
    if key in _ALIASES:
        return _ALIASES[key], conditions
    # "Glass transition temperature Tg" names the property twice.
    twice = [name for alias, name in _ALIASES.items() if alias != name and key in (alias + name, name + alias)]
    return (twice[0] if twice else None), conditions


def _split_suffix(text: str) -> tuple[str, str | None]:
    """Split off a unit that follows the name without brackets, as in "Tg/K", "Tg, °C" and "modulus_mpa"."""
    for gap in re.finditer(r" ?[/,] ?| in |_in_|[ _-]|(?<=[a-z])(?=°)", text):
        stem, suffix = text[: gap.start()], text[gap.end() :]
        is_inside = not stem or len(re.findall(r"[(\[]", stem)) != len(re.findall(r"[)\]]", stem))
        ends_condition = gap[0] == " " and stem[-1:].isdigit() and re.fullmatch("%|°?[CK]", suffix)
        if is_inside or ends_condition or _BRACKETS.fullmatch(suffix):
            continue
        spellings = (re.sub("[_ ]per[_ ]", "/", suffix).replace("_", " "), suffix.replace("_", "/", 1))
        for unit in filter(is_unit, spellings):
            if _suits(stem, unit, marked=gap[0].strip(" _-") != ""):
                return stem, unit
    return text, None


def _suits(stem: str, unit: str, marked: bool) -> bool:
    """Whether a trailing word is this name's unit, and no subscript like the g of "T_g" or the min of "Cp_min"."""
    builtin, _ = _builtin(_COMPUTED.sub("", _LOG.sub("", _BRACKETS.sub(" ", stem))).strip(" _"))
    if builtin is not None:
        return conversion(unit, BUILTIN[builtin].unit or "") is not None
    condition = find_condition(snake_case(stem))
    if condition and condition.unit and len(stem) > 1 and conversion(unit, condition.unit):
        return True
    if _POWER_OF_TEN.search(unit):
        return False  # "σ × 10^4" may have been multiplied by the power, or be meant in units of it.
    if re.search(r"(\d|@| at)$", stem) and not re.fullmatch(r"t\w*\d", stem, re.IGNORECASE):
        return False
    if standard_spelling(unit) in ("K", "°C", "°F") and len(unit) == 1:
        return bool(TEMPERATURE_NAME.fullmatch(snake_case(stem))) or (marked and unit == "K")
    return bool(_SAFE_SUFFIX.fullmatch(unit)) or (marked and len(unit) > 2 and not _NAME_WORDS.fullmatch(unit))

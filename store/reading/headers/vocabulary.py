"""The usual headers of columns that are not properties."""

import re

from unipoly_store.reading.cells.text import squash
from unipoly_store.reading.headers.parsing import parse_header
from unipoly_store.schemas.conditions import find_condition

# Each pattern is matched against a header's name without spaces or underscores. The first match wins.
_ROLES = {
    "metadata": r"(chemical|molecular|empirical)?formula(weight)?|unnamed\d*|index|idx|row(no|number|id)?|no|nr|sno"
    r"|notes?|comments?|remarks?|description|inchi(key)?|bigsmiles"
    r"|(cv|test|k)?(fold|split)(random|monomer|scaffold|group|polymer|id|index|no)?\d*",
    "id": r"pid|id|uid|uuid|cas(no|number|rn)?|(polymer|sample|monomer|material|specimen|record|entry|compound)id"
    r"|(sample|specimen|batch|lot|entry|run|replicate|experiment|trial|compound|serial)(no|nr|number|code|name)?|code"
    r"|sn|s[lr]no|seq(no)?|item(no)?|number|num",
    "name": r"(polymer|material|common|trade|iupac|chemical|source|full|sourcebased)?name|polymer|material",
    "alias": r"(other|alternative|alternate|structure|structurebased|short|polymer)?names?|synonyms?|alias(es)?"
    r"|(polymer)?(abbreviations?|abbrev|abbr|acronym)",
    "class": r"(polymer|chemical|material)?(class(es)?|family|category)|polymertype",
    "caption": r"(poly|polymer)?captions?|text",
    "composition": r"(copolymer|blend|monomer|molar|feed|polymer)?composition|(copolymer|blend|comonomer)ratio"
    r"|comonomer(content|fraction)|(mole?|molar|weight|mass)fraction[ab12]?|fraction[ab12]",
    "type": r"(material|sample|copolymer|structure|chain|poly|blend|sequence)?(type|kind)|polymerkind|sequence"
    r"|(copolymer|polymer|chain)?(architecture|arrangement)|(is)?(copolymer|blend|homopolymer)"
    r"|comonomer(smiles|name)?",
    "synthesis": r"synthesis(reaction.*|method|route|procedures?|conditions?)?|monomers?[\dab]?(name|smiles)?[\dab]?"
    r"|(reaction|polymeri[sz]ation)(type|mechanism|conditions?|method|temp(erature)?|time|solvent)?|mechanism"
    r"|catalyst|initiator|processing(conditions?|method)?|diamine|dianhydride|diacid|diol",
    "condition": r"(test(ing)?|meas(urement|uring)?|ambient|annealing|anneal|cur(e|ing)|drying|sample|processing)?"
    r"(temp(erature)?|press(ure)?|methods?|conditions?|time|freq(uency)?|atmosphere|date)(units?)?|t|p|measuredat|technique|instrument"
    r"|standard|gas|(weight|mass|wt)loss|tacticity|grade|m[nwzv]|mwmn|dpn?|degreeofpolymeri[sz]ation|pdi|đ"
    r"|((number|weight|viscosity)average)?(molarmass|mol(ecular)?(weight|wt|mass))(m[nw])?|(poly)?dispersity(index)?"
    r"|(heating|cooling|scan|strain|shear)rate|(relative)?humidity|rh|solvent|(film|sample)?thickness|wavelength|ph"
    r"|supplier|manufacturer|operator|year|page|ref(erences?)?|doi|(data)?source|citation",
    "property": r"prop(erty)?(name|type)?|quantity|parameter|variable",
    "unit": r"(property|value|measurement)?units?|uom",
    "qualifier": r"(value)?(qualifier|relation|inequality)",
    "value": r"(property|measured|numeric|exp|experimental)?values?\d?|val|y|target|label|result|measurement",
}
_PATTERNS = {role: re.compile(pattern) for role, pattern in _ROLES.items()}
# These say where a value came from, or sum up its replicates. No value depends on them.
_PROVENANCE = re.compile(
    r"supplier|manufacturer|operator|instrument|year|page|\w*date|ref(erences?)?|doi|(data)?source|citation|origin|notes?"
    r"|min(imum)?|max(imum)?|range|count|n|numberof\w+|var(iance)?|std(dev)?|sd|stdev|standarddeviation|err(or)?"
    r"|uncertainty|sem?|\w+units?"
)
_ID_SUFFIX = re.compile(r"[\W_](?i:id|no|code)\.?$|[a-z]I[Dd]$|#$")
_MAIN_STRUCTURE = re.compile(
    r"(polymer|canonical|repeat(ing)?unit|ru|sru|cru)?p?smiles?(string|list|representation)?"
    r"|smi|repeat(ing)?unit|(polymer|chemical)?structure|sru|cru"
)


def usual_role(header: str) -> str | None:
    """The role that a header of this spelling usually has, or None if it may be a property."""
    key = parse_header(header).name.replace("_", "")
    for role, pattern in _PATTERNS.items():
        if pattern.fullmatch(key):
            return role
    return "id" if _ID_SUFFIX.search(header) else None


def is_provenance(key: str) -> bool:
    """Whether an entry among a value's conditions is a reference, a note or a statistic, and so not of its setting."""
    return bool(_PROVENANCE.fullmatch(key.replace("_", "")))


def structure_rank(header: str) -> int:
    """3 for a structure column's usual header, 2 for one that mentions SMILES, 1 for a weaker hint, else 0."""
    if len(header) > 60:
        return 0
    if _MAIN_STRUCTURE.fullmatch(parse_header(header).name.replace("_", "")):
        return 3
    key = squash(header)
    if "smiles" not in key:
        return int(key in ("candidate", "candidates", "polymers", "structures", "input", "query"))
    if (molecule := find_condition(parse_header(header).name)) and molecule.type == "molecule":
        return 0
    return 1 if re.search("monomer|solvent|big", key) else 2

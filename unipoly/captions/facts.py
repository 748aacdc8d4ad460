"""What a caption or a prompt may repeat of a file's facts."""

from unipoly.captions.scrub import without_figures
from unipoly.records import Facts

_LONGEST_FACT = 400  # Characters. Anything longer is a document, not a name or a synthesis note.


def _clean(text: str) -> str:
    cleaned = without_figures(text[:_LONGEST_FACT])
    return cleaned if any(character.isalpha() for character in cleaned) else ""


def safe_facts(facts: Facts) -> Facts:
    """The facts with every figure removed, and without those that were nothing but a figure."""
    names = dict.fromkeys(filter(None, map(_clean, facts.names)))
    synthesis = ((_clean(key.replace("_", " ")), _clean(value)) for key, value in facts.synthesis)
    return Facts(
        names=tuple(names),
        polymer_class=_clean(facts.polymer_class or "") or None,
        synthesis=tuple((key, value) for key, value in synthesis if value),
    )

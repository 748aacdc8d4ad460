"""The names that a condition may use, what each stands for, and why one cannot be used."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import groupby

from unipoly.errors import UnipolyError
from unipoly_store.schemas.conditions import CONDITIONS
from unipoly_store.schemas.properties import Property
from unipoly_store.views.wide import POLYMER_COLUMNS, predicted_names

POLYMER, MEASURED, PREDICTED, DESCRIPTOR = "polymer", "measured", "predicted", "descriptors"
MEASUREMENT, CONDITION, RESULT, OWN = "measurement", "conditions", "result", "your columns"

MEASUREMENT_COLUMNS = (
    *("property", "value", "unit", "qualifier", "error", "conditions", "raw", "raw_unit"),
    *("source", "sources", "source_row", "sheet", "measurement_id"),
)
RESULT_COLUMNS = ("lower", "upper", "in_domain", "head", "input", "reason")
_MOST_LISTED = 12


@dataclass(frozen=True)
class Meaning:
    """What a name stands for. A number is of the property or condition ``subject``, in ``unit``.

    The unit of ``value`` depends on the row's ``property``, which is one of ``by_property``.
    """

    group: str
    subject: str = ""
    unit: str | None = None
    is_text: bool = False
    by_property: tuple[Property, ...] = ()


@dataclass
class Vocabulary:
    """The names of one command, in lower case, and for others the reason why they do not apply."""

    names: dict[str, Meaning] = field(default_factory=dict)
    absent: dict[str, str] = field(default_factory=dict)

    def add(self, names: Mapping[str, Meaning]) -> None:
        """A name keeps the first meaning that it gets."""
        self.names |= {name: meaning for name, meaning in names.items() if name not in self.names}

    def rule_out(self, names: Iterable[str], reason: str) -> None:
        self.absent = dict.fromkeys(names, reason) | self.absent

    def among(self, words: Iterable[str], *groups: str) -> list[str]:
        """Those of the words that are names in these groups."""
        return sorted(word for word in words if word in self.names and self.names[word].group in groups)

    def unknown(self, name: str) -> UnipolyError:
        """Why a name cannot be used, and which can."""
        if reason := self.absent.get(name.lower()):
            cause = f"'{name}' does not apply here: {reason}."
        else:
            close = get_close_matches(name.lower(), self.names, n=2)
            cause = f"There is no '{name}'." + (f" Did you mean {' or '.join(close)}?" if close else "")
        lists = []
        for group, entries in groupby(self.names.items(), lambda entry: entry[1].group):
            names = [each if each.isidentifier() else f'"{each}"' for each, _ in entries]
            names = [each for each in names if not each.endswith("_varies_with")]
            more = f" and {len(names) - _MOST_LISTED} more" if names[_MOST_LISTED:] else ""
            lists += [f"{group}: {', '.join(names[:_MOST_LISTED])}{more}"] if names else []
        return UnipolyError(f"--where failed. {cause} The names here are these. {'; '.join(lists)}.")


def polymer_names() -> dict[str, Meaning]:
    return dict.fromkeys(("polymer_id", "smiles", "name", *POLYMER_COLUMNS), Meaning(POLYMER))


def measured_names(columns: Mapping[str, Property]) -> dict[str, Meaning]:
    """For each property's column: its median, and the conditions that it varies with."""
    medians = {name: Meaning(MEASURED, entry.name, entry.unit) for name, entry in columns.items()}
    return medians | {f"{name}_varies_with": Meaning(MEASURED) for name in columns}


def prediction_names(properties: Iterable[Property]) -> dict[str, Meaning]:
    return {
        name: Meaning(PREDICTED) if part == "in_domain" else Meaning(PREDICTED, entry.name, entry.unit)
        for entry in properties
        for part, name in predicted_names(entry.name).items()
    }


def measurement_names(properties: Sequence[Property]) -> dict[str, Meaning]:
    valued = {name: Meaning(MEASUREMENT, name, by_property=tuple(properties)) for name in ("value", "error")}
    return dict.fromkeys(MEASUREMENT_COLUMNS, Meaning(MEASUREMENT)) | valued


def condition_names() -> dict[str, Meaning]:
    """The conditions that every store knows."""
    return {name: Meaning(CONDITION, name, each.unit, each.type != "number") for name, each in CONDITIONS.items()}

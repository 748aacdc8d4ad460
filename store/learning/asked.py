"""The conditions under which predictions are asked for: from ``--at``, and from each candidate's own row."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.labels.conditions import Variable
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.conditions import Value, as_columns, condition_of, holds, in_words, values_in
from unipoly_store.learning.variables import condition_name
from unipoly_store.schemas.differences import ZERO_CELSIUS
from unipoly_store.schemas.settings import ConditionValue, Setting

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Needs:
    """The conditions that one property's model reads. ``optional`` are the second molecules that it can do without."""

    property: str
    variables: tuple[Variable, ...]
    typical: Mapping[str, Value]
    optional: Sequence[str]

    def read(self, candidates: Sequence[Candidate]) -> tuple[dict[str, np.ndarray], list[str] | None]:
        """``Inputs.conditions`` for these candidates, and the same in words."""
        if not self.variables:
            return {}, None
        stated = {setting: values_in(setting, self.variables) for setting in {each.setting for each in candidates}}
        rows = [stated[candidate.setting] for candidate in candidates]
        words = {row: in_words(row, self.variables, self.typical) for row in set(rows)}
        return as_columns(rows, self.variables), [words[row] for row in rows]

    def used(self, candidate: Candidate) -> tuple[Value, ...]:
        """A candidate's value of each variable: its own, or else the typical one."""
        stated = zip(self.variables, values_in(candidate.setting, self.variables), strict=True)
        return tuple(self.typical.get(variable.name) if value is None else value for variable, value in stated)


class Asked:
    """Completes each candidate's own conditions by ``at``, and checks them against what the models read."""

    def __init__(self, at: Mapping[str, str | float], needs: Sequence[Needs]) -> None:
        self._needs = needs
        self._variables = [variable for need in needs for variable in need.variables]
        self._read = list(dict.fromkeys(map(condition_of, self._variables)))
        self._at = {condition_name(name): self._value(name, str(text).strip()) for name, text in at.items()}
        self._unused: set[str] = set()
        self.has_started = False

    def __call__(self, chunk: Sequence[Candidate]) -> list[Candidate]:
        """The candidates with their whole settings. One whose conditions cannot be used gets its reason."""
        if not self._variables:
            return list(chunk)
        own = {each.name for candidate in chunk for each in candidate.setting}
        if not self.has_started:
            self._require_molecules(own | self._at.keys())
        if unused := sorted(own - set(self._read) - self._unused):
            logger.warning("The predictions do not depend on %s, which no head learned from.", ", ".join(unused))
        self.has_started, self._unused = True, self._unused | set(unused)
        whole = {setting: self._completed(setting) for setting in {candidate.setting for candidate in chunk}}
        faults = {setting: self._fault(completed) for setting, completed in whole.items()}
        return [replace(one, setting=whole[one.setting], reason=one.reason or faults[one.setting]) for one in chunk]

    def _completed(self, setting: Setting) -> Setting:
        stated = self._at | {each.name: each for each in setting}
        return tuple(each for each in stated.values() if each and each.name in self._read)

    def _fault(self, setting: Sequence[ConditionValue]) -> str | None:
        for need in self._needs:
            for each in setting:
                same = [variable for variable in need.variables if condition_of(variable) == each.name]
                if same and not any(holds(variable, each) for variable in same):
                    wanted = "a name" if same[0].type != "number" else f"a number in {same[0].unit or 'no unit'}"
                    return f"The head for {need.property} reads {each.name} as {wanted}. Give it so."
            for name in (each.name for each in need.variables if each.type == "molecule"):
                if name not in (*need.optional, *(each.name for each in setting)):
                    return f"{need.property} depends on the {name}, and none is given."
        return None

    def _require_molecules(self, given: set[str]) -> None:
        for need in self._needs:
            for name in (each.name for each in need.variables if each.type == "molecule" and each.name not in given):
                without = f", or --at {name}=none" if name in need.optional else ""
                raise UnipolyError(
                    f"{need.property} depends on the {name}. Give --at {name}=NAME or its SMILES{without}."
                )

    def _value(self, name: str, text: str) -> ConditionValue | None:
        """A bare number is in the stored unit, unless it is more like the training temperatures in °C."""
        from unipoly_store.reading.conditions.typed import read_condition

        name = condition_name(name)
        if name not in self._read:
            fix = f"They read {', '.join(self._read)}." if self._read else "Train on data in which it varies."
            raise UnipolyError(f"No head that is used here learned from the condition '{name}'. {fix}")
        variable = next(each for each in self._variables if condition_of(each) == name)
        value = read_condition(name, text)
        if value.number is None and value.text is None:
            return None
        if value.number is None or value.unit is not None:
            return value
        typical = next(need.typical[variable.name] for need in self._needs if variable in need.variables)
        if variable.unit == "K" and isinstance(typical, float) and value.number < typical - ZERO_CELSIUS / 2:
            raise UnipolyError(f"--at {name}={text} has no unit. Write {name}={text}C or {name}={text}K.")
        return value._replace(unit=variable.unit)

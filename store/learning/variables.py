"""Choosing the conditions that a model learns from."""

import logging
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.labels.conditions import Variable
from unipoly.support.names import listed
from unipoly_store.learning.conditions import Value, condition_of, values_in
from unipoly_store.learning.labels import Labels, chosen_measurements
from unipoly_store.schemas.conditions import CONDITIONS, find_condition
from unipoly_store.schemas.properties import Property
from unipoly_store.schemas.settings import Setting, decode_setting
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import matrix
from unipoly_store.views.connection import connect

logger = logging.getLogger(__name__)

Choice = str | Sequence[str] | None
"""``auto``, ``none``, or names in a list or separated by commas. None is ``auto``."""

_OF_THE_CHAIN = ("mn", "mw", "molar_mass", "dp", "dispersity", "tacticity")
_FEWEST_TO_JUDGE = 50
_MOSTLY_FIXED, _MOSTLY_EXPLAINED = 0.95, 0.5


def choose_variables(
    state: State, entries: Sequence[Property], where: str | None, choice: Choice
) -> tuple[Variable, ...]:
    """The conditions that were named, or with ``auto`` those that vary among the chosen measurements."""
    names = [name.lower() for name in listed(choice)] or ["auto"]
    if names == ["none"]:
        return ()
    rows: list[tuple[str, Setting]] = []
    for entry in entries:
        with chosen_measurements(state, entry, where) as connection:
            query = "SELECT setting, list(DISTINCT polymer_id) FROM chosen GROUP BY 1 ORDER BY 1"
            found = [(decode_setting(text), ids) for text, ids in connection.sql(query).fetchall()]
        rows += [(polymer_id, setting) for setting, ids in found for polymer_id in ids]
    stated = _stated_variables([setting for _, setting in rows])
    if names != ["auto"]:
        return _named(stated, names)
    chosen = []
    for variable in stated:
        values = [(polymer_id, values_in(setting, [variable])[0]) for polymer_id, setting in rows]
        if _varies(variable, [value for _, value in values]) and not _follows_structure(state, variable, values):
            chosen.append(variable)
    return tuple(chosen)


def condition_name(text: str) -> str:
    """The name under which a condition is stored, for any of its spellings."""
    name = "_".join(text.lower().replace("-", " ").split())
    entry = find_condition(name)
    return entry.name if entry else name


def _stated_variables(settings: Sequence[Setting]) -> list[Variable]:
    """A variable for each condition and each unit that it comes in. The commonest has the plain name."""
    kinds = Counter((each.name, each.text is None, each.unit) for setting in settings for each in setting)
    variables: dict[str, Variable] = {}
    for (name, is_number, unit), _ in sorted(kinds.items(), key=lambda item: (item[0][0], -item[1])):
        entry = CONDITIONS.get(name)
        label = name if name not in variables else f"{name} ({(unit or 'no unit') if is_number else 'text'})"
        if is_number:
            variables[label] = Variable(label, "number", unit, entry.forms if entry else ("linear",))
        else:
            variables[label] = Variable(label, "molecule" if entry and entry.type == "molecule" else "category")
    return list(variables.values())


def _named(stated: Sequence[Variable], names: Sequence[str]) -> tuple[Variable, ...]:
    wanted, offered = set(map(condition_name, names)), list(dict.fromkeys(map(condition_of, stated)))
    if unknown := sorted(wanted - set(offered)):
        fix = f"They have {', '.join(offered)}." if offered else "They have none, so leave out --conditions."
        raise UnipolyError(f"These measurements have no condition '{unknown[0]}'. {fix}")
    return tuple(variable for variable in stated if condition_of(variable) in wanted)


def _varies(variable: Variable, values: Sequence[Value]) -> bool:
    """Having no second molecule is a state. A text that never recurs is a label, and teaches nothing."""
    stated = [value for value in values if value is not None or variable.type == "molecule"]
    distinct = len(set(stated))
    return distinct > 1 and (variable.type != "category" or distinct < len(stated))


def _follows_structure(state: State, variable: Variable, values: Sequence[tuple[str, Value]]) -> bool:
    """Whether a fact about the chain is one for each polymer, and is told by its repeat unit.

    A simulation of a fixed number of atoms has such an Mn. A head would lean on it, and a candidate has none. The test
    is the leave-one-out R² of a ridge regression on the descriptors, and reads no label.
    """
    by_polymer: dict[str, set[Value]] = defaultdict(set)
    for polymer_id, value in values:
        if value is not None or variable.type != "number":
            by_polymer[polymer_id].add(value)
    fixed = {polymer_id: next(iter(each)) for polymer_id, each in sorted(by_polymer.items()) if len(each) == 1}
    if variable.name not in _OF_THE_CHAIN or len(fixed) < max(_FEWEST_TO_JUDGE, _MOSTLY_FIXED * len(by_polymer)):
        return False
    from scipy.stats import rankdata
    from sklearn.linear_model import RidgeCV
    from sklearn.preprocessing import scale

    ids, held = list(fixed)[:2000], list(fixed.values())[:2000]
    commonest = Counter(held).most_common(1)[0][0]
    target = rankdata(held) if variable.type == "number" else np.array([each == commonest for each in held], float)
    table = scale(matrix(state.rows("embeddings", ids, ["descriptors"])[0]).astype(float))
    explained = 1 + RidgeCV(np.logspace(0, 4, 5)).fit(table, target).best_score_ / (target.var() or np.inf)
    if explained > _MOSTLY_EXPLAINED:
        logger.info(
            "%s is not learned from, since it follows from the structure. --conditions can name it.", variable.name
        )
    return explained > _MOSTLY_EXPLAINED


def describe_labels(state: State, labels: Labels) -> None:
    """Say which conditions are learned from, and which values are left out."""
    name = labels.target.name
    if labels.variables:
        names = ", ".join(dict.fromkeys(map(condition_of, labels.variables)))
        sizes = f"{len(labels.ids):,} rows of {len(set(labels.ids)):,} polymers"
        logger.info("Learning %s with the conditions %s: %s.", name, names, sizes)
    with connect(state, "property_stats", "components") as connection:
        query = """SELECT count(DISTINCT polymer_id) FROM stored_reports SEMI JOIN
                   (FROM stored_components WHERE mass_fraction IS NULL) USING (polymer_id) WHERE property = ?"""
        ((unknown,),) = connection.execute(query, [name]).fetchall()
    if unknown:
        logger.warning("%s copolymers with %s are left out, since their shares are unknown.", f"{unknown:,}", name)

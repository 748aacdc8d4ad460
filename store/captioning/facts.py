"""The facts about stored polymers that captions are written from."""

import re
from collections.abc import Iterator, Sequence

from unipoly.records import Facts
from unipoly.support.batching import batched
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect
from unipoly_store.views.facts import FACT_COLUMNS, as_facts

_BATCH = 20_000
_NUMBER = re.compile(r"(?<![A-Za-z\d.,])\d+(?:[.,]\d+)?(?![A-Za-z\d'′]|[.,]\d|-[A-Za-z])")

_FACTS = f"""
SELECT polymer_id, if(contains(key, ' + '), key, smiles), names, polymer_class, synthesis FROM stored_polymers
LEFT JOIN (SELECT polymer_id, {FACT_COLUMNS} FROM stored_entries GROUP BY polymer_id) USING (polymer_id)
ORDER BY polymer_id
"""


def stored_facts(state: State, ids: Sequence[str]) -> Iterator[tuple[str, str, Facts]]:
    """The id, SMILES and facts of each polymer, as ingest would gather them from all its sources."""
    for batch in batched(ids, _BATCH):
        with connect(state, "polymers", ids=batch) as connection:
            rows = connection.execute(_FACTS).fetchall()
        for polymer_id, smiles, *facts in rows:
            yield polymer_id, smiles, as_facts(*facts)


def facts_to_send(state: State, ids: Sequence[str]) -> Iterator[tuple[str, str, Facts]]:
    """As ``stored_facts``, less any number that equals one of the polymer's measurements as typed.

    The prompt drops whatever looks like a figure. Only the store can tell that the 95 in "PS-95" is its Tg.
    """
    measured: dict[str, set[str]] = {}
    for row in state.table("reports", ["polymer_id", "raw"], ids=ids).to_pylist():
        measured.setdefault(row["polymer_id"], set()).update(re.findall(r"\d+(?:[.,]\d+)?", row["raw"]))
    for polymer_id, smiles, facts in stored_facts(state, ids):
        yield polymer_id, smiles, _without_numbers(facts, measured.get(polymer_id, set()))


def _without_numbers(facts: Facts, numbers: set[str]) -> Facts:
    def clean(text: str) -> str:
        return _NUMBER.sub(lambda match: "" if match.group() in numbers else match.group(), text).strip(" -_")

    return Facts(
        tuple(map(clean, facts.names)),
        facts.polymer_class and clean(facts.polymer_class),
        tuple((key, clean(value)) for key, value in facts.synthesis),
    )

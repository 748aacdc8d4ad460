"""Finding the stored polymers that a user means: one by its structure, id or name, or all that hold a unit."""

from collections.abc import Sequence

import pyarrow.compute as pc

from unipoly.chem.notations.registry import read_polymer
from unipoly.errors import UnipolyError
from unipoly_store.reading.structures.recognition import looks_like_repeat_unit
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect


def find_polymer(state: State, text: str) -> str:
    """The id of the one stored polymer with this structure, id or name."""
    text = state.catalog.aliases.get(text.strip(), text)
    if "*" in text or looks_like_repeat_unit(text.strip()):
        found = list(find_ids(state, [read_polymer(text).key]).values())
        if not found:
            raise UnipolyError(f"'{text}' is not in the store. 'search --smiles' finds the nearest polymers.")
        return found[0]
    if state.table("polymers", ["polymer_id"], ids=[text]).num_rows:
        return text
    with connect(state, "entries") as connection:
        named = connection.execute(
            """SELECT polymer_id, min(spelling) FROM entries
               WHERE list_contains([lower(name) FOR name IN names], lower(?)) GROUP BY 1 ORDER BY 2""",
            [text.strip()],
        ).fetchall()
    if not named:
        raise UnipolyError(f"No stored polymer is called '{text}'. 'search --name' finds near matches.")
    if len(named) > 1:
        options = ", ".join(f"{spelling} ({polymer_id})" for polymer_id, spelling in named[:5])
        raise UnipolyError(f"{len(named)} structures are called '{text}': {options}. Give the SMILES or the id.")
    return named[0][0]


def read_unit(text: str) -> str:
    """The canonical repeat unit that a SMILES names, or that a monomer's name or SMILES gives."""
    if "*" not in text and not looks_like_repeat_unit(text.strip()):
        from unipoly.chem.polymerisation.reactions import polymerise
        from unipoly.library.monomers import read_monomer

        text = polymerise([read_monomer(text).smiles])[0].unit
    if len(components := read_polymer(text).components) > 1:
        raise UnipolyError(f"'{text}' has several units. Give each one on its own.")
    return components[0].smiles


def holding_units(state: State, texts: Sequence[str]) -> set[str]:
    """The ids of the polymers that have all of these units: as a homopolymer, in a copolymer or in a blend."""
    components, holders = state.table("components", ["polymer_id", "smiles"]), []
    for unit in map(read_unit, texts):
        mixtures = components.filter(pc.field("smiles") == unit)["polymer_id"].to_pylist()
        holders.append({*mixtures, *find_ids(state, [unit]).values()})
    return set.intersection(*holders)

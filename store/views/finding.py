"""Finding the one stored polymer that a user means."""

from unipoly.chem.identity import canonical_smiles
from unipoly.errors import UnipolyError
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect


def find_polymer(state: State, text: str) -> str:
    """The id of the one stored polymer with this structure, id or name."""
    if "*" in text:
        found = list(find_ids(state, [canonical_smiles(text)]).values())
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

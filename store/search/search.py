"""Similarity search: a ranking, narrowed by conditions, with names and properties."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Unpack

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.chem.polymer import compose
from unipoly.errors import StructureError, UnipolyError
from unipoly.library.polymers import known_polymer
from unipoly.models.modalities import MODALITIES
from unipoly_store.overview.finding import holding_units
from unipoly_store.overview.wide import details, matching_ids, shown_columns
from unipoly_store.reading.formats.frames import Data, Tabular, texts_or_file
from unipoly_store.reading.listing import ReadingOptions, listed_rows
from unipoly_store.reading.rows import Row
from unipoly_store.schemas.tables import VECTOR_COLUMNS
from unipoly_store.search.exact import Hits
from unipoly_store.search.nearest import nearest
from unipoly_store.search.notebook import draw_hits_in_notebook
from unipoly_store.storage.database import Database
from unipoly_store.storage.lookup import known_spellings
from unipoly_store.storage.state import State
from unipoly_store.vectors.compute import vectors_for
from unipoly_store.vectors.rows import matrix

_COLUMN_OF = (
    {name: name for name in VECTOR_COLUMNS} | {name: f"{name}_vec" for name in MODALITIES} | {"tanimoto": "bits"}
)

Ranker = Callable[[int, pa.Array | None], list[Hits]]
"""Given ``k`` and the allowed ids (None: all), the hits for each query."""


def search(
    store: Database,
    smiles: str | Sequence[str] | Tabular | None = None,
    *,
    name: str | None = None,
    text: str | None = None,
    file: Data | None = None,
    k: int = 10,
    by: str = "fused",
    where: str | None = None,
    contains: str | None = None,
    has_unit: str | Sequence[str] | None = None,
    show: Sequence[str] | None = None,
    device: str = "auto",
    **reading: Unpack[ReadingOptions],
) -> pa.Table:
    """The ``k`` stored polymers that best match a structure (stored or new), a name or a free text.

    Structures are compared ``by`` "fused", "fused_structure", one modality or "tanimoto". ``where`` is an SQL
    condition, ``contains`` a SMARTS pattern, and ``has_unit`` repeat units or monomers that a hit must hold.
    These apply before ranking, and can stand alone. ``show`` picks the columns that follow ``rank, polymer_id, smiles,
    name, similarity``. A search by ``name`` has ``match`` in place of ``similarity``. Where a hit has no name and the
    model-compiled library knows it, a column ``library_name`` follows the score.

    For a list of structures, or a ``file`` or a pandas or Arrow table of them, ``input`` comes first, and one that
    cannot be read gives a single row with a ``reason``.

    >>> store.search("*CC(*)c1ccccc1", where="tg > 380", show=["tg", "formula"])
    """
    queries = sum(query is not None for query in (smiles, name, text, file))
    if queries > 1 or not (queries or where or contains or has_unit):
        raise UnipolyError("Give one of --smiles, --name, --text and --file, or a --where, --contains or --has-unit.")
    if k < 1:
        raise UnipolyError(f"-k is {k}. Ask for at least one result.")
    if (column := _COLUMN_OF.get(by.lower())) is None:
        raise UnipolyError(f"Cannot search by '{by}'. Use fused, fused_structure, {', '.join(MODALITIES)} or tanimoto.")
    smiles, file = texts_or_file(smiles, file)
    draw_hits_in_notebook()
    state = store.read()
    shown = shown_columns(state, show)
    allowed = matching_ids(state, where) if where else None
    if has_unit:
        holders = pa.array(
            sorted(holding_units(state, [has_unit] if isinstance(has_unit, str) else has_unit)), pa.string()
        )
        allowed = holders if allowed is None else allowed.filter(pc.is_in(allowed, holders))

    def run(ranker: Ranker) -> list[Hits]:
        return _containing(state, ranker, k, allowed, contains) if contains else ranker(k, allowed)

    if isinstance(smiles, str):
        ranker, (reason,) = _structure_ranker(state, [Row(1, smiles)], column, device)
        if reason:
            raise UnipolyError(reason)
        return _table(state, run(ranker), shown)
    if file is not None:
        inputs = list(listed_rows(file, **reading))
    elif smiles is not None:
        inputs = [Row(1, text) for text in smiles]
    else:
        ranker = _other_ranker(state, name, text, device)
        return _table(state, run(ranker), shown, "similarity" if name is None else "match")
    ranker, reasons = _structure_ranker(state, inputs, column, device)
    return _batch_table(state, [row.structure for row in inputs], reasons, run(ranker), shown)


def _structure_ranker(state: State, inputs: Sequence[Row], column: str, device: str) -> tuple[Ranker, list[str | None]]:
    """A ranker for the usable inputs, and for each input the reason why it is not, if any."""
    reasons: list[str | None] = [None] * len(inputs)
    known, canonicals = known_spellings(state, [row.structure for row in inputs]), {}
    for place, row in enumerate(inputs):
        try:
            canonicals[place] = (not row.set_aside and known.get(row.structure)) or compose(row.stated()).key
        except StructureError as error:
            reasons[place] = str(error)
    rows = vectors_for(state, list(canonicals.values()), [column], device=device)
    for place, present in zip(canonicals, rows[column].is_valid().to_pylist(), strict=True):
        if not present:
            reasons[place] = f"No conformer could be made for {canonicals[place]}. Search by another modality."
    rows = rows.filter(rows[column].is_valid())

    def rank(k: int, allowed: pa.Array | None) -> list[Hits]:
        found = nearest(state, column, matrix(rows[column]), k, allowed)
        return [_itself_first(*pair, allowed) for pair in zip(found, rows["polymer_id"].to_pylist(), strict=True)]

    return rank, reasons


def _itself_first(hits: Hits, own_id: str | None, allowed: pa.Array | None) -> Hits:
    """A stored query leads its results, even where others tie with it."""
    if own_id is None or (own_id not in hits.ids and allowed is not None and pc.index(allowed, own_id).as_py() < 0):
        return hits
    others = [pair for pair in zip(*hits, strict=True) if pair[0] != own_id][: max(len(hits.ids) - 1, 0)]
    return Hits([own_id, *(other for other, _ in others)], [1.0, *(min(score, 1.0) for _, score in others)])


def _other_ranker(state: State, name: str | None, text: str | None, device: str) -> Ranker:
    one: Callable[[int, pa.Array | None], Hits]
    if name is not None:
        from unipoly_store.search.names import rank_by_name

        one = partial(rank_by_name, state, name)
    elif text is not None:
        from unipoly_store.search.text import rank_by_text

        one = partial(rank_by_text, state, text, device=device)
    else:
        one = partial(_in_stored_order, state)
    return lambda k, allowed: [one(k, allowed)]


def _in_stored_order(state: State, k: int, allowed: pa.Array | None) -> Hits:
    ids = state.table("polymers", ["polymer_id"])[0]
    first = (ids if allowed is None else ids.filter(pc.is_in(ids, allowed)))[:k].to_pylist()
    return Hits(first, [1.0] * len(first))


def _containing(state: State, ranker: Ranker, k: int, allowed: pa.Array | None, smarts: str) -> list[Hits]:
    """Walk down the rankings until each has ``k`` matches. Matching every polymer first would be far slower."""
    from unipoly.chem.substructure import matcher

    matches = matcher(smarts)
    verdicts: dict[str, bool] = {}
    depth = 4 * k
    while True:
        rankings = ranker(depth, allowed)
        unseen = {polymer_id for hits in rankings for polymer_id in hits.ids} - verdicts.keys()
        rows = state.table("polymers", ["polymer_id", "smiles"], ids=unseen).to_pylist()
        verdicts |= {row["polymer_id"]: matches(row["smiles"]) for row in rows}
        kept = [[pair for pair in zip(*hits, strict=True) if verdicts[pair[0]]][:k] for hits in rankings]
        if all(len(pairs) == k or len(hits.ids) < depth for pairs, hits in zip(kept, rankings, strict=True)):
            return [Hits([pair[0] for pair in pairs], [pair[1] for pair in pairs]) for pairs in kept]
        depth *= 4


def _table(state: State, rankings: Sequence[Hits | None], shown: Sequence[str], score: str = "similarity") -> pa.Table:
    """The hits of all queries, one after another. A query that is None gets one empty row."""
    ids: list[str | None] = []
    ranks: list[int | None] = []
    scores: list[float | None] = []
    for hits in rankings:
        ids += [None] if hits is None else hits.ids
        ranks += [None] if hits is None else range(1, len(hits.ids) + 1)
        scores += [None] if hits is None else hits.scores
    table = details(state, ids, shown).add_column(0, "rank", pa.array(ranks, pa.int64()))
    table = table.add_column(4, score, pc.round(pa.array(scores, pa.float64()), 6))
    names = _library_names(table) if table["name"].null_count else []
    return table.add_column(5, "library_name", pa.array(names, pa.string())) if any(names) else table


def _library_names(table: pa.Table) -> list[str | None]:
    """What the library calls each polymer that has no name of its own."""
    nameless = pc.if_else(table["name"].is_null(), table["smiles"], None).to_pylist()
    known = {smiles: polymer.name for smiles in set(nameless) if smiles and (polymer := known_polymer(smiles))}
    return [known.get(smiles) for smiles in nameless]


def _batch_table(
    state: State, inputs: Sequence[str], reasons: Sequence[str | None], found: Sequence[Hits], shown: Sequence[str]
) -> pa.Table:
    remaining = iter(found)
    rankings = [None if reason else next(remaining) for reason in reasons]
    places = [place for place, hits in enumerate(rankings) for _ in range(1 if hits is None else len(hits.ids))]
    each = pa.array(places, pa.int64())
    table = _table(state, rankings, shown).add_column(0, "input", pa.array(inputs, pa.string()).take(each))
    return table.append_column("reason", pa.array(reasons, pa.string()).take(each))

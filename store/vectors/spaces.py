"""Adding a model's vectors to a store, and keeping them in step with the captions."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.embedding.stream import embed_records
from unipoly.models.modalities import TEXT_VECTORS
from unipoly.support.progress import Progress, silent
from unipoly_store.storage.catalog import Space
from unipoly_store.storage.database import Database
from unipoly_store.storage.housekeeping import commit_chunk
from unipoly_store.storage.transaction import Transaction
from unipoly_store.vectors.compute import has_drifted, store_embedder
from unipoly_store.vectors.rows import embedding_rows, stored_jobs

if TYPE_CHECKING:
    from unipoly.embedding.embedder import Embedder

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class EmbedSummary:
    """What ``embed`` did."""

    model: str
    model_id: str
    computed: int
    reused: int


def embed(
    store: Database,
    model: str | Path | None = None,
    *,
    device: str = "auto",
    workers: int | None = None,
    progress: Progress = silent,
) -> EmbedSummary:
    """Add a model's vectors beside the present ones, and switch to them once they are complete.

    Stored captions and conformers are reused, and so are vectors from an interrupted or earlier run. ``model`` is
    "compact" or a folder from ``pretrain`` or ``finetune``. Without it, an earlier release's "compact" gives way to
    this one's. Any other model is run again if an upgrade has changed its results or added descriptors.
    """
    from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES
    from unipoly.embedding.embedder import Embedder, resolve_model
    from unipoly.featurise.many import featurise_many

    state = store.read()
    model = model or ("compact" if state.space.is_superseded else None)
    folder = state.model_folder() if model is None else resolve_model(model)
    name = state.space.model_name if model is None else Path(model).name
    embedder = Embedder(folder, device=device)
    embedder.encode_text(["polymer"])  # A model that cannot be loaded fails here, before anything is written.
    with store.write() as transaction:
        state = transaction.state
        transaction.keep_model(folder, embedder.model_id)
        complete = (each for each in state.catalog.spaces.values() if {*DESCRIPTOR_NAMES} <= {*each.descriptor_names})
        space = next((space for space in complete if not has_drifted(state, space, embedder)), None)
        space = space or add_space(transaction, embedder, name)
        ids = state.table("polymers", ["polymer_id"])["polymer_id"]
        present = state.table(space.table, ["polymer_id"])["polymer_id"].combine_chunks()
        missing = ids.filter(pc.invert(pc.is_in(ids, present))).to_pylist()
        done = 0
        for records, vectors in embed_records(featurise_many(stored_jobs(state, missing), workers), embedder):
            transaction.append(
                space.table, embedding_rows(space, missing[done : done + len(records)], records, vectors)
            )
            commit_chunk(transaction)
            done += len(records)
            progress("Embedding", done, len(missing))
        if transaction.catalog.active_space != space.name and transaction.catalog.heads:
            logger.warning("The saved heads belong to the earlier vectors. Run 'train' again.")
        transaction.catalog.active_space = space.name
    return EmbedSummary(space.model_name, space.model_id, len(missing), len(present))


def add_space(transaction: Transaction, embedder: "Embedder", model_name: str) -> Space:
    """Register an empty space for a model."""
    from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES

    earlier = sum(space.model_id == embedder.model_id for space in transaction.catalog.spaces.values())
    name = f"{embedder.model_id}_{earlier + 1}" if earlier else embedder.model_id
    subjects = embedder.teachers.names if embedder.teachers else []
    transaction.catalog.spaces[name] = Space(name, embedder.model_id, model_name, list(DESCRIPTOR_NAMES), subjects)
    return transaction.catalog.spaces[name]


def set_captions(
    transaction: Transaction,
    captions: Mapping[str, str],
    source: str,
    *,
    device: str = "auto",
    workers: int | None = None,
) -> int:
    """Give committed polymers these captions, by id, and the vectors that follow. Returns how many changed."""
    from unipoly.featurise.many import featurise_many

    state = transaction.state
    stored = state.table("polymers", ["polymer_id", "caption", "caption_source"], ids=captions).to_pylist()
    ids = [
        row["polymer_id"]
        for row in stored
        if (row["caption"], row["caption_source"]) != (captions[row["polymer_id"]], source)
    ]
    if not ids:
        return 0
    embedder = store_embedder(state, device)
    jobs = [replace(job, caption=captions[id_]) for id_, job in zip(ids, stored_jobs(state, ids), strict=True)]
    parts = [
        embedding_rows(state.space, [None] * len(records), records, vectors).select(TEXT_VECTORS)
        for records, vectors in embed_records(featurise_many(jobs, workers), embedder)
    ]
    transaction.update("embeddings", pa.concat_tables(parts).add_column(0, "polymer_id", [ids]))
    texts = {"polymer_id": ids, "caption": [captions[id_] for id_ in ids], "caption_source": [source] * len(ids)}
    transaction.update("polymers", pa.table(texts))
    for space in state.catalog.spaces.values():
        if space != state.space:  # Switching back with embed then recomputes these rows.
            transaction.delete_polymers(space.table, ids)
    return len(ids)

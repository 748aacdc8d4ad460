"""Replacing stored captions: offline, by a language model, or from the user's file."""

import logging
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Unpack

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.captions.endpoint import Endpoint
from unipoly.chem.polymer import compose
from unipoly.errors import StructureError, UnipolyError
from unipoly.support.batching import batched
from unipoly.support.progress import Progress, silent
from unipoly_store.captioning.facts import stored_facts
from unipoly_store.overview.wide import details, matching_ids
from unipoly_store.reading.listing import ReadingOptions, listed_rows
from unipoly_store.storage.database import Database
from unipoly_store.storage.lookup import find_ids
from unipoly_store.storage.state import State
from unipoly_store.vectors.spaces import set_captions

logger = logging.getLogger(__name__)

_CHUNK = 4096
_NAMED_IN_WARNING = 5


@dataclass
class CaptionSummary:
    """What ``caption`` did. Each of ``failed`` has a ``polymer_id``, ``smiles``, ``name`` and ``reason``."""

    source: str
    selected: int = 0
    changed: int = 0
    requests: int = 0
    estimated_tokens: int = 0
    failed: list[dict[str, str | None]] = field(default_factory=list)


def caption(
    store: Database,
    captions: Literal["offline", "openai"] = "offline",
    *,
    file: str | Path | None = None,
    where: str | None = None,
    ids: Collection[str] | None = None,
    limit: int | None = None,
    overwrite: bool = False,
    dry_run: bool = False,
    llm: str = Endpoint.model,
    base_url: str | None = None,
    concurrency: int = Endpoint.concurrency,
    max_tokens: int = Endpoint.max_tokens,
    timeout: float = Endpoint.timeout,
    http_client: Any = None,
    device: str = "auto",
    workers: int | None = None,
    progress: Progress = silent,
    **reading: Unpack[ReadingOptions],
) -> CaptionSummary:
    """Give stored polymers new captions, and refresh their text and fused vectors.

    "offline" rewrites captions from the present names, class and synthesis. "openai" sends those and each structure,
    but no measured value, to the model ``llm`` at ``base_url``; a caption that was paid for is never asked for again.
    Both replace only offline captions, unless ``overwrite`` is set. A ``file`` of structures and captions replaces any.
    ``where`` (SQL), ``ids`` and ``limit`` narrow the polymers. ``dry_run`` only counts.

    >>> store.caption("openai", where="tg > 400", dry_run=True).estimated_tokens
    """
    if captions not in ("offline", "openai") or (file and captions == "openai"):
        raise UnipolyError("Choose one of --captions offline, --captions openai and --file.")
    if limit is not None and limit < 1:
        raise UnipolyError(f"--limit is {limit}. Give at least 1.")
    state = store.read()
    sources = _caption_sources(state, where, ids)
    stopped = None

    def save(texts: Mapping[str, str], source: str) -> int:
        return _save(store, texts, source, device, workers, progress)

    if file is not None:
        summary = CaptionSummary("user")
        own = _read_captions(state, Path(file), reading, summary)
        chosen = [polymer_id for polymer_id in own if polymer_id in sources][:limit]
        summary.changed = 0 if dry_run else save({polymer_id: own[polymer_id] for polymer_id in chosen}, "user")
    elif captions == "offline":
        summary = CaptionSummary("offline")
        chosen = [polymer_id for polymer_id, source in sources.items() if overwrite or source == "offline"][:limit]
        summary.changed = 0 if dry_run else save(_offline_captions(state, chosen, progress), "offline")
    else:
        from unipoly_store.captioning.llm import FORMER_SOURCE, LlmJob

        job = LlmJob(store, Endpoint(llm, base_url, concurrency, max_tokens, timeout), http_client, progress)
        replaceable = {source for source in sources.values() if overwrite and source != job.source} | {"offline"}
        chosen = [polymer_id for polymer_id, source in sources.items() if source in replaceable][:limit]
        summary = CaptionSummary(job.source)
        if dry_run:
            job.announce(chosen)
        else:
            outcome = job.run(chosen, device)
            summary.changed = save(job.paid_captions(chosen), job.source)
            summary.changed += save(job.inherited_captions(chosen), FORMER_SOURCE)
            summary.failed, stopped = _failures(state, outcome.failed), outcome.stopped
        summary.requests, summary.estimated_tokens = job.requests, job.estimated_tokens
    summary.selected = len(chosen)
    _warn_of_failures(summary)
    if stopped:
        raise UnipolyError(f"{stopped} {summary.changed:,} of {len(chosen):,} captions were stored.")
    return summary


def _caption_sources(state: State, where: str | None, ids: Collection[str] | None) -> dict[str, str]:
    """Where each selected polymer's present caption came from, by id."""
    ids = None if ids is None else [state.catalog.aliases.get(polymer_id, polymer_id) for polymer_id in ids]
    polymers = state.table("polymers", ["polymer_id", "caption_source"], ids=ids).sort_by("polymer_id")
    if where:
        polymers = polymers.filter(pc.is_in(polymers["polymer_id"], matching_ids(state, where)))
    return dict(zip(*polymers.to_pydict().values(), strict=True))


def _offline_captions(state: State, ids: list[str], progress: Progress) -> dict[str, str]:
    from unipoly.captions.mixtures import polymer_caption

    texts = {}
    for polymer_id, smiles, facts in stored_facts(state, ids):
        texts[polymer_id] = polymer_caption(smiles, facts)
        progress("Writing captions", len(texts), len(ids))
    return texts


def _read_captions(state: State, file: Path, reading: ReadingOptions, summary: CaptionSummary) -> dict[str, str]:
    """A file's captions by id. Rows whose polymer is unreadable or not stored go to the summary."""
    texts, unusable = {}, {}
    for row in listed_rows(file, **reading):
        if row.caption:
            try:
                texts[compose(row.stated()).key] = row.caption
            except StructureError as error:
                unusable[row.structure] = str(error)
    if not texts and not unusable:
        raise UnipolyError(f"{file.name} holds no captions. Give a caption column, or JSON that maps SMILES to text.")
    ids = find_ids(state, texts)
    unusable |= {smiles: "not in the store: ingest it first" for smiles in texts if smiles not in ids}
    summary.failed = [{"polymer_id": None, "smiles": key, "name": None, "reason": why} for key, why in unusable.items()]
    return {polymer_id: texts[smiles] for smiles, polymer_id in ids.items()}


def _save(
    store: Database, texts: Mapping[str, str], source: str, device: str, workers: int | None, progress: Progress
) -> int:
    """Store captions with their vectors, a chunk to a commit, and return how many differ from the old ones."""
    changed = done = 0
    with store.write() as transaction:
        for chunk in batched(texts.items(), _CHUNK):
            progress("Refreshing vectors", done, len(texts))
            changed += set_captions(transaction, dict(chunk), source, device=device, workers=workers)
            transaction.commit()
            done += len(chunk)
            progress("Refreshing vectors", done, len(texts))
    return changed


def _failures(state: State, reasons: Mapping[str, str]) -> list[dict[str, str | None]]:
    table = details(state, list(reasons), [])
    return table.append_column("reason", pa.array(reasons.values(), pa.string())).to_pylist()


def _warn_of_failures(summary: CaptionSummary) -> None:
    if summary.failed:
        shown = summary.failed[:_NAMED_IN_WARNING]
        listed = "; ".join(f"{row['name'] or row['smiles']} ({row['reason']})" for row in shown)
        more = "; …" if len(summary.failed) > len(shown) else ""
        rerun = "" if summary.source == "user" else " 'caption --captions openai' asks again for only these."
        logger.warning("No new caption for %d: %s%s.%s", len(summary.failed), listed, more, rerun)

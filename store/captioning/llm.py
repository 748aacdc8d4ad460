"""Buying captions from a language model, and keeping every one that was paid for.

A reply is flushed to a journal file as it arrives, which needs neither the writer's lock nor the model. The journal is
moved into the table ``llm_captions`` when the run ends or, after a kill, when the next one starts.
"""

import contextlib
import itertools
import json
import logging
import os
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa
from filelock import FileLock, Timeout

from unipoly.captions.client import Captioner, Outcome
from unipoly.captions.endpoint import Endpoint
from unipoly.captions.prompt import PROMPT_VERSION, REPLY_TOKENS, Messages, build_prompt, estimate_tokens
from unipoly.errors import UnipolyError
from unipoly.support.progress import Progress
from unipoly_store.captioning.facts import facts_to_send
from unipoly_store.storage.database import Database
from unipoly_store.vectors.compute import store_embedder

logger = logging.getLogger(__name__)

FORMER_SOURCE = "openai:gpt-4o-mini:v1"  # What the default model of the first release wrote.
_TABLE = "llm_captions"
_JOURNAL = "llm_captions.journal"
_TOKEN_SAMPLE = 200


class LlmJob:
    """One run against one endpoint. ``requests`` and ``estimated_tokens`` are set when it is announced."""

    def __init__(self, store: Database, endpoint: Endpoint, http_client: Any, progress: Progress) -> None:
        self.source = f"openai:{endpoint.model}:v{PROMPT_VERSION}"
        self.requests = self.estimated_tokens = 0
        self._store, self._endpoint, self._http_client, self._progress = store, endpoint, http_client, progress
        self._journal = store.path / _JOURNAL

    def paid_captions(self, ids: Sequence[str]) -> dict[str, str]:
        """The captions that this model and prompt have already given for these polymers."""
        return self._kept(self.source, ids)

    def inherited_captions(self, ids: Sequence[str]) -> dict[str, str]:
        """Captions from ``FORMER_SOURCE`` that the default model takes over, so that they are not paid for twice.

        One that a polymer has at present is left out: only ``overwrite`` picks such a polymer, to have it replaced.
        """
        former = self._kept(FORMER_SOURCE, ids) if self._endpoint.model == Endpoint.model else {}
        if not former:
            return {}
        present = self._store.read().table("polymers", ["polymer_id", "caption_source"], ids=set(former)).to_pylist()
        in_use = {row["polymer_id"] for row in present if row["caption_source"] in (FORMER_SOURCE, self.source)}
        return {key: former[key] for key in former.keys() - in_use - self.paid_captions(ids).keys()}

    def announce(self, ids: Sequence[str]) -> list[str]:
        """State the endpoint, the requests and their tokens, and return the polymers that need a request."""
        paid = self.paid_captions(ids) | self.inherited_captions(ids)
        unpaid = [polymer_id for polymer_id in ids if polymer_id not in paid]
        sample = [prompt for _, prompt in self._prompts(unpaid[:_TOKEN_SAMPLE])]
        sent = estimate_tokens(sample) * len(unpaid) // max(len(sample), 1)
        received = REPLY_TOKENS * len(unpaid)
        self.requests, self.estimated_tokens = len(unpaid), sent + received
        logger.info(
            f"{len(unpaid):,} requests to {self._endpoint.model} at {self._endpoint.address}: about {sent:,} tokens in "
            f"and {received:,} out. They hold structures, names and synthesis notes, but no measured value."
        )
        return unpaid

    def run(self, ids: Sequence[str], device: str) -> Outcome:
        """Ask for each caption that has not been paid for. ``paid_captions`` then has those that arrived."""
        captioner = Captioner(self._endpoint, self._http_client)
        store_embedder(self._store.read(), device)  # Fail before spending anything if vectors cannot be refreshed.
        with self._only_job():
            self._archive_journal()
            unpaid = self.announce(ids)
            arrived = itertools.count(1)

            def save(polymer_id: str, caption: str) -> None:
                self._write_journal({"polymer_id": polymer_id, "source": self.source, "caption": caption})
                self._progress("Asking for captions", next(arrived), len(unpaid))

            self._progress("Asking for captions", 0, len(unpaid))
            outcome = captioner.run(self._prompts(unpaid), save)
            self._archive_journal()
        return outcome

    def _kept(self, source: str, ids: Sequence[str]) -> dict[str, str]:
        state, wanted = self._store.read(), set(ids)
        rows = state.table(_TABLE, ids=wanted).to_pylist() if state.dataset(_TABLE) is not None else []
        return {
            row["polymer_id"]: row["caption"]
            for row in rows + self._read_journal()
            if row["source"] == source and row["polymer_id"] in wanted
        }

    def _prompts(self, ids: Sequence[str]) -> Iterator[tuple[str, Messages]]:
        for polymer_id, smiles, facts in facts_to_send(self._store.read(), ids):
            yield polymer_id, build_prompt(smiles, facts)

    @contextlib.contextmanager
    def _only_job(self) -> Iterator[None]:
        """Two jobs at once would both pay for the same polymers."""
        try:
            with FileLock(self._store.path / ".captions.lock", blocking=False):
                yield
        except Timeout as error:
            raise UnipolyError("Another job is asking for this store's captions. Wait for it to end.") from error

    def _write_journal(self, row: dict[str, str]) -> None:
        with self._journal.open("a", encoding="utf-8") as journal:
            journal.write(json.dumps(row) + "\n")
            journal.flush()
            os.fsync(journal.fileno())

    def _read_journal(self) -> list[dict[str, str]]:
        """The lines that can be read. A kill may have cut one short."""
        rows = []
        for line in self._journal.read_bytes().splitlines() if self._journal.exists() else []:
            with contextlib.suppress(ValueError):
                rows.append(json.loads(line))
        return rows

    def _archive_journal(self) -> None:
        if rows := self._read_journal():
            with self._store.write() as transaction:
                ids = {row["polymer_id"] for row in rows}
                present = set(transaction.state.table("polymers", ["polymer_id"], ids=ids)[0].to_pylist())
                if kept := [row for row in rows if row["polymer_id"] in present]:
                    transaction.append(_TABLE, pa.Table.from_pylist(kept))
        self._journal.unlink(missing_ok=True)

"""Ask an OpenAI-compatible endpoint for captions, concurrently and without paying for one twice."""

import itertools
import json
import re
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from typing import Any, cast

import openai
import tenacity
from openai.types.chat import ChatCompletion

from unipoly.captions.endpoint import Endpoint
from unipoly.captions.failures import LONGEST_WAIT, Stop, asked_wait, explain, may_clear
from unipoly.captions.prompt import Messages
from unipoly.captions.reply import NoCaption, read_reply

_FAILURES_IN_A_ROW = 20  # After this many, the fault is the endpoint's or the settings', not the polymers'.


@dataclass
class Outcome:
    """How a run ended."""

    written: int = 0
    failed: dict[str, str] = field(default_factory=dict)  # The reason for each key that got no caption.
    stopped: str | None = None  # Why the run ended early, if it did.


class Captioner:
    """Sends prompts to one endpoint. ``http_client`` replaces the openai client's own, as for a proxy."""

    def __init__(self, endpoint: Endpoint, http_client: Any = None) -> None:
        self._endpoint = endpoint
        # The client's own retries are off: it would also retry a spent quota, which never clears.
        self._client = openai.OpenAI(
            api_key=endpoint.key(),
            base_url=endpoint.url_without_query,
            default_query=endpoint.query,
            timeout=endpoint.timeout,
            max_retries=0,
            http_client=http_client,
        )
        self._settings = endpoint.request_settings()
        self._stopping = threading.Event()
        self._saving = threading.Lock()

    def run(self, prompts: Iterable[tuple[str, Messages]], save: Callable[[str, str], None]) -> Outcome:
        """Ask for each (key, prompt), and call ``save(key, caption)`` as each caption arrives, one call at a time.

        The first request goes alone, so a bad key costs one. When the run stops or is interrupted, replies that are
        on their way are still saved.
        """
        outcome, waiting, in_a_row = Outcome(), iter(prompts), 0
        running: dict[Future[None], str] = {}
        self._stopping.clear()
        with ThreadPoolExecutor(self._endpoint.concurrency) as pool:
            try:
                room = 1
                while True:
                    for key, prompt in itertools.islice(waiting, 0 if outcome.stopped else room):
                        running[pool.submit(self._caption, key, prompt, save)] = key
                    if not running:
                        return outcome
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        in_a_row = self._record(running.pop(future), future, outcome, in_a_row)
                    room = self._endpoint.concurrency - len(running)
            finally:
                self._stopping.set()

    def _record(self, key: str, future: Future[None], outcome: Outcome, in_a_row: int) -> int:
        """Add a finished request to the outcome, and return how many in a row have now failed."""
        try:
            future.result()
        except Stop as stop:
            outcome.stopped = outcome.stopped or str(stop)
        except NoCaption as failure:
            outcome.failed[key] = str(failure)
            if in_a_row + 1 >= _FAILURES_IN_A_ROW and not outcome.stopped:
                outcome.stopped = f"{_FAILURES_IN_A_ROW} requests in a row failed ({failure}). Check the settings."
        else:
            outcome.written += 1
            return 0
        if outcome.stopped:
            self._stopping.set()
        return in_a_row + 1

    def _caption(self, key: str, prompt: Messages, save: Callable[[str, str], None]) -> None:
        try:
            reply = self._retrying()(self._request, prompt)
        except openai.APIError as error:
            raise explain(error, self._endpoint) from None
        except json.JSONDecodeError:
            raise NoCaption("the reply is not JSON") from None
        caption = read_reply(reply)
        with self._saving:
            save(key, self._endpoint.without_secrets(caption))

    def _request(self, prompt: Messages) -> ChatCompletion:
        """One request. A setting that the server refuses by name is left out from then on, if a token limit remains."""
        if self._stopping.is_set():
            raise NoCaption("the run stopped first")
        settings = self._settings
        try:
            return self._client.chat.completions.create(
                model=self._endpoint.model, messages=cast(Any, prompt), **settings
            )
        except (openai.BadRequestError, openai.UnprocessableEntityError) as error:
            refused = re.search(rf"\b(?:{'|'.join(settings)})\b", f"{error.param} {error.body}")
            rest = {name: value for name, value in settings.items() if refused and name != refused[0]}
            if not any(name.endswith("_tokens") for name in rest):
                raise
        self._settings = rest
        return self._request(prompt)

    def _retrying(self) -> tenacity.Retrying:
        backoff = tenacity.wait_exponential(self._endpoint.first_wait, LONGEST_WAIT)
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(may_clear),
            wait=tenacity.wait_combine(
                backoff, tenacity.wait_random(0, self._endpoint.first_wait), cast(Any, asked_wait)
            ),
            stop=tenacity.stop_after_attempt(self._endpoint.attempts),
            sleep=tenacity.sleep_using_event(self._stopping),
            reraise=True,
        )

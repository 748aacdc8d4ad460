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
from unipoly.captions.prompt import Messages
from unipoly.captions.scrub import embeddable_text

_FEWEST_WORDS = 15
_LONGEST_WAIT = 60.0
_FAILURES_IN_A_ROW = 20  # After this many, the fault is the endpoint's or the settings', not the polymers'.
_REFUSAL = re.compile(
    r"\W*(?:sorry\b|as an ai\b|(?:unfortunately, )?i(?:['’]m| am| can|\s+(?:apolog|won|will not|do)))", re.I
)
_THINKING = re.compile(r"<think>.*?(?:</think>|$)", re.DOTALL)


class _NoCaption(Exception):
    """One polymer got no usable reply. The message says why."""


class _Stop(Exception):
    """No further request can succeed. The message gives the cause and the fix."""


@dataclass
class Outcome:
    """How a run ended."""

    written: int = 0
    failed: dict[str, str] = field(default_factory=dict)  # The reason for each key that got no caption.
    stopped: str | None = None  # Why the run ended early, if it did.


def _out_of_quota(error: openai.APIStatusError) -> bool:
    return error.status_code == 402 or "insufficient_quota" in (error.code, error.type)


def _may_clear(error: BaseException) -> bool:
    if isinstance(error, openai.APIStatusError):
        return (error.status_code in (408, 409, 429) or error.status_code >= 500) and not _out_of_quota(error)
    return isinstance(error, openai.APIConnectionError)


def _asked_wait(state: tenacity.RetryCallState) -> float:
    """The seconds that the server's Retry-After header asks for."""
    error = state.outcome.exception() if state.outcome else None
    header = error.response.headers.get("retry-after", "") if isinstance(error, openai.APIStatusError) else ""
    return min(float(header), _LONGEST_WAIT) if re.fullmatch(r"\d+(\.\d+)?", header) else 0.0


def _read_reply(reply: object) -> str:
    """The caption in a reply, less any figures. The client raises nothing for a refused or cut-off reply."""
    if not isinstance(reply, ChatCompletion) or not reply.choices or reply.choices[0].message is None:
        raise _NoCaption("empty reply")
    choice = reply.choices[0]
    content = choice.message.content
    text = " ".join(_THINKING.sub("", content).split()) if isinstance(content, str) else ""
    if choice.finish_reason == "length":
        raise _NoCaption("cut off: raise --max-tokens")
    if choice.finish_reason == "content_filter" or choice.message.refusal or _REFUSAL.match(text):
        raise _NoCaption("refused")
    caption = embeddable_text(text)
    if len(caption.split()) < _FEWEST_WORDS:
        raise _NoCaption("too short for a caption" if text else "empty reply")
    return caption


class Captioner:
    """Sends prompts to one endpoint. ``http_client`` replaces the openai client's own, as for a proxy."""

    def __init__(self, endpoint: Endpoint, http_client: Any = None) -> None:
        self._endpoint = endpoint
        # The client's own retries are off: it would also retry a spent quota, which never clears.
        self._client = openai.OpenAI(
            api_key=endpoint.key(),
            base_url=endpoint.url,
            timeout=endpoint.timeout,
            max_retries=0,
            http_client=http_client,
        )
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
        except _Stop as stop:
            outcome.stopped = outcome.stopped or str(stop)
        except _NoCaption as failure:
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
            raise self._explain(error) from None
        except json.JSONDecodeError:
            raise _NoCaption("the reply is not JSON") from None
        caption = _read_reply(reply)
        with self._saving:
            save(key, self._without_key(caption))

    def _request(self, prompt: Messages) -> ChatCompletion:
        if self._stopping.is_set():
            raise _NoCaption("the run stopped first")
        # OpenAI's reasoning models refuse the older max_tokens.
        return self._client.chat.completions.create(
            model=self._endpoint.model, messages=cast(Any, prompt), max_completion_tokens=self._endpoint.max_tokens
        )

    def _retrying(self) -> tenacity.Retrying:
        backoff = tenacity.wait_exponential(self._endpoint.first_wait, _LONGEST_WAIT)
        return tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_clear),
            wait=tenacity.wait_combine(
                backoff, tenacity.wait_random(0, self._endpoint.first_wait), cast(Any, _asked_wait)
            ),
            stop=tenacity.stop_after_attempt(self._endpoint.attempts),
            sleep=tenacity.sleep_using_event(self._stopping),
            reraise=True,
        )

    def _explain(self, error: openai.APIError) -> Exception:
        address = self._endpoint.address
        if isinstance(error, openai.APITimeoutError):
            return _NoCaption("timed out: raise --timeout")
        if not isinstance(error, openai.APIStatusError):
            return _Stop(f"Could not reach {address}. Check --base-url and that the server is running.")
        if _out_of_quota(error):
            return _Stop(f"The quota at {address} is spent. Add credit, then run the same command again.")
        if error.status_code in (401, 403):
            return _Stop(f"{address} refused the API key. Check OPENAI_API_KEY.")
        if error.status_code == 404:
            return _Stop(f"{address} does not know the model {self._endpoint.model!r}. Check --llm and --base-url.")
        detail = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
        return _NoCaption(f"HTTP {error.status_code}: {' '.join(self._without_key(str(detail)).split())[:200]}")

    def _without_key(self, text: str) -> str:
        """Servers may quote a request's key. One as short as a word is a placeholder, and would mangle the text."""
        key = self._client.api_key
        return text.replace(key, "[key]") if len(key) >= 8 else text

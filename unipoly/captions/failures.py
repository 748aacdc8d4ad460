"""What a failed request means: whether to try again, how long to wait, and what to tell the user."""

import re
import time
from email.utils import mktime_tz, parsedate_tz

import openai
import tenacity

from unipoly.captions.endpoint import Endpoint
from unipoly.captions.reply import NoCaption

LONGEST_WAIT = 60.0
_NUMBER = re.compile(r"\d*\.?\d+")
_RETIRED = re.compile(
    r"model_(?:not_found|decommissioned|deprecated|retired)|invalid model"
    r"|\bmodel\b[^,;]{0,80}\b(?:deprecated|decommissioned|retired|shut down|no longer|does not exist)",
    re.I,
)
_MODERATED = re.compile(r"moderation|flagged|content[ _](?:policy|filter)", re.I)


class Stop(Exception):
    """No further request can succeed. The message gives the cause and the fix."""


def may_clear(error: BaseException) -> bool:
    if isinstance(error, openai.APIStatusError):
        return (error.status_code in (408, 409, 429) or error.status_code >= 500) and not _out_of_quota(error)
    return isinstance(error, openai.APIConnectionError)


def asked_wait(retry_state: tenacity.RetryCallState) -> float:
    """The seconds that the server asks for: in retry-after-ms, or in Retry-After as seconds or a date."""
    error = retry_state.outcome.exception() if retry_state.outcome else None
    if not isinstance(error, openai.APIStatusError):
        return 0.0
    milliseconds, after = (error.response.headers.get(name, "").strip() for name in ("retry-after-ms", "retry-after"))
    if _NUMBER.fullmatch(milliseconds):
        seconds = float(milliseconds) / 1000
    elif _NUMBER.fullmatch(after):
        seconds = float(after)
    else:
        date = parsedate_tz(after)
        seconds = mktime_tz(date) - time.time() if date and date[0] < 10_000 else 0.0
    return min(max(seconds, 0.0), LONGEST_WAIT)


def explain(error: openai.APIError, endpoint: Endpoint) -> Stop | NoCaption:
    """The failure in the user's terms: of the whole run, or of one polymer."""
    address, model = endpoint.address, endpoint.model
    if isinstance(error, openai.APITimeoutError):
        return NoCaption("timed out: raise --timeout")
    if not isinstance(error, openai.APIStatusError):
        return Stop(f"Could not reach {address}. Check --base-url and that the server is running.")
    status = error.status_code
    body = error.body.get("message", error.body) if isinstance(error.body, dict) else error.body
    said = f"HTTP {status}: {' '.join(endpoint.without_secrets(str(body)).split())[:200]}"
    if _out_of_quota(error):
        return Stop(f"The quota at {address} is spent. Add credit, then run the same command again.")
    if status == 401:
        return Stop(f"{address} refused the API key. Check OPENAI_API_KEY.")
    if status == 403 and not _MODERATED.search(f"{error.code} {said}"):
        return Stop(
            f"{address} denied access ({said}). Check that OPENAI_API_KEY may use the model {model!r}, and from your "
            "region and network, or name another model with --llm."
        )
    if status in (404, 410) or (status in (400, 422) and _RETIRED.search(f"{error.code} {said}")):
        default = f", or leave that out for {Endpoint.model}" if endpoint.is_openai and model != Endpoint.model else ""
        return Stop(
            f"{address} does not know the model {model!r}, or has retired it ({said}). Name a current model with "
            f"--llm{default}.{'' if endpoint.is_openai else ' Also check --base-url.'}"
        )
    return NoCaption(said)


def _out_of_quota(error: openai.APIStatusError) -> bool:
    return error.status_code == 402 or "insufficient_quota" in (error.code, error.type)

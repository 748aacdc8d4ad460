"""Where and how to ask a language model for captions."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from unipoly.errors import UnipolyError

OPENAI_URL = "https://api.openai.com/v1"


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible chat endpoint. Its key is read from ``OPENAI_API_KEY`` and is never kept here."""

    model: str = "gpt-4o-mini"
    base_url: str | None = None  # By default OPENAI_BASE_URL, or else OpenAI itself.
    concurrency: int = 8
    max_tokens: int = 1024  # A reasoning model's thinking counts towards this.
    timeout: float = 120  # Seconds for one request.
    attempts: int = 5  # Tries for a request that meets a rate limit or a server error.
    first_wait: float = 1.0  # Seconds before the second try. Later waits double.

    def __post_init__(self) -> None:
        if min(self.concurrency, self.max_tokens, self.timeout, self.attempts) < 1:
            raise UnipolyError("Concurrency, max tokens, timeout and attempts must each be at least 1.")
        try:
            parts = urlsplit(self.url)
            valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            valid = False
        if not valid:
            raise UnipolyError("The endpoint is not an http or https URL. Give one such as http://127.0.0.1:8000/v1.")

    @property
    def url(self) -> str:
        """The base URL that requests go to."""
        return self.base_url or os.environ.get("OPENAI_BASE_URL") or OPENAI_URL

    @property
    def address(self) -> str:
        """The URL without any password or query, for messages."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def key(self) -> str:
        """The API key. A server other than OpenAI's may need none, and is then sent a placeholder."""
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not key and self.url.rstrip("/") == OPENAI_URL:
            raise UnipolyError("OPENAI_API_KEY is not set. Set it, or name a local server with --base-url.")
        if not (key.isascii() and key.isprintable()):
            raise UnipolyError("OPENAI_API_KEY holds a character that no key has. Copy the key again.")
        return key or "no-key-needed"

"""Where and how to ask a language model for captions."""

import os
import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from unipoly.errors import UnipolyError

OPENAI_URL = "https://api.openai.com/v1"
_SECRET_NAME = re.compile("key|token|secret|sig|code|auth", re.IGNORECASE)


@dataclass(frozen=True)
class Endpoint:
    """An OpenAI-compatible chat endpoint. Its key is read from ``OPENAI_API_KEY`` and is never kept here."""

    model: str = "gpt-6-luna"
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
    def url_without_query(self) -> str:
        """The client appends a path to this, which would land inside a query."""
        return urlsplit(self.url)._replace(query="", fragment="").geturl()

    @property
    def query(self) -> dict[str, str]:
        """The base URL's query, such as Azure's ``api-version``, which every request repeats."""
        return dict(parse_qsl(urlsplit(self.url).query, keep_blank_values=True))

    @property
    def is_openai(self) -> bool:
        return f".{urlsplit(self.url).hostname}".endswith(".api.openai.com")

    @property
    def address(self) -> str:
        """The URL without any password or query, for messages."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"

    def key(self) -> str:
        """The API key. A server other than OpenAI's may need none, and is then sent a placeholder."""
        key = os.environ.get("OPENAI_API_KEY", "").strip()
        if not key and self.is_openai:
            raise UnipolyError("OPENAI_API_KEY is not set. Set it, or name a local server with --base-url.")
        if not (key.isascii() and key.isprintable()):
            raise UnipolyError("OPENAI_API_KEY holds a character that no key has. Copy the key again.")
        return key or "no-key-needed"

    def without_secrets(self, text: str) -> str:
        """Servers may quote a request's key. One as short as a word is a placeholder, and would mangle the text."""
        for secret in (self.key(), *(value for name, value in self.query.items() if _SECRET_NAME.search(name))):
            text = text.replace(secret, "[key]") if len(secret) >= 8 else text
        return text

    def request_settings(self) -> dict[str, Any]:
        """What a request holds besides the model and the messages.

        OpenAI's reasoning models refuse ``max_tokens``, which is the only limit that some other servers read. OpenAI
        may keep a request unless ``store`` is off. Unless told not to, the default model thinks, which is paid for
        and counts towards the limit.
        """
        settings: dict[str, Any] = {"max_completion_tokens": self.max_tokens}
        settings |= {"store": False} if self.is_openai else {"max_tokens": self.max_tokens}
        return settings | ({"reasoning_effort": "none"} if self.model == Endpoint.model else {})

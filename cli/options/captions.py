"""The options that choose a language model for captions, shared by ``caption`` and ``ingest``."""

import click

from unipoly.captions.endpoint import Endpoint
from unipoly_store.cli.options import option_group

LLM_OPTIONS = ("llm", "base_url", "concurrency", "max_tokens", "timeout")
_POSITIVE = click.IntRange(min=1)
caption_options = option_group(
    click.option(
        "--captions",
        type=click.Choice(["offline", "openai"]),
        default="offline",
        show_default=True,
        help="With openai, structures and names are sent to a language model. Its key is read from $OPENAI_API_KEY.",
    ),
    click.option("--llm", metavar="MODEL", default=Endpoint.model, show_default=True, help="The language model."),
    click.option("--base-url", metavar="URL", help="Its endpoint.  [default: $OPENAI_BASE_URL or OpenAI's]"),
    click.option(
        "--concurrency", type=_POSITIVE, default=Endpoint.concurrency, show_default=True, help="Requests at a time."
    ),
    click.option(
        "--max-tokens", type=_POSITIVE, default=Endpoint.max_tokens, show_default=True, help="The longest reply."
    ),
    click.option(
        "--timeout", type=_POSITIVE, default=Endpoint.timeout, show_default=True, help="Seconds to wait for one reply."
    ),
)

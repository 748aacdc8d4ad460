"""Taking the caption out of a chat reply. The client raises nothing for one that was refused, cut off or broken."""

import re

from openai.types.chat import ChatCompletion

from unipoly.captions.scrub import embeddable_text

_FEWEST_WORDS = 15
# Compatible servers have words of their own for a reply that is whole. Any other ending is a failure.
_WHOLE = frozenset({"", "stop", "stop_sequence", "eos", "eos_token", "end", "end_turn", "complete", "completed"})
_CUT_OFF = frozenset({"length", "max_tokens", "model_length"})
_REFUSAL = re.compile(
    r"\W*(?:sorry\b|as an ai\b|(?:unfortunately, )?i(?:['’]m| am| can|\s+(?:apolog|won|will not|do)))", re.I
)
_THOUGHT = r"(?:\w{1,12}:)?(?:think(?:ing)?|thoughts?|reason(?:ing)?|reflection|analysis|scratchpad)(?:_\w{1,12})?"
_THINKING_MARK = re.compile(
    rf"(?P<end>[<\[◁]\|? ?(?:/ ?|end_(?:of_)?){_THOUGHT} ?\|?[>\]▷]|<\|channel\|>final|<channel\|>)"
    rf"|[<\[◁]\|? ?(?:(?:begin|start)_(?:of_)?)?{_THOUGHT}(?: \w+=[^<>]{{1,80}})? ?\|?[>\]▷]|<\|channel\|?>{_THOUGHT}",
    re.I,
)
_WRAPPER = re.compile(r"</?(?:answer|output|response|final|caption)>|<\|\w{1,30}\|>", re.I)


class NoCaption(Exception):
    """One polymer got no usable reply. The message says why."""


def read_reply(reply: object) -> str:
    """The caption in a reply, less the model's thinking and any figures."""
    if not isinstance(reply, ChatCompletion) or not reply.choices or reply.choices[0].message is None:
        raise NoCaption("empty reply")
    choice = reply.choices[0]
    ending, content = str(choice.finish_reason or "").lower(), choice.message.content
    text = _without_thinking(content) if isinstance(content, str) else ""
    if ending in _CUT_OFF:
        raise NoCaption("cut off: raise --max-tokens")
    if ending == "content_filter" or choice.message.refusal or _REFUSAL.match(text):
        raise NoCaption("refused")
    if ending not in _WHOLE or getattr(choice, "error", None) or getattr(reply, "error", None):
        raise NoCaption(f"the server ended the reply with {'error' if ending in _WHOLE else ending[:40]!r}")
    caption = embeddable_text(text)
    if len(caption.split()) < _FEWEST_WORDS:
        raise NoCaption("too short for a caption" if text else "empty reply")
    return caption


def _without_thinking(content: str) -> str:
    """The text outside thinking marks, on one line.

    An end mark with no start closes thinking that the server's chat template opened, so all before it goes too.
    """
    kept: list[str] = []
    thinking, position = False, 0
    for mark in _THINKING_MARK.finditer(content):
        if not thinking:
            kept = [] if mark["end"] else [*kept, content[position : mark.start()]]
        thinking, position = not mark["end"], mark.end()
    outside = " ".join(kept if thinking else [*kept, content[position:]])
    return " ".join(_WRAPPER.sub(" ", outside).split())

"""Statistics of a set of captions: the paper's Figs. 1 and 2."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

TOP_WORDS = 200
_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True)
class LengthCount:
    """How many captions have this many words, and their share of all."""

    words: int
    captions: int
    share: float


@dataclass(frozen=True)
class WordCount:
    """How often a word occurs, and in how many captions."""

    word: str
    occurrences: int
    captions: int


def is_content_word(word: str) -> bool:
    """Whether a lower-case word or word piece is three or more letters, and no mere function word."""
    return len(word) >= 3 and word.isalpha() and word not in ENGLISH_STOP_WORDS


def caption_statistics(captions: Iterable[str]) -> tuple[list[LengthCount], list[WordCount]]:
    """Return the distribution of lengths and the commonest content words, in one pass."""
    lengths: Counter[int] = Counter()
    occurrences: Counter[str] = Counter()
    holders: Counter[str] = Counter()
    for caption in captions:
        lengths[len(caption.split())] += 1
        words = _WORD.findall(caption.lower())
        occurrences.update(words)
        holders.update(set(words))
    common = [(word, count) for word, count in occurrences.most_common() if is_content_word(word)][:TOP_WORDS]
    return (
        [LengthCount(words, count, count / lengths.total()) for words, count in sorted(lengths.items())],
        [WordCount(word, count, holders[word]) for word, count in common],
    )

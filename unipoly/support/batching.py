"""Splitting a stream into lists."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TypeVar

T = TypeVar("T")


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Lists of ``size`` items, the last one shorter. ``itertools.batched`` needs Python 3.12."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def is_short(items: Iterable[T], most: int) -> tuple[bool, Iterator[T]]:
    """Whether a stream has at most ``most`` items, and the whole stream."""
    remaining = iter(items)
    first = list(islice(remaining, most + 1))
    return len(first) <= most, chain(first, remaining)


def read_ahead(items: Iterable[T], count: int) -> Iterator[T]:
    """The same stream, drawn ``count`` items before they are passed on."""
    waiting: deque[T] = deque()
    for item in items:
        waiting.append(item)
        if len(waiting) > count:
            yield waiting.popleft()
    while waiting:
        yield waiting.popleft()

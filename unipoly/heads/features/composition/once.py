"""Sharing the work on a polymer or unit between folds."""

import threading
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeVar

T = TypeVar("T")


def once_each(most: int) -> Callable[[Callable[[str], T]], Callable[[Iterable[str]], list[T]]]:
    """Turn a function of one text into a function of many, which remembers ``most`` results.

    Callers take turns, since folds that start side by side would otherwise each compute everything.
    """

    def decorate(function: Callable[[str], T]) -> Callable[[Iterable[str]], list[T]]:
        cached, lock = lru_cache(most)(function), threading.Lock()

        def of_each(texts: Iterable[str]) -> list[T]:
            with lock:
                return [cached(text) for text in texts]

        return of_each

    return decorate

"""A condition as DuckDB's tokens, in which a number and its unit are one token."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import duckdb

from unipoly_store.reading.cells.units import is_unit

Kind = Literal["word", "name", "number", "quantity", "text", "sign"]

COMPARATORS = frozenset({"=", "==", "!=", "<>", "<", "<=", ">", ">=", "between", "in"})
BOUNDARIES = frozenset(
    {"and", "or", "not", "is", "case", "when", "then", "else", "end", ",", ";", "as", "select", "from", "join", "on"}
    | {"where", "group", "having", "qualify", "order", "limit", "offset", "union", "except", "intersect", "for", "if"}
)
_KINDS: dict[str, Kind] = {"keyword": "word", "numeric_const": "number", "string_const": "text", "operator": "sign"}
_LONGEST_UNIT = 24  # In tokens.


class Token(NamedTuple):
    """``text`` stands at ``start`` in the condition. A keyword is a ``word``, and may still name a column."""

    kind: Kind
    text: str
    start: int
    lent_unit: str = ""  # That of its neighbour, as in BETWEEN 100 AND 150 C.

    @property
    def with_unit(self) -> str:
        return f"{self.text} {self.lent_unit}".strip()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def key(self) -> str:
        """What it is to SQL's grammar. A quoted name keeps its quotes, and so is no keyword."""
        return self.text.lower()

    @property
    def name(self) -> str | None:
        """The column that it may name, in lower case."""
        if self.kind not in ("word", "name") or self.is_syntax:
            return None
        return self.key[1:-1].replace('""', '"') if self.text.startswith('"') else self.key

    @property
    def is_syntax(self) -> bool:
        return self.key in COMPARATORS or self.key in BOUNDARIES

    @property
    def ends_operand(self) -> bool:
        return self.text in (")", "]") or self.key == "end" or not (self.kind == "sign" or self.is_syntax)


def tokenise(condition: str) -> list[Token]:
    """The tokens, without comments. A sign in front of a number belongs to it, as in ``tg > -40 C``."""
    tokens: list[Token] = []
    plain, at = list(_plain_tokens(condition)), 0
    while at < len(plain):
        first, before = plain[at], tokens[-1] if tokens else None
        is_signed = first.text in ("-", "+") and not (before and before.ends_operand) and at + 1 < len(plain)
        number = at + is_signed
        if plain[number].kind != "number" or (before and before.key == "interval"):
            tokens.append(first)
            at += 1
            continue
        length = _unit_length(condition, plain[number + 1 : number + 1 + _LONGEST_UNIT])
        kind: Kind = "quantity" if length or not plain[number].text.isascii() else "number"
        tokens.append(Token(kind, condition[first.start : plain[number + length].end], first.start))
        at = number + length + 1
    return tokens


def _plain_tokens(condition: str) -> Iterator[Token]:
    """DuckDB gives each token's start in bytes. To it, a typographic minus or a no-break space is a letter."""
    data, start = condition.encode(), len(condition) - len(condition.lstrip(" \t\r\n\f"))
    starts = duckdb.tokenize(condition)
    for (_, kind), (first, last) in zip(starts, pairwise([*(at for at, _ in starts), len(data)]), strict=True):
        text = data[first:last].decode()
        start = condition.index(text, start)
        if text[0] == "%" and text[1:].strip() in COMPARATORS:  # One operator to DuckDB, as in 5%<uptake.
            yield from (Token("sign", "%", start), Token("sign", text[1:].strip(), start + 1))
        elif kind.name != "comment" and text.strip():
            is_number = text[0] in "−–" and text[1:2].isdigit()
            found: Kind = "number" if is_number else _KINDS.get(kind.name, "name")
            yield Token(found, text.strip(), start + len(text) - len(text.lstrip()))
        start += len(text)


def _unit_length(condition: str, following: Sequence[Token]) -> int:
    """How many of the tokens after a number spell its unit. In SQL itself, only an alias may follow a number."""
    ends, depth = [], 0
    for count, token in enumerate(following, start=1):
        depth += (token.text == "(") - (token.text == ")")
        if depth < 0 or token.is_syntax or token.kind == "text" or token.text.startswith('"'):
            break
        if not depth:
            ends.append(count)
    if not ends or not _may_start_unit(*following[:2]):
        return 0
    known = (count for count in reversed(ends) if is_unit(condition[following[0].start : following[count - 1].end]))
    return next(known, ends[-1] if following[0].kind == "name" else 0)


def _may_start_unit(first: Token, second: Token | None = None) -> bool:
    """``5 %`` and ``5e-5 /K`` are quantities, but ``5 % n`` and ``5 / k`` are arithmetic."""
    if first.text == "%":
        return second is None or second.is_syntax or second.text in (")", "+", "-")
    if first.text == "/":
        return second is not None and second.text in ("K", "°C")
    return first.kind != "sign"

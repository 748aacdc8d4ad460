"""What a condition compares with what."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from unipoly_store.reading.cells.quantities import split_quantity
from unipoly_store.views.where.tokens import BOUNDARIES, COMPARATORS, Token

# Their result is in the unit of their first argument.
_SAME_UNIT = (None, "abs", "celsius", "round", "floor", "ceil", "coalesce", "ifnull", "greatest", "least")
_AGGREGATES = ("min", "max", "avg", "mean", "median", "any_value", "quantile_cont")


@dataclass
class Brackets:
    """What stands between a pair of brackets, and the function in front of them."""

    call: str | None = None
    nodes: list["Token | Brackets"] = field(default_factory=list)


Nodes = Sequence[Token | Brackets]


class Term(NamedTuple):
    """A name, quantity, text or number in a sum. ``calls`` are the functions around it."""

    token: Token
    factor: float
    calls: tuple[str | None, ...]


class Comparison(NamedTuple):
    """``terms`` add up to the left side less the right. They are None if that is no sum, as ``tg / tm`` is not."""

    terms: list[Term] | None
    tokens: list[Token]


def comparisons(tokens: Sequence[Token]) -> list[Comparison]:
    """Every comparison, at any depth. ``BETWEEN`` gives two, and ``IN`` one for each item of its list."""
    found = []
    for left, rights in _sides(_nested(tokens)):
        for right in _sharing_a_unit(rights):
            sides = _terms(left, 1.0, ()), _terms(right, -1.0, ())
            terms = None if sides[0] is None or sides[1] is None else sides[0] + sides[1]
            found.append(Comparison(terms, list(_leaves([*left, *right]))))
    return found


def _sharing_a_unit(items: Sequence[Nodes]) -> list[Nodes]:
    """The ends of a range or the items of a list, in which a number without a unit takes the last one given."""
    values = [item[0] for item in items if len(item) == 1 and isinstance(item[0], Token)]
    values = [token for token in values if token.kind in ("number", "quantity")]
    if len(values) < 2 or all(token.kind == "number" for token in values):
        return list(items)
    units = {each: split_quantity(each.text, "--where")[1] if each.kind == "quantity" else None for each in values}
    last = next(filter(None, reversed(units.values())), "")
    lent = {token: token._replace(kind="quantity", lent_unit=last) for token, unit in units.items() if unit is None}
    return [[lent.get(node, node) if isinstance(node, Token) else node for node in item] for item in items]


def _nested(tokens: Sequence[Token]) -> Nodes:
    stack = [Brackets()]
    for token in tokens:
        nodes = stack[-1].nodes
        if token.text in ("(", "["):
            call = nodes[-1].name if nodes and isinstance(nodes[-1], Token) else None
            nodes[len(nodes) - bool(call) :] = [inner := Brackets(call)]
            stack.append(inner)
        elif token.text in (")", "]") and len(stack) > 1:
            stack.pop()
        else:
            nodes.append(token)
    return stack[0].nodes


def _key(node: Token | Brackets) -> str:
    return node.key if isinstance(node, Token) else "()"


def _is_subquery(brackets: Brackets) -> bool:
    return bool(brackets.nodes) and _key(brackets.nodes[0]) in ("select", "from", "with")


def _leaves(nodes: Nodes) -> Iterator[Token]:
    """The tokens, less those of inner comparisons and subqueries."""
    for node in nodes:
        if isinstance(node, Token):
            yield node
        elif not _is_subquery(node) and not any(_key(inner) in COMPARATORS for inner in node.nodes):
            yield from _leaves(node.nodes)


def _split(nodes: Nodes, keys: frozenset[str] | tuple[str, ...]) -> list[tuple[str, list[Token | Brackets]]]:
    """The runs between these keys, each with the key in front of it."""
    runs: list[tuple[str, list[Token | Brackets]]] = [("", [])]
    for node in nodes:
        if _key(node) in keys:
            runs.append((_key(node), []))
        else:
            runs[-1][1].append(node)
    return runs


def _sides(nodes: Nodes) -> Iterator[tuple[Nodes, list[Nodes]]]:
    """Each left side, with all that it is compared with."""
    left: Nodes = []
    low: Nodes = []
    before = ""
    for key, run in _split([node for node in nodes if _key(node) != "not"], COMPARATORS | BOUNDARIES):
        if key == "in" and len(run) == 1 and isinstance(run[0], Brackets) and not _is_subquery(run[0]):
            yield left, [item for _, item in _split(run[0].nodes, (",",))]
        elif key == "between":
            low = run
        elif (before, key) == ("between", "and"):
            yield left, [low, run]
        elif key in COMPARATORS or (before, key) == ("is", "from"):
            yield left, [run]
        elif key != "is":
            left = run
        before = key
    for node in nodes:
        if isinstance(node, Brackets):
            yield from _sides(node.nodes)


def _terms(nodes: Nodes, factor: float, calls: tuple[str | None, ...]) -> list[Term] | None:
    terms: list[Term] = []
    for sign, product in _split(nodes, ("+", "-")):
        found = _product(product, -factor if sign == "-" else factor, calls) if product else []
        if found is None:
            return None
        terms += found
    return terms


def _product(nodes: Nodes, factor: float, calls: tuple[str | None, ...]) -> list[Term] | None:
    parts = _split(nodes, ("*", "/"))
    others = []
    for sign, part in parts:
        if len(parts) > 1 and len(part) == 1 and isinstance(part[0], Token) and (number := number_in(part[0])):
            factor = factor / number if sign == "/" else factor * number
        else:
            others.append((sign, part))
    if not others:
        return []
    last = _split(_split(others[0][1], ("::",))[0][1], (".",))[-1][1]  # Of p.tg::DOUBLE, tg.
    if len(others) > 1 or others[0][0] == "/" or len(last) != 1:
        return None
    if isinstance(node := last[0], Token):
        return [Term(node, factor, calls)]
    if node.call not in (*_SAME_UNIT, *_AGGREGATES):
        return None
    runs = _split(node.nodes, COMPARATORS | BOUNDARIES)
    if node.call is None and len(runs) > 1 and runs[1][0] != "select":
        return None
    return _terms(runs[0][1] or runs[-1 if len(runs) == 1 else 1][1], factor, (*calls, node.call))


def number_in(token: Token) -> float | None:
    """The value of a number without a unit."""
    with suppress(ValueError):
        return float(token.text.replace(" ", "")) if token.kind == "number" else None
    return None

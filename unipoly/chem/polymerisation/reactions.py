"""The repeat units that the monomers of one sample give, and their shares."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from types import MappingProxyType

from unipoly.chem.polymerisation.addition import ADDITION
from unipoly.chem.polymerisation.groups import ALTERNATING
from unipoly.chem.polymerisation.reactivity import CROSS_LINKER, Reactivity, reactivity, refusal
from unipoly.chem.polymerisation.steps import pair_ways
from unipoly.chem.polymerisation.ways import AmbiguousMonomer, Way, choose
from unipoly.errors import StructureError

__all__ = ["AmbiguousMonomer", "Product", "mole_shares", "polymerise"]

_SLACK = 0.05


@dataclass(frozen=True)
class Product:
    """A repeat unit, the reaction that makes it, and the positions of the one or two monomers whose atoms it holds."""

    unit: str
    route: str
    monomers: tuple[int, ...]


def polymerise(monomers: Sequence[str], ways: Mapping[str, str] = MappingProxyType({})) -> list[Product]:
    """The repeat units of a sample made of these monomers, given as SMILES, in the monomers' order.

    A monomer that polymerises by itself gives one unit. In step growth, each monomer of one side gives a unit with
    each of the other. A repeat unit among the monomers stays as it is. Raises ``AmbiguousMonomer`` where a monomer can
    react in several ways, unless ``ways`` maps its SMILES to one of the labels, and ``StructureError`` where it gives
    no linear unit.

    >>> [product.unit for product in polymerise(["C=C", "C=CC=C"], {"C=CC=C": "1,4"})]
    ['*CC*', '*CC=CC*']
    """
    chosen = {reactivity(smiles.strip()).smiles: label for smiles, label in ways.items()}
    texts = tuple(smiles.strip() for smiles in monomers)
    return list(_polymerise(texts, tuple(chosen.get(reactivity(text).smiles) for text in texts)))


@lru_cache(maxsize=16384)
def _polymerise(texts: tuple[str, ...], labels: tuple[str | None, ...]) -> tuple[Product, ...]:
    monomers = [reactivity(text) for text in texts]
    pairs = _pairs(monomers)
    single = [i for i in range(len(texts)) if not any(i in pair for pair in pairs)]
    offered = {i: _offered(i, monomers, labels) for i in single}
    if refusals := [refusal(texts[i]) for i in single if not offered[i]]:
        raise min(refusals, key=lambda error: error.cause != CROSS_LINKER)
    taken = {(i,): choose(texts[i], offered[i], labels[i]) for i in single}
    if _clash(pairs, {way.mechanism for way in taken.values()}):
        raise StructureError(
            f"The monomers {', '.join(texts)} do not all react in one chain. Give the repeat units instead.",
            "monomers of different reactions",
        )
    paired = {pair: choose(texts[pair[0]], ways, labels[pair[0]] if ways[1:] else None) for pair, ways in pairs.items()}
    products = [Product(way.unit, way.route, tuple(sorted(at))) for at, way in (*taken.items(), *paired.items())]
    return tuple(sorted(products, key=lambda product: product.monomers))


def _pairs(monomers: list[Reactivity]) -> dict[tuple[int, int], tuple[Way, ...]]:
    """The step-growth ways of each donor and acceptor. Monomers that can all add to one chain do that instead."""
    if all(any(way.mechanism == ADDITION for way in monomer.usual) for monomer in monomers):
        return {}
    molecules = [(i, monomer.smiles) for i, monomer in enumerate(monomers) if "*" not in monomer.smiles]
    found = {(i, j): pair_ways(a, b) for (i, a), (j, b) in itertools.permutations(molecules, 2) if a != b}
    return {pair: ways for pair, ways in found.items() if ways}


def _clash(pairs: Collection[tuple[int, int]], mechanisms: set[str]) -> bool:
    """Whether the units would misstate the sample: two separate reactions, a cured polyester, or an aldehyde resin."""
    donors, acceptors = {i for i, _ in pairs}, {j for _, j in pairs}
    separate = len(pairs) != len(donors) * len(acceptors)
    return separate or (bool(pairs) and ADDITION in mechanisms) or mechanisms >= {"acetal", "coupling"}


def _offered(position: int, monomers: list[Reactivity], labels: tuple[str | None, ...]) -> list[Way]:
    """The ways that are open to one monomer beside the others.

    A partner with one mechanism settles which of the usual ways is taken. If it only suits an unusual way, both are
    open, since the sample may as well be a block copolymer.
    """
    monomer = monomers[position]
    if labels[position] is not None:
        return list(monomer.ways)
    settled = set()
    for other, label in zip(monomers, labels, strict=True):
        mechanisms = {way.mechanism for way in [w for w in other.ways if w.label == label] or other.usual}
        if other.smiles != monomer.smiles and len(mechanisms) == 1:
            settled |= mechanisms
    shared = [way for way in monomer.usual if way.mechanism in settled]
    return shared or monomer.usual + [way for way in monomer.ways if way.mechanism in settled]


def mole_shares(products: Sequence[Product], shares: Sequence[float]) -> list[float]:
    """Each product's mole fraction, from each monomer's mole share on any scale. All are NaN if one is unknown.

    A step-growth pair of monomers i and j has the amount ``n * (s_i / S_i) * (s_j / S_j)``, where ``S`` is the sum of
    the shares on a monomer's side. The number of pairs ``n`` is the smaller of the two sums, and matters only beside
    monomers that are a unit by themselves. The share of a monomer that is alone on its side may be NaN.
    Raises ``StructureError`` if an epoxide and its partner differ by over 5%, since the excess may be in the chain.
    """
    pairs = [product.monomers for product in products if len(product.monomers) == 2]
    amounts = {product.monomers: shares[product.monomers[0]] for product in products}
    if pairs:
        first = {i for pair in pairs if pairs[0][1] in pair for i in pair} - {pairs[0][1]}
        within: dict[int, float] = {}
        sums = []
        for side in (first, {i for pair in pairs for i in pair} - first):
            sums.append(total := sum(shares[i] for i in side))
            within |= {i: 1.0 if len(side) == 1 else shares[i] / total if total else 0.0 for i in side}
        if any(product.route == ALTERNATING for product in products) and abs(sums[0] - sums[1]) > _SLACK * max(sums):
            raise StructureError(
                "An epoxide alternates with carbon dioxide or an anhydride, but their shares are not equal, so the "
                "chain may have ether links too. Give the repeat units with their shares.",
                "unequal partners",
            )
        count = min((total for total in sums if not math.isnan(total)), default=math.nan)
        count = 1.0 if len(pairs) == len(products) else count
        amounts |= {(i, j): count * within[i] * within[j] for i, j in pairs}
    if len(products) == 1:
        return [1.0]
    whole = sum(amounts.values())
    return [amounts[product.monomers] / whole if whole > 0 else math.nan for product in products]

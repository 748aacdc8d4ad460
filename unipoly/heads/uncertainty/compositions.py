"""How a polymer's kind, units and shares stand to those that a head was trained on."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

import numpy as np

from unipoly.chem.statement import HOMOPOLYMER
from unipoly.labels.polymers import JOINT, Makeup, has_copolymers, makeup, number_distinct

SERIES, PAIR, UNIT = "known series", "new pair", "new unit"
"""With ``HOMOPOLYMER``, the cases whose errors differ so much that each has intervals of its own."""

WIDEST_GAP = 0.25  # The mass fraction by which a composition may differ from the nearest that was trained on.
NEW_KIND = 0.2  # How far outside training an unseen kind is taken to be, as a share of a number's whole range.
UNCALIBRATED = {PAIR: 0.1, UNIT: 0.4}  # The same for a case with no intervals of its own, by share of new units.
RARE_PAIR = 0.15  # The same for a new pair of units that are all rare, if the trained pairs each had a common one.
RARITY = 4  # A unit is rare if it has this many times fewer partners than the commonest unit of nearly any trained set.


@dataclass(frozen=True)
class Compositions:
    """The training polymers' make-up. The default is that of homopolymers alone."""

    kinds: list[str] = field(default_factory=lambda: [HOMOPOLYMER])
    shares: dict[str, list[list[float]]] = field(default_factory=dict)  # By set of units: their mass fractions.

    @classmethod
    def of(cls, keys: np.ndarray) -> "Compositions":
        """Collect these polymers."""
        if not has_copolymers(keys):
            return cls()
        shares = defaultdict(set)
        for each in (found := [makeup(key) for key in keys]):
            shares[JOINT.join(each.units)].add(each.shares)
        return cls(
            sorted({each.kind for each in found}), {units: sorted(map(list, rows)) for units, rows in shares.items()}
        )

    def judge(self, keys: np.ndarray, calibrated: set[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Give each row's case, how far outside training it is, and whether its kind and shares are inside.

        ``calibrated`` names the cases whose intervals already allow for what is new in them.
        """
        which, firsts = number_distinct(keys)
        cases, excess, inside = (
            np.full(len(firsts), HOMOPOLYMER, object),
            np.zeros(len(firsts)),
            np.ones(len(firsts), bool),
        )
        for place, key in enumerate(keys[firsts]):
            if JOINT not in key and HOMOPOLYMER in self.kinds:
                continue
            each = makeup(key)
            new_share = sum(
                share for unit, share in zip(each.units, each.shares, strict=True) if unit not in self._units
            )
            cases[place] = case = _case(each, JOINT.join(each.units) in self.shares, new_share == 0)
            beyond = max(self._gap(each) - WIDEST_GAP - 1e-9, 0) if self.shares else 0.0
            has_new_kind = each.kind not in (*self.kinds, HOMOPOLYMER)
            unmet = UNIT if new_share else PAIR if case != SERIES else None
            guess = UNCALIBRATED[unmet] * (new_share or 1) if unmet and self.shares and case not in calibrated else 0.0
            is_rare = case == PAIR and RARITY * max(self._partners[unit] for unit in each.units) < self._usual_partners
            excess[place] = max(beyond, NEW_KIND * has_new_kind, guess, RARE_PAIR * is_rare)
            inside[place] = not (beyond or has_new_kind or is_rare)
        return cases[which], excess[which], inside[which]

    def _gap(self, polymer: Makeup) -> float:
        """The mass fraction that must change to reach a training polymer.

        For a known series that is one of the same units, or a homopolymer at its end. Else only the shares are
        compared, largest with largest, so that a head of lightly modified polymers does not vouch for an even mixture.
        """
        shares = np.array(polymer.shares)
        if same := self.shares.get(JOINT.join(polymer.units)):
            ends = [1 - share for unit, share in zip(polymer.units, shares, strict=True) if unit in self.shares]
            return min([float(np.abs(np.array(same) - shares).sum(axis=1).min()) / 2, *ends])
        ranked = np.sort(shares)[::-1][: self._profiles.shape[1]]
        return float(1 - np.minimum(self._profiles[:, : len(ranked)], ranked).sum(axis=1).max())

    @cached_property
    def _units(self) -> set[str]:
        return {unit for units in self.shares for unit in units.split(JOINT)}

    @cached_property
    def _partners(self) -> Counter[str]:
        """In how many sets of several units each unit was trained on."""
        return Counter(unit for units in self.shares if JOINT in units for unit in units.split(JOINT))

    @cached_property
    def _usual_partners(self) -> float:
        """In 95% of those sets, some unit is in this many others. No held-out error speaks for a set with far fewer."""
        most = [max(self._partners[unit] for unit in units.split(JOINT)) - 1 for units in self.shares if JOINT in units]
        return float(np.quantile(most, 0.05)) if most else 0.0

    @cached_property
    def _profiles(self) -> np.ndarray:
        """The distinct compositions to the nearest per cent, largest share first: [compositions, most units]."""
        found = {
            tuple(sorted((round(x, 2) for x in row), reverse=True)) for rows in self.shares.values() for row in rows
        }
        return np.array(list(zip_longest(*found, fillvalue=0.0))).T


def held_out_cases(keys: np.ndarray, apart: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """The case of each of ``rows``, for a model trained without the rows that share its number in ``apart``."""
    found = {(makeup(key).units, number) for key, number in zip(keys, apart.tolist(), strict=True)}
    sets = Counter(units for units, _ in found)
    units = Counter(unit for members, _ in found for unit in members)
    polymers = map(makeup, keys[rows])
    return np.array(
        [_case(each, sets[each.units] > 1, all(units[unit] > 1 for unit in each.units)) for each in polymers]
    )


def _case(polymer: Makeup, has_known_set: bool, has_known_units: bool) -> str:
    if polymer.kind == HOMOPOLYMER:
        return HOMOPOLYMER
    return SERIES if has_known_set else PAIR if has_known_units else UNIT

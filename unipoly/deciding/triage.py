"""Sparing the full models the candidates that clearly miss a want.

A window of the stream is settled in rounds. The full models predict those that the student cannot rule out, the most
promising first, and it learns from each round. Before the rest are dropped, the full models audit a random sample of
that very window, so the order of a file does not matter. If the audit finds one to keep, the margin widens.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from unipoly.deciding.student import Guess, Student

Ask = Callable[[np.ndarray, bool], np.ndarray]
"""The full models' values for these rows, and whether they are an audit: float [rows, properties], NaN for none."""

_ROUND, _GROWTH = 320, 1.4  # Early rounds are small, since what they teach may settle many others.
_FEWEST = 64  # In a window's first round, and in an audit.
_AUDITED = 0.015
_COVERED = 0.99  # The share of the student's errors that lie within its margin.
_FEWEST_ERRORS, _MOST_ERRORS = 250, 2000
_WIDER, _NARROWER = 1.25, 0.9


@dataclass
class Triage:
    """All that is carried from one window to the next. Values and ``limits`` are on the models' own scales."""

    student: Student
    errors: np.ndarray  # float [newest examples, properties]: the full value less the guess, in spreads.
    limits: np.ndarray  # float [2, properties]: the least and the most that are wanted.
    caution: float = 1.0  # Multiplies the margin.

    @classmethod
    def new(cls, properties: int) -> "Triage":
        return cls(Student.untaught(properties), np.empty((0, properties)), np.tile([[-np.inf], [np.inf]], properties))

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> "Triage":
        """The inverse of ``arrays``."""
        fit = [arrays[name] for name in ("labels", "weights", "offset", "seen")]
        examples = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), (len(fit[0]), len(fit[1])))
        return cls(Student(examples, *fit), arrays["errors"], arrays["limits"], float(arrays["caution"]))

    def arrays(self) -> dict[str, np.ndarray]:
        """Its whole state."""
        fields = vars(self) | vars(self.student)
        fields |= {name: getattr(self.student.examples, name) for name in ("data", "indices", "indptr")}
        return {name: np.asarray(each) for name, each in fields.items() if name not in ("student", "examples")}

    def settle(self, rows: sparse.csr_array, ask: Ask, seed: int) -> np.ndarray:
        """The positions of the ``rows`` that are dropped. Each other is asked for once."""
        left = np.random.default_rng(seed).permutation(rows.shape[0])
        is_first, is_audited, room = True, False, _ROUND
        self.caution = max(self.caution * _NARROWER, 1.0)
        while len(left):
            guess = self.student.guess(rows[left])
            distance = self._distance(guess)
            doubtful = int((distance <= 1).sum())
            if is_audit := not is_first and not is_audited and doubtful < _FEWEST:
                clear = np.flatnonzero(distance > 1)
                chosen = clear[: max(_FEWEST, round(_AUDITED * len(clear)))]
            elif is_first or doubtful:
                chosen = np.argsort(distance, kind="stable")[: min(max(doubtful, _FEWEST * is_first), room)]
                room = round(room * _GROWTH)
            else:
                break
            is_last = is_audited and doubtful < _FEWEST
            values = ask(left[chosen], is_audit)
            worst = distance[chosen][self.are_wanted(values)].max(initial=0.0)
            is_first, is_audited = False, (is_audit or is_audited) and worst <= 1
            self.caution *= _WIDER * worst if worst > 1 else 1.0
            self._learn(rows[left[chosen]], values)
            left = np.delete(left, chosen)
            if is_last:
                break
        return np.sort(left)

    def are_wanted(self, values: np.ndarray) -> np.ndarray:
        """For each row, whether all its values are within the limits."""
        return np.all((self.limits[0] <= values) & (values <= self.limits[1]), axis=1)

    def _learn(self, rows: sparse.csr_array, values: np.ndarray) -> None:
        if len(known := np.flatnonzero(np.isfinite(values).all(axis=1))):
            guess = self.student.guess(rows[known])
            errors = ((values[known] - guess.values) / guess.spread)[guess.is_familiar]
            self.errors = np.vstack([self.errors, errors[::-1]])[-_MOST_ERRORS:]
            self.student = self.student.taught(rows[known], values[known])

    def _distance(self, guess: Guess) -> np.ndarray:
        """By how many margins each misses the wants, as a root sum of squares. Zero where the student cannot tell."""
        if len(self.errors) < _FEWEST_ERRORS:
            return np.zeros(len(guess.values))
        margin = self.caution * np.maximum(np.quantile(np.abs(self.errors), _COVERED, axis=0), 1e-12)
        outside = np.maximum(self.limits[0] - guess.values, guess.values - self.limits[1]) / guess.spread
        return np.where(guess.is_familiar, np.linalg.norm(outside.clip(min=0) / margin, axis=1), 0.0)

"""How far a polymer is from those that a head was trained on."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.tanimoto import Prints, Vocabulary, nearest
from unipoly.labels.polymers import JOINT, makeup, number_distinct

NEIGHBOURS = 3
USUAL_SHARE = 0.95
MOST_NOVELTY = 0.8  # However scattered the training set is, a polymer this unlike it is out of domain.
ELEMENT = re.compile(r"\[\d*([A-Za-z][a-z]?)[^\]]*\]|(Cl|Br|[A-Za-z])")


@dataclass(frozen=True)
class Domain:
    """The training polymers. Novelty is one minus the mean Tanimoto similarity to the three nearest of them."""

    vocabulary: Vocabulary
    prints: Prints
    elements: list[str]
    limit: float  # The novelty that 95% of training polymers stay under, each judged without itself.
    rows: np.ndarray | None = None  # Each polymer's first training row. None if each had one row.

    @classmethod
    def of(cls, inputs: Inputs, sample: np.ndarray, apart: np.ndarray | None = None) -> tuple["Domain", np.ndarray]:
        """Describe a training set. Also gives the novelty of the rows in ``sample``.

        Each is judged without its polymer, or without all rows that have its number in ``apart``.
        """
        which, firsts = number_distinct(inputs.smiles)
        vocabulary = Vocabulary.of(counts := inputs.counts[firsts])
        prints = vocabulary.encode(counts)
        places, sampled = number_distinct(which[sample])
        queries, numbers = which[sample][sampled], (which if apart is None else apart)[firsts]
        count = max(min(NEIGHBOURS, len(firsts) - 1), 1)
        novelty = 1 - nearest(prints.take(queries), prints, count, (numbers[queries], numbers))[1].mean(axis=1)
        limit = min(float(np.quantile(novelty, USUAL_SHARE)), MOST_NOVELTY)
        elements = elements_of("".join({unit for key in inputs.smiles[firsts] for unit in makeup(key).units}))
        rows = firsts if len(firsts) < len(inputs) else None
        return cls(vocabulary, prints, sorted(elements), limit, rows), novelty[places]

    def neighbours(self, inputs: Inputs, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The nearest training polymers: the first row of each, and their similarities, both [rows, count]."""
        places, similarities = nearest(self.vocabulary.encode(inputs.counts), self.prints, count)
        return places if self.rows is None else self.rows[places], similarities

    def judge(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """Give each polymer's novelty, and whether it is in domain: no more novel than usual, and no new element."""
        similarities = self.neighbours(inputs, NEIGHBOURS)[1]
        novelty = 1 - similarities.mean(axis=1)
        is_trained_on = similarities[:, 0] > 1 - 1e-5
        which, firsts = number_distinct(inputs.smiles)
        texts = ["".join(makeup(key).units) if JOINT in key else key for key in inputs.smiles[firsts]]
        has_known_elements = np.array([self._knows(text) for text in texts], bool)[which]
        return novelty, ((novelty <= self.limit) | is_trained_on) & has_known_elements

    def _knows(self, smiles: str) -> bool:
        """Whether it has every element of a SMILES. Most hold only letters that each stand for one of its elements."""
        return not smiles.translate(self._harmless) or elements_of(smiles).issubset(self.elements)

    @cached_property
    def _harmless(self) -> dict[int, int | None]:
        letters = "".join(element for element in self.elements if element in ("C", "N", "O", "S", "F", "P"))
        return str.maketrans("", "", letters + letters.lower() + "*()=#-/\\0123456789%")


def elements_of(smiles: str) -> set[str]:
    """The symbols of the elements in a SMILES, other than hydrogen."""
    return {(bracketed or plain).capitalize() for bracketed, plain in set(ELEMENT.findall(smiles))} - {"H"}

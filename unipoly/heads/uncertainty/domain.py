"""How far a polymer is from those that a head was trained on."""

import re
from dataclasses import dataclass

import numpy as np

from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.tanimoto import Prints, Vocabulary, nearest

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

    @classmethod
    def of(cls, inputs: Inputs, sample: np.ndarray) -> tuple["Domain", np.ndarray]:
        """Describe a training set. Also gives the novelty of the rows in ``sample``, each judged without itself."""
        vocabulary = Vocabulary.of(inputs.counts)
        prints = vocabulary.encode(inputs.counts)
        novelty = 1 - nearest(prints.take(sample), prints, NEIGHBOURS + 1)[1][:, 1:].mean(axis=1)
        limit = min(float(np.quantile(novelty, USUAL_SHARE)), MOST_NOVELTY)
        return cls(vocabulary, prints, sorted(_elements("".join(inputs.smiles))), limit), novelty

    def neighbours(self, inputs: Inputs, count: int) -> tuple[np.ndarray, np.ndarray]:
        """The nearest training polymers: their rows and similarities, both [polymers, count]."""
        return nearest(self.vocabulary.encode(inputs.counts), self.prints, count)

    def judge(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """Give each polymer's novelty, and whether it is in domain: no more novel than usual, and no new element."""
        similarities = self.neighbours(inputs, NEIGHBOURS)[1]
        novelty = 1 - similarities.mean(axis=1)
        is_trained_on = similarities[:, 0] > 1 - 1e-5
        has_known_elements = np.array([_elements(smiles).issubset(self.elements) for smiles in inputs.smiles])
        return novelty, ((novelty <= self.limit) | is_trained_on) & has_known_elements


def _elements(smiles: str) -> set[str]:
    return {(bracketed or plain).capitalize() for bracketed, plain in set(ELEMENT.findall(smiles))} - {"H"}

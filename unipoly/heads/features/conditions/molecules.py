"""A condition that is a second molecule: a solvent, salt, gas or additive."""

from dataclasses import dataclass

import numpy as np

from unipoly.heads.features.conditions.categories import UNSEEN, by_frequency, indicators
from unipoly.heads.features.scalers import ColumnScaler
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import number_distinct
from unipoly.records import Descriptors

USUAL_SHARE = 0.9
NEW_DESCRIPTOR = 3.0  # The scaled difference that is assumed in a descriptor that did not vary in training.
NEW_MOLECULE, PER_DISTANCE = 0.1, 0.3  # How far outside training an unseen molecule is taken to be.
FURTHEST_ALIKE = 1.0  # The root mean square difference in scaled descriptors beyond which any molecule is unlike.


@dataclass(frozen=True)
class MoleculeCoder:
    """Gives a molecule's scaled descriptors, and those of its contact with the polymer.

    A name with no structure is a category, and so is having no molecule. Their descriptors are the mean.
    """

    name: str
    structures: list[str]  # The SMILES seen in training.
    others: list[str]  # The names seen in training, and "" if some rows had no molecule.
    descriptors: list[str]
    scaler: ColumnScaler | None  # None if there were under two structures.
    contacts: list[str]
    contact_scaler: ColumnScaler | None

    @classmethod
    def of(cls, variable: Variable, column: np.ndarray, polymers: np.ndarray) -> "MoleculeCoder":
        """Learn from ``column`` [rows], None where there is no molecule. Each molecule or pair counts once."""
        column = _texts(column)
        described = _describe(levels := by_frequency(column))
        others = [level for level in levels if level not in described]
        if len(described) < 2:
            return cls(variable.name, list(described), others, [], None, [], None)
        names = list(next(iter(described.values())))
        scaler = ColumnScaler.of(np.array([[values[name] for name in names] for values in described.values()]))
        contacts = _contacts(column, polymers, list(described))[1]
        return cls(
            variable.name,
            list(described),
            others,
            names,
            scaler,
            list(contacts.names),
            ColumnScaler.of(contacts.values),
        )

    @property
    def variable(self) -> Variable:
        """The condition that it codes."""
        return Variable(self.name, "molecule")

    @property
    def typical(self) -> str | None:
        """No molecule stands in for another."""
        return None

    def __call__(self, column: np.ndarray) -> np.ndarray:
        column = _texts(column)
        flags = indicators(column, self.others if len(self.structures) + len(self.others) > 1 else [])
        which, firsts = number_distinct(column)
        return np.hstack([np.nan_to_num(self._points(list(column[firsts])))[which], flags])

    def contact(self, column: np.ndarray, polymers: np.ndarray) -> np.ndarray:
        """The scaled descriptors of each row's pair of polymer and molecule, [rows, columns]."""
        if self.contact_scaler is None:
            return np.empty((len(column), 0))
        column = _texts(column)
        places, contacts = _contacts(column, polymers, list(_describe(by_frequency(column))))
        scaled = self.contact_scaler(contacts.select(self.contacts))
        return np.vstack([scaled, np.zeros(scaled.shape[1])])[places]

    def judge(self, column: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """How unlike the trained ones each molecule is, from zero to one, and whether it is no more so than usual.

        The distance is the root mean square difference in scaled descriptors from the nearest trained molecule. One
        that differs from them all in a descriptor that they share, as a salt does from solvents, is unlike them.
        """
        which, firsts = number_distinct(column := _texts(column))
        texts = list(column[firsts])
        seen = np.array([text in self.structures or text in self.others for text in texts], dtype=bool)
        excess, inside = np.where(seen, 0.0, UNSEEN), seen.copy()
        if self.scaler and len(self.scaler.columns) and not seen.all():
            trained = self._points(self.structures)
            usual = np.quantile(np.sort(_distances(trained, trained), axis=1)[:, 1], USUAL_SHARE)
            described = _describe([*self.structures, *texts])
            shared = np.delete(self.descriptors, self.scaler.columns)
            for place, distance in enumerate(_distances(self._points(texts), trained).min(axis=1)):
                if not seen[place] and (values := described.get(texts[place])):
                    differing = sum(
                        not np.isclose(values[name], described[self.structures[0]][name]) for name in shared
                    )
                    distance = np.sqrt(distance**2 + differing * NEW_DESCRIPTOR**2 / len(self.descriptors))
                    excess[place], inside[place] = (
                        min(NEW_MOLECULE + PER_DISTANCE * distance, 1.0),
                        distance <= min(usual, FURTHEST_ALIKE),
                    )
        return excess[which], inside[which]

    def _points(self, texts: list[str]) -> np.ndarray:
        """Scaled descriptors [texts, columns], NaN where there is no structure."""
        if self.scaler is None:
            return np.empty((len(texts), 0))
        described, unknown = _describe(texts), dict.fromkeys(self.descriptors, np.nan)
        table = [[described.get(text, unknown)[name] for name in self.descriptors] for text in texts]
        return self.scaler(np.array(table).reshape(len(texts), len(self.descriptors)))


def _texts(column: np.ndarray) -> np.ndarray:
    return np.array([text or "" for text in column], dtype=object)


def _describe(texts: list[str]) -> dict[str, dict[str, float]]:
    """The descriptors of those texts that are structures."""
    if not any(texts):
        return {}
    from unipoly.heads.features.conditions.structure import molecule_descriptors  # It loads RDKit.

    return {text: values for text in texts if (values := molecule_descriptors(text))}


def _contacts(column: np.ndarray, polymers: np.ndarray, structures: list[str]) -> tuple[np.ndarray, Descriptors]:
    """Each row's place among the distinct pairs, or -1 if its molecule has no structure, and their descriptors."""
    from unipoly.heads.features.conditions.structure import contact_descriptors

    known = set(structures)
    rows = np.flatnonzero([text in known for text in column])
    which, firsts = number_distinct(list(zip(polymers[rows], column[rows], strict=True)))
    places = np.full(len(column), -1)
    places[rows] = which
    return places, contact_descriptors(polymers[rows[firsts]], column[rows[firsts]])


def _distances(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    from scipy.spatial.distance import cdist

    return cdist(first, second) / np.sqrt(first.shape[1])

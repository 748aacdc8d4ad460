"""Matching many SMARTS patterns in a batch of infinite chains at once.

RDKit parses the patterns, and says once for each kind of atom and bond which of their terms it meets. What is left is a
join: all partial matches of all patterns grow by one atom at a time, along the bonds of the periodic graph.
"""

import re
from collections.abc import Sequence

import numpy as np
from rdkit import Chem

from unipoly.chem.network import Network
from unipoly.chem.runs import Runs

_EXCEPTION = re.compile(r";!\$\((.*?)\)\]")
_MOST_ATOMS = 8
_UNIT_BITS = 4  # A site is an atom's index, then these bits for the unit of the chain that it is in.
_UNIT_MASK, _OWN_UNIT = 2**_UNIT_BITS - 1, _MOST_ATOMS


class Patterns:
    """Patterns with no ring closures, and of at most eight atoms.

    An atom may ask for its element, aromaticity, charge, ``H``, ``D``, ``X``, ``x``, ``r`` and ``R`` with no number,
    and may end in one exception, as in ``[N;!$(NC=O)]``.
    """

    def __init__(self, smarts: Sequence[str]) -> None:
        exceptions = list(dict.fromkeys(found for text in smarts for found in _EXCEPTION.findall(text)))
        self._exceptions = Patterns(exceptions) if exceptions else None
        numbered = (_EXCEPTION.sub(lambda found: f":{exceptions.index(found[1]) + 1}]", text) for text in smarts)
        self._mols = [Chem.MolFromSmarts(text) for text in numbered]
        self._sizes = np.array([mol.GetNumAtoms() for mol in self._mols])
        self._branches = np.array([mol.GetAtomWithIdx(0).GetDegree() for mol in self._mols])
        # For each step and pattern: the atom's term, the earlier atom that it hangs from, and the term of that bond.
        self._atom_term, self._parent, self._bond_term = np.zeros((3, _MOST_ATOMS, len(smarts)), np.intp)
        atom_terms: dict[str, tuple[int, Chem.Atom]] = {}
        bond_terms: dict[str, tuple[int, Chem.Bond]] = {}
        for pattern, mol in enumerate(self._mols):
            if not mol.GetNumBonds() < mol.GetNumAtoms() <= _MOST_ATOMS or "$" in Chem.MolToSmarts(mol):
                raise ValueError(f"{smarts[pattern]} cannot be matched: it is too large, or has a ring or a recursion")
            for step, atom in enumerate(map(mol.GetAtomWithIdx, range(mol.GetNumAtoms()))):
                self._atom_term[step, pattern] = atom_terms.setdefault(atom.GetSmarts(), (len(atom_terms), atom))[0]
            for bond in map(mol.GetBondWithIdx, range(mol.GetNumBonds())):
                parent, step = sorted((bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()))
                self._parent[step, pattern] = parent
                self._bond_term[step, pattern] = bond_terms.setdefault(bond.GetSmarts(), (len(bond_terms), bond))[0]
        self._atom_queries = [atom for _, atom in atom_terms.values()]
        self._bonds_meet = _bond_table([bond for _, bond in bond_terms.values()])
        self._kinds_meet: dict[int, np.ndarray] = {}

    def anchors(self, network: Network) -> np.ndarray:
        """Whether each atom can be the first atom of each pattern: bool [atoms, patterns]."""
        meets = self._atoms_meet(network)
        # Each bond in both directions, sorted by the atom that it leaves.
        order = np.argsort(network.pairs.ravel(), kind="stable")
        targets = network.pairs[::-1].ravel()[order]
        crossed = network.closing.astype(np.intp)
        moves = (targets << _UNIT_BITS) + np.concatenate([crossed, -crossed])[order]
        bond_kinds = np.tile(2 * network.bond_types + network.ring_bond, 2)[order]
        first_bond = network.degree.cumsum() - network.degree

        # Most patterns fail at their first bond, which is tried for all bonds and patterns as one table.
        can_start, can_follow = (meets.take(terms, axis=1) for terms in self._atom_term[:2])
        can_start &= (np.arange(_MOST_ATOMS)[:, None] >= self._branches).take(network.degree, axis=0, mode="clip")
        found = can_start & (self._sizes == 1)
        sources = np.repeat(np.arange(len(meets)), network.degree)
        can_join = self._bonds_meet.take(self._bond_term[1], axis=1) & (self._sizes > 1)
        begun = can_start.take(sources, axis=0) & can_follow.take(targets, axis=0) & can_join.take(bond_kinds, axis=0)
        bonds, patterns = np.divmod(np.flatnonzero(begun), len(self._sizes))
        sites = np.array([sources[bonds] << _UNIT_BITS, moves[bonds]]) + _OWN_UNIT  # [atoms placed, partial matches]
        while len(patterns):
            step = len(sites)
            complete = self._sizes[patterns] == step
            found[sites[0, complete] >> _UNIT_BITS, patterns[complete]] = True
            if complete.all():
                break
            origins = sites[self._parent[step][patterns], np.arange(len(patterns))]
            atoms = origins >> _UNIT_BITS
            tries = Runs(network.degree[atoms] * ~complete)
            bonds, tried = tries.places(first_bond[atoms]), patterns[tries.owner]
            fits = meets.ravel()[targets[bonds] * meets.shape[1] + self._atom_term[step][tried]]
            kept = np.flatnonzero(fits)
            kept = kept[self._bonds_meet[bond_kinds[bonds[kept]], self._bond_term[step][tried[kept]]]]
            grown = tries.owner[kept]
            sites = np.vstack([sites[:, grown], moves[bonds[kept]] + (origins[grown] & _UNIT_MASK)])
            is_new = (sites[:-1] != sites[-1]).all(axis=0)
            sites, patterns = sites[:, is_new], tried[kept[is_new]]
        return found

    def _atoms_meet(self, network: Network) -> np.ndarray:
        """Whether each atom meets each term: bool [atoms, terms]."""
        kinds, examples, kind_of = np.unique(_atom_kinds(network), return_index=True, return_inverse=True)
        for kind, example in zip(kinds.tolist(), examples.tolist(), strict=True):
            if kind not in self._kinds_meet:
                unit = network.atoms.owner[example]
                atom = network.open_units[unit].GetAtomWithIdx(int(example - network.atoms.starts[unit]))
                self._kinds_meet[kind] = np.array([query.Match(atom) for query in self._atom_queries])
        meets = np.array([self._kinds_meet[kind] for kind in kinds.tolist()])[kind_of]
        if self._exceptions:
            excepted = self._exceptions.anchors(network)
            for term, query in enumerate(self._atom_queries):
                if number := query.GetAtomMapNum():
                    meets[:, term] &= ~excepted[:, number - 1]
        return meets


def _atom_kinds(network: Network) -> np.ndarray:
    """All that a term may ask of an atom, as one number: int [atoms]. A linear unit's ends are a kind apart."""
    ends, count = network.pairs.ravel(), len(network.own)
    fields = (
        network.numbers,
        network.aromatic + 2 * (~network.own & network.linear[network.atoms.owner]),
        network.formal_charges + 64,
        network.hydrogens,
        np.bincount(ends, network.numbers[network.pairs[::-1].ravel()] == 1, count),
        network.degree,
        np.bincount(ends, np.tile(network.ring_bond, 2), count),
        network.smallest_ring,
    )
    return np.ravel_multi_index([field.astype(np.intp) for field in fields], (128,) * len(fields), mode="clip")


def _bond_table(queries: Sequence[Chem.Bond]) -> np.ndarray:
    """Whether a bond meets each query: bool [2 × type + is in a ring, queries]."""
    example = Chem.MolFromSmiles("CC1CC1")
    table = np.zeros((max(Chem.BondType.values) + 1, 2, len(queries)), bool)
    for number, bond_type in Chem.BondType.values.items():
        for in_ring, bond in enumerate(map(example.GetBondWithIdx, (0, 1))):
            bond.SetBondType(bond_type)
            table[number, in_ring] = [query.Match(bond) for query in queries]
    return table.reshape(2 * len(table), len(queries))

"""Salts become ions, and a bond that is drawn as two opposite charges becomes a bond."""

from unipoly.chem.forms.skeleton import Skeleton, edge

_IONIC = dict.fromkeys(("Li", "Na", "K", "Rb", "Cs"), 1) | dict.fromkeys(("Mg", "Ca", "Sr", "Ba"), 2)
# With the charges that they take. Only their halides and their salts of oxoacids are ionic.
_SALT_FORMING = {"Ag": (1,), "Tl": (1,), "Cu": (1, 2), "Fe": (2, 3), "Al": (3,)}
_SALT_FORMING |= dict.fromkeys(("Zn", "Cd", "Ni", "Co", "Mn", "Pb"), (2,))
METALS = frozenset(_IONIC) | frozenset(_SALT_FORMING)
_HALOGENS = ("F", "Cl", "Br", "I")
_HYPERVALENT = {"P": 4, "As": 4, "Sb": 4, "S": 3, "Se": 3, "Te": 3}  # The fewest bonds of such a cation.


def ionise(unit: Skeleton) -> None:
    """Cut each metal of a salt loose, and give hydrogen halides to the bases."""
    for atom, symbol in enumerate(unit.symbols):
        if symbol in METALS and unit.neighbours[atom] and _is_salt(unit, atom):
            for other in unit.neighbours[atom]:
                if not unit.charges[other]:
                    unit.charges[other] -= 1
                    unit.charges[atom] += 1
                unit.neighbours[other].remove(atom)
                del unit.pi[edge(atom, other)]
            unit.neighbours[atom] = []
    _protonate(unit)


def _is_salt(unit: Skeleton, metal: int) -> bool:
    symbol, around = unit.symbols[metal], unit.neighbours[metal]
    charge = unit.charges[metal] + sum(not unit.charges[other] for other in around)
    if unit.hydrogens[metal] or any(
        unit.pi.get(edge(metal, other)) != 0 or unit.charges[other] > 0 for other in around
    ):
        return False
    if symbol in _IONIC:
        is_ionic = charge == _IONIC[symbol] and all(unit.symbols[at] in ("O", "N", "S", *_HALOGENS) for at in around)
    else:
        is_ionic = charge in _SALT_FORMING[symbol] and all(_is_strong_anion(unit, other) for other in around)
    return is_ionic and not _holds_chain_together(unit, metal)


def _is_strong_anion(unit: Skeleton, atom: int) -> bool:
    """A halide, or the oxygen of an oxoacid."""
    beyond = (
        edge(centre, far)
        for centre in unit.neighbours[atom]
        for far in unit.neighbours[centre]
        if unit.symbols[far] == "O"
    )
    return unit.symbols[atom] in _HALOGENS or (unit.symbols[atom] == "O" and any(map(unit.pi.get, beyond)))


def _holds_chain_together(unit: Skeleton, metal: int) -> bool:
    starts = (unit.path[0], unit.path[-1]) if unit.path else unit.ends
    cut = edge(*starts) if unit.path else None
    reached, stack = {metal, starts[0]}, [starts[0]]
    while stack:
        atom = stack.pop()
        found = [other for other in unit.neighbours[atom] if other not in reached and edge(atom, other) != cut]
        reached.update(found)
        stack += found
    return metal in starts or not reached.issuperset(starts)


def _protonate(unit: Skeleton) -> None:
    """An amine beside HCl is its ammonium chloride, if there is one acid for each of the strongest bases."""
    acids = [
        atom
        for atom, symbol in enumerate(unit.symbols)
        if symbol in _HALOGENS[1:]
        and not unit.neighbours[atom]
        and (unit.hydrogens[atom], unit.charges[atom]) == (1, 0)
    ]
    if not acids:
        return
    nitrogens = [atom for atom, symbol in enumerate(unit.symbols) if symbol == "N" and not unit.charges[atom]]
    amines = [
        at for at in nitrogens if all(unit.symbols[c] == "C" and not unit.pi_bonds(c) for c in unit.neighbours[at])
    ]
    bases = amines or [atom for atom in nitrogens if unit.pi_bonds(atom) == 1]
    if len(bases) == len(acids):
        for base, acid in zip(bases, acids, strict=True):
            unit.charges[base], unit.charges[acid] = 1, -1
            unit.hydrogens[base] += 1
            unit.hydrogens[acid] = 0


def close_dipoles(unit: Skeleton) -> None:
    """S+ O- becomes S=O, as do its like at phosphorus and in ylides. B- =N+ becomes B-N."""
    for atom in range(len(unit.symbols)):
        if unit.symbols[atom] == "C" and unit.radicals[atom] == 2 and unit.sigma_bonds(atom) == 1:
            (nitrogen,) = unit.neighbours[atom]  # An isocyanide, whose usual drawing is the charged one.
            unit.pi[edge(atom, nitrogen)], unit.charges[atom], unit.charges[nitrogen] = 2, -1, 1
        for other in (
            sorted(unit.neighbours[atom], key=lambda each: unit.symbols[each] != "O") if unit.charges[atom] else ()
        ):
            bond = edge(atom, other)
            if unit.charges[atom] > 0 and unit.charges[other] == -1 and bond in unit.pi:
                change = _change(unit, atom, other, unit.pi[bond])
                if change is not None:
                    unit.pi[bond] += change
                    unit.charges[atom] -= 1
                    unit.charges[other] += 1


def _change(unit: Skeleton, cation: int, anion: int, pi: int) -> int | None:
    """By how much the bond's order changes when its charges cancel. None if they cannot."""
    pair = unit.symbols[cation], unit.symbols[anion]
    if unit.radicals[cation]:
        return 0 if pair == ("N", "O") and not unit.pi_bonds(cation) else None  # A nitroxide.
    if pair == ("N", "O") and unit.charges[cation] == 2:
        return 1
    if pair[1] == "B":
        return -1 if pi == 1 else None
    is_hypervalent = unit.sigma_bonds(cation) >= _HYPERVALENT.get(pair[0], 9)
    return 1 if is_hypervalent and pi == 0 and pair[1] in ("O", "S", "Se", "N", "C") else None

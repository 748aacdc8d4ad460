"""Where chemists usually draw a charge or a ring's N-H. The lowest key wins, and no key depends on the drawing."""

from unipoly.chem.forms.skeleton import Skeleton

Key = tuple[int, ...]


def cation_key(unit: Skeleton, atom: int) -> Key:
    """Nitrogen before oxygen, sulfur and carbon. Then pyridinium, azolium, and last an iminium, as =NH2+ if it can."""
    sizes = [len(ring) for ring in unit.rings if atom in ring and all(unit.sigma_bonds(each) < 4 for each in ring)]
    element = {"N": 0, "O": 1, "C": 3}.get(unit.symbols[atom], 2)
    return element, 0 if 6 in sizes else 1 if sizes else 2, -unit.hydrogens[atom]


def anion_key(unit: Skeleton, atom: int) -> Key:
    """Azide; phenoxide; N-oxide; thiolate; nitrogen; an amide's oxygen; carbon; sulfonyl and nitro; nitrile."""
    symbol, around = unit.symbols[atom], unit.neighbours[atom]
    if len(around) != 1 or unit.hydrogens[atom] or symbol == "C":
        return ({"N": 3, "C": 5}.get(symbol, 2),)
    centre = unit.symbols[around[0]]
    beyond = [unit.symbols[other] for other in unit.neighbours[around[0]] if other != atom]
    if symbol == "N":
        return (-1 if centre == "N" else 7,)  # The end of an azide or diazo group, or of a nitrile.
    if symbol != "O":
        return (2 if centre == "C" else 6, 1)
    if centre == "C":
        return (4 if "N" in beyond else 0,)
    return (1,) if centre == "N" and "O" not in beyond else (6, 0)


def hydrogen_key(unit: Skeleton, atom: int) -> Key:
    """Beside a carbonyl group, as in lactams; beside a fused ring, as in 1H-indazole; and not between nitrogens."""
    around = unit.neighbours[atom]
    beyond = [far for other in around for far in unit.neighbours[other]]
    carbonyls = sum(unit.symbols[far] in ("O", "S") and unit.sigma_bonds(far) == 1 for far in beyond)
    is_fused = any(sum(other in ring for ring in unit.rings) > 1 for other in around)
    return -carbonyls, not is_fused, all(unit.symbols[other] == "N" for other in around)

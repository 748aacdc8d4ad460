from itertools import combinations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from unipoly.chem.forms.matching import place_pi_bonds

EDGES = list(combinations(range(8), 2))


def fits(needs, placed):
    return all(sum(count for edge, count in placed.items() if atom in edge) == need for atom, need in needs.items())


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(EDGES), min_size=7, max_size=10, unique=True), st.randoms(use_true_random=True))
def test_agrees_with_trying_every_placement(edges, random):
    needs = {atom: 1 for edge in edges for atom in edge}
    placed = place_pi_bonds(needs, {edge: random.randint(0, 1) for edge in edges})
    possible = any(fits(needs, dict(zip(edges, each, strict=True))) for each in product((0, 1), repeat=len(edges)))
    assert (placed is not None) == possible
    assert placed is None or fits(needs, placed)

import numpy as np
import pytest

from unipoly.heads.uncertainty.compositions import Compositions, held_out_cases
from unipoly.heads.uncertainty.conformal import conformal_quantile, error_weights

A, B, C, D = "*C*", "*CC(*)C", "*CC(*)Cl", "*CCO*"


def pair(first, second, share, kind=""):
    return f"{kind}{first} {100 - share} wt% + {second} {share} wt%"


def keys(*values):
    return np.array(values, dtype=object)


TRAINED = keys(A, C, pair(A, B, 5), pair(A, B, 15))


@pytest.mark.parametrize(
    ("key", "case", "inside", "widened"),
    [
        (pair(A, B, 10), "known series", True, False),
        (pair(A, B, 80), "known series", False, True),
        (pair(A, B, 10, "block: "), "known series", False, True),
        (pair(A, C, 10), "new pair", True, True),
        (pair(A, C, 50), "new pair", False, True),
        (pair(A, D, 10), "new unit", True, True),
        (D, "homopolymer", True, False),
    ],
)
def test_a_polymer_is_placed_among_the_compositions_trained_on(key, case, inside, widened):
    cases, excess, insides = Compositions.of(TRAINED).judge(keys(key), set())
    assert (cases[0], insides[0], excess[0] > 0) == (case, inside, widened)


def test_a_case_with_its_own_intervals_gets_no_allowance():
    assert Compositions.of(TRAINED).judge(keys(pair(A, C, 10)), {"new pair"})[1][0] == 0


def test_a_head_of_homopolymers_does_not_vouch_for_a_copolymer():
    _, excess, inside = Compositions.of(keys(A, B)).judge(keys(pair(A, B, 50), C), set())
    assert inside.tolist() == [False, True]
    assert excess[0] > 0 == excess[1]


def test_a_held_out_row_has_the_case_that_its_model_met():
    trained = keys(A, pair(A, B, 5), pair(A, B, 15), pair(A, C, 5), pair(A, C, 15), pair(C, D, 5))
    cases = held_out_cases(trained, np.array([0, 1, 2, 3, 3, 4]), np.array([0, 1, 3, 5]))
    assert cases.tolist() == ["homopolymer", "known series", "new pair", "new unit"]


def test_one_polymer_with_many_easy_rows_does_not_set_the_interval():
    polymers = np.r_[[0] * 5000, 1:41]
    scores = np.r_[[0.1] * 5000, np.linspace(1, 2, 40)]
    weights = error_weights(polymers, polymers, np.arange(5040))
    assert weights.sum() == pytest.approx(41)
    assert conformal_quantile(scores, weights) >= 1


def test_a_pair_of_rare_units_is_outside_a_library_in_which_every_pair_has_a_common_one():
    rare = [f"*C{'C' * length}O*" for length in range(1, 21)]
    trained = Compositions.of(keys(*(pair(common, unit, 50) for common in (A, B) for unit in rare[common == B :])))
    _, excess, inside = trained.judge(keys(pair(B, rare[0], 50), pair(rare[1], rare[2], 50)), {"new pair"})
    assert inside.tolist() == [True, False]
    assert excess[1] > excess[0] == 0

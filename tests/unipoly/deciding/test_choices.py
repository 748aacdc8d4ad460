import numpy as np
import pytest
from scipy.special import ndtr
from scipy.stats import multivariate_normal

from unipoly.deciding.accessibility import sa_score
from unipoly.deciding.chances import error_correlation, joint_probability
from unipoly.deciding.compositions import grid, grid_size
from unipoly.deciding.pareto import may_be_among_best, pareto_ranks


@pytest.mark.parametrize("objectives", [1, 2, 3, 5])
def test_pareto_ranks_are_those_of_peeling(objectives):
    costs = np.random.default_rng(objectives).integers(0, 7, (200, objectives)).astype(float)
    costs[3, 0] = np.inf
    beats = (costs[:, None] <= costs).all(axis=2) & (costs[:, None] < costs).any(axis=2)
    expected, rank = np.zeros(len(costs), int), 0
    while (left := expected == 0).any():
        rank += 1
        expected[left & ~beats[left].any(axis=0)] = rank
    assert pareto_ranks(costs).tolist() == expected.tolist()
    kept = may_be_among_best(costs, 5)
    assert kept[beats.sum(axis=0) < 5].all() and kept.mean() < 0.6
    assert pareto_ranks(costs[kept]).tolist() == expected[kept].tolist()


def test_joint_probability_agrees_with_scipy():
    correlation = np.array([[1, 0.8, -0.4], [0.8, 1, -0.2], [-0.4, -0.2, 1]])
    lower = np.array([[-np.inf, -1, 0], [-0.3, -0.3, -np.inf]])
    upper = np.array([[0.5, np.inf, 2], [0.3, 0.3, np.inf]])
    normal = multivariate_normal(cov=correlation)
    expected = [normal.cdf(high, lower_limit=low) for low, high in zip(lower, upper, strict=True)]
    assert joint_probability(ndtr(lower), ndtr(upper), correlation) == pytest.approx(expected, abs=0.005)


def test_error_correlation_is_found_and_always_valid():
    first, second = np.random.default_rng(0).multivariate_normal([0, 0], [[1, 0.7], [0.7, 1]], 500).T
    by_polymer = [dict(enumerate(each)) for each in (first, second)]
    assert error_correlation([*by_polymer, {}])[0].tolist() == pytest.approx([1, 0.7, 0], abs=0.05)
    one, two, three = ({(group, at): each for at, each in enumerate(first)} for group in range(3))
    clashing = [one | three, one | two, two | {key: -each for key, each in three.items()}]
    assert np.linalg.eigvalsh(error_correlation(clashing)).min() > 0


def test_a_grid_has_each_composition_once():
    compositions = list(grid([3, 2], 5))
    assert len(set(compositions)) == len(compositions) == grid_size([3, 2], 5) == 21 * 6
    assert {(sum(each[:3]), sum(each[3:])) for each in compositions} == {(100, 100)}


def test_commodity_polymers_score_as_easy():
    hard = "*N1C(=O)C23CCCCC2(C1=O)C12CCCCC31C(=O)N(c1ccc(*)cc1)C2=O"
    assert (
        max(map(sa_score, ["*C*", "*CCO*", "*CC(*)c1ccccc1", "*OCCOC(=O)c1ccc(C(*)=O)cc1"])) < 2.6 < 5 < sa_score(hard)
    )
    assert sa_score(f"*C* 90 wt% + {hard} 10 wt%") == sa_score(hard)

"""Conditioning a Gaussian process on labels, and what it would have predicted without some of them.

With K the covariance and its noise, the errors for a block B of labels that is left out are (K⁻¹)_BB⁻¹ (K⁻¹y)_B, and
(K⁻¹)_BB⁻¹ is their covariance (Rasmussen and Williams, 2006, section 5.4.2, for blocks of one).
"""

import numpy as np
from scipy.linalg import cho_solve, lapack

from unipoly.heads.kinds.kernel import cholesky
from unipoly.labels.polymers import members_of

OUTLYING = 1.5  # Leave-one-out errors beyond this many standard deviations raise a label's noise.


def solve_robustly(
    covariance: np.ndarray, noise: float, targets: np.ndarray, blocks: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """Give the coefficients K⁻¹y, and each label's prediction without those that share its number in ``blocks``.

    The coefficients come from a second solve, in which labels that their neighbours contradict have more noise.
    """
    solved, variances, errors, _ = _leave_out(covariance, noise, targets, blocks)
    surprise = np.abs(solved) * np.sqrt(variances)
    surprise /= max(np.sqrt(np.mean(surprise**2)), 1e-12)
    noises = noise + variances * np.maximum(surprise / OUTLYING - 1, 0)
    return cho_solve((cholesky(covariance, noises), True), targets, check_finite=False), targets - errors


def left_out_errors(
    covariance: np.ndarray, noise: float, targets: np.ndarray, blocks: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each label less its prediction without its block, and the variance of that error."""
    return _leave_out(covariance, noise, targets, blocks)[2:]


def _leave_out(
    covariance: np.ndarray, noise: float, targets: np.ndarray, blocks: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """K⁻¹y, the variances with one label left out, and the errors and their variances with its block left out."""
    factor = cholesky(covariance, noise)
    solved = cho_solve((factor, True), targets, check_finite=False)
    factor, _ = lapack.dtrtri(factor, lower=True, overwrite_c=True)
    single = 1 / np.einsum("ij,ij->j", factor, factor)
    errors, variances = solved * single, single.copy()
    for rows in [] if blocks is None or len(np.unique(blocks)) == len(blocks) else members_of(blocks):
        if len(rows) > 1:
            among = np.linalg.inv(factor[:, rows].T @ factor[:, rows])
            errors[rows], variances[rows] = among @ solved[rows], among.diagonal()
    return solved, single, errors, variances

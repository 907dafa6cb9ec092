"""The Wald test that several combinations of the coefficients are all zero."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import fdtrc

from solvers.arrays import Floats

_SINGULAR = 1e-12  # the ratio of two spreads below which the smaller is rounding error
TOO_FEW_UNITS = "there are too few rows, groups or periods for so many coefficients"
_NO_SPREAD = "ties leave some of them without any spread"


@dataclass(frozen=True)
class JointTest:
    """A small p-value says that they are not all zero. Without one, `reason` follows "as"."""

    df: int  # how many there are
    statistic: float | None = None  # F
    denominator_df: float | None = None
    p_value: float | None = None
    reason: str | None = None


def wald_test(values: Floats, root: Floats, freedom: float, hotelling: bool = True) -> JointTest:
    """Of q values with the covariance V = root·rootᵀ, which was estimated with η degrees of `freedom`.

    With W = valuesᵀV⁻¹values, Hotelling's F = W(η − q + 1) / ηq has q and η − q + 1 degrees. Where only a
    common factor of V is taken as estimated, F = W / q has q and η.
    """
    q, denominator = len(values), freedom - (len(values) - 1) * hotelling
    if denominator < 1:
        return JointTest(q, reason=TOO_FEW_UNITS)
    errors = np.hypot.reduce(root, axis=1, initial=0.0)
    if not errors.all():
        return JointTest(q, reason=_NO_SPREAD)
    axes, sizes, _ = np.linalg.svd(root / errors[:, None], full_matrices=False)
    if len(sizes) < q or sizes[-1] < _SINGULAR * sizes[0]:
        return JointTest(q, reason=_NO_SPREAD)
    statistic = float(np.sum((axes.T @ (values / errors) / sizes) ** 2) / q * denominator / freedom)
    return JointTest(q, statistic, float(denominator), float(fdtrc(q, denominator, statistic)))

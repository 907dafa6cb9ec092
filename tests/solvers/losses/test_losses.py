"""Each loss's methods agree with one another, in Python and in kernels."""

import numpy as np
import pytest

from solvers.losses import NAMED_LOSSES
from solvers.losses.bisquare import BisquareLoss
from solvers.losses.concave import RHO_CHOICES, ConcaveLoss
from solvers.losses.power import PowerLoss

CONVEX = [
    PowerLoss.of(1.0, 0.2),
    PowerLoss.of(1.3, 0.7),
    PowerLoss.of(2.0),
    *(each.with_scale(0.8) for each in NAMED_LOSSES.values() if each.is_convex),
]
NOT_CONVEX = [*(ConcaveLoss.of(rho, 0.8) for rho in RHO_CHOICES), BisquareLoss.with_scale(0.8)]
PLACES = np.array([-7.0, -1.5, -0.3, 0.01, 0.9, 4.0])
GRID = np.linspace(-10, 10, 200_001)


@pytest.mark.parametrize("loss", CONVEX + NOT_CONVEX, ids=repr)
def test_the_derivative_is_the_slope_of_the_value(loss):
    slopes = (loss.values(PLACES + 1e-6) - loss.values(PLACES - 1e-6)) / 2e-6
    assert loss.derivatives(PLACES) == pytest.approx(slopes, rel=1e-6)
    assert [loss.value(r) for r in PLACES] == pytest.approx(loss.values(PLACES), rel=1e-14)
    assert (loss.value(0.0), loss.derivative(0.0)) == (0, 0)


@pytest.mark.parametrize("loss", CONVEX, ids=repr)
def test_curvature_conjugate_and_radius_follow_from_the_value(loss):
    values = loss.values(GRID)
    for r in PLACES:
        u = loss.derivative(r)
        assert loss.slope_limits[0] <= u <= loss.slope_limits[1]
        assert loss.curvature(r) == pytest.approx((loss.derivative(r + 1e-7) - u) / 1e-7, rel=1e-4, abs=1e-9)
        assert loss.conjugate(u) == pytest.approx((u * GRID - values).max(), abs=1e-7)
        assert loss.conjugate(u / 2) == pytest.approx(loss.conjugate(u) / 2**loss.conjugate_degree)
    for level in 0.1, 2.0:
        assert loss.radius(level) == pytest.approx(np.abs(GRID[values <= level]).max(), abs=2e-4)


@pytest.mark.parametrize("loss", CONVEX, ids=repr)
def test_the_envelope_and_the_change_of_units_keep_the_value(loss):
    fields, gamma = loss.as_envelope()
    inner = PowerLoss(*fields)
    for r in PLACES:
        smoothed = (inner.values(GRID) + (r - GRID) ** 2 / (2 * gamma)).min() if gamma else inner.value(r)
        assert loss.value(r) == pytest.approx(smoothed, abs=1e-7)
        assert loss.value(3 * r) == pytest.approx(3**loss.degree * loss.in_units_of(3.0).value(r))

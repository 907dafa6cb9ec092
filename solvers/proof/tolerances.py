"""How near the minimum a fit must be proved to be, to be called optimal."""

from solvers.arrays import EPSILON

RELATIVE_GAP = 1e-9
# A residual may be off by this share of its fitted value, measured from a typical response.
FITTED_ROUNDING = 16 * EPSILON
# Rounded coefficients also move it by up to this share of Σ |xᵢⱼaⱼ|, which offsets make far larger.
# At a minimum such moves cancel over the rows, except at the loss's kink and by its curvature.
TERM_ROUNDING = 8 * EPSILON

# Huge coefficients must not excuse a wrong fit. So the rounding of terms counts only up to the sum of:
MOST_GAP = 1e-4  # of the objective
MOST_ROUNDING = 1e-6  # of the fitted values, measured from a typical response
OFFSET_ROUNDING = 16 * EPSILON  # of that response

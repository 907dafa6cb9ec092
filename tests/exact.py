"""Objectives and minima in exact fractions, of the very doubles that a problem holds."""

from fractions import Fraction

import numpy as np

exactly = np.vectorize(Fraction, otypes=[object])


def solved(matrix, right):
    """Gauss–Jordan elimination."""
    rows = np.column_stack([matrix, right])
    for j in range(len(rows)):
        pivot = next(k for k in range(j, len(rows)) if rows[k, j] != 0)
        rows[[j, pivot]] = rows[[pivot, j]]
        rows[j] /= rows[j, j]
        for k in range(len(rows)):
            if k != j and rows[k, j] != 0:
                rows[k] -= rows[k, j] * rows[j]
    return rows[:, -1]


def objective(problem, point):
    """For p and q of 1 or 2. The point may hold fractions."""
    criterion, point = problem.criterion, exactly(point)
    residuals, tau = exactly(problem.y) - exactly(problem.design()) @ point, Fraction(criterion.tau)
    costs = np.where(residuals >= 0, 2 * tau, 2 - 2 * tau) * exactly(problem.weights)
    penalty = sum(abs(exactly(problem.penalty_scales) * point) ** int(criterion.q))
    return costs @ abs(residuals) ** int(criterion.p) + Fraction(criterion.lam) * penalty


def refined(problem, fit):
    """The exact minimum that has the fit's own basis, zeros and signs. No lower bound can be above its f."""
    criterion, design, y = problem.criterion, exactly(problem.design()), exactly(problem.y)
    dropped = np.array(fit.dropped, int) + problem.intercept
    is_zero = (fit.point == 0) & (problem.penalty_scales * criterion.lam > 0)
    free = np.setdiff1d(np.flatnonzero(~is_zero), dropped)
    point, design = exactly(np.zeros(problem.m)), design[:, free]
    if criterion.p == 1:
        rows = list(fit.basis)
        point[free] = solved(design[rows], y[rows]) if len(rows) == len(free) else exactly(fit.point[free])
        return point
    tau = Fraction(criterion.tau)
    costs = np.where(problem.residuals(fit.point) >= 0, 2 * tau, 2 - 2 * tau) * exactly(problem.weights)
    gram, right = (design.T * costs) @ design, (design.T * costs) @ y
    penalties = Fraction(criterion.lam) * exactly(problem.penalty_scales[free]) ** int(criterion.q)
    if criterion.q == 2:
        gram += np.diag(penalties)
    else:
        right -= penalties * exactly(np.sign(fit.point[free])) / 2
    point[free] = solved(gram, right)
    return point

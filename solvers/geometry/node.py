"""The nodal lines through one node, and the objective along a line."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.driver import Driver
from solvers.geometry.plane import Box, Plane
from solvers.geometry.section import Section
from solvers.geometry.surface import regression_surface
from solvers.problem import Problem
from solvers.residuals import clean_residuals

_NEGLIGIBLE = 1e-10
_PROFILE_POINTS = 601


@dataclass(frozen=True, eq=False)
class Crossroads:
    """Line k releases basis[k] and keeps the others. One unit along it lifts the fit by 1 at that row."""

    basis: Ints
    directions: Floats  # m × m, one in each row
    slopes: Floats  # m × 2: of the objective, along and against each direction
    ties: int  # rows besides the basis that also pass through the node


def crossroads(problem: Problem, point: Floats, basis: Ints) -> Crossroads | None:
    """For a piecewise-linear criterion; None unless the basis is m independent rows."""
    if len(basis) != problem.m or not problem.criterion.is_piecewise_linear:
        return None
    scales, tau = problem.penalty_scales, problem.criterion.tau
    rows = np.vstack([problem.design(), np.diag(scales)])
    targets = np.r_[problem.y, np.zeros(problem.m)]
    try:
        directions = np.asarray(np.linalg.inv(rows[basis]).T, float)
    except np.linalg.LinAlgError:
        return None
    penalty = np.where(scales > 0, problem.criterion.lam, 0.0)
    above, below = np.r_[2 * tau * problem.weights, penalty], np.r_[2 * (1 - tau) * problem.weights, penalty]

    residuals = targets - rows @ point
    on_node = np.r_[clean_residuals(problem, point), scales * point] == 0
    on_node[basis] = True
    lifts = rows @ directions.T
    smooth = np.where(residuals > 0, -above, below)[~on_node] @ lifts[~on_node]
    rises, falls = np.maximum(lifts[on_node], 0), np.maximum(-lifts[on_node], 0)
    along = smooth + below[on_node] @ rises + above[on_node] @ falls
    against = -smooth + below[on_node] @ falls + above[on_node] @ rises
    slopes = np.column_stack([along, against])
    slopes[np.abs(slopes) <= _NEGLIGIBLE * (above @ np.abs(lifts))[:, None]] = 0.0
    return Crossroads(basis, directions, slopes, int(np.sum(on_node & (above > 0))) - problem.m)


@dataclass(frozen=True, eq=False)
class Profile:
    places: Floats
    values: Floats
    kinks: Floats  # the places where a row's residual changes sign


def profile(
    problem: Problem, start: Floats, end: Floats, span: tuple[float, float], driver: Driver
) -> Profile:
    """The objective along the line that is at `start` at place 0 and at `end` at place 1."""
    section = Section.of(problem, Plane.spanned(start, end - start, np.zeros(problem.m)))
    curve = regression_surface(section, Box(*span, 0.0, 1.0), _PROFILE_POINTS, 1, driver)
    kinks = []
    for rows in (section.data, section.penalty):
        slopes = rows.slopes[0]
        crossing = (np.abs(slopes) > _NEGLIGIBLE * np.abs(section.data.slopes).max()) & (rows.weights > 0)
        kinks.append(rows.offsets[crossing] / slopes[crossing])
    places = np.concatenate(kinks)
    return Profile(curve.xs, curve.values[0], np.sort(places[(places >= span[0]) & (places <= span[1])]))

"""The nodal lines through one node, and the objective along a line.

Every slope is per unit of `fit_distance`, so a line has the same slope from both of its ends.
"""

import math
from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.driver import UNSTOPPED, Driver
from solvers.geometry.plane import Box, Plane
from solvers.geometry.section import Section
from solvers.geometry.surface import regression_surface
from solvers.linalg.zero import clean_residuals
from solvers.lp.scaled import ScaledLP
from solvers.problem import Problem

_NEGLIGIBLE = 1e-10  # a slope below this share of its terms, or of the largest slope, is rounding error
_PROFILE_POINTS = 601


@dataclass(frozen=True, eq=False)
class NodeEdges:
    """Line k releases basis[k] and keeps the others. Along its direction, the fit rises at that row."""

    basis: Ints
    directions: Floats  # m × m, one in each row, each of `fit_distance` 1
    slopes: Floats  # m × 2: of the objective, along and against each direction
    ties: int  # rows besides the basis that also pass through the node


def fit_distance(problem: Problem, change: Floats) -> float:
    """How far a change of the point moves the fit: the root mean square change of the fitted values.

    A penalised coefficient counts as one more row.
    """
    penalised = np.sum((problem.penalty_scales * change) ** 2) if problem.criterion.lam else 0.0
    return math.sqrt((problem.weights @ problem.fitted(change) ** 2 + penalised) / problem.weights.sum())


def node_edges(problem: Problem, point: Floats, basis: Ints) -> NodeEdges | None:
    """The node's lines and slopes. None unless f is piecewise linear and the basis m independent rows."""
    if len(basis) != problem.m or not problem.criterion.is_piecewise_linear:
        return None
    scaled = ScaledLP.of(problem, UNSTOPPED)
    lp, positions = scaled.simplex(None, UNSTOPPED).lp, scaled.row_numbers(None).searchsorted(basis)
    lengths = np.r_[
        np.ones(problem.n), scaled.penalty_costs
    ]  # the programme has shortened each penalty row by this
    try:
        directions = np.linalg.inv(lp.columns[:, positions] * lengths[positions])
    except np.linalg.LinAlgError:
        return None
    residuals = np.r_[clean_residuals(problem, point), -point[scaled.penalised]]
    on_node = residuals == 0
    on_node[positions] = True
    # Each row's cost per unit of positive and of negative residual, and how fast line k lifts its fit.
    above, below, lifts = lp.above, lp.below, (directions @ lp.columns).T
    # A row off the node changes f at one rate both ways. A row on it adds its cost whichever way it is left.
    smooth = np.where(residuals > 0, -above, below)[~on_node] @ lifts[~on_node]
    rises, falls = np.maximum(lifts[on_node], 0), np.maximum(-lifts[on_node], 0)
    along = smooth + below[on_node] @ rises + above[on_node] @ falls
    against = -smooth + below[on_node] @ falls + above[on_node] @ rises
    slopes = np.column_stack([along, against])
    slopes[np.abs(slopes) <= _NEGLIGIBLE * (above @ np.abs(lifts))[:, None]] = 0.0
    ties = int(np.sum(on_node & (above > 0))) - problem.m  # of the rows that have weight
    directions = scaled.scaling.to_direction(directions)
    distances = np.array([[fit_distance(problem, direction)] for direction in directions])
    return NodeEdges(basis, directions / distances, slopes / distances, ties)


@dataclass(frozen=True, eq=False)
class Profile:
    places: Floats
    values: Floats
    kinks: Floats  # the places where a row's residual changes sign


def profile(
    problem: Problem, start: Floats, end: Floats, span: tuple[float, float], driver: Driver
) -> Profile:
    """The objective along the line that is at `start` at place 0 and at `end` at place 1."""
    # A line is a plane with no second axis, and its curve a surface one sample high.
    section = Section.of(problem, Plane.spanned(start, end - start, np.zeros(problem.m)))
    curve = regression_surface(section, Box(*span, 0.0, 1.0), _PROFILE_POINTS, 1, driver)
    kinks = []
    for rows in (section.data, section.penalty):
        slopes = rows.slopes[0]
        crossing = (np.abs(slopes) > _NEGLIGIBLE * np.abs(section.data.slopes).max()) & (rows.weights > 0)
        kinks.append(rows.offsets[crossing] / slopes[crossing])
    places = np.concatenate(kinks)
    return Profile(curve.xs, curve.values[0], np.sort(places[(places >= span[0]) & (places <= span[1])]))


def slopes_of_move(problem: Problem, start: Floats, end: Floats, kinks: Floats) -> list[float]:
    """The slopes of a piecewise-linear objective: on leaving `start`, on reaching `end`, and beyond it.

    `kinks` are the move's `Profile.kinks`, between which each slope is exact.
    """
    # Kinks at the move's own ends, 0 and 1, are left out, lest rounding make a stretch of no length.
    places = np.r_[0.0, kinks[(kinks > 1e-9) & (np.abs(kinks - 1) > 1e-9)], 1.0, 2.0]
    stretches = (0.0, places[1:].min()), (places[places < 1].max(), 1.0), (1.0, places[places > 1].min())
    change = end - start
    return [
        (problem.objective(start + high * change) - problem.objective(start + low * change))
        / ((high - low) * fit_distance(problem, change))
        for low, high in stretches
    ]

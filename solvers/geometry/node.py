"""The nodal lines through one node, and the objective along a line."""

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

_NEGLIGIBLE = 1e-10
_PROFILE_POINTS = 601


@dataclass(frozen=True, eq=False)
class NodeEdges:
    """Line k releases basis[k] and keeps the others. One unit along it lifts the fit by 1 at that row."""

    basis: Ints
    directions: Floats  # m × m, one in each row
    slopes: Floats  # m × 2: of the objective, along and against each direction
    ties: int  # rows besides the basis that also pass through the node


def node_edges(problem: Problem, point: Floats, basis: Ints) -> NodeEdges | None:
    """For a piecewise-linear criterion; None unless the basis is m independent rows."""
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
    return NodeEdges(basis, scaled.scaling.to_direction(directions), slopes, ties)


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

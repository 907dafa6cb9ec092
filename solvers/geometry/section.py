"""A regression problem as it looks on a plane: each row is a straight line there."""

from dataclasses import dataclass

import numpy as np

from solvers.arrays import Floats, Ints
from solvers.geometry.plane import Box, Plane
from solvers.losses.loss import Loss
from solvers.problem import Problem


@dataclass(frozen=True, eq=False)
class PlaneRows:
    """Row i's residual is offsets[i] − slopes[0, i]·s − slopes[1, i]·t, which is 0 on its nodal line."""

    offsets: Floats
    slopes: Floats  # 2 × n
    weights: Floats
    loss: Loss

    def take(self, chosen: Ints) -> PlaneRows:
        slopes = np.ascontiguousarray(self.slopes[:, chosen])
        return PlaneRows(self.offsets[chosen], slopes, self.weights[chosen], self.loss)

    def within(self, box: Box) -> PlaneRows:
        """The same rows, in coordinates in which the box runs from −1 to 1."""
        offsets = self.offsets - box.centre @ self.slopes
        return PlaneRows(offsets, self.slopes * box.half_size[:, None], self.weights, self.loss)

    def crossing(self, box: Box, most: int) -> tuple[Ints, int]:
        """Rows whose lines cross the box, and how many do.

        Of too many, it keeps those that pass nearest the middle and an even sample of all.
        """
        local = self.within(box)
        # The most that a residual changes between the box's middle and a corner.
        reach = np.abs(local.slopes).sum(axis=0)
        crossing = np.flatnonzero((np.abs(local.offsets) < reach) & (self.weights > 0))
        if len(crossing) <= most:
            return crossing, len(crossing)
        distances = np.abs(local.offsets[crossing]) / np.hypot(*local.slopes[:, crossing])
        nearest = np.argpartition(distances, most // 3)[: most // 3]
        others = np.linspace(0, len(crossing) - 1, most - len(nearest)).astype(np.int64)
        return crossing[np.union1d(nearest, others)], len(crossing)

    def segments(self, box: Box) -> Floats:
        """Two ends (n × 2 × 2) for each line, a little outside the box; NaN for a row with no line here."""
        local = self.within(box)
        with np.errstate(divide="ignore", invalid="ignore"):
            length = np.hypot(*local.slopes)
            normal = (local.slopes / length).T
            foot = normal * (local.offsets / length)[:, None]
        # From the line's point nearest the middle, 1.5 each way is enough: the corners are √2 from there.
        along = 1.5 * normal[:, ::-1] * [1, -1]
        return box.centre + np.stack([foot - along, foot + along], axis=1) * box.half_size


@dataclass(frozen=True, eq=False)
class Section:
    data: PlaneRows
    penalty: PlaneRows  # one row for each coefficient, with weight 0 if it is not penalised

    @classmethod
    def of(cls, problem: Problem, plane: Plane) -> Section:
        criterion = problem.criterion
        slopes = np.array([problem.fitted(axis) for axis in plane.axes])
        data = PlaneRows(problem.residuals(plane.origin), slopes, problem.weights, problem.loss)
        scales = problem.penalty_scales if criterion.lam else np.zeros(problem.m)
        weights = np.where(scales > 0, criterion.lam, 0.0)
        return cls(
            data,
            PlaneRows(-scales * plane.origin, scales * plane.axes, weights, criterion.penalty.loss),
        )

    def segments(self, rows: Ints, box: Box) -> Floats:
        """The nodal lines of these rows. After the n data rows come the penalty's."""
        n = len(self.data.offsets)
        parts = self.data.take(rows[rows < n]), self.penalty.take(rows[rows >= n] - n)
        return np.concatenate([part.segments(box) for part in parts])

    def values(self, places: Floats) -> Floats:
        """The objective at each of some places (k × 2)."""
        return np.array(
            [
                sum(
                    rows.loss.total(rows.offsets - place @ rows.slopes, rows.weights)
                    for rows in (self.data, self.penalty)
                )
                for place in places
            ]
        )

    def flat_floor(self, lines: Floats, box: Box, least: float) -> Floats:
        """The corners, in order, of the part of the box where a piecewise-linear objective is `least`.

        `lines` are all the nodal lines that cross the box, as `segments` gives them. Each corner is where two
        of those, or of the box's sides, meet.
        """
        square = np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
        sides = np.stack([square, np.roll(square, 1, axis=0)], axis=1)
        ends = np.concatenate([(lines - box.centre) / box.half_size, sides])
        # In homogeneous coordinates, a cross product joins two points, and meets two lines.
        joined = np.cross(*np.insert(ends, 2, 1.0, axis=2).swapaxes(0, 1))
        met = np.cross(*joined[np.array(np.triu_indices(len(joined), 1))])
        # Keep the meetings inside the box or on its edge. Parallel lines meet at infinity, and drop out.
        met = met[np.abs(met[:, :2]).max(axis=1) < (1 + 1e-9) * np.abs(met[:, 2])]
        nodes = met[:, :2] / met[:, 2:]
        corners = nodes[self.values(box.centre + nodes * box.half_size) <= least * (1 + 1e-11)]
        corners = np.unique(corners.round(9), axis=0)
        if len(corners) < 2:
            return np.empty((0, 2))
        order = np.argsort(np.arctan2(*(corners - corners.mean(axis=0)).T))
        return box.centre + corners[order] * box.half_size

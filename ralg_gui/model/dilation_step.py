"""One iteration of the r-algorithm, read from its trace.

The method sees a point x as z, where x = Bz. That is the dilated space. A subgradient g is Bᵀg there.
"""

from dataclasses import dataclass

import numpy as np

from ralg_gui.model.playback import Track
from solvers.arrays import Floats
from solvers.geometry.plane import Plane
from solvers.ralg.method import RAlgorithm
from solvers.trace import StepKind

FINEST = 1e-11  # relative; a closer view would show only rounding error


@dataclass(frozen=True, eq=False)
class DilationStep:
    point: Floats
    subgradient: Floats  # g′, at the point
    B: Floats  # after this iteration's dilation
    h: float
    alpha: float
    previous: Floats  # where the iteration began
    previous_subgradient: Floats | None  # g, there; None at the start, or if the trace is thinned
    trials: Floats  # the points that it tried, in order
    has_dilated: bool  # the last iteration does not

    @classmethod
    def at(cls, track: Track) -> DilationStep | None:
        """None for another method, or if the trace has no such details, as with many coefficients."""
        trace = track.trace
        if "B" not in trace or not isinstance(track.method, RAlgorithm):
            return None
        row = track.row - int(trace.kind[track.row] == StepKind.FINISH)
        point, subgradient, B = trace.point[row], trace["subgradient"][row], trace["B"][row]
        previous, before, trials = point, None, np.empty((0, len(B)))
        if row > 0 and trace.iteration[row] - trace.iteration[row - 1] == 1:
            distances = trace["trials"][row][~np.isnan(trace["trials"][row])]
            previous, before = trace.point[row - 1], trace["subgradient"][row - 1]
            trials = previous - np.outer(distances, trace["direction"][row])
        has_dilated = bool(np.isfinite(trace["dilation"][row]).all())
        h, alpha = float(trace["h"][row]), track.method.alpha
        return cls(point, subgradient, B, h, alpha, previous, before, trials, has_dilated)

    def ellipse(self, plane: Plane) -> Floats:
        """The outline, on a plane, of the places that one step of size h can reach."""
        rotation, lengths, _ = np.linalg.svd(plane.readers @ self.B, full_matrices=False)
        return plane.project(self.point) + self.h * unit_circle()[:, : len(lengths)] @ (rotation * lengths).T

    def dilated_plane(self) -> Plane | None:
        """A plane of the dilated space, with the point as its origin and the step h as its unit.

        With more than two variables it is the plane of the two subgradients, which also holds the move. None
        if B is as thin as rounding error.
        """
        sizes = np.abs(self.B).max(axis=1, keepdims=True)
        balanced = self.B / np.where(sizes > 0, sizes, 1.0)  # so that the variables' units do not matter
        rank = self.B.shape[1]
        is_tiny = (self.h * sizes[:, 0] < FINEST * np.abs(self.point)) & (sizes[:, 0] > 0)
        if rank < 2 or is_tiny.any() or np.linalg.matrix_rank(balanced, rtol=FINEST) < rank:
            return None
        axes = np.eye(rank)
        if rank > 2:
            both = [
                each @ self.B for each in (self.subgradient, self.previous_subgradient) if each is not None
            ]
            axes = np.linalg.qr(np.column_stack([*both, axes]))[0][:, :2]
        readers = axes.T @ np.linalg.pinv(balanced) / np.where(sizes > 0, sizes, 1.0).T / self.h
        return Plane(self.point, self.h * (self.B @ axes).T, readers)


def unit_circle() -> Floats:
    angles = np.linspace(0, 2 * np.pi, 121)
    return np.column_stack([np.cos(angles), np.sin(angles)])

"""One iteration of the r-algorithm, read from its trace."""

from dataclasses import dataclass

import numpy as np

from ralg_gui.model.playback import Track
from solvers.arrays import Floats
from solvers.geometry.plane import Plane
from solvers.ralg.method import RAlgorithm
from solvers.trace import StepKind


@dataclass(frozen=True, eq=False)
class DilationStep:
    point: Floats
    subgradient: Floats
    B: Floats  # after this iteration's dilation
    h: float
    previous: Floats  # where the iteration began
    trials: Floats  # the points that it tried, in order
    stretched: Floats  # the direction of the dilation, in the user's coordinates; NaN if there was none

    @classmethod
    def at(cls, track: Track) -> "DilationStep | None":
        """None for another method, or if the trace has no such details, as with many coefficients."""
        trace = track.trace
        if "B" not in trace or not isinstance(track.method, RAlgorithm):
            return None
        row = track.row - int(trace.kind[track.row] == StepKind.FINISH)
        B = trace["B"][row]
        previous, stretched, trials = trace.point[row], np.full(len(B), np.nan), np.empty((0, len(B)))
        if row > 0:
            distances = trace["trials"][row][~np.isnan(trace["trials"][row])]
            stretched = B @ trace["dilation"][row]
            if trace.iteration[row] - trace.iteration[row - 1] == 1:
                previous = trace.point[row - 1]
                trials = previous - np.outer(distances, trace["direction"][row])
        return cls(
            trace.point[row],
            trace["subgradient"][row],
            B,
            float(trace["h"][row]),
            previous,
            trials,
            stretched,
        )

    def outline(self, plane: Plane) -> Floats:
        """The 2 × 2 matrix that takes the unit circle to the outline of B's ellipsoid on a plane."""
        flat = plane.readers @ self.B
        if flat.shape == (2, 2):
            return flat
        rotation, lengths, _ = np.linalg.svd(flat, full_matrices=False)
        return rotation * lengths @ rotation.T

    def ellipse(self, plane: Plane) -> Floats:
        """The places that one step of size h can reach."""
        angles = np.linspace(0, 2 * np.pi, 121)
        return (
            plane.project(self.point)
            + self.h * np.column_stack([np.cos(angles), np.sin(angles)]) @ self.outline(plane).T
        )

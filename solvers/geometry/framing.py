"""Which part of a plane is worth showing."""

import numpy as np

from solvers.arrays import Floats
from solvers.geometry.plane import Box
from solvers.geometry.section import PlaneRows
from solvers.linalg.zero import zero_tolerance

RESIDUALS_SHOWN = 2.0  # the valley is shown up to where the fit has moved by this many typical residuals
FARTHEST_PLACE = 12.0  # a place more valley widths away than this would shrink the minimum to a dot
MARGIN = 0.06  # the share of a frame's size that is added on each side
_ENOUGH_ROWS = 20_000


def valley_size(rows: PlaneRows, centre: Floats) -> Floats:
    """Half the width and height of the valley around a minimum."""
    rows = rows.take(np.arange(0, len(rows.offsets), 1 + len(rows.offsets) // _ENOUGH_ROWS))
    fitted = centre @ rows.slopes
    residuals = np.abs(rows.offsets - fitted)
    level = float(np.abs(fitted).mean() + np.abs(rows.offsets).mean())
    # A loss that is not convex has rival minima further off.
    usual = np.median(residuals) if rows.loss.is_convex else residuals.mean()
    # An exact fit has no residuals to measure by, so it is framed by the size of the response.
    typical = next(
        (size for size in (usual, residuals.mean()) if size > zero_tolerance(128 * level)), level / 20
    )
    spread = np.sqrt((rows.slopes**2).mean(axis=1))
    spread[spread == 0] = 1.0
    correlation = (rows.slopes[0] / spread[0] * rows.slopes[1] / spread[1]).mean()
    # A unit along an axis moves the fit by its `spread`. Correlated axes make up for each other, which
    # lengthens the valley by 1 / √(1 − correlation²), here at most 100 times.
    return RESIDUALS_SHOWN * (typical or 1.0) / spread / np.sqrt(max(1 - correlation**2, 1e-4))


def frame(centre: Floats, half_size: Floats, places: Floats) -> Box:
    """A box around the centre, widened to hold those of the places (k × 2) that are not far off."""
    near = places[(np.abs(places - centre) <= FARTHEST_PLACE * half_size).all(axis=1)]
    held = np.vstack([centre - half_size, centre + half_size, near - half_size / 4, near + half_size / 4])
    low, high = held.min(axis=0), held.max(axis=0)
    return Box.between(low - MARGIN * (high - low), high + MARGIN * (high - low))


def around(places: Floats, least_half_size: Floats) -> Box:
    """A close view of some places (k × 2), with room around them."""
    low, high = places.min(axis=0), places.max(axis=0)
    half_size = np.maximum(0.65 * (high - low), least_half_size)
    return Box.between((low + high) / 2 - half_size, (low + high) / 2 + half_size)


def zoomed(box: Box, centre: Floats, share: float) -> Box:
    """A view of the same shape about this centre, `share` times as wide."""
    return Box.between(centre - share * box.half_size, centre + share * box.half_size)

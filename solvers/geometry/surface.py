"""The objective over a rectangle of a plane."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from solvers.arrays import Floats
from solvers.compiling import kernel
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.geometry.plane import Box, Plane
from solvers.geometry.section import PlaneRows, Section
from solvers.losses.loss import Loss
from solvers.losses.power import PowerLoss

# How many losses or kinks one picture may cost; the grid is made coarser to fit.
LOSS_BUDGET = 2e7
KINK_BUDGET = 2e7
COARSEST = 32


@dataclass(frozen=True, eq=False)
class Surface:
    xs: Floats
    ys: Floats
    values: Floats  # len(ys) × len(xs)
    sample: int | None = None  # if the values are estimated from some of the rows, how many

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.xs[-1], self.ys[0], self.ys[-1])


def regression_surface(section: Section, box: Box, width: int, height: int, driver: Driver) -> Surface:
    """The objective on a width × height grid over the box.

    Losses other than p = 1 and 2 cost n per pixel, so a large n gets a coarse grid, then a sample of rows.
    """
    data, sample, wanted = section.data, None, _grid(box, width, height)
    n = len(data.offsets)
    if _is_polynomial(data.loss):
        height = min(height, max(int(KINK_BUDGET / n), COARSEST))
    else:
        shrink = np.sqrt(LOSS_BUDGET / (n * width * height))
        width, height = (min(size, max(int(size * shrink), COARSEST)) for size in (width, height))
        affordable = int(2 * LOSS_BUDGET / (width * height))
        if n > affordable:
            data, sample = (
                data.take(np.random.default_rng(0).choice(n, affordable, replace=False)),
                affordable,
            )
            data = replace(data, weights=data.weights * (n / affordable))
    values = np.zeros((height, width))
    for rows in (data, section.penalty):
        _add_rows(values, rows.within(box), driver)
    return Surface(*wanted, _stretched(values, *map(len, wanted)), sample)


def function_surface(
    function: ConvexFunction, plane: Plane, box: Box, width: int, height: int, driver: Driver
) -> Surface:
    shrink = min(1.0, np.sqrt(LOSS_BUDGET / (function.size * width * height)))
    xs, ys = _grid(box, *(min(size, max(int(size * shrink), COARSEST)) for size in (width, height)))
    values = np.empty((len(ys), len(xs)))
    for row, y in zip(values, ys, strict=True):
        driver.check()
        row[:] = function.values(plane.point_at(np.column_stack([xs, np.full(len(xs), y)])))
    return Surface(xs, ys, values)


def _grid(box: Box, width: int, height: int) -> tuple[Floats, Floats]:
    return np.linspace(box.left, box.right, width), np.linspace(box.bottom, box.top, height)


def _stretched(values: Floats, width: int, height: int) -> Floats:
    """Interpolated up to this size, so that a coarse grid is not drawn as blocks."""
    for size in (height, width):
        if len(values) < size:
            places = np.linspace(0, len(values) - 1, size)
            below = np.minimum(places.astype(int), len(values) - 2)
            values = values[below] + (places - below)[:, None] * (values[below + 1] - values[below])
        values = values.T
    return values


def _is_polynomial(loss: Loss) -> bool:
    return loss.is_piecewise_linear or loss.is_quadratic


def _add_rows(values: Floats, rows: PlaneRows, driver: Driver) -> None:
    if not rows.weights.any():
        return
    add_line: Callable[..., None] = _add_by_kinks if _is_polynomial(rows.loss) else _add_by_pixels
    for line, t in zip(values, np.linspace(-1, 1, len(values)), strict=True):
        driver.check()
        add_line(line, rows.offsets, rows.slopes, t, rows.weights, rows.loss)


@kernel
def _add_by_pixels(
    line: Floats, offsets: Floats, slopes: Floats, t: float, weights: Floats, loss: Loss
) -> None:
    step = 2.0 / (line.size - 1)
    for i in range(offsets.size):
        offset = offsets[i] - slopes[1, i] * t
        for pixel in range(line.size):
            line[pixel] += weights[i] * loss.value(offset - slopes[0, i] * (pixel * step - 1.0))


@kernel
def _add_by_kinks(
    line: Floats, offsets: Floats, slopes: Floats, t: float, weights: Floats, loss: PowerLoss
) -> None:
    """Add the rows' losses to the line of pixels at height t, on which s runs from −1 to 1.

    Along s, each row's loss is one polynomial up to its kink and another after it.
    Bin the changes by pixel and take running sums: exact, in O(n + width).
    """
    width = line.size
    changes = np.zeros((width, 3))
    # The factors of r^p for a positive and for a negative residual r.
    above, below = loss.value(1.0), -loss.below if loss.p == 1.0 else loss.below
    for i in range(offsets.size):
        offset, slope = offsets[i] - slopes[1, i] * t, slopes[0, i]
        starts_above = offset + slope >= 0.0
        before = above if starts_above else below
        _add_power(changes, 0, weights[i] * before, offset, slope, loss.p)
        if starts_above != (offset - slope >= 0.0):
            pixel = min(int((offset / slope + 1.0) / 2.0 * (width - 1)) + 1, width - 1)
            _add_power(changes, pixel, weights[i] * (above + below - 2.0 * before), offset, slope, loss.p)
    constant = linear = square = 0.0
    for pixel in range(width):
        constant += changes[pixel, 0]
        linear += changes[pixel, 1]
        square += changes[pixel, 2]
        s = 2.0 * pixel / (width - 1) - 1.0
        line[pixel] += constant + s * (linear + s * square)


@kernel(inline=True)
def _add_power(changes: Floats, pixel: int, factor: float, offset: float, slope: float, p: float) -> None:
    """Add the coefficients in s of factor·(offset − slope·s)^p."""
    if p == 1.0:
        changes[pixel, 0] += factor * offset
        changes[pixel, 1] -= factor * slope
    else:
        changes[pixel, 0] += factor * offset * offset
        changes[pixel, 1] -= 2.0 * factor * offset * slope
        changes[pixel, 2] += factor * slope * slope

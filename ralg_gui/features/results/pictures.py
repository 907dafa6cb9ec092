"""A run's coefficients with their intervals."""

import numpy as np

from ralg_gui.model.run import Run
from ralg_gui.model.verdict import headline
from ralg_gui.ui.pictures.shapes import named_ticks
from solvers.arrays import Floats
from solvers.linalg.sampling import SAMPLE_ROWS, scattered_rows
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.wording import number

TITLE = "Intervals"
_LETTERS = 28
_UNEVEN = 20.0  # a ratio of the predictors' spreads at which the largest coefficient would dwarf the rest


def spreads(run: Run) -> Floats:
    """The standard deviation of each coefficient's column; 1 for the intercept and for an indicator."""
    if run.design is None:
        return np.ones(len(run.names))
    problem = run.design.problem
    columns = problem.design(scattered_rows(problem.n, SAMPLE_ROWS))
    return np.where(((columns == 0) | (columns == 1)).all(axis=0), 1.0, columns.std(axis=0))


def has_uneven_units(run: Run, sizes: Floats) -> bool:
    slopes = sizes[_first_shown(run) :]
    slopes = slopes[slopes > 0]
    return bool(slopes.size and slopes.max() > _UNEVEN * slopes.min())


def interval_picture(run: Run, terms: range, sizes: Floats | None) -> Picture:
    """These coefficients, each times its entry of `sizes` if those are given. The first stands on top."""
    first, stop = max(terms.start, _first_shown(run)), max(terms.stop, _first_shown(run) + 1)
    names, inference = run.names[first:stop][::-1], run.inference
    heights = np.arange(len(names), dtype=float)

    def across(values: Floats) -> Floats:
        return (values if sizes is None else values * sizes)[first:stop][::-1]

    marks: list[Mark] = [Rule(x=0.0, colour=ColourRole.MUTED, id="zero")]
    if run.least_squares is not None and run.fit is not None and not run.fit.criterion.is_least_squares:
        others = across(np.where(np.isnan(run.estimates), np.nan, run.least_squares.point))
        marks.append(
            Points(
                others,
                heights - 0.2,
                9,
                "x",
                colour=ColourRole.MUTED,
                id="least-squares",
                label="least squares",
            )
        )
    if inference is not None and inference.low is not None and inference.high is not None:
        ends = np.column_stack([across(inference.low), across(inference.high)]).ravel()
        label = f"{number(100 * inference.level)} % interval"
        marks.append(
            Line(ends, heights.repeat(2), pairs=True, colour=run.colour, id="intervals", label=label)
        )
    if run.ranges is not None:
        ends = np.column_stack([across(edge) for edge in run.ranges.T]).ravel()
        optima = ColourRole.SELECTED
        marks.append(
            Line(ends, heights.repeat(2), 6, pairs=True, colour=optima, id="ranges", label="all optimal fits")
        )
    marks.append(
        Points(across(run.estimates), heights, 8, colour=run.colour, id="estimates", label="estimate")
    )
    meaning = "coefficient" if sizes is None else "effect of one standard deviation, or of a category"
    up = Axis(span=(-0.6, len(names) - 0.4), ticks=named_ticks(names, _LETTERS))
    return Picture(
        TITLE if run.fit else "Variables", Axis(meaning if run.fit else "value"), up, marks
    ).with_notes(
        "the terms in sight in the table" if len(terms) < len(run.names) else "",
        "without the intercept" if first > terms.start else "",
        "" if run.result.optimal else headline(run).lower().rstrip("."),
    )


def _first_shown(run: Run) -> int:
    """The intercept is in other units than the slopes, so it is shown only where there are none."""
    return int(run.fit is not None and run.fit.has_intercept and len(run.names) > 1)

"""One coefficient against the position of its window."""

import numpy as np

from ralg_gui.model.windows import WindowResult
from ralg_gui.ui.pictures.shapes import peaks, time_axis
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule

_FEW_WINDOWS = 60
_MIDDLE = "in the middle of the window"


def windows_picture(analysis: WindowResult, coefficient: int) -> Picture:
    fits, names = analysis.fits, analysis.design.names
    if not len(fits) or not 0 <= coefficient < len(names):
        return Picture()
    shown = peaks(np.nan_to_num(fits.points[:, coefficient]))
    index, rows = analysis.design.time_index, analysis.rows(fits.size // 2)[shown]
    x = (index.table.row_numbers if index.time is None else index.time.values)[rows].astype(float)
    y, breaks = fits.points[shown, coefficient], np.flatnonzero(np.diff(index.groups[rows])) + 1
    label = "" if index.group is None else f"each {index.group.name}"
    marks: list[Mark] = [
        Line(np.insert(x, breaks, np.nan), np.insert(y, breaks, np.nan), 1.4, colour=1, label=label)
    ]
    if len(x) <= _FEW_WINDOWS:
        marks.append(Points(x, y, 6, colour=1))
    if not np.isnan(mean := analysis.mean_point[coefficient]):
        marks.append(Rule(y=mean, colour=ColourRole.MUTED, label="mean"))
    if (truth := analysis.design.dataset.truth.get(names[coefficient])) is not None:
        marks.append(Rule(y=truth, dashed=False, label="true value"))
    return Picture(
        names[coefficient],
        Axis(f"row {_MIDDLE}", whole=True)
        if index.time is None
        else time_axis(index.time, f"{index.time.name} {_MIDDLE}"),
        Axis("estimate"),
        marks,
        grid=True,
    )

"""One coefficient against the position of its window."""

import numpy as np

from ralg_gui.model.windows import WindowStudy
from ralg_gui.plots.picture import Axis, Ink, Line, Mark, Picture, Points, Rule
from ralg_gui.plots.thinning import peaks

_FEW_WINDOWS = 60


def windows_picture(study: WindowStudy, coefficient: int) -> Picture:
    fits, names = study.fits, study.design.names
    if not len(fits) or not 0 <= coefficient < len(names):
        return Picture()
    shown = peaks(np.nan_to_num(fits.points[:, coefficient]))
    x, y = study.row_numbers(fits.size // 2)[shown], fits.points[shown, coefficient]
    marks: list[Mark] = [Line(x, y, 1.4, colour=1)]
    if len(x) <= _FEW_WINDOWS:
        marks.append(Points(x, y, 6, colour=1))
    if not np.isnan(mean := study.mean_point[coefficient]):
        marks.append(Rule(y=mean, colour=Ink.MUTED, label="mean"))
    if (truth := study.design.dataset.truth.get(names[coefficient])) is not None:
        marks.append(Rule(y=truth, dashed=False, label="true value"))
    return Picture(
        names[coefficient],
        Axis("row in the middle of the window", whole=True),
        Axis("estimate"),
        marks,
        grid=True,
    )

"""One coefficient in every run, with its interval."""

from ralg_gui.model.analysis.comparison import Comparison, estimate
from ralg_gui.ui.pictures.shapes import named_ticks
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule

_LETTERS = 20


def term_picture(comparison: Comparison, term: str) -> Picture:
    entrants = comparison.entrants[::-1]  # the first run stands on top
    marks: list[Mark] = [Rule(x=0.0, colour=ColourRole.MUTED, framed=False)]
    for height, each in enumerate(entrants):
        ends = [estimate(each, term, edge) for edge in ("low", "high")]
        marks.append(Line(ends, [height, height], colour=each.run.colour))
        marks.append(Points([estimate(each, term, "point")], [height], 10, colour=each.run.colour))
    inferences = [each.run.inference for each in entrants]
    levels = sorted(
        {f"{100 * each.level:g} %" for each in inferences if each is not None and each.se is not None}
    )
    up = Axis(
        span=(-0.6, len(entrants) - 0.4), ticks=named_ticks([each.title for each in entrants], _LETTERS)
    )
    return Picture(
        term, Axis("coefficient"), up, marks, f"with {' and '.join(levels)} intervals" if levels else ""
    )

"""f and its record fr as a run goes on."""

import numpy as np

from ralg_gui.model.contours import PlotView
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.playback import PlaybackFrame, Track
from ralg_gui.ui.pictures.shapes import peaks
from solvers.arrays import Floats
from solvers.picture import Axis, ColourRole, Line, Mark, Picture, Points, Rule
from solvers.trace import StepKind

TITLE = "Convergence"
CLOCKS = {"iteration": "iteration", "evaluations": "evaluations", "seconds": "time, seconds"}
_FEW_STEPS = 40
_ROUNDING = 1e-14  # a relative distance that counts as zero


def convergence_picture(playback: PlaybackFrame, view: PlotView) -> Picture:
    if playback.reference is None or not playback.tracks:
        return Picture(TITLE, note="Press Run to watch the objective fall.")
    symbol = objective_symbol(playback.reference.subject)
    target, meaning = _target(playback)
    floor, reached = _floor(playback, target)

    zero = floor if view.distance and reached else None

    def height(values: Floats) -> Floats:
        return np.maximum(values - target, floor) if view.distance else values

    marks: list[Mark] = []
    for track in playback.tracks:
        x, trace = track.trace[view.clock], track.trace
        alone = len(playback.tracks) == 1
        if alone and (trace.f > trace.record).any():
            shown = peaks(trace.f)
            marks.append(
                Line(
                    x[shown],
                    height(trace.f[shown]),
                    1,
                    colour=track.colour,
                    alpha=0.45,
                    id="objective",
                    label="f",
                )
            )
        shown = peaks(trace.record)
        label = "fr (record)" if alone else track.title
        marks.append(
            Line(
                x[shown],
                height(trace.record[shown]),
                colour=track.colour,
                id=f"record-{track.colour}",
                label=label,
            )
        )
        marks += _step_marks(track, x, height(trace.record), alone)
    if playback.current is not None and not playback.current.at_end:
        marks.append(
            Rule(
                x=playback.current.trace[view.clock][playback.current.row],
                colour=ColourRole.MUTED,
                id="cursor",
            )
        )
    return Picture(
        TITLE,
        Axis(CLOCKS[view.clock], whole=view.clock != "seconds"),
        Axis(f"{symbol} − {meaning}" if view.distance else symbol, log=view.distance, zero=zero),
        marks,
        grid=True,
    )


def _target(playback: PlaybackFrame) -> tuple[float, str]:
    """What distances are measured from. From a proved bound, the distance is the gap."""
    best, known = playback.best, getattr(playback.reference and playback.reference.subject, "minimum", None)
    if known is not None:
        return known, "minimum"
    if best is not None and best.optimal:
        return best.objective, "optimum"
    if best is not None and best.lower_bound is not None:
        return best.lower_bound, "lower bound"
    records = [float(track.trace.record[-1]) for track in playback.tracks]
    return min(records if best is None else [*records, best.objective]), "best found"


def _floor(playback: PlaybackFrame, target: float) -> tuple[float, bool]:
    """Where a log axis shows zero: a little under the least other distance. And whether any is zero."""
    distances = np.concatenate([track.trace.record for track in playback.tracks]) - target
    positive = distances[distances > _ROUNDING * (abs(target) or 1e-16 * distances.max())]
    floor = float(positive.min() / 30) if positive.size else _ROUNDING * (abs(target) or 1.0)
    return floor, positive.size < distances.size


def _step_marks(track: Track, x: Floats, y: Floats, alone: bool) -> list[Mark]:
    marks: list[Mark] = (
        [Points(x, y, 6, colour=track.colour, id=f"iterations-{track.colour}")]
        if len(x) <= (_FEW_STEPS if alone else 12)
        else []
    )
    finish = track.trace.kind == StepKind.FINISH
    if finish.any():
        marks.append(
            Points(
                x[finish],
                y[finish],
                11,
                "d",
                colour=track.colour,
                id="finish",
                label="finish" if alone else None,
            )
        )
    return marks

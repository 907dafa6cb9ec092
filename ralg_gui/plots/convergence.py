"""f and its record fr as a run goes on."""

from dataclasses import dataclass

import numpy as np

from ralg_gui.model.document import objective_symbol
from ralg_gui.model.stage import Stage, Track
from ralg_gui.plots.picture import Axis, Ink, Line, Mark, Picture, Points, Rule
from ralg_gui.plots.thinning import peaks
from solvers.arrays import Floats
from solvers.trace import StepKind

TITLE = "Convergence"
CLOCKS = {"iteration": "iteration", "evaluations": "evaluations", "seconds": "time, seconds"}
_FEW_STEPS = 40
_ROUNDING = 1e-14  # a relative distance that counts as zero


@dataclass(frozen=True)
class ConvergenceView:
    clock: str = "iteration"  # a column of the trace
    distance: bool = True  # f − f* on a log scale, or else f itself


def convergence_picture(stage: Stage, view: ConvergenceView) -> Picture:
    if stage.scene is None or not stage.tracks:
        return Picture(TITLE, note="Press Run to watch the objective fall.")
    symbol = objective_symbol(stage.scene.subject)
    target, meaning = _target(stage)
    floor, reached = _floor(stage, target)

    zero = floor if view.distance and reached else None

    def height(values: Floats) -> Floats:
        return np.maximum(values - target, floor) if view.distance else values

    marks: list[Mark] = []
    for track in stage.tracks:
        x, trace = track.trace[view.clock], track.trace
        alone = len(stage.tracks) == 1
        if alone and (trace.f > trace.record).any():
            shown = peaks(trace.f)
            marks.append(
                Line(x[shown], height(trace.f[shown]), 1, colour=track.colour, alpha=0.45, label="f")
            )
        shown = peaks(trace.record)
        label = "fr (record)" if alone else track.title
        marks.append(Line(x[shown], height(trace.record[shown]), colour=track.colour, label=label))
        marks += _step_marks(track, x, height(trace.record), alone)
    if stage.current is not None and not stage.current.at_end:
        marks.append(Rule(x=stage.current.trace[view.clock][stage.current.row], colour=Ink.MUTED))
    return Picture(
        TITLE,
        Axis(CLOCKS[view.clock], whole=view.clock != "seconds"),
        Axis(f"{symbol} − {meaning}" if view.distance else symbol, log=view.distance, zero=zero),
        marks,
        grid=True,
    )


def _target(stage: Stage) -> tuple[float, str]:
    """What distances are measured from. From a proved bound, the distance is the gap."""
    best, known = stage.best, getattr(stage.scene and stage.scene.subject, "minimum", None)
    if known is not None:
        return known, "minimum"
    if best is not None and best.optimal:
        return best.objective, "optimum"
    if best is not None and best.lower_bound is not None:
        return best.lower_bound, "lower bound"
    records = [float(track.trace.record[-1]) for track in stage.tracks]
    return min(records if best is None else [*records, best.objective]), "best found"


def _floor(stage: Stage, target: float) -> tuple[float, bool]:
    """Where a log axis shows zero: a little under the least other distance. And whether any is zero."""
    distances = np.concatenate([track.trace.record for track in stage.tracks]) - target
    positive = distances[distances > _ROUNDING * (abs(target) or 1e-16 * distances.max())]
    floor = float(positive.min() / 30) if positive.size else _ROUNDING * (abs(target) or 1.0)
    return floor, positive.size < distances.size


def _step_marks(track: Track, x: Floats, y: Floats, alone: bool) -> list[Mark]:
    marks: list[Mark] = (
        [Points(x, y, 6, colour=track.colour)] if len(x) <= (_FEW_STEPS if alone else 12) else []
    )
    finish = track.trace.kind == StepKind.FINISH
    if finish.any():
        marks.append(
            Points(x[finish], y[finish], 11, "d", colour=track.colour, label="finish" if alone else None)
        )
    return marks

"""f and its record fr as a run goes on. The axes are those of the whole run, so that a replay fills them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ralg_gui.model.contours import PlotView
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.playback import PlaybackFrame, Track
from ralg_gui.ui.pictures.shapes import outline_of
from solvers.arrays import Floats
from solvers.picture import Axis, Line, Mark, Picture, Points, Text, run_symbol, span_of
from solvers.trace import StepKind

TITLE = "Convergence"
CLOCKS = {"iteration": "iteration", "evaluations": "evaluations", "seconds": "time, seconds"}
_FEW_ROWS = 16  # each of so few gets its run's symbol
_SYMBOLS = 7  # along a longer curve
_ROUNDING = 1e-14  # a relative distance that counts as zero

Height = Callable[[Floats], Floats]  # from values of the objective to the plot's y


def convergence_picture(playback: PlaybackFrame, view: PlotView) -> Picture:
    if playback.reference is None or not playback.tracks:
        return Picture(TITLE, note="Press Run to watch the objective fall.")
    symbol, current = objective_symbol(playback.reference.subject), playback.current
    target, meaning = _target(playback)
    floor, reached = _floor(playback, target)

    def height(values: Floats) -> Floats:
        return np.maximum(values - target, floor) if view.distance else values

    marks: list[Mark] = []
    subtitle, labels = playback.legend
    for track in playback.tracks:
        marks += _record_marks(track, labels[track.colour], view, height, is_current=track is current)
    heights = [height(track.trace.record[[0, -1]]) for track in playback.tracks]
    if current is not None:
        marks += _objective_marks(current, view, height, symbol)
        heights.append(height(current.trace.f[np.isfinite(current.trace.f)]))
    across = Axis(CLOCKS[view.clock], whole=view.clock != "seconds")
    up = Axis(
        f"{symbol} − {meaning}" if view.distance else symbol,
        log=view.distance,
        zero=floor if view.distance and reached else None,
    )
    ends = [track.trace[view.clock][[0, -1]].astype(float) for track in playback.tracks]
    return Picture(
        TITLE,
        replace(across, span=span_of(across, ends)),
        replace(up, span=span_of(up, heights)),
        marks,
        grid=True,
        subtitle=subtitle and f"of {subtitle}",
    )


def _so_far(track: Track, view: PlotView, heights: Floats) -> tuple[Floats, Floats]:
    """A curve up to the track's moment. Between two rows, its tip is on the line that joins them."""
    x, rows = track.trace[view.clock], outline_of(heights[: track.row + 1])
    if not track.share:
        return x[rows], heights[rows]
    tip = np.exp(track.between(np.log(heights))) if view.distance else track.between(heights)
    return np.append(x[rows], track.between(x)), np.append(heights[rows], tip)


def _record_marks(track: Track, name: str, view: PlotView, height: Height, is_current: bool) -> list[Mark]:
    x, y, colour = track.trace[view.clock], height(track.trace.record), track.colour
    spaced = np.linspace(0, len(x) - 1, len(x) if len(x) <= _FEW_ROWS else _SYMBOLS).round().astype(int)
    spaced = spaced[spaced <= track.row]
    marks: list[Mark] = [
        Points(x[spaced], y[spaced], 9, run_symbol(colour), colour=colour, id=f"rows-{colour}", label=name),
        Line(
            *_so_far(track, view, y),
            5.0 if is_current else 1.8,
            colour=colour,
            alpha=0.62 if is_current else 1.0,  # so that f shows on top of it
            id=f"record-{colour}",
            label="its record fr" if is_current else None,
        ),
    ]
    if track.at_end and track.trace.kind[-1] == StepKind.FINISH:
        label = "finish" if is_current else None
        marks.append(Points(x[-1], y[-1], 13, "d", colour=colour, id=f"finish-{colour}", label=label))
    return marks


def _objective_marks(track: Track, view: PlotView, height: Height, symbol: str) -> list[Mark]:
    """f, which stays in sight inside the thicker fr where the two agree, and a name beside each."""
    x, f, record = track.trace[view.clock], height(track.trace.f), height(track.trace.record)
    label = "its f" if symbol == "f" else f"its f = {symbol}"
    marks: list[Mark] = [Line(*_so_far(track, view, f), 1.4, id="objective", label=label)]
    # The names stand in the middle third, where f is farthest above fr.
    first = len(x) // 3
    row = first + int(np.nan_to_num(f / np.maximum(record, 1e-300))[first : 2 * first + 1].argmax())
    if row <= track.row:
        marks += [
            Text(x[row], f[row], " f", (0.0, 1.0), id="objective-name"),
            Text(x[row], record[row], "fr ", (1.0, 0.0), colour=track.colour, id="record-name"),
        ]
    return marks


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

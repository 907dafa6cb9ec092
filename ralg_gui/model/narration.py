"""A run as text: a sentence on what happened at an iteration and why, and the authors' protocol."""

from collections.abc import Iterable

import numpy as np

from ralg_gui.model.design import Design
from ralg_gui.model.document import objective_symbol
from ralg_gui.model.playback import PlaybackFrame, Track
from solvers.cost import fits_in_a_frame
from solvers.geometry.node import NodeEdges, node_edges
from solvers.mm import MMSearch
from solvers.ralg.method import RAlgorithm
from solvers.trace import ProtocolLine, StepKind
from solvers.wording import counted, listed, number

PROTOCOL_HEADER = f"{'itn':>7} {'f':>20} {'fr':>20} {'nfg':>8} {'lsa':>5} {'lsm':>4}"


def narrate(playback: PlaybackFrame) -> str:
    """Of the run on show, by name if the timeline counts another's iterations."""
    track = playback.current
    return (
        f"{track.title}: {_story(playback)}"
        if track and track is not playback.timeline_track
        else _story(playback)
    )


def _story(playback: PlaybackFrame) -> str:
    track = playback.current
    if playback.reference is None or track is None:
        return ""
    trace, row, symbol = track.trace, track.row, objective_symbol(playback.reference.subject)
    if row == 0 and isinstance(track.method, MMSearch):
        return (
            "Reweighting starts from the fit of least robust scale that a search found, "
            f"where {symbol} = {number(trace.f[0])}."
        )
    if row == 0:
        return f"{track.method.title} starts where {symbol} = {number(trace.f[0])}."
    if trace.kind[row] == StepKind.FINISH:
        change = _change(symbol, trace.record[row - 1], trace.f[row])
        return f"The finish, which is no iteration, goes on to the exact minimum: {change}."
    change = _change(symbol, trace.f[row - 1], trace.f[row])
    if (skipped := trace.iteration[row] - trace.iteration[row - 1]) > 1:
        return f"Over {counted(skipped, 'iteration')}, of which the trace keeps the last, {change}."
    if "basis" in trace and playback.design is not None:
        return _nodal_move(playback.design, track, symbol, change) + _arrival(playback.design, track)
    if isinstance(track.method, RAlgorithm):
        return _dilation(track, change, track.method.alpha)
    if isinstance(track.method, MMSearch):
        return f"Least squares is refitted with less weight on far rows, and none on the furthest: {change}."
    move = number(float(np.linalg.norm(trace.point[row] - trace.point[row - 1])), 3)
    return f"{track.method.title} moves the point by {move}, and {change}."


def _change(symbol: str, before: float, after: float) -> str:
    for digits in range(6, 15):
        old, new = number(before, digits), number(after, digits)
        if old != new:
            return f"{symbol} {'falls' if after < before else 'rises'} from {old} to {new}"
    return f"{symbol} stays at {number(after)}"


def _dilation(track: Track, change: str, alpha: float) -> str:
    trace, row = track.trace, track.row
    steps = counted(int(trace.evaluations[row] - trace.evaluations[row - 1]), "step")
    if track.result is not None and trace.iteration[row] == track.result.iterations:
        record = f" Its record is {number(trace.record[row], 8)}." if trace.record[row] < trace.f[row] else ""
        return f"In {steps} {change}, and the method stops because {track.result.stop.reason}.{record}"
    return (
        f"In {steps} {change} and the subgradient turns, so space is stretched by α = {number(alpha)} "
        f"along the difference of the last two subgradients; the step h is now {number(trace['h'][row], 3)}."
    )


def _nodal_move(design: Design, track: Track, symbol: str, change: str) -> str:
    def named(rows: set[int]) -> str:
        return listed([design.row_name(each) for each in sorted(rows)])

    trace, row = track.trace, track.row
    before, after = (set(trace["basis"][at].tolist()) - {-1} for at in (row - 1, row))
    leaving, entering = before - after, after - before
    if not (entering or after):
        return f"A conjugate-gradient move brings the fit nearer before any row is met: {change}."
    if not entering:
        return f"{change}."
    if len(entering) > 1 or len(leaving) > 1:
        return f"The search goes to the node of {named(after)}: {change}."
    still = np.allclose(trace.point[row], trace.point[row - 1], rtol=1e-12, atol=0)
    if not leaving:
        lacking = design.problem.m - len(after)
        state = f"is {counted(lacking, 'row')} short of a node" if lacking else "reaches a node"
        move = "already passes through" if still else "moves until it meets"
        return f"The fit {move} {named(entering)}, and {state}: {change}."
    if still:
        return f"A tie: {named(entering)} replaces {named(leaving)} at the same node, in a move of length 0."
    if "sample" in trace and trace["sample"][row] < design.problem.n:
        return (
            f"Working on {trace['sample'][row]:,} of the rows, the fit lets go of {named(leaving)} and moves "
            f"to {named(entering)}. Over all rows, {change}."
        )
    edges = _quick_edges(design, track, row - 1)
    if edges is None:
        return f"The fit lets go of {named(leaving)} and moves to {named(entering)}: {change}."
    slope = number(edges.slopes[edges.basis == min(leaving)].min(), 3)
    return (
        f"The fit lets go of {named(leaving)}, with {symbol} at a slope of {slope}, and goes on to "
        f"{named(entering)}, where {symbol} stops falling: {change}."
    )


def _arrival(design: Design, track: Track) -> str:
    if not track.at_end or track.result is None or not track.result.optimal:
        return ""
    edges = _quick_edges(design, track, track.row)
    if edges is None:
        return " This node is the minimum."
    return f" No line descends from here: the least slope is {number(edges.slopes.min(), 3)}."


def _quick_edges(design: Design, track: Track, row: int) -> NodeEdges | None:
    problem, basis = design.problem, track.trace["basis"][row]
    if not fits_in_a_frame(problem, problem.m // 2 + 1):
        return None
    return node_edges(problem, track.trace.point[row], basis[basis >= 0])


def protocol_lines(protocol: Iterable[ProtocolLine]) -> list[str]:
    return [
        f"{itn:7d} {f:20.12e} {fr:20.12e} {nfg:8d} {lsa:5d} {lsm:4d}"
        for itn, f, fr, nfg, lsa, lsm in protocol
    ]

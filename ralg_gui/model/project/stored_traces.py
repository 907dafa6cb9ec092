"""Traces from their records, checked for what the plots assume of their columns."""

import numpy as np

from ralg_gui.model.project import schema
from ralg_gui.model.project.archive import ArchiveReader
from ralg_gui.model.project.contents import require
from solvers.trace import MAX_PROTOCOL_LINES, ProtocolLine, StepKind, Trace

_INTEGERS = ("kind", "iteration", "evaluations", "steps", "sample", "basis", "leaving", "entering")
# These hold rows of the problem, the penalty's among them. −1 is no row.
_ROW_COLUMNS = ("basis", "leaving", "entering")
_USUAL = {"kind", "iteration", "evaluations", "seconds", "point", "f", "record"}
# A trace that has the first of a group has the rest.
_GROUPS = (
    ("h", "steps"),
    ("B", "subgradient", "direction", "dilation", "trials", "h"),
    ("leaving", "entering", "sample", "basis"),
)


def read_trace(record: schema.TraceRecord, size: int, rows: int, archive: ArchiveReader) -> Trace:
    """The checked trace of a run on `size` coefficients and `rows` rows, the penalty's among them.

    A column that is not known here need only have an entry for each step.
    """
    # The shape of one row's entry in each known column. () is one number, and None is any length.
    shapes: dict[str, tuple[int | None, ...]] = dict.fromkeys([*_USUAL, *_INTEGERS, "h"], ())
    shapes |= dict.fromkeys(("point", "basis", "subgradient", "direction"), (size,))
    shapes |= {"B": (size, None), "dilation": (None,), "trials": (None,)}  # a dropped column has no axis in B
    columns = {
        name: archive.array(member, np.int64 if name in _INTEGERS else np.float64, None, *shapes[name])
        if name in shapes
        else archive.array(member, None)
        for name, member in record.columns.items()
    }
    lines = archive.array(record.protocol, np.float64, None, len(ProtocolLine._fields))
    require(len(lines) <= MAX_PROTOCOL_LINES, "a protocol is too long")
    protocol = tuple(
        ProtocolLine(int(itn), f, fr, int(nfg), int(lsa), int(lsm))
        for itn, f, fr, nfg, lsa, lsm in map(np.ndarray.tolist, lines)
    )
    trace = Trace(columns, protocol)
    require(not columns or _is_sound(trace, rows), "a trace does not match its run")
    return trace


def _is_sound(trace: Trace, rows: int) -> bool:
    return bool(
        trace.columns.keys() >= _USUAL
        and all(trace.columns.keys() >= set(group) for group in _GROUPS if group[0] in trace)
        and all(values.shape[:1] == (len(trace),) for values in trace.columns.values())
        and all(((trace[name] >= -1) & (trace[name] < rows)).all() for name in _ROW_COLUMNS if name in trace)
        and ("B" not in trace or trace["B"].shape[2] == trace["dilation"].shape[1] <= trace["B"].shape[1])
        and np.isin(trace.kind, list(StepKind)).all()
        and np.isfinite(trace.seconds).all()
    )

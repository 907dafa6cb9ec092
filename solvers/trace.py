"""What a run did, step by step, in bounded memory."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solvers.arrays import Floats, Ints

MAX_CELLS = 6_000_000  # 48 MB
MAX_ROWS = 200_000
MAX_PROTOCOL_LINES = 10_000


class StepKind(IntEnum):
    START = 0
    ITERATION = 1
    FINISH = 2  # the move from the record point to the exact minimum; no iteration of the method


class ProtocolLine(NamedTuple):
    """A line of the protocol: the iteration itn, its objective f, the record fr, and nfg evaluations so far.

    Since the line before, there were lsa evaluations in all, and at most lsm in any one iteration.
    """

    itn: int
    f: float
    fr: float
    nfg: int
    lsa: int
    lsm: int


@dataclass(frozen=True, eq=False)
class Trace:
    """An immutable table with a row per step. A long run keeps every second, fourth, ... step.

    Beside the columns below, a method may add its own (`trace["basis"]`). Where a row has no
    value in such a column, it holds NaN, or −1 for integers.
    """

    columns: Mapping[str, NDArray[Any]]
    protocol: tuple[ProtocolLine, ...] = ()

    def __len__(self) -> int:
        return len(self.columns.get("kind", ()))

    def __contains__(self, name: str) -> bool:
        return name in self.columns

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self.columns[name]

    @property
    def kind(self) -> Ints:
        return self["kind"]

    @property
    def iteration(self) -> Ints:
        return self["iteration"]

    @property
    def evaluations(self) -> Ints:
        """Evaluations so far."""
        return self["evaluations"]

    @property
    def seconds(self) -> Floats:
        """Solver time so far, without pauses."""
        return self["seconds"]

    @property
    def point(self) -> Floats:
        """One point per row, in the user's units."""
        return self["point"]

    @property
    def f(self) -> Floats:
        """The whole problem's objective at each point."""
        return self["f"]

    @property
    def record(self) -> Floats:
        """fr, the least objective seen so far."""
        return self["record"]


class Recorder:
    """Collects a trace in the solver's thread; `trace` may be read from any thread.

    Rows are only ever appended, and thinning makes new arrays, so a snapshot is a set of views.
    """

    def __init__(self, protocol_interval: int = 1) -> None:
        self.trace = Trace({})
        self.rows_seen = 0
        self.protocol_interval = protocol_interval
        self._columns: dict[str, NDArray[Any]] = {}
        self._length = 0
        self._stride = 1  # the trace keeps the iterations whose number is a multiple of this
        self._skipped: dict[str, NDArray[Any]] | None = None  # the latest row, if thinning passed over it
        self._protocol: list[ProtocolLine] = []
        # For the protocol: the evaluations so far, and the most in one iteration since its last line.
        self._evaluations = self._most_evaluations = 0
        self._seconds, self._record = 0.0, np.inf
        self._clock = time.perf_counter()

    def add(
        self,
        kind: StepKind,
        *,
        iteration: ArrayLike,
        evaluations: ArrayLike,
        point: ArrayLike,
        f: ArrayLike,
        record: ArrayLike | None = None,
        **details: ArrayLike,
    ) -> None:
        """Append rows: each argument has one entry per row. `record` defaults to the least f so far."""
        given = {"iteration": iteration, "evaluations": evaluations, "point": point, "f": f, **details}
        rows = {name: np.array(values) for name, values in given.items()}
        count = len(rows["f"])
        if count == 0:
            return
        rows["kind"] = np.full(count, int(kind))
        rows["record"] = np.fmin.accumulate(np.fmin(rows["f"] if record is None else record, self._record))
        rows["seconds"] = self._share_time(count)
        self._record = rows["record"][-1]
        self.rows_seen += count
        if kind is not StepKind.FINISH:
            self._extend_protocol(rows)
        if kind is not StepKind.ITERATION:
            self.flush()
        kept = self._on_stride(rows)
        self._skipped = None if kept[-1] else {name: values[-1:] for name, values in rows.items()}
        self._append({name: values[kept] for name, values in rows.items()})
        self._thin()
        self._publish()

    def add_one(self, kind: StepKind, **row: Any) -> None:
        """Append a single row, given as scalars and vectors."""
        self.add(kind, **{name: [value] for name, value in row.items()})

    def flush(self) -> None:
        """Make sure that the latest step is in the trace, however much it is thinned."""
        if self._skipped is not None:
            self._append(self._skipped)
            self._skipped = None
            self._publish()

    def skip_time(self, seconds: float) -> None:
        """Leave a pause out of the solver's time."""
        self._clock += seconds

    def _share_time(self, count: int) -> Floats:
        """A kernel has no clock, so the rows of one chunk share its time equally."""
        before, self._seconds = self._seconds, time.perf_counter() - self._clock
        return np.linspace(before, self._seconds, count + 1)[1:]

    def _on_stride(self, rows: Mapping[str, NDArray[Any]]) -> NDArray[np.bool_]:
        return (rows["kind"] != StepKind.ITERATION) | (rows["iteration"] % self._stride == 0)

    def _append(self, rows: Mapping[str, NDArray[Any]]) -> None:
        start, end = self._length, self._length + len(rows["kind"])
        for name in self._columns.keys() | rows.keys():
            stored = self._columns[name] if name in self._columns else rows[name][:0]
            if len(stored) < end or name not in self._columns:
                # A new or full column gets a new array with room to grow. Snapshots keep the old one.
                blank = np.nan if stored.dtype.kind == "f" else -1
                self._columns[name] = np.full((end + end // 2 + 16, *stored.shape[1:]), blank, stored.dtype)
                self._columns[name][: len(stored)] = stored
            if name in rows:
                self._columns[name][start:end] = rows[name]
        self._length = end

    def _thin(self) -> None:
        # Double the stride until the trace is within its limits. `width` counts the numbers in one row.
        width = sum(stored[0].size for stored in self._columns.values())
        while self._length > max(64, min(MAX_ROWS, MAX_CELLS // width)) and self._stride < 2**62:
            self._stride *= 2
            rows = self._filled()
            kept = self._on_stride(rows)
            if self._skipped is None and not kept[-1]:
                self._skipped = {name: values[-1:].copy() for name, values in rows.items()}
            self._columns = {name: values[kept] for name, values in rows.items()}
            self._length = int(kept.sum())

    def _extend_protocol(self, rows: Mapping[str, NDArray[Any]]) -> None:
        if self.protocol_interval <= 0:
            return
        # The evaluations that each row's iteration took. The start counts as none.
        spent = np.diff(rows["evaluations"], prepend=self._evaluations) * (rows["kind"] == StepKind.ITERATION)
        self._evaluations = rows["evaluations"][-1]
        begin = 0
        for row in np.flatnonzero(rows["iteration"] % self.protocol_interval == 0):
            nfg = int(rows["evaluations"][row])
            lsa = nfg - self._protocol[-1].nfg if self._protocol else 0
            lsm = int(spent[begin : row + 1].max(initial=self._most_evaluations))
            f, fr = float(rows["f"][row]), float(rows["record"][row])
            self._protocol.append(ProtocolLine(int(rows["iteration"][row]), f, fr, nfg, lsa, lsm))
            begin, self._most_evaluations = int(row) + 1, 0
        self._most_evaluations = int(spent[begin:].max(initial=self._most_evaluations))
        del self._protocol[:-MAX_PROTOCOL_LINES]

    def _filled(self) -> dict[str, NDArray[Any]]:
        return {name: stored[: self._length] for name, stored in self._columns.items()}

    def _publish(self) -> None:
        self.trace = Trace(self._filled(), tuple(self._protocol))

"""Whether any kernel is being compiled, and a clock that stands still meanwhile."""

import time

from numba.core import event


class _Compiling(event.Listener):
    """numba sends this event only when it really compiles, never for a cached kernel."""

    depth = 0
    began = seconds = 0.0

    def on_start(self, _: object) -> None:
        self.began = self.began if self.depth else time.perf_counter()
        self.depth += 1

    def on_end(self, _: object) -> None:
        self.depth -= 1
        self.seconds += 0.0 if self.depth else time.perf_counter() - self.began


_COMPILING = _Compiling()
event.register("numba:compile", _COMPILING)


def is_compiling() -> bool:
    return _COMPILING.depth > 0


def working_clock() -> float:
    """Seconds, as from `time.perf_counter`, less all the time spent compiling."""
    return (_COMPILING.began if is_compiling() else time.perf_counter()) - _COMPILING.seconds

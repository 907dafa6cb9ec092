"""Ten million rows: time against a tenth of them, extra memory, and how soon Stop is heeded."""

import time
import tracemalloc

import solvers
from solvers.driver import Driver
from tests.benchmarks.harness import best_time, duration, print_table
from tests.designs import design

ROWS, COEFFICIENTS = 10_000_000, 10


class StopsAt(Driver):
    """Stopped after some seconds of the process's work, as if by another thread."""

    def __init__(self, seconds):
        super().__init__()
        self.moment = time.process_time() + seconds

    @property
    def stopped(self):
        return time.process_time() >= self.moment


def peak_memory(work):
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def slowest_stop(problem, method, seconds):
    """The longest wait for the result, over stops at several moments within some seconds."""
    waits = []
    for share in 0.05, 0.25, 0.45, 0.65:
        driver = StopsAt(share * seconds)
        solvers.solve(problem, method, driver=driver)
        waits.append(time.process_time() - driver.moment)
    return max(waits)


def measure(kind):
    X, y, tau = design(kind, ROWS, COEFFICIENTS)
    tenth, _ = best_time(lambda: solvers.fit(X[: ROWS // 10], y[: ROWS // 10], tau=tau))
    whole, fit = best_time(lambda: solvers.fit(X, y, tau=tau))
    memory = peak_memory(lambda: solvers.fit(X, y, tau=tau)) / (X.nbytes + y.nbytes)
    stop = slowest_stop(solvers.Problem.of(X, y, fit.criterion), "auto", whole)
    times = duration(tenth), duration(whole), f"{whole / tenth:.1f}×"
    return kind, *times, f"{memory:.2f}×", duration(stop), "yes" if fit.optimal else "no"


def main():
    header = ["Data", "A tenth", "All rows", "Ratio", "Extra memory / data", "Slowest Stop", "Proved"]
    rows = map(measure, ["heavy tails", "skewed, correlated", "ties"])
    print_table(f"LAD at {ROWS:,} × {COEFFICIENTS}", header, rows)

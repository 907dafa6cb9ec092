"""LAD and quantile fits through `solvers.fit`, checks and proof included, against their peers."""

import importlib.util
import statistics
import subprocess
import tempfile
import warnings
from pathlib import Path

import numpy as np

import solvers
from tests.benchmarks.harness import best_time, duration, has_quantreg, print_table
from tests.designs import KINDS, design

SMALL = [(300, 4), (500, 7)]
LARGE = [(5000, 5), (10_000, 10), (5000, 50), (100_000, 10), (100_000, 50), (500_000, 2), (1_000_000, 10)]
WIDE = [(5000, 200)]
SECONDS = 0.2

# Prints each method's least time per fit, timed inside R, and its objective.
R_SCRIPT = """
suppressMessages(library(quantreg))
a <- commandArgs(TRUE); n <- as.integer(a[2]); m <- as.integer(a[3]); tau <- as.numeric(a[4])
data <- matrix(readBin(a[1], "double", n * (m + 1)), n); X <- data[, 1:m]; y <- data[, m + 1]
for (method in a[-(1:4)]) try({
  set.seed(1); run <- get(paste0("rq.fit.", method)); best <- Inf; spent <- 0; calls <- 0
  repeats <- if (n <= 1000) 20 else 1
  while (spent < 0.2 || (calls < 2 && spent < 1)) {
    began <- Sys.time()
    suppressWarnings(for (i in 1:repeats) fit <- run(X, y, tau))
    took <- as.numeric(Sys.time() - began, units = "secs")
    best <- min(best, took / repeats); spent <- spent + took; calls <- calls + 1
  }
  r <- y - X %*% fit$coefficients
  cat("result", method, best, sprintf("%.17g", 2 * sum(r * (tau - (r < 0)))), "\\n")
}, silent = TRUE)
"""


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


def best_of_quantreg(X, y, tau):
    """The fastest method's time, name and objective. br is hopeless on long data, and fn on very long."""
    n, m = len(y), X.shape[1] + 1
    methods = ["br"] * (n <= 10_000 and m <= 50) + ["fn"] * (n <= 100_000) + ["pfn"] * (n >= 1000)
    with tempfile.TemporaryDirectory() as folder:
        script, data = Path(folder, "time.R"), Path(folder, "data")
        script.write_text(R_SCRIPT)
        np.vstack([with_ones(X).T, y]).tofile(data)
        command = ["Rscript", *map(str, [script, data, n, m, tau]), *methods]
        lines = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    results = [line.split()[1:] for line in lines if line.startswith("result")]
    return min(((float(seconds), name, float(f)) for name, seconds, f in results), default=None)


def ours(X, y, tau=0.5):
    seconds, fit = best_time(lambda: solvers.fit(X, y, tau=tau), SECONDS)
    return seconds, f"{fit.objective:.12g}" + ("" if fit.optimal else " (not proved)")


def against_quantreg(cells, ratios):
    for kind, n, m in cells:
        X, y, tau = design(kind, n, m)
        seconds, objective = ours(X, y, tau)
        row = [f"{n:,} × {m}", kind, duration(seconds)]
        if best := best_of_quantreg(X, y, tau):
            ratios.append(best[0] / seconds)
            yield [
                *row,
                f"{duration(best[0])} ({best[1]})",
                f"{ratios[-1]:.1f}×",
                objective,
                f"{best[2]:.12g}",
            ]
        else:
            yield [*row, "failed", "", objective, ""]


def against_least_squares():
    for n, m in [cell for cell in LARGE if cell[0] >= 500_000]:
        for kind in KINDS:
            X, y, tau = design(kind, n, m)
            seconds, columns = ours(X, y, tau)[0], with_ones(X)
            peer, _ = best_time(lambda: np.linalg.lstsq(columns, y), SECONDS)  # noqa: B023
            yield f"{n:,} × {m}", kind, duration(seconds), duration(peer), f"{peer / seconds:.1f}×"


def statsmodels_point(X, y):
    from statsmodels.regression.quantile_regression import QuantReg

    return QuantReg(y, with_ones(X)).fit().params


def sklearn_point(X, y):
    from sklearn.linear_model import QuantileRegressor

    model = QuantileRegressor(alpha=0, solver="highs-ipm").fit(X, y)
    return np.append(model.intercept_, model.coef_)


def against_python():
    peers = {"statsmodels": statsmodels_point, "sklearn": sklearn_point}
    for n, m in [*SMALL, *LARGE[:2]]:
        X, y, _ = design("heavy tails", n, m)
        seconds, objective = ours(X, y)
        for name in filter(importlib.util.find_spec, peers):
            with warnings.catch_warnings(action="ignore"):
                peers[name](X[:50], y[:50])  # imports it
                peer, point = best_time(lambda: peers[name](X, y), SECONDS)  # noqa: B023
            theirs = f"{np.abs(y - with_ones(X) @ point).sum():.12g}"
            yield (
                f"{n:,} × {m}",
                name,
                duration(seconds),
                duration(peer),
                f"{peer / seconds:.0f}×",
                objective,
                theirs,
            )


def main():
    if has_quantreg():
        header = ["n × m", "Data", "Ours", "Best of R", "Speed-up", "Our f", "R's f"]
        ratios = []
        cells = [(kind, n, m) for n, m in LARGE for kind in KINDS]
        print_table("LAD against R quantreg", header, against_quantreg(cells, ratios))
        print(f"\nLeast {min(ratios):.1f}×, geometric mean {statistics.geometric_mean(ratios):.1f}×.")
        cells = [(kind, n, m) for n, m in SMALL for kind in KINDS] + [(KINDS[0], n, m) for n, m in WIDE]
        print_table("Small and wide LAD against R quantreg", header, against_quantreg(cells, []))
    header = ["n × m", "Data", "Ours", "lstsq", "Speed-up"]
    print_table("LAD against numpy.linalg.lstsq", header, against_least_squares())
    header = ["n × m", "Peer", "Ours", "Theirs", "Speed-up", "Our f", "Their f"]
    print_table("LAD against statsmodels and scikit-learn", header, against_python())

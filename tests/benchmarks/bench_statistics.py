"""The bootstrap, many quantiles and cross-validation, against R quantreg and scikit-learn."""

import importlib.util
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

import solvers
from solvers.problem import Problem
from solvers.samples import Recipe
from solvers.statistics.diagnostics import diagnose
from solvers.statistics.inference import InferenceOptions, goodness, infer
from solvers.statistics.prediction import Predictor
from solvers.statistics.quantiles import fit_quantiles
from solvers.statistics.refits import split_into_folds
from solvers.statistics.validation import cross_validate
from tests.benchmarks.harness import best_time, duration, has_quantreg, print_table
from tests.oracles import reference_data

REFITS = 1000
TAUS = np.arange(1, 100) / 100

# Each way is a function of how many refits or quantiles to do. A tenth of the work ranks the ways, and the
# best two are then timed in full.
R_RACE = """
suppressMessages(library(quantreg)); options(warn = -1); set.seed(1)
data <- matrix(readBin("{file}", "double", {cells}), ncol = {columns}, byrow = TRUE)
y <- data[, 1]; X <- data[, -1]
{ways}
clock <- function(way, count) {{
  began <- Sys.time()
  way(count)
  as.numeric(Sys.time() - began, units = "secs")
}}
trial <- sapply(ways, clock, {count} %/% 10)
for (k in which(trial < 0.1)) trial[k] <- min(replicate(5, clock(ways[[k]], {count} %/% 10)))
full <- sapply(ways[order(trial)[1:2]], function(way) min(replicate(3, clock(way, {count}))))
best <- names(which.min(full))
cat(best, min(full), score(ways[[best]]({count})))
"""
R_BOOTSTRAP = """
start <- rq.fit(X, y)$coef
ways <- sapply(c("xy", "wxy", "pxy", "pwy"), function(name) function(count)
  boot.rq(X, y, 0.5, R = count, bsmethod = name, coef = start)$B)
ways$pwxy <- function(count) {  # boot.rq does not pass R on to this one
  B <- boot.rq.pwxy(X, y, 0.5, start, R = count)[[1]]
  if (nrow(B) == count) B else t(B)
}
score <- function(B) sd(B[, 2])
"""
R_QUANTILES = """
taus <- function(count) (50 - count %/% 2 + 0:(count - 1)) / 100
ways <- sapply(c("br", "fn", "pfn", "pfnb", "qfnb", "ppro"), function(name) function(count)
  if (name %in% c("br", "fn", "pfn")) sapply(taus(count), function(tau) rq.fit(X, y, tau, name)$coef)
  else get(paste0("rq.fit.", name))(X, y, taus(count))$coef)
score <- function(B) {
  r <- y - X %*% B
  format(2 * sum(r * (rep(taus(99), each = length(y)) - (r < 0))), digits = 12)
}
"""


def generated(rows, predictors, **recipe):
    sample = Recipe(rows=rows, predictors=predictors, noise="student", **recipe).draw()
    return Problem.of(sample.X, sample.y)


def race_r(problem, ways, count):
    """The name, time and score of quantreg's fastest way."""
    data = np.column_stack([problem.y, problem.design()])
    with tempfile.TemporaryDirectory() as folder:
        file, script = Path(folder) / "data", Path(folder) / "race.R"
        data.tofile(file)
        script.write_text(
            R_RACE.format(
                file=file.as_posix(), cells=data.size, columns=data.shape[1], ways=ways, count=count
            )
        )
        answer = subprocess.run(["Rscript", script], capture_output=True, text=True, check=True).stdout
    name, seconds, score = answer.split()[-3:]
    return f"quantreg {name}", float(seconds), float(score)


def compared(work, seconds, score, peer, digits):
    if peer is None:
        return work, duration(seconds), "not installed", "", "", f"{score:.{digits}g}", ""
    name, theirs, their_score = peer
    scores = f"{score:.{digits}g}", f"{their_score:.{digits}g}"
    return work, duration(seconds), name, duration(theirs), f"{theirs / seconds:.1f}×", *scores


def bootstrap_row(name, problem):
    fit, options = solvers.fit(problem.X, problem.y), InferenceOptions("boot", replicates=REFITS)
    seconds, inference = best_time(lambda: infer(problem, fit, options))
    peer = race_r(problem, R_BOOTSTRAP, REFITS) if has_quantreg() else None
    return compared(f"1,000 bootstrap refits, {name} (a slope's error)", seconds, inference.se[1], peer, 3)


def quantiles_row(problem):
    seconds, fits = best_time(lambda: fit_quantiles(problem, TAUS, None))
    peer = race_r(problem, R_QUANTILES, len(TAUS)) if has_quantreg() else None
    work = f"99 quantiles, 10,000×10, {fits.optimal.sum()} proved (sum of objectives)"
    return compared(work, seconds, fits.objectives.sum(), peer, 11)


def validation_row(problem):
    seconds, curve = best_time(lambda: cross_validate(problem))
    peer = validate_with_sklearn(problem, curve.lams) if importlib.util.find_spec("sklearn") else None
    work = "50 λ of a LAD-lasso, 5 folds, 1,000×50 (least error)"
    return compared(work, seconds, curve.errors.min(), peer, 8)


def validate_with_sklearn(problem, lams):
    """The same 300 fits: the path on all rows, and on each fold."""
    from sklearn.linear_model import QuantileRegressor

    def path(rows):
        return [QuantileRegressor(alpha=lam / (2 * problem.n)).fit(rows.X, rows.y) for lam in lams]

    began = time.perf_counter()
    path(problem)
    errors = sum(
        np.array(
            [
                np.abs(model.predict(problem.X) - problem.y)[fold.held_out].sum()
                for model in path(fold.training)
            ]
        )
        for fold in split_into_folds(problem, 5, seed=1, ordered=False)
    )
    return "QuantileRegressor", time.perf_counter() - began, errors.min() / problem.n


def peer_rows():
    yield bootstrap_row("Engel", Problem.of(*reference_data("engel")[:2]))
    yield bootstrap_row("5,000×5", generated(5000, 4))
    yield quantiles_row(generated(10_000, 9))
    yield validation_row(generated(1000, 50, relevant=5))


def scale_row(rows, columns):
    problem = generated(rows, columns - 1)
    seconds, fit = best_time(lambda: solvers.fit(problem.X, problem.y))
    times = [
        best_time(lambda work=work: work(problem, fit), 0.1)[0]
        for work in (infer, goodness, diagnose, Predictor.of)
    ]
    return f"{rows:,}×{columns}", duration(seconds), *(f"{each / seconds:.1f}" for each in times)


def main():
    header = ["Work (result)", "Ours", "Fastest peer", "Its time", "Ratio", "Our result", "Its result"]
    print_table("Statistics that need many fits", header, peer_rows())
    header = ["Size", "LAD fit", "Standard errors", "Pseudo-R¹", "Diagnostics", "Prediction band"]
    sizes = [(1_000_000, 10), (10_000, 200)]
    print_table("Statistics on large data, in fits", header, (scale_row(*size) for size in sizes))

"""What the command adds to the bare solver, by size and model. Start-up is in the `start` topic."""

import contextlib
import io
import tempfile
from functools import partial
from pathlib import Path

import solvers
from ralg_gui.command.main import main as ralg
from ralg_gui.tables.reading import read_table
from tests.benchmarks.harness import SIZES, best_time, duration, print_table, write_sample

MODELS = {
    "LAD": {},
    "τ = 0.1": {"tau": 0.1},
    "Least squares": {"p": 2},
    "Lasso": {"p": 2, "lam": 50},
    "LAD-lasso": {"lam": 50},
    "p = 1.5": {"p": 1.5},
    "GLAD": {"rho": "arctan"},
}


def column(n, m, path):
    sample = write_sample(n, m, path)
    yield duration(best_time(lambda: read_table(path), 0.1)[0])
    for model in MODELS.values():
        arguments = ["fit", str(path), *(f"--{name}={value}" for name, value in model.items())]
        try:
            bare, _ = best_time(partial(solvers.fit, sample.X, sample.y, standardize=True, **model), 0.1)
        except ValueError:
            yield "refused"
            continue
        with contextlib.redirect_stdout(io.StringIO()):
            whole, _ = best_time(partial(ralg, arguments), 0.1)
        yield f"{duration(bare)} / {duration(whole)}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        columns = [list(column(n, m, Path(folder) / "sample.csv")) for n, m in SIZES]
    header = ["", *(f"{n:,}×{m}" for n, m in SIZES)]
    print_table("`solvers.fit` / `ralg fit`", header, zip(["Reading alone", *MODELS], *columns, strict=True))

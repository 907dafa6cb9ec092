"""Whether the window keeps up: its longest stall in each job, the cost of live plots, Stop and dragging."""

import itertools
import mmap
import time
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt, QTimer

import solvers
from ralg_gui.features.solve import autoplay
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.examples import generate
from ralg_gui.model.spec import default_spec
from ralg_gui.state.tasks import TASKS
from ralg_gui.tables.table import Table
from solvers.methods import METHODS
from solvers.samples import Recipe
from tests.benchmarks.harness import SIZES, best_time, duration, print_table, write_sample
from tests.files import answer
from tests.standalone import SCRATCH, start_app
from tests.user import LEFT

MEMORY_MARKS = (100, 500, 1_000, 1_500)
PAGES = [
    "Results",
    "Data",
    "Diagnostics",
    "Compare",
    "Log",
    "Inside",
    "Side view",
    "Series",
    "Predict",
    "Solve",
]


@contextmanager
def heartbeat():
    """Yields a list that ends up with the longest gap between turns of the event loop, and the whole time."""
    beats, found = [time.perf_counter()], []
    timer = QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    yield found
    timer.stop()
    beats.append(time.perf_counter())
    found += [np.diff(beats).max(), beats[-1] - beats[0]]


def timed(task):
    with heartbeat() as found:
        task()
    return f"{found[1]:.2f} s ({1000 * found[0]:.0f})"


def play(user):
    user.state.timeline.autoplay(autoplay.SECONDS)
    user.wait_until(lambda: not user.state.timeline.autoplaying)
    user.settle()


def job_rows(user):
    def go_through(n, m):
        path = Path(SCRATCH.name) / "sample.csv"
        write_sample(n, m, path)
        tasks = {"Open": lambda: user.open(path), "Run, with statistics": lambda: user.command("Run")}
        tasks["Playing itself"] = lambda: play(user)
        tasks |= {f"{page} page": lambda page=page: user.page(page) for page in PAGES}
        tasks["Exclude a row"] = lambda: (user.session.exclude({3}), user.settle())
        return {name: timed(task) for name, task in tasks.items()}

    go_through(50, 3)  # every kernel is loaded and every page is built
    columns = [go_through(n, m) for n, m in SIZES]
    return [[name, *(column[name] for column in columns)] for name in columns[0]]


def live_plotting_row(user):
    random = np.random.default_rng(0)
    X = 10 * random.random((200, 1000))
    y, method = X @ random.integers(1, 11, 1000), solvers.RAlgorithm.published()
    table = Table.of_numbers({**{f"x{j}": column for j, column in enumerate(X.T)}, "y": y})
    spec = replace(default_spec(table, intercept=False), criterion=solvers.Criterion(lam=1))
    bare, _ = best_time(lambda: solvers.fit(X, y, method, lam=1, intercept=False))
    user.session.open(Document(Regression(Dataset("Test 2", table), spec), method))
    user.settle()
    with heartbeat() as found:
        user.command("Run")
    watched = user.run.result.seconds
    return [duration(bare), duration(watched), f"{watched / bare - 1:+.0%}", duration(found[0])]


def stop_rows(user):
    regression = generate(Recipe(rows=1_000_000, predictors=9))
    for name, kind in METHODS.items():
        changes = {
            "glad": {"rho": "arctan"},
            "mm": {"loss": "mm"},
            "newton": {"p": 1.5},
            "least-squares": {"p": 2},
        }.get(name, {})
        spec = replace(regression.spec, criterion=solvers.Criterion(**changes))
        user.session.open(Document(replace(regression, spec=spec), kind()))
        user.settle()
        waits = []
        for delay in (10, 60, 300, 1_500):
            user.command("Run", settle=False)
            user.qtbot.wait(delay)
            if user.state.runner.live is not None:
                began = time.perf_counter()
                TASKS.stop_labelled()
                while user.state.runner.live is not None:
                    user.qtbot.wait(1)
                waits.append(time.perf_counter() - began)
            user.settle()
        refused = user.state.runner.refusal and "refuses this size"
        yield name, refused or (duration(max(waits)) if waits else "ends first")


def drag_row(user):
    user.session.open(Document(generate(Recipe(rows=1_000))))
    user.settle()
    user.command("Edit points")
    fit, surface, problem = (
        user.solve.fit,
        user.solve.surface.canvas,
        user.session.design.problem,
    )
    frames, place = [], fit.pixel_at(problem.X[0, 0], problem.y[0])
    surface.contoursChanged.connect(lambda: frames.append(time.perf_counter()))
    user.qtbot.mousePress(fit.viewport(), LEFT, pos=place)
    path = (place + QPoint(*divmod(step, 40)) for step in itertools.count())
    mouse = QTimer(interval=16, timerType=Qt.TimerType.PreciseTimer)  # it reports 60 times a second
    mouse.timeout.connect(lambda: user.qtbot.mouseMove(fit.viewport(), next(path)))
    mouse.start()
    user.qtbot.wait(4_000)
    mouse.stop()
    user.qtbot.mouseRelease(fit.viewport(), LEFT, pos=place)
    user.settle()
    return [f"{(len(frames) - 1) / (frames[-1] - frames[0]):.0f}"]


def memory_row(user):
    """Resident memory as the runs go by. It reads /proc, so it needs Linux."""
    user.session.open(Document(generate(Recipe(rows=2_000, predictors=4)), solvers.RAlgorithm()))
    sizes = []
    for count in range(1, MEMORY_MARKS[-1] + 1):
        user.session.edit_spec("Change τ", criterion=solvers.Criterion(tau=0.25 + count / 4000))
        user.command("Run")
        if user.message() is not None:  # the offer to remove old runs
            answer(user, "Yes")
        if count in MEMORY_MARKS:
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            sizes.append(f"{pages * mmap.PAGESIZE / 1e6:.0f} MB")
    return sizes


def main():
    user = start_app()
    if Path("/proc/self/statm").exists():
        print_table("Memory, by runs made", list(map(str, MEMORY_MARKS)), [memory_row(user)])
    sizes = [f"{n:,}×{m}" for n, m in SIZES]
    print_table("Time until all is drawn (longest stall, ms)", ["Job", *sizes], job_rows(user))
    header = ["`solvers.fit`", "In the window", "Added", "Longest stall"]
    print_table("Live plots, r-algorithm at the size of test 2", header, [live_plotting_row(user)])
    print_table("Stop at 1,000,000×10", ["Method", "Longest wait"], stop_rows(user))
    print_table("Dragging one of 1,000 points", ["New surfaces a second"], [drag_row(user)])
    user.window.close()

"""Saving and reopening a project, against NumPy's own archive of the bare columns."""

import os
import tempfile
from pathlib import Path

import numpy as np

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document
from ralg_gui.model.project import Project, read_project, write_project
from ralg_gui.model.spec import default_spec
from ralg_gui.tables.table import Table
from tests.benchmarks.harness import best_time, duration, print_table

SIZES = ((100, 2), (10_000, 20), (1_000_000, 10), (300, 5_000))


def save_bare(path, columns):
    with path.open("wb") as file:
        np.savez(file, **columns)
        file.flush()
        os.fsync(file.fileno())


def load_bare(path):
    with np.load(path) as members:
        return dict(members)


def compare(folder, n, width):
    random = np.random.default_rng(1)
    columns = {f"x{j}": random.normal(size=n) for j in range(width)}
    table = Table.of_numbers(columns)
    project = Project(Document(Regression(Dataset("data", table), default_spec(table))))
    ours, bare = folder / "work.ralg", folder / "bare.npz"
    for task, work, peer in (
        ("save", lambda: write_project(project, ours), lambda: save_bare(bare, columns)),
        ("open", lambda: read_project(ours), lambda: load_bare(bare)),
    ):
        (seconds, _), (least, _) = best_time(work), best_time(peer)
        yield f"{n:,} × {width:,}", task, duration(seconds), duration(least), f"{seconds / least:.1f}×"


def main():
    with tempfile.TemporaryDirectory() as folder:
        rows = (row for size in SIZES for row in compare(Path(folder), *size))
        print_table("Projects", ["Table", "Job", "Project", "Bare .npz", "Time, as a ratio"], rows)

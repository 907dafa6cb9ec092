"""Saving a large table, against pandas."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from ralg_gui.export.tables import save_table
from solvers.driver import Driver
from solvers.grid import Grid
from tests.benchmarks.harness import duration, print_table

COLUMNS = 10
CASES = ((".csv", 1_000_000, pd.DataFrame.to_csv), (".xlsx", 100_000, pd.DataFrame.to_excel))


def seconds(work, *arguments, **options):
    began = time.process_time()
    work(*arguments, **options)
    return time.process_time() - began


def compared(suffix, rows, peer):
    columns = {f"x{j}": np.random.default_rng(j).normal(size=rows) for j in range(COLUMNS)}
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"table{suffix}"
        ours = seconds(save_table, Grid("", list(columns), list(columns.values())), path, Driver())
        theirs = seconds(peer, pd.DataFrame(columns), path, index=False)
    return suffix, f"{rows:,} × {COLUMNS}", duration(ours), duration(theirs), f"{theirs / ours:.1f}×"


def main():
    header = ["Format", "Table", "ralg-gui", "pandas", "Faster by"]
    print_table("Saving a table (processor time)", header, (compared(*case) for case in CASES))

"""Reading a million rows, against `pandas.read_csv` that is told every option."""

import io
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from ralg_gui.tables.reading import read_table
from tests.benchmarks.harness import best_time, duration, print_table

ROWS = 1_000_000
REPEATS = 20  # the numbers repeat, so that writing the files takes less time than reading them


def number_lines(spell=repr, separator=",", columns=10, rows=ROWS):
    numbers = np.random.default_rng(0).normal(0, 1e4, (rows // REPEATS, columns))
    return [separator.join(map(spell, row)) for row in numbers.tolist()] * REPEATS


def cases():
    """A name, the lines, and the options that pandas needs."""
    plain = number_lines()
    yield "10 columns, 17 digits", plain, {}
    yield "10 columns, 2 decimals", number_lines("{:.2f}".format), {}
    yield (
        "decimal commas",
        number_lines(lambda x: repr(x).replace(".", ","), ";"),
        {"sep": ";", "decimal": ","},
    )
    yield "aligned with spaces", number_lines("{:12.3f}".format, " "), {"sep": r"\s+"}
    yield (
        "one stray cell",
        [*plain[: ROWS // 2], "oops" + ",1" * 9, *plain[ROWS // 2 :]],
        {"low_memory": False},
    )
    yield "a category", [f"{line},group {at % 7}" for at, line in enumerate(plain)], {}
    yield "a label", [f"{line},case {at}" for at, line in enumerate(plain)], {}
    moments = (np.datetime64("2001-01-01T00:00:00") + 600 * np.arange(ROWS)).astype(str).tolist()
    yield (
        "a timestamp",
        [f"{line},{at}" for line, at in zip(plain, moments, strict=True)],
        {"parse_dates": [10]},
    )
    yield "grouped digits", number_lines('"{:,.2f}"'.format), {"thousands": ","}
    yield "2,000 rows, 5,000 columns", number_lines(columns=5000, rows=2000), {}


def measured(folder):
    for name, lines, options in cases():
        path, separator = folder / "table.csv", options.get("sep", ",").replace(r"\s+", " ")
        width = pd.read_csv(io.StringIO(lines[0]), header=None, sep=options.get("sep", ",")).shape[1]
        path.write_text("\n".join([separator.join(f"x{at}" for at in range(width)), *lines, ""]))
        peer, frame = best_time(lambda path=path, options=options: pd.read_csv(path, **options), 1)
        ours, imported = best_time(lambda path=path: read_table(path), 1)
        assert len(imported.table) == len(frame)
        assert np.allclose(imported.table["x1"].values, frame["x1"], rtol=1e-12, atol=0)
        yield name, duration(ours), duration(peer), f"{ours / peer:.2f}"


def main():
    with tempfile.TemporaryDirectory() as folder:
        header = ["File", "ralg-gui", "pandas", "Ratio (ours / pandas)"]
        print_table("Reading 1,000,000 rows", header, measured(Path(folder)))

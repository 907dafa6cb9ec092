"""Reading a million rows, against `pandas.read_csv` that is told every option."""

import io
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.spec import Term, default_spec
from ralg_gui.tables.reading import read_table
from ralg_gui.tables.table import Table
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


def compared(name, ours, peer_name, peer):
    (own_time, _), (peer_time, _) = best_time(ours, 1), best_time(peer, 1)
    return name, duration(own_time), peer_name, duration(peer_time), f"{own_time / peer_time:.2f}"


def other_work(folder):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(0, 1e4, (ROWS, 10)).round(2), columns=list("abcdefghij"))
    packed, stata = folder / "table.csv.gz", folder / "table.dta"
    frame.to_csv(packed, index=False, compression={"method": "gzip", "compresslevel": 1})
    pyreadstat.write_dta(frame, stata)
    yield compared("Read gzip", lambda: read_table(packed), "pandas", lambda: pd.read_csv(packed))
    yield compared("Read Stata", lambda: read_table(stata), "pyreadstat", lambda: pyreadstat.read_dta(stata))

    firms, years = np.divmod(random.permutation(ROWS), 50)
    panel = pd.DataFrame({"firm": firms, "year": 1970 + years, "y": frame.a})

    def lagged():
        table = Table.of_numbers(dict(panel))
        spec = replace(default_spec(table), terms=(Term.of("y", lag=1),))
        assert build_design(Regression(Dataset("panel", table), spec)).problem.n == ROWS - ROWS // 50

    def joined():
        return panel.merge(panel.assign(year=panel.year + 1), on=["firm", "year"])

    yield compared("Find the roles of a shuffled panel, and lag it", lagged, "pandas' join alone", joined)


def main():
    with tempfile.TemporaryDirectory() as folder:
        header = ["File", "ralg-gui", "pandas", "Ratio (ours / pandas)"]
        print_table("Reading 1,000,000 rows", header, measured(Path(folder)))
        print_table(
            "Other work on 1,000,000 rows",
            ["Job", "ralg-gui", "Peer", "Its time", "Ratio"],
            other_work(Path(folder)),
        )

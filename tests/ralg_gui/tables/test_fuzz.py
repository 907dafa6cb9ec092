"""Damaged files give a sound table or a `TableError`, and nothing else."""

import contextlib
import io
import random
import warnings
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression, build_design
from ralg_gui.model.spec import Term, default_spec
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import outline, read_table
from ralg_gui.tables.table import Kind
from solvers.inputs import Refusal

DATA = Path(__file__).parents[2] / "data"
MIXED = b"""Title

name,day,share,y
"Lee, A",05/02/21,5%,"1,200.5"
Bo,20/02/21 8:30,7%,(3)
Bo,1 Mar 2021,,4
Total,,,9
"""
TEXTS = [MIXED, *(path.read_bytes() for path in sorted(DATA.glob("inputs/wages*.[ct][sx][vt]")))]
TEXTS += [
    path.read_bytes() for path in sorted(DATA.glob("reported/*.[ctd][sxa][vt]")) if path.stat().st_size < 2000
]
PACKED = [
    path.read_bytes()
    for path in sorted(DATA.glob("reported/*"))
    if path.suffix in (".xlsx", ".dta", ".gz", ".zip")
]
WORKBOOKS = [path.read_bytes() for path in (DATA / "inputs/wages.xlsx", *sorted(DATA.glob("workbooks/*")))]
PIECES = [bytes([byte]) for byte in b'",;\t |\n\r.-#%e09\0\xff\x1a']
PIECES += [
    each.encode()
    for each in (
        "\n\n",
        "NA",
        "2020",
        "1e999",
        "9" * 500,
        "１",
        "٣",
        "\u00a0",
        "sep=",
        "---",
        " kg",
        ":30",
        "# ",
        "Total",
        "-9999",
    )
]
OPTIONS = {
    "separator": ["comma", "semicolon", "spaces", "tab"],
    "decimal": ["point", "comma"],
    "header_row": [0, 1, 3, 99],
    "encoding": ["utf-8", "utf-16", "cp1251", "cp932"],
    "date_order": ["mdy", "ymd"],
    "levels": ["exact", "caseless"],
    "sentinels": ["missing", "keep"],
    "durations": ["h:mm", "m:ss"],
    "missing": [("8.7", "Bo")],
    "kinds": [(("wage", kind), ("name", kind), ("column 1", kind)) for kind in Kind],
}


def mutated(content, generator):
    content = bytearray(content)
    for _ in range(generator.choice([1, 2, 5, 20])):
        start, other = generator.randint(0, len(content)), generator.randint(0, len(content))
        stop = start + generator.choice([0, 0, 1, 1, 4, 60])
        edits = [generator.choice(PIECES)] * 2 + [
            b"",
            content[other : other + 30],
            generator.randbytes(stop - start),
        ]
        content[start:stop] = generator.choice(edits[: generator.choice([4, 4, 4, 5])])
    return content


def damaged(content, generator):
    """Inside a zip, half the time, where its checksums do not give the damage away."""
    if not content.startswith(b"PK") or generator.random() < 0.5:
        return mutated(content, generator)
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(packed, "w") as new:
        chosen = generator.choice(old.namelist())
        for name in old.namelist():
            new.writestr(
                name, bytes(mutated(old.read(name), generator)) if name == chosen else old.read(name)
            )
    return packed.getvalue()


def check(path, samples, seed):
    """Whether a table was read."""
    generator = random.Random(seed)
    path.write_bytes(damaged(generator.choice(samples), generator))
    chosen = {name: generator.choice(values) for name, values in OPTIONS.items() if generator.random() < 0.1}
    with warnings.catch_warnings(action="error"):
        try:
            table = read_table(path, ImportOptions(**chosen)).table
        except TableError as error:
            assert str(error).isprintable() and "no fault of the file" not in str(error)
            outline(path, ImportOptions(**chosen))
            return False
    assert len(table) and np.all(np.diff(table.row_numbers) > 0)
    assert len(set(table.names)) == len(table.columns) > 0
    for column in table.columns:
        assert len(column.values) == len(table) and not np.isinf(column.values).any()
        assert all(isinstance(column.text(row), str) for row in range(len(table)))
    with contextlib.suppress(Refusal), warnings.catch_warnings(action="error"):
        spec = default_spec(table)
        lagged = replace(spec, terms=(Term.of(spec.response.column, lag=1),))
        build_design(Regression(Dataset("file", table), lagged))
    return True


@pytest.mark.parametrize(
    ("samples", "count"), [(TEXTS, 500), (WORKBOOKS, 15), (PACKED, 25)], ids=["text", "workbooks", "packed"]
)
def test_damaged_files(tmp_path, samples, count):
    read = [check(tmp_path / "file", samples, seed) for seed in range(count)]
    assert any(read) and not all(read)

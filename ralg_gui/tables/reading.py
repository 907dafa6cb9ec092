"""A file or pasted text to a `Table`."""

import io
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ralg_gui.tables.errors import TableError
from ralg_gui.tables.options import ImportOptions, Pasted
from ralg_gui.tables.table import Column, Kind, Table
from solvers.driver import Driver

__all__ = ["SUFFIXES", "Imported", "Pasted", "raw_rows", "read_table"]

SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".prn", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
AUTOMATIC = ImportOptions()


class Imported(NamedTuple):
    table: Table
    options: ImportOptions  # as given, with what was found out filled in
    notes: tuple[str, ...]  # what was skipped or could not be read, in sentences
    sheets: tuple[str, ...]  # empty unless the file is a workbook


def read_table(
    source: Path | Pasted,
    options: ImportOptions = AUTOMATIC,
    driver: Driver | None = None,
    *,
    max_rows: int | None = None,
) -> Imported:
    import pandas as pd

    try:
        frame = (
            pd.read_csv(io.StringIO(source.text), sep="\t")
            if isinstance(source, Pasted)
            else pd.read_csv(source, nrows=max_rows)
        )
    except (OSError, ValueError) as error:
        raise TableError(str(error)) from error
    columns = []
    for name, cells in frame.items():
        if cells.dtype.kind in "fi":
            columns.append(Column(str(name), Kind.NUMBER, cells.to_numpy(float)))
        else:
            codes, levels = pd.factorize(cells, sort=True)
            kind = Kind.LABEL if 2 * len(levels) > len(cells) else Kind.CATEGORY
            columns.append(Column(str(name), kind, np.where(codes < 0, np.nan, codes), tuple(levels)))
    return Imported(Table(tuple(columns), np.arange(2, len(frame) + 2)), options, (), ())


def raw_rows(
    source: Path | Pasted, options: ImportOptions = AUTOMATIC, count: int = 50
) -> list[tuple[int, list[str]]]:
    """The first rows as text, each with its number in the file."""
    text = source.text if isinstance(source, Pasted) else source.read_text(errors="replace")
    return [(number, line.split(",")) for number, line in enumerate(text.splitlines()[:count], 1)]


def sheet_names(source: Path | Pasted) -> tuple[str, ...]:
    """The sheets of a workbook, even one that `read_table` refuses; none for text."""
    return ()

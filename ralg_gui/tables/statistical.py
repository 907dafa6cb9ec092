"""Stata, SPSS and SAS files. They state their columns' names and types, so no layout has to be found.

pyreadstat runs in `statistical_process`, which sends one column at a time. Here each becomes a `Column`, and
codes that have value labels become the levels of a category.

Unless the option `sentinels` is set, codes that an SPSS file declares missing are blanked, and numbers that
only look like such codes are kept.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ralg_gui.tables.cells import Cell, Cells, cleaned, spelled
from ralg_gui.tables.editing import with_kind
from ralg_gui.tables.errors import TableError, check_size, quoted
from ralg_gui.tables.kinds import text_kind
from ralg_gui.tables.levels import text_column
from ralg_gui.tables.numerals import read_numerals
from ralg_gui.tables.options import ImportOptions, Reading
from ralg_gui.tables.process import ReaderProcess, reader_process
from ralg_gui.tables.sentinels import blank_sentinels
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats

Labels = Mapping[Cell, str]  # by code


class TypedSource:
    """Holds the `table`, with the `options` that gave it and its `notes`."""

    def __init__(self, process: ReaderProcess, reading: Reading) -> None:
        self._reading, self.options = reading, reading.options
        self._kinds = dict(self.options.kinds)
        self.notes: list[str] = []
        columns, sent = [], process.ask("read")
        while sent is not None:
            columns.append(self._column(sent))
            sent = process.receive()
        if not columns or not len(columns[0].values):
            raise TableError("There is no table to read: the file has no rows.")
        check_size(len(columns[0].values), len(columns))
        self.table = Table(tuple(columns), np.arange(1, len(columns[0].values) + 1))
        self.notes += blank_sentinels(self.table, self.options.sentinels or "keep")
        for name in self._kinds.keys() & self.table.names:
            self.table = with_kind(self.table, name, self._kinds[name], reading.driver)
        self.options = replace(
            self.options, kinds=tuple((each.name, each.kind) for each in self.table.columns)
        )

    def _column(self, sent: Mapping[str, Any]) -> Column:
        name, labels = sent["name"], sent["labels"]
        if sent["declared"] and self.options.sentinels != "keep":
            ranges = (
                low if low == high else f"{spelled(low)} to {spelled(high)}" for low, high in sent["declared"]
            )
            self.notes.append(f"In column {quoted(name)}, {quoted(*ranges)} is declared missing.")
        if sent["kind"] == "text":
            made = self._texts(name, sent["cells"], labels)
        else:
            made = self._numbers(name, sent["kind"], sent["cells"], labels)
        return replace(made, description=" ".join(cleaned([sent["description"]])[0].split()))

    def _texts(self, name: str, texts: list[str], labels: Labels) -> Column:
        cells, as_written = [Cells.of(texts)], replace(self.options, levels="exact")
        kind = Kind.CATEGORY if labels or self._kinds.get(name) is Kind.CATEGORY else text_kind(cells)
        made, _ = text_column(name, kind, cells, as_written, self._reading.driver)
        return _labelled(made, made.values, made.levels, labels) if labels else made

    def _numbers(self, name: str, kind: str, cells: bytes, labels: Labels) -> Column:
        # `codes` are those that the user has called missing.
        values, codes = np.frombuffer(cells).copy(), read_numerals(cleaned(self.options.missing))
        values[np.isinf(values) | np.isin(values, codes.preferring("point"))] = np.nan
        if kind == "date":
            return Column(name, Kind.DATE, values)
        made = Column(name, Kind.NUMBER, values, unit="s" if kind == "time" else "")
        return (
            self._with_labels(made, labels) if labels and self._kinds.get(name) is not Kind.NUMBER else made
        )

    def _with_labels(self, column: Column, labels: Labels) -> Column:
        """A category if most distinct values have labels. An age with only "refused" stays numbers."""
        present = np.unique(column.values[~np.isnan(column.values)])
        named = [code for code in present.tolist() if code in labels]
        if 2 * len(named) > len(present) or self._kinds.get(column.name) is Kind.CATEGORY:
            positions = np.where(np.isnan(column.values), np.nan, np.searchsorted(present, column.values))
            return _labelled(column, positions, present.tolist(), labels)
        if named:
            self.notes.append(
                f"Column {quoted(column.name)} is read as numbers, since few of its values have labels: "
                f"{quoted(*(f'{spelled(code)} = {labels[code]}' for code in named))}."
            )
        return column


def _labelled(column: Column, positions: Floats, codes: Sequence[Cell], labels: Labels) -> Column:
    """The column as a category, with its codes' labels as levels, in order. `positions` index `codes`.

    Two codes with one label stay two levels, such as "other (8)" and "other (9)".
    """
    texts = cleaned([labels.get(code) or spelled(code) for code in codes])
    counts = Counter(texts)
    levels = (
        text if counts[text] == 1 and text else f"{text} ({spelled(code)})"
        for text, code in zip(texts, codes, strict=True)
    )
    return Column(column.name, Kind.CATEGORY, positions, tuple(levels))


@contextmanager
def open_statistical(reader: str, path: Path, noun: str, reading: Reading) -> Iterator[TypedSource]:
    """Read the file in another process, and yield its source. `reader` names pyreadstat's function."""
    options = reading.options
    asked: dict[str, Any] = {"row_limit": reading.max_rows or 0}
    if options.encoding and reader != "read_por":
        asked["encoding"] = options.encoding
    # SAS keeps its value labels in a separate file, the catalog, which may lie beside the data.
    catalogs = (
        [path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")]
        if reader == "read_sas7bdat"
        else []
    )
    catalog = next((str(each) for each in catalogs if each.is_file()), None)
    with reader_process("statistical_process", path, noun, reading.driver) as process:
        rows, width = process.ask((reader, asked, catalog, options.sentinels == "keep"))
        check_size(rows, width)
        # The options that apply to such a file. The others would be reported as though they had been used.
        kept = ImportOptions(
            encoding=options.encoding,
            missing=options.missing,
            kinds=options.kinds,
            member=options.member,
            sentinels=options.sentinels,
        )
        yield TypedSource(process, reading._replace(options=kept))

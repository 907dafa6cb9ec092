"""Datasets and documents from their records, checked for all that the rest of the program assumes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document, Subject
from ralg_gui.model.project import schema
from ralg_gui.model.project.archive import ArchiveReader
from ralg_gui.model.project.contents import TooLarge, TooNew, present, require
from ralg_gui.tables.errors import TableError, check_size, quoted
from ralg_gui.tables.table import Column, Kind, Table
from solvers.arrays import Floats, Ints
from solvers.method import Method
from solvers.methods import METHODS

_FARTHEST_DAY = 1e8
_LAST_ROW_NUMBER = 2**40


def read_datasets(manifest: schema.Manifest, archive: ArchiveReader) -> list[Dataset]:
    columns = [_column(record, archive) for record in manifest.columns]
    tables = [_table(record, columns, archive) for record in manifest.tables]
    return [_dataset(record, tables, archive) for record in manifest.datasets]


def read_document(record: schema.DocumentRecord, datasets: Sequence[Dataset]) -> Document:
    subject: Subject
    start = record.start
    if record.regression is not None:
        require(record.function is None, "a document has both data and a function")
        subject = read_regression(record.regression, datasets)
    else:
        subject = present(record.function, "a document has neither data nor a function")
        if start is not None and len(start) != subject.size:  # format 1 may hold an earlier function's
            start = None
    return Document(subject, read_method(record.method), start, record.inference, record.notes)


def read_method(record: schema.MethodRecord) -> Method:
    """A parameter that the record lacks has its default."""
    if record.name not in METHODS:
        raise TooNew(f"it uses the method {quoted(record.name)}")
    method = METHODS[record.name]()
    if unknown := record.parameters.keys() - method.parameters().keys():
        raise TooNew(f"it gives {method.name} the parameter {quoted(min(unknown))}")
    return replace(method, **record.parameters)


def _column(record: schema.ColumnRecord, archive: ArchiveReader) -> Column:
    values = archive.array(record.values, np.float64, None)
    levels = () if record.levels is None else archive.texts(record.levels)
    sound = _holds_kind(record.kind, values, levels)
    require(sound, f"column {quoted(record.name)} holds a value that is no {record.kind}")
    unreadable = {}
    if record.unreadable is not None:
        rows, texts = (
            _rows(record.unreadable.rows, len(values), archive),
            archive.texts(record.unreadable.texts),
        )
        matching = len(rows) == len(texts) and np.isnan(values[rows]).all()
        require(matching, f"the unreadable cells of {quoted(record.name)} do not match it")
        unreadable = dict(zip(map(int, rows), texts, strict=True))
    return Column(**record.fields(values=values, levels=levels, unreadable=unreadable))


def _holds_kind(kind: Kind, values: Floats, levels: Sequence[str]) -> bool:
    least, most = np.fmin.reduce(values, initial=np.inf), np.fmax.reduce(values, initial=-np.inf)
    if kind in (Kind.NUMBER, Kind.DATE):
        return not levels and bool(max(-least, most) < (_FARTHEST_DAY if kind is Kind.DATE else np.inf))
    # Any other kind holds, for each row, a whole-number position in `levels`, or NaN for a gap.
    are_positions = least >= 0 and most < len(levels) and not (values > np.floor(values)).any()
    return bool(are_positions) and (kind is Kind.LABEL or len(set(levels)) == len(levels))


def _table(record: schema.TableRecord, columns: Sequence[Column], archive: ArchiveReader) -> Table:
    numbers = archive.array(record.row_numbers, np.int64, None)
    ascending = len(numbers) > 0 and (numbers[1:] > numbers[:-1]).all()
    require(ascending and numbers[0] > 0 and numbers[-1] < _LAST_ROW_NUMBER, "row numbers are out of order")
    try:
        check_size(len(numbers), len(record.columns))
    except TableError as excess:
        raise TooLarge(f"a table has {len(numbers):,} rows and {len(record.columns):,} columns") from excess
    table = Table(tuple(item_at(columns, position, "column") for position in record.columns), numbers)
    require(all(len(column.values) == len(table) for column in table.columns), "columns differ in length")
    require(len(set(table.names)) == len(table.columns), "two columns have one name")
    return table


def _dataset(record: schema.DatasetRecord, tables: Sequence[Table], archive: ArchiveReader) -> Dataset:
    table = item_at(tables, record.table, "table")
    require(record.label is None or record.label in table, "the label column is missing")
    require("\0" not in (record.source or ""), "the source is no file name")
    excluded = () if record.excluded is None else _rows(record.excluded, len(table), archive)
    return Dataset(**record.fields(table=table, excluded=frozenset(int(row) for row in excluded)))


def read_regression(record: schema.RegressionRecord, datasets: Sequence[Dataset]) -> Regression:
    dataset = item_at(datasets, record.dataset, "dataset")
    require(set(record.spec.columns) <= set(dataset.table.names), "a model uses a column that its data lack")
    return Regression(dataset, record.spec)


def _rows(member: str, count: int, archive: ArchiveReader) -> Ints:
    rows = archive.array(member, np.int64, None)
    require(((rows >= 0) & (rows < count)).all(), f"{member} names a row that is not there")
    return rows


def item_at[Item](items: Sequence[Item], position: int, noun: str) -> Item:
    require(position < len(items), f"{noun} {position} is missing")
    return items[position]

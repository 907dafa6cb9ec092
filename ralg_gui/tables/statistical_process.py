"""The program that reads a Stata, SPSS or SAS file; see `child`.

It is asked for pyreadstat's reader and its options, and sends the numbers of rows and columns. If it is
asked again, it sends each column: numbers as bytes, or else texts.
"""

import datetime
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pyreadstat

from ralg_gui.tables.child import request, send, serve

_EPOCH = datetime.datetime(1970, 1, 1)
_MONTHS_IN = {"%tm": 1, "%tq": 3, "%th": 6}  # Stata counts these periods from 1960


def _read(path: str) -> None:
    reader, options, catalog, keeps_codes = request()
    read = functools.partial(getattr(pyreadstat, reader), output_format="dict")
    # Only SPSS declares codes for missing values, and pyreadstat lists them only if told to keep them. So
    # the description is read with them kept (`telling`), and the data as the user chose (`reading`).
    telling, reading = (
        {"user_missing": keep} if reader == "read_sav" else {} for keep in (True, keeps_codes)
    )
    _, described = read(path, metadataonly=True, **options, **telling)
    send((described.number_rows or 0, described.number_columns))
    request()
    data, meta = read(path, **options, **reading)
    times = [name for name, cells in data.items() if isinstance(_first(cells), datetime.time)]
    if times and reader != "read_dta":  # as times of day they wrap at 24 hours; unconverted, they are seconds
        data |= read(path, usecols=times, disable_datetime_conversion=True, **options, **reading)[0]
    labels = meta.value_labels | (
        pyreadstat.read_sas7bcat(catalog, output_format="dict")[1].value_labels if catalog else {}
    )
    for name in meta.column_names:
        kind, cells = _typed(data.pop(name), meta.original_variable_types.get(name) or "")
        send(
            {
                "name": name,
                "kind": "time" if name in times else kind,
                "cells": cells,
                "description": meta.column_names_to_labels.get(name) or "",
                "labels": dict(labels.get(meta.variable_to_label.get(name), {})),
                "declared": [(each["lo"], each["hi"]) for each in described.missing_ranges.get(name, ())],
            }
        )
    send(None)


def _typed(cells: Any, display: str) -> tuple[str, bytes | list[str]]:
    """A column's kind and its cells, ready to send. `display` is its format in the file, such as %tm."""
    first = _first(cells)
    if isinstance(first, str):
        return "text", ["" if _is_missing(cell) else cell for cell in cells]
    if isinstance(first, datetime.date):
        return "date", _converted(cells, _days)
    if isinstance(first, datetime.time):
        return "time", _converted(cells, _seconds)
    if months := _MONTHS_IN.get(display[:3]):
        return "date", _converted(cells, lambda count: _days(_month(int(count) * months)))
    return "number", np.array(cells, float).tobytes()


def _first(cells: Any) -> Any:
    return next((cell for cell in cells if not _is_missing(cell)), 0.0)


def _converted(cells: Any, convert: Callable[[Any], float]) -> bytes:
    return np.array([np.nan if _is_missing(cell) else convert(cell) for cell in cells], float).tobytes()


def _is_missing(cell: Any) -> bool:
    return cell is None or cell != cell


def _days(day: datetime.date) -> float:
    moment = day if isinstance(day, datetime.datetime) else datetime.datetime.combine(day, datetime.time())
    return (moment - _EPOCH) / datetime.timedelta(days=1)


def _seconds(time: datetime.time) -> float:
    return (datetime.datetime.combine(_EPOCH, time) - _EPOCH).total_seconds()


def _month(since_1960: int) -> datetime.date:
    return datetime.date(1960 + since_1960 // 12, since_1960 % 12 + 1, 1)


if __name__ == "__main__":
    serve(_read, (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError, TypeError))

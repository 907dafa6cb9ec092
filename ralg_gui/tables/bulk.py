"""A chunk of regular lines to a block, through pandas' parser, which works without the GIL."""

import io
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ralg_gui.tables.cells import Block, Cells
from ralg_gui.tables.options import DECIMAL_MARKS

if TYPE_CHECKING:
    from pandas import Series

_USUAL_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "."]  # the rest come as text
_NO_MARK = "\x01"  # leaves every fraction as text, to be read when the mark is known
_SPACES = r"\s+"


class Plan(NamedTuple):
    """What the first rows tell of the others."""

    width: int
    numeric: frozenset[int]  # the columns in which pandas may convert plain numbers
    decimal: str | None


def parse_chunk(chunk: bytes, separator: str, plan: Plan) -> tuple[Block, int] | None:
    """The rows, numbered from 0, and the count of lines. None unless each line is one row that fits."""
    import pandas as pd

    mark = DECIMAL_MARKS.get(plan.decimal or "", _NO_MARK)
    if b"\0" in chunk or _NO_MARK.encode() in chunk:  # pandas would end a cell at a NUL
        return None
    textual = dict.fromkeys(set(range(plan.width)) - plan.numeric, object)
    missing: Any = dict.fromkeys(plan.numeric, _USUAL_MISSING) if textual else _USUAL_MISSING
    try:
        frame = pd.read_csv(
            io.BytesIO(chunk),
            sep=separator,
            decimal=_NO_MARK if mark == separator else mark,
            header=None,
            dtype=textual or None,
            na_values=missing,
            keep_default_na=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )
    except (ValueError, OverflowError):
        return None
    if frame.shape[1] < plan.width or (b'"' in chunk and len(frame) != _line_count(chunk)):
        return None
    columns = [_cells(series) for _, series in frame.items()]
    if not all(_is_empty(extra).all() for extra in columns[plan.width :]):
        return None
    block = Block(np.arange(len(frame)), columns[: plan.width])
    suspects = np.flatnonzero(_is_empty(block.columns[-1])).tolist()
    if not suspects:
        return block, len(frame)
    lines = chunk.splitlines()
    blank = [row for row in suspects if not lines[row].strip(b'" \t,;|')]
    if separator == _SPACES:  # a short line may lack any cell, which only its alignment can tell
        if any(0 < len(lines[row].split()) < plan.width for row in suspects):
            return None
    else:
        sign = separator.encode()
        short = {row for row in suspects if lines[row].count(sign) < plan.width - 1}
        block = block._replace(short=sorted(short.difference(blank)))
    return block.without(blank), len(frame)


def _cells(series: "Series") -> Cells:
    if series.dtype.kind in "fiu":
        return Cells(series.to_numpy(float))
    cells = series.to_numpy(object).tolist()
    if set(map(type, cells)) - {str, float}:  # pandas makes objects of truth values and huge integers
        cells = [cell if isinstance(cell, float) else str(cell) for cell in cells]
    return Cells.of(cells)


def _is_empty(cells: Cells) -> NDArray[np.bool_]:
    return np.isnan(cells.spread(np.where(list(map(bool, cells.texts)), 0.0, np.nan)))


def _line_count(chunk: bytes) -> int:
    return len(chunk.splitlines()) if b"\r" in chunk else chunk.count(b"\n")

"""A chunk of regular lines to a block, through pandas' parser, which works without the GIL."""

import io
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ralg_gui.tables.cells import Block, Cells, cleaned
from ralg_gui.tables.options import DECIMAL_MARKS
from ralg_gui.tables.plan import Plan
from solvers.arrays import Ints

if TYPE_CHECKING:
    from pandas import DataFrame, Series

SPACES = r"\s+"

Parsed = tuple[Block, int] | None

_USUAL_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "."]  # the rest come as text
_NO_MARK = "\x01"  # leaves every fraction as text, to be read when the mark is known


def parse_chunk(chunk: bytes, separator: str, plan: Plan) -> Parsed:
    """The rows, numbered from 0, and the count of lines. None unless each line is one row that fits."""
    if plan.decimal is None and _NO_MARK.encode() in chunk:
        return None
    try:
        frame = _frame(chunk, separator, plan)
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
    if separator == SPACES:  # a short line may lack any cell, which only its alignment can tell
        blank = [row for row in suspects if not lines[row].strip()]
        if any(0 < len(lines[row].split()) < plan.width for row in suspects):
            return None
    else:
        sign = separator.encode()
        blank = [row for row in suspects if not lines[row].strip(b'" \t' + sign)]
        short = {row for row in suspects if lines[row].count(sign) < plan.width - 1}
        block = block._replace(short=sorted(short.difference(blank)))
    return block.without(blank), len(frame)


def parse_clean_file(path: Path, skipped_lines: int, separator: str, plan: Plan) -> Parsed:
    """As `parse_chunk`, for all the rest of a file in UTF-8. None unless it is full rows of numbers.

    Given a path, pandas maps the file and keeps its buffers, which saves a third of the time.
    """
    try:
        frame = _read_csv(path, separator, plan, skiprows=skipped_lines, dtype=float, compression=None)
    except (ValueError, OverflowError):
        return None
    columns = [_cells(series) for _, series in frame.items()]
    if len(columns) != plan.width or _is_empty(columns[-1]).any():
        return None
    return Block(np.arange(len(frame)), columns), len(frame)


def _frame(chunk: bytes, separator: str, plan: Plan) -> "DataFrame":
    if plan.grouping == " ":
        chunk = chunk.replace("\u00a0".encode(), b" ").replace("\u202f".encode(), b" ")
    return _read_csv(
        io.BytesIO(chunk),
        separator,
        plan,
        thousands=plan.grouping
        if plan.grouping and _groups_in_threes(chunk, plan.grouping, separator)
        else None,
        dtype=dict.fromkeys(set(range(plan.width)) - plan.numeric, object) or None,
        skipinitialspace=b'"' in chunk and b' "' in chunk,  # it slows the parser, and matters only here
        low_memory=False,
    )


def _read_csv(source: Path | io.BytesIO, separator: str, plan: Plan, **options: Any) -> "DataFrame":
    import pandas as pd

    has_text = len(plan.numeric) < plan.width
    missing: Any = dict.fromkeys(plan.numeric, _USUAL_MISSING) if has_text else _USUAL_MISSING
    return pd.read_csv(
        source,
        sep=separator,
        decimal=DECIMAL_MARKS.get(plan.decimal or "", _NO_MARK),
        header=None,
        na_values=missing,
        keep_default_na=False,
        skip_blank_lines=False,
        **options,
    )


def _groups_in_threes(chunk: bytes, sign: str, separator: str) -> bool:
    """Whether the sign follows a digit only as it does in 12,345. pandas would read 1,5 as 15."""
    characters = np.frombuffer(chunk + b"\n" * 4, np.uint8)
    is_digit = characters - np.uint8(ord("0")) < 10
    at: Ints = np.flatnonzero((characters[1:] == ord(sign)) & is_digit[:-1]) + 1
    if sign == separator:
        at = at[np.logical_xor.accumulate(characters == ord('"'))[at]]
    start = at - 1 - is_digit[at - 2] - (is_digit[at - 2] & is_digit[at - 3])
    continues = (characters[start - 1] == ord(sign)) & is_digit[start - 2]
    before = ~is_digit[start - 1] & (continues | (characters[start] != ord("0")))
    return bool(np.all(before & is_digit[at + 1] & is_digit[at + 2] & is_digit[at + 3] & ~is_digit[at + 4]))


def _cells(series: "Series") -> Cells:
    if series.dtype.kind in "fiu":
        return Cells(series.to_numpy(float))
    codes, distinct = series.factorize()
    rows = np.flatnonzero(codes >= 0)
    texts = list(map(str, distinct.tolist()))  # pandas makes objects of truth values and huge integers
    return Cells(np.full(len(codes), np.nan), rows, codes[rows], cleaned(texts))


def _is_empty(cells: Cells) -> NDArray[np.bool_]:
    filled = np.zeros(len(cells.texts))
    if not all(cells.texts):
        filled[[not text for text in cells.texts]] = np.nan
    return np.isnan(cells.spread(filled))


def _line_count(chunk: bytes) -> int:
    """A CR ends a line unless an LF follows it."""
    characters = np.frombuffer(chunk, np.uint8)
    ends = characters == ord("\n")
    if b"\r" in chunk:
        ends |= (characters == ord("\r")) & ~np.append(ends[1:], False)
    return int(np.count_nonzero(ends))

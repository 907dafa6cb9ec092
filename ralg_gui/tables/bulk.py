"""Regular lines of text to a `Block`, through pandas' parser, which works without the GIL.

pandas pads short rows and does not tell on which line a row stood. So where a row ends in an empty cell, or a
quoted cell may span lines, the bytes are looked at again. Lines that are not regular get None, and
`text_source` then splits them itself.
"""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
lazy import pandas as pd

from ralg_gui.tables.cells import MANY_COLUMNS, Block, Cells, cleaned
from ralg_gui.tables.options import DECIMAL_MARKS
from ralg_gui.tables.plan import Plan
from solvers.arrays import Ints

SPACES = r"\s+"

Parsed = tuple[Block, int] | None  # the rows, and how many lines they took

_USUAL_MISSING = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "."]  # the rest come as text
_QUOTED = re.compile(rb'"[^"]*"')
_NO_MARK = "\x01"  # leaves every fraction as text, to be read when the mark is known


def parse_chunk(chunk: bytes, separator: str, plan: Plan) -> Parsed:
    """The rows, numbered by their lines from 0, and the count of lines. None unless every row fits."""
    if plan.decimal is None and _NO_MARK.encode() in chunk:
        return None
    body = chunk.lstrip(b"\r\n")  # pandas takes the width from the first line
    skipped = len(chunk[: len(chunk) - len(body)].splitlines())
    try:
        frame = _frame(body, separator, plan)
    except ValueError, OverflowError:
        return None
    columns = _columns(frame)
    if len(columns) < plan.width or not all(_is_empty(extra).all() for extra in columns[plan.width :]):
        return None
    suspects = np.flatnonzero(_is_empty(columns[plan.width - 1])).tolist()  # may be blank or short
    if not suspects and b'"' not in body:
        return Block(skipped + np.arange(len(frame)), columns[: plan.width]), skipped + len(frame)

    starts, lines = _row_starts(body, separator, len(frame))
    if len(starts) != len(frame) + 1:
        return None
    # Look at each suspect's own bytes: a blank row is dropped, and a short one is reported.
    sign = b" " if separator == SPACES else separator.encode()
    blank, short = [], []
    for row, start, stop in zip(
        suspects, starts[suspects].tolist(), starts[1:][suspects].tolist(), strict=True
    ):
        if not body[start:stop].strip(b'" \t\r\n' + sign):
            blank.append(row)
        elif _cell_count(body[start:stop], sign) < plan.width:
            short.append(skipped + int(lines[row]))
    if short and separator == SPACES:  # any cell may be the missing one, which only alignment can tell
        return None
    return Block(skipped + lines[:-1], columns[: plan.width], short).without(blank), skipped + int(lines[-1])


def parse_clean_file(path: Path, skipped_lines: int, separator: str, plan: Plan) -> Parsed:
    """As `parse_chunk`, for all the rest of a file in UTF-8. None unless it is full rows of numbers.

    Given a path, pandas maps the file and divides it among its own threads, so nothing is copied.
    """
    try:
        frame = _read_csv(path, separator, plan, skiprows=skipped_lines, dtype=float, compression=None)
    except ValueError, OverflowError:
        return None
    columns = _columns(frame)
    if len(columns) != plan.width or _is_empty(columns[-1]).any():
        return None
    return Block(np.arange(len(frame)), columns), len(frame)


def _frame(chunk: bytes, separator: str, plan: Plan) -> pd.DataFrame:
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


def _read_csv(source: Path | io.BytesIO, separator: str, plan: Plan, **options: Any) -> pd.DataFrame:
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
    # Bytes below "0" wrap round to large ones, so one comparison finds the digits.
    is_digit = characters - np.uint8(ord("0")) < 10
    at: Ints = np.flatnonzero((characters[1:] == ord(sign)) & is_digit[:-1]) + 1  # each sign after a digit
    if sign == separator:  # then it groups digits only inside quotes
        at = at[np.logical_xor.accumulate(characters == ord('"'))[at]]
    # Before the sign stand one to three digits: another group, or the start of a number, which is not 0.
    start = at - 1 - is_digit[at - 2] - (is_digit[at - 2] & is_digit[at - 3])
    continues = (characters[start - 1] == ord(sign)) & is_digit[start - 2]
    before = ~is_digit[start - 1] & (continues | (characters[start] != ord("0")))
    return bool(np.all(before & is_digit[at + 1] & is_digit[at + 2] & is_digit[at + 3] & ~is_digit[at + 4]))


def _columns(frame: pd.DataFrame) -> list[Cells]:
    if frame.shape[1] > MANY_COLUMNS and all(dtype.kind in "fiu" for dtype in set(frame.dtypes)):
        return [Cells(column) for column in frame.to_numpy(float).T]  # sooner than a series for each
    return [_cells(series) for _, series in frame.items()]


def _cells(series: pd.Series) -> Cells:
    if series.dtype.kind in "fiu":
        return Cells(series.to_numpy(float))
    codes, distinct = series.factorize()
    rows = np.flatnonzero(codes >= 0)
    texts = list(map(str, distinct.tolist()))  # pandas makes objects of truth values and huge integers
    return Cells(np.full(len(codes), np.nan), rows, codes[rows], cleaned(texts))


def _is_empty(cells: Cells) -> NDArray[np.bool_]:
    filled = np.zeros(len(cells.texts))  # for each text: NaN if it is empty, like a missing number
    if not all(cells.texts):
        filled[[not text for text in cells.texts]] = np.nan
    return np.isnan(cells.spread(filled))


def _row_starts(chunk: bytes, separator: str, count: int) -> tuple[Ints, Ints]:
    """The byte and the line at which each row starts, then the end. Empty if quotes are amiss."""
    characters = np.frombuffer(chunk if chunk.endswith((b"\r", b"\n")) else chunk + b"\n", np.uint8)
    is_end = characters == ord("\n")
    if b"\r" in chunk:  # it ends a line unless an LF follows
        is_end |= (characters == ord("\r")) & ~np.append(is_end[1:], False)
    starts = np.append(0, np.flatnonzero(is_end) + 1)
    if len(starts) == count + 1:
        return starts, np.arange(count + 1)
    # Some line ends are inside quoted cells. A row starts only after an even number of quotes.
    quotes = np.flatnonzero(characters == ord('"'))
    closed_well = (
        separator != SPACES and np.isin(characters[quotes[1::2] + 1], [*b'"\r\n', ord(separator)]).all()
    )
    lines = np.flatnonzero((np.searchsorted(quotes, starts) % 2 == 0) & closed_well & (len(quotes) % 2 == 0))
    return starts[lines], lines


def _cell_count(row: bytes, sign: bytes) -> int:
    row = _QUOTED.sub(b"q", row) if b'"' in row else row
    return len(row.split()) if sign == b" " else row.count(sign) + 1

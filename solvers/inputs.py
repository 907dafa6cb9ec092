"""Checking a caller's input: `Refusal`, and array-likes as arrays of floats."""

import math
from typing import Any

import numpy as np

from solvers.arrays import Floats

MOST_SPARSE_CELLS = 1_000_000_000  # 8 GB once dense
_NOT_A_TIME = float(np.iinfo(np.int64).min)  # what NaT turns into


class Refusal(ValueError):
    """The input cannot be used. The message names the cause, for the user. Any other error is a bug."""


def floats(name: str, values: Any, *, finite: bool = True) -> Floats:
    """`values` as a writeable array in C order, shared with them where it can be.

    Masked values and NaT are refused or, without `finite`, become NaN. A sparse matrix is made dense.
    """
    if type(values) is not np.ndarray or values.dtype != np.float64:
        values = _plain(name, values)
    array = np.ascontiguousarray(values)
    # The sum of squares is one quick test for NaT (a missing date), infinity and NaN. NaT casts to −2⁶³,
    # infinity is larger still, and NaN fails any comparison.
    if not np.vdot(array, array) < _NOT_A_TIME**2:
        array = _checked(name, array, finite)
    return array if array.flags.writeable else array.copy()  # or every kernel would compile a second time


def check_same_rows(**arrays: Any) -> None:
    """Rows are paired by position, so pandas objects must list the same rows in the same order."""
    indexes = [
        (name, each.index) for name, each in arrays.items() if hasattr(getattr(each, "index", None), "equals")
    ]
    for name, index in indexes[1:]:
        first, rows = indexes[0]
        if len(index) == len(rows) and not index.equals(rows):
            raise Refusal(
                f"{first} and {name} have different indexes, so their rows may not match. Pair them "
                f"by label with {name}.loc[{first}.index], or by position with {name}.to_numpy()."
            )


def new_rows(X: Any, columns: int) -> Floats:
    """Rows to predict, as a matrix of so many columns."""
    new = floats("X", X, finite=False)
    if new.ndim == 1:
        new = new[:, None] if columns == 1 else new[None]
    if new.ndim != 2 or new.shape[1] != columns:
        raise Refusal(f"The new rows must have the model's {columns} columns; their shape is {new.shape}.")
    return new


def _plain(name: str, values: Any) -> Floats:
    if hasattr(values, "toarray"):
        if math.prod(values.shape) > MOST_SPARSE_CELLS:
            raise Refusal(
                f"{name} is a sparse matrix of shape {values.shape}. It must be made dense, "
                f"and the limit for that is {MOST_SPARSE_CELLS:,} values."
            )
        values = values.toarray()
    try:
        has_masked_rows = isinstance(values, list | tuple) and np.ma.MaskedArray in set(map(type, values))
        array = np.ma.asarray(values) if has_masked_rows else np.asanyarray(values)
        if array.dtype.kind == "c":
            raise TypeError("complex numbers cannot be fitted")
        if isinstance(array, np.ma.MaskedArray):
            return np.ma.filled(array.astype(np.float64), np.nan)
        return np.asarray(values if array.dtype == object else array, np.float64)  # pandas converts its own
    except (OverflowError, TypeError, ValueError) as error:
        raise Refusal(f"{name} must hold numbers only: {error}") from error


def _checked(name: str, array: Floats, finite: bool) -> Floats:
    missing = np.isnan(array) | (array == _NOT_A_TIME)
    if not finite:
        return np.where(missing, np.nan, array)
    if len(faults := np.argwhere(missing | np.isinf(array))):
        where = tuple(faults[0])
        value = "nan, NaT or masked" if missing[where] else array[where]
        raise Refusal(f"{name}[{', '.join(map(str, where))}] is {value}; every value must be finite.")
    return array

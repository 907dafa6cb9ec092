"""Array types, and the blocks of rows in which long arrays are read."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Signs = NDArray[np.int8]  # −1, 0 or 1: the side of the fit on which each row lies

EPSILON = float(np.finfo(np.float64).eps)

BLOCK_CELLS = 2**16


def row_blocks(X: Floats, cells: int = BLOCK_CELLS) -> list[slice]:
    """Stretches of rows that are small enough for the cache, and for Stop to be checked between them."""
    # The 1 is the intercept's column. With very few rows, a block would not repay its call.
    step = max(256, cells // (X.shape[1] + 1))
    if len(X) <= step:  # the usual case, and an empty X gets a block too
        return [slice(0, len(X))]
    return [slice(start, min(start + step, len(X))) for start in range(0, len(X), step)]

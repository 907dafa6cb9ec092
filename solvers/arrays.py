"""Array types shared by the solvers and the app."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]
Signs = NDArray[np.int8]

EPSILON = float(np.finfo(np.float64).eps)

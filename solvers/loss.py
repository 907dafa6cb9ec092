"""The loss of one residual, as every kernel sees it."""

import math
from typing import NamedTuple

from solvers.arrays import Floats
from solvers.compiling import kernel

POWER, ARCTAN, SQRT, LOG, EXP = range(5)
RHO_CODES = {None: POWER, "arctan": ARCTAN, "sqrt": SQRT, "log": LOG, "exp": EXP}


class Loss(NamedTuple):
    """c(r)|r|^p when `rho` is POWER, and otherwise ρ(|r| / scale)."""

    p: float
    tau: float
    rho: int
    scale: float


@kernel(inline=True, inner=True)
def power(size: float, p: float) -> float:
    """size^p, without the cost of `pow` for the common powers."""
    if p == 1.0:
        return size
    return size * size if p == 2.0 else size**p


@kernel(inline=True, inner=True)
def loss_of(residual: float, loss: Loss) -> float:
    if loss.rho == POWER:
        return 2.0 * (loss.tau if residual >= 0.0 else 1.0 - loss.tau) * power(abs(residual), loss.p)
    size = abs(residual) / loss.scale
    if loss.rho == ARCTAN:
        return math.atan(size)
    if loss.rho == SQRT:
        return math.sqrt(size)
    return math.log1p(size) if loss.rho == LOG else -math.expm1(-size)


@kernel(reorder=True)
def total_loss(residuals: Floats, weights: Floats, loss: Loss) -> float:
    total = 0.0
    for i in range(residuals.size):
        total += weights[i] * loss_of(residuals[i], loss)
    return total

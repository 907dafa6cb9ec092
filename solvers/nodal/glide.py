"""A quick approach to the minimum, for many coefficients.

From afar the objective looks smooth, and a few conjugate-gradient steps come as near the minimum as
hundreds of moves between nodes. They only choose where the exact descent starts.
"""

from solvers.arrays import Floats
from solvers.columns import dot
from solvers.compiling import kernel
from solvers.nodal.line import cross, search_along
from solvers.nodal.walk import Walk


@kernel(allocates=False)
def glide(walk: Walk, metric: Floats, memory: Floats) -> int:
    """Take one Polak–Ribière step from a walk with an empty basis. Returns the rows crossed, or −1.

    `metric` is the inverse of the columns' Gram matrix. `memory` is 2 × m, and all zeros at first.
    """
    pull, direction, steepest = walk.pull, walk.direction, walk.scratch
    last_pull, last_steepest = memory[0], memory[1]
    for j in range(pull.size):
        steepest[j] = dot(metric[j], pull)
    before = dot(last_steepest, last_pull)
    keep = (dot(steepest, pull) - dot(steepest, last_pull)) / before if before > 0.0 else 0.0
    if keep < 0.0 or dot(steepest, pull) + keep * dot(direction, pull) <= 0.0:
        keep = 0.0
    for j in range(pull.size):
        direction[j] = steepest[j] + keep * direction[j]
        last_pull[j], last_steepest[j] = pull[j], steepest[j]
    crossed = search_along(walk, -dot(direction, pull), dot(direction, direction))
    if crossed >= 0:
        cross(walk, crossed)
    return crossed

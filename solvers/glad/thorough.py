"""Generalised LAD's default search: every node when that is cheap, and otherwise descent from many.

The objective has many local minima. So reweighting settles each start, from the LAD node and from random
ones, and the best are polished: by descent along nodal lines, and by a sweep of their area, the rows nearest
them.
"""

import math

import numpy as np

from solvers.glad.line import ConcaveProblem, SearchNode
from solvers.glad.search import NodeSearch, area_size, is_better, nearest_rows

SUBSAMPLE_ROWS = 1000  # random starts settle on a subsample of about this many rows
AREA_SHARE = 1 / 20  # of the budget, at most, for one area
# A complete search estimated at more of the budget might not finish, so descent goes first.
SURE_SHARE = 1 / 4


def search_thoroughly(
    search: NodeSearch, starts: list[SearchNode], tries: int, seed: int, *, prove: bool
) -> bool:
    """Search from `starts`, of which the LAD node is first, and from `tries` random nodes.

    The search reports each move itself. Returns whether every node was visited or ruled out, which is
    attempted only with `prove`, and if the budget allows.
    """
    settled = [search.reweight(node) for node in starts]
    work = _work_of_all(search.n, search.m) if prove else math.inf
    if work > SURE_SHARE * search.meter.left:
        settled += _from_random_nodes(search, starts[0], tries, np.random.default_rng(seed))
        settled = [_descend_from_each(search, starts[0], sorted(settled, key=_value))]
    if work > search.meter.left:
        return False
    _sweep_all(search, min(settled, key=_value))
    return True


def _descend_from_each(search: NodeSearch, lad: SearchNode, nodes: list[SearchNode]) -> SearchNode:
    """The best node that descent finds. `nodes` come best first, as the budget may end it at any time."""
    best = _polish(search, nodes[0])
    for node in nodes[1:]:
        if is_better(ended := search.descend(node), best):
            best = _polish(search, ended)
    ended = _sweep_area(search, lad, best)
    return _polish(search, ended) if is_better(ended, best) else best


def _value(node: SearchNode) -> float:
    return node.value[0]


def _work_of_all(n: int, m: int) -> int:
    """The estimated work of searching every node: each line needs visits to a few, which cost n each."""
    return math.comb(n - 1, m - 1) * (n * min(n // m + 2, 2 * n.bit_length()) + m**3 // 16)


def _sweep_all(search: NodeSearch, incumbent: SearchNode) -> None:
    search.meter.driver.report("Searching every node")
    search.sweep(
        nearest_rows(search.residuals(incumbent.point), incumbent.basis, search.n), incumbent, within=True
    )


def _from_random_nodes(
    search: NodeSearch, lad: SearchNode, tries: int, random: np.random.Generator
) -> list[SearchNode]:
    """Where reweighting leads from random nodes, some of which will hold no outlier."""
    size = SUBSAMPLE_ROWS + 20 * search.m
    if search.n <= 2 * size:
        starts = (search.start_at(random.permutation(search.n)) for _ in range(tries))
        return [search.reweight(node) for node in starts if node is not None]
    # The LAD node's rows keep the subsample's columns independent, however rare a category is.
    chosen = np.union1d(lad.basis, random.choice(search.n, size, replace=False))
    Z, y, weights, loss = search.rows
    subsample = NodeSearch(ConcaveProblem(Z[chosen], y[chosen], weights[chosen], loss), search.meter)
    # Keyed by value, so that starts which settled on the same node count once.
    ends = {node.value[0]: node for node in _from_random_nodes(subsample, lad, tries, random)}
    starts = (search.start_at(chosen[ends[value].basis]) for value in sorted(ends))
    return [search.reweight(node) for node in starts if node is not None]


def _polish(search: NodeSearch, node: SearchNode) -> SearchNode:
    """Descend, then look among the nearest rows, until neither gains."""
    while True:
        node = search.descend(node)
        moved = _sweep_area(search, node, node)
        if not is_better(moved, node):
            return node
        node = moved


def _sweep_area(search: NodeSearch, centre: SearchNode, incumbent: SearchNode) -> SearchNode:
    """Search the published 99 area round a node, or as much of it as the budget affords."""
    count = area_size(99, search.n, search.m)
    while count > search.m and math.comb(count, search.m) * search.n > AREA_SHARE * search.meter.budget:
        count -= 1
    return search.sweep(
        nearest_rows(search.residuals(centre.point), centre.basis, count), incumbent, within=True
    )

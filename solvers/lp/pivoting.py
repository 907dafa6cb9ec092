"""The pivot: keeping the inverse of the basis up to date as rows enter it.

Column k of `inverse` is dₖ, the direction of the nodal line on which slot k's row leaves. `pinned[j]` is the
only line that changes coordinate j, or −1 if there are several. A pinned coordinate costs no work, so a
lasso fit with many columns pays only for its non-zero coefficients.
"""

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel

DEPENDENT = 1e-13  # a pivot below this share of its terms is rounding error


@kernel(allocates=False, inner=True)
def clear_basis(inverse: Floats, pinned: Ints) -> None:
    """With no rows in the basis, the nodal lines are the axes."""
    for j in range(pinned.size):
        pinned[j] = j
        for k in range(pinned.size):
            inverse[j, k] = j == k


@kernel(reorder=True, allocates=False, inner=True)
def along_lines(vector: Floats, inverse: Floats, pinned: Ints, out: Floats) -> None:
    """outₖ = vector·dₖ, for each column dₖ of the inverse."""
    for k in range(out.size):
        out[k] = 0.0
    for j in range(vector.size):
        factor = vector[j]
        if pinned[j] >= 0:
            out[pinned[j]] += factor * inverse[j, pinned[j]]
        elif factor != 0.0:
            for k in range(out.size):
                out[k] += factor * inverse[j, k]


@kernel(reorder=True, allocates=False, inner=True)
def pivot(row: Floats, rates: Floats, slot: int, inverse: Floats, pinned: Ints) -> None:
    """Put a row z in a slot s: dₛ ← dₛ / (z·dₛ), then dₖ ← dₖ − (z·dₖ)dₛ. `rates` holds each z·dₖ."""
    non_zeros, axis = 0, 0
    for j in range(row.size):
        if row[j] != 0.0:
            non_zeros, axis = non_zeros + 1, j
        if inverse[j, slot] != 0.0:
            factor = inverse[j, slot] / rates[slot]
            for k in range(rates.size):
                inverse[j, k] -= factor * rates[k]
            inverse[j, slot], pinned[j] = factor, -1
    if non_zeros == 1:  # such a row, as of the penalty, pins its coordinate: only its own line moves it
        for k in range(rates.size):
            inverse[axis, k] = 0.0
        inverse[axis, slot], pinned[axis] = 1.0 / row[axis], slot


@kernel(allocates=False, inner=True)
def add_to_basis(row: Floats, basis_rows: Ints, inverse: Floats, pinned: Ints, scratch: Floats) -> int:
    """Put a row in the empty slot with the largest pivot. Returns that slot, or −1 if the row is dependent.

    Start from `clear_basis`. The caller writes the row's number in the slot.
    """
    along_lines(row, inverse, pinned, scratch)
    slot, largest = basis_rows.size - 1, 0.0
    for k in range(basis_rows.size):
        if basis_rows[k] < 0 and abs(scratch[k]) > largest:
            slot, largest = k, abs(scratch[k])
    row_size = line_size = 0.0
    for j in range(row.size):
        row_size += abs(row[j])
        line_size += abs(inverse[j, slot])
    if largest <= DEPENDENT * row_size * line_size:
        return -1
    pivot(row, scratch, slot, inverse, pinned)
    return slot

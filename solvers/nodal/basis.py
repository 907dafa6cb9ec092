"""The inverse of the basis, kept up to date as rows enter it.

`lines` and `pinned` are as in `Walk`. A pinned coordinate costs no work, so a lasso fit with many
columns pays only for its non-zero coefficients.
"""

from solvers.arrays import Floats, Ints
from solvers.compiling import kernel

DEPENDENT = 1e-13


@kernel(allocates=False, inner=True)
def clear_basis(lines: Floats, pinned: Ints) -> None:
    """With no rows in the basis, the lines are the axes."""
    for j in range(pinned.size):
        pinned[j] = j
        for k in range(pinned.size):
            lines[j, k] = j == k


@kernel(reorder=True, allocates=False, inner=True)
def along_lines(vector: Floats, lines: Floats, pinned: Ints, out: Floats) -> None:
    """outₖ = vector·lineₖ."""
    for k in range(out.size):
        out[k] = 0.0
    for j in range(vector.size):
        factor = vector[j]
        if pinned[j] >= 0:
            out[pinned[j]] += factor * lines[j, pinned[j]]
        elif factor != 0.0:
            for k in range(out.size):
                out[k] += factor * lines[j, k]


@kernel(reorder=True, allocates=False, inner=True)
def pivot(row: Floats, rates: Floats, slot: int, lines: Floats, pinned: Ints) -> None:
    """Put a row in a slot. `rates` is `along_lines` of the row; the other lines turn to lie in its plane."""
    non_zeros, axis = 0, 0
    for j in range(row.size):
        if row[j] != 0.0:
            non_zeros, axis = non_zeros + 1, j
        if lines[j, slot] != 0.0:
            factor = lines[j, slot] / rates[slot]
            for k in range(rates.size):
                lines[j, k] -= factor * rates[k]
            lines[j, slot], pinned[j] = factor, -1
    if non_zeros == 1:
        for k in range(rates.size):
            lines[axis, k] = 0.0
        lines[axis, slot], pinned[axis] = 1.0 / row[axis], slot


@kernel(allocates=False, inner=True)
def install(row: Floats, basis: Ints, lines: Floats, pinned: Ints, scratch: Floats) -> int:
    """Pivot a row into the best negative slot of `basis` and return it, or −1 if the row is dependent.

    Start from `clear_basis`. The caller writes the row's number in the slot.
    """
    along_lines(row, lines, pinned, scratch)
    slot, largest = basis.size - 1, 0.0
    for k in range(basis.size):
        if basis[k] < 0 and abs(scratch[k]) > largest:
            slot, largest = k, abs(scratch[k])
    row_size = line_size = 0.0
    for j in range(row.size):
        row_size += abs(row[j])
        line_size += abs(lines[j, slot])
    if largest <= DEPENDENT * row_size * line_size:
        return -1
    pivot(row, scratch, slot, lines, pinned)
    return slot

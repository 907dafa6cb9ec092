"""Distinct names for the columns."""

from collections.abc import Sequence

import numpy as np

from ralg_gui.tables.cells import Block, Row, cleaned, spelled


def column_names(header: Row | None, blocks: Sequence[Block] = (), width: int = 0) -> dict[int, str]:
    """By position. Given `blocks`, the columns with neither a name nor a cell are left out."""
    width = len(blocks[0].columns) if blocks else width
    given = (
        [" ".join(name.split()) for name in cleaned(list(map(spelled, header.cells)))]
        if header
        else [""] * width
    )
    kept = [at for at in range(width) if given[at] or not blocks or _has_cells(blocks, at)]
    taken, names = set(given), {}
    used: set[str] = set()
    for count, at in enumerate(kept, 1):
        name = stem = given[at] or f"column {count}"
        copy = 1
        while name in used or (name != given[at] and name in taken):
            copy += 1
            name = f"{stem} ({copy})"
        used.add(name)
        names[at] = name
    return names


def _has_cells(blocks: Sequence[Block], at: int) -> bool:
    return any(
        any(block.columns[at].texts) or not np.isnan(block.columns[at].numbers).all() for block in blocks
    )

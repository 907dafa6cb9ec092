"""Distinct names for the columns."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ralg_gui.tables.cells import Block, Row, cleaned, spelled


def header_names(header: Row | None, width: int) -> list[str]:
    """As the file has them, on one line; empty where it has none."""
    if header is None:
        return [""] * width
    return [" ".join(name.split()) for name in cleaned(list(map(spelled, header.cells)))]


def column_names(header: Row | None, blocks: Sequence[Block]) -> dict[int, str]:
    """By position, without the columns that have neither a name nor a cell."""
    given = header_names(header, len(blocks[0].columns))
    kept = [at for at, name in enumerate(given) if name or _has_cells(blocks, at)]
    taken, names = set(given), {}
    copies: Counter[str] = Counter()
    for count, at in enumerate(kept, 1):
        name = stem = given[at] or f"column {count}"
        is_first = given[at] and not copies[stem]
        copies[stem] = copies[stem] or 1
        while not is_first and name in taken:
            copies[stem] += 1
            name = f"{stem} ({copies[stem]})"
        taken.add(name)
        names[at] = name
    return names


def _has_cells(blocks: Sequence[Block], at: int) -> bool:
    pieces = (block.columns[at] for block in blocks)
    return any(any(cells.texts) or not np.isnan(cells.numbers).all() for cells in pieces)

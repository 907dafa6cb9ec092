"""Lines of text to rows of cells, and which separator a text uses.

`splitter_for` looks at a sample of the lines, and returns a `Delimited` or an `Aligned`. Where several
readings are possible, the best leaves most characters in cells that read as numbers or dates.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from ralg_gui.tables.bulk import SPACES
from ralg_gui.tables.cells import Look, Row, cleaned, looks_of, spelled
from ralg_gui.tables.errors import AmbiguousFile, TableError, quoted
from ralg_gui.tables.numerals import read_numerals
from ralg_gui.tables.options import SEPARATORS

# Two ways to cut aligned text: "New York  12" is three words, or two phrases. Quoted text is one cell.
_WORD = re.compile(r'"[^"]*"(?![^ \t])|[^ \t]+')
_PHRASE = re.compile(r'"[^"]*"(?![^ \t])|[^ \t]+(?: [^ \t]+)*')  # ends at a tab or two spaces
# "# text" and "#----" are comments. "#12" and "#N/A" are data.
_COMMENT = re.compile(r"\s*#+(\s|$|[-=*])")
_PLAIN_NUMBER = r"[-+]?(0|[1-9]\d*)(\.\d+)?"
_LIST_OF_NUMBERS = re.compile(f"{_PLAIN_NUMBER}(,{_PLAIN_NUMBER})+")


class Delimited:
    """Cells between separators, quoted where they hold one or a line break."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.pandas_separator: str | None = SEPARATORS[name]

    def split(self, lines: Sequence[str], first: int) -> tuple[list[Row], Sequence[str]]:
        """The rows, numbered from `first`, and the last lines if they end inside a quoted cell."""
        reader = self._reader(chain(lines, ["\n"]))  # only an open quote swallows the extra line
        rows, done = [], 0
        try:
            for cells in reader:
                if reader.line_num > len(lines):
                    break
                if reader.line_num > done + 1:  # being strict tells a line break from a stray quote
                    next(self._reader(lines[done : reader.line_num], strict=True))
                rows.append(Row(first + done, list(map(str.strip, cells))))
                done = reader.line_num
        except csv.Error:
            raise unclosed_quote(first + done, lines[done]) from None
        return rows, lines[done:]

    def _reader(self, lines: Iterable[str], strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=SEPARATORS[self.name], skipinitialspace=True, strict=strict)


class Aligned:
    """Cells between runs of spaces. Where the columns line up, a cell may be empty or hold single spaces."""

    name = "spaces"

    def __init__(self, sample: Sequence[str]) -> None:
        sample = _without_comments(sample)
        # Whether a cell ends at any space or only at two: take the cut that gives the more regular table.
        self._pattern = max((_PHRASE, _WORD), key=lambda pattern: _regularity(pattern, sample))
        name, *cells = [line.strip() for line in sample if line.strip()] or [""]
        # "weight" over "15 kg" and "12 kg" is one column, though each cell has two words.
        if " " not in name and read_numerals(cleaned(cells)).worded.all():
            self._pattern = _PHRASE
        # The number of columns is the commonest number of cells in a line.
        found = [[match.span() for match in self._pattern.finditer(line.rstrip())] for line in sample]
        self._width = _commonest([len(spans) for spans in found if spans])
        # From which character to which each column reaches. Empty if the columns do not line up.
        full = np.array([spans for spans in found if spans and len(spans) == self._width][-100:])
        # `full` is lines × columns × (start, stop). The swap puts the columns first, to take each in turn.
        self._spans = [(int(each[:, 0].min()), int(each[:, 1].max())) for each in full.swapaxes(0, -2)]
        if any(left[1] >= right[0] for left, right in pairwise(self._spans)):
            self._spans = []
        single_words = _commonest([len(line.split()) for line in sample if line.strip()]) == self._width
        # The rows count as numbered if the last five begin with distinct whole numbers.
        firsts = [line.split()[0] for line in sample if line.strip()][-5:]
        self._is_numbered = all(map(str.isdecimal, firsts)) and len(set(firsts)) == len(firsts)
        # pandas cuts at every space, which would break "New York". None keeps the text away from pandas.
        self.pandas_separator = SPACES if single_words else None

    def split(self, lines: Sequence[str], first: int) -> tuple[list[Row], Sequence[str]]:
        rows = [
            self._comment(number, line.rstrip())
            if _COMMENT.match(line)
            else Row(number, self._cells(line.rstrip()))
            for number, line in enumerate(lines, first)
        ]
        return rows, ()

    def _comment(self, number: int, line: str) -> Row:
        """The row for a line that begins with #. It may be the header, so it is cut into names if it fits."""
        before, _, text = line.partition("#")
        if not text.strip(" #-=*"):  # only decoration, such as "# -----"
            return Row(number, [], comment=True)
        names, placed = self._cells(text), self._placed(f"{before} {text}", to_nearest=True) or []
        if len(names) > 1 and sum(map(bool, names)) == 1:  # a short line, over one column by chance
            names = _WORD.findall(text)
        # "# x y" has a name for each column, close behind the #. Their order counts, and not their place.
        is_flush = len(names) == self._width and not text.startswith("   ")
        # Otherwise, names that stand over several columns go by place. They are `upper`, since the next line
        # may complete them. A line such as "# Contact:  nobody" is a remark, wherever its words stand.
        if sum(map(bool, placed)) > 1 and not is_flush and not names[0].endswith(":"):
            return Row(number, placed, comment=True, upper=True)
        if len(names) != self._width and self._is_numbered:
            names = self._cells(line)  # in "# age pay" over "1 25 30", the # names the rows' numbers
        # A line that still has no name for each column is prose, and stays whole.
        return Row(number, names if len(names) == self._width else [line], comment=True)

    def _cells(self, line: str) -> list[str]:
        """A line's cells, unquoted. If their count is wrong, try them by place, and then as single words."""
        cells = self._pattern.findall(line)
        if cells and len(cells) != self._width:
            words = _WORD.findall(line)
            cells = self._placed(line) or (words if len(words) == self._width else cells)
        return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]

    def _placed(self, line: str, to_nearest: bool = False) -> list[str] | None:
        """A cell for each column: the phrase that stands in it, or "". None if the phrases do not fit so.

        With `to_nearest`, a phrase outside all columns goes to the nearest, and the first in a column wins.
        """
        cells = [""] * len(self._spans)
        for match in _PHRASE.finditer(line):
            under = [
                at
                for at, (start, stop) in enumerate(self._spans)
                if start < match.end() and match.start() < stop
            ]
            if to_nearest and self._spans and not under:
                gaps = [max(start - match.end(), match.start() - stop) for start, stop in self._spans]
                under = [gaps.index(min(gaps))]
            if len(under) != 1 or (cells[under[0]] and not to_nearest):
                return None
            cells[under[0]] = cells[under[0]] or match[0]
        return cells


Splitter = Delimited | Aligned


def unclosed_quote(number: int, line: str) -> TableError:
    return TableError(
        f"Row {number} ({quoted(line)}) has a quotation mark that is never closed, or a cell of over "
        f"{csv.field_size_limit():,} characters. Correct that row."
    )


def splitter_for(sample: Sequence[str], separator: str | None) -> Splitter:
    separator = separator or _find_separator(sample)
    return Aligned(sample) if separator == "spaces" else Delimited(separator)


def refuse_doubtful_commas(data: Sequence[Row]) -> None:
    """Ask about lines such as 12,34, which are one column under its name, or two columns under a title."""
    lines = [spelled(row.cells[0]) for row in data if len(row.cells) == 1]
    numeric = [line for line, look in zip(lines, looks_of(lines), strict=True) if look == Look.NUMBER]
    if 2 * len(numeric) > len(data) and all(map(_LIST_OF_NUMBERS.fullmatch, numeric)):
        raise AmbiguousFile(
            f"It is not clear whether {data[0].named} is one number or several. "
            "Choose the separator: comma for several, or spaces for one.",
            "separator",
            ("comma", "spaces"),
        )


def _find_separator(sample: Sequence[str]) -> str:
    """Of the separators in a good share of the lines, the one that leaves most characters in values."""
    lines = [line for line in _without_comments(sample) if line.strip()]
    counts = {
        name: sum(SEPARATORS[name] in line for line in lines) for name in ("tab", "semicolon", "bar", "comma")
    }
    # A candidate is in at least a sixth of the lines, since the rest may be titles and notes. It is also in
    # at least two thirds as many lines as the commonest, which rules out one that only a few cells hold.
    common = [
        name for name, count in counts.items() if 3 * count >= max(len(lines) / 2, 2 * max(counts.values()))
    ]
    if "comma" in common and _commas_are_in_numbers(lines):
        common.remove("comma")
    if not common:
        return "spaces"
    if common == ["tab"] and _tabs_only_align(lines):
        return "spaces"
    return (
        common[0] if len(common) == 1 else max(common, key=lambda name: _value_characters_under(name, lines))
    )


def _without_comments(lines: Sequence[str]) -> Sequence[str]:
    others = [line for line in lines if not _COMMENT.match(line)]
    return others if any(map(str.strip, others)) else lines


def _value_characters_under(separator: str, lines: Sequence[str]) -> int:
    cells = [cell.strip().strip('"') for line in lines[-100:] for cell in line.split(SEPARATORS[separator])]
    return _value_characters(cells)


def _commas_are_in_numbers(lines: Sequence[str]) -> bool:
    """Whether the commas are decimal marks, as in aligned text or in one column under its name."""
    words = [line.split() for line in lines]
    # A comma that ends a word, as in "1, 2", is no decimal mark, so the last character is left out.
    with_comma = [[word for word in line if "," in word[:-1]] for line in words]
    if not any(with_comma) or np.any(looks_of([*chain(*with_comma)]) != Look.NUMBER):
        return False
    first = next(at for at, line in enumerate(with_comma) if line)
    under_name = first > 0 and "," not in lines[first - 1]
    # Either "8,7" stands under a line with no comma, such as "wage", or the usual line has several words with
    # digits, as "1,5  10" does. "Plot 12,5" under "name,y" is neither, so its comma separates cells.
    return under_name or _commonest([sum(any(map(str.isdigit, word)) for word in line) for line in words]) > 1


def _tabs_only_align(lines: Sequence[str]) -> bool:
    """Whether tabs were typed to line the cells up: the rows differ in tabs, but not in filled cells."""
    rows = [line.strip().split("\t") for line in lines if "\t" in line.strip()]
    filled = {sum(bool(cell.strip()) for cell in row) for row in rows}
    return (
        len(filled) == 1
        and len({line.count("\t") for line in lines if "\t" in line.strip()}) > 1
        and any("" in row for row in rows)
    )


def _regularity(pattern: re.Pattern[str], lines: Sequence[str]) -> tuple[bool, int, int]:
    """A score for a cut: whether it gives columns with values; rows of usual length; characters in values."""
    rows = [pattern.findall(line.rstrip()) for line in lines if line.strip()]
    width = _commonest([len(row) for row in rows])
    values = _value_characters(list(chain(*rows[-100:])))
    return width > 1 and values > 0, sum(len(row) == width for row in rows), values


def _value_characters(cells: Sequence[str]) -> int:
    """How many characters are in cells that read as numbers or dates. A wrong cut leaves fewer."""
    is_value = np.isin(looks_of(cells), (Look.NUMBER, Look.DATE))
    return sum(len(cell) for cell, counts in zip(cells, is_value, strict=True) if counts)


def _commonest(widths: Sequence[int]) -> int:
    counts = Counter(widths)
    return max(counts, key=lambda width: (counts[width], width), default=0)

"""A grid as Markdown, or as the HTML of the clipboard."""

import re
from collections.abc import Iterable, Iterator
from html import escape

from ralg_gui.export.cells import digits, guarded, is_text, text_rows
from solvers.driver import Driver
from solvers.grid import Grid

_LINE_END = re.compile(r"\r\n?|\n")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>|&~$^#]|^[-+=]")
# For Excel and for LibreOffice, which would otherwise compute =1+1 and turn 1-2 into a date.
_AS_TEXT = r"""style='mso-number-format:"\@"; white-space:pre-wrap' sdnum='1033;0;@'"""


def markdown_text(grid: Grid, driver: Driver, *, as_shown: bool = False) -> Iterator[str]:
    yield _markdown_row(map(_markdown, grid.header))
    yield _markdown_row([":--" if is_text(cells) else "--:" for cells in grid.columns])
    yield from map(_markdown_row, text_rows(grid, driver, _markdown, lambda value: digits(value, as_shown)))
    for note in grid.notes:
        yield f"\n{_markdown(note)}\n"


def html_text(grid: Grid, driver: Driver, *, as_shown: bool = False) -> Iterator[str]:
    def number(value: float) -> str:
        return f'<td align="right">{digits(value, as_shown)}</td>'

    rows = text_rows(grid, driver, lambda text: f"<td {_AS_TEXT}>{_html(text)}</td>", number, "<td></td>")
    header = "".join(
        f'<th align="{"left" if is_text(cells) else "right"}" {_AS_TEXT}>{_html(name)}</th>'
        for name, cells in zip(grid.header, grid.columns, strict=True)
    )
    yield '<html><head><meta charset="utf-8"></head><body>'
    yield f'<table border="1" cellspacing="0" cellpadding="4"><tr>{header}</tr>\n'
    yield from (f"<tr>{''.join(row)}</tr>\n" for row in rows)
    yield "".join(["</table>", *(f"<p>{_html(note)}</p>" for note in grid.notes), "</body></html>"])


def _markdown_row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _markdown(text: str) -> str:
    return _LINE_END.sub("<br>", _MARKDOWN_SIGNS.sub(r"\\\g<0>", text))


def _html(text: str) -> str:
    return guarded(escape(text), "&nbsp;")

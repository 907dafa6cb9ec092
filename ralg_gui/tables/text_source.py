"""A text as rows and blocks, by two parsers: pandas for what is regular, and a line splitter for the rest.

The first and last lines, where titles and notes are, become rows. pandas parses what lies between them in
chunks, on several threads, and a chunk that it cannot take whole becomes rows too. A file of nothing but
numbers is handed to pandas by its path, which saves copying the chunks: they take up to 1.4 times as long.
"""

import re
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ralg_gui.tables.bulk import Parsed, parse_chunk, parse_clean_file
from ralg_gui.tables.cells import Block, Row
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.header import header_under_preamble
from ralg_gui.tables.options import SEPARATORS, ImportOptions
from ralg_gui.tables.plan import Plan
from ralg_gui.tables.separators import splitter_for, unclosed_quote
from ralg_gui.tables.text import Span, TextFile
from solvers.driver import THREADS, Driver

HEAD_BYTES = 1 << 14
HEAD_LINES = 10  # at least, below the header
MOST_HEAD_LINES = 100_000
TAIL_LINES = 10
CHUNK_BYTES = 1 << 22  # large, since pandas spends time on each column of each chunk
CHUNK_BYTES_PER_COLUMN = 1 << 13
CHUNK_LINES = 60_000  # few enough that a column of text holds the GIL only briefly
ROWS_AT_ONCE_BYTES = 1 << 17  # likewise
ONE_GO_BYTES = 400_000_000  # the limit on a file that pandas reads in one call, which Cancel cannot end
LEAST_BULK_BYTES = 1 << 18  # less is read sooner than pandas is imported


# A first line such as "sep=;", which tells Excel the separator.
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)


class TextSource:
    sheets: tuple[str, ...] = ()
    hidden_rows: Sequence[int] = ()
    hidden_columns: Sequence[int] = ()

    def __init__(self, stream: BinaryIO, options: ImportOptions, driver: Driver, path: Path | None) -> None:
        """With the stream's `path`, a clean file is read in one go."""
        self._path = path
        self._text, self._driver = TextFile(stream, options.encoding), driver
        self._position = self._text.start
        lines = self._head_lines((options.header_row or 0) + HEAD_LINES)
        separator = options.separator
        if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
            lines[0] = "\n"
            separator = separator or {sign: name for name, sign in SEPARATORS.items()}.get(declared[1])
        if options.header_row is None and separator in (None, "spaces"):
            options = replace(options, header_row=header_under_preamble(lines))
        below_titles = lines[max((options.header_row or 0) - 1, 0) :]
        self._splitter = splitter_for(below_titles if any(map(str.strip, below_titles)) else lines, separator)
        self.options = replace(
            options, sheet=None, encoding=self._text.encoding, separator=self._splitter.name
        )

        self._line_length = max(self._position // len(lines), len(lines[-1]))
        self._next_line = 1
        self._unfinished: Sequence[str] = ()  # lines that end inside a quoted cell
        self.head = self._rows(lines)
        if self.fraction_read == 1:
            self._refuse_unfinished()

    @property
    def fraction_read(self) -> float:
        return self._position / self._text.size

    def rest(self, plan: Plan) -> Generator[list[Row] | Block]:
        """What follows the head. Any notes at the end come as rows."""
        tail = self._text.size - max(HEAD_BYTES, TAIL_LINES * self._line_length)
        if tail - self._position > LEAST_BULK_BYTES and (separator := self._splitter.pandas_separator):
            tail = self._text.next_line(tail)
            yield from self._in_one_go(tail, separator, plan)
            yield from self._in_bulk(tail, separator, plan)
        yield from self._as_rows(self._text.size)
        self._refuse_unfinished()

    def _head_lines(self, count: int) -> list[str]:
        """At least `count` lines, and enough that are neither empty nor comments."""
        lines: list[str] = []
        filled = 0
        for span in self._text.spans(self._position, self._text.size, HEAD_BYTES):
            self._driver.check()
            more = self._text.lines(span, len(lines) + 1)
            filled += sum(not (line.isspace() or line.startswith("# ")) for line in more)
            lines += more
            self._position = span[1]
            if len(lines) >= count and filled >= HEAD_LINES:
                break
            if len(lines) > MOST_HEAD_LINES:
                raise TableError(f"No table starts in the first {MOST_HEAD_LINES:,} lines.")
        if not any(map(str.strip, lines)):
            raise TableError("There is no table to read: the text is empty.")
        return lines

    def _in_one_go(self, tail: int, separator: str, plan: Plan) -> Iterator[Block]:
        """Yield all the rest as one block if it is full rows of numbers, or else nothing.

        Its two ends are tried first, so that a file with gaps or notes there is not parsed in vain.
        """
        size, lines_read = self._text.size, self._next_line - 1
        if self._path is None or self._text.encoding != "utf-8" or not CHUNK_BYTES < size < ONE_GO_BYTES:
            return
        regular = [row for row in self.head if len(row.cells) == plan.width == len(plan.numeric)]
        if plan.grouping or len(regular) < lines_read:
            return
        for span in ((self._position, self._text.next_line(self._position + HEAD_BYTES)), (tail, size)):
            parsed = self._parse(span, separator, plan)
            if parsed is None or not parsed[0].is_full_of_numbers or len(parsed[0].row_numbers) < parsed[1]:
                return
        with self._driver.thread_pool() as pool:
            parsing = pool.submit(parse_clean_file, self._path.absolute(), lines_read, separator, plan)
            if parsed := self._driver.wait_for(parsing):
                yield self._placed(*parsed, size)

    def _in_bulk(self, stop: int, separator: str, plan: Plan) -> Iterator[list[Row] | Block]:
        """Yield the text up to byte `stop`, in order, while threads parse a few chunks ahead."""
        size = min(max(CHUNK_BYTES, CHUNK_BYTES_PER_COLUMN * plan.width), CHUNK_LINES * self._line_length)
        ahead: deque[tuple[int, Future[Parsed]]] = deque()
        with self._driver.thread_pool() as pool:
            for span in self._text.spans(self._position, stop, size):
                ahead.append((span[1], pool.submit(self._parse, span, separator, plan)))
                if len(ahead) > 2 * THREADS:
                    yield from self._parts(*ahead.popleft())
            while ahead:
                yield from self._parts(*ahead.popleft())

    def _parse(self, span: Span, separator: str, plan: Plan) -> Parsed:
        try:
            return parse_chunk(self._text.utf8(span), separator, plan)
        except UnicodeError:  # reading it as rows names the place
            return None

    def _parts(self, stop: int, parsing: Future[Parsed]) -> Iterator[list[Row] | Block]:
        """Yield a chunk as pandas' block, or as rows if pandas failed or the chunk starts inside quotes."""
        if not self._unfinished and (parsed := self._driver.wait_for(parsing)):
            yield self._placed(*parsed, stop)
        else:
            yield from self._as_rows(stop)

    def _placed(self, block: Block, line_count: int, stop: int) -> Block:
        """The block with its rows numbered as in the file. The reading position moves on to byte `stop`."""
        first, self._position = self._next_line, stop
        self._next_line += line_count
        return Block(block.row_numbers + first, block.columns, [row + first for row in block.short])

    def _as_rows(self, stop: int) -> Iterator[list[Row]]:
        for span in self._text.spans(self._position, stop, ROWS_AT_ONCE_BYTES):
            self._driver.check()
            self._position = span[1]
            yield self._rows(self._text.lines(span, self._next_line))

    def _rows(self, lines: list[str]) -> list[Row]:
        first = self._next_line - len(self._unfinished)
        self._next_line += len(lines)
        rows, self._unfinished = self._splitter.split([*self._unfinished, *lines], first)
        return rows

    def _refuse_unfinished(self) -> None:
        if self._unfinished:
            raise unclosed_quote(self._next_line - len(self._unfinished), self._unfinished[0])

"""A text as rows and blocks.

The first and last lines, where titles and notes are, become rows. pandas parses the chunks between
them on several threads. A chunk that it cannot take line for line becomes rows too.
"""

import codecs
import io
import re
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import replace
from typing import BinaryIO

from ralg_gui.tables.bulk import parse_chunk
from ralg_gui.tables.cells import Block, Row
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.options import SEPARATORS, ImportOptions
from ralg_gui.tables.plan import Plan
from ralg_gui.tables.separators import splitter_for, unclosed_quote
from ralg_gui.tables.text import SAMPLE_BYTES, Chunks, find_encoding, refuse_other_formats
from ralg_gui.tables.threads import THREADS, result_of, thread_pool
from solvers.driver import Driver

HEAD_BYTES = 1 << 14
HEAD_LINES = 20  # at least, below the header
MOST_HEAD_LINES = 100_000
TAIL_LINES = 20
CHUNK_BYTES = 1 << 23  # large, since pandas spends time on each column of each chunk
CHUNK_BYTES_PER_COLUMN = 1 << 13
CHUNK_LINES = 60_000  # few enough that a column of text holds the GIL only briefly
ROWS_AT_ONCE_BYTES = 1 << 17  # likewise

Parsing = Future[tuple[Block, int] | None]

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


class TextSource:
    sheets: tuple[str, ...] = ()

    def __init__(self, stream: BinaryIO, options: ImportOptions, driver: Driver) -> None:
        self._stream, self._driver = stream, driver
        self._size = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        sample = stream.read(SAMPLE_BYTES)
        refuse_other_formats(sample)
        encoding = options.encoding or find_encoding(sample)
        stream.seek(len(codecs.BOM_UTF8) if sample.startswith(codecs.BOM_UTF8) else 0)
        self._chunks = Chunks(stream, encoding)

        lines = self._head_lines((options.header_row or 0) + HEAD_LINES)
        separator = options.separator
        if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
            lines[0] = "\n"
            separator = separator or {sign: name for name, sign in SEPARATORS.items()}.get(declared[1])
        below_titles = lines[max((options.header_row or 0) - 1, 0) :]
        self._splitter = splitter_for(below_titles if any(map(str.strip, below_titles)) else lines, separator)
        self.options = replace(options, sheet=None, encoding=encoding, separator=self._splitter.name)

        self._line_length = sum(map(len, lines[-HEAD_LINES:])) // HEAD_LINES + 1
        self._next_line = 1
        self._unfinished: Sequence[str] = ()  # lines that end inside a quoted cell
        self.head = self._rows(lines)
        if self.fraction_read == 1 and len(self._unfinished) > len(lines) / 2:
            self._refuse_unfinished()

    @property
    def fraction_read(self) -> float:
        return self._stream.tell() / self._size

    def rest(self, plan: Plan) -> Generator[list[Row] | Block]:
        """What follows the head. It ends with rows."""
        size = min(max(CHUNK_BYTES, CHUNK_BYTES_PER_COLUMN * plan.width), CHUNK_LINES * self._line_length)
        ahead: deque[tuple[bytes, Parsing | None]] = deque()
        with thread_pool(self._driver) as pool:
            for chunk, in_bulk in self._chunks_and_tail(size):
                separator = self._splitter.pandas_separator if in_bulk else None
                ahead.append((chunk, pool.submit(parse_chunk, chunk, separator, plan) if separator else None))
                if len(ahead) > THREADS + 1:
                    yield from self._parts(*ahead.popleft())
            while ahead:
                yield from self._parts(*ahead.popleft())
        self._refuse_unfinished()

    def _head_lines(self, count: int) -> list[str]:
        """At least `count` lines, and enough that are neither empty nor comments."""
        lines: list[str] = []
        filled = 0
        while (len(lines) < count or filled < HEAD_LINES) and (chunk := self._chunks.read(HEAD_BYTES)):
            self._driver.check()
            more = self._chunks.lines(chunk, len(lines) + 1)
            filled += sum(not (line.isspace() or line.startswith("# ")) for line in more)
            lines += more
            if len(lines) > MOST_HEAD_LINES:
                raise TableError(f"No table starts in the first {MOST_HEAD_LINES:,} lines.")
        if not any(map(str.strip, lines)):
            raise TableError("There is no table to read: the text is empty.")
        return lines

    def _chunks_and_tail(self, size: int) -> Iterator[tuple[bytes, bool]]:
        """Each chunk, and whether it is for pandas: the last lines are not, nor is a small file."""
        chunk = self._chunks.read(size)
        in_bulk = len(chunk) > 2 * ROWS_AT_ONCE_BYTES
        for following in self._chunks.remaining(size):
            if following.count(b"\n", 0, ROWS_AT_ONCE_BYTES) > TAIL_LINES or len(following) > size / 8:
                yield chunk, True
                chunk, in_bulk = following, True
            else:
                chunk += following
        body = chunk.rsplit(b"\n", TAIL_LINES + 1)[0]
        if in_bulk and len(body) < len(chunk):
            yield chunk[: len(body) + 1], True
            chunk = chunk[len(body) + 1 :]
        yield chunk, False

    def _parts(self, chunk: bytes, parsing: Parsing | None) -> Iterator[list[Row] | Block]:
        if parsing and not self._unfinished and (parsed := result_of(parsing, self._driver)):
            block, line_count = parsed
            first, self._next_line = self._next_line, self._next_line + line_count
            yield Block(block.row_numbers + first, block.columns, [row + first for row in block.short])
            return
        pieces = Chunks(io.BytesIO(chunk), "utf-8")
        for piece in pieces.remaining(ROWS_AT_ONCE_BYTES):
            yield self._rows(pieces.lines(piece, self._next_line))

    def _rows(self, lines: list[str]) -> list[Row]:
        first = self._next_line - len(self._unfinished)
        self._next_line += len(lines)
        rows, self._unfinished = self._splitter.split([*self._unfinished, *lines], first)
        return rows

    def _refuse_unfinished(self) -> None:
        if self._unfinished:
            raise unclosed_quote(self._next_line - len(self._unfinished), self._unfinished[0])

"""A file of any encoding as spans of whole lines, which any thread may read."""

import codecs
import io
import re
import threading
from collections.abc import Iterator
from typing import BinaryIO

lazy import chardet

from ralg_gui.tables.errors import MAX_LINE_BYTES, AmbiguousFile, TableError
from ralg_gui.tables.options import ENCODINGS

SAMPLE_BYTES = 200_000

Span = tuple[int, int]  # from one byte up to another

_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252")
_WAY_OUT = "Save the table as CSV or xlsx."


class TextFile:
    def __init__(self, stream: BinaryIO, encoding: str | None) -> None:
        self._stream = stream
        self._lock = threading.Lock()
        self.size = stream.seek(0, io.SEEK_END)
        self.size = self._end_of_text()
        sample = self._bytes(0, SAMPLE_BYTES)
        self.encoding = self._codec = encoding or _find_encoding(sample)
        if self.encoding == "utf-16":  # only the first span has the mark
            self._codec = "utf-16-be" if sample.startswith(codecs.BOM_UTF16_BE) else "utf-16-le"
        marks = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
        self.start = next((len(mark) for mark in marks if sample.startswith(mark)), 0)
        cr, lf = "\r".encode(self._codec), "\n".encode(self._codec)
        self._line_end = re.compile(b"|".join((cr + lf, cr, lf)))
        self._unit = len(lf)  # bytes of a character: 2 in UTF-16
        self.size += self.size % self._unit  # UTF-16's last letter may end in a zero

    def next_line(self, offset: int) -> int:
        """Where the first line after this byte starts."""
        offset -= offset % self._unit
        # Most lines are short, so read a little first, and more only if it holds no line end.
        for size in (1 << 12, 1 << 17, MAX_LINE_BYTES):
            window = self._bytes(offset, offset + size)
            for end in self._line_end.finditer(window):
                if end.start() % self._unit == 0 and end.end() < size:  # a last CR may be half of a CRLF
                    return offset + end.end()
            if len(window) < size:
                return self.size
        raise TableError(f"A line is longer than the limit of {MAX_LINE_BYTES:,} bytes. {_WAY_OUT}")

    def spans(self, start: int, stop: int, size: int) -> Iterator[Span]:
        """Cut the bytes from `start` to `stop` at line ends, into spans of about `size` bytes."""
        while start < stop:
            end = stop if start + size >= stop else min(self.next_line(start + size), stop)
            yield start, end
            start = end

    def utf8(self, span: Span) -> bytes:
        raw = self._bytes(*span)
        return raw if self._codec == "utf-8" else raw.decode(self._codec).encode()

    def lines(self, span: Span, first: int) -> list[str]:
        """The span's lines. `first` is the number of the first one, for an error's message."""
        raw = self._bytes(*span)
        try:
            return io.StringIO(raw.decode(self._codec), newline=None).readlines()
        except UnicodeDecodeError as error:
            row = first + raw[: error.start].decode(self._codec).count("\n")
            raise AmbiguousFile(
                f"Row {row} is not text in the encoding {self.encoding} (byte {raw[error.start]:#04x}). "
                "Choose the encoding.",
                "encoding",
                [name for name in ENCODINGS if name != self.encoding],
            ) from None

    def _end_of_text(self) -> int:
        """The size without the zeros with which loggers and old transfers pad a file."""
        end = self.size
        while end and not (last := self._bytes(max(end - SAMPLE_BYTES, 0), end).rstrip(b"\0")):
            end = max(end - SAMPLE_BYTES, 0)
        return max(end - SAMPLE_BYTES, 0) + len(last) if end else 0

    def _bytes(self, start: int, stop: int) -> bytes:
        with self._lock:
            self._stream.seek(start)
            return self._stream.read(max(min(stop, self.size) - start, 0))


def _find_encoding(sample: bytes) -> str:
    name = chardet.detect(sample, include_encodings=_DETECTED, compat_names=False)["encoding"]
    if name is None:
        raise TableError(f"The file is neither text nor a workbook, nor of another known format. {_WAY_OUT}")
    return "utf-8" if name in ("ascii", "utf-8-sig") else name

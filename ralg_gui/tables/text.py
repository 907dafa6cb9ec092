"""Bytes of any encoding to chunks of whole lines in UTF-8."""

import codecs
import re
from collections.abc import Iterator
from typing import BinaryIO

from ralg_gui.tables.errors import AmbiguousFile, TableError
from ralg_gui.tables.limits import MAX_LINE_BYTES
from ralg_gui.tables.options import ENCODINGS

SAMPLE_BYTES = 200_000

_DETECTED = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp1252")
_OTHER_FORMATS = {
    "a PDF document": rb"%PDF-",
    "JSON": rb'\{\s*["}]|\[\s*[\[{"]|\[[-\d\s.,]*\]\s*\Z',
    "a web page or XML": rb"(?i)<(\?xml|!doctype|html|table|meta|head)\b",
    "an RTF document": rb"\{\\rtf",
}
WAY_OUT = "Save the table as CSV or xlsx."


def find_encoding(sample: bytes) -> str:
    import chardet

    name = chardet.detect(sample, include_encodings=_DETECTED, compat_names=False)["encoding"]
    if name is None:
        raise TableError(f"The file is neither text nor a workbook. {WAY_OUT}")
    return "utf-8" if name in ("ascii", "utf-8-sig") else name


def refuse_other_formats(start: bytes) -> None:
    for name, signature in _OTHER_FORMATS.items():
        if re.match(signature, start.removeprefix(codecs.BOM_UTF8).lstrip()):
            raise TableError(f"This is {name}, not a table. {WAY_OUT}")


class Chunks:
    """Reads a stream in pieces that end where a line does."""

    def __init__(self, stream: BinaryIO, encoding: str) -> None:
        self._stream = stream
        self._encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)()
        self._rest = b""

    def read(self, size: int) -> bytes:
        """About `size` bytes; nothing at the end."""
        while piece := self._stream.read(self._up_to_line_end(size)):
            piece = self._in_utf8(piece)
            # A last CR may be half of a CRLF.
            end = piece.rfind(b"\n") + 1 or piece.rfind(b"\r", 0, -1) + 1
            if end:
                chunk, self._rest = self._rest + piece[:end], piece[end:]
                return chunk
            self._rest += piece
            if len(self._rest) > MAX_LINE_BYTES:
                raise TableError(f"A line is longer than the limit of {MAX_LINE_BYTES:,} bytes. {WAY_OUT}")
        chunk, self._rest = self._rest, b""
        return chunk

    def remaining(self, size: int) -> Iterator[bytes]:
        return iter(lambda: self.read(size), b"")

    def lines(self, chunk: bytes, first: int) -> list[str]:
        """A chunk's lines, each ending in LF. `first` is the number of the first."""
        lines = chunk.splitlines()
        try:
            return [line.decode() + "\n" for line in lines]
        except UnicodeDecodeError as error:
            raise self._undecodable(f"Row {first + lines.index(error.object)}", error) from None

    def _up_to_line_end(self, size: int) -> int:
        """A piece that ends with a line needs no copying."""
        start = self._stream.tell()
        self._stream.seek(start + size)
        size += len(self._stream.readline(size))
        self._stream.seek(start)
        return size

    def _in_utf8(self, piece: bytes) -> bytes:
        if self._encoding == "utf-8":
            return piece
        try:
            return self._decoder.decode(piece).encode()
        except UnicodeError as error:
            raise self._undecodable("The file", error) from None

    def _undecodable(self, where: str, error: UnicodeError) -> AmbiguousFile:
        byte = f" (byte {error.object[error.start]:#04x})" if isinstance(error, UnicodeDecodeError) else ""
        return AmbiguousFile(
            f"{where} is not text in the encoding {self._encoding}{byte}. Choose the encoding.",
            "encoding",
            [name for name in ENCODINGS if name != self._encoding],
        )

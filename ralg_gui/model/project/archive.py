"""The zip file of a project: a manifest, and the arrays and texts that it names.

Members go in and out in pieces, so that the work can be watched and stopped.
"""

import json
import math
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from ralg_gui.model.project.contents import TooLarge, require
from solvers.driver import Driver

MANIFEST = "project.json"
MAX_MANIFEST_BYTES = 64_000_000
MAX_MANIFEST_VALUES = 2_000_000
MAX_BYTES = 20_000_000_000
MAX_INFLATION = 20  # beyond the manifest's allowance; our own files compress nothing else

_PIECE_BYTES = 2**18
_TEXTS_A_LINE = 10_000

Array = NDArray[Any]


class ArchiveWriter:
    """Collects members, and gives each its name."""

    def __init__(self) -> None:
        self._members: dict[str, Array | Sequence[str]] = {}

    def array(self, values: Array) -> str:
        return self._add(f"arrays/{len(self._members)}.npy", values)

    def texts(self, texts: Sequence[str]) -> str:
        return self._add(f"texts/{len(self._members)}.jsonl", texts)

    def write(self, path: Path, manifest: bytes, driver: Driver) -> None:
        sizes = [
            np.size(each) if isinstance(each, np.ndarray) else len(each) for each in self._members.values()
        ]
        total, done = max(sum(sizes), 1), 0
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(_entry(MANIFEST), _within_limit(manifest), zipfile.ZIP_DEFLATED)
            for (name, content), size in zip(self._members.items(), sizes, strict=True):
                driver.report("Saving", done / total)
                done += size
                with archive.open(_entry(name), "w", force_zip64=size > 1_000_000) as member:
                    if isinstance(content, np.ndarray):
                        content = np.ascontiguousarray(content)
                        npy.write_array_header_1_0(member, npy.header_data_from_array_1_0(content))
                    for piece in _pieces(content) if isinstance(content, np.ndarray) else _lines(content):
                        driver.check()
                        member.write(piece)
            _check_size(archive, math.inf)

    def _add(self, name: str, content: Array | Sequence[str]) -> str:
        self._members[name] = content
        return name


class ArchiveReader:
    """Hands out each member once, so that the work of reading is bounded by the size of the file."""

    def __init__(self, archive: zipfile.ZipFile, file_bytes: int, driver: Driver) -> None:
        self._archive, self._driver = archive, driver
        self._unread = {entry.filename: entry for entry in archive.infolist()}
        self._total, self._done = _check_size(archive, file_bytes), 0

    def manifest(self) -> bytes:
        entry = self._take(MANIFEST)
        with self._archive.open(entry) as member:
            return _within_limit(member.read(entry.file_size))

    def array(self, name: str, dtype: type | None, *shape: int | None) -> Array:
        """Read and check an array. An axis of None has any length; with no `dtype`, any plain array does."""
        entry = self._take(name)
        with self._archive.open(entry) as member:
            require(npy.read_magic(member) == (1, 0), f"{name} is not in version 1.0 of the npy format")
            found, transposed, stored = npy.read_array_header_1_0(member)
            plain = stored.kind in "fib" and stored.isnative and not transposed
            require(plain and (dtype is None or stored == dtype), f"{name} holds the wrong type")
            require(dtype is None or _fits(found, shape), f"{name} has the wrong shape")
            size = entry.file_size - member.tell()
            require(math.prod(found) * stored.itemsize == size, f"{name} has the wrong length")
            values = np.empty(found, stored)
            for piece in _pieces(values):
                self._driver.check()
                piece[:] = member.read(len(piece))
        return values

    def texts(self, name: str) -> tuple[str, ...]:
        texts: list[str] = []
        with self._archive.open(self._take(name)) as member:
            for line in member:
                self._driver.check()
                some = json.loads(line)
                require(isinstance(some, list) and some, f"{name} has a line that is no list of texts")
                "".join(some).encode()  # raises on anything that is not text
                texts += some
        return tuple(texts)

    def _take(self, name: str) -> zipfile.ZipInfo:
        require(name in self._unread, f"{name[:60]!r} is missing, or is used twice")
        entry = self._unread.pop(name)
        usual = entry.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        require(usual, f"{name} is compressed in an unknown way")
        self._driver.report("Reading", self._done / max(self._total, 1))
        self._done += entry.file_size
        return entry


def _entry(name: str) -> zipfile.ZipInfo:
    """A member's zip entry. It has a fixed date, so that the same work gives the same bytes."""
    entry = zipfile.ZipInfo(name)
    entry.external_attr = 0o644 << 16
    return entry


def _fits(found: tuple[int, ...], wanted: tuple[int | None, ...]) -> bool:
    return len(found) == len(wanted) and all(
        length in (None, actual) for actual, length in zip(found, wanted, strict=True)
    )


def _pieces(values: Array) -> Iterator[memoryview]:
    raw = values.reshape(-1).view(np.uint8).data
    return (raw[start : start + _PIECE_BYTES] for start in range(0, len(raw), _PIECE_BYTES))


def _lines(texts: Sequence[str]) -> Iterator[bytes]:
    for start in range(0, len(texts), _TEXTS_A_LINE):
        line = json.dumps(texts[start : start + _TEXTS_A_LINE], ensure_ascii=False)
        yield line.encode(errors="replace") + b"\n"


def _within_limit(manifest: bytes) -> bytes:
    """The manifest, unless it has too many values. Parsed, a short one takes 100 times its text's memory."""
    # Commas and opening brackets give a rough count of the values without parsing them.
    if sum(map(manifest.count, b",[{")) > MAX_MANIFEST_VALUES:
        raise TooLarge(f"its description has more than {MAX_MANIFEST_VALUES:,} values")
    return manifest


def _check_size(archive: zipfile.ZipFile, file_bytes: float) -> int:
    """The unpacked size, if it is within the limits."""
    sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    total = sum(sizes.values())
    if sizes.get(MANIFEST, 0) > MAX_MANIFEST_BYTES:
        raise TooLarge(f"its description takes more than {MAX_MANIFEST_BYTES // 10**6} MB")
    if total > MAX_BYTES:
        raise TooLarge(f"it holds more than {MAX_BYTES // 10**9} GB")
    if total > MAX_MANIFEST_BYTES + MAX_INFLATION * file_bytes:
        raise TooLarge(f"it would unpack to more than {MAX_INFLATION} times its size")
    return total

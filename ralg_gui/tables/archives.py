"""A gzip file, or a member of a zip archive, unpacked to a temporary file."""

import gzip
import lzma
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from ralg_gui.tables.errors import MAX_UNPACKED_BYTES, AmbiguousFile, TableError, quoted
from solvers.driver import Driver

_CHUNK_BYTES = 1 << 20
_DAMAGE = (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, lzma.LZMAError, EOFError, UnicodeDecodeError)


def members(path: Path) -> dict[str, int]:
    """The unpacked size of each file in a zip, by name, without the files that macOS adds."""
    with _refusing_damage("zip archive or workbook"), zipfile.ZipFile(path) as archive:
        return {
            each.filename: each.file_size
            for each in archive.infolist()
            if not each.is_dir() and not PurePosixPath(each.filename).name.startswith(("._", ".DS_Store"))
        }


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TableError(
            f"The file unpacks to more than the limit of {MAX_UNPACKED_BYTES / 1e9:g} GB. "
            "Save the table as CSV."
        )


@contextmanager
def from_gzip(path: Path, driver: Driver) -> Iterator[Path]:
    with _temporary() as target:
        with _refusing_damage("gzip file"), gzip.open(path) as packed:
            _copy(packed, target, driver)  # type: ignore[arg-type]
        yield target


@contextmanager
def from_zip(path: Path, member: str | None, suffixes: tuple[str, ...], driver: Driver) -> Iterator[Path]:
    """Unpack the named member. Without a name, take the only file with one of the `suffixes`, or else ask."""
    sizes = members(path)
    if not sizes:
        raise TableError("There is no table to read: the zip archive is empty.")
    tables = [name for name in sizes if name.lower().endswith(suffixes)] or list(sizes)
    tables = [name for name in tables if "readme" not in name.lower()] or tables
    if member not in sizes and len(tables) > 1:
        cause = (
            "The zip archive holds several files"
            if member is None
            else f"The zip archive has no {quoted(member)}"
        )
        raise AmbiguousFile(f"{cause}. Choose the one to read.", "member", tables)
    member = member if member in sizes else tables[0]
    check_unpacked(sizes[member])
    with _temporary() as target:
        with _refusing_damage("zip archive"), zipfile.ZipFile(path) as archive:
            if archive.getinfo(member).flag_bits & 1:  # the zip format's flag for encryption
                raise TableError("The zip archive has a password. Unpack it first.")
            with archive.open(member) as packed:
                _copy(packed, target, driver)
        yield target


@contextmanager
def _temporary() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="ralg-", ignore_cleanup_errors=True) as folder:
        yield Path(folder, "table")


def _copy(packed: IO[bytes], target: Path, driver: Driver) -> None:
    driver.report("Unpacking")
    with target.open("wb") as file:
        while chunk := packed.read(_CHUNK_BYTES):
            driver.check()
            check_unpacked(file.tell() + len(chunk))
            file.write(chunk)


@contextmanager
def _refusing_damage(noun: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise TableError(f"This {noun} is damaged or cut short. Copy or download it again.") from error
    except NotImplementedError as error:
        raise TableError(
            f"This {noun} is packed by a method that cannot be read here. Unpack it first."
        ) from error

"""The formats that are read, and those that are refused by name. Content decides, never the suffix."""

import io
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ralg_gui.tables import archives
from ralg_gui.tables.errors import TableError
from ralg_gui.tables.options import Pasted, Reading
from ralg_gui.tables.statistical import TypedSource, open_statistical
from ralg_gui.tables.text import SAMPLE_BYTES
from ralg_gui.tables.text_source import TextSource
from ralg_gui.tables.workbook import SheetSource, open_sheet

Source = TextSource | SheetSource | TypedSource

MOST_NESTING = 2  # a gzip file in a zip archive

# How files begin: a zip; an Office file from before 2007; a SAS file; text, before its first letter.
_ZIP_START, _OFFICE = rb"PK\x03\x04", rb"\xd0\xcf\x11\xe0"
_SAS = rb"\0{12}\xc2\xea\x81"
_TEXT = rb"(?:\xef\xbb\xbf)?\s*"


class Format(NamedTuple):
    noun: str
    suffixes: str  # for the file dialog
    signature: bytes  # a pattern for the file's start, which in a zip is followed by its members' names
    open: Callable[[Path, str, Reading], AbstractContextManager[Source]]


@contextmanager
def _open_text(path: Path, _: str, reading: Reading) -> Iterator[Source]:
    with path.open("rb") as file:
        yield TextSource(file, reading.options, reading.driver, None if reading.max_rows else path)


def _open_gzip(path: Path, _: str, reading: Reading) -> AbstractContextManager[Source]:
    return _open_unpacked(archives.from_gzip(path, reading.driver), reading)


def _open_zip(path: Path, _: str, reading: Reading) -> AbstractContextManager[Source]:
    return _open_unpacked(archives.from_zip(path, reading.options.member, SUFFIXES, reading.driver), reading)


@contextmanager
def _open_unpacked(unpacking: AbstractContextManager[Path], reading: Reading) -> Iterator[Source]:
    if reading.nesting >= MOST_NESTING:
        raise TableError("The table is packed in too many archives, one inside another. Unpack it first.")
    with unpacking as inner, opened(inner, reading._replace(nesting=reading.nesting + 1)) as source:
        yield source


ZIP = Format("a zip archive", ".zip", rb"PK\x03\x04|PK\x05\x06", _open_zip)
FORMATS = (  # the first that matches is taken
    Format(
        "a workbook",
        ".xlsx .xlsm .xlsb .xls .ods",
        rb"%b|%b.*(\nxl/workbook\.|opendocument\.spreadsheet|\ncontent\.xml\n)" % (_OFFICE, _ZIP_START),
        open_sheet,
    ),
    Format(
        "a Stata file",
        ".dta",
        rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
        partial(open_statistical, "read_dta"),
    ),
    Format("an SPSS file", ".sav .zsav", rb"\$FL[23]", partial(open_statistical, "read_sav")),
    Format(
        "an SPSS portable file", ".por", rb".{0,200}SPSS PORT FILE", partial(open_statistical, "read_por")
    ),
    Format("a SAS file", ".sas7bdat", _SAS + rb"\x60", partial(open_statistical, "read_sas7bdat")),
    Format(
        "a SAS transport file", ".xpt", rb"HEADER RECORD\*{7}LIB", partial(open_statistical, "read_xport")
    ),
    Format("a gzip file", ".gz", rb"\x1f\x8b", _open_gzip),
    ZIP,
    Format("text", ".csv .tsv .txt .dat .prn", b"", _open_text),
)
SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.suffixes.split())

REFUSED = {  # signatures, as in `Format`, by what the refusal calls the file
    "a PDF document": rb"%PDF-",
    "an RTF document": rb"\{\\rtf",
    "JSON": _TEXT + rb'(\{\s*["}]|\[\s*[\[{"]|\[[-\d\s.,]*\]\s*\Z)',
    "a web page or XML": _TEXT + rb"(?i:<(\?xml|!doctype|html|table|meta|head)\b)",
    "text in UTF-32": rb"\xff\xfe\0\0|\0\0\xfe\xff",
    "a Word document": rb"%b.*\nword/document|%b.{508}\xec\xa5" % (_ZIP_START, _OFFICE),
    "a PowerPoint presentation": _ZIP_START + rb".*\nppt/presentation",
    "an OpenDocument text or presentation": _ZIP_START
    + rb".{26}mimetype[\w/.]*opendocument\.(text|presentation)",
    "an Apple Numbers or Pages document": _ZIP_START + rb".*\nIndex/Document\.iwa",
    "a JASP or jamovi file": _ZIP_START + rb".*\n(xdata\.json|analyses\.json|internal\.sqlite)\n",
    "a ralg-gui project, whose name must end in .ralg": _ZIP_START + rb".*\nproject\.json\n",
    "a NumPy file": rb"\x93NUMPY|%b.*\.npy\n" % _ZIP_START,
    "an R data file (RDS or RData)": rb"RD[XAB][23]\n|[XB]\n\0\0\0[\x02\x03]",
    "a Parquet file": rb"PAR1[\0-\x1f]",
    "an Arrow or Feather file": rb"ARROW1\0|FEA1\0",
    "an Avro file": rb"Obj\x01",
    "a MATLAB file": rb"MATLAB \d\.\d MAT-file",
    "an HDF5 or NetCDF-4 file": rb"\x89HDF",
    "a NetCDF file": rb"CDF[\x01\x02\x05]",
    "a Python pickle": rb"\x80[\x02-\x05]",
    "an SQLite database": rb"SQLite format 3\0",
    "an Access database": rb"\0\x01\0\0Standard (Jet|ACE)",
    "a dBase file": rb"[\x03\x30\x83\x8b].[\x01-\x0c][\x01-\x1f].{3}\0",
    "a SAS catalog of formats": _SAS + rb"\x63",
    "a SAS CPORT file": rb"\*\*COMPRESSED\*\*",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF.{4}WEBP",
    "a bzip2 archive": rb"BZh\d1AY",
    "an xz archive": rb"\xfd7zXZ",
    "a Zstandard archive": rb"\x28\xb5\x2f\xfd",
    "a 7-Zip archive": rb"7z\xbc\xaf",
    "a RAR archive": rb"Rar!\x1a",
    "a tar archive": rb".{257}ustar[\0 ]",
}


@contextmanager
def opened(source: Path | Pasted, reading: Reading) -> Iterator[Source]:
    if isinstance(source, Pasted):
        text = source.text.encode(errors="replace")
        _refuse_by_name(text[:SAMPLE_BYTES])
        yield TextSource(io.BytesIO(text), replace(reading.options, encoding="utf-8"), reading.driver, None)
        return
    try:
        found = format_of(source)
        with found.open(source, found.noun, reading) as made:
            yield made
    except OSError as error:
        raise TableError(f"Cannot read {source.name or source}: {error.strerror or error}.") from error


def format_of(path: Path) -> Format:
    if path.exists() and not path.is_file():
        raise TableError(f"{path.name or path} is not a file. Choose a file that holds a table.")
    with path.open("rb") as file:
        start = file.read(SAMPLE_BYTES)
    if re.match(_ZIP_START, start):  # not the members' own bytes, which a workbook in the archive would show
        start = start[:100] + "\n".join(["", *archives.members(path), ""]).encode(errors="replace")
    _refuse_by_name(start)
    return next(each for each in FORMATS if re.match(each.signature, start, re.DOTALL))


def _refuse_by_name(start: bytes) -> None:
    for noun, signature in REFUSED.items():
        if re.match(signature, start, re.DOTALL):
            way_out = "Unpack it first." if noun.endswith("archive") else "Save the table as CSV or xlsx."
            raise TableError(f"This is {noun}, which cannot be read as a table. {way_out}")

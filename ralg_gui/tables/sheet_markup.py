"""What a sheet says besides its values: hidden rows and columns, merged cells, and formulas with no value.

calamine, which reads the values, tells little of this. So the XML of an xlsx or ods file is scanned here, and
xlrd is asked about an xls file. Rows and columns count from 0.
"""

import io
import re
import zipfile
from typing import IO, Any
from xml.parsers import expat

lazy import xlrd

Range = tuple[tuple[int, int], tuple[int, int]]  # its first and last cell

UNSAVED = "=unsaved formula"  # stands for a formula whose value the workbook does not hold

_LAST_COLUMN = 1 << 14
_CHUNK_BYTES = 1 << 22
# Signs that the XML is worth parsing: something hidden, and a formula whose value is empty or 0, or a merged
# cell. Most sheets have none. One search for each is many times faster than one for both.
_XLSX_SIGNS = rb"""hidden=["'][1t]""", rb"f(?:>| [^<>]*/>)\s*<(?:[\w:]*v ?/>|[\w:]*v>0?<|/[\w:]*c>)"
_ODS_SIGNS = rb"visibility=", rb"-spanned="


class Markup:
    def __init__(self) -> None:
        self.hidden_rows: list[range] = []
        self.hidden_columns: set[int] = set()
        self.merged: list[Range] | None = None  # None where calamine gives them
        self.unsaved: list[tuple[int, int]] = []  # formulas with no saved value

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        """This and the next two receive the sheet's XML."""

    def text(self, text: str) -> None: ...

    def end(self, tag: str) -> None: ...


def markup_of(path: str, sheet: str) -> Markup:
    with open(path, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
        if file.read(2) != b"PK":
            try:
                return _of_xls(path, sheet)
            except Exception:  # xlrd fails in many ways on files from other programs, which calamine reads
                return Markup()
    with zipfile.ZipFile(path) as archive:
        if "content.xml" in archive.namelist():
            return _parsed(archive, "content.xml", _ODS_SIGNS, _Ods(sheet))
        if "xl/workbook.xml" not in archive.namelist():  # xlsb
            return Markup()
        book, links = (_elements(archive, name) for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels"))
        # The workbook gives each sheet a link's id, and that link names the file with the sheet's XML.
        link = next(each["id"] for tag, each in book if tag == "sheet" and each["name"] == sheet)
        target = next(each["Target"] for _, each in links if each.get("Id") == link)
        recalculates = any(each.get("fullCalcOnLoad") in ("1", "true") for _, each in book)
        return _parsed(
            archive, "xl/" + target.lstrip("/").removeprefix("xl/"), _XLSX_SIGNS, _Xlsx(recalculates)
        )


class _Xlsx(Markup):
    def __init__(self, recalculates: bool) -> None:
        super().__init__()
        self._row = self._column = -1
        self._is_formula = self._is_text = False
        self._tag, self._value = "", ""
        # A program that cannot calculate saves every formula as 0, and asks the spreadsheet to do it.
        self._zeros: list[tuple[int, int]] | None = [] if recalculates else None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        # The tags are c for a cell, f for its formula, and v or t for its value.
        self._tag, hidden = tag, attributes.get("hidden") in ("1", "true")
        if tag == "c":
            self._column = _column_of(attributes["r"]) if "r" in attributes else self._column + 1
            self._is_formula, self._is_text, self._value = False, attributes.get("t") == "str", ""
        elif tag == "f":
            self._is_formula = True
        elif tag == "row":
            self._row, self._column = int(attributes.get("r", self._row + 2)) - 1, -1
            if hidden:
                self.hidden_rows.append(range(self._row, self._row + 1))
        elif tag == "col" and hidden:
            self.hidden_columns.update(
                range(int(attributes["min"]) - 1, min(int(attributes["max"]), _LAST_COLUMN))
            )

    def text(self, text: str) -> None:
        if self._tag in ("v", "t"):
            self._value += text.strip()

    def end(self, tag: str) -> None:
        if tag == "c" and self._is_formula:
            if not (self._value or self._is_text):
                self.unsaved.append((self._row, self._column))
            elif self._value != "0":  # so the program did calculate, and its zeros are real
                self._zeros = None
            elif self._zeros is not None:
                self._zeros.append((self._row, self._column))
        elif tag == "sheetData":
            self.unsaved += self._zeros or []


class _Ods(Markup):
    def __init__(self, sheet: str) -> None:
        super().__init__()
        self.merged: list[Range] = []
        self._sheet, self._inside = sheet, False
        self._row = self._next_row = self._column = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table":
            self._inside = attributes.get("name") == self._sheet
        if not self._inside:
            return
        hidden = attributes.get("visibility", "visible") != "visible"
        if tag == "table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += int(attributes.get("number-rows-repeated", 1))
            if hidden:
                self.hidden_rows.append(range(self._row, self._next_row))
        elif tag in ("table-column", "table-cell", "covered-table-cell"):
            row, column = self._row, self._column
            self._column += int(attributes.get("number-columns-repeated", 1))
            down, across = (
                int(attributes.get(f"number-{each}-spanned", 1)) - 1 for each in ("rows", "columns")
            )
            if hidden:
                self.hidden_columns.update(range(column, min(self._column, _LAST_COLUMN)))
            if down or across:
                self.merged.append(((row, column), (row + down, column + across)))


def _of_xls(path: str, sheet: str) -> Markup:
    markup = Markup()
    book = xlrd.open_workbook(
        path,
        logfile=io.StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    found = book.sheet_by_name(sheet)
    markup.hidden_rows = [range(row, row + 1) for row, info in found.rowinfo_map.items() if info.hidden]
    markup.hidden_columns = {column for column, info in found.colinfo_map.items() if info.hidden}
    return markup


def _parsed(archive: zipfile.ZipFile, member: str, signs: tuple[bytes, ...], markup: Markup) -> Markup:
    """`markup`, filled from the member's XML. The slow parse is skipped if none of the `signs` occurs."""
    with archive.open(member) as file:
        if _holds(file, signs):
            file.seek(0)
            _parse(file, markup.start, markup.end, markup.text)
    return markup


def _holds(file: IO[bytes], signs: tuple[bytes, ...]) -> bool:
    chunk = b""
    while more := file.read(_CHUNK_BYTES):
        chunk = chunk[-1000:] + more  # the overlap finds a sign that lies across two chunks
        if any(re.search(sign, chunk) for sign in signs):
            return True
    return False


def _elements(archive: zipfile.ZipFile, member: str) -> list[tuple[str, dict[str, str]]]:
    elements: list[tuple[str, dict[str, str]]] = []
    with archive.open(member) as file:
        _parse(file, lambda *element: elements.append(element))
    return elements


def _parse(file: IO[bytes], start: Any, end: Any = None, text: Any = None) -> None:
    """Tags and attributes come without their prefixes."""
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = lambda tag, attributes: start(
        _local(tag), {_local(name): value for name, value in attributes.items()}
    )
    parser.EndElementHandler = end and (lambda tag: end(_local(tag)))
    parser.CharacterDataHandler = text
    parser.ParseFile(file)


def _local(name: str) -> str:
    return name.rpartition(":")[2]


def _column_of(address: str) -> int:
    """The column of a cell's address: 0 for A7, and 26 for AA7."""
    column = 0
    for letter in address.rstrip("0123456789").upper():
        column = 26 * column + ord(letter) - ord("A") + 1
    return column - 1

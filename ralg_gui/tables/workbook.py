"""A sheet of an xlsx, xls or ods workbook as rows."""

import marshal
import subprocess
import sys
import zipfile
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ralg_gui.tables import workbook_process
from ralg_gui.tables.cells import Block, Row
from ralg_gui.tables.errors import AmbiguousFile, TableError, quoted
from ralg_gui.tables.limits import MAX_WORKBOOK_BYTES
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.plan import Plan
from ralg_gui.tables.sample import holds_table
from ralg_gui.tables.threads import result_of, thread_pool
from solvers.driver import Driver

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # a zip (xlsx, ods) and a compound file (xls)


class Workbook:
    """Our end of `workbook_process`."""

    def __init__(
        self, process: "subprocess.Popen[bytes]", waiter: ThreadPoolExecutor, driver: Driver
    ) -> None:
        self._process, self._waiter, self._driver = process, waiter, driver
        self.visible: dict[str, bool] = self._receive()  # by the sheet's name
        self._rows_read = dict.fromkeys(self.visible, 0)
        self.fraction_read = 0.0  # of the sheet that was read last

    def next_rows(self, sheet: str) -> list[Row]:
        assert self._process.stdin is not None
        with suppress(OSError):  # if it has ended, `_receive` says so
            self._process.stdin.write(marshal.dumps(sheet))
            self._process.stdin.flush()
        height, rows = self._receive()
        first = self._rows_read[sheet] + 1
        self._rows_read[sheet] += len(rows)
        self.fraction_read = self._rows_read[sheet] / max(height, 1)
        return [Row(number, cells) for number, cells in enumerate(rows, first)]

    def head(self, sheet: str, header_row: int | None) -> list[Row]:
        """Rows down to the header and beyond, without the empty ones at the top."""
        head: list[Row] = []
        while rows := self.next_rows(sheet):
            if head or any(row.cells.count("") < len(row.cells) for row in rows):
                head += rows
            if len(head) > len(rows) and rows[0].number > (header_row or 0):
                break
        return head

    def _receive(self) -> Any:
        assert self._process.stdout is not None
        message = self._waiter.submit(marshal.load, self._process.stdout)
        try:
            return marshal.loads(result_of(message, self._driver))
        except EOFError:
            raise TableError(
                "The file cannot be read as a workbook: it is damaged, has a password, is of another kind, "
                "or has cells so far apart that it does not fit in memory. Save the table alone as CSV."
            ) from None


@contextmanager
def open_workbook(path: Path, driver: Driver) -> Iterator[Workbook]:
    _refuse_bomb(path)
    with (
        subprocess.Popen(
            [sys.executable, "-P", workbook_process.__file__, str(path), str(MAX_WORKBOOK_BYTES)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ) as process,
        thread_pool(driver) as waiter,
    ):
        try:
            yield Workbook(process, waiter, driver)
        finally:
            process.kill()


def _refuse_bomb(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return  # an xls file, or one that calamine will refuse
    if size > MAX_WORKBOOK_BYTES:
        raise TableError(
            f"The workbook unpacks to more than the limit of {MAX_WORKBOOK_BYTES / 1e9:g} GB. "
            "Save the table as CSV."
        )


class SheetSource:
    """The sheet that is asked for, or the only one with a table; with `any_sheet`, the first."""

    def __init__(self, workbook: Workbook, options: ImportOptions, *, any_sheet: bool = False) -> None:
        self._workbook = workbook
        self.sheets = tuple(workbook.visible)
        if options.sheet is not None and options.sheet not in self.sheets:
            raise _choose_sheet(f"The workbook has no sheet {quoted(options.sheet)}", self.sheets)
        names = [options.sheet] if options.sheet else [name for name in self.sheets if workbook.visible[name]]
        heads = {name: head for name in names if (head := workbook.head(name, options.header_row))}
        if not heads:
            raise TableError(
                f"There is no table to read: the {'sheet' if options.sheet else 'workbook'} is empty."
            )
        tables = [name for name in heads if len(heads) == 1 or holds_table(heads[name])]
        if len(tables) > 1 and not any_sheet:
            raise _choose_sheet("Several sheets hold a table", tuple(tables))
        self._sheet = tables[0] if tables else max(heads, key=lambda name: len(heads[name]))
        self.head = heads[self._sheet]
        self.options = replace(options, sheet=self._sheet, separator=None, encoding=None)

    @property
    def fraction_read(self) -> float:
        return self._workbook.fraction_read

    def rest(self, plan: Plan) -> Generator[list[Row] | Block]:
        while rows := self._workbook.next_rows(self._sheet):
            yield rows


def _choose_sheet(cause: str, sheets: tuple[str, ...]) -> AmbiguousFile:
    return AmbiguousFile(
        f"{cause}. Choose the sheet: {', '.join(map(quoted, sheets[:10]))}.", "sheet", sheets
    )

"""What to read and how. Every value is plain, since projects store the options and use them again."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from ralg_gui.tables.table import Kind
from solvers.driver import Driver
from solvers.parameters import Settings, parameter

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "spaces": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
DATE_ORDERS = {"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"}
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16": "Unicode (UTF-16)",
    "utf-16-le": "Unicode (UTF-16 LE, unmarked)",
    "utf-16-be": "Unicode (UTF-16 BE, unmarked)",
    "cp1252": "Western (Windows-1252)",
    "iso8859-15": "Western (ISO 8859-15)",
    "mac-roman": "Western (Mac)",
    "cp850": "Western (DOS)",
    "cp437": "United States (DOS)",
    "cp1250": "Central European (Windows-1250)",
    "iso8859-2": "Central European (ISO 8859-2)",
    "cp852": "Central European (DOS)",
    "cp1251": "Cyrillic (Windows-1251)",
    "iso8859-5": "Cyrillic (ISO 8859-5)",
    "koi8-u": "Cyrillic (KOI8)",
    "mac-cyrillic": "Cyrillic (Mac)",
    "cp866": "Cyrillic (DOS)",
    "cp1253": "Greek (Windows-1253)",
    "iso8859-7": "Greek (ISO 8859-7)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp1258": "Vietnamese (Windows-1258)",
    "cp874": "Thai (Windows-874)",
    "gb18030": "Chinese, simplified (GB 18030)",
    "cp950": "Chinese, traditional (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "euc-jp": "Japanese (EUC-JP)",
    "cp949": "Korean (Windows-949)",
}
CENTURIES = {str(first): f"{first} to {first + 99}" for first in (1900, 1930, 1950, 1969, 2000)}


@dataclass(frozen=True)
class Pasted:
    """Text from the clipboard, to be read in place of a file."""

    text: str


def _choice(label: str, help: str, choices: dict[str, str]) -> Any:
    return parameter(None, label, help, kind=str, choices=choices, none_means="Find out")


@dataclass(frozen=True)
class ImportOptions(Settings):
    """None means "find out". `ImportOptions(**json.loads(json.dumps(asdict(options))))` equals `options`."""

    sheet: str | None = None
    separator: str | None = _choice(
        "Separator", "What stands between the cells of a line.", {name: name.title() for name in SEPARATORS}
    )
    decimal: str | None = _choice(
        "Decimal mark",
        "What stands before the fraction of a number.",
        {"point": "Point (1,234.5)", "comma": "Comma (1.234,5)"},
    )
    header_row: int | None = parameter(
        None,
        "Header row",
        "The number of the row that names the columns, or 0 if there is none.",
        kind=int,
        low=0,
        none_means="Find out",
    )
    encoding: str | None = _choice("Encoding", "How the file's bytes stand for letters.", ENCODINGS)
    date_order: str | None = _choice("Date order", "How to read a date such as 01/02/03.", DATE_ORDERS)
    totals: str | None = _choice(
        "Totals",
        "What to do with rows that are named Total or the like, or that sum up the others.",
        {"skip": "Skip", "last": "Skip at the end only", "keep": "Keep as data"},
    )
    missing: tuple[str, ...] = ()  # codes for a missing value, such as -999, besides the usual spellings
    kinds: tuple[tuple[str, Kind], ...] = ()  # by column name; the kinds of the rest are found out
    member: str | None = None  # the file to read in a zip archive
    hidden_rows: str | None = _choice(
        "Hidden rows",
        "What to do with the rows that a workbook hides or filters out.",
        {"skip": "Skip", "keep": "Keep as data"},
    )
    merged: str | None = _choice(
        "Merged cells",
        "Which cells of a merged range get its value.",
        {"fill": "All of them", "first": "The first only"},
    )
    sentinels: str | None = _choice(
        "Codes like −999",
        "What to do with a far-off number made of nines, and with codes that the file declares missing.",
        {"missing": "Count as missing", "keep": "Keep as data"},
    )
    century: str | None = _choice("Two-digit years", "The hundred years in which they lie.", CENTURIES)
    durations: str | None = _choice(
        "12:30 means",
        "How to read a time with one colon.",
        {"h:mm": "Hours and minutes", "m:ss": "Minutes and seconds"},
    )
    units: str | None = _choice(
        "12 kg, 16.09 p",
        "What to do with a number that has a unit or a flag beside it, and with a duration.",
        {"read": "Read the number", "missing": "Count as missing"},
    )
    levels: str | None = _choice(
        "Categories",
        "Whether north and North are one level, and whether words such as NA are missing.",
        {"tidy": "Mend slips", "exact": "Exactly as written", "caseless": "Ignore all case"},
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "missing", tuple(self.missing))
        object.__setattr__(self, "kinds", tuple((name, Kind(kind)) for name, kind in self.kinds))


class Reading(NamedTuple):
    """What a format's reader is asked for."""

    options: ImportOptions
    driver: Driver
    max_rows: int | None = None  # for a preview
    any_sheet: bool = False  # take the first sheet with a table, and do not ask
    nesting: int = 0  # in archives

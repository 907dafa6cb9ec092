"""What to read and how. Every value is plain, since projects store the options and use them again."""

from dataclasses import dataclass
from typing import Any

from ralg_gui.tables.table import Kind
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
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1250": "Central European (Windows-1250)",
    "cp866": "Cyrillic (DOS)",
    "koi8-u": "Cyrillic (KOI8)",
    "mac-roman": "Western (Mac)",
    "gb18030": "Chinese (GB 18030)",
    "cp932": "Japanese (Shift JIS)",
}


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
        "What to do with a last row that is named Total or the like, or that sums up the others.",
        {"skip": "Skip", "keep": "Keep as data"},
    )
    missing: tuple[str, ...] = ()  # codes for a missing value, such as -999, besides the usual spellings
    kinds: tuple[tuple[str, Kind], ...] = ()  # by column name; the kinds of the rest are found out

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "missing", tuple(self.missing))
        object.__setattr__(self, "kinds", tuple((name, Kind(kind)) for name, kind in self.kinds))

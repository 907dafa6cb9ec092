"""Why a file or a typed value was refused."""

from collections.abc import Sequence

from solvers.inputs import Refusal


class TableError(Refusal):
    """One line that names the cause."""


class AmbiguousFile(TableError):
    """The file can be read in several ways: setting the `ImportOptions` field `option` settles it."""

    def __init__(self, message: str, option: str, choices: Sequence[str | int]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)


class DoubtfulCodes(AmbiguousFile):
    """Numbers such as -999 in these `columns` may stand for a missing value."""

    def __init__(self, message: str, code: str, columns: Sequence[str]) -> None:
        super().__init__(message, "sentinels", ("missing", "keep"))
        self.code, self.columns = code, frozenset(columns)


def quoted(*cells: str | float) -> str:
    """Cells of the user's file, short and on one line, for a message."""
    text = " ".join(", ".join(str(cell).removesuffix(".0") for cell in cells if cell != "").split())
    text = "".join(filter(str.isprintable, text[:100]))
    return f"“{text[:47]}…”" if len(text) > 48 else f"“{text}”"

"""Why a file or a typed value was refused."""

from collections.abc import Sequence


class TableError(ValueError):
    """One line that names the cause."""


class AmbiguousFile(TableError):
    """The file can be read in several ways: setting the `ImportOptions` field `option` settles it."""

    def __init__(self, message: str, option: str, choices: Sequence[str | int]) -> None:
        super().__init__(message)
        self.option = option
        self.choices = tuple(choices)

"""A table, with where it came from and what the user has said about its rows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ralg_gui.tables.options import ImportOptions, Pasted
from ralg_gui.tables.reading import AUTOMATIC, Imported
from ralg_gui.tables.table import Kind, Table


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    table: Table
    source: str | None = None  # the file it was read from, which is never written
    options: ImportOptions | None = None  # how that file was read: the user's choices, and what was detected
    chosen: ImportOptions = field(default_factory=ImportOptions)  # the user's choices alone
    edited: bool = False  # whether cells differ from the source's
    notes: tuple[str, ...] = ()
    excluded: frozenset[int] = frozenset()
    label: str | None = None  # the column that names the rows
    truth: Mapping[str, float] = field(default_factory=dict)  # true coefficients of generated data, by name

    @classmethod
    def of(cls, source: Path | Pasted, imported: Imported, chosen: ImportOptions = AUTOMATIC) -> Dataset:
        table, options, notes, _ = imported
        name, path = (
            (source.name, str(source.resolve())) if isinstance(source, Path) else ("Pasted data", None)
        )
        label = next((column.name for column in table.columns if column.kind is Kind.LABEL), None)
        return cls(name, table, path, options, chosen, notes=notes, label=label)

    @property
    def is_pasted(self) -> bool:
        """Whether it was read from text that no file holds."""
        return self.source is None and self.options is not None

    def has_rows_of(self, other: Dataset) -> bool:
        return (self.table, self.excluded) == (other.table, other.excluded)  # a table equals only itself

    def row_name(self, row: int) -> str:
        """A row's label, or else its number in the file."""
        label = self.table[self.label].text(row) if self.label is not None else ""
        return label or f"row {self.table.row_numbers[row]}"

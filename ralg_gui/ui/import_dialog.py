"""How to read a file, with a live preview."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFileDialog, QLineEdit, QPlainTextEdit, QTabWidget, QWidget

from ralg_gui.model.preview import PREVIEW_ROWS, Preview, preview
from ralg_gui.model.replacing import Source
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.tables.errors import AmbiguousFile
from ralg_gui.tables.formats import SUFFIXES
from ralg_gui.tables.options import ImportOptions, Pasted
from ralg_gui.tables.table import Kind
from ralg_gui.ui.controls import STRETCH, Choice, column, configured, restyle, row
from ralg_gui.ui.data_table import DataTable, KindPicker
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.form import SettingsForm
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.number_field import NumberField
from ralg_gui.ui.text import Notice, PlainLabel, tooltip
from solvers.inputs import Refusal
from solvers.wording import counted

_FIND_OUT = "Find out"
_MISSING_HELP = (
    "Codes that stand for a missing value, with semicolons between them. Empty cells and NA always do."
)
_TEXT_OPTIONS = {"separator", "decimal", "header_row", "encoding", "date_order", "totals", "levels"}
MOST_NOTES = 200


class ImportDialog(Dialog):
    """Once accepted, `options` are the user's choice. `fault` is why reading the whole file failed."""

    def __init__(
        self,
        parent: QWidget,
        source: Source,
        options: ImportOptions,
        precedent: ImportOptions | None = None,
        fault: Refusal | None = None,
        warning: str | None = None,
    ) -> None:
        name = "pasted data" if isinstance(source, Pasted) else source.name
        super().__init__(parent, f"Import options — {name}", "Import")
        self.options = options
        # `precedent` holds the options found for an earlier file. They settle what this one leaves open.
        self._source, self._precedent = source, precedent
        self._fault, self._faulty_options = fault, options
        self._previewing = LatestTaskRunner(self)

        self.notice, self.warning = Notice(), Notice("muted")
        self.sheet, self.form = (
            Choice("The sheet that holds the table.", chosen=lambda sheet: self._change(sheet=sheet)),
            SettingsForm(options),
        )
        self.member = Choice(
            "The file in the zip archive that holds the table.",
            chosen=lambda member: self._change(member=member, sheet=None),
        )
        self._fields = {"member": self.member, "sheet": self.sheet, **self.form.fields}
        self._raised: set[str] = set()  # the options that this file has given a reason for
        self.missing = configured(
            QLineEdit("; ".join(options.missing)),
            placeholderText="Such as -999; none",
            toolTip=tooltip(_MISSING_HELP),
        )
        self.table, self.raw, self.notes = DataTable(editable=False), GridView(), notes_box()
        self.kind, self.tabs, self._status = KindPicker(self.table), QTabWidget(), PlainLabel(role="muted")
        self._lay_out()
        self.warning.say(warning)

        self.form.changed.connect(self._take_form)
        self.missing.textEdited.connect(self._take_codes)
        self.kind.chosen.connect(self._take_kind)
        self.finished.connect(self._previewing.cancel)
        self._show_fault(fault)
        self._change()

    def _lay_out(self) -> None:
        self.form.rows.insertRow(0, "Sheet", self.sheet)
        self.form.rows.insertRow(0, "File", self.member)
        self._show_choices(None)
        codes = PlainLabel("Codes for a missing value", wrap=False)
        choices = configured(QWidget(), minimumWidth=310, maximumWidth=310)
        choices.setLayout(column(self.form, codes, self.missing, self.kind, self.notes, STRETCH))
        self.tabs.addTab(self.table, "As it will be read")
        self.tabs.addTab(self.raw, "The file as it is")
        middle = row(choices, self.tabs, spacing=12)
        self.setLayout(
            column(
                middle, self.notice, self.warning, row(self._status, self.buttons), margin=12, grows=middle
            )
        )
        self.notes.hide()
        self.kind.hide()
        self.resize(920, 540)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a field updates the preview; it does not import what has not been seen yet."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _take_form(self, form: ImportOptions) -> None:
        self._change(**{name: getattr(form, name) for name in form.parameters()})

    def _take_codes(self, text: str) -> None:
        self._change(missing=tuple(filter(None, map(str.strip, text.split(";")))))

    def _take_kind(self, name: str, kind: Kind) -> None:
        self._change(kinds=tuple((dict(self.options.kinds) | {name: kind}).items()))

    def _change(self, **changes: Any) -> None:
        source, precedent = self._source, self._precedent
        options = self.options = replace(self.options, **changes)
        self._status.setText("Reading…")
        self._previewing.start(
            lambda driver: preview(source, options, precedent, driver), self._show, self._show_fault
        )

    def _show(self, seen: Preview) -> None:
        imported = seen.imported
        self._show_choices(seen)
        self._show_findings(None if imported is None else imported.options)
        self.raw.show_grid(seen.raw)
        self.tabs.setTabVisible(1, len(seen.raw.columns) > 1 or imported is None)
        self.table.show_table(None if imported is None else imported.table)
        # Tab 0 is the table, and tab 1 the raw file. Switch only when the table appears or goes.
        if self.tabs.isTabEnabled(0) != (imported is not None):
            self.tabs.setTabEnabled(0, imported is not None)
            self.tabs.setCurrentIndex(int(imported is None))
        self.kind.setVisible(imported is not None)
        self.kind.show_kind()
        notes = () if imported is None else imported.notes
        self.notes.setPlainText(notes_text(notes))
        self.notes.setVisible(bool(notes))
        is_cut_short = imported is not None and len(imported.table) >= PREVIEW_ROWS
        self._status.setText(f"The preview shows the first {PREVIEW_ROWS} rows." if is_cut_short else "")
        self._show_fault(self._standing_fault() or seen.fault)

    def _standing_fault(self) -> Refusal | None:
        """Its cause may lie past the preview's rows, so it stands until an option changes."""
        return self._fault if self.options == self._faulty_options else None

    def _show_fault(self, fault: Refusal | None) -> None:
        self.notice.say(None if fault is None else str(fault))
        asked = fault.option if isinstance(fault, AmbiguousFile) else None
        for name, field in self._fields.items():
            restyle(field, wanted=name == asked)
        self.confirm.setEnabled(asked is None)
        if isinstance(fault, AmbiguousFile) and not isinstance(self.focusWidget(), QLineEdit):
            self._fields[fault.option].setFocus()

    def _show_choices(self, seen: Preview | None) -> None:
        """Only the options that apply to the format, and those that the file has given a reason for."""
        sheets, members = (seen.sheets, seen.members) if seen else ((), ())
        for choice, names, own in (
            (self.sheet, sheets, self.options.sheet),
            (self.member, members, self.options.member),
        ):
            choice.offer([(None, _FIND_OUT), *((name, name) for name in names)])
            choice.show_value(own if own in names else None)
            # Sheet shows for any workbook, and File only for an archive of two or more.
            self.form.rows.setRowVisible(choice, len(names) > (choice is self.member))
        found = seen.imported.options if seen and seen.imported else self.options
        faults = [each for each in (self._fault, seen and seen.fault) if isinstance(each, AmbiguousFile)]
        self._raised.update(each.option for each in faults)
        self._raised.update(name for name in self._fields if getattr(found, name))
        # What this format always shows. A typed file stores its columns' names, so it has no header row.
        usual = _TEXT_OPTIONS - {"separator", "encoding"} if sheets else _TEXT_OPTIONS
        if seen and seen.imported and found.header_row is None:  # a typed file
            usual = {"encoding", "sentinels"}
        elif isinstance(self._source, Pasted):
            usual = usual - {"encoding"}
        self.form.show_value(self.form.value, only=usual | (self._raised - _TEXT_OPTIONS))

    def _show_findings(self, found: ImportOptions | None) -> None:
        """Each "Find out" says what it found."""
        for name, field in self._fields.items():
            value = getattr(found, name, None) if getattr(self.options, name) is None else None
            text = _FIND_OUT if value is None else f"Found: {'none' if value == 0 else value}"
            if isinstance(field, NumberField):
                field.line.setPlaceholderText(text)
            elif isinstance(field, Choice):
                field.setItemText(0, text)


def notes_box() -> QPlainTextEdit:
    return configured(
        QPlainTextEdit(), readOnly=True, tabChangesFocus=True, accessibleName="Notes on reading"
    )


def notes_text(notes: tuple[str, ...]) -> str:
    more = [f"And {counted(len(notes) - MOST_NOTES, 'more note')}."] if len(notes) > MOST_NOTES else []
    return "\n".join(f"• {note}" for note in (*notes[:MOST_NOTES], *more))


def choose_table(
    parent: QWidget, title: str, folder: Path, kind: str = "Tables", *suffixes: str
) -> Path | None:
    """Ask for a file that can be read as a table, or has one of the other `suffixes`."""
    patterns = " ".join(f"*{suffix}" for suffix in (*SUFFIXES, *suffixes))
    name, _ = QFileDialog.getOpenFileName(parent, title, str(folder), f"{kind} ({patterns});;All files (*)")
    return Path(name) if name else None

"""Step 3: the method, its parameters and its starting point."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGroupBox, QToolButton

from ralg_gui.model.method_titles import is_published, published_form
from ralg_gui.state.session import Session
from ralg_gui.ui.controls import STRETCH, Choice, check_box, column, configured, form_layout, icon_button, row
from ralg_gui.ui.form import SettingsForm
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.text import Notice, PlainLabel, tooltip
from solvers.inputs import Refusal
from solvers.method import Method
from solvers.methods import FUNCTION_METHODS, METHODS
from solvers.wording import number


class SolverPanel(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._remembered: dict[type[Method], Method] = {}  # each method's parameters, while another is chosen
        self.method, self.notice = (
            Choice(chosen=lambda kind: self._edit(self._remembered.get(kind) or kind())),
            Notice(),
        )
        self.method.setMaxVisibleItems(len(METHODS))
        self.start = PlainLabel()
        self._start_row = row(
            self.start, icon_button("close", "Let the method choose its start", self._clear_start)
        )
        self.published = check_box("Published settings", self._publish)
        self.published.setToolTip(
            tooltip("The method exactly as its authors gave it: no scaling and no finish.")
        )
        self.more = configured(QToolButton(), text="Parameters", checkable=True, autoRaise=True)
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.form = SettingsForm(session.document.method)
        self._rows = form_layout(("Method", self.method), ("Start", self._start_row))
        self._column = column(
            self._rows, self.notice, self.published, row(self.more, STRETCH), self.form, margin=8
        )
        self.setLayout(self._column)

        self.more.toggled.connect(self._show)
        session.documentChanged.connect(self._show)
        session.referenceChanged.connect(self._show_fault)

    def _edit(self, method: Method) -> None:
        self._session.edit("Change the solver", method=method)

    def _publish(self, published: bool) -> None:
        method = self._session.document.method
        self._edit((published and published_form(method)) or type(method)())

    def _clear_start(self) -> None:
        self._session.edit("Clear the start", start=None)

    def _show(self) -> None:
        document = self._session.document
        method, kind = document.method, type(document.method)
        self._remembered[kind] = method
        self.setTitle("3  Solver" if document.regression else "2  Solver")
        offered = METHODS.values() if document.regression else FUNCTION_METHODS
        self.method.offer((each, each.title) for each in offered)
        for index, each in enumerate(offered):
            self.method.setItemData(index, tooltip(each.summary), Qt.ItemDataRole.ToolTipRole)
        self.method.show_value(kind)
        self.method.setToolTip(tooltip(method.summary))

        self._rows.setRowVisible(self._start_row, document.start is not None)
        start = document.start or ()
        self.start.setText(
            ", ".join(number(value, 4) for value in start[:3]) + (", …" if len(start) > 3 else "")
        )
        self.published.setVisible(published_form(method) is not None)
        self.published.setChecked(is_published(method))
        self.more.setVisible(bool(method.parameters()))
        set_icon(self.more, "chevron-down" if self.more.isChecked() else "chevron-right")
        self._show_parameters(method)
        self._show_fault()

    def _show_parameters(self, method: Method) -> None:
        if type(self.form.value) is not type(method):
            old, self.form = self.form, SettingsForm(method)
            self._column.replaceWidget(old, self.form)
            old.hide()
            old.deleteLater()
            self.form.changed.connect(self._edit)
        self.form.show_value(method)
        self.form.setVisible(self.more.isChecked() and bool(method.parameters()))

    def _show_fault(self) -> None:
        document, design = self._session.document, self._session.design
        regression = document.regression
        fault = None if regression is None else document.method.refusal(regression.spec.criterion)
        if not fault and design is not None:
            try:
                document.method.check_size(design.problem.n, design.problem.m)
            except Refusal as error:
                fault = str(error)
        self.notice.say(fault)

"""Step 1 when there are no data: the function to minimise."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGroupBox

from ralg_gui.model.document import Document
from ralg_gui.state.session import Session
from ralg_gui.ui.controls import column
from ralg_gui.ui.form import SettingsForm
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import PlainLabel
from solvers.functions import ConvexFunction
from solvers.ralg.method import RAlgorithm


class FunctionPanel(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__("1  Function")
        self._session = session
        self.form = SettingsForm(ConvexFunction())
        self.formula = PlainLabel(role="formula")
        self.formula.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self.setLayout(column(self.form, self.formula, margin=8))
        self.form.changed.connect(
            lambda function: session.edit("Change the function", subject=function, start=None)
        )
        session.documentChanged.connect(self._show)

    def _show(self) -> None:
        function = self._session.document.subject
        self.setVisible(isinstance(function, ConvexFunction))
        if isinstance(function, ConvexFunction):
            self.form.show_value(function)
            self.formula.setText(function.formula.replace(", ", "\n", 1))  # the range of its index


def install(window: MainWindow) -> None:
    begin = partial(window.open_document, Document(ConvexFunction(), RAlgorithm()))
    window.sidebar.panels.addWidget(FunctionPanel(window.state.session))
    window.welcome.offer(
        window.commands.add(
            "minimise-function", "file/open", "Minimise a function", begin, icon="function-variant"
        )
    )

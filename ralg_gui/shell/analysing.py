"""From a fit to a conclusion: the terms, the standard errors and the analysis pages."""

from PySide6.QtWidgets import QPushButton, QWidget

from ralg_gui.features.data.commands import _TERMS_TIP
from ralg_gui.ui.controls import configured
from ralg_gui.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    commands, session = window.commands, window.state.session
    terms = commands.add(
        "edit/model", "Terms…", lambda: _ask_terms(window), key="Ctrl+T", tip=_TERMS_TIP, when=window.has_data
    )
    button = configured(QPushButton("Terms…"), objectName="terms", toolTip=terms.toolTip())
    button.clicked.connect(terms.trigger)
    window.sidebar.data.extras.addWidget(button)

    window.add_page("analyse/fit", "Diagnostics", lambda: _diagnostics(window), pinned=True)
    window.add_page("analyse/fit", "Compare", lambda: _compare(window), pinned=True)
    window.add_page("analyse/fit", "Quantiles", lambda: _quantiles(window))
    window.add_page("analyse/fit", "Penalty", lambda: _penalty(window))
    window.add_page("analyse/fit", "Predict", lambda: _predict(window))
    commands.add(
        "analyse/fit", "Standard errors…", lambda: ask_error_options(window, session), when=window.has_data
    )
    commands.repeat_on_toolbar("analyse/fit", "chart-line")


# Each page is imported when it is first opened, so that the window starts without them.


def _ask_terms(window: MainWindow) -> None:
    from ralg_gui.features.data.terms_dialog import TermsDialog

    TermsDialog(window, window.state.session).open()


def _diagnostics(window: MainWindow) -> QWidget:
    from ralg_gui.features.diagnostics.page import DiagnosticsPage

    return DiagnosticsPage(window.state, refit=window.commands["Run"].trigger)


def _compare(window: MainWindow) -> QWidget:
    from ralg_gui.features.compare.page import ComparePage

    return ComparePage(window.state)


def _quantiles(window: MainWindow) -> QWidget:
    from ralg_gui.features.quantiles.page import QuantilesPage

    return QuantilesPage(window.state)


def _penalty(window: MainWindow) -> QWidget:
    from ralg_gui.features.penalty.page import PenaltyPage

    return PenaltyPage(window.state)


def _predict(window: MainWindow) -> QWidget:
    from ralg_gui.features.predict.page import PredictPage

    return PredictPage(window.state)

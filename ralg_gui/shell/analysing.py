"""From a fit to a conclusion: the terms, the standard errors and the analysis pages."""

from PySide6.QtWidgets import QPushButton, QWidget

from ralg_gui.panels.analysis.error_options import ask_error_options
from ralg_gui.panels.controls import configured
from ralg_gui.shell.workbench import Workbench

_TERMS_TIP = "Logarithms, squares, interactions, lags, base levels, weights, Time and Group"


def install(bench: Workbench) -> None:
    commands, session = bench.commands, bench.desk.session
    terms = commands.add(
        "Edit/model", "Terms…", lambda: _ask_terms(bench), key="Ctrl+T", tip=_TERMS_TIP, when=bench.has_data
    )
    button = configured(QPushButton("Terms…"), objectName="terms", toolTip=terms.toolTip())
    button.clicked.connect(terms.trigger)
    bench.sidebar.data.extras.addWidget(button)

    bench.add_page("Analyse/fit", "Diagnostics", lambda: _diagnostics(bench), pinned=True)
    bench.add_page("Analyse/fit", "Compare", lambda: _compare(bench), pinned=True)
    bench.add_page("Analyse/fit", "Quantiles", lambda: _quantiles(bench))
    bench.add_page("Analyse/fit", "Penalty", lambda: _penalty(bench))
    bench.add_page("Analyse/fit", "Predict", lambda: _predict(bench))
    commands.add(
        "Analyse/fit", "Standard errors…", lambda: ask_error_options(bench, session), when=bench.has_data
    )
    commands.repeat_on_toolbar("Analyse/fit", "chart-line")


# Each page is imported when it is first opened, so that the window starts without them.


def _ask_terms(bench: Workbench) -> None:
    from ralg_gui.panels.analysis.terms_dialog import TermsDialog

    TermsDialog(bench, bench.desk.session).open()


def _diagnostics(bench: Workbench) -> QWidget:
    from ralg_gui.panels.analysis.diagnostics_page import DiagnosticsPage

    return DiagnosticsPage(bench.desk, refit=bench.commands["Run"].trigger)


def _compare(bench: Workbench) -> QWidget:
    from ralg_gui.panels.analysis.compare_page import ComparePage

    return ComparePage(bench.desk)


def _quantiles(bench: Workbench) -> QWidget:
    from ralg_gui.panels.analysis.quantiles_page import QuantilesPage

    return QuantilesPage(bench.desk)


def _penalty(bench: Workbench) -> QWidget:
    from ralg_gui.panels.analysis.penalty_page import PenaltyPage

    return PenaltyPage(bench.desk)


def _predict(bench: Workbench) -> QWidget:
    from ralg_gui.panels.analysis.predict_page import PredictPage

    return PredictPage(bench.desk)

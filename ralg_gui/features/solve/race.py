"""Races: several methods or settings from one start."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from ralg_gui.features.solve.surface_panel import SurfaceCanvas
from ralg_gui.model.document import Document
from ralg_gui.model.run import Run, method_title
from ralg_gui.ui.controls import column
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import PlainLabel, tooltip
from solvers.auto import Auto
from solvers.method import Method
from solvers.methods import FUNCTION_METHODS, METHODS
from solvers.ralg.method import RAlgorithm, Subgradient
from solvers.wording import counted, number

SWEEPS = {"alpha": (1.5, 2.0, 3.0, 4.0), "h0": (0.01, 0.1, 1.0, 10.0), "q1": (0.8, 0.9, 0.95, 1.0)}
_PATIENCE = 200  # iterations of subgradient descent, which would otherwise fill the plot alone
FAVOURITES = ("nodal", "r-algorithm", "subgradient")
HINT = "All set out from one point. Click the surface first to choose it."
_CORNER = np.array([-0.7, 0.7])  # of the view, where a race starts unless the user has chosen


def entrants(document: Document) -> list[Method]:
    """Every method that can take the document's problem; the chosen one with its settings."""
    regression = document.regression
    kinds = (
        FUNCTION_METHODS if regression is None else [kind for kind in METHODS.values() if kind is not Auto]
    )
    methods = [document.method if type(document.method) is kind else _usual(kind) for kind in kinds]
    return [each for each in methods if regression is None or each.refusal(regression.spec.criterion) is None]


def sweep(document: Document, parameter: str) -> Sequence[Method]:
    """The r-algorithm, as it is set up, over the usual range of one parameter."""
    base = document.method if isinstance(document.method, RAlgorithm) else RAlgorithm()
    changes: list[dict[str, Any]] = [{parameter: value} for value in SWEEPS[parameter]]
    return [replace(base, **change) for change in changes]


def ranked(runs: Sequence[Run]) -> list[Run]:
    """Those that reach the optimum, by their iterations; then the rest, by how low they came."""
    return sorted(
        runs, key=lambda run: (0, run.result.iterations) if run.result.optimal else (1, run.result.objective)
    )


def standings(runs: Sequence[Run]) -> str:
    """One method's runs go by their settings alone."""
    one_method = len({type(run.result.method) for run in runs}) == 1

    def place(run: Run) -> str:
        result = run.result
        title = run.title.partition(", ")[2] or "Its usual settings" if one_method else run.title
        end = "optimal" if result.optimal else f"at {number(result.objective)}"
        return f"{title}: {end} after {counted(result.iterations, 'iteration')}."

    return "  ".join(f"{rank}. {place(run)}" for rank, run in enumerate(runs, 1))


def _usual(kind: type[Method]) -> Method:
    return Subgradient(maxitn=_PATIENCE) if kind is Subgradient else kind()


class RaceDialog(Dialog):
    def __init__(self, parent: QWidget, methods: Sequence[Method]) -> None:
        super().__init__(parent, "Race", "Race")
        self._methods = methods
        self.list = QListWidget()
        self.setLayout(column(self.list, PlainLabel(HINT, "muted"), self.buttons, margin=10))
        self.list.itemChanged.connect(lambda: self.confirm.setEnabled(bool(self.ticked)))
        self.list.addItems([method_title(method) for method in methods])
        for index, method in enumerate(methods):
            item = self.list.item(index)
            item.setToolTip(tooltip(method.summary))
            item.setCheckState(
                Qt.CheckState.Checked if method.name in FAVOURITES else Qt.CheckState.Unchecked
            )
        self.resize(380, 300)

    @property
    def ticked(self) -> list[Method]:
        states = (self.list.item(index).checkState() for index in range(self.list.count()))
        return [
            method
            for method, state in zip(self._methods, states, strict=True)
            if state == Qt.CheckState.Checked
        ]


def install_races(window: MainWindow, surface: SurfaceCanvas) -> None:
    state, commands = window.state, window.commands

    def race(methods: Sequence[Method]) -> None:
        contour_data = surface.contour_data
        if state.session.document.start is None and window.has_data() and contour_data is not None:
            corner = contour_data.sliced.plane.point_at(
                contour_data.frame.centre + _CORNER * contour_data.frame.half_size
            )
            state.session.choose_start(contour_data.sliced.reference, corner)
        window.pages.open("solve")
        state.runner.race(methods, show_winner)

    def show_winner() -> None:
        order = ranked([run for run in state.runs if run.shown])
        if order:
            state.go_back_to(order[0])
            window.tell(standings(order), seconds=30)

    def ask() -> None:
        dialog = RaceDialog(window, entrants(state.session.document))
        dialog.accepted.connect(lambda: race(dialog.ticked))
        dialog.open()

    def race_over(parameter: str) -> None:
        race(sweep(state.session.document, parameter))

    def can_sweep() -> bool:
        regression = state.session.regression
        return window.has_subject() and (regression is None or regression.spec.criterion.is_convex)

    commands.add("race", "run/race", "Race…", ask, icon="flag-checkered", when=window.has_subject)
    for name, values in SWEEPS.items():
        tip = f"Race the r-algorithm with {name} = {', '.join(f'{value:g}' for value in values)}"
        commands.add(
            f"sweep-{name}", "run/race", f"Sweep {name}", partial(race_over, name), tip=tip, when=can_sweep
        )

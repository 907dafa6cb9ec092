"""Races: several methods or settings from one start."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget, QWidget

from ralg_gui.features.solve.surface_panel import SurfaceCanvas
from ralg_gui.model.contours import frame_of, slice_objective
from ralg_gui.model.convergence import standings
from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.method_titles import method_title
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.ui.controls import column
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import PlainLabel, tooltip
from solvers.auto import Auto
from solvers.method import Method
from solvers.methods import FUNCTION_METHODS, METHODS
from solvers.nodal.methods import Nodal
from solvers.ralg.method import RAlgorithm, Subgradient

SWEEPS = {"alpha": (1.5, 2.0, 3.0, 4.0), "h0": (0.01, 0.1, 1.0, 10.0), "q1": (0.8, 0.9, 0.95, 1.0)}
_PATIENCE = 200  # iterations of subgradient descent, which would otherwise fill the plot alone
FAVOURITES = ("nodal", "r-algorithm", "subgradient")
HINT = "All set out from one point. Click the surface first to choose it."
_CORNER = np.array([-0.7, 0.7])  # of the view, where a race starts unless the user has chosen
# The start page's race. From this start, both methods have a path worth seeing.
_SHOW_EXAMPLE, _SHOW_START = "wages", (-12.0, 3.6)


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


def _corner(state: AppState, surface: SurfaceCanvas) -> tuple[float, ...] | None:
    """A start for a regression, the same for every race. A function has its customary one."""
    reference = state.session.reference
    if reference is None or reference.centre is None or reference.problem is None or not state.session.design:
        return None
    sliced = slice_objective(reference, reference.centre, surface.cut)
    box = frame_of(sliced, reference.centre[None])
    return tuple(sliced.plane.point_at(box.centre + _CORNER * box.half_size).tolist())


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

    loading = LatestTaskRunner(window)

    def race(methods: Sequence[Method]) -> None:
        window.pages.open("solve")
        state.runner.race(methods, state.session.document.start or _corner(state, surface), show_winner)

    def show_winner() -> None:
        if state.runner.racers and (places := standings(state.runner.racers).places):
            state.runs.choose(places[0].run.number)

    def show_both_methods() -> None:
        def begin(document: Document) -> None:
            state.session.open(document)
            # The r-algorithm runs last and stays on show, since its f and fr differ.
            state.runner.race([Nodal(), document.method], document.start, lambda: None)

        loading.start(
            lambda _: Document(examples()[_SHOW_EXAMPLE].load(), RAlgorithm(), _SHOW_START),
            lambda document: window.before_leaving(partial(begin, document)),
        )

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
    show = commands.add("race-example", "run/race", "Watch the two methods race", show_both_methods)
    about = "Both set out from one point, on a small sample."
    window.welcome.offer_card(show.iconText(), about, "flag-checkered", show.trigger)
    for name, values in SWEEPS.items():
        tip = f"Race the r-algorithm with {name} = {', '.join(f'{value:g}' for value in values)}"
        commands.add(
            f"sweep-{name}", "run/race", f"Sweep {name}", partial(race_over, name), tip=tip, when=can_sweep
        )

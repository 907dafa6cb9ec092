"""Touching the plots, and racing the methods."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ralg_gui.model.teaching.race import SWEEPS, entrants, ranked, standings, sweep
from ralg_gui.panels.teaching.point_editor import PointEditor
from ralg_gui.panels.teaching.pointing import Pointing
from ralg_gui.panels.teaching.race_dialog import RaceDialog
from ralg_gui.ui.main_window import MainWindow
from solvers.method import Method

_CORNER = np.array([-0.7, 0.7])  # of the view, where a race starts unless the user has chosen


def install(window: MainWindow) -> None:
    state, surface, commands = window.state, window.solve.surface.canvas, window.commands
    Pointing(state, surface, window.solve.fit)
    commands.place("edit/data", PointEditor(state, window.solve.fit, surface))

    def race(methods: Sequence[Method]) -> None:
        contour_data = surface.contour_data
        if state.session.document.start is None and window.has_data() and contour_data is not None:
            corner = contour_data.sliced.plane.point_at(
                contour_data.frame.centre + _CORNER * contour_data.frame.half_size
            )
            state.session.choose_start(contour_data.sliced.reference, corner)
        window.pages.open("Solve")
        state.runner.race(methods, crown)

    def crown() -> None:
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

    commands.add("run/race", "Race…", ask, icon="flag-checkered", when=window.has_subject)
    for name, values in SWEEPS.items():
        tip = f"Race the r-algorithm with {name} = {', '.join(f'{value:g}' for value in values)}"
        commands.add("run/race", f"Sweep {name}", partial(race_over, name), tip=tip, when=can_sweep)

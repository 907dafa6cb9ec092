"""Touching the plots, and racing the methods."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ralg_gui.model.teaching.race import SWEEPS, entrants, ranked, standings, sweep
from ralg_gui.panels.teaching.point_editor import PointEditor
from ralg_gui.panels.teaching.pointing import Pointing
from ralg_gui.panels.teaching.race_dialog import RaceDialog
from ralg_gui.shell.workbench import Workbench
from solvers.method import Method

_CORNER = np.array([-0.7, 0.7])  # of the view, where a race starts unless the user has chosen


def install(bench: Workbench) -> None:
    desk, surface, commands = bench.desk, bench.solve.surface.canvas, bench.commands
    Pointing(desk, surface, bench.solve.fit)
    commands.place("Edit/data", PointEditor(desk, bench.solve.fit, surface))

    def race(methods: Sequence[Method]) -> None:
        terrain = surface.terrain
        if desk.session.document.start is None and bench.has_data() and terrain is not None:
            corner = terrain.ground.plane.point_at(terrain.frame.centre + _CORNER * terrain.frame.half_size)
            desk.session.choose_start(terrain.ground.scene, corner)
        bench.pages.open("Solve")
        desk.runner.race(methods, crown)

    def crown() -> None:
        order = ranked([run for run in desk.runs if run.shown])
        if order:
            desk.go_back_to(order[0])
            bench.tell(standings(order), seconds=30)

    def ask() -> None:
        dialog = RaceDialog(bench, entrants(desk.session.document))
        dialog.accepted.connect(lambda: race(dialog.ticked))
        dialog.open()

    def race_over(parameter: str) -> None:
        race(sweep(desk.session.document, parameter))

    def can_sweep() -> bool:
        regression = desk.session.regression
        return bench.has_subject() and (regression is None or regression.spec.criterion.is_convex)

    commands.add("Run/race", "Race…", ask, icon="flag-checkered", when=bench.has_subject)
    for name, values in SWEEPS.items():
        tip = f"Race the r-algorithm with {name} = {', '.join(f'{value:g}' for value in values)}"
        commands.add("Run/race", f"Sweep {name}", partial(race_over, name), tip=tip, when=can_sweep)

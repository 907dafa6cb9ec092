"""The Export menu, with the exports of the run on show. An earlier run carries its own data and model."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu

from ralg_gui.export.results import fitted_grid, trace_grid, with_statistics
from ralg_gui.export.script import python_script, save_script
from ralg_gui.features.exporting.dialog import FileFormat
from ralg_gui.features.exporting.exporter import Exporter
from ralg_gui.features.exporting.view_commands import ViewExports
from ralg_gui.model.coefficients import coefficient_grid
from ralg_gui.model.contours import PlotView
from ralg_gui.model.playback import final_frame
from ralg_gui.model.run import Run
from ralg_gui.ui.main_window import Action, MainWindow
from ralg_gui.ui.report_pictures import report_pictures
from solvers.driver import Driver
from solvers.grid import Grid
lazy from ralg_gui.features.exporting.replay import save_playback
lazy from ralg_gui.features.exporting.report import save_report

_REPORT_FORMATS = (FileFormat("Web page", ".html"), FileFormat("PDF", ".pdf"))


class RunExports(QObject):
    def __init__(self, window: MainWindow, exporter: Exporter, menu: QMenu) -> None:
        super().__init__(window)
        self._window, self._exporter, self._state = window, exporter, window.state

        def add(id: str, text: str, run: Action, when: Action = self._run, **rest: Any) -> QAction:
            return window.commands.add(id, menu, text, run, when=when, **rest)

        traced = partial(add, when=lambda: (run := self._run()) and run.result.trace)
        self._hint = menu.addAction("")
        self._hint.setEnabled(False)
        menu.aboutToShow.connect(self._explain)

        add("report-html", "Report as HTML…", partial(self._report, _REPORT_FORMATS), key="Ctrl+E")
        add("report-pdf", "Report as PDF…", partial(self._report, _REPORT_FORMATS[::-1]))
        menu.addSeparator()
        add("save-coefficients", "Coefficient table…", partial(self._table, "Coefficients", coefficient_grid))
        add(
            "save-fitted",
            "Data with fit…",
            partial(self._table, "Data with fit", fitted_grid),
            tip="Every row with its fitted value and residual, or why it is left out",
            when=lambda: (run := self._run()) and run.design,
        )
        traced("save-trace", "Iteration trace…", partial(self._table, "Trace", trace_grid))
        menu.addSeparator()
        window.commands.register(
            "copy-script", "edit/copy", add("copy-script", "Copy as Python", self._copy_script)
        )
        add("save-script", "Python script…", self._save_script)
        menu.addSeparator()
        traced("replay-gif", "Replay as GIF…", partial(self._replay, FileFormat("Animated GIF", ".gif")))
        traced(
            "replay-frames",
            "Replay as frames…",
            partial(self._replay, FileFormat("New folder of PNG frames", "")),
        )

    def _run(self) -> Run | None:
        return self._state.runs.current if self._state.runner.live is None else None

    def _explain(self) -> None:
        """Say why the entries are grey."""
        self._hint.setText("Run first (F5)" if self._state.runner.live is None else "Let the run end first")
        self._hint.setVisible(self._run() is None)

    def _snapshot(self) -> Run:
        run = self._run()
        assert run is not None, "the commands are disabled without one"
        return run

    def _completed(self) -> Callable[[Driver], Run]:
        return partial(with_statistics, self._snapshot(), self._state.session.document.inference)

    def _plot_view(self) -> PlotView:
        """The Solve page's choices, without those that belong to another problem than the run's."""
        view = self._state.plot_view()
        return view if self._state.fresh_run else PlotView(clock=view.clock, distance=view.distance)

    def _report(self, formats: tuple[FileFormat, ...]) -> None:
        completed, view = self._completed(), self._plot_view()
        # The pages follow the present model, so an earlier run's report gets nothing from them.
        from_pages = report_pictures(self._window) if self._state.fresh_run else []

        def write(path: Path, _: FileFormat, driver: Driver) -> None:
            pictures = [picture for draw in from_pages for picture in draw(driver)]
            save_report(completed(driver), path, driver, view, pictures)

        self._exporter.save("report", formats, write)

    def _table(self, title: str, tabulate: Callable[[Run], Grid]) -> None:
        completed = self._completed()
        self._exporter.save_table(title, lambda driver: tabulate(completed(driver)))

    def _copy_script(self) -> None:
        self._exporter.copy("a script that reproduces the run", partial(python_script, self._snapshot()))

    def _save_script(self) -> None:
        run = self._snapshot()
        self._exporter.save(
            "script", [FileFormat("Python", ".py")], lambda path, _, driver: save_script(run, path, driver)
        )

    def _replay(self, chosen: FileFormat) -> None:
        timeline, completed, view = self._state.timeline, self._completed(), self._plot_view()
        on_show, speed = timeline.at_end, timeline.speed
        is_on_show = self._state.fresh_run and on_show.current and on_show.has_surface

        def write(path: Path, _: FileFormat, driver: Driver) -> None:
            save_playback(
                on_show if is_on_show else final_frame(completed(driver)), path, driver, view, speed
            )

        self._exporter.save("replay", [chosen], write)


def install(window: MainWindow) -> None:
    exporter = Exporter(window)
    menu = window.commands.add_menu(
        "export", "file/export", "Export", icon="export-variant", tool="out", when=window.has_subject
    )
    RunExports(window, exporter, menu)
    menu.addSeparator()
    ViewExports(window, exporter, menu)

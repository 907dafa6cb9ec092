"""Autoregression: the lags of the response, the series with its fit, and a forecast."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from ralg_gui.jobs.desk import Desk
from ralg_gui.jobs.workers import Lane
from ralg_gui.model.coefficients import run_notes
from ralg_gui.model.forecast import Horizon, forecast, forecast_grid
from ralg_gui.model.grid import Grid
from ralg_gui.model.run import Run
from ralg_gui.model.spec import Term
from ralg_gui.panels.controls import Choice, column, form_layout, splitter
from ralg_gui.panels.form import SettingsForm
from ralg_gui.panels.grid_view import GridView
from ralg_gui.panels.text import Notice
from ralg_gui.plots.canvas import Canvas
from ralg_gui.plots.picture import Picture
from ralg_gui.plots.series import TITLE, series_picture
from solvers.driver import Driver

MOST_LAGS_OFFERED = 24


class SeriesPage(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._picture = Picture(TITLE)
        self._asked: object = None
        self._forecasting = Lane(self)
        counts = ((count, str(count or "none")) for count in range(MOST_LAGS_OFFERED + 1))
        self.lags = Choice("How many earlier values of the response are terms of the model.", counts)
        self.form, self.table, self.notice = SettingsForm(Horizon()), GridView(), Notice("muted")
        self.canvas = Canvas(lambda: self._picture)
        lags = form_layout()
        lags.addRow("Lags of the response", self.lags)
        side = QWidget()
        side.setLayout(column(lags, self.form, self.table, self.notice))
        self.setLayout(column(splitter("", Qt.Orientation.Horizontal, (self.canvas, 2), (side, 1)), margin=4))

        self.lags.chosen.connect(self._set_lags)
        for signal in (desk.session.documentChanged, desk.runs.changed, self.form.changed):
            signal.connect(self._request)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._request()

    def _own_lags(self, count: int) -> list[Term]:
        assert self._desk.session.regression is not None
        response = self._desk.session.regression.spec.response
        return [Term.of(response.column, response.transform, lag) for lag in range(1, count + 1)]

    def _set_lags(self, count: int) -> None:
        assert self._desk.session.regression is not None
        replaced = self._own_lags(MOST_LAGS_OFFERED)
        others = [term for term in self._desk.session.regression.spec.terms if term not in replaced]
        self._desk.session.edit_spec("Change the lags", terms=(*others, *self._own_lags(count)))
        self._desk.runner.run()

    def _request(self) -> None:
        regression, run, horizon = self._desk.session.regression, self._desk.fresh_run, self.form.value
        if regression is None or not self.isVisible():
            return
        used = [
            term.factors[0].lag for term in self._own_lags(MOST_LAGS_OFFERED) if term in regression.spec.terms
        ]
        self.lags.show_value(max(used, default=0))
        self.form.setVisible(regression.spec.has_lags)
        asked = run and run.result, horizon
        if asked == self._asked:
            return
        self._asked = asked
        self._forecasting.cancel()
        self._show((Picture(TITLE, note="Press Run to fit the series."), None))
        if run is not None:
            self._forecasting.start(lambda driver: _drawn(run, horizon, driver), self._show)

    def _show(self, drawn: tuple[Picture, Grid | None]) -> None:
        self._picture, grid = drawn
        self.canvas.reset_view()
        self.table.show_grid(grid)
        self.notice.say(
            "With lags in the model, its forecast appears here." if grid is None else grid.notes[0]
        )


def _drawn(run: Run, horizon: Horizon, driver: Driver) -> tuple[Picture, Grid | None]:
    assert run.design is not None
    made = forecast(run.design, run.result.point, horizon, driver) if run.design.spec.has_lags else None
    grid = None if made is None else forecast_grid(made, list(run_notes(run)))
    return series_picture(run.design, run.result.point, run.colour, made), grid

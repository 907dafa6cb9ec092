"""Autoregression: the lags of the response, the series with its fit, and a forecast."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt

from ralg_gui.features.series.analysis import (
    Forecast,
    Horizon,
    SeriesOptions,
    forecast,
    forecast_finding,
    forecast_grid,
    series_rows,
)
from ralg_gui.features.series.pictures import series_picture
from ralg_gui.model.request import Finding, Request, run_key
from ralg_gui.model.run import Run
from ralg_gui.model.spec import Spec, Term
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked, of_run
from ralg_gui.ui.controls import STRETCH, Choice, form_layout, row, splitter
from ralg_gui.ui.form import SettingsForm
from ralg_gui.ui.main_window import MainWindow
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.picture import Picture

MOST_LAGS_OFFERED = 24


class SeriesResult(NamedTuple):
    run: Run
    forecast: Forecast | None  # None without lags
    picture: Picture
    members: list[str | None]  # of the Group
    member: str | None


class SeriesPage(AnalysisPage[SeriesResult]):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Forecasting")
        counts = ((count, str(count or "none")) for count in range(MOST_LAGS_OFFERED + 1))
        self.lags = Choice(
            "How many earlier values of the response are terms of the model.", counts, chosen=self._set_lags
        )
        self.form = SettingsForm(Horizon())
        self.canvas = self.new_canvas(lambda series: series.picture)
        self.table = self.new_table(lambda series: forecast_grid(series.run, series.forecast))
        self.member = Choice(
            "The member of the Group to show and forecast.",
            chosen=lambda name: self.session.edit_options("Change the series", SeriesOptions, member=name),
        )
        lags = self._rows = form_layout(("Lags of the response", self.lags), ("Series", self.member))
        lags.setRowVisible(self.member, False)
        shown = splitter("", Qt.Orientation.Horizontal, (self.canvas, 6), (self.table, 5))
        self.lay_out(row(lags, self.form, STRETCH), shown)
        self.member.chosen.connect(self.canvas.reset_view)
        self.form.changed.connect(
            lambda horizon, _: self.session.edit_options(
                "Change the forecast", SeriesOptions, horizon=horizon
            )
        )

    def ask(self) -> Asked[SeriesResult]:
        options = self.session.document.options_of(SeriesOptions)
        horizon, member = options.horizon, options.member
        self.form.show_value(horizon)
        if (regression := self.session.regression) is not None:
            spec = regression.spec
            used = [lag for lag, term in enumerate(_own_lags(spec), 1) if term in spec.terms]
            self.lags.show_value(max(used, default=0))
            self.form.setVisible(spec.has_lags)
            self.table.setVisible(spec.has_lags)
        return of_run(
            self.state,
            lambda run: Request((run_key(run), horizon, member), partial(_series, run, horizon, member)),
        )

    def finding(self, value: SeriesResult) -> Finding:
        return forecast_finding(value.run, value.forecast)

    def present(self, value: SeriesResult) -> None:
        self.member.offer((name, name or "") for name in value.members)
        self.member.show_value(value.member)
        self._rows.setRowVisible(self.member, value.member is not None)

    def caveat(self, value: SeriesResult) -> str:
        return "" if value.run.result.optimal else "not proved optimal"

    def _set_lags(self, count: int) -> None:
        assert self.session.regression is not None
        spec = self.session.regression.spec
        lags = _own_lags(spec)
        self.session.edit_spec(
            "Change the lags", terms=(*(t for t in spec.terms if t not in lags), *lags[:count])
        )


def _own_lags(spec: Spec) -> list[Term]:
    return [
        Term.of(spec.response.column, spec.response.transform, lag) for lag in range(1, MOST_LAGS_OFFERED + 1)
    ]


def _series(run: Run, horizon: Horizon, member: str | None, driver: Driver) -> SeriesResult:
    design, point = run.design, run.result.point
    assert design is not None
    if not (rows := series_rows(design)):
        raise Refusal("No row of the fit has both its Time and its Group.")
    member = member if member in rows else next(iter(rows))
    made = forecast(design, point, horizon, driver, rows[member]) if design.spec.has_lags else None
    return SeriesResult(
        run, made, series_picture(design, point, run.colour, made, rows[member]), list(rows), member
    )


def install(window: MainWindow) -> None:
    window.add_page("series", "analyse/series", "Series", lambda: SeriesPage(window.state))

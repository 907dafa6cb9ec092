"""Choosing the penalty: over λ, and over p and q. What is clicked becomes the model."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from ralg_gui.features.penalty.analysis import (
    PenaltyKind,
    PenaltyOptions,
    PowerMapResult,
    ValidationCurve,
    curve_finding,
    curve_formula,
    curve_grid,
    curve_request,
    powers_finding,
    powers_grid,
    powers_request,
)
from ralg_gui.features.penalty.pictures import drawn_paths, map_picture, path_picture, validation_picture
from ralg_gui.features.penalty.refit_view import RefitView
from ralg_gui.model.request import Finding
from ralg_gui.state.app_state import AppState
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import Asked, of_design
from ralg_gui.ui.controls import STRETCH, Choice, check_box, configured, push_button, row, splitter
from ralg_gui.ui.dialogs import OptionsDialog
from ralg_gui.ui.main_window import MainWindow
from ralg_gui.ui.text import PlainLabel
from ralg_gui.ui.view_tabs import ViewTabs
from solvers.criterion import Criterion
from solvers.statistics.validation import ValidationOptions
from solvers.wording import number

_SHAPES = {1.0: "Lasso (q = 1)", 1.5: "q = 1.5", 2.0: "Ridge (q = 2)"}


class PenaltyPage(ViewTabs):
    def __init__(self, state: AppState) -> None:
        self.curve, self.powers, self.refit = CurveView(state), PowersView(state), RefitView(state)
        views: dict[str, tuple[str, QWidget]] = {
            "curve": ("Strength λ", self.curve),
            "powers": ("Powers p and q", self.powers),
            "refit": ("Refit without the zeros", self.refit),
        }
        super().__init__(state.session, "penalty/view", views)
        self.refit.choose_lasso.clicked.connect(self._choose_lasso)

    def _choose_lasso(self) -> None:
        self.curve.choose_kind(q=1.0)
        self.setCurrentWidget(self.curve)


class _ValidationView[Value](AnalysisPage[Value]):
    """What both views share. Their controls change the model only when a choice is adopted."""

    def __init__(self, state: AppState, field: str) -> None:
        """`field` names the view's options in `PenaltyOptions`."""
        super().__init__(state, "Cross-validating", "Cross-validate")
        self._field = field
        self.standardize = check_box(
            "Standardise",
            lambda on: self.choose_kind(standardize=on),
            toolTip=Criterion.parameters()["standardize"].help,
        )
        self.options = push_button("Options…", self._ask_options)
        self.session.documentChanged.connect(self.redraw)
        self.analysis.changed.connect(lambda: self.standardize.setChecked(self.kind.standardize))

    @property
    def in_use(self) -> Criterion:
        regression = self.session.regression
        return Criterion() if regression is None else regression.spec.criterion

    @property
    def kind(self) -> PenaltyKind:
        return self.session.document.options_of(PenaltyOptions).kind_for(self.in_use)

    @property
    def has_lags(self) -> bool:
        return self.session.regression is not None and self.session.regression.spec.has_lags

    @property
    def settings(self) -> Any:
        """Random folds would let a lagged model see the future."""
        return replace(self._options, ordered=True) if self.has_lags else self._options

    def choose_kind(self, **changes: Any) -> None:
        if (kind := replace(self.kind, **changes)) != self.kind:
            self.session.edit_options(
                "Change the penalty to validate",
                PenaltyOptions,
                kind=kind,
                model_kind=PenaltyKind.of(self.in_use),
            )

    def adopt(self, criterion: Criterion) -> None:
        self.session.edit_spec(f"Use {criterion.name}", criterion=criterion)

    @property
    def _options(self) -> Any:
        return getattr(self.session.document.options_of(PenaltyOptions), self._field)

    def _ask_options(self) -> None:
        dialog = OptionsDialog(self, "Cross-validation", self.settings, self._take_options)
        if self.has_lags:
            dialog.form.show_value(self.settings, self.settings.parameters().keys() - {"ordered"})
        dialog.open()

    def _take_options(self, options: ValidationOptions) -> None:
        options = replace(options, ordered=self._options.ordered) if self.has_lags else options
        self.session.edit_options("Change the cross-validation", PenaltyOptions, **{self._field: options})


class CurveView(_ValidationView[ValidationCurve]):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "penalty_path")
        self.shape = Choice(
            "The power q of the penalty.", chosen=lambda q: self.choose_kind(q=q)
        ).fit_to_options()
        self.use_best = push_button(
            "Use the minimum",
            lambda: self._use(lambda curve: curve.validation.best_index),
            toolTip="Use the λ of least error.",
        )
        self.use_simple = push_button(
            "Use one std. error",
            lambda: self._use(lambda curve: curve.validation.one_se_index),
            toolTip="Use the strongest penalty whose error is within one standard error of the least.",
        )
        self.formula = configured(PlainLabel(role="muted"), alignment=Qt.AlignmentFlag.AlignCenter)
        self.formula.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.path = self.new_canvas(lambda curve: path_picture(curve, self.in_use))
        self.errors = self.new_canvas(lambda curve: validation_picture(curve, self.in_use))
        self.table = self.new_table(curve_grid)
        self.lay_out(
            row(self.shape, self.standardize, self.options, self.formula, self.use_best, self.use_simple),
            splitter("penalty", Qt.Orientation.Horizontal, (self.path, 4), (self.errors, 4), (self.table, 3)),
        )

        self.analysis.changed.connect(self._show_controls)
        self.table.activated.connect(lambda place: self._use(lambda _: place.row()))
        self.errors.clicked.connect(self._click_error)
        self.path.clicked.connect(self._click_path)

    def ask(self) -> Asked[ValidationCurve]:
        kind = self.kind
        return of_design(
            self.state, lambda design: curve_request(design, kind.q, kind.standardize, self.settings)
        )

    def finding(self, value: ValidationCurve) -> Finding:
        return curve_finding(value)

    def _show_controls(self) -> None:
        powers = {q: f"q = {number(q)}" for q in (self.in_use.q, self.kind.q)}
        self.shape.offer(sorted((powers | _SHAPES).items()))
        self.shape.show_value(self.kind.q)
        self.formula.setText("" if self.analysis.fresh is None else curve_formula(self.analysis.fresh))
        for button in (self.use_best, self.use_simple):
            button.setEnabled(self.analysis.fresh is not None)

    def _use(self, pick: Callable[[ValidationCurve], int | None]) -> None:
        curve = self.analysis.fresh
        if curve is not None and (index := pick(curve)) is not None:
            self.adopt(curve.criterion_at(index))

    def _click_error(self, x: float, y: float) -> None:
        self._use(lambda curve: self.errors.nearest(curve.validation.lams, curve.validation.errors, x, y))

    def _click_path(self, x: float, y: float) -> None:
        def pick(curve: ValidationCurve) -> int | None:
            lams, (_, paths) = curve.validation.lams, drawn_paths(curve)
            index = self.path.nearest(np.tile(lams, len(paths)), paths.ravel(), x, y)
            return None if index is None else index % len(lams)

        self._use(pick)


class PowersView(_ValidationView[PowerMapResult]):
    def __init__(self, state: AppState) -> None:
        super().__init__(state, "power_map")
        self.use_best = push_button(
            "Use the minimum", lambda: self._use(0), toolTip="Put its p, q and λ in the model."
        )
        self.map = self.new_canvas(lambda powers: map_picture(powers, self.in_use))
        self.table = self.new_table(powers_grid)
        self.lay_out(
            row(self.standardize, self.options, STRETCH, self.use_best),
            splitter("powers", Qt.Orientation.Horizontal, (self.map, 3), (self.table, 2)),
        )

        self.analysis.changed.connect(lambda: self.use_best.setEnabled(self._usable is not None))
        self.table.activated.connect(lambda place: self._use(place.row()))
        self.map.clicked.connect(self._click_cell)

    def ask(self) -> Asked[PowerMapResult]:
        standardize = self.kind.standardize
        return of_design(self.state, lambda design: powers_request(design, standardize, self.settings))

    def finding(self, value: PowerMapResult) -> Finding:
        return powers_finding(value)

    def caveat(self, value: PowerMapResult) -> str:
        return "" if value.is_complete else "not finished"

    @property
    def _usable(self) -> PowerMapResult | None:
        return self.analysis.value if self.analysis.is_partial else self.analysis.fresh

    def _use(self, rank: int) -> None:
        if (powers := self._usable) is not None:
            self.adopt(powers.map.criterion_at(*powers.cells[rank]))

    def _click_cell(self, p: float, q: float) -> None:
        if (powers := self._usable) is not None and (cell := powers.cell_at(p, q)) in powers.cells:
            self._use(powers.cells.index(cell))


def install(window: MainWindow) -> None:
    window.add_page("penalty", "analyse/fit", "Penalty", lambda: PenaltyPage(window.state))

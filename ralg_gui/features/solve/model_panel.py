"""Step 2: what is minimised, shown as its formula."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGroupBox

from ralg_gui.state.session import Session
from ralg_gui.ui.controls import Choice, column, form_layout
from ralg_gui.ui.form import SettingsForm
from ralg_gui.ui.text import Notice, PlainLabel
from solvers.criterion import POWER_LOSS, Criterion
from solvers.losses import NAMED_LOSSES


@dataclass(frozen=True)
class Preset:
    """A named family of criteria: it fixes some parameters, and offers others with a first value."""

    title: str
    fixed: Mapping[str, Any]
    offered: Mapping[str, Any] = field(default_factory=dict)

    def holds(self, criterion: Criterion) -> bool:
        return all(getattr(criterion, name) == value for name, value in self.fixed.items())

    def applied_to(self, criterion: Criterion) -> Criterion:
        """What the user has already set is kept."""
        usual = Criterion()
        fresh = {
            name: first
            for name, first in self.offered.items()
            if first is not None and getattr(criterion, name) == getattr(usual, name)
        }
        return replace(criterion, **self.fixed, **fresh)


KINDS = (
    Preset("Median (LAD)", {"p": 1, "tau": 0.5, **POWER_LOSS}),
    Preset("Quantile", {"p": 1, **POWER_LOSS}, {"tau": 0.75}),
    Preset("Least squares", {"p": 2, "tau": 0.5, **POWER_LOSS}),
    Preset("General power p", POWER_LOSS, {"p": 1.5, "tau": None}),
    *(
        Preset(
            loss.title,
            {"p": 1, "tau": 0.5, "rho": None, "loss": name} | ({} if loss.is_convex else {"lam": 0}),
            {"rho_scale": None},
        )
        for name, loss in NAMED_LOSSES.items()
    ),
    Preset(
        "Generalised LAD", {"p": 1, "tau": 0.5, "lam": 0, "loss": None}, {"rho": "arctan", "rho_scale": None}
    ),
)
PENALTIES = (
    Preset("None", {"lam": 0}),
    Preset("Lasso", {"q": 1}, {"lam": 1.0, "standardize": None}),
    Preset("Ridge", {"q": 2}, {"lam": 1.0, "standardize": None}),
    Preset("General power q", {}, {"lam": 1.0, "q": 1.5, "standardize": None}),
)


class ModelPanel(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__("2  Model")
        self._session = session
        self.kind = Choice(
            "How a residual counts.", ((each, each.title) for each in KINDS), chosen=self._apply
        )
        self.penalty = Choice(
            "A pull of the coefficients towards zero.",
            ((each, each.title) for each in PENALTIES),
            chosen=self._apply,
        )
        self.form = SettingsForm(Criterion(), sliders=("p", "tau", "lam", "q"))
        self.formula, self.key = PlainLabel(role="formula"), Notice("muted")
        for label in (self.formula, self.key):
            label.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._rows = form_layout(("Kind", self.kind), ("Penalty", self.penalty))
        self.setLayout(column(self._rows, self.form, self.formula, self.key, margin=8))

        self.form.changed.connect(self._edit)
        session.opened.connect(self._forget_presets)
        session.documentChanged.connect(self._show)

    def _apply(self, preset: Preset) -> None:
        self._edit(preset.applied_to(self.form.value), None)
        self._show()

    def _edit(self, criterion: Criterion, gesture: object) -> None:
        self._session.edit_spec("Change the model", gesture, criterion=criterion)

    def _forget_presets(self) -> None:
        self.kind.setCurrentIndex(0)
        self.penalty.setCurrentIndex(0)

    def _show(self) -> None:
        self.setVisible(self._session.regression is not None)
        if self._session.regression is None:
            return
        spec = self._session.regression.spec
        criterion = spec.criterion
        # The chosen name stays while it is true: a quantile dragged through 0.5 keeps its slider.
        if not self.kind.value.holds(criterion) or (self.kind.value is KINDS[-1]) == (criterion.rho is None):
            self.kind.show_value(next(each for each in KINDS if each.holds(criterion)))
        if not self.penalty.value.holds(criterion) or criterion.lam == 0:
            self.penalty.show_value(next(each for each in PENALTIES if each.holds(criterion)))
        self._rows.setRowVisible(self.penalty, criterion.is_convex)
        self.form.show_value(criterion, {*self.kind.value.offered, *self.penalty.value.offered})
        self.formula.setText(criterion.formula(spec.weights is not None))
        self.key.say(criterion.key)

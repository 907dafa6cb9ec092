"""Logarithms, powers, splines, interactions, lags, base levels, weights, Time and Group, as one edit."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QListWidget,
    QPushButton,
    QSpinBox,
    QWidget,
)

from ralg_gui.features.data.role_choices import RoleChoices
from ralg_gui.model import terms
from ralg_gui.model.design import Design, Regression, build_design
from ralg_gui.model.spec import Factor, Spec, Transform
from ralg_gui.model.spline import MOST_DF, USUAL_DF
from ralg_gui.state.session import Session
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.tables.table import Kind
from ralg_gui.ui.controls import STRETCH, Choice, column, configured, form_layout, push_button, row
from ralg_gui.ui.dialogs import Dialog
from ralg_gui.ui.text import Notice, PlainLabel
from solvers.inputs import Refusal
from solvers.wording import counted

_RESPONSE_FORMS = Transform.NONE, Transform.LOG, Transform.LOG1P


class TermsDialog(Dialog):
    """Every change is tried on the data at once, so that a bad value is reported before OK."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Terms")
        assert session.regression is not None
        self._session, self._dataset, self.spec = session, session.regression.dataset, session.regression.spec
        self._design = session.design
        self._factors: list[Factor] = []
        self._trying = LatestTaskRunner(self)
        self.columns, self.terms = _list("Columns"), _list("Terms in the model")
        self.lag_count = configured(QSpinBox(), minimum=1, maximum=terms.MOST_LAGS, accessibleName="Last lag")
        self.add = self._button("&Add", "Add the column as it is.", terms.with_factors)
        self.log = self._button("&Log", "Its natural logarithm, in place of the column.", terms.with_logs)
        self.log1p = self._button(
            "Log(&1 + x)",
            "A logarithm for a column that has zeros, such as a count.",
            partial(terms.with_logs, log=Transform.LOG1P),
        )
        self.highest_power = configured(
            QSpinBox(), minimum=2, maximum=terms.HIGHEST_POWER, accessibleName="Highest power"
        )
        self.powers = self._button(
            "Pow&ers 2 to",
            "Add its square, its cube and so on.",
            lambda spec, factors: terms.with_powers(spec, factors, self.highest_power.value()),
        )
        self.df = configured(
            QSpinBox(),
            minimum=2,
            maximum=MOST_DF,
            value=USUAL_DF,
            suffix=" df",
            accessibleName="Degrees of freedom",
            toolTip="Degrees of freedom: the spline's number of coefficients. More let it bend more often.",
        )
        self.spline = self._button(
            "&Spline",
            "A smooth curve, in place of the column's straight line.",
            lambda spec, factors: terms.with_splines(spec, factors, self._dataset, self.df.value()),
        )
        self.interact = self._button(
            "&Interaction",
            "Add the product of two or more; Ctrl+click selects several.",
            terms.with_interaction,
        )
        self.lags = self._button(
            "La&gs 1 to",
            "Add its values from earlier periods.",
            lambda spec, factors: terms.with_lags(spec, factors, self.lag_count.value()),
        )
        self.remove = push_button(
            "&Remove",
            lambda: self._change(terms.without_terms, _chosen(self.terms, self.spec.terms)),
            autoDefault=False,
        )
        self.response = Choice(
            "Fit the response or its logarithm. Predictions come back in the response's own units.",
            ((each, each.spelled(self.spec.response.column)) for each in _RESPONSE_FORMS),
            chosen=lambda transform: self._change(terms.with_response_as, transform),
        )
        self.category = Choice("A category in the model.", chosen=self._show_base)
        self.base = Choice(
            "The level that its other levels are measured from.",
            chosen=lambda level: self._change(terms.with_base, self.category.value, level),
        )
        self.roles = RoleChoices(self)
        self.summary, self.notice = PlainLabel(role="muted", wrap=False), Notice()
        self._lay_out()

        self.columns.itemSelectionChanged.connect(self._enable)
        self.terms.itemSelectionChanged.connect(self._enable)
        self.roles.chosen.connect(lambda _, edit: self._change(edit))
        self._change(lambda spec: spec)
        self.columns.setCurrentRow(0)

    def _button(self, text: str, help: str, edit: Callable[[Spec, list[Factor]], Spec]) -> QPushButton:
        return push_button(
            text,
            lambda: self._change(edit, _chosen(self.columns, self._factors)),
            toolTip=help,
            autoDefault=False,
        )

    def _lay_out(self) -> None:
        counted_by = (self.powers, self.highest_power), (self.spline, self.df), (self.lags, self.lag_count)
        for _, count in counted_by:
            count.setMinimumWidth(self.df.sizeHint().width())
        rows = [row(button, count, grows=button) for button, count in counted_by]
        makers = column(self.add, row(self.log, self.log1p), *rows, self.interact)
        lists = row(
            column(PlainLabel("Select columns"), self.columns),
            column(STRETCH, makers, STRETCH, self.remove),
            column(PlainLabel("Terms in the model"), self.terms),
        )
        self._bases = row(self.category, self.base)
        self._rows = form_layout(
            ("Resp&onse", self.response),
            ("&Weights", self.roles.weights),
            ("The&y are", self.roles.weights_are),
            ("&Time", self.roles.time),
            ("Grou&p", self.roles.group),
            ("Base level", self._bases),
        )
        self.setLayout(
            column(lists, self._rows, self.notice, row(self.summary, self.buttons), margin=10, grows=lists)
        )
        self.resize(680, 500)

    def accept(self) -> None:
        self._session.adopt_spec("Change the terms", self.spec)
        super().accept()

    def done(self, result: int) -> None:
        self._trying.cancel()
        super().done(result)

    def _change(self, edit: Callable[..., Spec], *arguments: Any) -> None:
        try:
            self.spec = edit(self.spec, *arguments)
        except Refusal as refusal:  # the model stays as it was, so OK may still be pressed
            self.notice.say(str(refusal))
            return
        draft, earlier = Regression(self._dataset, self.spec), self._design
        self._trying.start(
            lambda _: build_design(draft, earlier), self._show_design, lambda e: self._show_fault(str(e))
        )
        self._show()

    def _show_design(self, design: Design) -> None:
        self._design, problem, left_out = design, design.problem, len(design.row_mask.left_out)
        self._show_fault(None)
        size = f"{counted(problem.m, 'coefficient')} on {counted(problem.n, 'row')}"
        self.summary.setText(f"{size}, {left_out:,} left out" if left_out else size)
        self._show_base()

    def _show_fault(self, fault: str | None) -> None:
        self.notice.say(fault)
        self.summary.clear()
        self.confirm.setEnabled(fault is None)

    def _show(self) -> None:
        table, spec = self._dataset.table, self.spec
        selected = set(_chosen(self.columns, self._factors))
        self.columns.clearSelection()
        self._factors = terms.ingredients(table, spec)
        _fill(
            self.columns,
            [f"{each.name}  (response)" if each == spec.response else each.name for each in self._factors],
        )
        for index, factor in enumerate(self._factors):
            if factor in selected:
                self.columns.item(index).setSelected(True)
        self.terms.clearSelection()
        _fill(self.terms, [term.name for term in spec.terms])
        self.response.show_value(spec.response.transform)
        self.roles.show_roles(table, spec)
        self._rows.setRowVisible(self.roles.weights_are, spec.weights is not None)
        used = {factor.column for factor in spec.predictors}
        categories = [each.name for each in table.columns if each.kind is Kind.CATEGORY and each.name in used]
        self.category.offer((name, name) for name in categories)
        self._rows.setRowVisible(self._bases, bool(categories))
        self._show_base()
        self._enable()

    def _show_base(self) -> None:
        if (name := self.category.value) is not None:
            levels = self._dataset.table[name].levels
            in_use = (
                {} if self._design is None else {f.column: each[0] for f, each in self._design.levels.items()}
            )
            self.base.offer((level, level) for level in levels)
            self.base.show_value({**in_use, **dict(self.spec.bases)}.get(name, levels[0] if levels else None))

    def _enable(self) -> None:
        chosen = _chosen(self.columns, self._factors)
        predictors = bool(chosen) and self.spec.response not in chosen
        numbers = predictors and all(terms.can_transform(self._dataset.table, each) for each in chosen)
        self.add.setEnabled(predictors)
        for button in (self.log, self.log1p, self.powers):
            button.setEnabled(numbers)
        self.spline.setEnabled(predictors and all(terms.can_spline(self._dataset.table, f) for f in chosen))
        self.interact.setEnabled(predictors and len(chosen) > 1)
        self.lags.setEnabled(bool(chosen) and not any(each.lag for each in chosen))
        self.remove.setEnabled(bool(self.terms.selectedIndexes()))


def _list(name: str) -> QListWidget:
    made = configured(QListWidget(), accessibleName=name, uniformItemSizes=True)
    made.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    return made


def _fill(view: QListWidget, texts: Sequence[str]) -> None:
    """Without losing the place that the list is scrolled to."""
    while view.count() > len(texts):
        view.takeItem(view.count() - 1)
    for index in range(view.count()):
        view.item(index).setText(texts[index])
    view.addItems(texts[view.count() :])


def _chosen(view: QListWidget, values: Sequence[Any]) -> list[Any]:
    return [values[index] for index in sorted(each.row() for each in view.selectedIndexes())]

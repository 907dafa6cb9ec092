"""Step 1: the response, the predictors, the intercept, and any weights, Time and Group."""

from collections.abc import Callable

from PySide6.QtWidgets import QGroupBox

from ralg_gui.features.data.editor import DataEditor
from ralg_gui.features.data.predictor_list import PredictorList
from ralg_gui.features.data.role_choices import RoleChoices
from ralg_gui.model.design import Regression
from ralg_gui.model.spec import Factor, Spec, Term
from ralg_gui.model.spline import USUAL_DF
from ralg_gui.model.terms import with_splines, with_terms
from ralg_gui.state.session import Session
from ralg_gui.tables.table import Kind
from ralg_gui.ui.controls import STRETCH, Choice, check_box, column, form_layout, row
from ralg_gui.ui.text import Notice, PlainLabel, tooltip
from solvers.inputs import Refusal
from solvers.wording import counted

_RESPONSE_HELP = "The column to explain."


class DataPanel(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__("1  Data")
        self._session = session
        self._editor = DataEditor(session, self)
        self._listed: object = None
        self.summary, self.notice = PlainLabel(), Notice()
        self.response = Choice(_RESPONSE_HELP, chosen=self._choose_response)
        self.predictors = PredictorList()
        self.tick_all = self.predictors.addAction("Tick all predictors", self._use_all)
        self.tick_none = self.predictors.addAction("Tick no predictors", lambda: self._use([]))
        self.intercept = check_box(
            "Intercept",
            lambda on: session.edit_spec("Change the intercept", intercept=on),
            toolTip="Fit a constant term. It is never penalised.",
        )
        self.extras = row(self.intercept, STRETCH)
        self.roles = RoleChoices(self)
        form = self._rows = form_layout(
            ("Response", self.response),
            ("Predictors", self.predictors),
            ("Weights", self.roles.weights),
            ("They are", self.roles.weights_are),
            ("Time", self.roles.time),
            ("Group", self.roles.group),
        )
        self.setLayout(column(self.summary, form, self.extras, self.notice, margin=8))

        self.predictors.itemChanged.connect(lambda: self._use(self.predictors.ticked))
        self.predictors.retyped.connect(self._editor.set_kind)
        self.predictors.splined.connect(self._use_spline)
        self._editor.refused.connect(self.notice.say)
        self.roles.chosen.connect(self._edit)
        session.opened.connect(self._forget_terms)
        session.documentChanged.connect(self._show_model)
        session.referenceChanged.connect(self._show_rows)

    def _show_model(self) -> None:
        regression = self._session.regression
        self.setVisible(regression is not None)
        if regression is None:
            return
        table, spec = regression.dataset.table, regression.spec
        numeric = [each.name for each in table.columns if each.kind is Kind.NUMBER]
        self.response.offer(
            (name, spec.response.name if name == spec.response.column else name) for name in numeric
        )
        self.response.show_value(spec.response.column)
        self.response.setToolTip(tooltip(_RESPONSE_HELP, table[spec.response.column].description))
        self.intercept.setChecked(spec.intercept)
        if spec.weights or spec.time or spec.group or spec.rows_are_series:
            self.roles.show_roles(table, spec)
        for choice in (self.roles.weights, self.roles.weights_are):
            self._rows.setRowVisible(choice, spec.weights is not None)
        self._rows.setRowVisible(self.roles.time, spec.time is not None or spec.rows_are_series)
        self._rows.setRowVisible(self.roles.group, spec.group is not None)
        self.predictors.table = table
        listed = (
            [(each.name, each.kind, len(each.levels), each.description) for each in table.columns],
            spec.response,
            spec.terms,
        )
        if listed != self._listed:  # thousands of columns take a while
            self._listed = listed
            self._show_terms(regression)
        self._show_rows()

    def _show_terms(self, regression: Regression) -> None:
        table, spec = regression.dataset.table, regression.spec
        plain = [Term.of(each.name) for each in table.columns if each.kind is not Kind.LABEL]
        # A derived term stays listed when it is unticked, so that it can be ticked again.
        derived = [term for term in self.predictors.offered if term != Term.of(term.factors[0].column)]
        response, used = Term.of(spec.response.column), set(spec.terms)
        offered = [
            term
            for term in dict.fromkeys([*plain, *derived, *spec.terms])
            if term != response or term in used
        ]
        self.predictors.show_terms(offered, spec.terms)

    def _show_rows(self) -> None:
        regression, design = self._session.regression, self._session.design
        if regression is None:
            return
        dataset = regression.dataset
        text = f"{dataset.name} · {counted(len(dataset.table), 'row')}"
        if design is not None:
            text += f", {f'{count:,}' if (count := len(design.row_mask.left_out)) else 'none'} left out"
        self.summary.setText(text)
        self.summary.setToolTip(tooltip(dataset.source or "", *dataset.notes))
        self.notice.say(self._session.fault)

    def _forget_terms(self) -> None:
        self._listed, self.predictors.table = None, None
        self.predictors.show_terms([], [])

    def _choose_response(self, name: str) -> None:
        assert self._session.regression is not None
        spec = self._session.regression.spec
        if name == spec.response.column:
            return
        # The old response takes the new one's place, so that a two-column file stays a line.
        swapped = [Term.of(spec.response.column) if term == Term.of(name) else term for term in spec.terms]
        terms = tuple(term for term in swapped if all(f.column != name or f.lag for f in term.factors))
        group = None if spec.group == name else spec.group
        self._session.edit_spec("Change the response", response=Factor(name), terms=terms, group=group)

    def _use(self, terms: list[Term]) -> None:
        """Of a column and its spline, the one that was just ticked stays."""
        assert self._session.regression is not None
        spec = self._session.regression.spec
        used = set(spec.terms)
        kept = set(with_terms(spec, sorted(terms, key=lambda term: term not in used)).terms)
        self._session.edit_spec("Change the predictors", terms=tuple(term for term in terms if term in kept))

    def _use_all(self) -> None:
        """A column that is in the model, plain or as a spline, stays as it is."""
        assert self._session.regression is not None
        spec, offered = self._session.regression.spec, self.predictors.offered
        kept = set(with_terms(spec, [*offered, *spec.terms]).terms)
        self._use([term for term in offered if term in kept])

    def _use_spline(self, factor: Factor) -> None:
        assert self._session.regression is not None
        dataset = self._session.regression.dataset
        self._edit("Use a spline", lambda spec: with_splines(spec, [factor], dataset, USUAL_DF))

    def _edit(self, description: str, edit: Callable[[Spec], Spec]) -> None:
        assert self._session.regression is not None
        try:
            self._session.adopt_spec(description, edit(self._session.regression.spec))
        except Refusal as refusal:
            self.notice.say(str(refusal))

"""Step 1: the response, the predictors and the intercept."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGroupBox, QListWidget

from ralg_gui.jobs.session import Session
from ralg_gui.model.design import Regression
from ralg_gui.model.spec import Factor, Term
from ralg_gui.model.wording import counted
from ralg_gui.panels.controls import STRETCH, Choice, column, configured, form_layout, row
from ralg_gui.panels.text import Notice, PlainLabel, tooltip
from ralg_gui.tables.table import Kind, Table

_MOST_VISIBLE_TERMS = 6


class DataPanel(QGroupBox):
    def __init__(self, session: Session) -> None:
        super().__init__("1  Data")
        self._session = session
        self._offered: list[Term] = []
        self._listed: object = None
        self.summary, self.notice = PlainLabel(), Notice()
        self.response = Choice("The column to explain.")
        self.predictors = configured(
            QListWidget(), toolTip="Tick the terms that explain the response.", uniformItemSizes=True
        )
        self.predictors.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.predictors.setMinimumWidth(60)
        self.predictors.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.predictors.addAction("Tick all predictors", lambda: self._use(self._offered))
        self.predictors.addAction("Tick no predictors", lambda: self._use([]))
        self.intercept = configured(
            QCheckBox("Intercept"), toolTip="Fit a constant term. It is never penalised."
        )
        self.extras = row(self.intercept, STRETCH)  # other features add their buttons here
        form = form_layout()
        form.addRow("Response", self.response)
        form.addRow("Predictors", self.predictors)
        self.setLayout(column(self.summary, form, self.extras, self.notice, margin=8))

        self.response.chosen.connect(self._choose_response)
        self.predictors.itemChanged.connect(self._tick)
        self.intercept.clicked.connect(lambda on: session.edit_spec("Change the intercept", intercept=on))
        session.opened.connect(self._forget_terms)
        session.documentChanged.connect(self._show_model)
        session.sceneChanged.connect(self._show_rows)

    def _show_model(self) -> None:
        regression = self._session.regression
        if regression is None:
            return
        table, spec = regression.dataset.table, regression.spec
        numeric = [each.name for each in table.columns if each.kind is Kind.NUMBER]
        self.response.offer(
            (name, spec.response.name if name == spec.response.column else name) for name in numeric
        )
        self.response.show_value(spec.response.column)
        self.intercept.setChecked(spec.intercept)
        listed = (
            [(each.name, each.kind, len(each.levels)) for each in table.columns],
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
        derived = [term for term in self._offered if term != Term.of(term.factors[0].column)]
        response, used = Term.of(spec.response.column), set(spec.terms)
        offered = [
            term
            for term in dict.fromkeys([*plain, *derived, *spec.terms])
            if term != response or term in used
        ]
        self.predictors.blockSignals(True)
        if offered != self._offered:
            self._offered = offered
            self.predictors.clear()
            self.predictors.addItems([""] * len(offered))
        kinds = {
            each.name: _kind_note(table, each.name) for each in table.columns if each.kind is not Kind.NUMBER
        }
        for index, term in enumerate(offered):
            item = self.predictors.item(index)
            item.setText(term.name + kinds.get(term.name, ""))
            item.setToolTip(tooltip(item.text()))
            item.setCheckState(Qt.CheckState.Checked if term in used else Qt.CheckState.Unchecked)
        self.predictors.blockSignals(False)
        rows = min(max(len(offered), 2), _MOST_VISIBLE_TERMS + 0.5)
        self.predictors.setFixedHeight(int(rows * max(self.predictors.sizeHintForRow(0), 16)) + 6)

    def _show_rows(self) -> None:
        regression, design = self._session.regression, self._session.design
        if regression is None:
            return
        dataset = regression.dataset
        text = f"{dataset.name} · {counted(len(dataset.table), 'row')}"
        if design is not None:
            text += f", {f'{count:,}' if (count := len(design.screening.left_out)) else 'none'} left out"
        self.summary.setText(text)
        self.summary.setToolTip(tooltip(dataset.source or "", *dataset.notes))
        self.notice.say(self._session.fault)

    def _forget_terms(self) -> None:
        self._offered, self._listed = [], None
        self.predictors.clear()

    def _choose_response(self, name: str) -> None:
        assert self._session.regression is not None
        spec = self._session.regression.spec
        if name == spec.response.column:
            return
        # The old response takes the new one's place, so that a two-column file stays a line.
        swapped = [Term.of(spec.response.column) if term == Term.of(name) else term for term in spec.terms]
        terms = tuple(term for term in swapped if all(f.column != name or f.lag for f in term.factors))
        self._session.edit_spec("Change the response", response=Factor(name), terms=terms)

    def _tick(self) -> None:
        ticked = [
            self.predictors.item(k).checkState() == Qt.CheckState.Checked for k in range(len(self._offered))
        ]
        self._use([term for term, on in zip(self._offered, ticked, strict=True) if on])

    def _use(self, terms: list[Term]) -> None:
        self._session.edit_spec("Change the predictors", terms=tuple(terms))


def _kind_note(table: Table, name: str) -> str:
    column = table[name]
    return (
        f"  ({counted(len(column.levels), 'level')})"
        if column.kind is Kind.CATEGORY
        else f"  ({column.kind})"
    )

"""The quantile curves along a predictor, and their table: a growth chart."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QWidget

from ralg_gui.features.quantiles.analysis import QuantileOptions, QuantileResult
from ralg_gui.features.quantiles.fan import Fan, abscissae, centile_grid, fan_along, held_text
from ralg_gui.features.quantiles.pictures import fan_picture
from ralg_gui.model.request import Finding, Request
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import WAITING, Asked, CachedAnalysis
from ralg_gui.ui.controls import Choice, column, configured, holding, push_button, row, splitter
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.text import Notice, PlainLabel
from solvers.picture import Picture

_TABLE_ROWS = (10, 20, 50, 100, 500)
_USUAL_ROWS = 20
_NO_ABSCISSA = Finding("quiet", "Curves run along a predictor of numbers or dates. Add one to the model.")


class CurvesView(QWidget):
    """The page places `controls`, and calls `present` with each new result."""

    def __init__(self, page: AnalysisPage[QuantileResult]) -> None:
        super().__init__()
        self._page, self._session = page, page.session
        self._fan: CachedAnalysis[Fan] = CachedAnalysis(page, page.state, self._ask)
        self._shown: Fan | None = None
        self.along = Choice("The predictor that the curves run along.", chosen=self._turn)
        self.other = Choice("Another predictor, to hold at a value of your own.", chosen=self._show_held)
        self.level = Choice("The level at which it is held. The commonest is typical.", chosen=self._hold)
        self.value = configured(
            QLineEdit(),
            maximumWidth=100,
            accessibleName="Held at",
            toolTip="Empty, it is held at its median.",
        )
        self.typical = push_button(
            "Reset", self._release, toolTip="Hold every other predictor at its typical value again."
        )
        self.rows = Choice(
            "The table's values of the predictor are round ones, so the number of rows is approximate.",
            [(count, f"About {count} rows") for count in _TABLE_ROWS],
            chosen=self._fan.follow,
        )
        self.rows.show_value(_USUAL_ROWS)
        self.fault, self.plot = Notice(), page.new_canvas(self._picture)
        self.table = GridView(digits=4)
        self._lay_out()

        for name in ("along", "other", "rows"):
            page.remember(f"quantiles/{name}", getattr(self, name))
        self.value.editingFinished.connect(self._take_value)
        self._fan.changed.connect(self._show_fan)
        self.plot.clicked.connect(self._select)
        self._session.selectionChanged.connect(self.plot.refresh)

    def _lay_out(self) -> None:
        along, hold, at = (PlainLabel(text, wrap=False) for text in ("Along", " with", "at"))
        self._holding = holding(row(hold, self.other, at, self.level, self.value, self.typical))
        self.controls = holding(row(along, self.along, self._holding))
        self._holding.hide()
        table = holding(column(self.table, self.rows, grows=self.table))
        body = splitter("centiles", Qt.Orientation.Horizontal, (self.plot, 4), (table, 5))
        self.setLayout(column(self.fault, body, grows=body))

    def present(self, found: QuantileResult) -> None:
        self.along.offer((source, source.name) for source in abscissae(found.design))
        self.along.setCurrentIndex(0)
        self._page.recall()
        self._turn()

    @property
    def _typed(self) -> dict[str, str]:
        return dict(self._session.document.options_of(QuantileOptions).held)

    def _ask(self) -> Asked[Fan]:
        found, along, typed, rows = self._page.analysis.value, self.along.value, self._typed, self.rows.value
        if found is None:
            return WAITING
        if along not in abscissae(found.design):
            return _NO_ABSCISSA
        return Request(
            (found, along, typed, rows), lambda driver: fan_along(found, along, typed, rows, driver)
        )

    def _turn(self) -> None:
        """To another predictor, or another model."""
        if (found := self._page.analysis.value) is not None:
            others = [each for each in found.design.spec.sources if each != self.along.value]
            self.other.offer((source, source.name) for source in others)
            self.other.setCurrentIndex(0)
            self._page.recall()
        self._fan.follow()

    def _show_fan(self) -> None:
        asked, fault = self._fan.asked, self._fan.refusal
        self.fault.say(_NO_ABSCISSA.headline if asked is _NO_ABSCISSA else fault)
        fan = self._fan.value if isinstance(asked, Request) else None
        if fan is not self._shown:
            self._shown = fan
            self.table.show_grid(None if fan is None else centile_grid(fan))
            self.plot.reset_view()
        self._show_held()

    def _show_held(self) -> None:
        found, source, typed = self._page.analysis.value, self.other.value, self._typed
        self._holding.setVisible(found is not None and source is not None and self.along.count() > 0)
        if found is None or source is None:
            return
        design, held = found.design, {} if self._shown is None else self._shown.held
        text = typed.get(source.name, held_text(design, source, held[source]) if source in held else "")
        levels = design.levels.get(source, ())
        self.level.setVisible(bool(levels))
        self.value.setVisible(not levels)
        self.level.offer((level, level) for level in levels)
        self.level.show_value(text)
        if not self.value.isModified():  # or what is being typed would be wiped
            self.value.setText(text)
            self.value.setCursorPosition(0)
        self.typical.setVisible(any(each.name in typed for each in design.spec.sources))

    def _take_value(self) -> None:
        if self.value.isModified():
            self.value.setModified(False)
            self._hold(self.value.text().strip())

    def _hold(self, text: str) -> None:
        """An empty text gives the predictor its typical value again."""
        held = tuple(each for each in (self._typed | {self.other.value.name: text}).items() if each[1])
        self._session.edit_options("Hold a predictor", QuantileOptions, held=held)
        self._show_held()

    def _release(self) -> None:
        self._session.edit_options("Hold the predictors at typical values", QuantileOptions, held=())

    def _picture(self, _: QuantileResult) -> Picture:
        return Picture() if self._shown is None else fan_picture(self._shown, self._session.selected_row)

    def _select(self, x: float, y: float) -> None:
        if (fan := self._shown) is not None:
            near = self.plot.nearest(*fan.points, x, y)
            self._page.select(fan.found.design, None if near is None else int(fan.drawn[near]))

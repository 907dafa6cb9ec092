"""The test of any two quantiles."""

from PySide6.QtWidgets import QWidget

from ralg_gui.features.quantiles.analysis import QuantileResult
from ralg_gui.features.quantiles.pair import QuantilePair, pair_finding, pair_grid, pair_request
from ralg_gui.model.request import Finding
from ralg_gui.ui.analysis_page import AnalysisPage, Banner
from ralg_gui.ui.cached_analysis import WAITING, Asked, CachedAnalysis
from ralg_gui.ui.controls import Choice, column, holding, row
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.text import PlainLabel
from solvers.wording import number

_HELP = "One of the quantiles that are fitted. To compare another, add it to the list above."
_TOO_FEW = Finding("quiet", "There is only one quantile.", "Add another to the list above.")
_SAME = Finding("quiet", "Choose two different quantiles.")


class PairView(QWidget):
    """The page places `controls`, and calls `present` with each new result."""

    def __init__(self, page: AnalysisPage[QuantileResult]) -> None:
        super().__init__()
        self._page = page
        self._pair: CachedAnalysis[QuantilePair] = CachedAnalysis(page, page.state, self._ask)
        self._shown: QuantilePair | None = None
        self.first, self.second = (Choice(_HELP, chosen=self._pair.follow) for _ in range(2))
        self.answer, self.table = Banner(), GridView()
        start, end = PlainLabel("From τ", wrap=False), PlainLabel(" to τ", wrap=False)
        self.controls = holding(row(start, self.first, end, self.second))
        self.setLayout(column(self.answer, self.table, grows=self.table))

        page.remember("quantiles/first", self.first)
        page.remember("quantiles/second", self.second)
        self._pair.changed.connect(self._show_pair)

    def present(self, found: QuantileResult) -> None:
        taus = found.fits.taus
        for choice, usual in ((self.first, 0), (self.second, len(taus) - 1)):
            choice.offer(enumerate(map(number, taus)))
            choice.setCurrentIndex(usual)
        self._page.recall()
        self._pair.follow()

    def _ask(self) -> Asked[QuantilePair]:
        found, first, second = self._page.analysis.value, self.first.value, self.second.value
        if found is None or self.first.count() != len(found.fits.taus):
            return WAITING
        if first == second:
            return _TOO_FEW if len(found.fits.taus) == 1 else _SAME
        return pair_request(found, first, second)

    def _show_pair(self) -> None:
        asked = self._pair.asked
        pair = None if isinstance(asked, Finding) else self._pair.value
        self.answer.setVisible(pair is not None or asked in (_TOO_FEW, _SAME))
        if isinstance(asked, Finding):
            self.answer.say(*asked)
        elif pair is not None:
            self.answer.say(*pair_finding(pair))
        if pair is not self._shown:
            self._shown = pair
            self.table.show_grid(None if pair is None else pair_grid(pair))

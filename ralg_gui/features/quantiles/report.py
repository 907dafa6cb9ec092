"""What the page gives to a report: its figure of all coefficients."""

from typing import cast

from ralg_gui.features.quantiles.analysis import QuantileResult
from ralg_gui.features.quantiles.pictures import panels_picture
from ralg_gui.model.document import SlowResult
from ralg_gui.model.request import Request
from ralg_gui.ui.report_pictures import Draw
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.picture import Picture

_MOST_PANELS = 36  # fit on one page of a PDF


def report_figure(request: Request[QuantileResult], stored: SlowResult | None) -> Draw | None:
    """From the document's result if that is up to date, or else from new fits if they are quick."""
    kept = cast(QuantileResult, stored.value) if stored and stored.key == request.key else None

    def draw(driver: Driver) -> list[Picture]:
        try:
            found = kept or request.work(driver)
        except Refusal:  # the page says why; the run's report must still be written
            return []
        panels = range(min(found.design.problem.m, _MOST_PANELS))
        return [panels_picture(found, panels).with_notes(found.caveat)]

    return draw if kept or request.quick else None

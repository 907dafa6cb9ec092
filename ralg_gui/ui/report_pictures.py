"""Pictures that a feature offers to the report. They meet here, since features do not import one another."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QObject

from solvers.driver import Driver
from solvers.picture import Picture

Draw = Callable[[Driver], Sequence[Picture]]  # runs in the background, so it must touch no widget


class _ReportOffer(QObject):
    def __init__(self, window: QObject, prepare: Callable[[], Draw | None]) -> None:
        super().__init__(window)
        self.prepare = prepare


def offer_to_report(window: QObject, prepare: Callable[[], Draw | None]) -> None:
    """`prepare` is called when a report of the present model is asked for. None adds nothing to it."""
    _ReportOffer(window, prepare)


def report_pictures(window: QObject) -> list[Draw]:
    return [draw for offer in window.findChildren(_ReportOffer) if (draw := offer.prepare())]

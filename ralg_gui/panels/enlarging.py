"""One plot alone on its page."""

from PySide6.QtWidgets import QSplitter, QWidget


class Enlarger:
    def __init__(self) -> None:
        self._hidden: list[QWidget] = []

    @property
    def is_enlarged(self) -> bool:
        return bool(self._hidden)

    def enlarge(self, plot: QWidget, page: QWidget) -> None:
        """Hide whatever shares a splitter with the plot."""
        part = plot
        while (parent := part.parentWidget()) is not None and part is not page:
            if isinstance(parent, QSplitter):
                others = (parent.widget(index) for index in range(parent.count()))
                self._hidden += [each for each in others if each and each is not part and each.isVisible()]
            part = parent
        for each in self._hidden:
            each.hide()

    def restore(self) -> None:
        while self._hidden:
            self._hidden.pop().show()

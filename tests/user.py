"""Drives the real window as a person would: by clicking, typing and waiting."""

from types import SimpleNamespace

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QStyle, QStyleOptionButton

from ralg_gui.features.data.panel import DataPanel
from ralg_gui.features.functions.panel import FunctionPanel
from ralg_gui.features.results.banner import VerdictBanner
from ralg_gui.features.solve.model_panel import ModelPanel
from ralg_gui.features.solve.page import SolvePage
from ralg_gui.features.solve.runs_panel import RunsPanel
from ralg_gui.features.solve.solver_panel import SolverPanel
from ralg_gui.state.tasks import TASKS

LEFT = Qt.MouseButton.LeftButton
PATIENCE = 300_000  # milliseconds; a first run compiles its kernels


PANELS = {
    "data": DataPanel,
    "function": FunctionPanel,
    "model": ModelPanel,
    "solver": SolverPanel,
    "runs": RunsPanel,
}


class User:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.state, self.session = window.state, window.state.session
        self.solve, self.verdict = window.findChild(SolvePage), window.findChild(VerdictBanner)
        self.sidebar = SimpleNamespace(**{name: window.findChild(kind) for name, kind in PANELS.items()})

    @property
    def page_title(self):
        return self.window.pages.tabText(self.window.pages.currentIndex())

    def action(self, text):
        """The command that reads so in its menu."""
        (found,) = [each for each in self.window.commands if each.iconText() == text]
        return found

    @property
    def run(self):
        return self.state.runs.current

    @property
    def banner(self):
        return self.verdict.text

    def settle(self):
        """Wait until no work is left and everything is drawn."""
        quiet = 0
        while quiet < 3:
            self.qtbot.wait(1)
            quiet = 0 if self._busy() else quiet + 1
            self.wait_until(lambda: not self._busy())

    def _busy(self):
        return any(task.driver.stopped or not task.driver.paused for task in TASKS.running)

    def wait_until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE)

    def command(self, name, settle=True):
        """Use a command: by its toolbar button if it has one."""
        action = self.action(name)
        assert action.isEnabled(), f"{name} is disabled"
        button = self.window.commands.toolbar.widgetForAction(action)
        if button is None:
            action.trigger()
        else:
            self.qtbot.mouseClick(button, LEFT)
        if settle:
            self.settle()

    def open(self, path):
        self.window.fileRequested.emit(path)
        self.settle()

    def page(self, title):
        page = self.window.pages.open(page_id(title))
        self.settle()
        return page

    def click(self, widget):
        assert widget.isVisible() and widget.isEnabled()
        place = widget.rect().center()
        if widget.inherits("QCheckBox"):
            option = QStyleOptionButton()
            option.initFrom(widget)
            place = (
                widget.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, widget).center()
            )
        self.qtbot.mouseClick(widget, LEFT, pos=place)
        self.settle()

    def choose(self, choice, text):
        """Pick from a drop-down."""
        assert choice.isVisible() and choice.isEnabled()
        index = choice.findText(text, Qt.MatchFlag.MatchStartsWith)
        assert index >= 0, f"{text} is not among {[choice.itemText(k) for k in range(choice.count())]}"
        choice.showPopup()
        choice.view().setCurrentIndex(choice.model().index(index, 0))
        self.qtbot.keyClick(choice.view(), Qt.Key.Key_Return)
        choice.activateWindow()  # offscreen, a popup takes the focus with it
        self.settle()

    def type(self, field, text, enter=True):
        line = getattr(field, "line", field)
        assert line.isVisible()
        line.setFocus()
        line.selectAll()
        self.qtbot.keyClick(line, Qt.Key.Key_Delete)
        self.qtbot.keyClicks(line, text)
        if enter:
            self.qtbot.keyClick(line, Qt.Key.Key_Return)
            self.settle()

    def tick(self, list_widget, text):
        (item,) = list_widget.findItems(text, Qt.MatchFlag.MatchStartsWith)
        list_widget.scrollToItem(item)
        box = list_widget.visualItemRect(item)
        self.qtbot.mouseClick(list_widget.viewport(), LEFT, pos=QPoint(box.left() + 9, box.center().y()))
        self.settle()

    def hover(self, canvas, x, y):
        place, none = QPointF(canvas.pixel_at(x, y)), Qt.MouseButton.NoButton
        move = QMouseEvent(
            QEvent.Type.MouseMove,
            place,
            canvas.mapToGlobal(place),
            none,
            none,
            Qt.KeyboardModifier.NoModifier,
        )
        QApplication.sendEvent(canvas.viewport(), move)
        self.settle()

    def click_plot(self, canvas, x, y):
        place = canvas.pixel_at(x, y)
        self.qtbot.mouseClick(canvas.viewport(), LEFT, pos=place)
        self.settle()

    def drag(self, canvas, start, end):
        """Between two places in the plot's own coordinates."""
        first, last = canvas.pixel_at(*start), canvas.pixel_at(*end)
        self.qtbot.mouseMove(canvas.viewport(), first)
        self.qtbot.mousePress(canvas.viewport(), LEFT, pos=first)
        for share in (0.4, 0.7, 1.0):
            self.qtbot.wait(15)  # pyqtgraph drops moves that come faster than 100 a second
            self.qtbot.mouseMove(canvas.viewport(), first + (last - first) * share)
        self.qtbot.mouseRelease(canvas.viewport(), LEFT, pos=last)
        self.settle()

    def message(self):
        """The message box on screen, if any."""
        boxes = [
            each
            for each in QApplication.topLevelWidgets()
            if isinstance(each, QMessageBox) and each.isVisible()
        ]
        return boxes[-1] if boxes else None


def mark(canvas, id):
    (found,) = [each for each in canvas.picture.marks if each.id == id]
    return found


def page_id(title):
    return title.lower().replace(" ", "-")

"""A run that was too fast to see plays itself, with its answer already on show."""

from PySide6.QtCore import QCoreApplication, QEvent, QObject

from ralg_gui.features.solve.surface_panel import SurfaceCanvas
from ralg_gui.ui.main_window import MainWindow

SECONDS, RACE_SECONDS = 2.0, 5.0
_SETTING = "autoplay"
# A key that is a shortcut comes only as ShortcutOverride.
_INPUTS = (
    QEvent.Type.KeyPress,
    QEvent.Type.ShortcutOverride,
    QEvent.Type.MouseButtonPress,
    QEvent.Type.Wheel,
    QEvent.Type.TouchBegin,
)


class Autoplay(QObject):
    def __init__(self, window: MainWindow, surface: SurfaceCanvas) -> None:
        super().__init__(window)
        self._window, self._state, self._surface = window, window.state, surface
        self._is_due = self._is_listening = False
        self._switch = window.commands.add(
            "autoplay",
            "view/look",
            "Play fast runs",
            self._remember,
            tip="Play a run that was too fast to see, over two seconds",
            checked=bool(window.settings.value(_SETTING, True, bool)),
        )
        self._state.runner.endedUnseen.connect(self._play_when_ready)
        self._state.session.documentChanged.connect(self._end)
        self._state.timeline.changed.connect(self._listen)
        window.pages.currentChanged.connect(self._end)
        surface.contoursChanged.connect(self._play_if_due)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        """Any input ends it, and then does what it would have done."""
        if event.type() in _INPUTS:
            self._end()
        return False

    def _remember(self) -> None:
        self._window.settings.setValue(_SETTING, self._switch.isChecked())

    def _play_when_ready(self) -> None:
        self._is_due = self._switch.isChecked() and self._window.pages.current_id == "solve"
        self._listen()
        self._play_if_due()

    def _play_if_due(self) -> None:
        """The map of a new problem may still be on its way."""
        timeline, contour_data = self._state.timeline, self._surface.contour_data
        has_map = contour_data is not None and contour_data.sliced.reference is timeline.playback.reference
        if self._is_due and timeline.playback.current and (has_map or not self._surface.isVisible()):
            self._is_due = False
            timeline.autoplay(RACE_SECONDS if self._state.runner.racers else SECONDS)

    def _end(self) -> None:
        self._is_due = False
        if self._state.timeline.autoplaying:
            self._state.timeline.to_end()
        self._listen()

    def _listen(self) -> None:
        """Only while it is needed, since the filter sees every event of the application."""
        needed, application = self._is_due or self._state.timeline.autoplaying, QCoreApplication.instance()
        if needed != self._is_listening and application is not None:
            self._is_listening = needed
            (application.installEventFilter if needed else application.removeEventFilter)(self)

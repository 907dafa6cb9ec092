"""Replay controls for the trace, and the story of the current iteration."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QSlider, QWidget

from ralg_gui.model.narration import narrate
from ralg_gui.state.timeline import Timeline
from ralg_gui.ui.controls import Choice, column, configured, icon_button, row
from ralg_gui.ui.icons import set_icon
from ralg_gui.ui.text import PlainLabel
from ralg_gui.ui.theme import CURRENT_THEME
from solvers.trace import StepKind

SPEEDS = (0.5, 1.0, 2.0, 4.0, 10.0, 30.0, 100.0, 1000.0)


class TimelineBar(QWidget):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self._timeline = timeline
        self.first = icon_button("skip-backward", "To the start", timeline.rewind)
        self.back = icon_button("skip-previous", "Previous iteration", timeline.back)
        self.play = icon_button("play", "Play or pause the replay", timeline.toggle)
        self.forward = icon_button("skip-next", "Next iteration", timeline.forward)
        self.last = icon_button("skip-forward", "To the end", timeline.to_end)
        self.slider = configured(QSlider(Qt.Orientation.Horizontal), accessibleName="Iteration")
        self.place = PlainLabel(wrap=False)
        self.speed = Choice(
            "The speed of the replay, in iterations.",
            ((each, f"{each:g} a second") for each in SPEEDS),
            chosen=lambda speed: setattr(timeline, "speed", speed),
        ).fit_to_options()
        buttons = row(self.first, self.back, self.play, self.forward, self.last, spacing=0)
        self.story = PlainLabel()
        self.story.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.setLayout(column(row(buttons, self.slider, self.place, self.speed), self.story, spacing=2))

        self.slider.valueChanged.connect(timeline.seek)
        timeline.changed.connect(self._show)
        CURRENT_THEME.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._show()

    def _show(self) -> None:
        if not self.isVisible():
            return
        timeline, track = self._timeline, self._timeline.playback.timeline_track
        self.setEnabled(track is not None)
        self.slider.blockSignals(True)
        self.slider.setMaximum(timeline.last)
        self.slider.setValue(timeline.position)
        self.slider.blockSignals(False)
        self.speed.show_value(timeline.speed)
        set_icon(self.play, "pause" if timeline.playing else "play")
        self.story.setVisible(timeline.explored)  # an analyst has no use for it, and needs the room
        self.story.setText(narrate(timeline.playback) if timeline.explored else "")
        self.story.setFixedHeight(2 * self.story.fontMetrics().lineSpacing())  # so that the plots do not jump
        if track is None:
            self.place.setText("nothing to replay")
            return
        total = f"{track.trace.iteration[-1]:,}"
        finish = track.trace.kind[track.row] == StepKind.FINISH
        self.place.setText(
            "the finish" if finish else f"iteration {track.trace.iteration[track.row]:,} of {total}"
        )
        # Wide enough for every iteration, so that the slider does not move under the pointer.
        self.place.setMinimumWidth(self.fontMetrics().horizontalAdvance(f"iteration {total} of {total} "))

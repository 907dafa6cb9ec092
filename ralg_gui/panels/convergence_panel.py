"""The convergence plot, with the choice of its axes."""

from PySide6.QtWidgets import QCheckBox, QFrame

from ralg_gui.model.contours import PlotView
from ralg_gui.state.timeline import Timeline
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.controls import STRETCH, Choice, column, configured, row
from ralg_gui.ui.pictures.convergence import CLOCKS, convergence_picture


class ConvergencePanel(QFrame):
    def __init__(self, timeline: Timeline) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.clock = Choice("What runs across.", CLOCKS.items()).fit_to_options()
        self.distance = configured(
            QCheckBox("Log distance"), toolTip="Plot the distance to the optimum, on a log scale."
        )
        self.distance.setChecked(True)
        self.canvas = Canvas(lambda: convergence_picture(timeline.playback, self.view))
        layout = column(self.canvas, row(self.distance, STRETCH, self.clock, margin=3))
        layout.setSpacing(0)
        self.setLayout(layout)
        for signal in (self.clock.currentIndexChanged, self.distance.toggled):
            signal.connect(self.canvas.refresh)
        self._timeline = timeline
        timeline.changed.connect(self._follow_playback)

    def _follow_playback(self) -> None:
        """During a drag it stays empty, and need not be drawn again."""
        if self._timeline.playback.tracks or self.canvas.picture.marks:
            self.canvas.refresh()

    @property
    def view(self) -> PlotView:
        return PlotView(self.clock.value, self.distance.isChecked())

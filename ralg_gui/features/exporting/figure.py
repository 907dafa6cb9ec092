"""Any picture as a figure for paper: light, whatever the theme, and at a size of its own."""

from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPicture

from ralg_gui.features.exporting.strokes import play_recording
from ralg_gui.model.contours import ContourBuilder, ContourData, PlotView
from ralg_gui.model.playback import PlaybackFrame
from ralg_gui.state.tasks import in_window_thread
from ralg_gui.ui.canvas.items import LineItem
from ralg_gui.ui.canvas.panels import paper_size
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.theme import Theme
from solvers.driver import Driver
from solvers.picture import Picture

FIGURE_SIZE = QSize(605, 416)  # 16 × 11 cm, the width of a page's text
PIXELS_PER_INCH = 96


@dataclass(frozen=True, eq=False)
class Figure:
    """A picture that has been laid out. Any thread may paint it, at any resolution."""

    title: str
    size: QSize
    recording: QPicture

    def paint(self, page: QPainter, area: QRectF, driver: Driver) -> None:
        page.save()
        page.translate(area.topLeft())
        page.scale(area.width() / self.size.width(), area.height() / self.size.height())
        play_recording(self.recording, page, driver)
        page.restore()


def figure_of(picture: Picture, driver: Driver, size: QSize = FIGURE_SIZE) -> Figure:
    """May be called from any thread. Panels may make it taller or lower than `size`."""
    size = paper_size(picture, size)
    return Figure(picture.title, size, in_window_thread(lambda: _record(picture, size), driver))


def as_seen(canvas: Canvas) -> Picture:
    """The canvas's picture, cut to the range that the user has panned or zoomed to."""
    picture, box = canvas.picture, canvas.visible_box
    return picture if canvas.following else picture.within(box[:2], box[2:])


def _record(picture: Picture, size: QSize) -> QPicture:
    canvas = Canvas(lambda: picture, Theme())
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.resize(size)
    canvas.show()
    canvas.draw_completely()
    scene, recording = canvas.scene(), QPicture()
    for item in scene.items():
        if hasattr(item, "setExportMode"):
            item.setExportMode(True)  # symbols as shapes, not as the screen's bitmaps
        if isinstance(item, LineItem):
            item.setSegmentedLineMode("off")  # a curve as one path, not as loose segments
    scene.prepareForPaint()
    area = QRectF(0, 0, size.width(), size.height())
    with QPainter(recording) as painter:
        scene.render(painter, area, area)
    canvas.hide()
    canvas.deleteLater()
    return recording


def contours_for(playback: PlaybackFrame, view: PlotView, size: QSize, driver: Driver) -> ContourData:
    contour_data = ContourBuilder().make(playback, view, (size.width(), size.height()), driver)
    return contour_data if view.box is None else replace(contour_data, frame=view.box)


def caveat(playback: PlaybackFrame) -> str:
    """A plot leaves the window without the banner, so it must itself say what is not proved."""
    track = playback.current
    if track is not None and (track.result is None or not track.at_end):
        return f"at iteration {track.trace.iteration[track.row]:,}, not the final fit"
    result = playback.best if track is None else track.result
    return "" if result is None or result.optimal else "this result is not proved optimal"

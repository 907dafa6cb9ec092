"""A run's replay as a film: the Solve page's plots at each step, over the sentence that tells the step."""

from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from ralg_gui.export.animation import replay_rows, save_frames, save_gif
from ralg_gui.features.exporting.figure import caveat, contours_for, figure_of, within
from ralg_gui.model.contours import ContourData, PlotView
from ralg_gui.model.narration import narrate
from ralg_gui.model.playback import PlaybackFrame
from ralg_gui.ui.pictures.convergence import convergence_picture
from ralg_gui.ui.pictures.data_fit import data_fit_picture
from ralg_gui.ui.pictures.surface import surface_picture
from ralg_gui.ui.theme import Theme
from solvers.driver import Driver
from solvers.picture import ColourRole, Picture, spans_of

FRAME_SIZE = QSize(1000, 620)
_SURFACE = QRect(0, 0, 580, 550)
_SIDE = QRect(580, 0, 420, 550)
_SENTENCE = QRect(24, 550, 952, 70)


def save_playback(
    playback: PlaybackFrame,
    path: Path,
    driver: Driver,
    view: PlotView,
    steps_per_second: float,
) -> None:
    """Replay the current run. A path that ends in .gif gets a GIF; any other, a folder of frames."""
    assert playback.current is not None
    film = _Film(PlaybackFrame.of(playback.reference, playback.tracks), view, driver)
    frames = [partial(film.frame, row) for row in replay_rows(len(playback.current.trace))]
    if path.suffix.lower() == ".gif":
        save_gif(frames, path, driver, steps_per_second)
    else:
        save_frames(frames, path, driver)


class _Film:
    def __init__(self, end: PlaybackFrame, view: PlotView, driver: Driver) -> None:
        self._end, self._view, self._driver = end, view, driver
        self._contour_data: ContourData = contours_for(end, view, _SURFACE.size(), driver)
        self._spans = [spans_of(picture) for picture in self._pictures(end)]  # so that the axes stand still

    def frame(self, row: int) -> Image.Image:
        playback = PlaybackFrame.of(self._end.reference, self._end.tracks, cursor=row)
        pictures = self._pictures(playback)
        height = _SIDE.height() // (len(pictures) - 1)
        side = [QRect(_SIDE.x(), k * height, _SIDE.width(), height) for k in range(len(pictures) - 1)]
        image = QImage(FRAME_SIZE, QImage.Format.Format_RGBX8888)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            for picture, spans, area in zip(pictures, self._spans, [_SURFACE, *side], strict=True):
                figure = figure_of(within(picture, *spans), self._driver, area.size())
                figure.paint(painter, QRectF(area), self._driver)
            self._write(painter, playback)
        return Image.frombytes(
            "RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "RGBX"
        )

    def _pictures(self, playback: PlaybackFrame) -> list[Picture]:
        surface = surface_picture(playback, self._contour_data).with_notes(caveat(self._end))
        fit = [] if playback.design is None else [data_fit_picture(playback)]
        return [surface, convergence_picture(playback, self._view), *fit]

    def _write(self, painter: QPainter, playback: PlaybackFrame) -> None:
        assert playback.current is not None
        theme, iterations = Theme(), playback.current.trace.iteration
        painter.setFont(theme.font(10.5))
        painter.setPen(theme.colour(ColourRole.TEXT))
        sentence = (
            f"Iteration {iterations[playback.current.row]:,} of {iterations[-1]:,}. {narrate(playback)}"
        )
        painter.drawText(_SENTENCE, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, sentence)

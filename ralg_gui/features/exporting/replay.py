"""A run's replay as a film: the Solve page's plots at each iteration, over the sentence that tells it."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from ralg_gui.export.animation import replay_rows, save_frames, save_gif
from ralg_gui.features.exporting.figure import caveat, contours_for, figure_of
from ralg_gui.model.contours import ContourData, PlotView
from ralg_gui.model.narration import narrate
from ralg_gui.model.playback import PlaybackFrame
from ralg_gui.ui.pictures.convergence import convergence_picture
from ralg_gui.ui.pictures.data_fit import data_fit_picture
from ralg_gui.ui.pictures.surface import surface_picture
from ralg_gui.ui.theme import Theme
from solvers.driver import Driver
from solvers.picture import ColourRole, Picture

FRAME_SIZE = QSize(1000, 620)
_SURFACE = QRect(0, 0, 580, 550)
_SIDE = QRect(580, 0, 420, 550)
_SENTENCE = QRect(24, 550, 952, 70)


def save_playback(
    playback: PlaybackFrame,
    path: Path,
    driver: Driver,
    view: PlotView,
    speed: float,
) -> None:
    """Replay the runs. A path that ends in .gif gets a GIF; any other, a folder of frames."""
    assert playback.timeline_track is not None
    film = _Film(replace(playback, selected_row=None), view, driver)
    frames = [partial(film.frame, row) for row in replay_rows(len(playback.timeline_track.trace))]
    if path.suffix.lower() == ".gif":
        save_gif(frames, path, driver, speed)
    else:
        save_frames(frames, path, driver)


class _Film:
    def __init__(self, end: PlaybackFrame, view: PlotView, driver: Driver) -> None:
        self._end, self._view, self._driver = end, view, driver
        self._contour_data: ContourData = contours_for(end, view, _SURFACE.size(), driver)

    def frame(self, row: int) -> Image.Image:
        playback = self._end.at(row)
        if self._view.follow:
            self._contour_data = contours_for(playback, self._view, _SURFACE.size(), self._driver)
        pictures = self._pictures(playback)
        height = _SIDE.height() // (len(pictures) - 1)
        side = [QRect(_SIDE.x(), k * height, _SIDE.width(), height) for k in range(len(pictures) - 1)]
        image = QImage(FRAME_SIZE, QImage.Format.Format_RGBX8888)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            for picture, area in zip(pictures, [_SURFACE, *side], strict=True):
                figure = figure_of(picture, self._driver, area.size())
                figure.paint(painter, QRectF(area), self._driver)
            self._write(painter, playback)
        return Image.frombytes(
            "RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "RGBX"
        )

    def _pictures(self, playback: PlaybackFrame) -> list[Picture]:
        surface = surface_picture(playback, self._contour_data).with_notes(caveat(self._end))
        fit = [] if playback.design is None else [data_fit_picture(playback, self._view.data_frame)]
        return [surface, convergence_picture(playback, self._view), *fit]

    def _write(self, painter: QPainter, playback: PlaybackFrame) -> None:
        assert playback.timeline_track is not None
        theme, iterations = Theme(), playback.timeline_track.trace.iteration
        painter.setFont(theme.font(10.5))
        painter.setPen(theme.colour(ColourRole.TEXT))
        iteration = iterations[playback.timeline_track.row]
        sentence = f"Iteration {iteration:,} of {iterations[-1]:,}. {narrate(playback)}"
        painter.drawText(_SENTENCE, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, sentence)

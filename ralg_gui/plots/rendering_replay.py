"""A run's replay as a film: the Solve page's plots at each step, over the sentence that tells the step."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter

from ralg_gui.export.animation import replay_rows, save_frames, save_gif
from ralg_gui.model.narration import narrate
from ralg_gui.model.stage import Stage
from ralg_gui.model.terrain import Terrain
from ralg_gui.plots.convergence import convergence_picture
from ralg_gui.plots.data_fit import data_fit_picture
from ralg_gui.plots.look import Look
from ralg_gui.plots.picture import Ink, Picture
from ralg_gui.plots.rendering import figure_of, within
from ralg_gui.plots.rendering_stage import SolveView, caveat, terrain_of
from ralg_gui.plots.spans import spans_of
from ralg_gui.plots.surface import surface_picture
from solvers.driver import Driver

FRAME_SIZE = QSize(1000, 620)
_SURFACE = QRect(0, 0, 580, 550)
_SIDE = QRect(580, 0, 420, 550)
_SENTENCE = QRect(24, 550, 952, 70)


def save_replay(
    stage: Stage, path: Path, driver: Driver, view: SolveView | None = None, steps_per_second: float = 2.0
) -> None:
    """Replay the stage's current run. A path that ends in .gif gets a GIF; any other, a folder of frames."""
    assert stage.current is not None
    film = _Film(Stage.of(stage.scene, stage.tracks), view or SolveView(), driver)
    frames = [partial(film.frame, row) for row in replay_rows(len(stage.current.trace))]
    if path.suffix.lower() == ".gif":
        save_gif(frames, path, driver, steps_per_second)
    else:
        save_frames(frames, path, driver)


class _Film:
    def __init__(self, end: Stage, view: SolveView, driver: Driver) -> None:
        self._end, self._view, self._driver = end, view, driver
        self._terrain: Terrain = terrain_of(end, view, _SURFACE.size(), driver)
        self._spans = [spans_of(picture) for picture in self._pictures(end)]  # so that the axes stand still

    def frame(self, row: int) -> Image.Image:
        stage = Stage.of(self._end.scene, self._end.tracks, cursor=row)
        pictures = self._pictures(stage)
        height = _SIDE.height() // (len(pictures) - 1)
        side = [QRect(_SIDE.x(), k * height, _SIDE.width(), height) for k in range(len(pictures) - 1)]
        image = QImage(FRAME_SIZE, QImage.Format.Format_RGBX8888)
        image.fill(Qt.GlobalColor.white)
        with QPainter(image) as painter:
            for picture, spans, area in zip(pictures, self._spans, [_SURFACE, *side], strict=True):
                figure = figure_of(within(picture, *spans), self._driver, area.size())
                figure.paint(painter, QRectF(area), self._driver)
            self._write(painter, stage)
        return Image.frombytes(
            "RGB", (image.width(), image.height()), bytes(image.constBits()), "raw", "RGBX"
        )

    def _pictures(self, stage: Stage) -> list[Picture]:
        surface = surface_picture(stage, self._terrain)
        surface = replace(surface, note="; ".join(filter(None, [surface.note, caveat(self._end)])))
        fit = [] if stage.design is None else [data_fit_picture(stage)]
        return [surface, convergence_picture(stage, self._view.convergence), *fit]

    def _write(self, painter: QPainter, stage: Stage) -> None:
        assert stage.current is not None
        look, iterations = Look(), stage.current.trace.iteration
        painter.setFont(look.font(10.5))
        painter.setPen(look.colour(Ink.TEXT))
        sentence = f"Iteration {iterations[stage.current.row]:,} of {iterations[-1]:,}. {narrate(stage)}"
        painter.drawText(_SENTENCE, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, sentence)

"""Frames as an animated GIF, or as numbered PNG files."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from ralg_gui.model.atomic import atomic_path
from ralg_gui.model.playback import paced_rows
from solvers.driver import Driver
from solvers.inputs import Refusal

MOST_FRAMES = 60
_LAST_FRAME_MILLISECONDS = 2_500
_COLOURS = 255  # the last place is for pixels that a frame leaves unchanged
_NEARLY_WHITE = 245

Frame = Callable[[], Image.Image]


def replay_rows(length: int) -> list[int]:
    """The rows of a trace to show. A long one keeps its first steps, where the path moves, and its last."""
    count = min(length, MOST_FRAMES)
    return list(paced_rows(np.linspace(0, 1, count), length - 1, count - 1).round().astype(int).tolist())


def save_gif(frames: Sequence[Frame], path: Path, driver: Driver, speed: float) -> None:
    """`speed` is in frames a second. All share the last frame's palette, so each holds only what changes."""
    palette = _palette_of(frames[-1]())
    first, *rest = (
        _drawn(frames, index, driver).quantize(palette=palette, dither=Image.Dither.NONE)
        for index in range(len(frames))
    )
    # Browsers slow down any frame that is shorter than 20 ms.
    durations = [max(round(1000 / speed), 20)] * len(rest) + [_LAST_FRAME_MILLISECONDS]

    def unless_stopped(image: Image.Image) -> Image.Image:
        driver.check()
        return image

    with atomic_path(path) as temporary:
        more = map(unless_stopped, rest)
        first.save(temporary, "GIF", save_all=True, append_images=more, duration=durations, loop=0)


def save_frames(frames: Sequence[Frame], folder: Path, driver: Driver) -> None:
    """Into a new folder, so that no frame of an older, longer replay can be left among them."""
    try:
        folder.mkdir()
    except OSError as error:
        raise Refusal(
            f"The folder “{folder.name}” could not be made: {error.strerror}. Choose another name or place."
        ) from error
    try:
        for index in range(len(frames)):
            with atomic_path(folder / f"frame-{index:03}.png") as temporary:
                _drawn(frames, index, driver).save(temporary, compress_level=3)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def _palette_of(image: Image.Image) -> Image.Image:
    """A palette for the image: half by median cut, for smooth shading, and half by octree, for thin lines.

    Both methods dull white, so nearly white colours are made white again.
    """
    methods = Image.Quantize.MEDIANCUT, Image.Quantize.FASTOCTREE
    halves = [image.quantize(_COLOURS // 2, method).getpalette() or [] for method in methods]
    colours = np.concatenate(halves).reshape(-1, 3)
    colours[colours.min(axis=1) > _NEARLY_WHITE] = 255
    palette = Image.new("P", (1, 1))
    palette.putpalette(np.unique(colours, axis=0).ravel().tolist())
    return palette


def _drawn(frames: Sequence[Frame], index: int, driver: Driver) -> Image.Image:
    driver.check()
    driver.report(f"Drawing frame {index + 1} of {len(frames)}", index / len(frames))
    return frames[index]()

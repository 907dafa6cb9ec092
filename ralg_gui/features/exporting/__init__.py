"""Getting results out: the Export menu, Copy and Save for any table or plot, and `save_replay`."""

from pathlib import Path

from PySide6.QtWidgets import QApplication

from ralg_gui.model.contours import PlotView
from ralg_gui.model.playback import final_frame
from ralg_gui.model.run import Run, with_comparison
from solvers.driver import Driver
from solvers.inputs import Refusal
lazy from ralg_gui.features.exporting.replay import save_playback


def save_replay(run: Run, path: Path | str, speed: float = 2.0) -> None:
    """Save a run's iterations as a film of the Solve page's plots. It needs no window.

    Args:
        run: A run that was made with a `Recorder`, so that it has a trace.
        path: A file that ends in .gif, or else a new folder for PNG frames.
        speed: Of a GIF, in iterations a second.

    Raises:
        Refusal: If the run has no trace, or the path cannot be written.
    """
    if not run.result.trace:
        raise Refusal("This run has no trace to replay. Make it with Driver(Recorder()).")
    QApplication.instance() or QApplication([])
    playback = final_frame(with_comparison(run, Driver()))
    save_playback(playback, Path(path), Driver(), PlotView(), speed)

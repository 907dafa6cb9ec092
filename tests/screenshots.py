"""Remake the manual's pictures: `python -m tests.screenshots`."""

from dataclasses import replace

from PIL import Image

from ralg_gui.features.exporting import save_replay
from ralg_gui.model.run import perform
from ralg_gui.resources import DOCS
from solvers import RAlgorithm
from solvers.driver import Driver
from solvers.trace import Recorder
from tests.standalone import start_app

IMAGES = DOCS / "images"


def save(user, name, widget=None):
    user.qtbot.wait(300)
    user.settle()
    path = IMAGES / f"{name}.png"
    (widget or user.window).grab().save(str(path))
    Image.open(path).save(path, optimize=True)


def save_lesson(user, name, title, step):
    user.command(title)
    for _ in range(step - 1):
        user.command("Next step")
    save(user, name, user.window.pages.currentWidget())


def race_from_a_corner(user, example):
    user.command(example)
    surface = user.solve.surface.canvas
    user.click_plot(surface, *(surface.visible_box.centre + surface.visible_box.half_size * [-0.9, 0.8]))
    for method in ("Shor", "Nodal"):
        user.choose(user.sidebar.solver.method, method)
        user.command("Run")


def main():
    IMAGES.mkdir(exist_ok=True)
    user = start_app()
    user.command("Engel")
    user.command("Run")
    save(user, "first-run")
    race_from_a_corner(user, "Engel")
    user.command("To the start")
    user.command("To the end")
    save(user, "window")
    for title, name in (("Quantiles", "quantiles"), ("Diagnostics", "diagnostics")):
        save(user, name, user.page(title))

    race_from_a_corner(user, "Sample with outliers")
    document = replace(user.session.document, method=RAlgorithm(maxitn=16))
    run = perform(document, Driver(Recorder()))
    save_replay(run, IMAGES / "replay.gif", steps_per_second=1.5)

    user.command("Nile")
    user.command("Run")
    save(user, "series", user.page("Series"))
    save_lesson(user, "inside-nodal", "Walking the nodal lines", 3)
    save_lesson(user, "side-view", "The many minima of generalised LAD", 3)
    user.command("Dark theme")
    save_lesson(user, "inside-r-algorithm", "Why subgradient descent stalls, and dilation does not", 3)
    user.window.close()


if __name__ == "__main__":
    main()

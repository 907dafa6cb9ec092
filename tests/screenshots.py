"""Remake the manual's pictures: `python -m tests.screenshots`."""

import time
from functools import partial

from PIL import Image, ImageQt

from ralg_gui.export.animation import save_gif
from ralg_gui.resources import DOCS
from solvers.driver import Driver
from tests.standalone import start_app

IMAGES = DOCS / "images"


def save(user, name, widget=None):
    user.qtbot.wait(300)
    user.settle()
    path = IMAGES / f"{name}.png"
    (widget or user.window).grab().save(str(path))
    Image.open(path).save(path, optimize=True)


def save_lesson(user, name, title, slide):
    user.command(title)
    for _ in range(slide - 1):
        user.command("Next slide")
    save(user, name, user.window.pages.currentWidget())


def race_from_a_corner(user, example):
    user.command(example)
    surface = user.solve.surface.canvas
    user.click_plot(surface, *(surface.visible_box.centre + surface.visible_box.half_size * [-0.9, 0.8]))
    for method in ("Shor", "Nodal"):
        user.choose(user.sidebar.solver.method, method)
        user.command("Run")


def film_race(path):
    """The start page's race as it plays itself."""
    user = start_app(1280, 720, autoplay=True)
    frames, moments = [], []
    timeline = user.state.timeline

    def take():
        frames.append(user.window.grab().toImage())
        moments.append(time.perf_counter())

    user.command("Watch the two methods race", settle=False)
    user.wait_until(lambda: timeline.autoplaying)
    while timeline.autoplaying:
        user.qtbot.wait(70)
        take()
    user.settle()
    take()
    user.window.close()
    images = [partial(ImageQt.fromqimage(frame).convert, "RGB") for frame in frames]
    save_gif(images, path, Driver(), len(frames) / (moments[-1] - moments[0]))


def main():
    IMAGES.mkdir(exist_ok=True)
    film_race(IMAGES / "race.gif")
    user = start_app()
    user.command("Engel")
    user.command("Run")
    save(user, "first-run")
    race_from_a_corner(user, "Engel")
    user.command("To the start")
    user.command("To the end")
    save(user, "window")
    save(user, "quantiles", user.page("Quantiles"))

    user.command("Growth")
    user.click((page := user.page("Quantiles")).growth)
    save(user, "growth", page)

    user.command("Bad leverage")
    user.command("Run")
    save(user, "diagnostics", user.page("Diagnostics"))

    user.command("State crime")
    user.command("Run")
    save(user, "results", user.page("Results"))

    user.command("Nile")
    user.command("Run")
    save(user, "series", user.page("Series"))
    save_lesson(user, "inside-nodal", "Walking the nodal lines", 3)
    save_lesson(user, "side-view", "The many minima of generalised LAD", 3)
    user.command("Dark theme")
    save_lesson(user, "inside-r-algorithm", "Why subgradient descent is slow, and dilation is not", 3)
    user.window.close()


if __name__ == "__main__":
    main()

"""Lessons as values. The bundled ones are the files in assets/lessons; docs/teaching.md gives their keys."""

import functools
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from ralg_gui.model.contours import PlotView
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.design import Regression
from ralg_gui.model.document import Document, Subject
from ralg_gui.model.examples import examples, generate
from ralg_gui.model.spec import default_spec
from ralg_gui.resources import ASSETS
from ralg_gui.tables.editing import with_point_moved
from ralg_gui.tables.table import Table
from solvers.criterion import Criterion
from solvers.functions import ConvexFunction
from solvers.geometry.plane import Box
from solvers.method import Method
from solvers.methods import METHODS
from solvers.samples import Recipe


@dataclass(frozen=True)
class Slide:
    text: str
    document: Document | None = None  # None leaves the window as it is
    methods: tuple[Method, ...] = ()  # to run, in order
    page: str = "solve"  # its id
    speed: float | None = None  # replay the last run at this many iterations a second
    row: int | None = None  # or stand at this row of its trace
    editing: bool = False  # whether the points can be dragged
    run_name: str | None = None  # a kept run to replay
    shown: tuple[str, ...] = ()  # the parts of the window that it speaks of, even in a presentation
    view: PlotView | None = None


@dataclass(frozen=True)
class Lesson:
    title: str
    slides: tuple[Slide, ...]
    hidden: tuple[str, ...] = ()  # the parts of the window that it has no use for: each has a command show-…


@functools.cache
def bundled_scripts() -> dict[str, dict[str, Any]]:
    """By the stems of their files."""
    paths = sorted((ASSETS / "lessons").glob("*.toml"))
    return {path.stem: tomllib.loads(path.read_text(encoding="utf-8")) for path in paths}


def scripted_lesson(script: Mapping[str, Any]) -> Lesson:
    """Each slide changes the document of the one before it."""
    document, slides = Document(_subject(script)), []
    for entry in script["slide"]:
        methods = tuple(_method(**each) for each in entry.get("run", ()))
        document = _changed(document, entry)
        if methods:
            document = replace(document, method=methods[-1])
        given = {key: entry[key] for key in ("page", "speed", "row", "editing") if key in entry}
        frames: dict[str, Any] = {
            name: Box(*script[name]) for name in ("map_frame", "data_frame") if name in script
        }
        view = replace(PlotView(follow=entry.get("follow", False)), **frames)
        text = " ".join(entry["text"].split())
        slides.append(Slide(text, document, methods, shown=tuple(entry.get("show", ())), view=view, **given))
    return Lesson(script["title"], tuple(slides), tuple(script.get("hide", ())))


def own_lesson(title: str, notes: str, run_names: list[str]) -> Lesson:
    """A slide for each paragraph. One that begins with a kept run's name and a colon replays that run."""
    paragraphs = [text.strip() for text in notes.split("\n\n") if text.strip()]
    named = [next((name for name in run_names if text.startswith(f"{name}:")), None) for text in paragraphs]
    return Lesson(
        title, tuple(Slide(text, run_name=name) for text, name in zip(paragraphs, named, strict=True))
    )


def _subject(script: Mapping[str, Any]) -> Subject:
    if "function" in script:
        return ConvexFunction(**script["function"])
    if "example" in script:
        return examples()[script["example"]].load()
    if "recipe" in script:
        return generate(Recipe(**script["recipe"]))
    table = Table.of_numbers(script["data"])
    return Regression(Dataset(script["title"], table), default_spec(table))


def _changed(document: Document, entry: Mapping[str, Any]) -> Document:
    if "start" in entry:
        document = replace(document, start=tuple(map(float, entry["start"])) or None)
    if document.regression is None:
        return document
    dataset, spec = document.regression.dataset, document.regression.spec
    for move in entry.get("move", ()):
        cells = {name: value for name, value in move.items() if name != "row"}
        dataset = replace(dataset, table=with_point_moved(dataset.table, move["row"] - 1, cells), edited=True)
    if "criterion" in entry:
        spec = replace(spec, criterion=Criterion(**entry["criterion"]))
    return replace(
        document, subject=Regression(dataset, replace(spec, intercept=entry.get("intercept", spec.intercept)))
    )


def _method(method: str, published: bool = False, **parameters: Any) -> Method:
    kind: Any = METHODS[method]
    return replace(kind.published() if published else kind(), **parameters)

"""The rest of the two talks: functions, generated data, series, windows and experiments."""

from functools import partial

from PySide6.QtCore import QObject

from ralg_gui.jobs.workers import Lane
from ralg_gui.model.document import Document
from ralg_gui.model.generated import generate
from ralg_gui.panels.dialog import OptionsDialog
from ralg_gui.panels.messages import Button, ask
from ralg_gui.panels.talks.experiment_screen import ExperimentScreen
from ralg_gui.panels.talks.series_page import SeriesPage
from ralg_gui.panels.talks.windows_page import WindowsPage
from ralg_gui.shell.workbench import Action, Workbench
from solvers.experiments import EXPERIMENTS
from solvers.experiments.experiment import Experiment
from solvers.functions import ConvexFunction
from solvers.ralg.method import RAlgorithm
from solvers.samples import Recipe
from solvers.wording import listed


class Generating(QObject):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._recipe = Recipe()
        self._drawing = Lane(self, "Generating")

    def ask(self) -> None:
        OptionsDialog(self._bench, "Generate data", self._recipe, self._generate, "Generate").open()

    def _generate(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._drawing.start(lambda _: Document(generate(recipe)), self._bench.open_document)


def install(bench: Workbench) -> None:
    commands, screens = bench.commands, dict[type[Experiment], ExperimentScreen]()

    def minimise() -> None:
        bench.open_document(Document(ConvexFunction(), RAlgorithm()))

    def conduct(kind: type[Experiment]) -> None:
        """An experiment that has run keeps its findings until it is run again."""
        if kind not in screens:
            screens[kind] = ExperimentScreen(kind())
            screens[kind].finished.connect(bench.show_document)
            screens[kind].start()
        bench.show_screen(screens[kind])

    def before_closing(close: Action) -> None:
        if titles := [f"“{kind.title}”" for kind, screen in screens.items() if screen.has_slow_findings]:
            question = f"No project keeps the findings of {listed(titles)}. Close anyway?"
            ask(bench, question, {Button.Yes: close}, Button.Cancel)
        else:
            close()

    bench.before_closing = before_closing
    bench.welcome.offer(
        commands.add("File/open", "Generate data…", Generating(bench).ask, icon="dice-multiple-outline")
    )
    bench.welcome.offer(commands.add("File/open", "Minimise a function", minimise, icon="function-variant"))
    bench.add_page("Analyse/series", "Series", lambda: SeriesPage(bench.desk))
    bench.add_page("Analyse/series", "Windows", lambda: WindowsPage(bench.desk))
    experiments = commands.add_menu("Analyse/experiments", "Experiments", icon="flask-outline")
    for kind in EXPERIMENTS:
        commands.add(experiments, kind.title, partial(conduct, kind), tip=kind.summary)

"""The rest of the two talks: functions, generated data, series, windows and experiments."""

from functools import partial

from ralg_gui.features.series.page import SeriesPage
from ralg_gui.features.windows.page import WindowsPage
from ralg_gui.model.document import Document
from ralg_gui.panels.talks.experiment_screen import ExperimentScreen
from ralg_gui.ui.dialogs import Button, ask
from ralg_gui.ui.main_window import Action, MainWindow
from solvers.experiments import EXPERIMENTS
from solvers.experiments.experiment import Experiment
from solvers.functions import ConvexFunction
from solvers.ralg.method import RAlgorithm
from solvers.wording import listed


def install(window: MainWindow) -> None:
    commands, screens = window.commands, dict[type[Experiment], ExperimentScreen]()

    def minimise() -> None:
        window.open_document(Document(ConvexFunction(), RAlgorithm()))

    def conduct(kind: type[Experiment]) -> None:
        """An experiment that has run keeps its findings until it is run again."""
        if kind not in screens:
            screens[kind] = ExperimentScreen(kind())
            screens[kind].finished.connect(window.show_document)
            screens[kind].start()
        window.show_screen(screens[kind])

    def before_closing(close: Action) -> None:
        if titles := [f"“{kind.title}”" for kind, screen in screens.items() if screen.has_slow_findings]:
            question = f"No project keeps the findings of {listed(titles)}. Close anyway?"
            ask(window, question, {Button.Yes: close}, Button.Cancel)
        else:
            close()

    window.before_closing = before_closing
    window.welcome.offer(
        commands.add("file/open", "Generate data…", Generating(window).ask, icon="dice-multiple-outline")
    )
    window.welcome.offer(commands.add("file/open", "Minimise a function", minimise, icon="function-variant"))
    window.add_page("analyse/series", "Series", lambda: SeriesPage(window.state))
    window.add_page("analyse/series", "Windows", lambda: WindowsPage(window.state))
    experiments = commands.add_menu("analyse/experiments", "Experiments", icon="flask-outline")
    for kind in EXPERIMENTS:
        commands.add(experiments, kind.title, partial(conduct, kind), tip=kind.summary)

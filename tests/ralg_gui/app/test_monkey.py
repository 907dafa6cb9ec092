"""Seeded random sequences of what a user can do. RALG_GUI_ACTIONS and RALG_GUI_SEEDS make them longer."""

import os
import random
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPushButton,
)

from ralg_gui.features.lessons.scripts import bundled_scripts
from ralg_gui.model.design import build_design
from ralg_gui.model.examples import examples
from ralg_gui.tables.editing import with_cell
from ralg_gui.tables.table import Kind
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.controls import Choice
from ralg_gui.ui.grid_view import GridView
from ralg_gui.ui.number_field import NumberField
from tests.ledger import Ledger, assert_reopens_the_same
from tests.oracles import DATA
from tests.user import page_id

ACTIONS = int(os.environ.get("RALG_GUI_ACTIONS", 300))
SEEDS = range(1, 1 + int(os.environ.get("RALG_GUI_SEEDS", 2)))
FILES = [*sorted((DATA / "inputs").iterdir()), DATA / "reference" / "longley.csv", DATA / "README.md"]
FILES += [
    DATA / "reported" / name
    for name in ("panel-by-year.csv", "years-down.csv", "zip.csv", "race.csv", "base.dta")
]
ANALYSES = ["Diagnostics", "Compare", "Series", "Windows", "Quantiles", "Penalty", "Predict"]
PAGES = ["Solve"] * 4 + ["Results", "Data", "Log", "Inside", "Side view", *ANALYSES]
COMMANDS = (
    ["Run"] * 6 + ["One iteration"] * 2 + ["Pause", "Stop", "Stop", "Undo", "Undo", "Redo", "Replay", "Save"]
)
COMMANDS += ["Previous iteration", "Follow the path", "Sweep alpha", "Edit points", "Next slide"]
COMMANDS += ["Go back to this run's data and settings"]


class Monkey:
    """It seldom waits for work to end, so that actions land in the middle of runs, loads and saves."""

    def __init__(self, new_user, seed, project):
        self.new_user, self.random, self.project = new_user, random.Random(seed), project
        self.checked = 0
        self.open_window()

    def open_window(self):
        self.user = self.new_user(autoplay=True)
        self.ledger = Ledger(self.user, self.project)

    def act(self):
        weighted = {self.command: 30, self.choose: 14, self.turn_page: 7, self.scrub: 4, self.touch_plot: 5}
        weighted |= {self.edit: 7, self.tick: 4, self.slide: 3, self.load: 4, self.reopen: 1, self.close: 0.3}
        weighted |= {self.analyse: 12, self.name_run: 2, self.remove_run: 2, self.paste: 1, self.compare: 2}
        weighted |= {self.follow_advice: 3}
        self.may_remove = False
        if not self.user.window.isVisible():
            self.open_window()
        elif self.dialog is not None:
            self.answer(self.dialog)
        elif not self.user.window.has_subject():
            self.load()
        else:
            self.random.choices(list(weighted), list(weighted.values()))[0]()
        self.user.qtbot.wait(self.random.choice([0, 0, 1, 5, 25]))
        self.ledger.review(self.may_remove)

    def follow_advice(self):
        if self.user.verdict.remedy.isVisible():
            self.user.verdict.remedy.click()

    @property
    def dialog(self):
        return next((each for each in self.user.window.findChildren(QDialog) if each.isVisible()), None)

    def answer(self, dialog):
        if isinstance(dialog, QMessageBox):
            # A refusal is a sentence of ours, never a library's complaint.
            assert dialog.text().rstrip().endswith((".", "?")), dialog.text()
            button = self.random.choice(dialog.buttons())
            self.ledger.discarded = dialog.standardButton(button) == QMessageBox.StandardButton.Discard
            button.click()
        else:
            dialog.reject()

    def load(self):
        titles = [each.title for each in examples().values()] + [
            each["title"] for each in bundled_scripts().values()
        ]
        source = self.random.choice([*titles, "Minimise a function", *FILES])
        if isinstance(source, str):
            self.user.command(source, settle=False)
        else:
            self.user.window.fileRequested.emit(source)

    def reopen(self):
        self.user.window.fileRequested.emit(self.project)

    def close(self):
        self.user.window.close()

    def paste(self):
        QApplication.clipboard().setText("x\ty\n" + "".join(f"{x}\t{x * x % 7}\n" for x in range(12)))
        self.user.command("Paste data", settle=False)

    def name_run(self):
        if self.user.run is not None:
            self.user.state.name_run(self.user.run, f"run {self.random.randrange(100)}")

    def remove_run(self):
        if (run := self.user.run) is not None:
            self.may_remove = True
            self.user.action("Remove this run").trigger()
            self.user.action("Undo").trigger()
            assert self.user.run.result is run.result
            self.user.action("Redo").trigger()

    def analyse(self):
        """Use any control of the analysis page in front."""
        pages = [each for each in self.user.window.findChildren(AnalysisPage) if each.isVisible()]
        if not pages:
            self.turn_page(ANALYSES)
            return
        kinds = (Choice, QCheckBox, NumberField, QLineEdit, QPushButton)
        controls = [each for kind in kinds for each in pages[0].findChildren(kind) if each.isVisible()]
        control = self.random.choice(controls)
        if isinstance(control, Choice):
            self.pick(control)
        elif isinstance(control, NumberField):
            self.user.type(control, self.random.choice(["3", "8", "0.6"]), enter=False)
            control.finish_typing()
            for field in pages[0].findChildren(NumberField):  # a value that was refused is no work
                form = field.parent()
                if form.fault:
                    form.show_value(form.value, ())
                    form.show_value(form.value)
        elif control is getattr(pages[0], "taus", control).findChild(QLineEdit):
            self.user.type(control, self.random.choice(["0.3 0.6", "0.5", "2"]), enter=False)
            control.editingFinished.emit()
        elif control is pages[0].start or control is pages[0].stop or isinstance(control, QCheckBox):
            control.click()

    def compare(self):
        """Saving and reopening must give the same state. Returns whether it could be tried."""
        user = self.user
        user.state.timeline.seek(user.state.timeline.position)
        user.state.runner.stop()
        user.settle()
        user.qtbot.wait(200)  # for the repeat that follows a drag
        user.settle()
        is_at_rest = self.dialog is None and user.window.isVisible() and user.state.runner.live is None
        if is_at_rest:
            assert_reopens_the_same(user, self.new_user, self.project.with_name("copy.ralg"))
        return is_at_rest

    def command(self):
        name = self.random.choice(COMMANDS)
        self.may_remove = name == "Redo" and "Remove" in self.user.session.history.redoText()
        if self.user.action(name).isEnabled():
            self.user.command(name, settle=False)

    def choose(self):
        bar, surface = self.user.sidebar, self.user.solve.surface
        choices = [bar.solver.method] * 3 + [bar.model.kind, bar.model.penalty, bar.data.response, surface.up]
        self.pick(
            self.random.choice(
                [*choices, bar.data.roles.time, bar.data.roles.group, bar.function.form.fields["name"]]
            )
        )

    def pick(self, choice):
        if choice.isVisible() and choice.count():
            choice.setCurrentIndex(self.random.randrange(choice.count()))
            choice.activated.emit(choice.currentIndex())

    def tick(self):
        data = self.user.sidebar.data
        if data.isVisible() and data.predictors.count() and self.random.random() < 0.8:
            item = data.predictors.item(self.random.randrange(data.predictors.count()))
            if self.random.random() < 0.2:
                data.predictors.setCurrentItem(item)
                data.predictors.retype.trigger()
                return
            item.setCheckState(self.random.choice(list(type(item.checkState()))[::2]))
        elif data.isVisible():
            data.intercept.click()

    def slide(self):
        field = self.user.sidebar.model.form.fields[self.random.choice(["p", "q", "tau", "lam"])]
        if field.isVisible():
            self.ledger.dragged = True
            field.slider.setValue(self.random.randrange(101))

    def edit(self):
        session = self.user.session
        if session.regression is None:
            return
        table = session.regression.dataset.table
        row = self.random.randrange(len(table))
        column = self.random.choice([each for each in table.columns if each.kind is Kind.NUMBER])
        text = self.random.choice(["", "0", "-3.5", "1e9", None, None])
        if text is None:
            session.exclude({row})
        else:
            session.edit_dataset("Edit a cell", table=with_cell(table, row, column.name, text))

    def turn_page(self, titles=PAGES):
        if self.user.window.pages.offers(id := page_id(self.random.choice(titles))):
            self.user.window.pages.open(id)

    def scrub(self):
        timeline = self.user.state.timeline
        timeline.seek(self.random.randint(0, timeline.last))

    def touch_plot(self):
        solve = self.user.solve
        canvas = self.random.choice([solve.surface.canvas, solve.fit])
        if canvas.isVisible():
            box = canvas.visible_box
            x, y = box.centre + box.half_size * [self.random.uniform(-0.9, 0.9) for _ in range(2)]
            self.random.choice([canvas.clicked, canvas.hovered]).emit(x, y)

    def check(self):
        """Whatever is shown as current must be a fit to the data and the model as they are now."""
        user, regression = self.user, self.user.session.regression
        run, tables = user.run, user.window.findChildren(GridView)
        if regression is None or not user.banner.startswith(("Optimal", "Global", "Stopped", "Best")):
            return
        problem = build_design(regression).problem
        point = run.result.point
        for table in (each for each in tables if each.isVisible() and each.grid.title == "Coefficients"):
            assert np.array_equal(table.grid.columns[1], point)
        assert run.fit.criterion == replace(problem.criterion, rho_scale=run.fit.criterion.rho_scale)
        objective = replace(problem, criterion=run.fit.criterion).objective(point)
        slack = 1e-6 * problem.objective(np.zeros(problem.m))
        assert objective == pytest.approx(run.result.objective, rel=1e-6, abs=slack)
        self.checked += 1


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_breaks_nothing_loses_nothing_and_shows_nothing_stale(
    new_user, seed, tmp_path, monkeypatch
):
    project = tmp_path / "work.ralg"
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(project), ""))
    monkey = Monkey(new_user, seed + ACTIONS, project)
    for _ in range(ACTIONS):
        monkey.act()
        monkey.check()
    while not (monkey.user.window.has_subject() and monkey.compare()):
        monkey.act()
    assert monkey.checked > 0

"""The gestures of the analysis pages and their dialogs."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog

from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples, generate
from ralg_gui.ui.form import SettingsForm
from solvers.methods import METHODS
from solvers.samples import Recipe
from tests.oracles import REFERENCE
from tests.user import LEFT


def r_fit(name, tau=0.5):
    return next(fit for fit in REFERENCE[name]["fits"] if fit["tau"] == tau)


def open_generated(user, spec=None, **recipe):
    regression = generate(Recipe(**recipe))
    user.window.open_document(Document(replace(regression, spec=replace(regression.spec, **(spec or {})))))
    user.settle()


def open_text(user, folder, text):
    (folder / "data.csv").write_text(text, encoding="utf-8")
    user.open(folder / "data.csv")


def dialog(user):
    (shown,) = [each for each in user.window.findChildren(QDialog) if each.isVisible()]
    return shown


def pick(user, list_widget, *texts):
    """Select these entries alone, with Ctrl held after the first."""
    for index, text in enumerate(texts):
        (item,) = list_widget.findItems(text, Qt.MatchFlag.MatchExactly)
        keys = Qt.KeyboardModifier.ControlModifier if index else Qt.KeyboardModifier.NoModifier
        user.qtbot.mouseClick(list_widget.viewport(), LEFT, keys, list_widget.visualItemRect(item).center())


def click_cell(user, table, row, column=0):
    place = table.model().index(row, column)
    table.scrollTo(place)
    user.qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(place).center())
    user.settle()


def predict_file(user, page, path, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(path), ""))
    user.click(page.browse)


def computed(user, page):
    """Press the page's button if it has not computed by itself."""
    if page.start.isVisible():
        user.click(page.start)
    return page


def columns(table):
    return {name: list(cells) for name, cells in zip(table.grid.header, table.grid.columns, strict=True)}


def rows(table):
    """By their first cell."""
    return {first: rest for first, *rest in zip(*table.grid.columns, strict=True)}


def generate_by_dialog(user, **typed):
    user.command("Generate data")
    shown = dialog(user)
    for name, text in typed.items():
        user.type(shown.findChild(SettingsForm).fields[name], text, enter=False)
    user.click(shown.confirm)


def run_from_a_corner(user, example, method):
    """Returns the surface, in plain coordinates."""
    user.command(example)
    surface = user.solve.surface
    box = surface.canvas.visible_box
    user.choose(user.sidebar.solver.method, METHODS[method].title)
    user.click_plot(surface.canvas, *(box.centre + 0.8 * box.half_size * [-1, 1]))
    user.command("Run")
    return surface.canvas


def edited(example, edit=lambda spec: spec):
    regression = examples()[example].load()
    return replace(regression, spec=edit(regression.spec))


def with_table(regression, edit, *arguments):
    table = edit(regression.dataset.table, *arguments)
    return replace(regression, dataset=replace(regression.dataset, table=table))


def power_map_of(user, steps):
    """The Penalty page's map, with its options dialog filled in."""
    tabs = user.page("Penalty")
    tabs.setCurrentWidget(view := tabs.powers)
    user.click(view.options)
    user.type(dialog(user).form.fields["steps"], str(steps))
    return view

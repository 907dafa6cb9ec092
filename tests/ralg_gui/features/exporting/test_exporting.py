import base64
import io
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageSequence
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLineEdit

from ralg_gui.features.exporting import save_replay
from ralg_gui.features.exporting.figure import figure_of
from ralg_gui.features.exporting.figure_files import save_figure
from ralg_gui.features.exporting.report import save_report
from ralg_gui.model.document import Document
from ralg_gui.model.examples import examples
from ralg_gui.model.run import perform
from ralg_gui.state.tasks import TASKS
from ralg_gui.ui.canvas.widget import Canvas
from ralg_gui.ui.theme import Theme, apply_theme
from solvers.driver import Driver
from solvers.functions import ConvexFunction
from solvers.picture import Axis, Line, Picture, Points
from solvers.ralg.method import RAlgorithm
from solvers.trace import Recorder
from tests.analyst import computed
from tests.user import LEFT

needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler")
UNPROVED = RAlgorithm(maxitn=3, finish=False)
NAME = "<b>x</b> & Дохід"


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "data.csv"
    path.write_text(f"{NAME},=1+1\n1,2\n2,4.5\n3,\n4,7\n5,11.5\n6,12\n7,30\n", encoding="utf-8")
    return path


@pytest.fixture
def fitted(user, source):
    QApplication.clipboard().clear()
    user.open(source)
    user.command("Run")
    yield user
    QApplication.clipboard().clear()


def run_with(user, method):
    user.session.edit("Method", method=method)
    user.command("Run")


def click_entry(user, menu, text):
    (action,) = [each for each in menu.actions() if each.text().replace("&", "").rstrip("…") == text]
    assert action.isEnabled()
    user.qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())


def export(user, text):
    menu = user.action("Export").menu()
    menu.popup(user.window.pos())
    click_entry(user, menu, text)
    user.settle()


def right_click(user, view, text):
    place = view.viewport().rect().center()
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, view.viewport().mapToGlobal(place))
    QApplication.sendEvent(view.viewport(), event)
    click_entry(user, QApplication.activePopupWidget(), text)
    user.settle()


def save_as(user, path, kind=None, settle=True):
    (dialog,) = [each for each in user.window.findChildren(QFileDialog) if each.isVisible()]
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    if kind is not None:
        user.choose(dialog.findChild(QComboBox, "fileTypeCombo"), kind)
    field = dialog.findChild(QLineEdit, "fileNameEdit")
    field.setText(str(path))
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    if settle:
        user.settle()
    return path


def press_copy(user, widget):
    widget.setFocus()
    user.qtbot.keyClick(widget, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    user.settle()
    return QApplication.clipboard().mimeData()


def svg_texts(path):
    return [each.text.replace("\xa0", " ") for each in ElementTree.parse(path).iterfind(".//{*}text")]


def pdf_text(path):
    return " ".join(subprocess.check_output(["pdftotext", "-raw", path, "-"]).decode().split())


def test_ctrl_c_copies_the_coefficients_as_a_table(fitted):
    copied = press_copy(fitted, fitted.window)
    rows = [line.split("\t") for line in copied.text().splitlines()]
    assert [(row[0], float(row[1])) for row in rows[1:3]] == list(
        zip(["Intercept", NAME], fitted.run.fit.point, strict=True)
    )
    assert "<table" in copied.html() and "Optimal" in copied.html()


def test_ctrl_c_copies_a_selection_or_a_plot_or_text(fitted):
    table = fitted.solve.summary.table
    cells = QItemSelection(table.model().index(1, 0), table.model().index(1, 1))
    table.selectionModel().select(cells, QItemSelectionModel.SelectionFlag.Select)
    assert press_copy(fitted, table).text().startswith(f"Term\tEstimate\n{NAME}\t")
    assert press_copy(fitted, fitted.solve.fit).imageData().width() > 1800
    log = fitted.page("Log")
    log.selectAll()
    assert press_copy(fitted, log).text().split() == log.toPlainText().split()


def test_the_data_page_copies_a_cell_or_its_rows_as_sorted(fitted):
    table = fitted.page("Data").table
    table.setCurrentIndex(table.model().index(1, 1))
    assert press_copy(fitted, table).text() == "4.5"
    right_click(fitted, table, "Sort descending")
    right_click(fitted, table, "Copy table")
    assert QApplication.clipboard().text().splitlines()[:3] == [f"{NAME}\t =1+1", "7\t30", "6\t12"]


def test_a_table_is_saved_from_its_own_menu_in_the_chosen_format(fitted, tmp_path):
    right_click(fitted, fitted.page("Results").table, "Save table as")
    save_as(fitted, tmp_path / "out", "Excel")
    assert (
        pd.read_excel(tmp_path / "out.xlsx", engine="openpyxl")["Estimate"].tolist()
        == fitted.run.fit.point.tolist()
    )


def test_data_with_fit_and_the_trace(fitted, tmp_path):
    export(fitted, "Data with fit")
    frame = pd.read_csv(save_as(fitted, tmp_path / "fit.csv"))
    assert frame["Residual"].abs().sum() == pytest.approx(fitted.run.fit.objective)
    assert frame["Left out because"].dropna().to_dict() == {2: "“=1+1” is missing"}
    export(fitted, "Iteration trace")
    assert len(pd.read_excel(save_as(fitted, tmp_path / "trace.xlsx"), engine="openpyxl")) == len(
        fitted.run.result.trace
    )


def test_the_source_file_is_never_written(fitted, source):
    before = source.read_bytes()
    export(fitted, "Data with fit")
    save_as(fitted, source)
    assert "data's own file" in fitted.message().text() and source.read_bytes() == before
    fitted.message().close()


def test_a_name_with_a_dot_gets_its_suffix_but_replaces_nothing_unasked(fitted, tmp_path):
    export(fitted, "Coefficient table")
    save_as(fitted, tmp_path / "tau0.5")
    assert (tmp_path / "tau0.5.csv").exists()
    export(fitted, "Coefficient table")
    save_as(fitted, tmp_path / "tau0.5")
    assert "already exists" in fitted.message().text()
    fitted.message().close()


def test_an_earlier_run_is_exported_with_its_own_data_and_model(fitted, tmp_path):
    earlier = fitted.run
    fitted.session.exclude({0})
    fitted.choose(fitted.sidebar.model.kind, "Least squares")
    export(fitted, "Data with fit")
    frame = pd.read_csv(save_as(fitted, tmp_path / "fit.csv"))
    assert frame["Residual"].abs().sum() == pytest.approx(earlier.fit.objective)
    assert frame["Residual"].count() == 6
    export(fitted, "Report as HTML")
    assert "LAD of" in save_as(fitted, tmp_path / "report.html").read_text(encoding="utf-8")
    export(fitted, "Replay as GIF")
    assert Image.open(save_as(fitted, tmp_path / "replay.gif")).n_frames == len(earlier.result.trace)
    export(fitted, "Copy as Python")
    names = {}
    exec(QApplication.clipboard().text(), names)
    assert np.array_equal(names["fit"].point, earlier.fit.point)


def test_a_page_that_is_out_of_date_is_not_exported(fitted, costly):
    page = fitted.page("Quantiles")
    computed(fitted, page)
    fitted.session.exclude({0})
    fitted.wait_until(lambda: page.banner.text.startswith("Out of date"))
    fitted.command("Copy plot")
    assert "out of date" in fitted.message().text() and QApplication.clipboard().image().isNull()
    fitted.message().close()


def test_copy_as_python(fitted):
    export(fitted, "Copy as Python")
    names = {}
    exec(QApplication.clipboard().text(), names)
    assert np.array_equal(names["fit"].point, fitted.run.fit.point)


def test_a_plot_is_light_in_the_dark_theme_and_fine_enough_for_print(fitted, tmp_path):
    apply_theme(Theme(dark=True))
    right_click(fitted, fitted.solve.fit, "Save plot as")
    with Image.open(save_as(fitted, tmp_path / "plot.png")) as image:
        assert round(image.info["dpi"][0]) == 300 and image.width > 1800
        assert np.median(image) == 255 and np.min(image) < 60


def test_a_plot_keeps_its_text_and_its_view_and_says_what_is_not_proved(fitted, tmp_path):
    run_with(fitted, UNPROVED)
    canvas = fitted.solve.fit
    fitted.drag(canvas, (6.5, 5), (2.5, 5))
    right_click(fitted, canvas, "Save plot as")
    texts = svg_texts(save_as(fitted, tmp_path / "plot.svg"))
    assert all(part in "".join(texts) for part in (NAME, "=1+1", "not proved optimal")) and "9" in texts
    assert "1" not in texts and "<image" not in (tmp_path / "plot.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("suffix", "viewer"),
    [
        (".svg", "rsvg-convert -w 605 -o seen.png plot.svg"),
        (".pdf", "pdftoppm -r 96 -png -singlefile plot.pdf seen"),
    ],
)
def test_other_viewers_show_what_the_png_shows(qapp, tmp_path, suffix, viewer):
    """The data lie far from zero, and the line runs out of the frame."""
    if not shutil.which(viewer.split()[0]):
        pytest.skip("needs that viewer")
    x = 1.7e9 + np.arange(10.0)
    marks = [
        Points(x, np.arange(10.0) % 3, 12, colour=0),
        Line(x[[0, -1]], [-9, 12], 6, colour=0, framed=False),
    ]
    figure = figure_of(Picture("Title", Axis("x"), Axis("y"), marks), Driver())
    for name in ("plot.png", f"plot{suffix}"):
        save_figure(figure, tmp_path / name, Driver())
    subprocess.run(viewer.split(), cwd=tmp_path, check=True)

    def orange(name):
        pixels = np.asarray(Image.open(tmp_path / name).convert("RGB").resize((605, 416)), int)
        return pixels[..., 0] - pixels[..., 2] > 100

    ours, theirs = orange("plot.png"), orange("seen.png")
    assert (ours & theirs).sum() > 0.8 * (ours | theirs).sum() > 2000
    assert not theirs[:20].any() and not theirs[-30:].any()


def test_what_the_pointer_lights_up_is_not_saved(fitted, tmp_path):
    canvas, saved = fitted.solve.surface.canvas, []
    for hovering in (False, True):
        count = len(canvas.picture.marks)
        if hovering:
            fitted.qtbot.mouseMove(canvas.viewport(), canvas.viewport().rect().center())
            fitted.wait_until(lambda count=count: len(canvas.picture.marks) > count)
        right_click(fitted, canvas, "Save plot as")
        saved.append(save_as(fitted, tmp_path / f"{hovering}.svg").read_bytes())
    assert saved[0] == saved[1]


def test_the_html_report_is_self_contained(fitted, tmp_path):
    export(fitted, "Report as HTML")
    html = save_as(fitted, tmp_path / "report.html").read_text(encoding="utf-8")
    sources = re.findall(r'(?:src|href)="(.{14})', html)
    assert len(sources) >= 3 and set(sources) == {"data:image/svg"}
    assert "Optimal" in html and NAME not in html


@needs_poppler
def test_the_pdf_report_says_what_is_not_proved(fitted, tmp_path):
    run_with(fitted, UNPROVED)
    export(fitted, "Report as PDF")
    text = pdf_text(save_as(fitted, tmp_path / "report.pdf"))
    for part in (NAME, "Proved optimal no", "“=1+1” is missing", "Convergence", "not proved optimal"):
        assert part in text


@needs_poppler
def test_a_wide_table_stays_on_the_page(fitted, tmp_path):
    wide = replace(fitted.run, ranges=np.full((2, 2), -1.23456e-100))
    dataset = replace(wide.design.dataset, truth=dict.fromkeys(wide.names, -1.23456e-100))
    save_report(replace(wide, design=replace(wide.design, dataset=dataset)), tmp_path / "wide.pdf", Driver())
    boxes = subprocess.check_output(["pdftotext", "-bbox", tmp_path / "wide.pdf", "-"]).decode()
    assert "squares" in boxes and ">Estimate<" in boxes
    assert max(map(float, re.findall(r'xMax="([\d.]+)"', boxes))) < 550


def test_a_function_has_a_report_and_frames(user, tmp_path):
    user.window.open_document(Document(ConvexFunction(), UNPROVED))
    user.command("Run")
    export(user, "Report as HTML")
    assert "Minimum of Maxquad" in save_as(user, tmp_path / "report.html").read_text(encoding="utf-8")
    export(user, "Replay as frames")
    names = sorted(each.name for each in save_as(user, tmp_path / "film").iterdir())
    assert names == [f"frame-{row:03}.png" for row in range(len(user.run.result.trace))]
    export(user, "Replay as frames")
    save_as(user, tmp_path / "report.html")
    assert "could not be made" in user.message().text()
    user.message().close()


@pytest.fixture
def thirty_steps(user):
    user.window.open_document(Document(examples()["engel"].load()))
    run_with(user, RAlgorithm(maxitn=29, epsx=0, finish=False))
    return user


def test_a_gif_of_thirty_steps_is_small(thirty_steps, tmp_path):
    export(thirty_steps, "Replay as GIF")
    path = save_as(thirty_steps, tmp_path / "replay.gif")
    with Image.open(path) as gif:
        corners = [frame.convert("RGB").getpixel((0, 0)) for frame in ImageSequence.Iterator(gif)]
        assert corners == [(255, 255, 255)] * 30 and gif.width == 1000
    assert path.stat().st_size < 2_000_000
    assert not [each for each in QApplication.topLevelWidgets() if isinstance(each, Canvas)]


@pytest.mark.parametrize(("command", "name"), [("Replay as GIF", "film.gif"), ("Replay as frames", "film")])
def test_stop_ends_a_replay_and_leaves_nothing(thirty_steps, tmp_path, command, name):
    user, folder = thirty_steps, tmp_path / "out"
    folder.mkdir()
    export(user, command)
    save_as(user, folder / name, settle=False)
    user.wait_until(lambda: TASKS.labelled[0].driver.progress.fraction)
    user.command("Stop")
    assert not list(folder.iterdir()) and "Stopped" in user.window.statusBar().currentMessage()


def test_save_replay_needs_only_a_traced_run_and_a_path(qapp, tmp_path):
    document = Document(examples()["wages"].load(), RAlgorithm(maxitn=3))
    run = perform(document, Driver(Recorder()))
    save_replay(run, str(tmp_path / "wages.gif"))
    with Image.open(tmp_path / "wages.gif") as gif:
        assert gif.n_frames == len(run.result.trace) > 3
    with pytest.raises(ValueError, match="no trace"):
        save_replay(perform(document, Driver()), tmp_path / "empty.gif")


def test_the_panels_of_the_quantiles_are_saved_and_copied_as_one_figure(user, tmp_path):
    user.command("Grunfeld")
    page = computed(user, user.page("Quantiles"))
    export(user, "Save plot as")
    texts = set(map(str.strip, svg_texts(save_as(user, tmp_path / "panels.svg"))))
    assert {"Intercept", "value", "firm: IBM", "firm: Westinghouse"} <= texts
    right_click(user, page.plot, "Copy plot")
    user.settle()
    image = QApplication.clipboard().image()
    assert image.height() > 0.75 * image.width() > 0  # taller than a single plot, for its four rows
    QApplication.clipboard().clear()


@pytest.mark.parametrize("slow", [False, True])
def test_the_report_has_the_panels_while_their_page_is_open_and_up_to_date(user, tmp_path, request, slow):
    def panels():
        user.command("Run")
        export(user, "Report as HTML")
        path = save_as(user, tmp_path / "report.html")
        found = re.search(
            r'alt="Coefficients against τ" src="[^,]*,([^"]*)', path.read_text(encoding="utf-8")
        )
        path.unlink()
        return found and set(svg_texts(io.BytesIO(base64.b64decode(found[1]))))

    if slow:
        request.getfixturevalue("costly")
    user.command("Stack loss")
    assert panels() is None
    computed(user, user.page("Quantiles"))
    assert {"AIRFLOW", "ACIDCONC"} <= panels()
    user.page("Solve")
    user.tick(user.sidebar.data.predictors, "ACIDCONC")
    assert panels() is None if slow else panels() & {"AIRFLOW", "ACIDCONC"} == {"AIRFLOW"}

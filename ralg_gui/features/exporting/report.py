"""A run's report with its plots, as one HTML file or as a PDF."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QFont,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextOption,
)

from ralg_gui.export.report import report_html, report_title
from ralg_gui.features.exporting.figure import Figure, caveat, contours_for, figure_of
from ralg_gui.features.exporting.figure_files import pdf_pages, svg_of
from ralg_gui.model.atomic import atomic_path
from ralg_gui.model.contours import PlotView
from ralg_gui.model.playback import final_frame
from ralg_gui.model.run import Run
from ralg_gui.ui.pictures.convergence import convergence_picture
from ralg_gui.ui.pictures.data_fit import data_fit_picture, data_points
from ralg_gui.ui.pictures.surface import surface_picture
from ralg_gui.ui.theme import Theme
from solvers.driver import Driver
from solvers.picture import Axis, ColourRole, Picture, Rule

_PLOT_SIZE = QSize(450, 360)
_WIDE_SIZE = QSize(900, 360)  # right across a PDF's page
_ROOM_BELOW_HEADING = 130
_MARGINS = QMarginsF(64, 64, 64, 76)


def save_report(
    run: Run, path: Path, driver: Driver, view: PlotView | None = None, pictures: Sequence[Picture] = ()
) -> None:
    """The suffix, .html or .pdf, names the format. `pictures` follow the run's own plots."""
    driver.report("Drawing the plots")
    paged = path.suffix.lower() == ".pdf"
    figures = [
        figure_of(each, driver, _WIDE_SIZE if paged and each.panels else _PLOT_SIZE)
        for each in [*_pictures(run, view or PlotView(), driver), *pictures]
    ]
    driver.report("Writing the report")
    if paged:
        data = _pdf(report_html(run, driver, paged=True), report_title(run), figures, driver)
    else:
        data = report_html(run, driver, [(each.title, svg_of(each, driver)) for each in figures]).encode()
    with atomic_path(path) as temporary:
        temporary.write_bytes(data)


def _pictures(run: Run, view: PlotView, driver: Driver) -> list[Picture]:
    playback, pictures = final_frame(run), []
    if run.design is not None:
        problem, point = run.design.problem, run.result.point
        marks = [
            Rule(y=0, colour=ColourRole.MUTED, id="zero"),
            data_points(problem.fitted(point), problem.residuals(point)),
        ]
        across = Axis(f"fitted {run.design.spec.response.name}")
        pictures += [data_fit_picture(playback), Picture("Residuals", across, Axis("residual"), marks)]
    pictures.append(surface_picture(playback, contours_for(playback, view, _PLOT_SIZE, driver)))
    if playback.current is not None and len(playback.current.trace) > 1:
        pictures.append(convergence_picture(playback, view))
    return [picture.with_notes(caveat(playback)) for picture in pictures]


def _pdf(html: str, title: str, figures: list[Figure], driver: Driver) -> bytes:
    """The text, and then the plots in lines. Qt's text layout could place them only as bitmaps."""
    buffer = QBuffer()
    with pdf_pages(buffer, title, QPageSize(QPageSize.PageSizeId.A4)) as (writer, painter):
        pages = _PdfPages(writer, painter)
        top = pages.add_text(html, driver) + 24
        for line in _lines_of(figures):
            tallest = max(figure.size.height() for figure in line)
            zoom = min(pages.body.width() / _WIDE_SIZE.width(), pages.body.height() / tallest)
            left, height = pages.body.left(), zoom * tallest
            if top + height > pages.body.bottom():
                top = pages.turn()
            for figure in line:
                area = QRectF(QPointF(left, top), QSizeF(figure.size) * zoom)
                figure.paint(painter, area, driver)
                left = area.right()
            top += height + 12
    return bytes(buffer.data().data())


def _lines_of(figures: list[Figure]) -> list[list[Figure]]:
    """As many to a line as fit across the page."""
    lines: list[list[Figure]] = [[]]
    for figure in figures:
        if sum(each.size.width() for each in [*lines[-1], figure]) > _WIDE_SIZE.width():
            lines.append([])
        lines[-1].append(figure)
    return lines


def _keep_headings_with_text(document: QTextDocument) -> None:
    block, height = document.firstBlock(), document.pageSize().height()
    while block.isValid():
        style = block.blockFormat()
        if style.headingLevel():
            top = document.documentLayout().blockBoundingRect(block).top()
            if height - top % height < _ROOM_BELOW_HEADING:
                style.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(style)
        block = block.next()


class _PdfPages:
    def __init__(self, writer: QPdfWriter, painter: QPainter) -> None:
        self._writer, self._painter, self._count = writer, painter, 0
        self.body = QRectF(0, 0, writer.width(), writer.height()).marginsRemoved(_MARGINS)
        self._font = Theme().font()
        self._font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)

    def turn(self) -> float:
        """Begin a numbered page, and return where its text starts."""
        if self._count:
            self._writer.newPage()
        self._count += 1
        self._painter.setFont(self._font)
        self._painter.setPen(Theme().colour(ColourRole.MUTED))
        foot = QRectF(self.body.bottomLeft(), QSizeF(self.body.width(), _MARGINS.bottom()))
        self._painter.drawText(foot, Qt.AlignmentFlag.AlignCenter, str(self._count))
        return self.body.top()

    def add_text(self, html: str, driver: Driver) -> float:
        """Return where it ends on the last page."""
        document = QTextDocument()
        document.setDefaultFont(self._font)
        wrapping = QTextOption()
        wrapping.setWrapMode(QTextOption.WrapMode.WordWrap)  # or a full table breaks names after each letter
        wrapping.setUseDesignMetrics(True)
        document.setDefaultTextOption(wrapping)
        document.setDocumentMargin(0)
        document.setHtml(html)
        document.setPageSize(self.body.size())
        zoom = min(self.body.width() / document.size().width(), 1.0)  # a wide table must not be cut off
        document.setPageSize(size := self.body.size() / zoom)
        _keep_headings_with_text(document)
        layout, context = document.documentLayout(), QAbstractTextDocumentLayout.PaintContext()
        for page in range(document.pageCount()):
            driver.check()
            self.turn()
            context.clip = shown = QRectF(QPointF(0, page * size.height()), size)
            self._painter.save()
            self._painter.translate(self.body.topLeft())
            self._painter.scale(zoom, zoom)
            self._painter.translate(-shown.topLeft())
            self._painter.setClipRect(shown)
            layout.draw(self._painter, context)
            self._painter.restore()
        return self.body.top() + zoom * (
            layout.blockBoundingRect(document.lastBlock()).bottom() - shown.top()
        )

"""Predictions for typed values, or for the rows of another file."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QFileDialog, QPushButton

from ralg_gui.jobs.desk import Desk
from ralg_gui.model.analysis.answers import (
    Answers,
    NewFile,
    answers_finding,
    answers_grid,
    file_request,
    typed_request,
)
from ralg_gui.model.analysis.inputs import reading_options
from ralg_gui.model.analysis.prediction import Model, model_request
from ralg_gui.model.analysis.request import Finding
from ralg_gui.panels.analysis.input_table import InputTable
from ralg_gui.panels.analysis.study import WAITING, Asked, Study, of_run
from ralg_gui.panels.analysis.study_page import StudyPage
from ralg_gui.panels.controls import STRETCH, Choice, configured, row, splitter
from ralg_gui.panels.import_dialog import ImportDialog
from ralg_gui.plots.analysis.prediction import prediction_picture
from ralg_gui.tables.reading import SUFFIXES
from solvers.statistics.prediction import PredictionOptions

_LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)


class PredictPage(StudyPage[Answers]):
    """Two studies: the band takes a few fits, after which each new value is answered at once."""

    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "Predicting", "Predict")
        self.source = Choice("What to predict for.").fit_to_options()
        self.browse = QPushButton("Predict a file…")
        self.reading = configured(QPushButton("Import options…"), toolTip="Choose how the file is read.")
        self.flagged = configured(QCheckBox("Flagged rows only"), toolTip="List the rows that need a look.")
        self.level = Choice(
            PredictionOptions.parameters()["level"].help,
            ((each, f"{100 * each:g} % band") for each in _LEVELS),
        ).fit_to_options()
        self.level.show_value(PredictionOptions().level)
        self.inputs = InputTable()
        self._model: Study[Model] = Study(self, desk, self._ask_model, "Fitting the band")
        self.table = self.new_table(
            lambda answers: answers_grid(answers, self.flagged.isChecked() and answers.file is not None)
        )
        self.plot = self.new_canvas(prediction_picture)
        results = splitter("predictions", Qt.Orientation.Vertical, (self.plot, 2), (self.table, 1))
        whole = splitter("predict", Qt.Orientation.Horizontal, (self.inputs, 1), (results, 2))
        self.lay_out(
            row(self.source, self.browse, self.reading, STRETCH, self.flagged, self.level), results, whole
        )

        self._model.changed.connect(self._follow_model)
        self._model.progressed.connect(self.show_progress)
        self.level.chosen.connect(self._model.follow)
        self.source.chosen.connect(self._show_source)
        self.browse.clicked.connect(self._ask_file)
        self.reading.clicked.connect(self._ask_reading)
        self.flagged.toggled.connect(self.retabulate)
        self.inputs.edited.connect(self.study.follow)
        self.inputs.currentCellChanged.connect(self.study.follow)
        self.session.opened.connect(self._forget)
        self._forget()

    @property
    def working(self) -> Study[Any]:
        return self._model if self._model.fresh is None else self.study

    def ask(self) -> Asked[Answers]:
        model = self._model.fresh
        if model is None:
            return WAITING
        if self.source.value is not None:
            return file_request(model, self.source.value)
        return typed_request(model, self.inputs.typed, self.inputs.current_name)

    def finding(self, value: Answers) -> Finding:
        return answers_finding(value)

    def doubt(self, value: Answers) -> str:
        return "" if value.model.run.result.optimal else "not proved optimal"

    def predict_file(self, file: NewFile | None) -> None:
        files = [] if file is None else [(file, file.path.name)]
        self.source.offer([(None, "Typed values"), *files])
        self.source.show_value(file)
        self.source.setVisible(file is not None)
        self._show_source()

    def _ask_model(self) -> Asked[Model]:
        return of_run(self.desk, lambda run: model_request(run, PredictionOptions(self.level.value)))

    def _follow_model(self) -> None:
        if self._model.fresh is not None:
            self.inputs.show_inputs(self._model.fresh.inputs)
        self.study.follow()
        self.follow_study()

    def _show_source(self) -> None:
        self.inputs.setVisible(self.source.value is None)
        for control in (self.reading, self.flagged):
            control.setVisible(self.source.value is not None)
        self.study.follow()

    def _ask_file(self) -> None:
        assert self.session.regression is not None
        folder = str(Path(self.session.regression.dataset.source or "").parent)
        patterns = " ".join(f"*{suffix}" for suffix in SUFFIXES)
        name, _ = QFileDialog.getOpenFileName(self, "Predict", folder, f"Tables ({patterns});;All files (*)")
        if name:
            self.predict_file(NewFile(Path(name)))

    def _ask_reading(self) -> None:
        regression, file = self.session.regression, self.source.value
        assert regression is not None
        dialog = ImportDialog(
            self, file.path, reading_options(regression, file.options), regression.dataset.options
        )
        dialog.accepted.connect(lambda: self.predict_file(NewFile(file.path, dialog.options)))
        dialog.open()

    def _forget(self) -> None:
        self.inputs.forget()
        self.predict_file(None)

"""Predictions for typed values, or for the rows of another file."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox

from ralg_gui.features.predict.analysis import (
    PredictionResult,
    PredictPageOptions,
    file_request,
    prediction_finding,
    prediction_grid,
    typed_request,
)
from ralg_gui.features.predict.input_table import InputTable
from ralg_gui.features.predict.inputs import read_new_rows, reading_options
from ralg_gui.features.predict.model import PredictionModel, model_request
from ralg_gui.features.predict.pictures import prediction_picture, truth_picture
from ralg_gui.model.dataset import Dataset
from ralg_gui.model.request import Finding
from ralg_gui.state.app_state import AppState
from ralg_gui.state.tasks import LatestTaskRunner
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.reading import AUTOMATIC
from ralg_gui.ui.analysis_page import AnalysisPage
from ralg_gui.ui.cached_analysis import WAITING, Asked, CachedAnalysis, of_run
from ralg_gui.ui.controls import STRETCH, Choice, configured, push_button, row, splitter
from ralg_gui.ui.dialogs import show_refusal
from ralg_gui.ui.import_dialog import ImportDialog, choose_table
from ralg_gui.ui.main_window import MainWindow
from solvers.inputs import Refusal
from solvers.statistics.prediction import PredictionOptions

_LEVELS = (0.5, 0.8, 0.9, 0.95, 0.99)


class PredictPage(AnalysisPage[PredictionResult]):
    """`_model` makes the fit and its band, which is slow. `analysis` then predicts from it at once."""

    def __init__(self, state: AppState) -> None:
        super().__init__(state, "Predicting", "Predict")
        self.source = Choice(
            "What to predict for.",
            chosen=lambda is_file: self._edit("Change what is predicted", predicts_new_rows=is_file),
        ).fit_to_options()
        self.browse = push_button("Predict a file…", self._choose_file)
        self.reading = push_button(
            "Import options…", self._choose_import_options, toolTip="Choose how the file is read."
        )
        self.flagged = configured(QCheckBox("Flagged rows only"), toolTip="List the rows that need a look.")
        self.level = Choice(
            PredictionOptions.parameters()["level"].help,
            chosen=lambda level: self._edit("Change the band", band=PredictionOptions(level)),
        ).fit_to_options()
        self._loading = LatestTaskRunner(self, "Reading")
        self.inputs = InputTable()
        self._model: CachedAnalysis[PredictionModel] = CachedAnalysis(
            self, state, self._model_request, "Fitting the band"
        )
        self.table = self.new_table(
            lambda result: prediction_grid(result, self.flagged.isChecked() and result.file is not None)
        )
        self.plot = self.new_canvas(prediction_picture)
        self.truth = self.new_canvas(truth_picture)
        plots = splitter("", Qt.Orientation.Horizontal, (self.plot, 1), (self.truth, 1))
        self.truth.hide()
        results = splitter("predictions", Qt.Orientation.Vertical, (plots, 2), (self.table, 1))
        whole = splitter("predict", Qt.Orientation.Horizontal, (self.inputs, 1), (results, 2))
        self.lay_out(
            row(self.source, self.browse, self.reading, STRETCH, self.flagged, self.level), results, whole
        )

        self._model.changed.connect(self._follow_model)
        self._model.progressed.connect(self.show_progress)
        self.remember("predict/flagged", self.flagged)
        self.flagged.toggled.connect(self.retabulate)
        self.inputs.edited.connect(self._take_input)
        self.inputs.currentCellChanged.connect(self._plot_input)
        self.session.opened.connect(self._forget)
        self.session.documentChanged.connect(self._show_options)
        self._show_options()

    @property
    def working(self) -> CachedAnalysis[Any]:
        return self._model if self._model.fresh is None else self.analysis

    def ask(self) -> Asked[PredictionResult]:
        model = self._model.fresh
        if model is None:
            return WAITING
        if self._file is not None:
            return file_request(model, self._file)
        along = str(self.session.choices.get("predict/along", ""))
        return typed_request(model, dict(self._options.typed), along)

    def finding(self, value: PredictionResult) -> Finding:
        return prediction_finding(value)

    def present(self, value: PredictionResult) -> None:
        self.truth.setVisible(value.accuracy is not None)

    def caveat(self, value: PredictionResult) -> str:
        return "" if value.model.run.result.optimal else "not proved optimal"

    @property
    def _options(self) -> PredictPageOptions:
        return self.session.document.options_of(PredictPageOptions)

    @property
    def _file(self) -> Dataset | None:
        """The rows to predict for; None for the typed values."""
        options = self._options
        return options.new_rows if options.predicts_new_rows else None

    @property
    def _data(self) -> Dataset:
        assert self.session.regression is not None, "only a regression predicts"
        return self.session.regression.dataset

    def _edit(self, description: str, **changes: Any) -> None:
        self.session.edit_options(description, PredictPageOptions, **changes)

    def _model_request(self) -> Asked[PredictionModel]:
        return of_run(self.state, lambda run: model_request(run, self._options.band))

    def _follow_model(self) -> None:
        self._show_inputs()
        self.analysis.follow()
        self.follow_analysis()

    def _show_inputs(self) -> None:
        if (model := self._model.value) is not None:
            self.inputs.show_inputs(model.inputs, dict(self._options.typed))

    def _show_options(self) -> None:
        options, is_file = self._options, self._file is not None
        levels = sorted({*_LEVELS, options.band.level})
        self.level.offer((each, f"{100 * each:g} % band") for each in levels)
        self.level.show_value(options.band.level)
        files = [] if options.new_rows is None else [(True, options.new_rows.name)]
        self.source.offer([(False, "Typed values"), *files])
        self.source.show_value(is_file)
        self.source.setVisible(bool(files))
        self.inputs.setVisible(not is_file)
        for control in (self.reading, self.flagged):
            control.setVisible(is_file)
        self._show_inputs()

    def _take_input(self, name: str, text: str) -> None:
        typed = dict(self._options.typed) | {name: text}
        self._edit("Type an input", typed=tuple(typed.items()))

    def _plot_input(self) -> None:
        if self.inputs.current_name is not None:
            self.session.choices["predict/along"] = self.inputs.current_name
            self.analysis.follow()

    def _choose_file(self) -> None:
        if path := choose_table(self, "Predict", Path(self._data.source or "").parent):
            self._read(path, AUTOMATIC)

    def _choose_import_options(self) -> None:
        if (file := self._file) is not None:
            self._show_reading(Path(file.source or file.name), file.chosen)

    def _read(self, path: Path, options: ImportOptions) -> None:
        def refused(fault: Refusal) -> None:
            if isinstance(fault.__cause__, OSError):
                show_refusal(self, str(fault))
            else:
                self._show_reading(path, options, fault)

        self._loading.start(
            partial(read_new_rows, path, options, self._data),
            lambda rows: self._edit("Predict a file", new_rows=rows, predicts_new_rows=True),
            refused,
        )

    def _show_reading(self, path: Path, options: ImportOptions, fault: Refusal | None = None) -> None:
        dialog = ImportDialog(self, path, reading_options(self._data, options), self._data.options, fault)
        dialog.accepted.connect(lambda: self._read(path, dialog.options))
        dialog.open()

    def _forget(self) -> None:
        self._loading.cancel()
        self.inputs.show_inputs([], {})


def install(window: MainWindow) -> None:
    window.add_page("predict", "analyse/fit", "Predict", lambda: PredictPage(window.state))

"""What `ralg fit` does: read the data, fit the model, and put the result into words."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from ralg_gui.command.arguments import flag, given
from ralg_gui.command.output import as_json, as_text
from ralg_gui.command.request import document_from_arguments
from ralg_gui.model.document import Document
from ralg_gui.model.examples import example_named
from ralg_gui.model.project import is_project, read_project
from ralg_gui.model.replacing import read_dataset
from ralg_gui.model.run import perform, with_advice, with_comparison, with_inference, with_ranges
from ralg_gui.tables.errors import AmbiguousFile, DoubtfulCodes
from ralg_gui.tables.options import ImportOptions
from ralg_gui.tables.table import Kind
from solvers.driver import Driver
from solvers.inputs import Refusal
from solvers.trace import Recorder


def load(arguments: Namespace) -> Document:
    """The data, with the model that the arguments ask for."""
    if (example := example_named(arguments.file)) is not None:
        return document_from_arguments(Document(example.load()), arguments)
    path, options = Path(arguments.file), _import_options(arguments)
    if is_project(path):
        if options != ImportOptions():
            raise Refusal("A project holds its data as they were read, so it takes no options for reading.")
        return document_from_arguments(read_project(path).document, arguments)
    try:
        return _from_table(path, options, arguments)
    except AmbiguousFile as error:
        choices = ", ".join(map(str, error.choices))
        instead = f" Or add --missing={error.code}." if isinstance(error, DoubtfulCodes) else ""
        raise Refusal(f"{error} Add {flag(error.option)} with one of: {choices}.{instead}") from error


def _from_table(path: Path, options: ImportOptions, arguments: Namespace) -> Document:
    """A doubt about columns that the model does not use needs no answer."""
    try:
        return document_from_arguments(read_dataset(path, options, Driver()), arguments)
    except DoubtfulCodes as doubt:
        document = document_from_arguments(
            read_dataset(path, replace(options, sentinels="keep"), Driver()), arguments
        )
        if document.regression is None or doubt.columns.intersection(document.regression.spec.columns):
            raise
        return document


def _import_options(arguments: Namespace) -> ImportOptions:
    for column, kind in arguments.type:
        if kind not in list(Kind):
            raise Refusal(f"The type of “{column}” must be one of {', '.join(Kind)}, not “{kind}”.")
    return ImportOptions(
        kinds=arguments.type, **given(arguments, ["sheet", "member", "missing", *ImportOptions.parameters()])
    )


def fit(arguments: Namespace) -> str:
    """The text to print."""
    document = load(arguments)
    recorder = Recorder(document.method.protocol_interval) if arguments.protocol else None
    run = with_advice(with_comparison(perform(document, Driver(recorder)), Driver()), Driver())
    if arguments.se or run.has_at_hand(document.inference):
        run = with_inference(run, document.inference, Driver())
    if arguments.ranges:
        run = with_ranges(run, Driver())
    return as_json(run) if arguments.json else as_text(run)

"""What `ralg fit` does."""

from argparse import Namespace

from ralg_gui.command.output import as_json, as_text
from ralg_gui.command.source import load
from ralg_gui.model.run import perform, with_comparison, with_inference, with_ranges
from solvers.driver import Driver
from solvers.trace import Recorder


def fit(arguments: Namespace) -> str:
    """The text to print."""
    document = load(arguments)
    recorder = Recorder(document.method.protocol_interval) if arguments.protocol else None
    run = with_comparison(perform(document, Driver(recorder)), Driver())
    if arguments.se or run.has_at_hand(document.inference):
        run = with_inference(run, document.inference, Driver())
    if arguments.ranges:
        run = with_ranges(run, Driver())
    return as_json(run) if arguments.json else as_text(run)

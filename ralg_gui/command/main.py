"""`ralg fit FILE`."""

import io
import sys
from argparse import Namespace

from ralg_gui.command.arguments import parse
from ralg_gui.command.output import as_json, as_text
from ralg_gui.command.request import requested
from ralg_gui.command.source import load
from ralg_gui.model.run import Run, perform, with_comparison, with_inference, with_ranges
from solvers.driver import Driver
from solvers.statistics.inference import is_quick
from solvers.trace import Recorder

REFUSED = 2


def main(argv: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a console may lack Σ
    try:
        arguments = parse(argv)
        run = _fit(arguments)
    except (ValueError, MemoryError) as error:
        print("ralg:", *(str(error) or "There is not enough memory.").splitlines(), file=sys.stderr)
        return REFUSED
    print(as_json(run) if arguments.json else as_text(run))
    return 0


def _fit(arguments: Namespace) -> Run:
    document = requested(load(arguments), arguments)
    recorder = Recorder(document.method.protocol_interval) if arguments.protocol else None
    run = with_comparison(perform(document, Driver(recorder)), Driver())
    assert run.design is not None
    if arguments.se or is_quick(run.design.problem, document.inference):
        run = with_inference(run, document.inference, Driver())
    return with_ranges(run, Driver()) if arguments.ranges else run

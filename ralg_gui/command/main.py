"""`ralg fit FILE`, as a process: its streams, its exit codes and Ctrl+C."""

import errno
import io
import os
import signal
import sys
import traceback

FAILED, REFUSED, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141  # the last two are a shell's, 128 + the signal


def main(argv: list[str] | None = None) -> int:
    if argv is None:  # the process is ours
        # KeyboardInterrupt would be printed and ignored inside the compiler. No file is being written.
        signal.signal(signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would redirect in a code page that lacks the minus sign and most names.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")

    # Imported here, so that Ctrl+C is quiet while the libraries load.
    from ralg_gui.command.arguments import parse
    from ralg_gui.command.fit import fit
    from solvers.inputs import Refusal

    try:
        return _print(fit(parse(argv)))
    except SystemExit:  # after --help, whose text may meet a closed pipe too
        return _print("", end="")
    except KeyboardInterrupt:
        return INTERRUPTED
    except (Refusal, MemoryError) as error:
        cause = str(error) if isinstance(error, Refusal) else "There is not enough memory."
        print("ralg:", *cause.splitlines(), file=sys.stderr)
        return REFUSED
    except Exception:
        traceback.print_exc()
        print("ralg: This is a bug in ralg, not a fault of your input. Please report it.", file=sys.stderr)
        return FAILED


def _print(text: str, end: str = "\n") -> int:
    try:
        print(text, end=end, flush=True)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python would try again at exit
        if error.errno in (errno.EPIPE, errno.EINVAL):  # Windows gives the second
            return PIPE_CLOSED
        print(f"ralg: The result could not be written: {error.strerror}.", file=sys.stderr)
        return FAILED
    return 0

"""What runs inside a reader's own process: it takes requests from `process`, and sends back answers.

A library that reads workbooks or Stata files cannot be interrupted, and a sparse or damaged file can make it
abort. In a process of its own, a crash spares the window, and Cancel can kill it. The modules that run here
import little, so that they start at once.

Each message is a marshalled pair: (the cause of a refusal, None), or (None, a value).
"""

import contextlib
import marshal
import re
import sys
from collections.abc import Callable
from typing import Any

TOO_SPARSE = "it is damaged, or has cells so far apart that it does not fit in memory"


def serve(read: Callable[[str], None], faults: tuple[type[BaseException], ...]) -> None:
    """Call `read` on the path in argv[1], with argv[2] bytes of memory. The file is to blame for `faults`."""
    _limit_memory(int(sys.argv[2]))
    send("started")
    try:
        read(sys.argv[1])
    except MemoryError:
        _write(("it does not fit in memory", None))
    except BaseException as error:
        if not isinstance(error, faults) and type(error).__name__ != "PanicException":  # Rust's has no module
            raise
        _write((_cause(str(error).lower()), None))


def request() -> Any:
    return marshal.load(sys.stdin.buffer)


def send(value: Any) -> None:
    _write((None, value))


def _cause(message: str) -> str:
    """A library's error message, in lower case, as a cause that the user can understand."""
    if "password" in message:
        return "it has a password"
    if "encoding" in message or "character set" in message:
        return "its text is in another encoding, which the import options can set"
    return (
        TOO_SPARSE
        if re.search("alloc|capacity|cells", message)
        else "it is damaged, or of a kind that is not known here"
    )


def _write(message: tuple[str | None, Any]) -> None:
    marshal.dump(marshal.dumps(message), sys.stdout.buffer)  # as one string, which is read in one call
    sys.stdout.buffer.flush()


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        with contextlib.suppress(ValueError, OSError):  # a lower limit is in force
            resource.setrlimit(resource.RLIMIT_AS, (size, size))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

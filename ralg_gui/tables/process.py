"""Starts a library's reader in a process of its own, and exchanges messages with it.

There a crash spares the window, and Cancel can kill it. `child` is what runs in that process, and says what
the messages are. Waiting is done on a helper thread, so that the driver can be stopped meanwhile.
"""

import marshal
import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from ralg_gui.tables.child import TOO_SPARSE
from ralg_gui.tables.errors import MAX_UNPACKED_BYTES, TableError
from solvers.driver import Driver

_ROOT = Path(__file__).parents[2]
_CRASHES = (-signal.SIGABRT, -signal.SIGSEGV, -signal.SIGFPE, -signal.SIGILL)
_FIRST_WINDOWS_CRASH = 0xC000_0000


class ReaderProcess:
    def __init__(
        self,
        process: subprocess.Popen[bytes],
        log: IO[bytes],
        noun: str,
        waiter: ThreadPoolExecutor,
        driver: Driver,
    ) -> None:
        self._process, self._log, self._noun, self._waiter, self._driver = process, log, noun, waiter, driver
        self._started = False  # `receive` reads it if the process dies at once
        self._started = self.receive() == "started"

    def ask(self, request: Any) -> Any:
        assert self._process.stdin is not None
        with suppress(OSError):  # if it has ended, `receive` says so
            self._process.stdin.write(marshal.dumps(request))
            self._process.stdin.flush()
        return self.receive()

    def receive(self) -> Any:
        assert self._process.stdout is not None
        message = self._waiter.submit(marshal.load, self._process.stdout)
        try:
            cause, value = marshal.loads(self._driver.wait_for(message))
        except EOFError:
            cause = self._crash()
        except ValueError, TypeError:
            raise _own_failure(self._noun, "something else wrote to its output") from None
        if cause is not None:
            raise TableError(
                f"The file cannot be read as {self._noun}: {cause}. Save the table alone as CSV."
            )
        return value

    def _crash(self) -> str:
        """Why the process ended. Only a crash of the library, once it has the file, is the file's doing."""
        code = self._process.wait()
        if self._started and (code in _CRASHES or code >= _FIRST_WINDOWS_CRASH):
            return TOO_SPARSE
        self._log.seek(0)
        *_, last = [f"it ended with code {code}", *self._log.read().decode(errors="replace").splitlines()]
        raise _own_failure(self._noun, last[:200])


@contextmanager
def reader_process(module: str, path: Path, noun: str, driver: Driver) -> Iterator[ReaderProcess]:
    """Run this package's `module` on the file. `noun` names the format in a message, as in "a workbook"."""
    paths = os.pathsep.join(filter(None, [str(_ROOT), os.environ.get("PYTHONPATH")]))
    with tempfile.TemporaryFile() as log:
        try:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", f"{__package__}.{module}", str(path), str(MAX_UNPACKED_BYTES)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},  # threads reserve memory
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        except OSError as error:
            raise _own_failure(noun, error.strerror or str(error)) from error
        with process, driver.thread_pool() as waiter:
            try:
                yield ReaderProcess(process, log, noun, waiter, driver)
            finally:
                process.kill()
                with suppress(OSError):  # or a request that it never took would hide the cause
                    assert process.stdin is not None
                    process.stdin.close()


def _own_failure(noun: str, cause: str) -> TableError:
    return TableError(
        f"The part of ralg-gui that reads {noun} failed ({cause.rstrip('.')}). This is no fault of the file. "
        "Try again, reinstall ralg-gui, or save the table as CSV."
    )

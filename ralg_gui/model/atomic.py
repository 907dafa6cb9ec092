"""Writing a file so that it is either the old one or the new one, whatever happens meanwhile."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from solvers.inputs import Refusal


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield an empty file beside `path`, with the same suffix, which replaces it once written.

    If the block fails, `path` stays as it was. Trouble with the disk becomes a Refusal.
    """
    target = Path(os.path.realpath(path))  # Write through a link, so that it stays a link.
    temporary = target.parent / f".saving-{secrets.token_hex(6)}{path.suffix}"
    try:
        _check_replaceable(target)
        temporary.touch(exist_ok=False)
        if target.exists():
            with suppress(OSError):  # Some drives have no permissions to copy.
                shutil.copymode(target, temporary)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(target)
    except OSError as error:
        raise Refusal(
            f"“{path.name}” could not be saved in {path.parent}: {error.strerror or error}. "
            "Nothing there was changed. Choose another place, or put that right and save again."
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _check_replaceable(target: Path) -> None:
    """Renaming would quietly replace a read-only file or a device, which writing would not."""
    if target.exists() and not target.is_file():
        raise OSError("It is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise OSError("The file is read-only")

"""Read and write whole files, and put failures into words."""

import errno
import operator
import os
import re
import shutil
import sys
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from .errors import FILE_MEGABYTES, MEGABYTE, InputError
from .language import N_, _
from .progress import report_progress

Waiter = Callable[[Callable[[], None]], None]  # It runs a job in any thread, or raises Cancelled.

SHARING_VIOLATION = 32  # Windows gives this number for a file that another program holds.
RETRY_PAUSES = 0.02, 0.05, 0.1, 0.2, 0.4  # They are in seconds.
REASONS = {
    errno.EACCES: N_("Permission denied"),
    errno.EPERM: N_("Permission denied"),
    errno.ENOENT: N_("No such file or folder"),
    errno.ENOTDIR: N_("No such file or folder"),
    errno.EISDIR: N_("It is a folder"),
    errno.ENOSPC: N_("No space left on the disk"),
    errno.EDQUOT: N_("No space left on the disk"),
    errno.EROFS: N_("The disk is read-only"),
    errno.EFBIG: N_("It is too large for the disk"),
    errno.ENAMETOOLONG: N_("Its name is too long"),
    errno.EINVAL: N_("The disk does not accept this name"),
    errno.EIO: N_("The disk failed, or was removed"),
    errno.ENODEV: N_("The disk failed, or was removed"),
}


def readable(text: str) -> str:
    """Return text that can be shown and saved, even if it has a file name of any bytes."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


@contextmanager
def _explained(message: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        reason = _reason(error, path)
        raise InputError(message.format(name=readable(path.name), reason=reason)) from None


def _reason(error: OSError, path: Path) -> str:
    code = error.errno or 0
    if code == errno.EACCES:  # On Windows this has several meanings.
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir may raise)
            code = errno.EISDIR
        elif _is_held(path):
            return _("Another program, such as Excel, has it open. Close it there and try again")
    return _(REASONS[code]) if code in REASONS else error.strerror or str(error)


def _is_held(path: Path) -> bool:
    """Return whether another program holds the file. Windows says so when it is renamed."""
    if sys.platform == "win32":
        try:
            path.rename(path)
        except OSError as error:
            return error.winerror == SHARING_VIOLATION
    return False


def check_ending(path: Path, endings: Sequence[str]) -> None:
    if path.suffix.lower() not in endings:
        message = _("The file's name must end in {endings}.")
        raise InputError(message.format(endings=", ".join(endings)))


def stamp(path: Path | None) -> object:
    """Return a value that changes when someone writes the file."""
    try:
        return path and (path.stat().st_mtime_ns, path.stat().st_size)
    except OSError:
        return None


def same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return False


def read_bytes(path: Path) -> bytes:
    with _explained(_("“{name}” cannot be read: {reason}."), path):
        FILE_MEGABYTES.check(path.stat().st_size / MEGABYTE)
        return path.read_bytes()


def write_atomically(path: Path, content: bytes) -> None:
    write_slowly(path, lambda: content)


def write_slowly(path: Path, make: Callable[[], bytes], wait: Waiter = operator.call) -> None:
    """Write a file. On any failure, `path` holds either what it held or all that `make` gives.

    The slow part goes into a draft, which takes the file's place only if `wait` returns.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    with _explained(_("“{name}” cannot be written: {reason}."), path):
        try:
            wait(lambda: _write_draft(draft, target, make()))
            _replace(draft, target)
        finally:
            with suppress(OSError):
                draft.unlink()


def _replace(draft: Path, target: Path) -> None:
    """Rename the draft. Windows refuses that while a virus scanner or the indexer reads a file."""
    for pause in RETRY_PAUSES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def _write_draft(draft: Path, target: Path, content: bytes) -> None:
    try:
        with draft.open("xb") as file:
            if target.exists():
                target.open("ab").close()  # A read-only file stays as it is.
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        report_progress(1)
    except BaseException:  # After a Cancel, nobody else is left to clear up.
        draft.unlink(missing_ok=True)
        raise

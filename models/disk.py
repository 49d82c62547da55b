"""Reading and writing whole files, with failures put into words."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from models.errors import FILE_MEGABYTES, MEGABYTE, InputError
from models.language import _


@contextmanager
def _explained(message: str, path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(message.format(name=path.name, reason=error.strerror)) from None


def check_ending(path: Path, endings: Sequence[str]) -> None:
    if path.suffix.lower() not in endings:
        message = _("The file's name must end in {endings}.")
        raise InputError(message.format(endings=", ".join(endings)))


def stamp(path: Path | None) -> object:
    """Differs once someone has written the file."""
    try:
        return path and (path.stat().st_mtime_ns, path.stat().st_size)
    except OSError:
        return None


def read_bytes(path: Path) -> bytes:
    with _explained(_("“{name}” cannot be read: {reason}."), path):
        FILE_MEGABYTES.check(path.stat().st_size / MEGABYTE)
        return path.read_bytes()


def write_atomically(path: Path, content: bytes) -> None:
    """Whatever goes wrong, `path` holds either what it held before or all of `content`."""
    with _explained(_("“{name}” cannot be written: {reason}."), path):
        target = path.resolve()
        draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    target.open("ab").close()  # a read-only file stays as it is
                    shutil.copymode(target, draft)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)

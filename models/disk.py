"""Reading and writing whole files, with failures put into words."""

import math
import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from models.errors import FILE_MEGABYTES, MEGABYTE, InputError
from models.language import _

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]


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


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    # A table of numbers looks like no language, so no reading is rejected for looking odd.
    readings = from_bytes(read_bytes(path), cp_isolation=ENCODINGS, threshold=math.inf)
    if not readings:
        raise InputError(_("The file is not text in UTF-8, UTF-16, CP949 or CP1252."))
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))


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

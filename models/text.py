"""A file's bytes as text."""

import math
from pathlib import Path

from models.disk import read_bytes
from models.errors import InputError
from models.language import _

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]


def read_text(path: Path) -> str:
    from charset_normalizer import from_bytes

    # A table of numbers looks like no language, so no reading is rejected for looking odd.
    readings = from_bytes(read_bytes(path), cp_isolation=ENCODINGS, threshold=math.inf)
    if not readings:
        raise InputError(_("The file is not text in UTF-8, UTF-16, CP949 or CP1252."))
    return str(min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset))

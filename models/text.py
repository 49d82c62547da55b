"""Turn a file's bytes into text."""

import math
import re
from pathlib import Path

from .disk import read_bytes
from .errors import EncodingError, InputError, check_size, quoted
from .language import _

ENCODINGS = ["utf_8", "utf_16", "cp949", "cp1252"]
_MATRIX = re.compile(r'"x"\s*:\s*\[([^"]*)')  # It matches the rows, up to the next key.


def read_text(path: Path) -> str:
    """Return the JSON of an experiment or a lesson. Data past a limit are refused unparsed."""
    text = decoded(read_bytes(path))[0]
    for matrix in _MATRIX.finditer(text):
        start, end = matrix.span(1)
        commas_in_a_row = text.count(",", start, text.find("]", start))
        check_size(text.count("[", start, end), commas_in_a_row + 1)
    return text


def decoded(content: bytes, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, and the encoding that it was read in."""
    if encoding:
        try:
            return content.decode(encoding), encoding
        except UnicodeError:
            message = _("The file is not text in the encoding {name}.")
            raise EncodingError(message.format(name=quoted(encoding))) from None
        except LookupError:
            message = _("There is no encoding {name}. Try utf-8, cp949, gbk or shift-jis.")
            raise InputError(message.format(name=quoted(encoding))) from None

    from charset_normalizer import from_bytes

    # A table of numbers looks like no language, so no reading is rejected for looking odd.
    readings = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
    if not readings:
        raise EncodingError(_("The file is not text in UTF-8, UTF-16, CP949 or CP1252."))
    best = min(readings, key=lambda reading: "utf_8" not in reading.could_be_from_charset)
    return str(best), "utf_8" if "utf_8" in best.could_be_from_charset else best.encoding

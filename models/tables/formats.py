"""Text formats that declare their own columns: ARFF, libsvm, SOM_PAK and TSPLIB."""

import re
from collections.abc import Iterator
from itertools import chain, islice, takewhile

from ..data.dataset import default_features
from ..errors import COLUMNS, MEGABYTE, InputError, check_size, quoted
from ..language import _
from .delimited import lines_of
from .numbers import is_number
from .rows import SAMPLE, Row, Sheet, collect

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_ARFF_WORD = re.compile(rf"{_QUOTED}|%.*|[{{}},]|[^\s,{{}}]+")
_ARFF = re.compile(r"^[ \t]*@(relation|attribute)\s", re.IGNORECASE | re.MULTILINE)
_LIBSVM_ROW = re.compile(
    r"([-+]?[\d.]+(?:[eE][-+]?\d+)?)(?:\s+qid:\d+)?((?:\s+\d{1,9}:[-+.\deE]+)*)"
)
_TSPLIB = re.compile(r"^ *(NODE_COORD|DISPLAY_DATA)_SECTION\b.*\n", re.MULTILINE)
_SOM_PAK = re.compile(r"(\d{1,4})( +(hexa|rect)\b.*)?")  # the dimension, and perhaps a map's shape
_NO_TABLES = {
    "JSON": r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:',
    "XML / HTML": r"(?i)\s*<(\?xml|!doctype|html|table)\b",
    "Matrix Market": r"%%MatrixMarket",
    "TSPLIB EDGE_WEIGHT_SECTION": r"(?:.*\n){1,20} *EDGE_WEIGHT_SECTION",
    "PDF": r"%PDF-",
}


# These are the first bytes of other programs' files, and a command there that writes CSV.
_PROGRAMS = (
    ("MATLAB", rb"MATLAB \d", 'writematrix([X y], "data.csv")'),
    (
        "Octave",
        rb"Octave-1-|(# Created by Octave.*\n)?# name: \w+\s+# type: ",
        'csvwrite("data.csv", [X y])',
    ),
    ("R", rb"RD[XA][23]\n|X\n\0\0\0[\x02\x03]", 'write.csv(data, "data.csv")'),
    ("NumPy", rb"\x93NUMPY", 'numpy.savetxt("data.csv", data, delimiter=",")'),
    ("Parquet", rb"PAR1\x15", 'frame.to_csv("data.csv")'),
    ("pickle", rb"\x80[\x02-\x05][\x95c}\]]", 'frame.to_csv("data.csv")'),
    ("Stata", rb"<stata_dta>", "export delimited data.csv"),
    ("SPSS", rb"\$FL[23]@", "SAVE TRANSLATE /TYPE=CSV"),
)
_ENDINGS = {
    ".mat": "MATLAB",
    ".rds": "R",
    ".rda": "R",
    ".rdata": "R",
    ".npz": "NumPy",
    ".dta": "Stata",
}
_ARCHIVE = rb"PK\x03\x04|\x1f\x8b|BZh\d1AY|\xfd7zXZ|7z\xbc\xaf"


def refuse_other_programs(content: bytes, ending: str) -> None:
    """Name the program whose file this is. Some compress theirs, so that only the ending tells."""
    is_binary = b"\0" in content[:4096] and not content.startswith((b"\xff\xfe", b"\xfe\xff"))
    for name, signature, command in _PROGRAMS:
        if re.match(signature, content) or (is_binary and _ENDINGS.get(ending) == name):
            message = _(
                "This file is in the format of {program}, which is not read as a table. "
                "Save the data as CSV there, for example with {command}."
            )
            raise InputError(message.format(program=name, command=command))
    if re.match(_ARCHIVE, content):
        raise InputError(_("This is a compressed archive. Unpack it, and open the table in it."))


def read(text: str) -> Sheet | None:
    """Read text in one of these formats. Return None for any other text."""
    start = text[:MEGABYTE]
    if _ARFF.search(start):
        return _read_arff(text)
    if section := _TSPLIB.search(text if "_SECTION" in start else ""):
        return _read_tsplib(text, section.end())
    if _is_libsvm(start):
        return _read_libsvm(text)
    if som_pak := _read_som_pak(text):
        return som_pak
    for name, signature in _NO_TABLES.items():
        if re.match(signature, start):
            message = _("This is {format}, which is not read as a table. Save the data as CSV.")
            raise InputError(message.format(format=name))
    return None


def _lines(text: str, comment: str) -> Iterator[tuple[int, str]]:
    numbered = enumerate(map(str.strip, lines_of(text)), 1)
    return ((number, line) for number, line in numbered if line and line[0] != comment)


def _unreadable(number: int, line: str, format: str) -> InputError:
    message = _("Line {line} does not fit the {format} format: {text}.")
    return InputError(message.format(line=number, format=format, text=quoted(line)))


def _read_arff(text: str) -> Sheet:
    lines, names, kinds = _lines(text, "%"), [], []
    for number, line in lines:
        if line.lower().startswith("@data"):
            break
        if attribute := _ATTRIBUTE.match(line):
            if attribute[2].lower().startswith("relational"):
                raise _unreadable(number, line, "ARFF")
            names.append(_unquoted(attribute[1]))
            kinds.append(attribute[2])
    else:
        raise InputError(_("The ARFF file has no @data line."))
    check_size(sum(line[0] != "@" for _number, line in _lines(text, "%")), len(names) - 1)
    # What a sparse row leaves out is 0, or the first of the values listed.
    zeros = [(_arff_cells(kind) or [""])[0] if kind[:1] == "{" else "0" for kind in kinds]
    records = ((number, _arff_row(number, line, zeros)) for number, line in lines)
    label = len(names) if kinds and kinds[-1].startswith("{") else None
    return Sheet("", collect(records, text.count("\n") + 1), ",", headers=tuple(names), label=label)


def _arff_cells(line: str) -> Row:
    words = _ARFF_WORD.findall(line)
    return [_unquoted(word) for word in words if word[0] not in "%{},"]


def _arff_row(number: int, line: str, zeros: Row) -> Row:
    line = re.sub(r",\s*\{[\d.\s]+\}$", "", line)  # the row's weight
    cells = _arff_cells(line)
    if line.startswith("{"):
        given = dict(zip(cells[::2], cells[1::2], strict=False))
        row = [given.pop(str(i), zero) for i, zero in enumerate(zeros)]
        if not given and len(cells) % 2 == 0:
            return row
    elif len(cells) == len(zeros):
        return cells
    elif len(cells := line.split(",")) == len(zeros):  # blanks in a value without quotes
        return [_unquoted(cell.strip()) for cell in cells]
    raise _unreadable(number, line, "ARFF")


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]).strip() if re.fullmatch(_QUOTED, word) else word


def _is_libsvm(start: str) -> bool:
    """Return whether the first rows are a label and index:value pairs, and not times of day."""
    lines = [line.partition("#")[0].strip() for _number, line in islice(_lines(start, "#"), 3)]
    return all(map(_LIBSVM_ROW.fullmatch, lines)) and any(
        re.search(r"\s\d+:(?!\d\d(\s|$))|:.*:", line) for line in lines
    )


def _read_libsvm(text: str) -> Sheet:
    count = widest = 0
    for count, (_number, line) in enumerate(_lines(text, "#"), 1):
        # A row's last index is usually its highest, so the size is known before any row is kept.
        *_before, pair = line.partition("#")[0].rsplit(maxsplit=1)
        index = re.match(r"(\d{1,9}):", pair)
        widest = max(widest, int(index[1]) if index else 0)
        check_size(count, widest)
    found: dict[int, tuple[str, dict[int, str]]] = {}
    first, last = 1, 1
    for number, line in _lines(text, "#"):
        if not (row := _LIBSVM_ROW.fullmatch(line.partition("#")[0].strip())):
            raise _unreadable(number, line, "libsvm")
        values = {int(i): value for i, value in (pair.split(":") for pair in row[2].split())}
        first, last = min([first, *values]), max([last, *values])
        found[number] = row[1], values
        check_size(count, last - first + 1)
    indices = range(first, last + 1)
    rows = {n: [y, *(values.get(i, "0") for i in indices)] for n, (y, values) in found.items()}
    headers = "y", *default_features(len(indices))
    return Sheet("", rows, ",", headers=headers, label=1, first_index=first)


def _read_som_pak(text: str) -> Sheet | None:
    """Read vectors with labels after them. SOM Toolbox names both, on the lines #n and #l."""
    top = [line.split() for _number, line in islice(_lines(text, ""), SAMPLE)]
    names = {words[0]: words[1:] for words in top if words[0] in ("#n", "#l")}
    lines = _lines(text, "#")
    number, first = next(lines, (0, ""))
    if declared := _SOM_PAK.fullmatch(" ".join(first.split())):
        size = int(declared[1])
    else:
        size, lines = len(names.get("#n", ())), chain([(number, first)], lines)
    vectors = [words for words in top if words[0][0] != "#"][1:]
    if not size or not (names or (declared and (declared[2] or _are_labelled(vectors, size)))):
        return None

    def row(number: int, line: str) -> Row:
        if len(words := line.split()) < size:
            raise _unreadable(number, line, "SOM_PAK")
        return [*("NaN" if word == "x" else word for word in words[:size]), *words[size:]]

    rows = collect(((number, row(number, line)) for number, line in lines), text.count("\n") + 1)
    width = max(map(len, rows.values()), default=size)
    features = [*names.get("#n", ()), *default_features(size)[len(names.get("#n", ())) :]]
    headers = [*features[:size], *names.get("#l", ()), *[""] * width][:width]
    has_numbers = width == size + 1 and all(is_number(r[-1]) for r in rows.values() if r[size:])
    return Sheet("", rows, ",", headers=tuple(headers), label=width if has_numbers else None)


def _are_labelled(rows: list[Row], size: int) -> bool:
    """Tell whether the rows are vectors of this size, and some have a label or an x for a gap.

    Other tables start with a line of sizes too, and that is passed over as any title is.
    """
    cells = [cell for row in rows for cell in row[:size]]
    fit = len(cells) == size * len(rows) and all(c == "x" or is_number(c) for c in cells)
    has_more = "x" in cells or any(row[size:] for row in rows)
    is_ragged = len(set(map(len, rows))) > 1
    return fit and has_more and (is_ragged or (size != len(rows) and len(rows[0]) <= size + 1))


def _read_tsplib(text: str, start: int) -> Sheet:
    """Read each town's number and coordinates, up to the next keyword."""

    def towns() -> Iterator[tuple[int, str]]:
        return takewhile(lambda each: not each[1][0].isalpha(), _lines(text[start:], "#"))

    check_size(sum(1 for _town in towns()), 1)
    above = text.count("\n", 0, start)
    rows = {above + number: line.split() for number, line in towns()}
    width = max(map(len, rows.values()), default=1)
    COLUMNS.check(width)
    return Sheet("", rows, ",", headers=("id", *(f"x{i}" for i in range(1, width))))

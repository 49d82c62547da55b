"""Input past a limit is refused before the costly part of reading it."""

import io
import json
import struct
import zipfile

import openpyxl
import pytest
from python_calamine import CalamineSheet, CalamineWorkbook

from models.errors import CELLS, COLUMNS, ROWS, InputError
from models.storage import chalk
from models.tables import far_cells, formats, sheets
from models.tables.table import Table

COUNT = 30_000  # rows, which make a text of over 1 MB
PAD = "0" * 20
LINE = f"1.5{PAD},2.5{PAD}\n"
TEXTS = {
    "plain": lambda n: ("a,b\n" + LINE * n).encode(),
    "CP949": lambda n: ("키,몸무게\n" + LINE * n + "합계,1.5\n").encode("cp949"),
    "UTF-16": lambda n: ("名,금\n" + LINE * n).encode("utf-16"),
    "CRLF and BOM": lambda n: (
        ("# note\na,b\n" + LINE * n).replace("\n", "\r\n").encode("utf-8-sig")
    ),
    "CR": lambda n: (LINE * n).replace("\n", "\r").encode(),
    "header of two lines": lambda n: ('"a\n(cm)",b\n' + LINE * n).encode(),
    "late cells of two lines": lambda n: (
        f"{LINE[:-1]},p\n" * (n - 2000) + f'{LINE[:-1]},"q\nr"\n' * 2000
    ).encode(),
    "ARFF": lambda n: (
        "@relation r\n@attribute a numeric\n@attribute b numeric\n@data\n" + f"{LINE}%a\n" * n
    ).encode(),
    "libsvm": lambda n: (f"1 1:1.5{PAD} 2:2.5{PAD}\n" * n).encode(),
}


@pytest.fixture(params=["ROWS", "CELLS"])
def limit(request, monkeypatch):
    """Lowers a limit to just what COUNT rows of two features need, and returns its words."""
    lowered = {"ROWS": ROWS._replace(most=COUNT), "CELLS": CELLS._replace(most=2 * COUNT)}
    monkeypatch.setattr(f"models.errors.{request.param}", lowered[request.param])
    return f"{lowered[request.param].most:,} {request.param.lower()}"


@pytest.mark.sample(6)
@pytest.mark.parametrize("kind", TEXTS)
def test_text_at_a_limit_is_read_and_one_row_more_is_not_decoded(kind, limit, write, monkeypatch):
    table = Table.of(sheets.read_sheet(write(TEXTS[kind](COUNT), "t.txt")))
    assert len(table.row_numbers) == COUNT
    monkeypatch.setattr(sheets, "decoded", None)
    with pytest.raises(InputError, match=limit):
        sheets.read_sheet(write(TEXTS[kind](COUNT + 1), "t.txt"))


def test_only_the_ends_of_too_long_a_pasted_text_are_split(limit, monkeypatch):
    lengths, read = [], formats.read
    monkeypatch.setattr(formats, "read", lambda text: lengths.append(len(text)) or read(text))
    text = TEXTS["CRLF and BOM"](COUNT + 1).decode()
    with pytest.raises(InputError, match=limit):
        sheets.split_text(text)
    assert max(lengths) < len(text) / 5


def test_a_late_libsvm_index_is_found_before_any_row_is_kept(monkeypatch):
    monkeypatch.setattr(formats, "_is_libsvm", lambda start: True)
    monkeypatch.setattr(formats, "_LIBSVM_ROW", None)
    with pytest.raises(InputError, match="2,000 columns"):
        formats.read("1 1:0.5\n" * 9 + f"0 1:2 {COLUMNS.most + 1}:1 # note\n")


def test_other_sections_of_tsplib_are_not_counted_as_rows(limit):
    towns = "".join(f"{k} 1.5{PAD} 2.5{PAD}\n" for k in range(COUNT))
    text = f"NAME: a\nNODE_COORD_SECTION\n{towns}DEMAND_SECTION\n{towns}"
    assert len(sheets.split_text(text).rows) == COUNT


@pytest.mark.parametrize("indent", [None, 1])
def test_an_experiment_past_a_limit_is_not_parsed(limit, indent, write, monkeypatch):
    def file(rows):
        data = {"x": [[1.5, 2]] * rows, "title": '"x": [[', "features": ["x", "[a]"]}
        return write(json.dumps({"format": 2, "model": "som", "data": data}, indent=indent))

    assert len(chalk.load(file(COUNT)).experiment.data) == COUNT
    monkeypatch.setattr(chalk, "decode", lambda *arguments: pytest.fail("parsed"))
    with pytest.raises(InputError, match=limit):
        chalk.load(file(COUNT + 1))


TABLE = {(1, 1): 1.5, (1, 2): 2.0, (2, 1): 3.0, (2, 2): 4.5}  # by row and column
FAR = TABLE | {(60_000, 200): 7.0}


def zipped(parts):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return content.getvalue()


def xlsx(tables):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in tables.items():
        sheet = book.create_sheet(name)
        sheet.cell(900_000, 900).number_format = "0.0"  # A format alone is no content.
        for place, value in cells.items():
            sheet.cell(*place, value)
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods(tables):
    def gap(kind, count, inside=""):
        across = {"row": "rows", "cell": "columns"}[kind]
        tag = f'<table:table-{kind} table:number-{across}-repeated="{count}">'
        return f"{tag}{inside}</table:table-{kind}>" if count else ""

    xml = ""
    for name, cells in tables.items():
        xml, above = f'{xml}<table:table table:name="{name.replace("&", "&amp;")}">', 0
        for row in sorted({row for row, _column in cells}):
            xml += gap("row", row - above - 1, gap("cell", 1024)) + "<table:table-row>"
            above, left = row, 0
            for column in sorted(column for its_row, column in cells if its_row == row):
                value = f'office:value-type="float" office:value="{cells[row, column]}"'
                xml += f"{gap('cell', column - left - 1)}<table:table-cell {value}/>"
                left = column
            xml += "</table:table-row>"
        xml += gap("row", 900_000, gap("cell", 1024)) + "</table:table>"
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<a/>", "content.xml": xml})


def xlsb(tables):
    def record(kind, data=b""):
        return bytes([kind] if kind < 128 else [kind % 128 + 128, kind // 128]) + bytes(
            [len(data), *data]
        )

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    parts, listed, links = {}, b"", ""
    for i, (name, cells) in enumerate(tables.items()):
        listed += record(156, struct.pack("<2I", 0, i) + text(f"r{i}") + text(name))
        links += f'<Relationship Id="r{i}" Target="worksheets/s{i}.bin" Type="a/worksheet"/>'
        sheet = record(129) + record(148, struct.pack("<4I", 0, 900_000, 0, 900)) + record(145)
        for (row, column), value in cells.items():
            sheet += record(0, struct.pack("<I", row - 1) + bytes(13))
            sheet += record(5, struct.pack("<2Id", column - 1, 0, value))
        parts[f"xl/worksheets/s{i}.bin"] = sheet + record(146) + record(130)
    parts["xl/workbook.bin"] = listed + record(144) + record(157) + record(132)
    parts["xl/_rels/workbook.bin.rels"] = f"<Relationships>{links}</Relationships>"
    return zipped(parts)


@pytest.mark.parametrize("make", [xlsx, ods, xlsb])
def test_a_sheet_with_a_far_cell_never_reaches_the_reader(make, write, monkeypatch):
    content = make({"near": TABLE, "R&D": FAR})
    reference = CalamineWorkbook.from_filelike(io.BytesIO(content))
    assert reference.get_sheet_by_name("R&D", load_merged_cells=False).end == (59_999, 199)
    path = write(content, f"a.{make.__name__}")
    assert sheets.read_sheet(path).rows == {1: ["1.5", "2"], 2: ["3", "4.5"]}
    monkeypatch.setattr("models.tables.workbooks.spans_too_much", None)  # the check after loading
    with pytest.raises(InputError, match="“R&D” spans more than the limit of 10,000,000 cells"):
        sheets.read_sheet(path, "R&D")


def test_a_far_cell_is_found_wherever_the_pieces_of_a_long_sheet_part(monkeypatch):
    xml = b'<c r="A1"><v>1</v></c>' + b" " * 300 + b'<c r="GR60000" s="1"><v>1</v></c>'
    for piece in range(300, 360):
        monkeypatch.setattr(far_cells, "MEGABYTE", piece)
        book = zipfile.ZipFile(io.BytesIO(zipped({"xl/worksheets/sheet1.xml": xml})))
        assert far_cells.without_far_cells(book)[0]


def test_the_empty_cells_before_a_table_are_not_listed(write, monkeypatch):
    monkeypatch.setattr(CalamineSheet, "to_python", None)
    moved = {(row + 5000, column + 3): value for (row, column), value in TABLE.items()}
    rows = sheets.read_sheet(write(xlsx({"a": moved}), "a.xlsx")).rows
    assert rows == {5001: ["", "", "", "1.5", "2"], 5002: ["", "", "", "3", "4.5"]}

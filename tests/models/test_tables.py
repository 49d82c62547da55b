import csv

import openpyxl
import pytest

CLEAN = "length,weight,kind\n7.5,1250,apple\n8,1395.5,apple\n10.5,980,pear\n11,2100,pear\n"
GERMAN = "length;weight;kind\n7,5;1.250;apple\n8;1.395,5;apple\n10,5;980;pear\n11;2.100;pear\n"
EXPECTED = {
    "rows": 4,
    "dropped_rows": 0,
    "features": ["length", "weight"],
    "label": "kind",
    "classes": {"apple": 2, "pear": 2},
    "means": [9.25, 1431.375],
}


def each_line(pattern, text=CLEAN):
    return "".join(pattern.format(line, i or "") + "\n" for i, line in enumerate(text.splitlines()))


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "decimal commas": GERMAN,
    "quoted decimal commas": each_line('"{}"', GERMAN).replace(";", '","'),
    "sep line": "sep=;\n" + GERMAN,
    "thousands commas": CLEAN.replace("1250", '"1,250"').replace("1395.5", '"1,395.5"'),
    "thousands spaces": GERMAN.replace("1.", "1\N{NO-BREAK SPACE}").replace("2.1", "2 1"),
    "stray spaces": CLEAN.replace(",", " ,  "),
    "blanks": CLEAN.replace(",", "   "),
    "runs of tabs": CLEAN.replace(",", "\t").replace("8\t", "8\t\t"),
    "pipes": CLEAN.replace(",", "|"),
    "empty rows and columns": ",,,,\n" + each_line(",{},\n") + ",,,,\n",
    "title": "Fruit, second weighing\n\n" + CLEAN,
    "title without a gap": "Fruit\n" + CLEAN,
    "details": "Exported,2026-01-05\nRows,4\n\n" + CLEAN,
    "comments": '# a 5" sieve\n' + CLEAN.replace("10.5", "# 9,1000,plum\n10.5"),
    "header behind #": "# weighed twice\n# " + CLEAN,
    "header behind # with blanks": "# " + CLEAN.replace(",", " "),
    "units row": CLEAN.replace("kind\n", "kind\ncm,g,\n"),
    "units in cells": CLEAN.replace(",a", " g,a").replace(",p", " g,p"),
    "total and source": CLEAN + "Total,5725.5,\nSource: our garden\n",
    "label case and spaces": CLEAN.replace("5,apple", "5, Apple "),
    "id": each_line("{1},{0}").replace(",length", "Id,length"),
    "pandas index": each_line("{1},{0}"),
    "row names from R": each_line("r{1},{0}").replace("r,length", "length"),
    "rows named #1": each_line("#{1},{0}"),
    "a constant remark": each_line("{},checked").replace("kind,checked", "kind,remark"),
    "label first": "".join(f"{c},{a},{b}\n" for a, b, c in csv.reader(CLEAN.splitlines())),
}


@pytest.fixture
def read(command, write):
    def read(content, *options, name="table.csv"):
        status, report, message = command("run", write(content, name), "--steps", 0, *options)
        return message if status else report["data"] | report["table"] | report

    return read


@pytest.mark.parametrize("kind", SAME_AS_CLEAN)
def test_an_awkward_file_reads_as_the_clean_one(kind, read):
    assert read(SAME_AS_CLEAN[kind])["data"] == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp949", ["길이", "무게"]),
        ("cp949", ["키", "몸무게"]),
        ("cp1252", ["Länge", "Größe"]),
        ("cp1252", ["año", "café"]),
        ("utf-8", ["길이", "Größe"]),
        *(("utf-8", [name, "y"]) for name in ("°C", "µm", "m²", "été", "Ø", "€", "Öl", "키", "똠")),
    ],
)
def test_encodings(encoding, names, read):
    text = CLEAN.replace("length,weight", ",".join(names))
    assert read(text.encode(encoding))["features"] == names


def test_no_header(read):
    result = read(CLEAN.split("\n", 1)[1])
    assert (result["rows"], result["features"], result["header_row"]) == (4, ["x1", "x2"], None)


def test_years_as_column_names(read):
    assert read("town,2021,2022\nA,1,2\nB,3,5\n")["features"] == ["2021", "2022"]


@pytest.mark.parametrize("gap", ["", "NA", "?", "n/a", "NaN", "#N/A"])
@pytest.mark.parametrize("cell", ["7.5", "980", "pear"])
def test_a_gap_drops_its_row_and_is_counted(gap, cell, read):
    result = read((CLEAN + "9,1000,pear\n").replace(cell, gap, 1))
    assert (result["rows"], result["dropped_rows"]) == (4, 1)


def test_a_gap_in_an_unused_column_drops_nothing(read):
    result = read("kind,sex,size\na,f,1.5\na,NA,2.5\nb,m,3.5\nb,f,4.5\n")
    assert (result["rows"], result["ignored_columns"]) == (4, ["sex"])


@pytest.mark.parametrize(
    ("content", "causes"),
    [
        (CLEAN.replace("980", "heavy"), ["Row 4", "weight", "heavy"]),
        (CLEAN.replace("7.5", "7.5x"), ["Row 2", "7.5x"]),
        (CLEAN.split("\n", 1)[1].replace("7.5", "oops"), ["Row 1", "oops"]),
        ("name,size\na,oops\nb,2\nc,3\n", ["Row 2", "oops"]),
        ("x,c\n1.5,1\n2.5,1\n3.5,2\n4.5,2\n5.5,z\n6.5,2\n", ["Row 6", "z"]),
        (CLEAN.replace("1395.5", "1,395.5"), ["Row 3", "4 cells"]),
        ("a,b\n1,5,2,5\n3,5,4,5\n", ["Row 1", "2 cells"]),
        (CLEAN.replace("8,", '"8,'), ["Line 3", "quote"]),
        ("a;b\n1,395;2\n869;3\n", ["Row 2", "1,395", "--decimal"]),
        ("a,b\n", ["no rows"]),
        ("", ["no rows"]),
    ],
)
def test_what_cannot_be_read_is_named(content, causes, read):
    message = read(content)
    assert all(cause in message for cause in causes), message


@pytest.mark.parametrize(("mark", "mean"), [(".", 1132), (",", 435.1975)])
def test_the_decimal_mark_can_be_chosen(mark, mean, read):
    assert read("a;b\n1,395;2\n869;3\n", "--decimal", mark)["means"][0] == mean


def test_a_column_of_names_is_no_label(read):
    result = read('지점,직원,방문\n중앙,12,"1,395"\n동부,9,"1,070"\n서부,15,869\n'.encode("cp949"))
    assert (result["model"], result["label"], result["row_names"]) == ("som", None, "지점")
    assert result["means"] == pytest.approx([12, 3334 / 3])


def test_text_comes_before_numbers_as_the_label(read):
    table = "kind,size,year\na,1.5,2007\na,2.5,2008\nb,3.5,2007\nb,4.5,2008\n"
    assert read(table)["label"] == "kind"
    assert read(table, "--label", "year")["classes"] == {"2007": 2, "2008": 2}
    assert read(table, "--label", "none")["model"] == "som"
    assert "size, year" in read(table, "--label", "colour")


def test_scaling_is_preselected_for_very_unequal_ranges(read):
    assert read(CLEAN)["settings"]["scaling"] == "standard"
    assert read(CLEAN, "--set", "scaling=none")["settings"]["scaling"] == "none"
    assert read("a,b\n1.5,2\n2.5,7\n")["settings"]["scaling"] == "none"


def test_a_large_table_is_read_like_a_small_one(read):
    rows = [f"{i},{i / 8},{i % 7 or ''},{'ab'[i % 2]}" for i in range(1, 2101)]
    result = read("\n".join(rows))
    assert (result["rows"], result["dropped_rows"], result["means"]) == (1800, 300, [131.25, 3.5])


def test_a_workbook(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("측정")
    for row in [["Fruit"], [], ["a", "b", "kind"], [1.395, 2, 1], [2.605, 4, 1], [2, 6, 2]]:
        sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    content = (tmp_path / "book.xlsx").read_bytes()
    result = read(content, name="book.XLSX")
    assert (result["sheet"], result["header_row"], result["means"]) == ("측정", 3, [2, 4])
    assert result["classes"] == {"1": 2, "2": 1}
    assert "측정" in read(content, "--sheet", "other", name="book.xlsx")
    assert "workbook" in read(content[:300], name="book.xlsx")


def test_a_textbooks_vectors_keep_all_their_features(read):
    vectors = "1,1,0,0\n0,0,0,1\n1,0,0,0\n0,0,1,1\n"
    assert read("x1,x2,x3,x4\n" + vectors)["label"] is None
    assert len(read(vectors, "--model", "som")["features"]) == 4
    assert len(read(vectors)["features"]) == 3


def test_a_small_exercise_keeps_a_first_feature_that_happens_to_count(read):
    assert read("1,5,1\n2,3,1\n3,8,-1\n4,1,-1\n")["means"] == [2.5, 4.25]


def test_thousands_in_excels_unicode_text(read):
    assert read("a\tb\n1,395\t2\n869\t3\n".encode("utf-16"))["means"][0] == 1132
    assert "--decimal" in read("a\tb\n1,395\t2\n2\t3\n")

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
    "header repeated": CLEAN.replace("10.5", "length,weight,kind\n10.5") + "length,weight,kind\n",
    "dashes as units": CLEAN.replace("kind\n", "kind\n-,-,\n"),
    "markdown": each_line("| {} |")
    .replace(",", " | ")
    .replace("kind |\n", "kind |\n|--|--:|--|\n"),
    "percent comments": "% weighed dry, in grams, twice\n" + CLEAN,
    "total on top": CLEAN.replace("kind\n", "kind\nTotal,5725.5,\n"),
    "years above the names": "2031,2031,2031\n" + CLEAN,
    "a column of codes": "length,weight,box,kind\n7.5,1250,4410,apple\n8,1395.5,B 207,apple\n"
    "10.5,980,K/18,pear\n11,2100,93,pear\n",
    "arff": "% dry, in grams, twice\n@RELATION fruit\n@attribute length real\n"
    "@ATTRIBUTE 'weight'\tNUMERIC % g\n@attribute kind{apple, pear}\n\n@DATA\n"
    "7.5, 1250, 'apple' % ripe\n{0 8, 1 1395.5}\n%\n10.5 980 pear\n11,2100,\"pear\", {2}\n",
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
        ("pop,area\n1.2m,3\n900000,4\n2.5m,7\n3.1m,9\n", ["Row 2", "1.2m", "unit"]),
        ("pop,area\n1.2M,3\n900K,4\n2.5M,7\n", ["Row 3", "900K", "unit"]),
        ("a,b\n50%,3\n4000,4\n60%,7\n", ["Row 2", "50%", "unit"]),
        ("a,b\n1.5,3\nlost,4\n2.5,7\nlost,8\n3.5,9\n", ["Row 3", "lost"]),
        ("@relation r\n@attribute a real\n@data\n1\n2,3\n", ["Line 5", "ARFF"]),
        ("@relation r\n@attribute a real\n@data\n{3 1}\n", ["Line 4", "ARFF"]),
        ("@relation r\n@attribute a real\n1\n", ["@data"]),
        ("1 1:0.5\n2 1:0.7\n1 2:0.1\n2 3\n", ["Line 4", "libsvm"]),
        ("1 1:0.5 99999999:1\n", ["2,000 columns"]),
        ('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]', ["JSON"]),
        ("<html><table><tr><td>1", ["HTML"]),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 5\n2 2 6\n", ["Matrix Market"]),
        ("NAME: t\nEDGE_WEIGHT_SECTION\n0 1\n1 0\nEOF\n", ["TSPLIB"]),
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


@pytest.mark.parametrize(
    ("encoding", "names"),
    [("gbk", ["长度", "重量"]), ("shift-jis", ["長さ", "重さ"]), ("cp1252", ["Öl", "y"])],
)
def test_the_encoding_can_be_chosen(encoding, names, read):
    content = CLEAN.replace("length,weight", ",".join(names)).encode(encoding)
    result = read(content, "--encoding", encoding)
    assert (result["features"], result["doubts"]) == (names, [])
    assert "utf-8" in read(content, "--encoding", "utf-8")
    assert "no encoding" in read(content, "--encoding", "hex")


def test_a_guessed_encoding_is_a_doubt(read):
    assert "CP949" in read(CLEAN.replace("length", "길이").encode("cp949"))["doubts"][0]
    assert read(CLEAN.replace("length", "길이"))["doubts"] == []


@pytest.mark.parametrize(
    ("cells", "mean"),
    [
        ("50% 0.4 60%", 0.5),
        ("50% 40% 60%", 50),
        ("50% 40 60%", 50),
        ("30% 0 60%", 30),
        ("2m 4 6m", 4),
    ],
)
def test_numbers_with_and_without_a_unit(cells, mean, read):
    rows = "".join(f"{cell},{k}.5\n" for k, cell in enumerate(cells.split()))
    assert read("a,b\n" + rows)["means"][0] == pytest.approx(mean)


TOWNS = "가람,10,25,5,31\n나래,20,15,6,17\n다솜,30,20,7,45\n라온,40,12,8,15\n"
BY_YEAR = ["2030 남", "2030 여", "2031 남", "2031 여"]
HEADINGS = {
    "마을,2031,2031,2031,2031\n마을,닭,오리,소,말\n": ["닭", "오리", "소", "말"],
    "마을,2031. 01,2031. 01,2031. 01,2031. 01\n마을,닭,오리,소,말\n": ["닭", "오리", "소", "말"],
    "마을,2030,2030,2031,2031\n마을,남,여,남,여\n": BY_YEAR,
    "표 1\n마을,2030,,2031,\n,남,여,남,여\n": BY_YEAR,
    "마을,2030,2030,2031,2031\n마을,인구,인구,인구,인구\n마을,남,여,남,여\n": BY_YEAR,
    "마을,남,남,여,여\n마을,2030,2031,2030,2031\n": ["남 2030", "남 2031", "여 2030", "여 2031"],
    "마을,새,새,새,새\n마을,닭,닭,오리,오리\n마을,암,수,암,수\n": [
        "닭 암",
        "닭 수",
        "오리 암",
        "오리 수",
    ],
    "마을,1990,2000,2010,2020\n": ["1990", "2000", "2010", "2020"],
    "마을,값,값,값,끝\n": ["값", "값 (2)", "값 (3)", "끝"],
}


@pytest.mark.parametrize(
    "total", ["", "합계,100,72,26,108\n", "전국,1,2,3,4\n", "한빛시,100,72,26,27\n"]
)
@pytest.mark.parametrize("heading", HEADINGS)
def test_a_statistical_table(heading, total, read):
    result = read((heading + total + TOWNS).encode("cp949"))
    assert (result["features"], result["row_names"]) == (HEADINGS[heading], "마을")
    assert (result["means"], result["dropped_rows"]) == ([25, 18, 6.5, 27], 0)


def test_a_first_row_that_looks_like_years_stays_data(read):
    assert read("town,a,b\nA,1950,2010\nB,3,5\nC,7,9\n")["rows"] == 3


def test_libsvm(read):
    result = read("+1 1:0.5 3:1 # first\n-1 2:0.75\n-1 1:1 2:0.75 3:2\n")
    assert (result["classes"], result["means"]) == ({"1": 1, "-1": 2}, [0.5, 0.5, 1])


def test_times_of_day_are_not_libsvm(read):
    assert read("1.5 10:30\n2.5 11:45\n")["means"] == [2]


@pytest.mark.parametrize("section", ["NODE_COORD_SECTION\n1 2 3\n2 4 9\nEOF\n", "2 3\n4 9\n"])
def test_keywords_are_no_column_names(section, read):
    result = read("NAME: two\nTYPE: TSP\n" + section)
    assert (result["features"], result["means"]) == (["x1", "x2"], [3, 6])


def test_the_last_nominal_attribute_of_arff_is_the_label(read):
    heading = (
        "@relation r\n@attribute 'the sky' {'a, b',c}\n@attribute n real\n@attribute g {1,2}\n"
    )
    result = read(heading + "@data\n'a, b',1.5,1\nc,2.5,2\nc,?,2\nc,4.5,1\n", "--features", "1,2")
    assert (result["label"], result["features"], result["rows"]) == ("g", ["the sky=c", "n"], 3)


@pytest.fixture
def read_book(read, tmp_path):
    def read_book(rows, *options, prepare=lambda book: None):
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        prepare(book)
        book.save(tmp_path / "book.xlsx")
        return read((tmp_path / "book.xlsx").read_bytes(), *options, name="book.xlsx")

    return read_book


def test_a_hidden_sheet_is_read_only_by_name(read_book):
    def hide_one(book):
        hidden = book.create_sheet("lookup", 0)
        hidden.sheet_state = "hidden"
        for row in [["rate"], [0.5], [0.7]]:
            hidden.append(row)

    rows = [["size"], [1.5], [2.5]]
    assert read_book(rows, prepare=hide_one)["features"] == ["size"]
    assert read_book(rows, "--sheet", "lookup", prepare=hide_one)["features"] == ["rate"]


@pytest.mark.parametrize("options", [[], ["--decimal", ","]])
def test_a_workbooks_true_numbers_are_not_guessed_again(options, read_book):
    rows = [["a", "b"], [1.125, True], ["2,5", False], ["1,375", True], [3, True]]
    assert read_book(rows, "--label", "none", *options)["means"] == [2, 0.75]


@pytest.mark.parametrize("days", [1e12, -1e12])
def test_a_huge_duration_is_named(days, read_book):
    def as_duration(book):
        book.active["A2"].number_format = "[h]:mm:ss"

    assert "too large" in read_book([["a", "b"], [days, 1], [2, 3]], prepare=as_duration)


def test_a_year_above_a_single_name(read):
    result = read("마을,2031\n마을,인구\n전국,60\n가람,10\n나래,25\n다솜,25\n")
    assert (result["rows"], result["means"], result["label"]) == (3, [20], None)


@pytest.mark.parametrize("sizes", ["2", "4,2", "4,2,apple,pear"])
def test_a_line_of_sizes_is_skipped(sizes, read):
    result = read(CLEAN.replace("length,weight,kind", sizes))
    assert (result["features"], result["rows"], result["dropped_rows"]) == (["x1", "x2"], 4, 0)

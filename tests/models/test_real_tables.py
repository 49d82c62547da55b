"""Tables of the kinds that courses really use are read rightly, or with a question."""

import gzip
import io
import zipfile

import numpy as np
import pytest
import scipy.io

from models.commands.opening import TableOptions, read_file
from models.data.leaks import gives_away

RANDOM = np.random.RandomState(3)
A, B = RANDOM.uniform(1, 9, (2, 24)).round(2).tolist()
THREE = [k % 3 for k in range(24)]
BITS = [0, 1, 1, 0, 1, 0, 0, 0] * 3


def table(header="", *columns, between=","):
    rows = (between.join(map(str, row)) for row in zip(*columns, strict=True))
    return "\n".join(filter(None, [header, *rows])) + "\n"


def one_hot(off=0):
    return [[1 if k == place else off for k in THREE] for place in range(3)]


@pytest.fixture
def read(command, write):
    def read(content, *options, name="t.csv"):
        status, result, message = command("run", write(content, name), "--steps", 0, *options)
        assert status == 0, message
        return result["data"] | {"doubts": " ".join(result["table"]["doubts"]), "all": result}

    return read


@pytest.mark.parametrize(
    ("content", "label", "classes"),
    [
        (table("a,b,is_oak,is_elm,is_ash", A, B, *one_hot()), "is", ["oak", "elm", "ash"]),
        (table("oak,elm,ash,a,b", *one_hot(), A, B), "y", ["oak", "elm", "ash"]),
        (table("a,b,t1,t2,t3", A, B, *one_hot(-1)), "y", ["t1", "t2", "t3"]),
        (table("", A, B, *one_hot()), "y", ["1", "2", "3"]),
    ],
)
def test_one_hot_columns_are_one_label(read, content, label, classes):
    data = read(content)
    assert (data["label"], data["classes"]) == (label, dict.fromkeys(classes, 8))
    assert data["means"] == pytest.approx([np.mean(A), np.mean(B)])
    assert "taken together as the label" in data["doubts"]


def test_one_of_the_one_hot_columns_is_not_learned_from_the_others(read):
    content = table("a,b,oak,elm,ash", A, B, *one_hot())
    data = read(content, "--label", "elm")
    assert (data["features"], data["classes"]) == (["a", "b"], {"0": 16, "1": 8})
    assert list(read(content, "--label", "oak,elm,ash")["classes"]) == ["oak", "elm", "ash"]


def test_columns_that_are_not_one_hot_are_no_label(command, write):
    file = write(table("a,p,q", A, BITS, BITS[::-1]), "t.csv")
    assert "single 1: “p”, “q”" in command("run", file, "--label", "p,q")[2]


@pytest.mark.parametrize("header", ["a,b,oak,elm,ash", ""])
def test_test_rows_with_a_one_hot_label_that_lack_a_class(read, write, header):
    test = write(table(header, [1.5, 2.5], [3.5, 4.5], [0, 0], [1, 0], [0, 1]), "test.csv")
    found = read(table(header, A, B, *one_hot()), "--test", test, "--model", "mlp")["all"]["test"]
    assert list(found["confusion"]) == (["elm", "ash"] if header else ["2", "3"])


@pytest.mark.parametrize(
    "leak",
    [
        [10 * k for k in THREE],
        [(2, 0, 1)[k] * 10 + a for k, a in zip(THREE, A, strict=True)],
    ],
)
def test_a_feature_that_gives_the_label_away_is_named(read, leak):
    content = table("a,twin,kind", A, leak, ["xyz"[k] * 3 for k in THREE])
    for options in ([], ["--features", "a,twin"]):
        assert "read off “twin” alone" in read(content, *options)["doubts"]
    assert "read off" not in read(content, "--features", "a")["doubts"]


def test_the_labels_own_dummies_give_it_away_together(read):
    content = table("a,p,q,r,b,label", A, *one_hot(), B, THREE)
    assert "read off “p”, “q”, “r” alone" in read(content)["doubts"]


def test_a_good_or_a_useless_feature_is_no_leak():
    y = np.arange(400) % 2
    noise = np.random.RandomState(0).normal(size=400)
    assert not gives_away(noise + 3.6 * y, y)  # It gets about 96% right.
    assert gives_away(noise + 9 * y, y)
    assert not gives_away(np.arange(400.0), y)
    assert not gives_away(np.zeros(400), (np.arange(400) == 7).astype(int))


def test_a_leak_is_found_in_a_long_table_whose_classes_take_turns():
    y = np.arange(4000) % 2
    assert gives_away(y * 5.0, y)


def test_an_outcome_comes_before_a_grade_and_both_are_named(read):
    data = read(table("won,a,b,tier", BITS, A, B, [k + 1 for k in THREE]))
    assert (data["label"], data["features"]) == ("won", ["a", "b", "tier"])
    assert "could be “tier”" in data["doubts"]
    data = read(table("won,a,flag,b,tier", BITS, A, BITS[::-1], B, [k + 1 for k in THREE]))
    assert "could be “won”" in data["doubts"]


@pytest.mark.parametrize(
    ("name", "cells"), [("train", "TF"), ("is_test", "01"), ("part", ["train", "test"])]
)
def test_a_flag_for_test_rows_is_neither_label_nor_feature(read, name, cells):
    data = read(table(f"a,b,kind,{name}", A, B, THREE, [cells[k] for k in BITS]))
    assert (data["label"], data["features"]) == ("kind", ["a", "b"])
    assert f"“{name}” is taken to mark" in data["doubts"]


def test_a_map_keeps_every_trait_or_asks(read):
    halves = [k / 2 for k in THREE]
    assert read(table("", BITS[::-1], halves, BITS), "--model", "som")["label"] is None
    assert "may have none" in read(table("a,b,swims", A, B, BITS), "--model", "som")["doubts"]
    assert not read(table("a,b,swims", A, B, BITS))["doubts"]


def test_large_whole_numbers_are_ids_only_if_they_look_handed_out(read):
    miles = RANDOM.randint(300, 90_000, 24).tolist()
    data = read(table("", miles, A, THREE))
    assert data["means"][0] == pytest.approx(np.mean(miles))
    assert "could hold ids" in data["doubts"]
    for ids in (sorted(m + 100_000 for m in miles), RANDOM.permutation(24) + 1):
        data = read(table("", ids, A, B, THREE))
        assert len(data["features"]) == 2
        assert "Taken for ids" in data["doubts"]


@pytest.mark.parametrize(
    ("words", "options", "count"),
    [
        (["hid", "hId", "hed"], [], 3),
        (["AA", "Aa", "aa"], [], 3),
        (["hid", "hId", "hed"], ["--case", "ignore"], 2),
        (["Oak", "OAK", "elm"], [], 2),
        (["Oak", "OAK", "elm"], ["--case", "keep"], 3),
    ],
)
def test_classes_that_differ_in_case(read, write, words, options, count):
    content = table("a,b,kind", A, B, [words[k] for k in THREE])
    test = write(table("a,b,kind", [1.5, 2.5], [1.5, 3.5], words[:2]), "test.csv")
    data = read(content, "--test", test, "--model", "mlp", *options)
    assert len(data["classes"]) == count
    assert len(data["all"]["test"]["confusion"]) == count - 1
    said = "are taken to be " + ("different" if count == 3 else "the same")
    assert (said in data["doubts"]) == (not options)


def test_one_slip_of_case_is_no_class_and_no_question(read):
    data = read(table("a,b,kind", A, B, ["m", *["MF"[k] for k in BITS[1:]]]))
    assert (data["classes"], data["doubts"]) == ({"M": 15, "F": 9}, "")


@pytest.mark.parametrize(
    ("words", "options", "rows"),
    [
        (["EU", "NA", "APAC"], [], 24),
        (["EU", "NA", "APAC"], ["--gap", "NA"], 16),
        (["Europe", "NA", "Asia"], [], 16),
        (["Europe", "NA", "Asia"], ["--not-gap", "NA"], 24),
        (["M", "NA", "F"], [], 16),
    ],
)
def test_na_as_a_name_or_as_a_gap(read, words, options, rows):
    data = read(table("a,b,region", A, B, [words[k] for k in THREE]), *options)
    assert data["rows"] == rows
    assert ("“NA” is taken for" in data["doubts"]) == (not options)


@pytest.mark.parametrize("code", ["-200", "-999", "-999.0", "9999", "-99.9"])
def test_a_code_for_a_gap_is_not_learned(read, code):
    content = table("a,b,kind", [code, code, *A[2:]], B, THREE)
    data = read(content)
    assert (data["dropped_rows"], data["means"][0]) == (2, pytest.approx(np.mean(A[2:])))
    assert "is taken for a gap in “a”" in data["doubts"]
    data = read(content, f"--not-gap={code}")
    assert (data["rows"], data["doubts"]) == (24, "")


def test_a_code_that_one_column_shows_holds_in_the_others_and_in_test_rows(read, write):
    signed = [-200, *(b * 40 - 199 for b in B[1:])]
    content = table("a,b,kind", [*A[:-2], -200, -200], signed, THREE)
    test = write("a,b,kind\n-200,1,0\n2,3,1\n", "test.csv")
    data = read(content, "--test", test)
    assert (data["dropped_rows"], data["all"]["test"]["dropped_rows"]) == (3, 1)


@pytest.mark.parametrize(
    "values", [[999, 999, *(a * 100 for a in A[2:])], [-200, -200, *(a * 40 - 199 for a in A[2:])]]
)
def test_a_round_value_among_its_like_is_no_code(read, values):
    data = read(table("a,b,kind", values, B, THREE))
    assert (data["rows"], data["doubts"]) == (24, "")


def test_one_large_round_value_is_only_asked_about(read):
    data = read(table("a,b,kind", [999, *A[1:]], B, THREE))
    assert data["rows"] == 24
    assert "“999” is taken for a value in “a”" in data["doubts"]


def test_a_zero_that_stands_apart_is_asked_about_and_is_a_gap_only_there(read):
    content = table("pulse,children,sick", [0, 0, 0, *(a + 60 for a in A[3:])], THREE, BITS)
    assert read(content)["rows"] == 24
    assert "“0” is taken for a value in “pulse”, but" in read(content)["doubts"]
    assert read(content, "--gap", "0")["rows"] == 21


def test_any_word_can_be_a_gap_and_strays_can_be_dropped(read):
    content = table("a,b,kind", ["lost", *A[1:]], B, THREE)
    for options in (["--gap", "Lost"], ["--drop-strays"]):
        assert read(content, *options)["means"][0] == pytest.approx(np.mean(A[1:]))


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("year", [2007 + k for k in THREE]),
        ("연도", [2007 + k for k in THREE]),
        ("Order Date", [45000.5 + 3 * k for k in range(24)]),
        ("date", [20240301 + k for k in range(24)]),
    ],
)
def test_a_date_is_no_feature_beside_measurements(read, name, values):
    data = read(table(f"kind,a,b,{name}", ["xyz"[k] for k in THREE], A, B, values))
    assert data["features"] == ["a", "b"]
    assert f"Taken for dates, and not used as a feature: “{name}”" in data["doubts"]


def test_a_year_that_is_all_there_is_or_a_duration_stays_a_feature(read):
    assert read(table("year,sales", range(2000, 2024), A), "--targets", "sales")["features"] == [
        "year"
    ]
    assert len(read(table("time,years,a,b,kind", A[::-1], range(24), A, B, THREE))["features"]) == 4


@pytest.mark.parametrize("tie", ["=2", "2=", "= 2"])
def test_a_tied_rank_is_its_number(read, tie):
    data = read(table("a,rank", [1.5, 2.5, 3.5, 4.5], [1, tie, tie, 4]), "--label", "none")
    assert data["means"] == [3, 2.25]


def test_the_doubt_counts_the_rows_that_all_gaps_cost(read):
    content = table("a,b,kind", ["", "", *A[2:]], [B[0], "", "", "", "", *B[5:]], THREE)
    assert (
        "Gaps cost 5 of the 24 rows. Without “b”, 3 of them would stay." in read(content)["doubts"]
    )


@pytest.mark.parametrize(
    ("top", "features"),
    [
        ("2\n#n Tall Wide\n#l tree\n", ["Tall", "Wide"]),
        ("#n Tall Wide\n", ["Tall", "Wide"]),
        ("2 hexa 4 5 bubble\n# a note\n", ["x1", "x2"]),
    ],
)
def test_som_pak(read, top, features):
    data = read(top + "1 2 oak\n3 4 elm\nx 9 oak\n5 9 oak\n3 1 elm\n", name="t.data")
    assert (data["features"], data["means"], data["dropped_rows"]) == (features, [3, 4], 1)
    assert data["classes"] == {"oak": 2, "elm": 2}


def test_libsvm_with_exponents_has_a_label_or_a_target(read):
    assert read("1e0 1:2 2:1\n-1.0e+00 1:4\n1e0 2:5\n")["classes"] == {"1": 2, "-1": 1}
    data = read("1.5e-01 1:2 2:1\n2.5e-01 1:4\n7e-1 2:5\n")
    assert (data["means"], data["all"]["table"]["targets"]) == ([2, 2], ["y"])


def test_a_text_file_called_a_workbook_opens(read):
    content = table("a\tb\tkind", A, B, THREE, between="\t")
    for encoded in (content.encode(), content.encode("utf-16")):
        assert read(encoded, name="t.xls")["features"] == ["a", "b"]


def saved(save):
    save(file := io.BytesIO())
    return file.getvalue()


def zipped(file):
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("t.csv", "a,b\n1,2\n")


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.mat", saved(lambda f: scipy.io.savemat(f, {"X": np.eye(3)})), "MATLAB.*writematrix"),
        ("t.txt", saved(lambda f: scipy.io.savemat(f, {"X": np.eye(3)})), "MATLAB"),
        ("t.mat", saved(lambda f: scipy.io.savemat(f, {"X": np.eye(3)}, format="4")), "MATLAB"),
        ("t.mat", b"# Created by Octave 8\n# name: X\n# type: matrix\n 1 2\n 3 4\n", "Octave"),
        ("t.rds", gzip.compress(b"X\n\0\0\0\3", mtime=0), "of R,.*write.csv"),
        ("t.npy", saved(lambda f: np.save(f, np.eye(3))), "NumPy"),
        ("t.zip", saved(zipped), "Unpack"),
        ("t.xls", b"<html><table><tr><td>1", "HTML"),
    ],
    ids=range(8),
)
def test_another_programs_file_is_refused_by_its_name(command, write, name, content, words):
    status, _result, message = command("run", write(content, name))
    assert status == 2
    assert all(part in message for part in words.split(".*"))


@pytest.mark.parametrize(
    ("header", "factor", "scaling"),
    [("a,b,c", 2, "none"), ("a,b,c", 5, "standard"), ("red,green,blue", 5, "none")],
)
def test_no_feature_decides_a_map_by_its_unit(read, header, factor, scaling):
    data = read(table(header, A, B, [a * factor for a in A[::-1]]))
    assert data["all"]["settings"]["scaling"] == scaling


def test_a_short_table_for_a_map_is_scaled_only_if_it_is_far_from_equal(read):
    for factor, scaling in ((5, "none"), (20, "standard")):
        data = read(table("a,b", A[:8], [a * factor for a in A[:8]][::-1]))
        assert data["all"]["settings"]["scaling"] == scaling


@pytest.mark.parametrize(
    ("training", "test", "rows"),
    [
        ("1 1:1 3:2\n-1 2:3\n1 3:1\n", "-1 1:5 2:1\n1 2:4\n", [[5, 1, 0], [0, 4, 0]]),
        ("1 1:1 2:2\n-1 2:3\n1 1:1\n", "-1 0:7 1:5 3:1\n1 2:4\n", [[5, 0], [0, 4]]),
        ("1 0:1 2:2\n-1 1:3\n1 2:1\n", "-1 1:5\n1 2:4\n", [[0, 5, 0], [0, 0, 4]]),
    ],
)
def test_a_libsvm_file_of_test_rows_may_lack_any_feature(write, training, test, rows):
    opened = read_file(write(training, "a.txt"), TableOptions(), write(test, "b.txt"))({})
    unseen = opened.snapshot.experiment.data.test
    assert (unseen.x.tolist(), unseen.labels) == (rows, ("-1", "1"))


def test_an_arff_file_of_test_rows_that_lacks_a_column_is_refused(command, write):
    test = write("@relation r\n@attribute b real\n@attribute c real\n@data\n1,2\n3,5\n", "b.arff")
    file = write(table("a,b,kind", A, B, THREE), "t.csv")
    assert "lacks these columns: “a”" in command("run", file, "--test", test)[2]


def test_one_hot_columns_with_slips_or_soft_values(read):
    oak, elm, ash = one_hot()
    oak[0], oak[1] = 0, 1
    data = read(table("a,b,oak,elm,ash", A, B, oak, elm, ash))
    assert (data["classes"], data["dropped_rows"]) == ({"ash": 8, "oak": 7, "elm": 7}, 2)
    data = read(table("a,b,kind_oak,kind_elm", A, B, *one_hot()[:2]))
    assert (data["features"], data["classes"]) == (["a", "b"], {"oak": 8, "elm": 8, "other": 8})
    soft = [[(0.1, 0.9)[each] for each in column] for column in one_hot()]
    assert read(table("a,b,oak,elm,ash", A, B, *soft))["features"] == ["a", "b"]


def test_a_feature_that_nearly_is_the_labels_opposite_stays_a_feature(read):
    assert read(table("a,p,won", A, [0, *(1 - k for k in BITS[1:])], BITS))["features"] == [
        "a",
        "p",
    ]


def test_an_outcome_before_a_flag_of_any_name_is_offered(read):
    outcome = [int(a + b > 10) for a, b in zip(A, B, strict=True)]
    assert "could be “won”" in read(table("a,b,won,test", A, B, outcome, BITS))["doubts"]
    assert "could be" not in read(table("a,b,smokes,won", A, B, BITS, outcome))["doubts"]


@pytest.mark.parametrize(
    ("content", "means"),
    [
        ("2\n1 2 17\n3 4 25\n5 9 31\n", [3, 5]),
        ("2\n1 2\nx 4\n5 8\n", [3, 5]),
        ("2\n1 2\n3 4 oak\n5 9\n3 5\n3 5\n", [3, 5]),
        ("3\n1 2 0 1\n3 4 1 2\n5 9 2 3\n", [3, 5, 1, 2]),  # Here 3 counts the rows.
    ],
)
def test_som_pak_with_only_its_dimension(read, content, means):
    assert read(content, "--model", "som", name="t.dat")["means"] == means


def test_a_named_first_column_that_counts_is_asked_about(read):
    assert "Taken for ids" in read(table("dose,a,b,kind", range(1, 25), A, B, THREE))["doubts"]
    assert not read(table("no,a,b,kind", range(1, 25), A, B, THREE))["doubts"]


def test_a_small_code_is_a_gap_only_where_it_stands_apart_also_in_test_rows(read, write):
    signs = [2 * bit - 1 for bit in BITS]
    content = table("days,a,y", [-1, -1, -1, *range(30, 51)], [*A[2:], -0.5, -1], signs)
    test = write("days,a,y\n-1,2,1\n40,-1,-1\n", "test.csv")
    data = read(content, "--gap=-1", "--test", test)
    assert (data["dropped_rows"], set(data["classes"])) == (3, {"-1", "1"})
    assert (data["all"]["test"]["dropped_rows"], list(data["all"]["test"]["confusion"])) == (
        1,
        ["-1"],
    )


def test_classes_that_lie_far_apart_in_every_measurement_are_no_leak(read):
    far = [[value + 20 * bit for value, bit in zip(each, BITS, strict=True)] for each in (A, B)]
    assert not read(table("a,b,kind", *far, BITS))["doubts"]

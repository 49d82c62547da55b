"""Small invented tables in the shapes of those that courses use."""

import pytest

from models.commands.opening import TableOptions, read_file
from tests.models.test_tables import read as read

SHIP = """PassengerId,Survived,Pclass,Name,Sex,Age,Ticket,Fare,Cabin,Embarked
1,0,3,"Ash, Mr. Al",male,22,A/5 2117,7.25,,S
2,1,1,"Elm, Mrs. Bo",female,38,113803,71.3,C85,C
3,1,3,"Fir, Miss. Cy",female,26,373450,7.9,,S
4,1,1,"Oak, Mrs. Di",female,35,PC 1759,53.1,C123,S
5,0,3,"Yew, Mr. Ed",male,,330877,8.05,,Q
6,0,2,"Box, Mr. Fu",male,54,17463,51.9,,S
"""
TENNIS = """Day,Outlook,Windy,Play
D1,sunny,FALSE,no
D2,sunny,TRUE,no
D3,overcast,FALSE,yes
D4,rain,FALSE,yes
D5,rain,TRUE,no
D6,overcast,TRUE,yes
"""
WEATHER = ["Outlook=overcast", "Outlook=rain", "Outlook=sunny", "Windy"]
GATES = "x1,x2,AND,OR,XOR\n0,0,0,0,0\n0,1,0,1,1\n1,0,0,1,1\n1,1,1,1,0\n"
BIRDS = "{},11.2,{}\n{},11.9,{}\n{},10.8,{}\n{},91.5,{}\n{},88.1,{}\n{},94.2,{}\n"
KINDS, COATS = ["finch"] * 3 + ["heron"] * 3, ["plain", "spotted", "plain"] * 2


def birds(header, first, last):
    return (
        header + "\n" + BIRDS.format(*(c for pair in zip(first, last, strict=True) for c in pair))
    )


CASES = {
    "a ship's passengers": (SHIP, "Survived", ["Pclass", "Age", "Fare"]),
    "words and TRUE": (TENNIS, "Play", WEATHER),
    "words and counted days": (TENNIS.replace("\nD", "\n"), "Play", WEATHER),
    "words with semicolons": (TENNIS.replace(",", ";"), "Play", WEATHER),
    "words with blanks": (TENNIS.replace(",", "  "), "Play", WEATHER),
    "words below a title": ("Table 1\n\n" + TENNIS + "Source: none\n", "Play", WEATHER),
    "words, header repeated": (TENNIS + TENNIS.replace("\nD", "\nE"), "Play", WEATHER),
    "words without a header": (
        TENNIS.split("\n", 1)[1],
        "y",
        ["x1=overcast", "x1=rain", "x1=sunny", "x2"],
    ),
    "grades with a word": (
        "low,2,bad\nlow,4,good\nhigh,more,good\nhigh,2,bad\nlow,more,good\nhigh,4,bad\n",
        "y",
        ["x1=low", "x2=2", "x2=4", "x2=more"],
    ),
    "gates": (GATES, "XOR", ["x1", "x2"]),
    "an adder": ("a,b,carry,sum\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,0\n", "sum", ["a", "b"]),
    "a product as a feature": (
        "x1,x2,x1x2,XOR\n0,0,0,0\n0,1,0,1\n1,0,0,1\n1,1,1,0\n",
        "XOR",
        ["x1", "x2", "x1x2"],
    ),
    "a bias column": ("b,p,q,t\n1,0,0,0\n1,0,1,1\n1,1,0,1\n1,1,1,1\n", "t", ["b", "p", "q"]),
    "a final 0/1 beats words": (birds("kind,size,ringed", KINDS, "010010"), "ringed", ["size"]),
    "a final yes/no beats words": (birds("kind,size,ringed", KINDS, "ynnyny"), "ringed", ["size"]),
    "a final number does not": (birds("kind,size,nest", KINDS, "232323"), "kind", ["size", "nest"]),
    "words at both ends, first": (birds("kind,size,coat", KINDS, COATS), "kind", ["size"]),
    "words at both ends, last": (birds("coat,size,kind", COATS, KINDS), "kind", ["size"]),
    "a first 0/1": (birds("tame,size,kind", "010010", KINDS), "kind", ["tame", "size"]),
    "ids without a header": (
        birds("", [910243, 910577, 911020, 913366, 914871, 915902], "222444"),
        "y",
        ["x1"],
    ),
    "amounts without a header": (
        birds("", [52000, 61000, 43500, 98000, 72000, 87250], "222444"),
        "y",
        ["x1", "x2"],
    ),
    "a target that is measured": (
        birds("a,b,target", "135792", [f"{k}.5" for k in range(6)]),
        None,
        ["a", "b", "target"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_the_label_and_the_features(case, read):
    text, label, features = CASES[case]
    result = read(text)
    assert (result["label"], result["features"]) == (label, features)


def test_each_column_has_one_kind(read):
    result = read(SHIP)
    kinds = "id yes_no number name category number name number category category"
    assert list(result["kinds"].values()) == kinds.split()
    assert (result["row_names"], result["rows"], result["dropped_rows"]) == ("Name", 5, 1)


def test_a_label_behind_ids_without_a_header(read):
    result = read("910243,B,11\n910577,M,19\n911021,B,10\n913366,M,24\n")
    assert (result["classes"], result["means"]) == ({"B": 2, "M": 2}, [16])
    assert "column 1" in result["doubts"][0]


def test_one_gate_is_not_solved_from_the_others(read):
    assert read(GATES, "--label", "XOR")["separable"] is False
    assert read(GATES, "--label", "AND")["features"] == ["x1", "x2"]
    assert read(GATES, "--label", "XOR", "--features", "1,2,AND")["separable"] is True


def test_true_is_the_positive_class(read):
    result = read(
        "A,B,AND\nFALSE,FALSE,FALSE\nFALSE,TRUE,FALSE\nTRUE,FALSE,FALSE\nTRUE,TRUE,TRUE\n"
    )
    assert (result["settings"]["positive"], result["means"]) == ("TRUE", [0.5, 0.5])


def test_words_become_the_same_features_in_any_order_of_rows(read):
    header, *rows = SHIP.splitlines(keepends=True)
    for text in (SHIP, header + "".join(reversed(rows))):
        result = read(text, "--features", "sex, Embarked")
        assert result["features"] == ["Sex=male", "Embarked=C", "Embarked=Q", "Embarked=S"]
        assert result["means"] == pytest.approx([3 / 6, 1 / 6, 1 / 6, 4 / 6])


def test_yes_is_one_and_a_gap_among_words_drops_its_row(read):
    result = read("비,우산\n예,a\n아니요,b\n?,b\n예,a\n예,b\n")
    assert (result["features"], result["means"], result["dropped_rows"]) == (["비=예"], [0.75], 1)


def test_doubts_are_listed_until_options_settle_them(read):
    assert "“kind”, but it could be “coat”" in read(birds("kind,a,coat", KINDS, COATS))["doubts"][0]
    assert "may have none" in read(birds("kind,a,b", KINDS, "135792"))["doubts"][0]
    assert (
        "Gaps cost 3 of the 6 rows. They are all in “b”."
        in read(birds("a,c,b", "135792", "1?3?5?"), "--label", "none")["doubts"][0]
    )
    words, codes = read(SHIP)["doubts"]
    assert ("“Sex”" in words, "“Ticket”" in codes) == (True, True)
    assert read(SHIP, "--label", "Survived", "--features", "Age")["doubts"] == []


@pytest.mark.parametrize(("taller", "label"), [(0, None), (12, "Gender")])
def test_a_leading_gender_is_the_label_only_if_the_numbers_tell_it(taller, label, read):
    rows = (
        f"{k + 1},{['Male', 'Female'][k % 2]},{20 + k // 2},{170 + k // 2 % 13 - taller * (k % 2)}"
        for k in range(60)
    )
    result = read("CustomerID,Gender,Age,Height\n" + "\n".join(rows))
    assert (result["label"], result["features"]) == (label, ["Age", "Height"])
    assert "“Gender”" in result["doubts"][0]


def test_a_final_gender_that_nothing_tells_is_in_doubt(read):
    rows = (f"{20 + k // 2}.5,{['Male', 'Female'][k % 2]}" for k in range(60))
    assert "may have none" in read("Age,Gender\n" + "\n".join(rows))["doubts"][0]


def test_words_between_the_ends_are_offered_in_place_of_an_unsure_label(read):
    rows = (f"{k}.5,{kind},{2007 + k % 2}" for k, kind in enumerate(KINDS))
    doubts = read("size,kind,year\n" + "\n".join(rows))["doubts"]
    assert "“year”, but it could be “kind”" in doubts[0]


def test_targets(write):
    path = write("i1,i2,o1,o2\n0.05,0.1,0.01,0.99\n1,2,NA,0\n3,4,0.5,0.25\n", "t.csv")
    experiment = read_file(path, TableOptions(targets="o1,4"))({}).snapshot.experiment
    data = experiment.data
    assert (experiment.model.name, data.features, data.y) == ("mlp", ("i1", "i2"), None)
    assert data.targets.tolist() == [[0.01, 0.99], [0.5, 0.25]]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--features x1,x9", "x9"),
        ("--features x1,OR --label OR", "two roles"),
        ("--targets OR --label AND", "not both"),
        ("--targets OR --model som", "mlp"),
    ],
)
def test_roles_that_cannot_be_are_named(options, cause, read):
    assert cause in read(GATES, *options.split())

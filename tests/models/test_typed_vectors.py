"""Vectors without brackets, and shares as percentages."""

import pytest

from models.errors import InputError
from models.tables.matrices import check_spelling, typed_matrix
from models.tables.numbers import typed_numbers, typed_share
from tests.helpers import GATE, OR, experiment


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("1 2", [1, 2]),
        ("4,3", [4, 3]),
        ("(0.5,−1/4)", [0.5, -0.25]),
        ("1,0,1 2", [1, 0, 1, 2]),
        ("0.5,1 2", [0.5, 1, 2]),
        ("0,5 1,5", [0.5, 1.5]),
        ("0,5, 1,5", [0.5, 1.5]),
        ("0,5; 2", [0.5, 2]),
        ("1,000", None),
        ("0,05", None),
        ("1,250 3", None),
        ("1 000", None),
    ],
)
def test_a_vector_of_known_length(text, numbers):
    assert typed_numbers(text) == numbers


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1 2 3", [["1", "2", "3"]]),
        ("1,2,3", [["1", "2", "3"]]),
        ("0.5, -1/3", [["0.5", "-1/3"]]),
        ("1, 200", [["1", "200"]]),
        ("0,5 1,5", [["0,5", "1,5"]]),
        ("1 2; 3 4", [["1", "2"], ["3", "4"]]),
        ("(0,5)", [["0", "5"]]),
        *((one, None) for one in ("0,5", "1,000", "1 000", "1/2", "1,", "0.5 - 0.2", "a b")),
        *((unclear, None) for unclear in ("0,5, 1,5", "1,2; 3,4", "1,000, 2", "1,000 2,000")),
    ],
)
def test_a_cell_takes_a_vector_only_if_it_can_be_nothing_else(text, rows):
    assert typed_matrix(text) == rows


@pytest.mark.parametrize("text", ["1 200", "0,5, 1,5", "1.125,1"])
def test_the_refusal_says_how_to_write_it(text):
    with pytest.raises(InputError, match="can be read in more than one way"):
        check_spelling(text)


@pytest.mark.parametrize(
    ("text", "share"),
    [("25%", 0.25), (" 7 % ", 0.07), ("12,5％", 0.125), ("25", None), ("%", None), ("5%5", None)],
)
def test_a_percentage(text, share):
    assert typed_share(text) == share


def test_only_a_share_takes_a_percentage(command, write):
    file = write({"format": 2, "model": "perceptron", "data": {"x": GATE * 2, "y": OR * 2}})
    assert command("run", file, "--set", "hold_out=25%") == command(
        "run", file, "--set", "hold_out=0.25"
    )
    for settings in {"hold_out": "95%"}, {"decay": "10%"}:
        with pytest.raises(InputError, match="%”"):
            experiment("perceptron", GATE, OR, **settings)

import pytest

from models.data.dataset import Dataset
from models.errors import InputError
from models.tables import typing_in
from models.tables.matrices import read_matrix
from models.tables.numbers import typed_number

SQUARE = [[0.2, -0.6], [0.8, 1]]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("[0.2 -0.6; 0.8 1]", SQUARE),
        ("W(0) = [[.2, −.6], [.8, 1]]", SQUARE),
        ("np.array([[0.2,-0.6],\n [0.8,1.]])", SQUARE),
        ("0.2\t−0.6\r\n0.8\t1\r\n", SQUARE),
        ("0,2\t-0,6\n0,8\t1", SQUARE),
        ("[0,2 – 0,6; 0,8 1]", SQUARE),
        ("[0.2 0.8; -0.6 1]ᵀ", SQUARE),
        ("[0.2 0.8; -0.6 1]'", SQUARE),
        ("w₁ = (0.2, −0.6)^T, w₂ = (4/5, 1)^T.", SQUARE),
        (r"\begin{bmatrix} \frac{1}{5} & -0.6 \\ 0.8 & 1 \end{bmatrix}", SQUARE),
        ("⎡0.2 −0.6⎤\n⎣0.8 1⎦", SQUARE),
        ("(1, −1, 0)", [[1, -1, 0]]),
        ("(1,0) (0,1)", [[1, 0], [0, 1]]),
        ("[1 0]^{T}", [[1], [0]]),
    ],
)
def test_a_matrix_is_read_as_it_is_printed(text, rows):
    assert [[typed_number(cell) for cell in row] for row in read_matrix(text)] == rows


def test_words_and_ragged_rows_are_no_matrix():
    assert [read_matrix(text) for text in ("", "[]", "a\tb\n1\t2", "(1, two)")] == [None] * 4
    with pytest.raises(InputError, match="2, 3"):
        read_matrix("[1 2; 3 4 5]")


def test_pasted_fractions_are_no_header():
    assert not typing_in.is_whole_table(Dataset.of([[0, 0]]), 0, [["1/2", "1/4"], ["1", "2"]])


def test_pasted_labels_keep_to_their_own_classes():
    data = Dataset.of([[0], [1], [2]], ["01", "02", "02"])
    data = typing_in.filled(data, 0, 1, [["01"], ["new"], ["1"]])
    assert [data.classes[i] for i in data.y] == ["01", "new", "1"]


@pytest.mark.parametrize(
    ("text", "value"),
    [("(0.5)", 0.5), ("(−0.5)", -0.5), ("(1/4)", 0.25), ("1/(−4)", -0.25), ("1e-2", 0.01)]
    + [(text, None) for text in ("10²", "2³/4", "1.5₂", "5-", "2(3)", "(1)(2)", "(1)000", "²")],
)
def test_a_typed_number_is_read_as_in_mathematics_or_not_at_all(text, value):
    assert typed_number(text) == value


def test_a_power_in_a_table_is_not_read_as_more_digits(command, write):
    status, _report, message = command("run", write("a,b,y\n1,2,n\n3,10²,y\n5,6,y\n", "t.csv"))
    assert (status, "“10²”" in message) == (2, True)
    _status, report, _message = command("run", write("a,b,y\n10 m²,1,n\n30 m²,2,y\n", "t.csv"))
    assert report["data"]["means"] == [20, 1.5]


@pytest.mark.parametrize("text", ["1 1 A; 3 2 B", "[1 1 A; 3 2 B]"])
def test_words_in_a_typed_matrix_are_named_as_the_cause(text):
    with pytest.raises(InputError, match="has words in it"):
        typing_in.filled(Dataset.of([[0, 0]], [1]), 0, 0, [[text]])

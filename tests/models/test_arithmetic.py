import math
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.working.board import Worked, pieces
from models.working.columns import ColumnFormat
from models.working.digits import change, marked, number
from models.working.printing import joined
from models.working.terms import DOT, EXP, SQUARED, QuantityGroup, Sum
from models.working.terms import as_term as term
from tests.calculator import check_line, plain
from tests.helpers import cases

W = QuantityGroup("w", "w", "", [2, 0.1, 0.1, 0.1, -3, 0.1, 4])


def line(expression, result, digits=3, was=None):
    old = None if was is None else QuantityGroup("old", "w", "", was)
    quantity = QuantityGroup("result", "", "", result, lambda: expression, replaces=old)()
    return joined(pieces(Worked(quantity), digits)).strip()


@pytest.mark.parametrize(
    ("expression", "result", "text"),
    [
        (0.3 + 0.6 * (term(0) - 0.3), 0.3 + 0.6 * -0.3, "= 0.3 + 0.6 × (0 − 0.3) = 0.12"),
        (term(0.1) + 0.2, 0.1 + 0.2, "= 0.1 + 0.2 = 0.3"),
        (term(0.3) - 0.2 - 0.1, 0.0, "= 0.3 − 0.2 − 0.1 = 0"),
        (DOT(-1, -0.0) + DOT(-1, -2), 2, "= −1·0 + (−1)·(−2) = 2"),
        (SQUARED(-3), 9, "= (−3)² = 9"),
        (term(1) / 3, 1 / 3, "= 1 / 3 ≈ 0.333"),
        (term(1 / 3) * 3, 1, "≈ 0.3333 × 3 ≈ 1"),
        (term(0.5) + 1e-20, 0.5, "= 0.5 + 1×10⁻²⁰ ≈ 0.5"),
        (EXP(-term(1) / 2), math.exp(-0.5), "= exp(−1 / 2) ≈ 0.607"),
        (term(1e9 + 1) - 1000000000.9, 1e9 + 1 - 1000000000.9, "= 1000000001 − 1000000000.9 = 0.1"),
        (Sum("i", "", range(7), W), 3.4, "= 2 + (−3) + 4 + [0.4] = 3.4"),
    ],
)
def test_lines(expression, result, text):
    assert line(expression, result) == text


def test_the_user_chooses_the_digits():
    assert [line(term(2) / 3, 2 / 3, d).split()[-1] for d in (2, 10)] == ["0.67", "0.6666666667"]


def test_a_change_is_never_rounded_out_of_sight():
    assert line(term(1 / 3) + 1e-4, 1 / 3 + 1e-4, was=1 / 3) == "≈ 0.3333 + 0.0001 ≈ 0.3334"
    assert change(0.15, 0.149780716) == "0.15 → ≈0.1498"


def test_a_tiny_change_is_written_as_a_change():
    assert change(1 / 3, 1 / 3 + 3.1e-9) == "≈0.333 + 3.1×10⁻⁹"
    assert marked(1 / 3 + 3.1e-9, was=1 / 3) == "≈0.333"
    w, rate = 1 / 7, 1e-6 / 3
    assert line(term(w) + term(rate) * (0 - term(w)), w - rate * w, was=w) == (
        "≈ 0.143 + 3.33×10⁻⁷ × (0 − 0.143) ≈ 0.143 − 4.76×10⁻⁸"
    )


def test_a_tiny_change_follows_a_term_that_does_not_hold_the_old_value():
    new, old = 0.5 * (1 - 7 / 90_000), 0.5 * (1 - 6 / 90_000)
    assert line(0.5 * (1 - term(7) / 90_000), new, was=old).endswith("(Δ ≈ −5.56×10⁻⁶)")


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0.375, -0.5, 0, 12], ["0.375", "−0.500", "0.000", "12.000"]),
        ([1, -1, 0], ["1", "−1", "0"]),
        ([1 / 3, 0.5, -20 / 3], ["≈0.333", "0.500", "≈−6.667"]),
        ([1 / 3, 2 / 3, 1e-9 / 3], ["≈0.333", "≈0.667", "≈3.33×10⁻¹⁰"]),
        ([1e-8 / 3, 0, -2e-7], ["≈3.33×10⁻⁹", "0", "−2.00×10⁻⁷"]),
        ([0.12, 0.0824448, math.inf], ["0.12000", "≈0.08244", "≈∞"]),
    ],
)
def test_a_column_has_one_precision(values, texts):
    assert list(map(ColumnFormat.of(values), values)) == texts


@given(st.lists(st.floats(-1e15, 1e15) | st.integers(-999, 999).map(lambda n: n / 8), max_size=6))
def test_a_column_is_true(values):
    for value, text in zip(values, map(ColumnFormat.of(values), values), strict=True):
        printed = Decimal(plain(text.lstrip("≈")))
        unit = 10.0 ** printed.as_tuple().exponent if text[0] == "≈" else 0
        assert float(printed) == pytest.approx(value, rel=1e-11, abs=unit * 0.501)
        assert bool(printed) == bool(value)


@pytest.mark.parametrize(
    ("value", "text"),
    [(-0.0, "0"), (0.1 + 0.2, "0.3"), (100.0, "100"), (-2 / 3, "≈−0.667"), (1.667008, "1.667008"),
     (123456.789123, "≈123457"), (1e-9 / 3, "≈3.33×10⁻¹⁰"), (0.6 * 0.4**7, "≈0.000983")],
)  # fmt: skip
def test_numbers(value, text):
    assert marked(value) == text


decimals = st.integers(-9999, 9999).map(lambda n: n / 1000)
numbers = st.one_of(decimals, decimals.map(lambda v: v / 7), decimals.map(lambda v: v * 1e6 / 3))


@cases(400)
@given(w=numbers, rate=numbers, x=numbers)
def test_a_calculator_gives_the_printed_result(w, rate, x):
    for expression, result in (
        (term(w) + term(rate) * (term(x) - w), w + rate * (x - w)),
        (SQUARED(term(w) - x) + SQUARED(rate), (w - x) ** 2 + rate**2),
    ):
        text = line(expression, result)
        assert check_line("w " + text)
        if not re.search("×10", printed := text.split()[-1]):
            assert Fraction(Decimal(printed.replace("−", "-"))) == pytest.approx(
                result, rel=6e-3, abs=1e-12
            )
        assert "−0 " not in f"{text} {number(w)} "

import math
import re
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from models.working.arithmetic import (
    exp,
    folded_total,
    marked,
    number,
    term,
    times,
    total,
    work_out,
)
from tests.calculator import check_line


@pytest.mark.parametrize(
    ("expression", "result", "text"),
    [
        (
            term(0.3) + term(0.6) * (term(0) - 0.3),
            0.3 + 0.6 * -0.3,
            "= 0.3 + 0.6 × (0 − 0.3) = 0.12",
        ),
        (term(0.1) + 0.2, 0.1 + 0.2, "= 0.1 + 0.2 = 0.3"),
        (term(0.3) - 0.2 - 0.1, 0.0, "= 0.3 − 0.2 − 0.1 = 0"),
        (total([times(-1, -0.0), times(-1, -2)]), 2, "= −1·0 + (−1)·(−2) = 2"),
        (term(1 / 3) + 1e-4, 1 / 3 + 1e-4, "≈ 0.3333 + 0.0001 ≈ 0.3334"),
        (term(-3).squared(), 9, "= (−3)² = 9"),
        (term(1) / 3, 1 / 3, "= 1 / 3 ≈ 0.333"),
        (term(1 / 3) * 3, 1, "≈ 0.3333 × 3 ≈ 1"),
        (term(0.5) + 1e-20, 0.5, "= 0.5 + 1×10⁻²⁰ ≈ 0.5"),
        (exp(-term(1) / 2), math.exp(-0.5), "= exp(−1 / 2) ≈ 0.607"),
        (term(1e9 + 1) - 1000000000.9, 1e9 + 1 - 1000000000.9, "= 1000000001 − 1000000000.9 = 0.1"),
        (folded_total([times(2, 0.1)], 9, 0.5), 0.5, "= 2·0.1 + [0.3] = 0.5"),
    ],
)
def test_lines(expression, result, text):
    assert str(work_out(expression, result)) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [(-0.0, "0"), (0.1 + 0.2, "0.3"), (100.0, "100"), (-2 / 3, "≈−0.667"), (1.667008, "1.667008"),
     (123456.789123, "≈123457"), (1e-9 / 3, "≈3.33×10⁻¹⁰")],
)  # fmt: skip
def test_numbers(value, text):
    assert marked(value) == text


decimals = st.integers(-9999, 9999).map(lambda n: n / 1000)
numbers = st.one_of(decimals, decimals.map(lambda v: v / 7), decimals.map(lambda v: v * 1e6 / 3))


@settings(max_examples=400)
@given(w=numbers, rate=numbers, x=numbers)
def test_a_calculator_gives_the_printed_result(w, rate, x):
    for expression, result in (
        (term(w) + term(rate) * (term(x) - w), w + rate * (x - w)),
        ((term(w) - x).squared() + term(rate).squared(), (w - x) ** 2 + rate**2),
    ):
        line = work_out(expression, result)
        assert check_line(str(line))
        if not re.search("×10", line.result):
            assert Fraction(Decimal(line.result.replace("−", "-"))) == pytest.approx(
                result, rel=6e-3, abs=1e-12
            )
        assert "−0 " not in f"{line} {number(w)} "

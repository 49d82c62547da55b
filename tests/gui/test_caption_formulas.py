"""A caption's formulas are drawn whole, or else shown as they were typed."""

import re
from functools import reduce

import pytest
from PySide6.QtWidgets import QLabel

from gui.classroom.caption import caption_html, page_html, strip_html
from gui.widgets import typeset
from models.storage import lesson
from tests.gui import driver

pytestmark = pytest.mark.usefixtures("application")
FRACTION = r"\frac{1}{@}"


def plain(html):
    return driver.plain(html).replace("\N{ZERO WIDTH SPACE}", "")


def pictures(text):
    return re.findall(r'src="(.*?)" width="(\d+)" height="(\d+)"', caption_html(text, 14, 500))


def nested(pattern, depth):
    return reduce(lambda inner, _level: pattern.replace("@", inner), range(depth), "x")


@pytest.mark.parametrize("text", [r"$$\sum_k e_k$$", "$$\n \\sum_k e_k \n$$"])
def test_double_dollars_set_a_formula_large_on_a_line_of_its_own(text):
    html = re.sub("<img.*?>", "F", caption_html(f"so\n{text}\nand", 14, 500))
    assert html == "so<br>F<br>and"
    assert int(pictures(text)[0][2]) > int(pictures(r"$\sum_k e_k$")[0][2])


@pytest.mark.parametrize(
    ("whole", "part"),
    [
        (r"\left\{ x \right.", "x"),
        (r"\bigl\{ x", "x"),
        (r"\rho = 50% + y", r"\rho = 50\%"),
        (r"x_1 # y", "x_1 y"),
        (r"x_1 & y", "x_1 y"),
        (r"\$ x", "x"),
        (r"1 + 2\text{-th}", r"1 + 2\text{th}"),
        (r"\text{a < b & \{c\}}", r"\text{a b c}"),
        (r"\begin{cases} 1 & a \\ 0 & b \end{cases}", r"\begin{matrix} 1 \\ 0 \end{matrix}"),
    ],
)
def test_no_sign_is_swallowed(whole, part):
    (longer,), (shorter,) = pictures(f"${whole}$"), pictures(f"${part}$")
    assert int(longer[1]) > int(shorter[1])


def test_a_sign_in_words_is_the_same_with_a_backslash_or_without():
    assert pictures(r"$\text{50\% \#1}$") == pictures(r"$\text{50% #1}$") != []


@pytest.mark.parametrize(
    "latex",
    [
        "50% of x",
        "a & b",
        "}x{",
        r"\foo{x}",
        r"\begin{foo} x \end{foo}",
        r"\begin{array}{c|c} a & b \end{array}",
        r"\text{a {b} c}",
        r"x \tag{1}",
        "x😀",
        "+".join("x" * 99),
    ],
)
def test_what_cannot_be_typeset_is_shown_as_typed(latex):
    assert plain(caption_html(f"${latex}$", 14, 500)) == latex


@pytest.mark.parametrize("text", ["$5 or $10", "$$5 or $$10", "$$ and $$$", "$ 5 $"])
def test_prices_stay_as_they_are(text):
    assert plain(caption_html(text, 14, 500)) == text


@pytest.fixture
def drawn(monkeypatch):
    """Collect the formulas that reach the typesetter, which draws the same for all."""
    seen, drawing = [], typeset.typeset("x")
    monkeypatch.setattr(typeset, "_drawing", lambda latex: seen.append(latex) or drawing)
    yield seen
    typeset.extent.cache_clear()
    typeset._picture.cache_clear()


@pytest.mark.parametrize(
    "latex",
    [
        *(nested(each, 14) for each in (FRACTION, r"\sqrt{@}", "x^{@}", r"\left(@\right)")),
        nested("{@}", 450),
        "x+" * 5000 + "x",
        r"\def\a{\a\a}\a",
        r"\left({a \above 99999em b}\right)",
        r"\overbrace{\hspace{99999em}}",
    ],
    ids=lambda latex: latex[:12],
)
def test_a_slow_formula_never_reaches_the_typesetter(drawn, latex):
    stage = lesson.Stage("", f"${latex}$")
    assert plain(strip_html(stage)) == plain(page_html("", stage.text, 900, 500)) == latex
    assert not drawn


def test_of_very_many_formulas_the_later_ones_are_shown_as_typed(drawn):
    html = caption_html(" ".join(f"**$y_{{{i}}}$**" for i in range(1000)), 14, 500)
    assert 40 < len(set(drawn)) == html.count("<img") < 80
    assert plain(html).endswith("y_{998} y_{999}")


def test_the_formulas_of_a_lecture_are_within_the_limits():
    error = r"$E = \frac{1}{2}\sum_k \left(t_k - \frac{1}{1 + e^{-\sum_i w_{ki} x_i}}\right)^2$"
    assert len(pictures(" ".join([error] * 6))) == 6
    for stage in (stage for path in lesson.BUILT_IN for stage in lesson.load(path).stages):
        for text in stage.text.values():
            assert 2 * len(pictures(text)) == text.count("$")


def test_a_long_formula_that_is_shown_as_typed_wraps():
    preview = QLabel(f"<p>{caption_html(f'${nested(FRACTION, 25)}$', 14, 480)}</p>", wordWrap=True)
    assert preview.minimumSizeHint().width() <= 480

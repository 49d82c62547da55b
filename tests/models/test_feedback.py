"""What the quiz and Check my work say about answers that were worked by hand."""

import re
from html import unescape

import pytest

from models.homework import feedback
from models.homework.checking import check, other_textbook
from models.homework.questions import questions
from models.run.clock import Position
from models.run.timeline import Timeline
from models.working.board import in_words
from tests.helpers import experiment
from tests.models.test_slips import chain, network, unit


def plain(html):
    return " ".join(unescape(re.sub(r"<.*?>", "", html.replace("<br>", " | "))).split())


def asked(run, step, phase):
    return questions(Timeline(run).seek(Position(step, phase)))[0]


def reply(question, text):
    return plain(feedback.answer_html(question, text, question.judge(text)))


SUM, UPDATE = asked(unit(), 1, 2), asked(unit(), 1, 4)
WRONG_SET = asked(unit(rule="batch"), 1, 2)  # The sums are −1.1, 2.4 and −3.2: all are wrong.


@pytest.mark.parametrize(
    ("question", "text", "said"),
    [
        (SUM, "-1,1", "Right: a = −1.1"),
        (SUM, "3", "Not quite. You said 3, but a = −1.1."),
        (SUM, "-1.101", "Not quite. You said -1.101, but a = −1.1."),
        (SUM, "-1.4", "Not quite. You said -1.4, but a = −1.1. The bias is left out."),
        (UPDATE, "0.6 -0.1", "Right: w0 = 0.6, w1 = −0.1"),
        (UPDATE, "0,6; -0,1", "Right: w0 = 0.6, w1 = −0.1"),
        (UPDATE, "0.6, 5", "Not quite. You said 0.6, 5. The others are right, but w1 = −0.1."),
        (UPDATE, "0, 5", "Not quite. You said 0, 5, but w0 = 0.6, w1 = −0.1."),
        (UPDATE, "0.3 -0.7", "Not quite. You said 0.3 -0.7, but w0 = 0.6, w1 = −0.1."),
        (WRONG_SET, "1 2 3", "Right: Y = {1, 2, 3}"),
        (WRONG_SET, "1,2", "Not quite. You said 1,2, but Y = {1, 2, 3}."),
        (WRONG_SET, "none", "Not quite. You said none, but Y = {1, 2, 3}."),
    ],
)
def test_the_reply_to_an_answer(question, text, said):
    assert reply(question, text) == said


def test_an_answer_that_is_only_shown():
    assert plain(feedback.answer_html(SUM, "", None)) == "a = −1.1"


@pytest.mark.parametrize(
    ("question", "text", "advice"),
    [
        (SUM, "1,100", "Type a number, such as −0.25 or 1/3."),
        (SUM, "1 2", "Type a number, such as −0.25 or 1/3."),
        (UPDATE, "1,000", "Type 2 numbers, with commas or spaces between them."),
        (UPDATE, "1", "Type 2 numbers, with commas or spaces between them."),
        (WRONG_SET, "4", "Type sample numbers, or “none”."),
    ],
)
def test_what_cannot_be_read_is_not_judged(question, text, advice):
    assert question.judge(text) is None
    assert feedback.expected_answer(question) == advice


@pytest.mark.parametrize(
    ("text", "right"),
    [("0.797", True), ("0.80", True), ("0.796", True), ("0.798", False), ("0.79", False)],
)
def test_a_long_answer_may_be_rounded(text, right):
    """The output's sum is 0.79659."""
    assert reply(asked(network(), 1, 1), text).startswith("Right") == right


def test_a_small_change_must_show_in_the_answer():
    """The weight goes from 1.23412 to 1.2349494."""
    run = experiment(
        "som", [[1.4]], rows=1, columns=1, learning_rate=0.005, initial_weights=[[1.23412]]
    )
    question = asked(run, 1, 4)
    assert "give 4 digits" in plain(feedback.question_html(question))
    assert [not question.judge(text).wrong for text in ("1.235", "1.23")] == [True, False]


def test_of_a_tiny_change_the_change_is_asked():
    """It is 0.001 × (1.4 − 1.23412)."""
    run = experiment(
        "som", [[1.4]], rows=1, columns=1, learning_rate=0.001, initial_weights=[[1.23412]]
    )
    question = asked(run, 1, 4)
    assert plain(feedback.question_html(question)).startswith("Work out Δw11.")
    assert [not question.judge(text).wrong for text in ("0.000166", "0")] == [True, False]


@pytest.mark.parametrize(("match", "nodes"), [("distance", [0, 1, 2, 3]), ("dot", [2, 3, 4, 5])])
def test_the_best_few_nodes_stand_for_a_large_map(match, nodes):
    run = chain(columns=6, match=match, initial_weights=[[0.4], [1], [2], [3], [4], [5]])
    assert [given.index[1] for given in asked(run, 1, 2).givens] == nodes


def givens(question):
    return in_words(feedback.givens_board(question), 3)


def test_a_question_gives_its_rule_and_its_numbers():
    assert plain(feedback.question_html(SUM)) == "Work out a. (the weighted sum of #1)"
    assert givens(SUM) == "a = ∑_i=0^1 w_i x_i\nw₀ = 0.3, w₁ = −0.7, x₀ = 1, x₁ = 2"
    assert plain(feedback.question_html(UPDATE)) == "Work out w0, w1."
    assert plain(feedback.question_html(WRONG_SET)).startswith("Which of the samples #1 to #3")
    assert givens(WRONG_SET).startswith("τ(a_k) = ")


def test_a_bias_comes_with_the_rule_of_another_weight():
    node = asked(experiment("som", [[1, 2]], rows=1, columns=1), 1, 4)
    rules = [givens(each).count("←") for each in (UPDATE, node)]
    assert rules == [2, 1]


def marked(run, answers):
    marking = check(run, answers)
    book = other_textbook(run, answers) if marking.mistakes else None
    html = feedback.marking_html(marking, answers, book, lambda q, n: f"{q.value:.{n}g} to {n}")
    return plain(html)


def test_the_summary_of_a_table():
    assert marked(unit(), {}).startswith("Type or paste your numbers")
    assert marked(unit(), {(1, "sum:0:0"): "-1.1", (1, "output:0"): "1,000"}) == (
        "No mistake so far. ✓ right: 1 ? not a number: 1"
    )
    answers = {(1, "sum:0:0"): "-1.1", (1, "change:0:1"): "2", (1, "new weight:0:1"): "1.3"}
    assert marked(unit(), answers | {(2, "output:0"): "7"}) == (
        "The first mistake is in step 1: you have 2. The learning rate is left out. "
        "| Working on from your earlier numbers: 0.6 to 2 "
        "| ✓ right: 1 ↳ right, given your earlier mistake: 1 ✗ wrong: 2"
    )


def test_the_line_has_the_digits_to_show_the_mistake():
    assert "-1.1 to 4" in marked(unit(), {(1, "sum:0:0"): "-1.13"})


def test_another_convention_is_offered_with_or_without_a_slip():
    said = marked(unit(), {(1, "change:0:1"): "1.2"})
    assert re.fullmatch(r"Your whole .* convention: Haykin.*\. Switch to it \| ✗ wrong: 1", said)
    said = marked(unit(activation="linear"), {(1, "cost"): "4.41"})
    assert "convention: Hagan" in said
    assert "| Otherwise the first mistake is in step 1: you have 4.41. The ½ of the" in said

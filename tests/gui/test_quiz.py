"""Every answer here is worked out from the text on the screen, as a student must."""

import math
import re

import numpy as np
import pytest

from models.examples import EXAMPLES
from models.homework.questions import questions
from models.run.clock import Position
from models.run.timeline import Timeline
from tests.gui.driver import cells
from tests.gui.inspection import clipped, texts
from tests.helpers import GATE, experiment


def said(app):
    return " ".join(app.bench.quiz.words.toPlainText().split())


def answer(app, *values):
    return said(
        app.type(
            app.bench.quiz.entry,
            " ".join(f"{v:.4g}" if isinstance(v, float) else str(v) for v in values),
        )
    )


def next_question(app):
    """The givens by their symbols."""
    for _press in range(4):
        if app.window.quiz.question is None:
            app.press("PgDown")
    facts = re.findall(
        r"([^\s,;]+(?:, \d+\))?) [=≈] (−?[\d.]+)(?=[,;]|$)",
        said(app).split("\N{OBJECT REPLACEMENT CHARACTER}")[-1],
    )
    return {symbol: float(value.replace("−", "-")) for symbol, value in facts}


def test_the_batch_perceptron_asks_for_each_quantity_before_it_shows_it(app):
    g = next_question(app.click(app.button("Quiz")))
    assert app.frame.position == (0, 0)
    assert not [tag for tag in ("wrong", "region+1", "pocket") if app.drawn(tag)]
    assert not any("of 4 wrong" in text or "converges" in text for text in texts(app.window))
    assert np.ptp(app.points("curve", app.bench.transport.bar)[:, 1]) == 0
    sums = [sum(g[f"w{i}"] * g[f"x{k}{i}"] for i in range(3)) for k in range(1, 5)]
    assert answer(app, *sums).startswith("Right")
    g = next_question(app)
    wrong = [k for k in range(1, 5) if (1 if g[f"a{k}"] >= 0 else -1) != g[f"y{k}"]]
    assert answer(app, *(f"#{k}" for k in wrong)).startswith("Right: Y = {1, 2} Work out J")
    g = next_question(app)
    assert answer(app, -sum(g[f"y{k}"] * g[f"a{k}"] for k in wrong)).startswith("Right")
    g = next_question(app)
    slopes = [-sum(g[f"y{k}"] * g[f"x{k}{i}"] for k in wrong) for i in range(3)]
    assert answer(app, *slopes).startswith("Right")
    g = next_question(app)
    weights = [g[f"w{i}"] - g["ρ"] * slope for i, slope in enumerate(slopes)]
    weights[1] = g["w1"] + g["ρ"] * slopes[1]
    told = answer(app, *weights)
    assert "are right, but w1 = −0.1. The sign is the wrong way round." in told
    assert "ρ = 0.4," in told  # what was given stays
    assert app.bench.quiz.score.text() == "4 of 5 right"
    assert not clipped(app.window)


def test_colours_do_not_give_the_winner_away(app):
    assert len(app.example("three-nodes").press("Ctrl+R").drawn("samples")[0].parts) == 1


def test_the_map_marks_its_input_and_keeps_the_winner_to_itself(app):
    table = app.example("som-lesson").press("Ctrl+R").slots.centre.view
    g = next_question(app)
    assert cells(table.grid)[4:] == [["", ""]]
    assert {row[0] for row in cells(table.samples)} == {"?"}
    assert table.samples.content.cell(0, 1).fill
    answer(app, "one")
    assert app.bench.quiz.error.isVisible()
    d = [sum((g[f"w{i}{j}"] - g[f"x{i}"]) ** 2 for i in range(1, 5)) for j in (1, 2)]
    assert "square root" in answer(app, *map(math.sqrt, d))
    g = next_question(app)
    assert answer(app, 1 if g["D1"] <= g["D2"] else 2).startswith("Right: c = 1 ")
    g = next_question(app)
    moved = [g[f"w{i}1"] + g["α"] * (g[f"x{i}"] - g[f"w{i}1"]) for i in range(1, 5)]
    assert answer(app, *moved).startswith("Right")


def test_on_digits_the_winner_follows_from_what_is_shown(app):
    app.open(EXAMPLES["digits"].open().experiment.edited({"rows": 40, "columns": 40, "epochs": 1}))
    app.press("Ctrl+R")
    for miss in (0, 1):
        while "Work out c" not in said(app):
            app.press("PgDown")
        g = next_question(app)
        verdict = answer(app, int(min(g, key=g.get)[1:]) + miss)
        assert verdict.startswith("Not quite" if miss else "Right")


def test_at_a_small_rate_the_change_must_show_and_0_stands_for_the_label_0(app):
    run = experiment(
        "perceptron",
        GATE[::-1],
        [1, 1, 1, 0],
        rule="online",
        learning_rate=1e-4,
        initial_weights=[-1 / 3, -1 / 7, -1 / 9],
    )
    g = next_question(app.open(run).press("Ctrl+R"))
    assert app.points("input").tolist() == [[1, 1]]
    answer(app, sum(g[f"w{i}"] * g[f"x{i}"] for i in range(3)))
    assert next_question(app)["a"] < 0
    assert answer(app, 0).startswith("Right")
    g, question = next_question(app), app.window.quiz.question
    for sign, right in ((0, False), (-1, False), (1, True)):
        weights = [g[f"w{i}"] + sign * g["ρ"] * g["y"] * g[f"x{i}"] for i in range(3)]
        assert (not question.judge(" ".join(f"{w:.4f}" for w in weights)).wrong) is right


def test_backpropagation_is_asked_about_link_by_link(app):
    g = next_question(app.example("xor-hidden").press("Ctrl+R"))
    assert answer(app, g["w(1→o)"] + g["w(h1→o)"] * g["h1"] + g["w(h2→o)"] * g["h2"]).startswith(
        "Right"
    )
    assert answer(app, 1 / (1 + math.exp(-next_question(app)["a(o)"]))).startswith("Right")
    g = next_question(app)
    assert answer(app, (g["t"] - g["o"]) ** 2 / 2).startswith("Right")
    g = next_question(app)
    assert answer(app, (g["o"] - g["t"]) * g["o"] * (1 - g["o"])).startswith("Right")
    g = next_question(app)
    assert answer(app, g["w(h1→o)"] * g["δ(o)"] * (1 - g["h1"] ** 2)).startswith("Right")
    g = next_question(app)
    assert answer(app, g["w(1→o)"] - g["ρ"] * g["δ(o)"]).startswith("Right")


@pytest.mark.parametrize(
    ("typed", "value", "right"),
    [("0.12", 0.12, True), ("3/25", 0.12, True), ("0,12", 0.12, True), ("0.1205", 0.12, False),
     ("0.333", 1 / 3, True), ("0.33", 1 / 3, True), ("0.3", 1 / 3, False), ("0", 1e-4 / 3, False)],
)  # fmt: skip
def test_how_far_an_answer_may_be_rounded(typed, value, right):
    run = experiment("perceptron", [[1]], [1], bias=False, initial_weights=[value])
    (question,) = questions(Timeline(run).seek(Position(1, 1)))
    assert (not question.judge(typed).wrong) is right

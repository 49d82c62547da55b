import numpy as np
import pytest

from gui.question import Question
from models.examples import EXAMPLES
from tests.gui.driver import cells, plain, wait_until
from tests.gui.inspection import clipped, texts


def said(app):
    return plain(app.bench.quiz.words.text())


def answer(app, text):
    return said(app.type(app.bench.quiz.entry, text))


def test_the_perceptron_asks_before_it_shows(app):
    app.click(app.button("Quiz")).press("Right").press("Right")
    assert "Which of the samples #1 to #4 are wrong?" in said(app)
    assert app.frame.position == (1, 1)
    assert not [tag for tag in ("wrong", "region+1", "pocket") if app.drawn(tag)]
    assert not any("of 4 wrong" in text or "converges" in text for text in texts(app.window))
    assert np.ptp(app.points("curve", app.bench.transport.bar)[:, 1]) == 0
    assert answer(app, "#2 1") == "Right: #1, #2"
    assert len(app.points("wrong")) == 2
    assert "weights w after this update" in said(app.press("Right").press("Right"))
    assert not any("−0.1 " in text + " " for text in texts(app.window))
    assert "Not quite. You said 3/8, 0.1, 0.75, and it is 0.375, −0.1, 0.75." in answer(
        app, "3/8, 0.1, 0.75"
    )
    assert "w1 = −0.5 + 0.4 × (−1·0 + 1·1) = −0.1" in app.board
    assert app.bench.quiz.score.text() == "1 of 2 right"
    assert not clipped(app.window)


def test_colours_do_not_give_the_winner_away(app):
    assert len(app.example("three-nodes").press("Ctrl+R").drawn("samples")) == 1


def test_the_map_keeps_the_winner_to_itself(app):
    table = app.example("som-lesson").press("Ctrl+R", "Right").slots.centre.view
    assert "Which node wins?" in said(app)
    assert cells(table.grid)[4:] == [["", ""]]
    assert {row[0] for row in cells(table.samples)} == {"?"}
    answer(app, "one")
    assert app.bench.quiz.error.isVisible()
    assert answer(app, "1") == "Right: 1"
    app.press("Right").press("Right").press("Right")
    assert answer(app, "4/5 0.12 0.24 0.68").startswith("Right")


@pytest.mark.parametrize(
    "name", ["clouds-online", "iris-setosa", "iris-map", "xor-learned", "xor-by-hand"]
)
@pytest.mark.parametrize("rule", ["online", "batch"])
def test_each_answer_is_what_the_blackboard_then_shows(app, name, rule):
    app.open(EXAMPLES[name].open().experiment.edited({"rule": rule, "decay": 0.5, "epochs": 2}))
    quiz = app.press("Ctrl+R").window.quiz
    for _press in range(7):
        if (question := app.press("PgDown").window.quiz.question) is not None:
            text = question.answer_text.strip("≈")
            assert answer(app, text).startswith("Right")
            assert question.is_set or text.split(", ")[0][:4] in " ".join(app.board)
    assert quiz.right == quiz.asked > 0


@pytest.mark.parametrize(
    ("typed", "value", "right"),
    [("0.12", 0.12, True), ("3/25", 0.12, True), ("0,12", 0.12, True), ("0.1205", 0.12, False),
     ("0.333", 1 / 3, True), ("0.33", 1 / 3, True), ("0.3", 1 / 3, False), ("0", 1e-4 / 3, False)],
)  # fmt: skip
def test_judging(typed, value, right):
    assert Question("", "", [value]).judge(typed) is right


def settle_runs(app):
    runs = app.window.comparison.runs
    wait_until(lambda: all(run.scene and not run.busy for run in runs))
    return [run.scene.frame for run in runs]


def test_runs_play_side_by_side_aligned_by_epoch(app):
    app.click(app.button("Compare")).pick(app.bench.panel.fields["rule"].combo, "Online")
    page = app.bench.guest
    app.click(page.pin).set("learning_rate", 0.1).press("Right", "Right")
    frames = settle_runs(app)
    assert [frame.position.step for frame in frames] == [2, 8, 8]
    assert frames[0].state.weights == pytest.approx([-0.025, -0.1, 0.75])
    assert [plain(card.title.text()) for card in page.cards.values()] == [
        "A · pinned Rule: Batch, Learning rate ρ: 0.4",
        "B · pinned Rule: Online, Learning rate ρ: 0.4",
        "C · current Rule: Online, Learning rate ρ: 0.1",
    ]
    assert len(app.drawn("curve", page.chart)) == 3
    app.click(page.pin).set("decay", 0.99).press("End")
    assert len(settle_runs(app)) == 4
    assert not page.pin.isEnabled()
    assert not clipped(app.settle().window)
    app.press("Home", "Space")
    wait_until(lambda: app.window.comparison.epochs > 0.1)
    app.click(next(iter(page.cards.values())).remove)
    assert len(page.cards) == 3
    app.click(app.button("Stop comparing"))
    assert app.plane.isVisible()
    assert app.settings.decay == 0.99


@pytest.mark.parametrize(
    ("tab", "key", "value"), [("Ctrl+2", "radius", 0), ("Ctrl+3", "hidden", 1)]
)
def test_comparing_in_the_other_tabs(app, tab, key, value):
    app.press(tab, "Ctrl+P").set(key, value).press("End")
    pinned, current = settle_runs(app)
    assert pinned.epoch == current.epoch == app.settings.epochs
    assert pinned.experiment.settings != current.experiment.settings
    assert app.press("Ctrl+1").plane.isVisible()
    assert app.press(tab).bench.guest.isVisible()
    assert settle_runs(app)[0].experiment is pinned.experiment


def test_every_run_that_converges_says_so_at_the_end(app):
    app.press("Ctrl+P").set("learning_rate", 0.1)
    wait_until(lambda: app.window.comparison.length == 12)
    settle_runs(app.press("End"))
    assert all("Converged" in card.status.text() for card in app.bench.guest.cards.values())


def test_each_tab_keeps_a_comparison_of_its_own(app):
    app.press("Ctrl+P", "Ctrl+2", "Ctrl+P", "Ctrl+1")
    assert [frame.learner.name for frame in settle_runs(app)] == ["perceptron"] * 2
    assert [frame.learner.name for frame in settle_runs(app.press("Ctrl+2"))] == ["som"] * 2

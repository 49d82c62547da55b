"""Explore and the tried cures, in the real window."""

import re
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from gui.widgets import background
from models.commands import report
from models.data.dataset import Dataset
from models.data.unseen import UnseenRows
from models.examples import EXAMPLES
from models.exploring.question import explorable
from models.progress import report_progress
from models.registry import MODELS
from models.run.experiment import Experiment
from models.storage import chalk
from tests.gui.driver import LEFT, plain, wait_until
from tests.gui.inspection import clipped, illegible
from tests.helpers import GATE, XOR, experiment


def explore(app, name=None):
    app.example(name) if name else app.press("Ctrl+J")
    assert app.slots.centre.view.key == "explore"
    return app.slots.centre.view


def slow():
    return experiment("som", np.random.RandomState(0).random_sample((3000, 2)), epochs=1000)


def test_a_click_opens_that_very_run_as_one_undo_step(app):
    view, before = explore(app, "explore-rates"), app.session.experiment
    cell, known = (3, 2), view.answer.results
    app.hover(view.chart.places[cell], on=view.canvas)
    assert app.drawn("preview", view)[0].text.startswith("Learning rate 0.005\nSeed 2\nerror E")
    assert app.drawn("preview", view)[0].text.endswith("Click to use it\nShift+click to pin it")
    app.drag(view.chart.places[cell], on=view.canvas)
    assert (app.settings.learning_rate, app.settings.seed) == (0.005, 2)
    assert app.scene.outcome
    assert app.frame.metrics.cost == known[cell].value("cost")
    assert view.answer.results[cell] is known[cell]
    assert app.points("now", view)[0, 0] == pytest.approx(view.chart.places[cell][0])
    assert app.press("Ctrl+Z").session.experiment is before


def test_runs_without_a_number_stand_above_the_scale(app):
    view = explore(app, "explore-rates")
    runs = view.answer.question.runs.values()
    wild = sum(run.settings.learning_rate >= 0.03 for run in runs)
    assert len(app.points("diverged", view)) == wild
    assert len(app.points("runs", view)) == len(runs) - wild
    assert app.points("diverged", view)[:, 1].max() < app.points("runs", view)[:, 1].min()
    assert "diverged" in plain(view.legend.text())


def test_shift_and_a_click_pin_a_run_for_compare(app):
    view = explore(app, "explore-seeds")
    worst = view.answer.ranked()[-2:]
    for cell in worst:
        place = QPoint(*map(int, view.chart.places[cell]))
        QTest.mouseClick(view.canvas, LEFT, Qt.KeyboardModifier.ShiftModifier, place)
        assert app.settle().slots.notice.text().startswith("Pinned runs: ")
    scenes = app.click(app.button("Compare")).window.comparison.scenes
    assert [scene.experiment.settings.seed for scene in scenes] == [worst[0][0], worst[1][0], 0]
    assert all(scene.outcome for scene in scenes)
    assert "explore" not in app.bench.tab.views_for(*(scene.experiment for scene in scenes))
    assert explore(app).isVisible()
    assert len(app.session.wanted.pinned) == 2


def test_the_boxes_choose_the_question_and_a_file_keeps_it(app, tmp_path):
    view = explore(app)
    app.pick(view.over[1], "and Decay").pick(view.outcome, "epochs to converge")
    assert app.drawn("map", view)[0].rgba.shape == (11, 17, 4)
    app.click(view.closer)
    question = view.answer.question
    assert len(question.axes[0][1]) > 5
    assert 0.1 <= question.axes[0][1][0] < 0.4 < question.axes[0][1][-1] <= 2
    chalk.save(file := tmp_path / "kept.chalk", app.session.snapshot)
    app.click(view.whole).pick(view.over[0], "Seed")
    assert len(app.drawn("caption", view)) == 24
    app.window.open(file)
    assert app.settle().slots.centre.view.answer.question.axes == question.axes
    assert view.outcome.currentText() == "epochs to converge"


def test_the_best_can_be_used(app):
    view = explore(app)
    fewest = min(report.run(run)["updates"] for run in view.answer.question.runs.values())
    assert app.click(view.use).frame.state.updates == fewest
    assert not view.use.isVisible()


def test_long_work_says_its_time_and_waits_and_an_edit_drops_it(app, monkeypatch):
    monkeypatch.setattr(background, "TRIAL", 0.02)
    app.open(slow().edited({"epochs": 1})).session.set({"epochs": 1000})
    app.press("Ctrl+J", settle=False)
    view = app.slots.view("explore")
    wait_until(view.start.isVisible)
    assert plain(view.says.text()).startswith("60 runs on these data may take about ")
    task, share = view._work.task, view._work.task.share
    QTest.mouseClick(view.start, LEFT)
    wait_until(lambda: task.share > share)
    assert plain(view.says.text()).startswith("Trying 60 runs…")
    QTest.mouseClick(view.pause, LEFT)
    wait_until(view.start.isVisible)
    app.session.set({"epochs": 1})
    wait_until(lambda: not task.thread.is_alive())
    assert not task.latest.is_complete


def test_work_ends_when_its_view_is_put_away(app):
    app.open(slow().edited({"epochs": 1})).session.set({"epochs": 1000})
    app.press("Ctrl+J", settle=False)
    wait_until(lambda: app.slots.view("explore")._work.task)
    task = app.slots.view("explore")._work.task
    app.press("Ctrl+J", settle=False)
    wait_until(lambda: not task.thread.is_alive())
    assert not task.latest.is_complete


@pytest.mark.sample(1)
@pytest.mark.parametrize("language", ["en", "ko"])
def test_each_chart_is_whole_in_the_window_and_presented(launch, language):
    app, faults = launch(1280, 660), []
    app.window.prefer(language=language)
    app.window.tabs.open(EXAMPLES["explore-rates"].open())
    for _presenting in (False, True):
        for over in ("learning_rate",), ("learning_rate", "epochs"), ("seed",):
            app.adjust(over=over)
            faults += illegible(app.settle().window) + clipped(app.window)
            assert len(app.slots.centre.view.chart.places) >= 24
        app.press("F5")
    assert not faults, faults


def test_the_command_exports_the_picture_and_the_table(application, command, tmp_path):
    chalk.save(file := tmp_path / "a.chalk", EXAMPLES["explore-rates"].open())
    assert command("export", file, svg := tmp_path / "a.svg", "--view", "explore")[0] == 0
    assert "runs diverge at 0.03" in svg.read_text("utf-8")
    assert command("export", file, table := tmp_path / "a.csv", "--table", "explore")[0] == 0
    assert len(table.read_text("utf-8").splitlines()) == 1 + 17 * 5


def test_a_cure_is_a_button_that_does_what_it_says(app):
    bad = experiment("mlp", GATE, XOR, output="linear", learning_rate=10, epochs=300)
    button = app.open(bad).slots.cure.button
    assert not button.isVisible()  # The outcome has not been reached.
    app.press("End")
    assert button.text() == "Learning rate 0.1: all 4 right →"
    assert "Lower" not in app.status
    app.click(button)
    assert app.status.startswith("All 4 are right.")
    assert not button.isVisible()
    assert app.press("Ctrl+Z").session.experiment is bad
    assert button.isVisible()
    app.window.prefer(language="ko")
    assert app.settle().cure == "학습률 0.1: 4개 모두 맞음"


@pytest.mark.sample(0)
def test_stopping_early_says_that_its_test_error_is_too_hopeful(app):
    app.example("overfitting").press("End")
    assert "hopeful" not in app.status
    assert "too hopeful" in app.click(app.slots.cure.button).slots.notice.text()


def test_if_no_cure_works_the_status_says_what_was_tried(app):
    app.open(experiment("mlp", [[0], [0], [1], [1]], [1, -1] * 2, hidden=[1], epochs=100))
    assert "Tried without success: Seed 1" in app.press("End").status
    assert not app.slots.cure.button.isVisible()


def test_the_time_to_set_up_does_not_count_in_the_estimate(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(background.time, "thread_time", lambda: clock[0])

    def work():
        for clock[0], share in (0, 0), (50, 0.001), (51, 0.011):
            report_progress(share)
        return []

    task = background.Task(work, False, threading.Event())
    task.thread.join()
    assert task.seconds_left == pytest.approx(98.9)


def with_targets(x, targets):
    data = replace(Dataset.of(x), targets=np.array(targets, dtype=float))
    return Experiment.of(MODELS["mlp"], data, {"output": "linear"})


def with_unlabelled_test_rows(run):
    return run.edited({}, replace(run.source, test=UnseenRows.of(np.array([[0.5, 2]]))))


ODD = {
    "one sample": experiment("perceptron", [[1, 2]], [1]),
    "one feature": experiment("perceptron", [[1], [2], [3]], [1, -1, 1], activation="linear"),
    "huge": experiment("perceptron", np.multiply(GATE, 1e300), XOR, activation="sigmoid"),
    "tiny rate": experiment("perceptron", GATE, XOR, learning_rate=1e-300, update="hebb"),
    "classes": experiment("perceptron", np.eye(3), list("abc"), multiclass=True),
    "unlabelled": with_unlabelled_test_rows(experiment("mlp", GATE, XOR, hidden=[3, 2])),
    "curve": with_targets([[0], [1], [2]], [[1], [1], [1]]),
    "targets": with_targets(np.eye(3), [[1, 2], [1e200, 0], [3, 3]]),
    "one node": experiment("som", [[0, 0], [0, 0]], rows=1, columns=1),
    "huge map": experiment("som", np.multiply(GATE, 1e300), rows=2, columns=2, rule="batch"),
    "line": experiment("som", [[1], [2], [4]], rows=1, columns=4, schedule="inverse"),
    "lvq": experiment("som", np.eye(4), list("abab"), rows=1, columns=2, lvq=True),
}


@pytest.mark.sample(2)
@pytest.mark.parametrize("name", ODD)
def test_odd_data_are_explored_in_every_way(app, name):
    view = explore(app.open(ODD[name].edited({"epochs": 3})))
    keys = explorable(app.session.experiment)
    for over in keys[:1], keys[-3:-1], keys[-1:]:
        app.adjust(over=tuple(over), outcome="")
        app.settle()
        for outcome in view.answer.outcomes:
            app.adjust(outcome=outcome)
            assert view.answer.is_complete
            assert np.isfinite(list(view.chart.places.values())).all()
            app.hover(next(iter(view.chart.places.values())), on=view.canvas)
            said = app.drawn("preview", view)[0].text + plain(view.says.text())
            assert not re.search("nan|inf|∞", said), said
            assert view.grab().width() == view.width()

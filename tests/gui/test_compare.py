import json

import pytest
from PySide6.QtWidgets import QAbstractButton

from gui.export.figure import comparison_figure
from tests.gui.driver import choosing, plain, wait_until
from tests.gui.inspection import clipped, visible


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
    assert [plain(card.title.text()) for card in page.runs.cards] == [
        "A · pinned Rule: Batch, Learning rate ρ: 0.4",
        "B · pinned Rule: Online, Learning rate ρ: 0.4",
        "C · current Rule: Online, Learning rate ρ: 0.1",
    ]
    assert len(app.drawn("curve", page.runs.chart)) == 3
    app.click(page.pin).set("decay", 0.99).press("End")
    assert len(settle_runs(app)) == 4
    assert not page.pin.isEnabled()
    assert not clipped(app.settle().window)
    app.press("Home", "Space")
    wait_until(lambda: app.window.comparison.epochs > 0.1)
    app.click(page.runs.cards[0].remove)
    assert len(page.runs.cards) == 3
    app.click(app.button("Stop comparing"))
    assert app.plane.isVisible()
    assert app.settings.decay == 0.99


@pytest.mark.sample(1)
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
    assert all("Converged" in card.status.text() for card in app.bench.guest.runs.cards)


def test_each_tab_keeps_a_comparison_of_its_own(app):
    app.press("Ctrl+P", "Ctrl+2", "Ctrl+P", "Ctrl+1")
    assert [frame.learner.name for frame in settle_runs(app)] == ["perceptron"] * 2
    assert [frame.learner.name for frame in settle_runs(app.press("Ctrl+2"))] == ["som"] * 2


def test_plots_are_equal_and_a_picture_has_no_buttons(app):
    app.press("Ctrl+P").set("learning_rate", 0.1).press("Ctrl+P").set("decay", 0.123456789)
    settle_runs(app.press("End"))
    sizes = [card.view.plot.size() for card in app.settle().bench.guest.runs.cards]
    assert len({size.height() for size in sizes}) == 1
    assert max(size.width() for size in sizes) - min(size.width() for size in sizes) <= 1
    with comparison_figure(app.bench.tab, app.window.comparison.scenes) as sheet:
        assert not visible(sheet, QAbstractButton)


def test_a_comparison_is_saved_with_the_file_and_can_be_undone(launch, tmp_path):
    app = launch().set("learning_rate", 0.1).press("Ctrl+P").set("learning_rate", 0.4)
    wait_until(lambda: app.window.comparison.length == 12)
    app.pick(app.bench.guest.views, "Network").press("End")
    app.answering(choosing(tmp_path / "two")).press("Ctrl+S")
    app = launch()
    app.window.open(tmp_path / "two.chalk")
    frames = settle_runs(app)
    assert [(f.learner.settings.learning_rate, f.epoch) for f in frames] == [(0.1, 12), (0.4, 5)]
    assert app.bench.guest.runs.cards[0].view.key == "network"
    assert app.menu("Stop comparing").session.history.current.unsaved
    assert len(settle_runs(app.press("Ctrl+Z"))) == 2


@pytest.mark.sample(0)
def test_a_long_comparison_counts_its_epochs_in_full(app):
    place = app.example("som-lesson").set("epochs", 20000).press("Ctrl+P").bench.guest.place
    settle_runs(app)
    app.window.comparison.epochs = 12345.5
    app.window.comparison.moved.emit()
    assert plain(place.text()).startswith("After 12,345.5 of ")
    assert place.width() >= place.sizeHint().width()


@pytest.mark.parametrize(("key", "way_back"), [("Ctrl+K", "Ctrl+P"), ("Ctrl+R", "Ctrl+R")])
def test_pinned_runs_wait_for_a_check_or_a_quiz_and_are_saved(app, tmp_path, key, way_back):
    app.press("Ctrl+P").set("learning_rate", 0.1).press(key)
    assert not app.bench.guest
    assert app.slots.notice.text() == "The pinned runs are kept. Compare brings them back."
    assert (app.slots.centre.view.key == "steps") == (key == "Ctrl+K")
    app.answering(choosing(tmp_path / "two")).press("Ctrl+S").activate(app.window)
    (pinned,) = json.loads((tmp_path / "two.chalk").read_bytes())["pinned"]
    assert pinned["settings"]["learning_rate"] == 0.4
    frames = settle_runs(app.press(way_back))
    assert [frame.learner.settings.learning_rate for frame in frames] == [0.4, 0.1]


@pytest.mark.parametrize("item", ["XOR: no line will do", "New", "The perceptron", "Unseen data"])
def test_a_comparison_does_not_carry_over_into_what_is_opened_next(app, item):
    app.press("Ctrl+P").set("learning_rate", 0.1).menu(item)
    assert not app.window.comparison.runs
    assert not app.session.wanted.pinned


def test_a_comparison_does_not_lie_under_a_lessons_first_page(app, tmp_path):
    stages = [{"title": "", "text": ""} | each for each in ({}, {"example": "xor-fails"})]
    path = tmp_path / "words.lesson"
    path.write_text(json.dumps({"format": 2, "title": "", "stages": stages}))
    app.press("Ctrl+P").window.open(path)
    assert not app.click(app.button("Show the experiment")).window.comparison.runs
    assert len(app.menu("End the lesson").window.comparison.runs) == 2


def test_a_comparison_goes_on_with_other_data(app):
    app.press("Ctrl+P").pick(app.bench.data.sets, "AND gate")
    assert [frame.learner.data.title for frame in settle_runs(app)] == ["OR gate", "AND gate"]


def test_choosing_a_table_of_results_turns_every_run_to_it(app):
    app.example("iris-classes").set("hold_out", 0.2).press("Ctrl+P").set("learning_rate", 0.1)
    settle_runs(app.pick(app.bench.guest.views, "Results"))
    views = [card.view for card in app.bench.guest.runs.cards]
    assert [view.grid.content.rows for view in views] == [3, 3]
    settle_runs(app.pick(views[0].chooser, "Each test row"))
    assert [view.grid.content.rows for view in views] == [30, 30]  # a fifth of 150 flowers

import re
import sys
import threading

import numpy as np
import pytest
from PySide6.QtCore import QThread
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.shell.app import ErrorReporter
from gui.workbench.player import SPEEDS
from models.examples import EXAMPLES, examples_of
from models.run.clock import END, START, Position
from models.run.timeline import Timeline
from models.som.learner import Som
from models.storage import chalk
from tests.calculator import check_line
from tests.gui.driver import cells, choosing, clicking, plain, wait_until
from tests.helpers import GATE, XOR, experiment, frame_bits

LONG = experiment("som", np.random.RandomState(0).random_sample((900, 2)), epochs=10**6, decay=1)


def test_keys_step_through_the_run_and_back_exactly(app):
    assert app.bench.transport.next.text() == "Next: activations ▶"
    forth = [frame_bits(app.press(key).frame) for key in ["Right", "PgDown"] * 4]
    assert app.frame.position == (2, 3)
    back = [frame_bits(app.press(key).frame) for key in ["Left", "PgUp"] * 3]
    assert back == forth[-2:0:-1]
    assert app.press("End").status.startswith("Converged in epoch 5.")
    assert not app.bench.transport.next.isEnabled()
    assert app.press("Home").frame.position == START


def test_keys_work_after_any_click_and_page_keys_even_in_a_field(app):
    transport, entry = app.bench.transport, app.bench.panel.fields["epochs"].entry
    for widget in (transport.next, app.plane.plot.viewport(), app.slots.board.text.viewport()):
        before = app.click(widget).frame.position
        assert app.press("Right").frame.position > before
    entry.setFocus()
    before = app.frame.position
    assert app.press("Left", "Home").frame.position == before
    QTest.keyClicks(entry, "2")
    assert app.press("PgDown").frame.position > before
    assert app.settings.epochs == 2100


def test_stepping_by_sample_and_by_epoch(app):
    app.example("som-lesson").pick(app.bench.transport.unit, "sample")
    assert app.press("Right", "Right").frame.position == (2, 4)
    app.pick(app.bench.transport.unit, "epoch")
    assert app.press("Right", "Right").frame.position == (8, 5)


def test_play_pauses_and_stops_at_the_end(app):
    app.bench.transport.speed.setValue(SPEEDS.index(0.5))
    app.press("Space")
    wait_until(lambda: app.frame.position == (1, 1))
    assert app.bench.transport.play.text() == "Pause"
    app.bench.transport.speed.setValue(SPEEDS.index(120))
    wait_until(lambda: not app.player.playing)
    assert app.frame.position == (5, 5)


def test_a_far_seek_draws_on_the_way_and_can_be_interrupted(app):
    app.window.tabs.open(chalk.Snapshot(LONG))
    app.settle(wholly=False).press("End", settle=False)
    seen = set()
    wait_until(lambda: seen.add(app.frame.position) or len(seen) > 3)
    app.press("Space", settle=False).settle(wholly=False)
    assert not app.player.playing
    assert frame_bits(app.frame) == frame_bits(Timeline(LONG).seek(app.frame.position))


def test_closing_during_a_run_stops_the_worker(app):
    app.window.tabs.open(chalk.Snapshot(LONG, END))
    wait_until(lambda: app.scene and app.frame.experiment is LONG)
    assert app.window.close()
    assert app.window.tabs.worker.isFinished()


def test_models_run_off_the_gui_thread(app, monkeypatch):
    threads, learn = set(), Som.take
    monkeypatch.setattr(Som, "take", lambda *a: threads.add(QThread.currentThread()) or learn(*a))
    app.example("listed-pulls").press("End")
    assert app.window.tabs.worker in threads
    assert app.window.thread() not in threads


@pytest.mark.sample(0)
def test_scrubbing_reaches_the_lively_epochs_of_the_lesson(app):
    bar = app.example("som-lesson").bench.transport.bar
    assert 10 < app.drag((bar.room[0] / 4, 20), on=bar).frame.epoch < 40
    app.press("End").drag((10, 20), (bar.room[0] / 2, 20), on=bar)
    assert 15 < app.frame.epoch < 30
    assert app.drawn("tail", bar)
    assert app.drag((bar.room[0] - 1, 20), on=bar).frame.position == (40_000, 5)


def test_an_edit_takes_effect_at_the_same_place_and_is_undone(app):
    app.press(*["Right"] * 4).set("learning_rate", "1/2")
    assert (app.frame.position, app.weights) == ((1, 4), [0.375, 0, 0.75])
    assert app.press("Ctrl+Z").weights == [0.375, -0.1, 0.75]
    assert app.bench.panel.fields["learning_rate"].entry.text() == "0.4"
    assert app.press("Ctrl+Shift+Z").weights == [0.375, 0, 0.75]


def test_an_ended_run_stays_at_its_end_through_an_edit(app):
    app.press("End").set("learning_rate", 0.01)
    assert app.scene.outcome
    assert app.frame.epoch > 5


def test_stale_results_are_dimmed_while_the_edit_is_drawn(app, monkeypatch):
    app.press("Ctrl+2", "End")
    release, learn = threading.Event(), Som.take
    monkeypatch.setattr(Som, "take", lambda *arguments: release.wait(60) and learn(*arguments))
    app.drag(app.data.x[0], (0.1, 0.9), settle=False)
    wait_until(lambda: app.scene.dimmed)
    assert app.data.x[0].tolist() in app.points("samples").tolist()
    assert app.plane.plot.over.opacity() < 1
    assert app.slots.upper.dimmer.isVisible()
    release.set()
    assert app.settle().plane.plot.over.opacity() == 1


def test_fast_play_of_a_large_map_is_exact_once_paused(app):
    run = experiment("som", np.random.RandomState(0).random_sample((30_000, 2)), epochs=1)
    app.open(run).bench.transport.speed.setValue(SPEEDS.index(2000))
    app.press("Space", settle=False)
    wait_until(lambda: app.frame.transient and app.frame.position.step > 50)
    app.press("Space")
    assert frame_bits(app.frame) == frame_bits(Timeline(run).seek(app.frame.position))
    assert app.slots.board.scene.frame is app.frame


def test_an_edit_during_play_keeps_playing(app):
    app.press("Space").set("decay", 0.9)
    assert app.player.playing
    assert app.frame.experiment.settings.decay == 0.9


def test_a_slider_drag_is_one_undo_step(app):
    slider = app.bench.panel.fields["learning_rate"].slider
    places = [(slider.width() * share, slider.height() / 2) for share in (0.56, 0.4, 0.3, 0.2)]
    rates = []
    app.drag(
        *places, on=slider, each=lambda: rates.append(app.frame.experiment.settings.learning_rate)
    )
    assert 0.4 > rates[0] > rates[1] > rates[2]
    assert app.press("Ctrl+Z").settings.learning_rate == 0.4
    assert not app.session.history.can_undo


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [("decay", "2", "at most 1"), ("epochs", "<b>x", "“<b>x”"), ("rows", "9999", "10,000 nodes")],
)
def test_a_bad_value_is_named_and_changes_nothing(app, key, text, cause):
    before = app.press("Ctrl+2").session.experiment
    field = app.set(key, text).bench.panel.fields[key]
    assert field.error.isVisible()
    assert cause in field.error.text()
    assert app.session.experiment is before
    assert float(field.entry.text()) == getattr(before.settings, key)


@pytest.mark.parametrize("key", ["Ctrl+1", "Ctrl+2", "Ctrl+3"])
def test_every_setting_has_a_control_with_a_tooltip(app, key):
    panel = app.press(key).bench.panel
    editors = {name: field.editor for name, field in panel.fields.items()}
    editors["initial_weights"] = panel.weights.kind
    assert editors.keys() == app.settings.declared().keys()
    assert all(len(plain(editor.toolTip())) > 20 for editor in editors.values())


def test_typed_initial_weights_go_to_the_start(app):
    app.press("End").click(app.button("Initial weights"))
    app.type_in_cell(app.bench.panel.weights.grid, 1, 0, "−1/4")
    assert (app.frame.position, app.weights) == (START, [0.375, -0.25, 0.75])
    assert cells(app.bench.panel.weights.grid) == [["0.375"], ["−0.250"], ["0.750"]]


@pytest.mark.parametrize(
    ("model", "large", "small", "sizes"),
    [
        ("mlp", {"hidden": [4]}, {"hidden": [2]}, [(5, 5), (3, 3)]),
        ("som", {"rows": 2, "columns": 3}, {"rows": 1}, [(2, 6), (2, 3)]),
        ("perceptron", {"initial_weights": "random"}, {"bias": False}, [(3, 1), (2, 1)]),
    ],
)
def test_the_weights_table_has_its_new_shape_before_the_run_is_ready(
    app, model, large, small, sizes
):
    """No events are processed here, so the worker's answer cannot arrive."""
    grid = app.open(experiment(model, GATE, XOR, **large)).bench.panel.weights.grid
    table, before = grid.model(), cells(grid)
    app.session.set(small)
    assert [np.shape(before), (table.rowCount(), table.columnCount())] == sizes
    app.session.undo()
    assert cells(grid) == before
    app.session.redo()
    table.setData(table.index(table.rowCount() - 1, table.columnCount() - 1), "7")
    assert float(cells(grid)[-1][-1]) == 7
    assert app.settle().frame.trail[0].flat[-1] == 7


@pytest.mark.sample(4)
@pytest.mark.parametrize("example", examples_of("som").values(), ids=lambda example: example.data)
def test_the_node_count_can_be_changed_on_every_example(app, example):
    app.window.tabs.open(example.open())
    app.settle(wholly=False).press("Right", settle=False)
    app.set("columns", 6)
    assert app.frame.position == (1, 1)
    assert len(app.weights) == 6 * app.settings.rows
    assert app.slots.notice.isVisible() == isinstance(example.settings.get("initial_weights"), list)


def test_continue_from_here_goes_on_as_the_run_would(app):
    app.example("som-lesson").pick(app.bench.transport.unit, "epoch")
    second = app.press("Right", "Right").weights
    app.press("Left").click(app.bench.panel.resume)
    assert (app.frame.position, app.settings.learning_rate) == (START, 0.24)
    assert app.press("Right").weights == second


def test_saving_and_reopening_at_the_same_step(app, tmp_path):
    app.add_row().set("decay", 0.9).press(*["Right"] * 7)
    assert "*" in app.window.windowTitle()
    app.answering(choosing(tmp_path / "mine")).press("Ctrl+S")
    assert app.window.windowTitle() == "mine.chalk – Neurochalk"
    app.activate(app.window)
    saved = frame_bits(app.press("Right", "Ctrl+S").frame)
    app.example("square").answering(choosing(tmp_path / "mine.chalk")).press("Ctrl+O")
    assert frame_bits(app.frame) == saved


def test_an_example_opened_over_a_file_is_not_saved_into_it(app, tmp_path):
    chalk.save(tmp_path / "mine.chalk", EXAMPLES["or-solved"].open())
    before = (tmp_path / "mine.chalk").read_bytes()
    app.window.documents.open(tmp_path / "mine.chalk")
    app.example("xor-fails").answering(lambda dialog: dialog.reject()).press("Ctrl+S")
    assert (tmp_path / "mine.chalk").read_bytes() == before


def test_a_broken_file_leaves_the_experiment_as_it_was(app, write):
    before = app.session.experiment
    app.window.documents.open(write('{"format": 1, "model": "som", "da'))
    assert "truncated" in app.message()
    assert app.session.experiment is before


def test_work_that_an_example_was_opened_over_is_not_dropped(app, tmp_path):
    app.add_row().set("epochs", 77).example("xor-fails").press("Ctrl+2")
    app.answering(clicking("Cancel"))
    assert not app.window.close()
    app.answering(clicking("Save"), choosing(tmp_path / "kept.chalk"))
    assert app.window.close()
    assert chalk.load(tmp_path / "kept.chalk").experiment.settings.epochs == 77


def test_looking_at_examples_is_no_unsaved_work(app):
    app.example("xor-fails").press("End").example("som-lesson").press("Right")
    assert app.window.close()


def test_any_view_can_be_enlarged_and_put_back(app):
    network = app.view("network", central=True)
    assert (app.slots.centre.view, app.slots.side.view) == (network, app.plane)
    app.slots.enlarge_board.trigger()
    app.settle()
    assert (app.slots.centre.view, app.slots.upper.view) == (app.slots.board, app.plane)
    assert app.click(app.slots.restore).slots.centre.view is app.plane
    assert all(
        slot.view.isVisible() for slot in (app.slots.centre, app.slots.upper, app.slots.side)
    )


@pytest.mark.parametrize("name", ["iris-setosa", "iris-map", "iris-classes"])
def test_a_diagram_survives_having_no_room(app, name):
    network = app.example(name).press("Right").view("network")
    assert any(shape.tag == "unit" for shape in network.shapes(40, 20))


def test_the_layout_is_remembered(launch):
    first = launch()
    first.bench.splitters[1].setSizes([200, 400])
    sizes = first.bench.splitters[1].sizes()
    first.window.close()
    assert launch().bench.splitters[1].sizes() == pytest.approx(sizes, abs=3)


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_error_is_logged_and_shown_and_the_window_lives(app, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "excepthook", ErrorReporter(app.window))
    with monkeypatch.context() as broken:
        broken.setattr(Som, "take", lambda *arguments: 1 / 0)
        app.press("Ctrl+2", settle=False)
        wait_until(lambda: QApplication.activeModalWidget())
    assert "ZeroDivisionError" in app.message()
    assert "ZeroDivisionError" in (tmp_path / "home" / "neurochalk.log").read_text("utf-8")
    assert app.press("Right").frame.position == (1, 1)


@pytest.mark.sample(3)
@pytest.mark.parametrize("name", [name for name in EXAMPLES if name != "two-signs"])  # no samples
def test_every_line_on_the_blackboard_is_right_on_a_calculator(app, name):
    app.window.tabs.open(EXAMPLES[name].open())
    app.adjust(unfolded=True, central="plane")
    clock, checked = app.session.experiment.clock, 0
    for step in {1, 2, clock.per_epoch, min(9 * clock.per_epoch + 3, clock.last_step)}:
        for phase in range(1, clock.after(step).phase + 1):
            app.session.seek(Position(step, phase))
            lines = app.settle(wholly=False).board
            checked += sum(map(check_line, lines))
            assert not re.search(r"−0(?![.\d])|nan|inf\b|\d{16}", " ".join(lines))
    assert checked >= 3


@pytest.mark.sample(0)
@pytest.mark.parametrize("model", ["perceptron", "som", "mlp"])
@pytest.mark.parametrize("rule", ["batch", "online"])
@pytest.mark.parametrize(
    "x",
    [[[1, 2]], [[5], [5]], [[1e300, 1], [-1e300, 2]], [[1e-300, 0, 0], [0, 0, 2e-300]]],
    ids=str,
)
def test_odd_data_are_drawn_in_every_view(app, model, rule, x):
    app.open(experiment(model, x, [1, -1][: len(x)], rule=rule, epochs=3))
    for page in map(app.slots.pages.itemText, range(app.slots.pages.count())):
        app.pick(app.slots.pages, page)
        for key in ("Home", "Right", "Right", "Right", "Right", "End"):
            app.press(key).window.repaint()
    assert app.scene.outcome
    assert app.status

"""What the window shows at rest, what it holds back, and what it says aloud."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAccessible, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QPushButton,
    QSlider,
)
from shiboken6 import isValid, ownedByPython

from gui.workbench.timeline_bar import TimelineBar
from models.examples import EXAMPLES
from models.examples.course import CARDS
from models.run.clock import START, Position
from models.run.snapshot import Snapshot
from models.storage import chalk
from models.storage.lesson import BUILT_IN
from tests.gui.driver import plain
from tests.gui.inspection import visible
from tests.helpers import experiment

IRISES = "a,b,c,kind\n" + "".join(
    f"{i % 7}.5,{i % 5}.1,{i % 3}.2,{'xy'[i % 2]}\n" for i in range(30)
)


def controls(window):
    """Every button, box, field and slider in view, the timeline, the tabs and the menus' titles."""
    kinds = QAbstractButton, QComboBox, QLineEdit, QSlider, TimelineBar
    count = sum(bool(each.accessibleName()) for kind in kinds for each in visible(window, kind))
    return count + window.tab_bar.count() + len(window.menuBar().actions())


@pytest.mark.parametrize(("key", "most"), [("Ctrl+1", 41), ("Ctrl+2", 45), ("Ctrl+3", 42)])
def test_what_is_in_view_at_the_start_does_not_grow(launch, key, most):
    app = launch(1280, 720).press(key).press("Ctrl+D")
    assert controls(app.window) <= most
    without_words = [
        b for b in visible(app.window, QPushButton) if not any(map(str.isalpha, b.text()))
    ]
    assert {each.text() for each in without_words} == {"|◀", "◀", "▶|"}


def tools(app):
    return [each.text() for each in visible(app.plane, QPushButton)]


def test_the_tools_come_out_to_draw_and_go_back(app):
    at_rest = ["Draw", "Try", "Layers ▾"]
    assert tools(app) == at_rest
    app.click(app.button("Draw")).drag((0.5, 0.5))
    assert len(app.data) == 5
    assert {"Move", "Add", "Spray", "Relabel", "Erase", "Clear"} < set(tools(app))
    assert tools(app.click(app.button("Move")))[:3] == at_rest
    assert tools(app.tool("Erase").example("xor-fails")) == at_rest
    assert len(app.press("Ctrl+N").drag((0.5, 0.5)).data) == 1
    app.example("iris-setosa").click(app.button("Draw"))
    assert (tools(app), "only 2 of 4 features" in app.slots.notice.text()) == (at_rest, True)


def test_try_is_left_by_the_same_button(app):
    assert app.click(app.button("Try")).scene.probe is not None
    assert app.click(app.button("Try")).scene.probe is None


def test_fit_shows_once_there_is_something_to_bring_back(app):
    before, middle = app.plane.plot.corners, QPointF(200, 200)
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier, Qt.ScrollPhase.NoScrollPhase
    app.hover((0.5, 0.5))
    turn = QWheelEvent(
        middle, app.plane.plot.mapToGlobal(middle), QPoint(), QPoint(0, 600), *keys, False
    )
    QApplication.sendEvent(app.plane.plot.viewport(), turn)
    assert app.settle().plane.plot.corners != pytest.approx(before, abs=0.05)
    assert app.click(app.button("Fit")).plane.plot.corners == pytest.approx(before, abs=0.05)
    assert "Fit" not in tools(app)


def in_view(app):
    fields = app.bench.panel.fields
    return {
        key
        for key in ("hold_out", "clusters", "notation")
        if key in fields and fields[key].isVisible()
    }


def open_table(app, tmp_path):
    (tmp_path / "own.csv").write_text(IRISES)
    app.answering(lambda preview: preview.accept()).window.open(tmp_path / "own.csv")
    app.activate(app.window)
    return app.settle()


def test_hold_out_and_clusters_come_into_view_with_real_data(app, tmp_path):
    assert in_view(app) == set()
    assert in_view(open_table(app, tmp_path)) == {"hold_out"}
    assert len(app.set("hold_out", "20%").data.test) == 6
    assert in_view(app.menu("SOM")) | in_view(app.example("iris-map")) == {"hold_out", "clusters"}
    assert in_view(app.example("square")) == set()
    assert in_view(app.click(app.button("More settings"))) == {"hold_out", "clusters", "notation"}


@pytest.mark.parametrize(("name", "key"), [("overfitting", "hold_out"), ("dead-zone", "notation")])
def test_a_setting_that_is_in_use_is_not_hidden(app, name, key):
    assert in_view(app.example(name)) == {key}


@pytest.mark.sample(0)
def test_the_setting_that_a_hint_names_is_in_view_and_next_for_the_tab_key(app):
    for card in filter(lambda card: card.setting, CARDS.values()):
        field = app.example(card.name).bench.panel.fields[card.setting]
        assert field.isVisible(), card.name
    fields = app.example("momentum").bench.panel.fields
    fields["epochs"].editor.setFocus()
    assert app.press("Tab").window.focusWidget() is fields["momentum"].editor
    assert not app.example("xor-learned").bench.panel.fields["momentum"].isVisible()


def test_a_setting_that_moves_leaves_no_pointer_to_a_freed_layout_item(app):
    """PySide would take whatever is next put at that address for the item, and fail to draw."""
    layout = app.bench.panel._places["derived"][1]
    item = layout.itemAt(0)
    app.example("xor-lifted")
    assert not layout.count()
    assert ownedByPython(item) or not isValid(item)


def test_the_map_opens_on_three_nodes_and_real_data_on_the_map(app, tmp_path):
    app.press("Ctrl+2", "End")
    assert (len(app.weights), app.slots.centre.view.key) == (3, "plane")
    assert len(app.points("trails")) > 3
    assert app.pick(app.bench.data.sets, "Wine").slots.centre.view.key == "map"
    assert app.pick(app.bench.data.sets, "Moons").slots.centre.view.key == "plane"
    assert open_table(app, tmp_path).slots.centre.view.key == "map"
    for name, example in EXAMPLES.items():
        if example.model == "som" and len(example.open().experiment.data.features) > 2:
            assert "plane" not in (example.view.central, example.view.side or "plane"), name


def told(app):
    """What is said or drawn of the run's future."""
    bar, words = app.bench.transport.bar, f"{app.status} {plain(app.bench.transport.place.text())}"
    curve, now = app.points("curve", bar), app.points("now", bar)
    found = {word for word in ("converges", "exists", "No line") if word in words}
    found |= {"proof"} if app.drawn("meeting") else set()
    return found | ({"curve"} if curve[:, 0].max() > now[0, 0] + 1 else set())


@pytest.mark.parametrize("name", ["or-learned", "xor-fails", "three-nodes", "xor-learned"])
def test_nothing_tells_the_outcome_before_the_end(app, name):
    assert told(app.example(name)) == set()
    assert told(app.press(*["Right"] * 6)) == set()
    curves = app.view("curves")
    assert curves.scene.summary.steps.max() <= app.frame.state.step
    assert "curve" in told(app.press("End").press("Home"))


def test_a_change_of_setting_tells_it_and_another_example_keeps_it_again(app):
    assert told(app.set("learning_rate", 0.1)) == {"converges", "exists", "curve"}
    assert told(app.example("xor-fails")) == set()
    assert told(app.press("End").press("Home")) == {"No line", "proof", "curve"}


def test_a_class_is_not_told_what_the_rehearsal_found(app):
    app.example("xor-fails").press("End").press("Home").press("F5")
    assert told(app) == set()
    assert "No line" in told(app.press("End"))


def test_a_lesson_keeps_the_species_from_the_results_until_it_reveals_them(app):
    app.window.open(BUILT_IN[1])
    app.window.lessons.go(14, at_end=True)
    assert (app.settle().scene.outcome, app.slots.upper.view.key) == ("finished", "board")


def test_a_cell_of_the_confusion_matrix_marks_its_nodes_on_the_map(app):
    x, weights = [[0], [1], [2], [9]], [[1], [9]]
    app.open(
        experiment(
            "som",
            x,
            "aabb",
            rows=1,
            columns=2,
            initial_weights=weights,
            epochs=1,
            learning_rate=0.01,
        )
    )
    app.press("End").adjust(central="map", results="training", cell=(1, 0))
    lattice = app.settle().slots.view("map")
    assert app.points("marked", lattice).tolist() == app.points("tiles", lattice)[:1].tolist()


def test_a_comparison_keeps_the_outcome_too(app):
    app.example("xor-fails").click(app.button("Compare"))
    cards = app.bench.guest.runs.cards
    assert [plain(card.status.text()) for card in cards] == ["1 of 4 wrong."] * 2
    assert app.bench.guest.runs.cards[0].view.scene.summary.outcome is None
    app.press("End").press("Home")
    assert "No line" in cards[0].status.text()


def test_the_timeline_does_not_tell_the_length_of_the_run(app):
    """OR converges in epoch 5 and XOR never, but with equal limits their bars are alike."""
    places = []
    for name in ("or-learned", "xor-fails"):
        app.open(EXAMPLES[name].open().experiment.edited({"epochs": 100})).press(*["Right"] * 7)
        places.append(app.points("now", app.bench.transport.bar).tolist())
    assert places[0] == places[1]


@pytest.mark.sample(0)
def test_a_small_run_ends_on_its_blackboard_and_a_large_one_on_results(app):
    for name in ("or-learned", "xor-learned", "som-lesson"):
        assert app.example(name).press("End").slots.upper.view.key == "board"
    assert app.view("results").isVisible()
    assert app.example("iris-setosa").press("End").slots.upper.view.key == "results"


def walk(app, key, count):
    return [tuple(app.press(key).frame.position) for _press in range(count)]


def test_next_and_back_pass_over_the_neighbours_at_radius_zero(app):
    app.example("som-lesson").press("Right", "Right")
    assert app.bench.transport.next.text() == "Next: update ▶"
    assert walk(app, "Right", 4) == [(1, 4), (2, 1), (2, 2), (2, 4)]
    assert walk(app, "Left", 3) == [(2, 2), (2, 1), (1, 4)]
    assert walk(app.set("radius", 1), "Left", 2) == [(1, 3), (1, 2)]


@pytest.mark.sample(0)
def test_back_passes_over_an_update_at_the_rate_zero(app):
    """0.6 × 0.4⁹⁹⁹⁹ is far below the smallest number that a computer holds."""
    assert walk(app.example("som-lesson").press("End"), "Left", 1) == [(40_000, 2)]


def test_next_passes_over_an_update_that_changes_nothing(app):
    """By hand: the first three samples of Negnevitsky's AND give the errors 0, 0 and −1."""
    app.example("fixed-threshold")
    expected = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (2, 3), (3, 1), (3, 2), (3, 3), (3, 4)]
    assert walk(app, "Right", 10) == expected
    assert walk(app, "Left", 10) == [*expected[-2::-1], START]
    assert app.press(*["Right"] * 10).frame.position == (3, 4)  # These do not wait for a frame.


def test_a_quiz_still_asks_whether_the_weights_change(app):
    app.example("fixed-threshold").press("Right", "Right", "Right").press("Ctrl+R").press("Right")
    assert app.window.quiz.question
    assert app.press("PgDown").frame.position == (1, 4)
    app.press("Ctrl+R").example("som-lesson").press("Right", "Right").press("Ctrl+R").press("Right")
    assert app.window.quiz.question
    assert app.press("PgDown").frame.position == (1, 4)


def test_a_file_and_a_click_still_reach_the_phase_that_is_passed_over(app, tmp_path):
    file, run = tmp_path / "idle.chalk", EXAMPLES["som-lesson"].open().experiment
    chalk.save(file, Snapshot(run, Position(2, 3)))
    app.window.open(file)
    assert app.settle().frame.phase == "neighbours"
    assert app.press("Right").click(app.button("Neighbours")).frame.position == (2, 3)


def test_a_clicker_passes_over_it_too_within_its_stage(app):
    app.window.open(BUILT_IN[1])
    app.window.lessons.go(5)
    assert walk(app.press("F5"), "PgDown", 1) == [(1, 4)]


@pytest.fixture
def heard(monkeypatch):
    said = []
    monkeypatch.setattr(QAccessible, "isActive", lambda: True)
    monkeypatch.setattr(
        QAccessible, "updateAccessibility", lambda event: said.append(event.message())
    )
    return said


def test_a_screen_reader_is_told_each_phase_and_the_result_once(heard, app):
    heard.clear()
    app.press("Right").hover((0, 0)).hover((0.5, 0.5))
    (phase,) = heard
    assert phase.startswith("Epoch 1 of 100\nActivations\nEach sample k gets the weighted sum")
    assert "−0.125" in phase  # 0.375 − 0.5 × 1, for the second sample
    assert "1 of 4 wrong" in app.press("Right", "Right", "Right").status
    assert "1 of 4 wrong" in heard[-1]
    heard.clear()
    app.press("End")
    assert [text.splitlines()[0] for text in heard] == [
        "Converged in epoch 5. Every sample is right, after 4 updates."
    ]


def test_a_screen_reader_is_told_the_quizs_question_and_its_verdict(heard, app):
    app.press("Ctrl+R").press("Right")
    assert "Work out a1, a2, a3, a4." in heard[-1]
    heard.clear()
    app.type(app.bench.quiz.entry, "0.375, -0.125, 1.125, 0.625")
    assert heard[0].strip().startswith("Right: a1 = 0.375")

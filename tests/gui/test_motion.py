"""Pictures glide from frame to frame. The tests set the clock by which they do."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QLabel

from gui.export.figure import Figure, film, gif_of, scenes_of
from gui.export.kinds import Options, Picture
from gui.open_tabs import TABS
from gui.plots.shapes import Text
from gui.widgets import motion
from gui.widgets.theme import look
from models.run.clock import Position, Stride
from tests.gui.driver import wait_until

# The first update of the opening example, from the lesson
BEFORE, AFTER = np.array([0.375, -0.5, 0.75]), np.array([0.375, -0.1, 0.75])
QUARTER = 5 / 32  # of the way, after a quarter of the time: 3t² − 2t³


class Stopwatch:
    def __init__(self, app):
        self.app, self.seconds, self.pressed = app, motion.now(), 0

    def press(self, *keys, after=10):
        for key in keys:
            self.seconds = self.pressed = self.seconds + after
            self.app.press(key)
        return self

    def at(self, share):
        """Lets that share of a third of a second pass, and waits for the views' own timers."""
        self.seconds = self.pressed + share / 3
        views = [slot.view for slot in (self.app.slots.centre, self.app.slots.side)]
        moving = [(view, view.scene) for view in views if view.scene.motion]
        wait_until(lambda: all(view.scene is not scene for view, scene in moving))


@pytest.fixture
def watch(app, monkeypatch):
    watch = Stopwatch(app)
    monkeypatch.setattr(motion, "now", lambda: watch.seconds)
    yield watch
    look.moving = True


def boundary_is(app, weights):
    ends = app.points("boundary")
    return len(ends) == 2 and np.allclose(weights[0] + ends @ weights[1:], 0)


def words(app):
    views = app.slots.centre.view, app.slots.side.view
    surfaces = [view.plot.over if hasattr(view, "plot") else view.canvas for view in views]
    return [label.text() for label in app.bench.findChildren(QLabel)] + [
        shape.text
        for surface in surfaces
        for shape in surface.shapes
        if isinstance(shape, Text) and shape.tag != "side note"  # It waits for the line.
    ]


def test_the_boundary_swings_as_the_change_is_added_and_swings_back(app, watch):
    space = app.view("cost")
    watch.press(*["Right"] * 4)
    for time, share in (0, 0), (0.25, QUARTER), (0.5, 0.5), (1.01, 1):
        watch.at(time)
        weights = BEFORE + share * (AFTER - BEFORE)
        assert boundary_is(app, weights)
        assert np.allclose(app.points("now", space), weights[1:])
    assert app.plane.scene.motion is None
    watch.press("Left").at(0.25)
    assert np.allclose(app.points("change", space), [BEFORE[1:], AFTER[1:]])
    assert boundary_is(app, AFTER + QUARTER * (BEFORE - AFTER))
    watch.at(1.01)
    assert boundary_is(app, BEFORE)


@pytest.mark.parametrize("name", ["or-learned", "clouds-online", "three-nodes", "xor-learned"])
def test_every_number_is_the_real_one_from_the_first_moment(app, watch, name):
    app.example(name).view("network")
    app.player.set_unit(Stride.STEP)
    watch.press("Right").at(0.4)
    assert app.slots.side.view.scene.motion
    midway = words(app)
    watch.at(1.01)
    assert midway == words(app)


def test_nodes_slide_towards_the_input_and_their_trails_follow(app, watch):
    app.example("three-nodes")
    watch.press(*["Right"] * 2)
    start = app.points("nodes")
    watch.press("Right").at(0.5)
    halfway, tips = app.points("nodes"), app.points("trails")[1::2]
    watch.at(1.01)
    assert not np.allclose(start, app.points("nodes"))
    assert np.allclose(halfway, (start + app.points("nodes")) / 2)
    assert np.allclose(tips, halfway)


def test_a_few_updates_are_taken_one_by_one(app, watch):
    app.example("three-nodes")
    watch.press(*["Right"] * 4).at(1.01)
    after_one = app.points("nodes")
    watch.press("Home")
    watch.seconds = watch.pressed = watch.seconds + 10
    app.player.go_to(Position(2, 4))
    app.settle()
    watch.at(0.5)
    assert np.allclose(app.points("nodes"), after_one)


def test_the_lines_of_hidden_units_move(app, watch):
    app.example("xor-learned")
    start = app.frame.state.weights
    app.player.set_unit(Stride.STEP)
    watch.press("Right").at(0.5)
    halfway = (start + app.frame.state.weights)[:3] / 2
    assert not np.allclose(halfway, start[:3], atol=1e-6)
    assert np.allclose(halfway[0] + app.drawn("unit")[0].points @ halfway[1:], 0, atol=1e-9)


def test_the_edge_on_view_turns_and_ends_where_it_would_without_motion(app, watch):
    app.example("iris-setosa")
    app.player.set_unit(Stride.EPOCH)
    watch.press("Right").at(0.02)
    assert "out of view" not in app.legend
    watch.press("Right").at(0.5)
    midway = app.plane.places
    watch.at(1.01)
    w = app.frame.state.weights[1:]
    assert np.allclose(
        np.diff(app.plane.places[:, 0]), np.diff(app.frame.learner.x @ w) / np.hypot.reduce(w)
    )
    assert not np.allclose(midway, app.plane.places)


def signal_runs(app, watch, key):
    """1 to the right, −1 to the left, and 0 if there is none."""
    watch.press(key)
    across = []
    for time in 0.1, 0.3, 0.7, 0.9:
        watch.at(time)
        across += app.points("signal", app.slots.side.view)[:1, 0].tolist()
    watch.at(1.01)
    assert not app.drawn("signal", app.slots.side.view)
    (direction,) = {np.sign(b - a) for a, b in pairwise(across)} or {0}
    return direction


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("name", "directions"),
    [
        ("clouds-online", [0, 1, 1, 0]),
        ("three-classes", [0, 1, 1, 0]),
        ("three-nodes", [1, 0, 0]),
        ("xor-learned", [1, 0, -1, 0]),
    ],
)
def test_a_signal_passes_along_the_network(app, watch, name, directions):
    app.example(name).view("network")
    assert [signal_runs(app, watch, "Right") for _each in directions] == directions
    assert [-signal_runs(app, watch, "Left") for _each in directions] == directions[::-1]


def test_a_key_does_not_wait_and_a_quick_pace_has_no_motion(app, watch):
    watch.press(*["Right"] * 4).at(0.4)
    watch.press("Right", after=0)
    assert app.frame.position == Position(1, 5)
    assert boundary_is(app, AFTER)
    watch.press("Left").press("Left", after=0.05)
    assert boundary_is(app, BEFORE)
    watch.press("Right", after=0.2).at(0.3)  # it has only the 0.2 seconds that the last one had
    assert boundary_is(app, (BEFORE + AFTER) / 2)


def test_jumps_edits_and_fast_play_have_none(app, watch):
    watch.press("End")
    assert app.plane.scene.motion is None
    watch.press("Home", *["Right"] * 4)
    assert app.plane.scene.motion
    app.set("learning_rate", 0.2)
    assert app.plane.scene.motion is None
    watch.seconds += 10
    app.session.seek(Position(2, 4), transient=True)
    assert app.settle().frame.transient
    assert app.plane.scene.motion is None


def test_it_can_be_switched_off_for_good(app, watch, launch):
    app.menu("Smooth motion")
    watch.press(*["Right"] * 4)
    assert boundary_is(app, AFTER)
    look.moving = True
    watch.app = again = launch()
    watch.press(*["Right"] * 4)
    assert boundary_is(again, AFTER)


def test_a_picture_is_never_taken_midway(app, watch):
    watch.press(*["Right"] * 4).at(0.5)
    with Picture(app.window.exporter.source(), Options("plane")).page() as figure:
        assert np.allclose(AFTER[0] + app.points("boundary", figure.view) @ AFTER[1:], 0)


def test_a_gif_has_the_frames_in_between(app, tmp_path):
    scenes = scenes_of(replace(app.session.snapshot, position=Position(1, 4)), animated=True)
    with Figure(TABS["perceptron"], "plane", scenes[0]) as figure:
        (tmp_path / "a.gif").write_bytes(gif_of(film(figure, scenes)))
    with Image.open(tmp_path / "a.gif") as gif:
        times = [gif.seek(n) or gif.info["duration"] for n in range(gif.n_frames)]
    assert re.fullmatch("r{4}m{8}r", "".join("m" if time < 100 else "r" for time in times))
    assert 300 <= sum(times[4:-1]) <= 350

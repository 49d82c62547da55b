"""What each unit sees, and the chain rule, in the real window."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from gui.widgets.theme import look
from models.working.focus import Focus
from tests.gui.driver import plain
from tests.helpers import GATE, XOR, experiment

FIRST = np.array([[0.2, 1, -2, 1.5], [-0.5, 0.5, 1, -3]])
LAST = np.array([[0.1, 2, -1]])
CURVED = {"hidden": [2], "derived": ["x1*x2"], "epochs": 2}
CURVED["initial_weights"] = [FIRST.tolist(), LAST.tolist()]


def shares(x1, x2):
    """Return where x₁, x₂, x₁x₂, h₁, h₂ and o lie on their scales, from −1 to 1."""
    inputs = [x1, x2, x1 * x2]
    hidden = [np.tanh(w[0] + w[1] * x1 + w[2] * x2 + w[3] * x1 * x2) for w in FIRST]
    output = 1 / (1 + np.exp(-0.1 - 2 * hidden[0] + hidden[1]))
    return [*(each / np.abs(each).max() for each in inputs), *hidden, 2 * output - 1]


def assert_painted(picture, values):
    c = look.colours
    stops = np.array([QColor(each).getRgb()[:3] for each in (c.negative, c.card, c.positive)])
    wanted = np.stack([np.interp(values, (-1, 0, 1), channel) for channel in stops.T], axis=-1)
    assert np.abs(picture.rgba[..., :3] - wanted).max() <= 3


def grid(picture, corners):
    count, (low, high) = len(picture.rgba), np.array(corners)
    return np.meshgrid(*(low + (np.arange(count)[:, None] + 0.5) / count * (high - low)).T)


def test_each_picture_is_its_units_output_and_pointing_enlarges_it(app):
    network = app.open(experiment("mlp", GATE, XOR, **CURVED)).view("network")
    pictures = app.drawn("sees", network)
    wanted = shares(*grid(pictures[0], [(-0.3, -0.3), (1.3, 1.3)]))
    for picture, values in zip(pictures, wanted, strict=True):
        assert picture.points[0, 1] > picture.points[1, 1]  # The first row is at the bottom.
        assert_painted(picture, values)
    for number in (2, 4):
        app.hover(app.points("unit", network)[number], network.canvas)
        (large,) = app.drawn("sees")
        assert_painted(large, shares(*grid(large, large.points))[number])
    assert "h₂: −1" in app.legend
    app.view("network", central=True).pointed.emit(Focus("node", 1))
    large = app.drawn("sees", network)[-1]
    assert_painted(large, shares(*grid(large, [(-0.3, -0.3), (1.3, 1.3)]))[4])
    dots = (app.points("seen", network) - large.points[0]) / (large.points[1] - large.points[0])
    assert sorted((dots * 1.6 - 0.3).round(6).tolist()) == sorted(GATE)
    assert "blue is high, orange is low" in plain(network.caption.text())


def test_a_unit_with_a_derived_input_has_a_curve_where_its_sum_is_0(app):
    app.open(experiment("mlp", GATE, XOR, **CURVED))
    for curve, w in zip(app.drawn("unit"), FIRST, strict=True):
        x1, x2 = curve.points.T
        assert len(x1) > 20
        assert w[0] + w[1] * x1 + w[2] * x2 + w[3] * x1 * x2 == pytest.approx(0 * x1, abs=0.005)


def test_one_feature_gives_curves_and_pixels_give_weights(app):
    weights = [[[0.5, -2]], [[0, 1]]]
    run = experiment("mlp", [[0], [1]], [0, 1], hidden=[1], initial_weights=weights, epochs=1)
    network = app.open(run).view("network", central=True)
    (dot,), curve = app.drawn("unit", network)[1:2], app.drawn("curve", network)[1]
    across, down = ((curve.points - dot.points) / dot.size).T
    assert -down / 0.42 == pytest.approx(np.tanh(0.5 - 2 * (0.5 + 1.6 * across)))
    x = np.random.RandomState(0).randint(0, 9, (2, 49))
    app.open(experiment("mlp", x, [0, 1], hidden=[2], epochs=1)).view("network", central=True)
    rows = app.frame.state.weights[:100].reshape(2, 50)[:, 1:]
    for picture, row in zip(app.drawn("sees", network), rows, strict=True):
        assert_painted(picture, row.reshape(7, 7)[::-1] / np.abs(row).max())
    assert "Ink on a blue pixel" in plain(network.caption.text())


def test_a_click_on_a_link_shows_its_chain_and_a_nudge_changes_no_run(app):
    network = app.example("mazur").slots.view("network")
    run, (x1, _x2, h1, *_others) = app.session.experiment, app.points("unit", network)
    app.drag(x1 * 0.6 + h1 * 0.4, on=network.canvas)
    assert app.scene.view.chosen == Focus("weight", 1)
    slopes = {" ".join(label.text.split()) for label in app.drawn("slope", network)}
    assert len(slopes) == 8
    assert {"∂a(h₁)/∂w = 0.05", "∂h₁/∂a(h₁) ≈ 0.241", "∂E/∂o₂ ≈ −0.217"} < slopes
    assert any(line.endswith("≈ 0.000439") for line in app.board)
    now = app.points("now", network)[0]
    app.drag(now, now + np.array([60, 0]), on=network.canvas)
    assert 100 < app.slots.board.nudge.value() == round(100 + 100 * app.scene.view.nudge)
    app.slots.board.nudge.setValue(150)
    assert app.drawn("change", network)[0].text.split() == ["ΔE", "≈", "0.000219"]
    assert app.session.experiment is run
    app.click(app.button("Close", app.slots.board))
    assert not app.drawn("slope", network)
    app.drag(app.points("knob", network)[2], on=network.canvas)
    assert app.scene.view.chosen == Focus("weight", 6)
    assert "not trained" in app.board[-1]


def test_the_chain_keeps_the_board_at_the_end_and_stays_out_of_a_quiz(app):
    app.example("circles").press("End").adjust(chosen=Focus("weight", 1))
    assert app.slots.upper.view is app.slots.board
    assert "∂E/∂w" in " ".join(app.board)
    app.session.set_quiz(True)
    app.adjust(chosen=Focus("weight", 1))
    assert "∂E/∂w" not in " ".join(app.settle().board)

from dataclasses import replace

import numpy as np
import pytest

from models.data.unseen import UnseenRows
from tests.gui.inspection import illegible, painted
from tests.helpers import GATE, XOR, experiment

MAZUR = [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, 0.45], [0.6, 0.5, 0.55]]]


def test_xor_by_hand_can_be_broken_by_typing_a_weight(app):
    app.example("xor-by-hand").press("Right", "Right")
    assert "a(o) = −1·1 + 1·1 + 1·1 = 1, o = +1 (1 ≥ 0)" in app.board
    assert app.status.startswith("All 4 are right.")
    app.type_in_cell(app.slots.view("weights").grid, 1, 0, "2.5")
    assert app.points("wrong").tolist() == [[1, 1]]


def test_mazurs_deltas_are_written_and_marked(app, write):
    settings = {"hidden": [2], "activation": "sigmoid", "initial_weights": MAZUR, "epochs": 5}
    data = {"x": [[0.05, 0.1]], "y": [[0.01, 0.99]]}
    app.window.documents.open(
        write({"format": 1, "model": "mlp", "data": data, "settings": settings})
    )
    network = app.settle().press("Right", "Right").slots.view("network")
    assert not app.drawn("delta", network)
    app.press("Right")
    deltas = ["0.00877", "0.00995", "0.138", "−0.0381"]
    assert [shape.text.split()[-1] for shape in app.drawn("delta", network)] == deltas
    assert sorted(line.split()[-1] for line in app.board[2:]) == sorted(deltas)


def test_xor_becomes_separable_in_hidden_space(app):
    view = app.example("xor-hidden").press("End").slots.view("hidden")
    first, second = app.points("boundary", view)
    normal = (second - first)[::-1] * (1, -1)
    positive, negative = (
        np.sign((s.points - first) @ normal) for s in app.drawn("samples", view)[0].parts
    )
    assert len({*positive, *-negative}) == 1
    for line, (bias, *slopes) in zip(
        app.drawn("unit"), np.reshape(app.weights[:6], (2, 3)), strict=True
    ):
        assert bias + line.points @ slopes == pytest.approx(0, abs=1e-9)


def test_the_regions_have_the_colours_of_the_classes(app):
    (regions,) = app.example("xor-hidden").press("End").drawn("regions")
    low, high = regions.points
    places = ((np.array(GATE) - low) / (high - low) * len(regions.rgba)).astype(int)
    assert [1 if regions.rgba[y, x, 2] > regions.rgba[y, x, 0] else -1 for x, y in places] == XOR


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    ("x", "settings", "words"),
    [
        (np.multiply(GATE, 1000) + 500, {}, "saturated"),
        (
            GATE,
            {"hidden": [1], "initial_weights": [[[0, 0, 0]], [[0, 0]]], "rule": "batch"},
            "stuck",
        ),
        (GATE, {"epochs": 3}, "still learning"),
    ],
)
def test_a_run_that_fails_says_why(app, x, settings, words):
    assert words in app.open(experiment("mlp", x, XOR, **settings)).press("End").status


def test_test_rows_are_drawn_in_hidden_space_and_in_the_regression(app):
    weights = [[[0, 1], [1, -2]], [[0, 1, 1]]]
    start = experiment("mlp", [[0], [1]], [1, -1], activation="tanh", hidden=[2])
    rows = UnseenRows.of(np.array([[0.5], [2], [3]]), targets=np.array([[0.3], [np.nan], [0.9]]))
    settings = {"initial_weights": weights, "scaling": "none"}
    data = replace(start.source, y=None, classes=(), targets=np.array([[0.2], [0.4]]), test=rows)
    app.open(start.edited(settings, data))
    view = app.view("hidden", central=True)
    assert app.points("test", view) == pytest.approx(np.tanh([[0.5, 0], [2, -3], [3, -5]]))
    assert app.drag(np.tanh([0.5, 0]), on=view.plot).scene.view.chosen.index == 2
    view = app.view("regression", central=True)
    assert app.points("test", view).tolist() == [[0.5, 0.3], [3, 0.9]]
    assert app.points("focus", view).tolist() == [[0.5, 0.3]]
    assert app.hover((3, 0.9), on=view.plot).scene.pointed.index == 4


@pytest.mark.sample(0)
def test_no_number_of_a_narrow_network_covers_another(launch):
    app = launch(1280, 720).example("mazur").press("F5")
    app.window.showNormal()
    app.window.resize(1280, 720)
    app.adjust(central="network", layout="pair")
    view = app.press(*["Right"] * 4).slots.view("network")
    texts = [s for tag in ("weight", "delta", "sum", "bias") for s in app.drawn(tag, view)]
    written = "".join(w.text for w in painted(app.window) if w.widget is view.canvas)
    assert len(texts) == 20
    assert all(text.text in written for text in texts)
    assert not illegible(app.window)

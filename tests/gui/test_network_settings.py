"""The network's tab with no hidden layer, no biases, tanh outputs, momentum and the L2 penalty."""

import numpy as np
import pytest

from gui.open_tabs import TABS
from gui.shell.new_exercise import NewExercise
from tests.gui.driver import cells
from tests.helpers import GATE, XOR, experiment
from tests.models.test_target_scaling import X, regression

ALL = {"bias": False, "output": "tanh", "momentum": 0.5, "l2": 0.01, "epochs": 3}
WIDE = np.random.RandomState(0).normal(size=(6, 3)).round(1)
RUNS = {
    "single": experiment("mlp", GATE, XOR, hidden=[], **ALL),
    "classes": experiment("mlp", WIDE, "abcabc", hidden=[], epochs=3, notation="negnevitsky"),
    "deep": experiment("mlp", WIDE, "abcabc", hidden=[2, 3], notation="fausett", **ALL),
    "one weight": regression(X / 7, X / 9, hidden=[], **ALL),
    "steps": experiment("mlp", GATE, XOR, activation="step", **ALL),
}


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", RUNS)
def test_every_view_that_is_offered_is_drawn_at_every_phase(app, name):
    run = RUNS[name]
    views = [kind() for kind in TABS["mlp"].views if kind.suits(run) and kind.key != "steps"]
    assert any(view.key == "hidden" for view in views) == bool(run.settings.hidden)
    app.open(run).view("steps")
    for key in [*["Right"] * (run.clock.phases + 1), "End"]:
        app.press(key)
        for view in views:
            view.resize(500, 320)
            view.scene = app.scene
            with np.errstate(all="ignore"):
                view.draw()
    for view in views:
        view.deleteLater()


@pytest.mark.parametrize("text", ["0", ""])
def test_the_hidden_layer_is_typed_away_and_comes_back_with_undo(app, text):
    fields = app.example("xor-hidden").bench.panel.fields
    assert not any(fields[key].isVisible() for key in ("bias", "momentum", "l2", "absorb_two"))
    before = app.settings
    app.set("hidden", text)
    assert (app.settings.hidden, fields["hidden"].entry.text()) == ((), "0")
    assert fields["activation"].isHidden()
    assert app.slots.pages.findText("Hidden space") < 0
    assert app.press("Ctrl+Z").settings == before


def test_without_biases_the_lines_meet_at_the_origin_and_the_diagram_has_the_weights(app):
    weights = [[[1, 2], [3, -4]], [[5, 6]]]
    app.open(experiment("mlp", GATE, XOR, hidden=[2], initial_weights=weights, **ALL))
    for line, normal in zip(app.drawn("unit"), weights[0], strict=True):
        assert line.points @ normal == pytest.approx(0, abs=1e-9)
    assert cells(app.view("weights").grid) == [["1", "2"], ["3", "−4"], ["5", "6"]]
    network = app.view("network", central=True)
    assert [each.text for each in app.drawn("weight", network)] == ["1", "2", "3", "−4", "5", "6"]
    assert not app.drawn("bias", network)


def test_tanh_outputs_call_the_classes_plus_and_minus_one(app):
    run = experiment("mlp", GATE, "abba", epochs=1)
    assert "(0)" in app.open(run).legend
    assert "(−1)" in app.open(run.edited({"output": "tanh"})).legend


def test_a_new_exercise_is_typed_without_a_hidden_layer_or_biases(app):
    dialog = NewExercise(app.window, app.window.tabs)
    dialog.show()
    app.pick(dialog.models, "Hidden layer")
    page = dialog.page
    for key, value in {"hidden": "", "bias": False, "momentum": 0.9}.items():
        page.fields[key].commit(value)
    page.weights.paste_text(0, 0, "w = (0.5, -0.4)")
    assert page.draft.experiment.settings.initial_weights == (((0.5, -0.4),),)
    page.fields["bias"].commit(True)
    assert page.draft.experiment.settings.initial_weights == (((0, 0.5, -0.4),),)
    dialog.done(0)

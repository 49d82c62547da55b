"""The views of a network with scaled targets speak in the data's units."""

import numpy as np
import pytest

from tests.gui.driver import plain
from tests.models.test_target_scaling import regression

WEIGHTS = [[[0, 1]], [[0.5, 2]]]
RUN = regression(
    [[0], [1]], [[37], [47]], output="linear", target_scaling="rounded", hidden=[1], epochs=2
).edited({"initial_weights": WEIGHTS, "learning_rate": 0.01})


def test_the_curve_the_keys_and_the_diagram_are_in_the_datas_units(app):
    view = app.open(RUN).view("regression")
    assert app.points("samples", view).tolist() == [[0, 37], [1, 47]]
    x, output = app.points("curve", view).T
    assert output == pytest.approx(40 + 5 * (0.5 + 2 * np.tanh(x)))
    assert "o* = 37" in app.legend
    assert "o* = 47" in app.legend
    misses = 40 + 5 * (0.5 + 2 * np.tanh([0, 1])) - [37, 47]
    assert f"RMS error ≈ {np.sqrt(np.mean(misses**2)):.2f}" in app.status
    assert "o* = 42.5" in plain(app.press("Right").view("network").caption.text())


def test_the_setting_is_folded_and_shown_only_with_targets(app):
    assert app.example("xor-hidden").bench.panel.fields["target_scaling"].isHidden()
    field = app.open(RUN).bench.panel.fields["target_scaling"]
    assert not field.isHidden()
    assert not field.isVisible()


def test_the_key_of_a_sigmoid_output_stays_between_0_and_1(app):
    app.example("mazur").view("plane")
    assert "o₁ = 0 " in app.legend
    assert "o₁ = 1" in app.legend


def test_targets_that_are_sent_to_the_network_get_its_starting_settings(app):
    app.open(RUN).window.tabs.send_data("som")
    app.settle().window.tabs.send_data("mlp")
    assert app.settle().press("End").frame.training.regression()["r2"] > 0.99


def test_the_table_of_steps_says_that_it_is_scaled(app):
    assert "scaled" in app.open(RUN).view("steps", central=True)._remark.text()

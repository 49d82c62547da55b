"""What a change of language or theme keeps, and what the views write in the user's terms."""

import gc

import numpy as np
import pytest
from PySide6.QtGui import QAction

from gui.plots.tools import Tool
from models.run.clock import Position
from tests.gui.driver import plain


@pytest.mark.parametrize("change", [{"language": "ko"}, {"dark": True}])
def test_the_tool_and_the_zoom_outlast_a_change_of_looks(app, change):
    def plots():
        return app.plane.plot, app.slots.view("cost").plot

    app.view("cost")
    app.pick(app.plane.tools.classes, "+1, test")
    for plot in plots():
        plot.getViewBox().scaleBy(s=(0.3, 0.3), center=(0.4, 0.1))
    zoomed = [plot.corners for plot in plots()]
    app.window.tabs.switch("som")
    app.window.prefer(**change)
    app.window.prefer(**change)
    app.window.tabs.switch("perceptron")
    app.settle()
    for plot, corners in zip(plots(), zoomed, strict=True):
        assert np.allclose(plot.corners.mean(axis=0), corners.mean(axis=0))
        assert np.allclose(np.ptp(plot.corners, axis=0), np.ptp(corners, axis=0), rtol=0.15)
    assert app.plane.tools.buttons[Tool.ADD].isChecked()
    app.drag(zoomed[0].mean(axis=0))
    assert app.data.test.labels == ("1",)
    app.plane.fit()
    assert (app.plane.plot.corners[1] > 1).all()


def test_other_data_do_not_take_over_the_zoom(app):
    app.window.tabs.switch("som")
    app.window.prefer(dark=True)
    low, high = app.example("iris-setosa").plane.plot.corners
    assert ((low < app.plane.places) & (app.plane.places < high)).all()


def test_a_small_change_shows_on_its_link(app):
    app.example("mazur").player.go_to(Position(1, 4))
    network = app.settle().view("network", central=True)
    assert "≈0.1498" in [label.text for label in app.drawn("weight", network)]  # it was 0.15


def test_the_curves_have_the_chosen_digits(app):
    app.example("mazur").player.to_start()
    curves = app.settle().view("curves")
    app.adjust(digits=6)
    assert "0.298371" in plain(curves.charts[0].legend.text())


@pytest.mark.sample(0)
def test_numeric_targets_are_shaded_as_palely_as_classes(app):
    palest = app.example("xor-hidden").press("End").drawn("regions")[0].rgba[..., 3].max()
    app.example("mazur").adjust(central="plane")
    assert app.drawn("shading")[0].rgba[..., 3].max() <= palest + 5


@pytest.mark.parametrize(
    ("notation", "output"), [("lesson", "τ(a)"), ("hagan", "a"), ("zurada", "o"), ("haykin", "y")]
)
def test_the_network_names_its_output_as_the_book_does(app, notation, output):
    app.session.set({"notation": notation})
    assert [text.text for text in app.settle().drawn("output", app.view("network"))] == [output]


def test_the_edge_on_hidden_space_has_the_chosen_letter(app):
    app.example("moons").session.set({"notation": {"weight": "v"}})
    hidden = app.settle().view("hidden", central=True)
    assert hidden.plot.getAxis("bottom").labelText == "∥v (along v)"


@pytest.mark.sample(0)
def test_changing_the_theme_leaves_no_menus_behind(app):
    def actions_after_a_change():
        app.press("Ctrl+D", "Ctrl+D")
        gc.collect()
        return sum(type(each) is QAction for each in gc.get_objects())

    first = actions_after_a_change()
    assert actions_after_a_change() <= first

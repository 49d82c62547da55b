"""Labels give way, charts and legends keep a readable size, and a sample's side is plain."""

from itertools import combinations

import numpy as np
import pytest
from PySide6.QtCore import QRectF

from gui.plots.canvas import Plot
from gui.plots.labels import LabelPlacer
from gui.plots.shapes import Dots, Label, Text, at
from gui.widgets.controls import boxed, column
from gui.widgets.theme import look
from tests.gui.driver import plain
from tests.gui.inspection import illegible, painted, squeezed, visible
from tests.helpers import GATE, OR, experiment

ROOM = QRectF(0, 0, 300, 200)
STILL = {"learning_rate": 1e-9, "epochs": 1}


def placed(*shapes, placer=None, moving=False):
    found = (placer or LabelPlacer()).place([(s, s.points) for s in shapes], ROOM, moving)
    return {label.text: box for label, box in found}


def label(text, *places, **options):
    return Label(at(*places), text, "black", **options)


def test_labels_at_one_place_spread_around_it(application):
    boxes = placed(*(label(text, (150, 100), orbits=(20,)) for text in "abcde"))
    assert len(boxes) == 5
    assert not any(a.intersects(b) for a, b in combinations(boxes.values(), 2))
    assert all(QRectF(110, 60, 80, 80).contains(box) for box in boxes.values())


def test_the_least_important_label_is_left_out(application):
    assert list(placed(label("less", (50, 50)), label("more", (52, 50), rank=1))) == ["more"]
    assert not placed(label("any", (50, 50), rank=9), Text(at((50, 50)), "fixed", "black"))


def test_a_label_stays_in_view_and_leaves_with_its_anchor(application):
    assert ROOM.contains(placed(label("corner", (299, 1)))["corner"])
    assert not placed(label("gone", (340, 100), orbits=(20,)))


def test_a_label_keeps_off_a_marker_if_it_can(application):
    marker = Dots(at((50, 50)), 20, "red")
    assert placed(marker, label("a", (50, 50), (90, 50)))["a"].center().x() == 90
    assert placed(marker, label("a", (50, 50)))["a"].center().x() == 50


def test_labels_keep_their_places_while_the_picture_moves(application):
    placer, name = LabelPlacer(), label("a", (50, 50), (90, 50))

    def place(marker_at, moving):
        marker = Dots(at((marker_at, 50)), 20, "red")
        return placed(marker, name, placer=placer, moving=moving)["a"].center().x()

    assert place(50, moving=False) == 90
    assert {place(x, moving=True) for x in range(50, 200, 5)} == {90}
    assert place(200, moving=False) == 50


def test_every_unit_on_moons_is_named(launch):
    app = launch(1280, 720).example("moons").press("End")
    written = "".join(w.text for w in painted(app.window) if app.plane.isAncestorOf(w.widget))
    assert all(f"h{number}" in written for number in "₁₂₃₄₅₆")


@pytest.mark.parametrize("unit", [1e-7, 1, 123456789])
def test_ticks_are_round_whole_and_true(application, qtbot, unit):
    qtbot.addWidget(page := boxed(column(plot := Plot("plot"))))
    page.setFixedSize(330, 130)
    plot.name_axes("a title (that is far too long to stand under so small a plot)", "up " * 20)
    plot.frame_points(at((0, 0), (3.1 * unit, 3.1 * unit)), 0, equal=False)
    page.show()
    application.processEvents()
    assert not illegible(page)
    for side in ("left", "bottom"):
        axis = plot.getAxis(side)
        ((spacing, ticks),) = axis.tickValues(0, 3.1 * unit, 0)
        assert len(ticks) >= 2
        assert [float(t.replace("−", "-")) for t in axis.tickStrings(ticks, 1, spacing)] == (
            pytest.approx(ticks)
        )
    assert len(painted(page)) >= 6  # Each axis has a title and two numbers.


def test_a_narrow_view_shows_fewer_charts(launch):
    app = launch(1280, 660).example("clusters")
    curves = app.view("curves")
    assert len(visible(curves, Plot)) == 2
    curves.setFixedWidth(280)
    assert len(visible(app.settle().slots.side, Plot)) == 1
    assert not squeezed(app.window)


def test_a_long_legend_is_shortened_and_keeps_the_rest_in_its_tooltip(launch):
    app = launch(1280, 660).example("digits")
    app.adjust(central="map", side="plane")
    app.settle().plane.setFixedWidth(200)
    legend = app.settle().plane.legend
    assert plain(legend.text()).endswith("…")
    assert "node" in plain(legend.toolTip())
    assert app.plane.plot.height() > 2 * legend.height()
    assert legend.heightForWidth(legend.width()) <= legend.height()
    assert "1" in plain(legend.text())  # It is no shorter than it has to be.


def side_arrows(app, weights, **settings):
    app.open(experiment("perceptron", GATE, OR, initial_weights=weights, **STILL, **settings))
    return app.drawn("side")


@pytest.mark.parametrize("bias", [-0.02, -1e-6, 1e-6, 0.02])
def test_an_arrow_points_to_the_side_of_a_sample_under_the_boundary(app, bias):
    (arrow,) = side_arrows(app, [bias, 1, 2])
    tail, tip = arrow.points
    way = (tip - tail) / np.hypot(*(tip - tail))
    assert way @ (1, 2) / np.hypot(1, 2) == pytest.approx(np.sign(bias), abs=0.02)
    assert arrow.colour == (look.colours.positive if bias > 0 else look.colours.negative)
    assert [note.text for note in app.drawn("side note")] == ["on this side"]


def test_a_sample_on_the_boundary_is_said_to_be_and_a_quiz_is_not_told(app):
    (arrow,) = side_arrows(app, [0, 1, 2])
    assert app.drawn("side note")[0].text.startswith("on the boundary")
    is_positive = app.frame.metrics.outputs[0] > 0
    assert (arrow.points[1].sum() > 0) == is_positive
    assert not app.click(app.button("Quiz")).drawn("side")


def test_samples_clear_of_the_boundary_get_no_arrow(app):
    assert not side_arrows(app, [-0.5, 1, 1])


def test_a_test_row_under_the_boundary_gets_an_arrow_too(app):
    side_arrows(app, [-0.5, 1, 1])
    app.pick(app.plane.tools.classes, "+1, test").drag((0.26, 0.26))
    (arrow,) = app.drawn("side")
    assert (arrow.points[1] > 0.3).all()


def test_a_network_shows_sides_too(app):
    app.open(experiment("mlp", GATE, OR, hidden=[], initial_weights=[[[-0.02, 1, 1]]], **STILL))
    (arrow,) = app.drawn("side")
    assert (arrow.points[1] < 0).all()

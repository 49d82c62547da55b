import numpy as np
import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtGui import QAction, QColor

from gui.export.figure import Figure, image_of
from gui.widgets.theme import look
from gui.workbench.pen import PenOverlay
from models.storage import chalk
from tests.gui.driver import NO_BUTTON, choosing, plain, send_mouse
from tests.gui.inspection import clipped, cut_lines


def presenting(app, width=1280, height=720):
    app.press("F5").window.showNormal()
    app.window.resize(width, height)
    return app.settle().settle()


def pixel(plane, place):
    """By pyqtgraph's own arithmetic."""
    plot = plane.plot
    point = plot.mapFromScene(plot.getViewBox().mapViewToScene(QPointF(*place)))
    return plot.viewport().mapTo(plane, point)


def stroke(app, view, *points):
    glass = view.childAt(points[0])
    assert isinstance(glass, PenOverlay)
    send_mouse(glass, QEvent.Type.MouseButtonPress, points[0])
    for point in points[1:]:
        send_mouse(glass, QEvent.Type.MouseMove, point, NO_BUTTON)
    send_mouse(glass, QEvent.Type.MouseButtonRelease, points[-1], held=NO_BUTTON)
    app.settle()


def colour_at(widget, point):
    return widget.grab().toImage().pixelColor(point).name()


def test_the_pen_stays_on_its_place_is_saved_exported_and_erased(app, tmp_path):
    plane = presenting(app).press("P").plane
    corners = plane.plot.corners
    stroke(app, plane, pixel(plane, (0.2, 0.5)), pixel(plane, (0.8, 0.5)))
    assert np.array_equal(plane.plot.corners, corners)
    (mark,) = app.scene.view.marks
    assert np.allclose(mark.points, [(0.2, 0.5), (0.8, 0.5)], atol=0.02)
    assert app.press("Esc").window.presenting
    assert not isinstance(plane.childAt(pixel(plane, (0.5, 0.5))), PenOverlay)
    plane = app.press("Esc").plane
    assert colour_at(plane, pixel(plane, (0.5, mark.points[0][1]))) == look.colours.error
    with Figure(app.bench.tab, "plane", app.scene) as made:
        place = made.view.mapTo(made, pixel(made.view, (0.5, mark.points[0][1])))
        assert image_of(made).pixelColor(place * 2).name() == look.colours.error
    app.answering(choosing(tmp_path / "marked")).press("Ctrl+S")
    assert chalk.load(tmp_path / "marked.chalk").view.marks == (mark,)
    stroke(app.menu("Eraser"), plane, pixel(plane, (0.5, 0.9)))
    assert app.scene.view.marks
    stroke(app, plane, pixel(plane, (0.5, 0.5)))
    assert not app.scene.view.marks
    app.activate(app.window)
    assert app.press("Ctrl+Z").scene.view.marks == (mark,)
    assert not app.press("Ctrl+Z").scene.view.marks


@pytest.mark.sample(1)
@pytest.mark.parametrize("example", ["or-learned", "animals", "iris-classes"])
def test_every_view_can_be_drawn_on(app, example):
    app.example(example).press("Right", "Right").menu("Pen")
    kinds = [kind for kind in app.bench.tab.views if kind.suits(app.session.experiment)]
    for key in ["board", *(kind.key for kind in kinds)]:
        app.adjust(central=key)
        view = app.settle().slots.centre.view
        point = view.rect().center()
        stroke(app, view, point - QPointF(20, 0).toPoint(), point + QPointF(20, 0).toPoint())
        assert colour_at(view, point) == look.colours.error, key


def test_a_mark_follows_the_unit_that_it_is_on(app):
    app.adjust(central="network")

    def centre():
        view = app.settle().settle().slots.centre.view
        point = QPointF(*app.points("unit", view)[-1] * look.scale).toPoint()
        return view, view.canvas.mapTo(view, point)

    stroke(app.menu("Pen"), *centre())
    app.window.resize(1700, 1000)
    assert colour_at(*centre()) == look.colours.error


def test_the_spotlight_dims_all_else(app):
    plane = presenting(app).press("S").plane
    lit, dark = pixel(plane, (0.1, 0.1)), pixel(plane, (1.1, 1.1))
    before = colour_at(plane, lit), colour_at(plane, dark)
    stroke(app, plane, dark)
    stroke(app, plane, lit)
    app.press("Esc")
    assert colour_at(plane, lit) == before[0]
    assert QColor(colour_at(plane, dark)).lightness() < 0.6 * QColor(before[1]).lightness()


@pytest.mark.parametrize("key", ["B", "."])
def test_blanking_and_coming_back_takes_no_step(app, key):
    window = presenting(app).press(key).window
    assert colour_at(window, window.rect().center()) == "#000000"
    assert app.press("PgDown").frame.position == (0, 0)
    assert colour_at(window, window.rect().center()) != "#000000"
    assert app.press("PgDown").frame.position == (1, 1)


def test_layouts(app):
    def choose(text):
        menu = app.bench.tools.layouts.menu()
        menu.aboutToShow.emit()
        [a for a in menu.findChildren(QAction) if a.text() == text][-1].trigger()
        slots = app.settle().settle().slots
        assert not clipped(app.window)
        assert app.window.width() == 1280
        return {
            s.view.key: s.width() for s in (slots.centre, slots.side, slots.upper) if s.isVisible()
        }

    presenting(app)
    assert choose("One view") == {"plane": 1264}
    assert choose("Curves") == {"plane": 628, "curves": 628}
    assert list(choose("Two views and the blackboard")) == ["plane", "curves", "board"]


def test_try_and_the_sliders_are_at_hand(app):
    tools = presenting(app).bench.tools
    assert app.click(tools.trying).hover((1, 1)).scene.view.probe == pytest.approx((1, 1), abs=0.02)
    assert app.click(tools.trying).scene.view.probe is None
    slider = app.click(tools.sliders).bench.panel.fields["learning_rate"].slider
    assert not slider.visibleRegion().isEmpty()
    assert app.set("learning_rate", 1).settings.learning_rate == 1


def test_the_end_is_not_given_away(app):
    assert "converges" in app.press("End").press("Home").bench.transport.place.text()
    app.adjust(central="curves")
    app.player.go_to(app.session.experiment.clock.after(2))
    transport = presenting(app).bench.transport
    assert plain(transport.place.text()) == "Epoch 2 of 100"
    assert app.points("curve", app.slots.centre.view.charts[0])[:, 0].max() == 2
    assert app.points("curve", transport.bar)[:, 0].max() <= app.points("now", transport.bar)[0, 0]
    with Figure(app.bench.tab, "curves", app.scene) as made:
        assert app.points("curve", made.view.charts[0])[:, 0].max() == 2
    assert "Converged in epoch 5" in app.press("End").status


def test_pictures_for_slides_and_a_cropped_blackboard(app):
    with Figure(app.bench.tab, "plane", app.scene, for_slide=True) as made:
        assert image_of(made).size().toTuple() == (1920, 1080)
        assert made.view.y() < 20
    with Figure(app.bench.tab, "board", app.scene) as made:
        written = made.view.text.document().size().height()
        assert written < image_of(made).height() / 2 < written + 120 < made.height()


@pytest.mark.sample(0)
@pytest.mark.parametrize("digits", [3, 10])
def test_a_narrow_blackboard_cuts_no_number_short(app, digits):
    presenting(app.example("mazur")).adjust(layout="pair-board", digits=digits)
    for _phase in range(4):
        assert not cut_lines(app.press("Right").slots.board.text)

"""No text is cut off or lies over another, as Qt paints it, and no plot is a sliver."""

import pytest
from PySide6.QtWidgets import QLabel

from gui.plots.shapes import Text, at
from models.examples import EXAMPLES
from tests.gui.inspection import clipped, illegible, squeezed


def faults_of(app, where):
    window = app.settle().window
    return [f"{where}: {fault}" for fault in illegible(window) + squeezed(window) + clipped(window)]


def opened(app, name):
    app.window.tabs.open(EXAMPLES[name].open())
    return app.settle()


@pytest.mark.sample(6)
@pytest.mark.parametrize("name", EXAMPLES)
@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_example_is_whole_at_its_start_through_a_step_and_at_its_end(launch, language, name):
    app = launch(1280, 720)
    app.window.prefer(language=language)
    faults, clock = faults_of(opened(app, name), "start"), app.frame.learner.clock
    while app.frame.position < clock.after(1) and not app.scene.outcome:
        faults += faults_of(app.press("Right"), app.frame.phase)
    faults += faults_of(app.press("End"), "end")
    assert (app.window.width(), app.window.height()) == (1280, 720)
    assert not faults, "\n".join(faults)


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", ["iris-setosa", "wine-clusters", "animals", "iris-classes"])
def test_every_view_is_whole_both_small_and_enlarged(launch, name):
    app, faults = opened(launch(1280, 720), name), []
    app.press("End").press("Left")
    for key in app.bench.tab.views_for(app.session.experiment):
        for layout in {"central": "plane", "side": key}, {"central": key, "side": ""}:
            app.adjust(**layout)
            faults += faults_of(app, layout)
    assert not faults, "\n".join(faults)


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", ["xor-fails", "clusters", "xor-learned"])
def test_four_compared_runs_are_whole_in_a_short_window(launch, name):
    app, faults = opened(launch(1280, 660), name), []
    app.session.set({"epochs": 20})
    app.settle().press("End")
    app.click(app.button("Compare"))
    for rate in (0.2, 0.3):
        app.session.set({"learning_rate": rate})
        app.settle().window.comparison.pin()
    for view in ("plane", "network", "curves"):
        app.adjust(compared=view)
        faults += faults_of(app, view)
    assert len(app.bench.guest.runs.cards) == 4
    assert not faults, "\n".join(faults)


def test_the_inspection_sees_shapes_that_overlap_or_leave_their_plot(app):
    plot = app.plane.plot
    corner, middle = plot.corners[1], plot.corners.mean(axis=0)
    texts = {"first": middle, "second": middle, "outside": corner}
    plot.over.show_shapes([Text(at(place), text, "black") for text, place in texts.items()])
    found = " ".join(illegible(app.window))
    assert "'second' lies over 'first'" in found
    assert "'outside' is cut" in found


def test_the_inspection_sees_a_widget_that_is_too_narrow(app):
    narrow = QLabel("Unabridged", app.slots.centre)
    narrow.setGeometry(150, 200, 30, 20)
    narrow.show()
    assert any("'Unabridged' is cut" in fault for fault in illegible(app.window))

"""Until the worker answers, a view has the new experiment and the old experiment's frame."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from gui.plots.tools import Tool
from models.data import editing, pointing
from models.errors import InputError
from models.examples import EXAMPLES

VALUES = [0, 1, 7, True, False, [], [3, 2], ["product"]]


def edits(experiment):
    for key, setting in experiment.settings.declared().items():
        for value in getattr(setting, "options", VALUES):
            with suppress(InputError):
                yield experiment.edited({key: value})
    data = experiment.source
    tables = [editing.without(data, np.arange(kept, len(data))) for kept in (0, 1)]
    tables += [EXAMPLES[name].open().experiment.source for name in ("iris-map", "regression")]
    for table in tables:
        with suppress(InputError):
            yield experiment.edited({}, table)


@pytest.mark.sample(1)
@pytest.mark.parametrize(
    "example",
    ["or-learned", "two-signs", "ring-lifted", "wine-clusters", "photo", "lvq", "regression"],
)
def test_every_view_is_drawn_between_any_edit_and_its_frame(app, example):
    experiment = app.example(example).press("PgDown").session.experiment
    pending = list(edits(experiment))
    assert len(pending) > 30
    for key in app.bench.tab.views_for(experiment):
        app.adjust(central=key)
        view = app.slots.centre.view
        scene = view.scene
        assert view.key == key
        for edited in pending:
            view.present(replace(scene, experiment=edited))
        view.present(scene)


def test_the_dendrogram_goes_as_soon_as_the_clusters_are_off(app):
    view = app.example("wine-clusters").slots.view("clusters")
    assert app.drawn("cut", view.dendrogram)
    app.session.set({"clusters": 0})
    assert view.scene.stale
    assert not app.drawn("cut", view.dendrogram)
    app.press("Ctrl+Z")
    assert app.drawn("cut", view.dendrogram)


@pytest.mark.parametrize(
    ("example", "change"), [("three-nodes", {"columns": 5}), ("or-learned", {"bias": False})]
)
def test_weights_that_are_out_of_date_cannot_be_dragged(app, example, change):
    place = app.example(example).plane.grips()[0].place
    app.session.set(change)
    wanted = app.session.experiment
    assert app.plane.scene.stale
    if drag := app.plane.plot.grab_at(place):
        drag(place + 0.2)
    assert app.settle().session.experiment is wanted


def test_a_node_is_dragged_on_after_an_undo_has_changed_the_map(app):
    app.example("three-nodes").set("columns", 5)
    drag = app.plane.plot.grab_at(app.plane.grips()[4].place)
    app.press("Ctrl+Z")
    drag(np.array([0.5, 0.5]))
    assert app.settle().settings.initial_weights[4] == (0.5, 0.5)


def test_a_sample_that_is_undone_in_the_middle_of_its_drag_stays_away(app):
    app.example("or-learned").plane.tools.tool = Tool.ADD
    drag = app.plane.plot.grab_at(np.array([0.3, 0.4]))
    assert len(app.settle().data) == 5
    app.press("Ctrl+Z")
    drag(np.array([0.5, 0.5]))
    assert len(app.settle().data) == 4


def test_the_drag_of_an_undone_sample_does_not_pass_to_a_test_row(app):
    run = EXAMPLES["or-learned"].open().experiment
    app.open(run.edited({}, pointing.with_test_rows(run.source, np.array([[0.75, 0.25]]), None)))
    app.plane.tools.tool = Tool.ADD
    drag = app.plane.plot.grab_at(np.array([0.3, 0.4]))
    assert len(app.settle().data) == 5
    app.press("Ctrl+Z")
    drag(np.array([0.5, 0.5]))
    assert app.settle().session.experiment.source.test.x.tolist() == [[0.75, 0.25]]

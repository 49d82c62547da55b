"""Until the worker answers, a view has the new experiment and the old experiment's frame."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from models.data import editing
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

from dataclasses import replace

import numpy as np
import pytest

from gui.export.figure import Figure
from gui.open_tabs import TABS
from tests.helpers import experiment


@pytest.mark.parametrize(
    ("key", "table", "rows"),
    [("clusters", "", 42), ("results", "nodes", 5), ("results", "clusters", 2)],
)
def test_a_picture_shows_every_row_of_its_table(app, key, table, rows):
    x = np.random.RandomState(0).rand(30, 40)
    start = {"initial_weights": x.tolist(), "scaling": "none", "radius": 0}
    app.open(experiment("som", x, rows=5, columns=6, clusters=2, epochs=1, **start)).press("End")
    scene = app.session.scene
    with Figure(
        TABS["som"], key, replace(scene, view=replace(scene.view, results=table))
    ) as figure:
        grid = figure.view.grid
        bottom = grid.rowViewportPosition(rows - 1) + grid.rowHeight(rows - 1)
        assert grid.content.rows == rows
        assert 0 <= grid.viewport().height() - bottom < 10
        assert not grid.verticalScrollBar().isVisible()

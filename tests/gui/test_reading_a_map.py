import csv
import threading
from collections import Counter

import numpy as np
import pytest

from gui.plots.shapes import Text
from gui.som import grouping
from models.export.tables import weights_table
from models.run.clock import Position
from tests.gui.driver import cells, plain, wait_until
from tests.helpers import experiment
from tests.models.test_clusters import by_scipy

RANDOM = np.random.RandomState(3)
X = RANDOM.normal([1000, 0.996], [200, 0.002], (40, 2))
Y = np.where(X[:, 0] > 1000, "big", "small")
LINE = {"rows": 1, "columns": 3, "order": "fixed", "epochs": 2}


def small_map(**settings):
    defaults = {"rows": 4, "columns": 5, "epochs": 6, "radius_decay": 0.7, "scaling": "standard"}
    return experiment("som", X, Y, **defaults | settings)


def texts(app, tag, view):
    return [shape.text for shape in app.drawn(tag, view) if isinstance(shape, Text)]


def value(text):
    return float(text.strip("≈≤≥").replace("−", "-"))


def raw_weights(app):
    return app.frame.state.weights * X.std(axis=0) + X.mean(axis=0)


def test_clusters_are_chosen_on_the_map_and_drawn_on_every_face_and_the_plane(app):
    lattice = app.open(small_map(hold_out=0.2)).press("End").view("map", central=True)
    assert not app.drawn("borders", lattice)
    app.pick(lattice.counts, "3 clusters")
    expected = np.array(by_scipy(app.frame.state.weights, 3))
    grid = expected.reshape(4, 5)
    parted = np.count_nonzero(np.diff(grid, axis=0)) + np.count_nonzero(np.diff(grid, axis=1))
    for index in range(lattice.styles.count()):
        app.pick(lattice.styles, lattice.styles.itemText(index)).window.repaint()
        assert {len(shape.points) for shape in app.drawn("borders", lattice)} == {2 * parted}
    app.adjust(central="plane")
    for k, part in enumerate(app.settle().drawn("samples")[0].parts):
        members = expected[app.frame.metrics.winners] == k
        assert part.points.tolist() == app.frame.learner.x[members].tolist()
    assert "cluster 3" in app.legend
    assert "cluster" not in app.press("Ctrl+Z").legend


def test_the_table_has_each_clusters_size_profile_and_classes(app):
    table = app.open(small_map(clusters=2)).press("End").view("clusters", central=True)
    of_nodes = np.array(by_scipy(app.frame.state.weights, 2))
    second = of_nodes[app.frame.metrics.winners] == 1
    column = [value(row[1]) for row in cells(table.grid)]
    classes = [np.sum(Y[second] == name) for name in dict.fromkeys(Y)]
    expected = [of_nodes.sum(), second.sum(), *X[second].mean(axis=0), *classes]
    assert column == [round(each, 2) for each in expected]  # The means share two places.
    app.drag(app.drawn("bar", table)[3].points.mean(axis=0), on=table.canvas)
    assert table.grid.content.columns[-2:] == ["cluster 4", "all"]


def test_the_window_does_not_wait_for_the_clusters(app, monkeypatch):
    release, tree = threading.Event(), grouping.tree_of
    monkeypatch.setattr(grouping, "tree_of", lambda *given: release.wait(20) and tree(*given))
    app.open(small_map()).session.set({"clusters": 2})
    try:
        wait_until(lambda: "Finding the clusters" in app.legend)
    finally:
        release.set()
    assert "cluster 2" in app.settle().legend


def test_nodes_are_labelled_and_test_rows_counted(app):
    lattice = app.open(small_map(hold_out=0.25)).press("End").view("map", central=True)
    app.pick(lattice.styles, "Commonest class")
    winners, data = app.frame.metrics.winners, app.data
    votes = [Counter(sorted(data.y[winners == j])) for j in np.unique(winners)]
    assert texts(app, "label", lattice) == [data.classes[v.most_common(1)[0][0]] for v in votes]
    app.pick(lattice.styles, "Test rows")
    x = (data.test.x - data.x.mean(axis=0)) / data.x.std(axis=0)
    landed = np.linalg.norm(x[:, None] - app.frame.state.weights, axis=2).argmin(axis=1)
    nodes, counts = np.unique(landed, return_counts=True)
    assert texts(app, "count", lattice) == list(map(str, counts))
    assert (app.points("count", lattice) == app.points("tiles", lattice)[nodes]).all()


def test_planes_tooltip_table_and_csv_are_in_the_datas_own_units(app):
    lattice = app.open(small_map()).press("End").view("map", central=True)
    app.pick(lattice.styles, "Component planes")
    raw = raw_weights(app)
    for tag, ends in (("low", raw.min(axis=0)), ("high", raw.max(axis=0))):
        shown = np.array([value(text) for text in texts(app, tag, lattice)])
        assert (np.abs(shown - ends) < 0.02 * np.ptp(raw, axis=0)).all()
    app.pick(lattice.features, "x₂")
    assert texts(app, "title", lattice) == ["x₂"]
    app.hover(app.points("tiles", lattice)[6], on=lattice.canvas)
    assert plain(lattice.toolTip()).startswith(f"node 7 x₁ ≈{raw[6, 0]:.0f} x₂ ≈{raw[6, 1]:.4f}")
    table = cells(app.view("weights").grid)
    assert [value(text) for text in table[0]] == pytest.approx(raw[:, 0], abs=0.51)
    rows = list(csv.reader(weights_table(small_map(), 240).decode("utf-8-sig").splitlines()))
    assert rows[0] == ["", "x1, scaled", "x2, scaled", "x1", "x2"]
    assert np.array(rows)[1:, 3:].astype(float) == pytest.approx(raw)


def test_one_outlier_does_not_flatten_a_plane(app):
    weights = [[v] for v in [*range(39), 1000]]
    lattice = app.open(experiment("som", weights, rows=5, columns=8, initial_weights=weights)).view(
        "map"
    )
    app.pick(lattice.styles, "Component planes")
    assert len(np.unique(app.drawn("tiles", lattice)[0].rgba, axis=0)) == 40
    assert texts(app, "high", lattice)[0].startswith("≥5")


def test_the_views_follow_the_dot_product(app):
    start = [[2, 0], [0.7, 0.6], [0, 0.9]]
    app.open(experiment("som", [[0.8, 0.6], [0, 1]], match="dot", initial_weights=start, **LINE))
    cells_drawn = app.layer("Voronoi cells").drawn("cell")
    assert sum(len(cell.points) > 0 for cell in cells_drawn) >= 2
    for node, cell in enumerate(cells_drawn):
        products = cell.points @ np.transpose(start)
        assert products[:, node] == pytest.approx(products.max(axis=1))
    grid = app.press("Right", "Right").view("weights").grid
    assert (grid.content.row_name(2), cells(grid)[2]) == ("S", ["1.60", "0.92", "0.54"])
    assert texts(app, "now", app.view("flow")) == ["The largest dot product wins"]


def test_the_views_use_the_notation_and_show_a_tiny_change(app):
    start = [[0.123456789], [5]]
    run = experiment(
        "som", [[1]], initial_weights=start, learning_rate=1e-5, **LINE | {"columns": 2}
    )
    app.open(run.edited({"notation": {"rate": "η", "input": "p"}})).session.seek(Position(1, 4))
    assert "input p" in app.settle().legend
    grid = app.view("weights", central=True).grid
    assert (grid.content.row_name(0), grid.content.cell(0, 0).tip) == ("p₁", "≈0.123 + 8.8×10⁻⁶")
    assert cells(grid)[0][0].endswith(" + 8.8×10⁻⁶")
    assert "≈0.123 + 8.8×10⁻⁶" in texts(app, "weight", app.view("network"))
    assert "Lower η; stop after the last epoch" in texts(app, "", app.view("flow"))
    assert "η = 0.00001" in app.press("Home").status


@pytest.mark.parametrize(
    ("sick", "words", "cure"),
    [
        (
            {"schedule": "inverse", "decay_each": "step", "half_life": 0.2, "radius": 0},
            "α died before the map settled.",
            {"half_life": 300},
        ),
        (
            {"schedule": "inverse", "half_life": 100},
            "still too wide",
            {"half_life": 3},
        ),
        (
            {"neighbourhood": "listed", "pulls": [1, 0.02], "epochs": 20},
            "does not pull far enough",
            {"pulls": [1, 0.6, 0.3, 0.1]},
        ),
        ({"match": "dot", "radius": 0}, "favours long weights", {"match": "distance"}),
    ],
)
def test_advice_names_a_setting_that_is_shown_and_helps(app, sick, words, cure):
    x = np.random.RandomState(0).random_sample((80, 2))
    app.open(experiment("som", x, **{"rows": 4, "columns": 4, "epochs": 8} | sick)).press("End")
    assert words in app.status
    tried = app.slots.cure.trial.tried[0]
    assert tried.keys() == cure.keys()
    assert all(app.settings.declared()[key].applies(app.settings) for key in tried)
    app.session.set(cure)
    assert words not in app.press("End").status


def test_k_means_is_called_by_its_name(app):
    app.open(small_map(rule="batch", radius=0, rows=1, columns=3, initial_weights="samples"))
    assert "k-means, with k = 3" in app.status
    assert "k-means" in app.press("End").status
    app.session.set({"radius": 1})
    assert "k-means" not in app.settle().status


def test_a_small_map_is_numbered_and_its_winner_shows_on_the_input(app):
    start = [[i, j] for i in range(5) for j in range(5)]
    run = experiment("som", start, rows=5, columns=5, order="fixed", initial_weights=start)
    app.open(run).press("Right", "Right")
    numbers = {int(s.text) - 1: s.points[0].tolist() for s in app.drawn("number")}
    assert numbers == dict(enumerate(start))
    tags = [shape.tag for shape in app.plane.plot.over.shapes]
    assert tags.index("input") < tags.index("winner") < tags.index("number")
    assert app.drawn("input")[0].size > 2 * app.drawn("winner")[0].size

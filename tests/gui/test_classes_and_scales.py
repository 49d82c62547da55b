"""The order of classes, the colours of what is no class, and the numbers on scales."""

import numpy as np
import pytest
from PySide6.QtGui import QColor

from gui.plots.colour_scale import ColourScale
from gui.widgets.theme import DARK, LIGHT
from models.data.dataset import Dataset
from tests.gui.driver import cells, plain
from tests.helpers import experiment

POINTS = np.random.RandomState(0).normal(size=(24, 2))
# How linear red, green and blue look without one kind of cone (Machado, Oliveira and Fernandes).
EYES = [
    np.eye(3),
    [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
]
TO_XYZ = np.array([[0.434, 0.376, 0.19], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]])


@pytest.mark.parametrize(
    "ordered",
    [
        ["-10", "-2", "-0.5", "0.25", "0.3", "3", "10", "1e+16"],
        ["class 1", "Class 2", "class 10"],
        ["2", "4", "10", "more", "nan"],
        ["1등급", "2등급", "10등급"],
        ["A", "b", "C"],
    ],
)
def test_classes_are_listed_in_natural_order_and_keep_their_places(ordered):
    labels = ordered[1::2] + ordered[::2]
    data = Dataset.of(POINTS[: len(labels)], labels)
    assert (data.listed_classes(), list(data.classes)) == (ordered, labels)


@pytest.mark.parametrize("model", ["mlp", "som"])
def test_a_confusion_matrix_is_in_natural_order(app, model):
    labels = [5, 5, 6, 10, 10, 10, 4, 3] * 3
    app.open(experiment(model, POINTS, labels, epochs=2)).press("End").adjust(results="training")
    grid = app.settle().slots.upper.view.grid
    assert grid.content.columns[:5] == ["3", "4", "5", "6", "10"]
    totals = {grid.content.row_name(i): sum(map(int, row)) for i, row in enumerate(cells(grid))}
    assert list(totals.items()) == [("3", 3), ("4", 3), ("5", 6), ("6", 3), ("10", 9)]


@pytest.mark.parametrize(("model", "chosen"), [("mlp", {}), ("perceptron", {"multiclass": True})])
def test_the_axis_of_the_class_bands_has_no_numbers(app, model, chosen):
    app.open(experiment(model, POINTS.reshape(12, 4), [5, 6, 7] * 4, epochs=2, **chosen))
    across, up = (app.plane.plot.getAxis(side) for side in ("bottom", "left"))
    assert app.drawn("band")
    assert not across.tickValues(0, 3, 400)
    assert up.tickValues(0, 3, 400)


def test_a_3d_axis_ends_at_the_samples_own_values(app):
    x = [[0, 2007, 0.1], [0.7, 2009, 0.1], [0.1, 2008, 0.1], [0.3, 2008, 0.1]]
    for scaling in ("none", "standard"):
        space = app.open(experiment("som", x, scaling=scaling)).view("space", central=True)
        shown = [shape.text for shape in space.canvas.shapes if getattr(shape, "size", 0) == 10]
        assert shown == ["0", "0.7", "2007", "2009", "0.1"]


@pytest.mark.parametrize(
    ("low", "high", "ends"),
    [(0, 1234, ["1234", "0"]), (0, 0, ["0", "0"]), (0.9901, 0.9903, ["0.9903", "0.9901"])],
)
def test_a_colour_bar_states_the_ends_of_its_range(low, high, ends):
    assert [shape.text for shape in ColourScale.between(low, high).bar(0, 0, 9)[1:]] == ends


def test_clusters_and_nodes_never_wear_the_colour_of_a_class(app):
    def worn(shapes):
        parts = [part for shape in shapes for part in getattr(shape, "parts", [shape])]
        colours = [c for part in parts for c in vars(part).values() if isinstance(c, QColor | str)]
        tiles = [QColor(*rgb) for p in parts if p.tag == "tiles" for rgb in p.rgba[:, :3].tolist()]
        return {QColor(colour).name() for colour in colours + tiles}

    app.open(experiment("som", POINTS, ["a", "b"] * 12, rows=3, columns=3, epochs=2, clusters=3))
    app.press("End").layer("Voronoi cells")
    shapes = [shape for tag in ("samples", "cluster", "cell") for shape in app.drawn(tag)]
    assert "cluster 3" in app.legend
    shapes += app.layer("Samples coloured by their winner").drawn("samples")
    lattice = app.view("map", central=True)
    for face in ("Nodes' weights", "Clusters"):
        app.pick(lattice.styles, face)
        shapes += lattice.canvas.shapes
    assert "cluster 3" in plain(lattice.caption.text())
    fills = {QColor(app.view("clusters").grid.content.cell(0, k).fill).name() for k in range(3)}
    assert not (worn(shapes) | fills) & set(LIGHT.classes)
    assert not any(colour in lattice.caption.text() for colour in LIGHT.classes)


@pytest.mark.parametrize("theme", [LIGHT, DARK])
@pytest.mark.parametrize("eye", EYES)
def test_every_eye_tells_the_groups_apart_and_from_the_classes(theme, eye):
    def lab(colours):
        linear = np.array([QColor(colour).getRgbF()[:3] for colour in colours]) ** 2.2
        x, y, z = np.cbrt(TO_XYZ @ (eye @ linear.T).clip(0.003, 1))
        return np.column_stack([116 * y, 500 * (x - y), 200 * (y - z)])

    apart = np.linalg.norm(lab(theme.groups)[:, None] - lab(theme.groups + theme.classes), axis=2)
    np.fill_diagonal(apart, np.inf)
    assert apart.min() > 8  # About 2 can just be seen.
    assert apart[:3, [0, 1, 2, 10, 11, 12]].min() > 20

import numpy as np
import pytest

from gui.som.map_styles import STYLES
from models.run.clock import START, Position
from tests.gui.driver import cells, plain
from tests.helpers import experiment


def test_the_lessons_tables_number_for_number(app):
    table = app.example("som-lesson").slots.centre.view

    def weights():
        return [[cell.split(" → ")[-1] for cell in row] for row in cells(table.grid)[:4]]

    assert weights() == [["0.5", "0.1"], ["0.3", "0.7"], ["0.6", "0.8"], ["0.2", "0.2"]]
    app.press("Right")
    assert "D1 = (0.5 − 1)² + (0.3 − 0)² + (0.6 − 0)² + (0.2 − 1)² = 1.34" in app.board
    assert not any("Winner" in line for line in app.board)
    assert "Winner: node 1" in app.press("Right").board
    assert "w21 = 0.3 + 0.6 × (0 − 0.3) = 0.12" in app.press("Right").board
    assert cells(table.grid)[1] == ["0.30 → 0.12", "0.70"]
    app.press(*["Right"] * 10)
    assert weights() == [
        ["0.8000", "0.0064"],
        ["0.1200", "0.2848"],
        ["0.2400", "0.7472"],
        ["0.6800", "0.3488"],
    ]
    assert "α = 0.6 × 0.4 = 0.24" in app.board
    app.press("End")
    assert app.frame.position == (40_000, 5)
    assert app.status.startswith("The weights last changed in epoch 4")
    assert [row[0] for row in cells(table.samples)] == ["1", "2", "2", "2"]


def test_the_plane_shows_the_step_and_each_trail_from_its_start(app):
    start = app.example("clusters").press().frame.state.weights
    app.session.seek(Position(700, 1))
    k, nodes = app.settle().frame.sample, app.frame.state.weights
    assert app.points("input").tolist() == [app.data.x[k].tolist()]
    assert not app.drawn("winner")
    nearest = ((nodes - app.data.x[k]) ** 2).sum(axis=1).argmin()
    assert app.press("Right").points("winner").tolist() == [nodes[nearest].tolist()]
    pulls = app.press("Right").drawn("pull")[0].parts
    assert nodes[nearest].tolist() in pulls[-1].points.tolist()
    assert sum(len(shape.points) > 0 for shape in pulls) > 3
    assert len(app.points("mesh")) == 2 * 40
    trails = app.points("trails").reshape(-1, 25, 2, 2)
    opacities = [shape.colour.alpha() for shape in app.drawn("trails")]
    assert opacities == sorted(set(opacities))
    assert "mean path, fainter when older" in app.legend
    assert (trails[0, :, 0] == start).all()
    assert (trails[-1, :, 1] == nodes).all()
    assert (trails[1:, :, 0] == trails[:-1, :, 1]).all()


def test_layers_switch(app):
    app.example("three-nodes").press("End")
    winners = app.frame.metrics.winners
    assert app.drawn("samples")[0].parts[1].points.tolist() == app.data.x[winners == 1].tolist()
    assert not app.layer("Trajectories of all nodes").drawn("trails")
    spokes = app.layer("Spokes to the winner").points("spokes")
    assert (spokes[1::2] == app.frame.state.weights[winners]).all()
    for node, cell in enumerate(app.layer("Voronoi cells").drawn("cell")):
        d = np.linalg.norm(cell.points[:, None] - app.frame.state.weights, axis=2)
        assert d[:, node] == pytest.approx(d.min(axis=1))


def test_choosing_a_node_marks_it_everywhere_and_lists_its_samples(app):
    lattice = app.example("clusters").press("End").slots.view("map")
    place = app.points("tiles", lattice)[4]
    app.drag(place, on=lattice.canvas)
    won = np.flatnonzero(app.frame.metrics.winners == 4)
    assert f"Node 5 wins {len(won)} samples ({len(won)} of class 2)" in plain(
        lattice.caption.text()
    )
    assert app.points("focus", lattice).tolist() == [place.tolist()]
    assert app.points("focus").tolist() == [app.frame.state.weights[4].tolist()]
    assert app.points("members").tolist() == app.data.x[won].tolist()
    assert app.points("trail")[0].tolist() == app.frame.trail[0][4].tolist()
    chart = app.view("curves").charts[1]
    assert app.points("now", chart)[:, 1].tolist() == app.frame.state.weights[4].tolist()


def test_a_typed_input_finds_its_node(app):
    app.example("three-nodes").click(app.button("Try")).type(app.plane.tools.entry, "0.9 0.3")
    assert "Winner: node 2" in app.board
    assert app.points("winner").tolist() == [[0.6, 0.45]]


def test_dragging_a_node_sets_its_start(app):
    app.example("three-nodes").drag((0.4, 0.5), (0.3, 0.6), (0.2, 0.7))
    assert app.frame.position == START
    assert np.ravel(app.weights) == pytest.approx([0.2, 0.7, 0.6, 0.45, 0.52, 0.55], abs=0.01)
    assert app.press("Ctrl+Z").weights[0] == [0.4, 0.5]


@pytest.mark.sample(1)
@pytest.mark.parametrize("name", ["iris-map", "colours", "digits", "animals", "tour"])
def test_every_face_of_the_map_is_drawn_with_its_explanation(app, name):
    lattice = app.example(name).press("End").view("map", central=True)
    for index in range(lattice.styles.count()):
        app.pick(lattice.styles, lattice.styles.itemText(index)).window.repaint()
        assert len(app.points("tiles", lattice)) >= app.settings.nodes
        assert plain(lattice.caption.text())


def test_colours_are_their_own_weights(app):
    (tiles,) = app.example("colours").drawn("tiles", app.slots.view("map"))
    assert tiles.rgba[:, :3] == pytest.approx(255 * app.frame.state.weights, abs=1)


@pytest.mark.parametrize("face", ["u-matrix", "u-matrix-between", "planes"])
def test_a_flat_map_has_one_colour(app, face):
    app.open(experiment("som", [[0.1, 0.7]] * 3, rows=3, columns=3, rule="batch")).press("End")
    lattice = app.slots.view("map")
    app.pick(lattice.styles, STYLES[face][0])
    assert len(np.unique(app.drawn("tiles", lattice)[0].rgba, axis=0)) == 1


def test_the_status_names_the_twist_and_the_setting(app):
    assert app.example("twisted").press("End").status.startswith("The map is twisted.")
    assert app.cure.startswith("Radius 5")
    assert app.cure.endswith(": the map is in order")
    assert app.example("untwisted").press("End").status.startswith("Finished.")


def test_the_tour_has_its_length(app):
    tour = app.example("tour").press("End").points("tour")
    assert sorted(tour.tolist()) == sorted(app.data.x.tolist())
    length = np.linalg.norm(tour - np.roll(tour, 1, axis=0), axis=1).sum()
    assert f"tour length ≈ {length:.0f}" in app.legend


def test_the_layers_menu_ticks_what_is_drawn(app):
    menu = app.example("three-nodes").layer("Voronoi cells").layer("Mesh").button("Layers").menu()
    app.adjust(layers={"mesh": False, "spokes": True})
    menu.aboutToShow.emit()
    ticked = {action.text() for action in menu.actions() if action.isChecked()}
    assert {"Mesh", "Voronoi cells", "Spokes to the winner"} & ticked == {"Spokes to the winner"}

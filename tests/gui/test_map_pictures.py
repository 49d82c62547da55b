"""The map's territories, destinations, trajectories and hill are tied to the run."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from gui.widgets.motion import Motion
from models.run.clock import Position
from models.run.timeline import Timeline
from models.som.territories import cells, destinations
from models.working.focus import Focus
from tests import reference
from tests.exercises.som import maps
from tests.gui.driver import plain
from tests.helpers import cases, experiment

X = np.random.RandomState(3).uniform(-1, 1, (40, 4))
BOTH = {"cells": True, "destinations": True}
LATTICES = [
    {},
    {"lattice": "hexagonal", "wrap": True},
    {"neighbourhood": "square", "wrap": True},
    {"rows": 1, "columns": 7, "neighbourhood": "listed", "pulls": [0.9, 0.4]},
]


def small_map(features=2, **changes):
    usual = {"rows": 4, "columns": 3, "radius": 1.5, "radius_decay": 0.8, "epochs": 6}
    return experiment("som", X[:, :features], **usual | changes)


def pull(s, winner, node, epoch):
    sigma = s.radius * s.radius_decay ** (epoch - 1)
    if s.neighbourhood != "gaussian" or not sigma:
        return float(reference.pull(s, winner, node, sigma))
    hexagonal = s.lattice == "hexagonal"
    (r, c), (q, d) = divmod(winner, s.columns), divmod(node, s.columns)
    across, down = abs(c - d + hexagonal * (r % 2 - q % 2) / 2), abs(r - q)
    if s.wrap:
        across, down = min(across, s.columns - across), min(down, s.rows - down)
    return math.exp(-(across**2 + down**2 * (0.75 if hexagonal else 1)) / (2 * sigma**2))


def winner(s, weights, x):
    return int(np.argmin([-w @ x if s.match == "dot" else (w - x) @ (w - x) for w in weights]))


def holds(polygon, point):
    (a, b), (c, d) = (np.roll(polygon, -1, axis=0) - polygon).T, (point - polygon).T
    has_room = np.ptp(polygon, axis=0).min() > 1e-9  # A cell may be one point, but for rounding.
    return bool(has_room and (a * d - b * c >= -1e-9).all())


def history(run):
    """Return the weights at the start and after each step."""
    learner = run.learner()
    states = [learner.start()]
    for step in range(run.clock.last_step):
        states.append(learner.learn(states[-1], step + 1))
    return np.array([state.weights for state in states])


def go(app, step, phase=4):
    app.session.seek(Position(step, phase))
    return app.settle()


@cases(80)
@given(maps())
def test_a_destination_is_the_mean_weighted_by_h(run):
    run = run.edited({"schedule": "geometric", "decay_each": "epoch", "epochs": 3})
    frame, s = Timeline(run).seek(run.clock.after_epochs(1)), run.settings
    for node, found in enumerate(destinations(frame)):
        winners = frame.metrics.winners.tolist()
        h = [pull(s, c, node, 2) for c in winners]
        if s.lvq:
            own = (s.node_classes or run.data.classes * s.nodes)[node]
            signs = [1 if run.data.classes[y] == own else -1 for y in run.data.y]
            h = [sign * (c == node) for c, sign in zip(winners, signs, strict=True)]
        total = sum(each * x for each, x in zip(h, run.data.x, strict=True))
        if s.normalise and any(h):
            if np.linalg.norm(total) > 1e-9:
                assert found == pytest.approx(total / np.linalg.norm(total))
        elif sum(h) > 0:
            assert found == pytest.approx(total / sum(h))
        else:
            assert np.isnan(found).all()


@pytest.mark.parametrize(
    "changes", [*LATTICES[1::2], {"match": "dot", "normalise": True}, {"features": 4}]
)
def test_a_batch_step_puts_each_node_into_its_ring(app, changes):
    app.open(small_map(rule="batch", **changes)).adjust(central="plane", layers=BOTH)
    for step in (1, 2, 3):
        rings, starts = app.settle().points("destinations"), app.points("ways")[::2].tolist()
        ringed = [node in starts for node in app.points("nodes").tolist()]
        assert len(rings) > 2
        assert go(app, step).points("nodes")[ringed] == pytest.approx(rings)


@pytest.mark.parametrize(
    ("features", "match"), [(1, "dot"), (2, "dot"), (2, "distance"), (4, "distance")]
)
def test_every_sample_lies_in_its_winners_territory(app, features, match):
    app.open(small_map(features, match=match)).adjust(central="plane", layers=BOTH, pca=True)
    territories, weights = go(app, 50).drawn("cell"), app.frame.state.weights
    for x, place in zip(app.data.x, app.plane.places, strict=True):
        inside = [j for j, cell in enumerate(territories) if holds(cell.points, place)]
        assert winner(app.settings, weights, x) in inside
        assert len(inside) == 1 or features > 2


def test_the_cells_share_out_the_box_even_among_twins_and_ties():
    box, random = np.array([(-1.0, -1), (4, -1), (4, 4), (-1, 4)]), np.random.RandomState(0)
    for count in range(1, 40):
        for match in ("distance", "dot"):
            x, y = cells(random.randint(0, 4, (count, 2)) * 1.0, match, box).T
            areas = (x * np.roll(y, -1, axis=0) - y * np.roll(x, -1, axis=0)).sum(axis=0) / 2
            assert np.nansum(areas) == pytest.approx(25)


def test_the_territories_show_their_pull_on_a_chosen_node_but_not_in_a_quiz(app):
    app.open(small_map()).adjust(layers=BOTH, chosen=Focus("node", 4))
    shades = [cell.fill.alphaF() / 0.4 for cell in go(app, 40).drawn("cell")]
    assert shades == pytest.approx([pull(app.settings, c, 4, 2) for c in range(12)], abs=1e-3)
    assert "the mean of the samples that pull it, weighted by h." in app.legend
    assert "more purple: pulls node 5 harder" in app.legend
    app.session.set({"radius": 0})
    assert "the mean of the samples that it wins." in app.settle().legend
    app.session.set_quiz(True)
    assert not app.settle().drawn("destinations") + app.drawn("cell")


def test_a_node_that_is_pushed_more_than_pulled_has_no_ring(app):
    start = {"rows": 1, "columns": 2, "initial_weights": [[0, 0], [9, 0]], "lvq": True}
    x = [[1, 0], [2, 0], [0, 1], [8, 0], [9, 1]]
    app.open(experiment("som", x, list("aabab"), **start)).adjust(layers=BOTH)
    assert app.settle().points("destinations").tolist() == [[3, -1]]
    assert "pushes cancel. A node without a ring has no such place." in app.legend


@pytest.mark.parametrize("rule", ["online", "batch"])
def test_a_trajectory_tells_when_the_node_was_there(app, rule):
    run = small_map(rows=1, columns=3, rule=rule, learning_rate=0.08, radius=1)
    per_epoch, told = app.open(run).press("End").frame.learner.clock.per_epoch, set()
    paths = history(run)
    for place in app.points("trails")[:: 47 if rule == "online" else 1]:
        for label in app.hover(place).drawn("when"):
            node, *when = map(int, re.findall(r"\d+", label.text))
            step = when[0] * per_epoch if when else 0
            step += when[1] - per_epoch if "after input" in label.text else 0
            assert label.points[0] == pytest.approx(paths[step, node - 1])
            assert app.scene.pointed == Focus("node", node - 1)
            told.add(label.text)
    assert len(told) > 3
    assert not app.press("Home").drawn("when")


def test_arrowheads_point_onwards_and_name_their_epoch(app):
    paths = history(app.example("k-means").press("End").frame.experiment)
    heads, labels = app.drawn("arrowhead"), app.drawn("epoch")
    assert len(heads) == len(labels) > 4
    for head, label in zip(heads, labels, strict=True):
        before, after = paths[int(label.text) - 1 :][:2]
        node = after.tolist().index(label.points[0].tolist())
        assert (head.points[0] - head.points[1:].mean(axis=0)) @ (after - before)[node] > 0


def test_a_mean_path_tells_the_epochs_that_it_averages(app):
    run = small_map(rows=5, columns=5, epochs=12)
    app.open(run).adjust(layers={"trail": False})
    paths, told = history(run), 0
    for place in app.press("End").points("trails")[::61]:
        for label in app.hover(place).drawn("when"):
            if "mean" in label.text:
                node, *epochs = map(int, re.findall(r"\d+", label.text))
                part = paths[(epochs[0] - 1) * 40 : epochs[-1] * 40 + 1, node - 1]
                assert (part.min(axis=0) <= label.points).all()
                assert (label.points <= part.max(axis=0)).all()
                told += 1
    assert told > 3


def on_lattice(view, tag):
    return np.concatenate([shape.points for shape in view.canvas.shapes if shape.tag == tag])


@pytest.mark.parametrize("changes", LATTICES)
def test_the_hill_is_as_high_as_h_around_the_winner(app, changes):
    view, s = app.open(small_map(**changes)).view("order", central=True), app.settings
    for step, epoch in ((7, 1), (170, 5)):
        go(app, step, 1)
        floor, won = (
            on_lattice(view, "nodes"),
            winner(s, app.frame.state.weights, X[app.frame.sample, :2]),
        )
        go(app, step, 3)
        across, heights = (floor - on_lattice(view, "nodes")).T
        h = np.array([pull(s, won, node, epoch) for node in range(s.nodes)])
        assert not across.any()
        assert heights[won] > 10
        assert heights / heights[won] == pytest.approx(h / h[won])
        assert view.canvas.shapes[-1].text.startswith(f"Height: h as node {won + 1} wins")
    later = app.frame
    halfway = Motion(go(app, 170, 1).frame, later, 0.5)
    view.scene = replace(app.scene, frame=later, motion=halfway)
    view.draw()
    assert (floor - on_lattice(view, "nodes"))[:, 1] == pytest.approx(heights / 2)


def test_a_row_or_column_that_is_pointed_at_lights_its_chain_and_a_click_keeps_it(app):
    view = app.open(small_map(wrap=True)).view("order", central=True)
    go(app, 50, 1)
    places, weights = on_lattice(view, "nodes"), app.frame.state.weights

    def lit(plane):
        nodes = [weights.tolist().index(end) for end in app.points("chain", plane).tolist()]
        return sorted(zip(nodes[::2], nodes[1::2], strict=True))

    app.hover(places[[3, 4]].mean(axis=0), on=view.canvas)
    assert lit(view) == [(3, 4), (3, 5), (4, 5)]
    assert "row 2" in plain(view.legend.text())
    app.drag(places[[5, 8]].mean(axis=0), on=view.canvas).hover((1, 1), on=view.canvas)
    assert lit(view) == [(2, 5), (2, 11), (5, 8), (8, 11)]
    app.adjust(central="plane")
    assert lit(app.settle().plane) == lit(view)


def test_a_click_holds_the_hill_on_a_node_and_pointing_does_not_move_it(app):
    view = app.open(small_map()).view("order", central=True)
    places = on_lattice(view, "nodes")
    app.hover(places[9], on=view.canvas)
    assert (on_lattice(view, "nodes") == places).all()
    assert (app.points("focus", view) == app.frame.state.weights[9]).all()
    app.drag(places[9], on=view.canvas)
    assert view.canvas.shapes[-1].text.replace("\xa0", " ") == "Height: h if node 10 won, σ = 1.5"
    assert "Nodes on the hill move together" in plain(view.legend.text())
    app.session.set({"radius": 0})
    app.settle()
    assert "Only the winner moves" in plain(view.legend.text())
    assert not view.suits(small_map(rows=1, columns=1))
    assert not view.suits(experiment("som", X[:2], ["a", "b"], lvq=True))

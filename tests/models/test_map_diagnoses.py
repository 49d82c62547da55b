"""Each thing that is said of a map has a run that calls for it, and a near one that does not."""

from dataclasses import replace

import numpy as np
import pytest

from models.language import set_language
from models.registry import diagnoses_of
from models.run.clock import END
from models.run.cures import advice
from models.run.learner import State
from models.run.timeline import Timeline
from models.som.diagnosis import Kind, find_fault
from tests.helpers import experiment

CLOUD = np.random.RandomState(0).random_sample((40, 2))
IN_TURN = {"rows": 1, "order": "fixed", "radius": 0, "decay": 1, "epochs": 3}


def run(x, start, y=None, **settings):
    """A row of nodes that start where they are told to, on one feature unless there are more."""
    x, start = (np.reshape(each, (len(each), -1)) for each in (x, start))
    own = {"columns": len(start), "initial_weights": start.tolist()}
    return experiment("som", x, y, **IN_TURN | own | settings)


def cloud(**settings):
    usual = {"rows": 4, "columns": 4, "epochs": 12, "decay": 0.85, "radius_decay": 0.85}
    return experiment("som", CLOUD, **usual | settings)


def diagnosed(made, step=None, advising=True):
    timeline = Timeline(made)
    timeline.seek(END)
    frame = timeline.seek(END if step is None else made.clock.after(step))
    return diagnoses_of(frame, timeline.summary(), advising)


def text(found):
    return " ".join(" ".join(each.sentence() for each in found).split())


def said(made, step=None, advising=True):
    return text(diagnosed(made, step, advising))


def kinds(found):
    return [each.kind for each in found]


def placed(nodes, x=None, y=None, ended=True, **settings):
    """The faults of a run whose nodes end just here. By default each has a sample of its own."""
    nodes = np.reshape(nodes, (len(nodes), -1)).astype(float)
    x = nodes if x is None else np.reshape(x, (len(x), -1))
    usual = {"rows": 1, "columns": len(nodes), "epochs": 6, "decay": 1, "radius": 0.3}
    timeline = Timeline(experiment("som", x, y, **usual | {"radius_decay": 1} | settings))
    frame = timeline.seek(END)
    state = State(weights=nodes, step=frame.state.step)
    return find_fault(replace(frame, state=state, metrics=frame.learner.evaluate(state)), ended)


# How a healthy run stands

PAIR = {"x": [0, 10], "start": [2, 6]}


@pytest.mark.parametrize(
    ("settings", "step", "wanted"),
    [
        ({}, 0, "Ready to start. α = 0.5. Quantization error = 3."),
        ({}, 1, "The nodes compete. α = 0.5. Quantization error = 2.5."),
        ({"decay": 0.5}, 3, "The nodes compete. α = 0.25. Quantization error = 1.375."),
        ({}, None, "Finished. Quantization error = 0.375."),
        (
            {"neighbourhood": "listed", "pulls": [1, 0.5]},
            1,
            "Each winner pulls its neighbours along. α = 0.5. Quantization error = 3.25.",
        ),
        (
            {"neighbourhood": "listed", "pulls": [1, 0]},
            1,
            "The nodes compete. α = 0.5. Quantization error = 2.5.",
        ),
        (
            {"neighbourhood": "bubble", "radius": 1.1},
            1,
            "Spreading out. α = 0.5. σ = 1.1. Quantization error = 4.",
        ),
        (
            {"neighbourhood": "bubble", "radius": 1},
            1,
            "Settling. α = 0.5. σ = 1. Quantization error = 4.",
        ),
        (
            {"rule": "batch"},
            0,
            "Ready to start. This is k-means, with k = 2. Quantization error = 3.",
        ),
        ({"rule": "batch", "radius": 0.5}, 0, "Ready to start. σ = 0.5. Quantization error = 3."),
        ({"rule": "batch", "normalise": True}, 0, "Ready to start. Quantization error = 3."),
        ({"rule": "batch", "match": "dot"}, 0, "Ready to start. Quantization error = 3."),
        ({"root": True}, 1, "The nodes compete. α = 0.5. Quantization error = 2.5."),
    ],
)
def test_a_run_reports_what_it_is_doing(settings, step, wanted):
    assert said(run(**PAIR, **settings), step) == wanted


def test_weights_that_stand_still_are_reported_after_their_last_change():
    means = run(**PAIR, rule="batch", epochs=30)
    rest = "This is k-means, with k = 2. Quantization error = 0."
    assert said(means, 1) == f"The nodes compete. {rest}"
    assert said(means, 2) == said(means) == f"The weights last changed in epoch 1. {rest}"
    assert said(run([0, 10], [0, 10])) == "The weights never change. Quantization error = 0."
    assert said(run([0, 10], [0, 10, 99])) == "The weights never change. 1 node never wins."


# Idle nodes


def test_a_node_that_never_wins_is_counted_once_a_third_of_the_run_is_over():
    far = run([0, 10], [2, 6, 90, 99], epochs=6)
    assert said(far) == said(far, 5) == "2 nodes never win."
    assert said(far, 4).startswith("The nodes compete.")
    assert said(far, advising=False).startswith("Finished.")
    once = far.edited({"epochs": 1})
    assert said(once) == "2 nodes never win."
    assert said(once, 1).startswith("The nodes compete.")


@pytest.mark.parametrize(("moved", "idle"), [(0.09, True), (0.1, True), (0.11, False)])
def test_a_node_that_was_drawn_in_is_not_idle(moved, idle):
    found = placed([-20, moved, 20], [-21, 21], initial_weights=[[-20], [0], [20]], radius=0)
    assert kinds(found) == [Kind.IDLE_NODES] * idle


SAMPLES = {"initial_weights": "samples"}


@pytest.mark.parametrize(
    ("settings", "cures"),
    [
        ({}, [{"radius": 1.5}, SAMPLES]),
        ({"rule": "batch"}, [SAMPLES]),
        ({"neighbourhood": "listed", "pulls": [1]}, [{"pulls": [1, 0.5]}, SAMPLES]),
        ({"neighbourhood": "listed", "pulls": [1, 0, 0]}, [{"pulls": [1, 0.5]}, SAMPLES]),
    ],
)
def test_each_cure_wakes_an_idle_node(settings, cures):
    sick = run([0, 5, 10], [2, 6, 99], **settings)
    found = diagnosed(sick)[-1]
    assert (found.sentence(), list(found.cures)) == ("1 node never wins.", cures)
    for cure in cures:
        assert Kind.IDLE_NODES not in kinds(diagnosed(sick.edited(cure)))


def test_a_winner_that_is_not_pulled_gets_a_pull():
    found = diagnosed(run([0, 1], [2, 60], neighbourhood="listed", pulls=[0, 0]))[-1]
    assert (found.kind, found.cures) == (Kind.IDLE_NODES, ({"pulls": [1, 0]},))


@pytest.mark.parametrize(
    ("rows", "columns", "fewer"),
    [(1, 6, {"columns": 3}), (6, 2, {"rows": 3}), (4, 4, {"columns": 2})],
)
def test_more_nodes_than_samples_call_for_a_shorter_side(rows, columns, fewer):
    sick = run([0, 10], [0], rows=rows, columns=columns, rule="batch", **SAMPLES)
    assert diagnosed(sick)[-1].cures == (fewer,)


def test_the_dot_product_is_blamed_unless_the_nodes_are_normalised():
    sick = run([[1, 0.9], [0.9, 1]], [[1, 1], [0.5, 0.5]], match="dot")
    assert said(sick) == "1 node never wins. The dot product favours long weights."
    assert diagnosed(sick)[1].cures == ({"match": "distance"},)
    assert said(sick.edited({"normalise": True})) == "1 node never wins."


# The rate


@pytest.mark.parametrize(
    ("settings", "sentence", "cure"),
    [
        ({"decay": 0.1}, "α died before the map settled.", {"decay": 0.79}),
        (
            {"schedule": "inverse", "half_life": 0.001},
            "α died before the map settled.",
            {"half_life": 0.01},
        ),
        ({"learning_rate": 0.001}, "α is too low for the map to settle.", {"learning_rate": 0.3}),
    ],
)
def test_a_rate_that_gives_out_is_cured(settings, sentence, cure):
    sick = cloud(**settings)
    (found,) = diagnosed(sick)
    assert (found.sentence(), found.cures) == (sentence, (cure,))
    before, after = (Timeline(each).seek(END).metrics for each in (sick, sick.edited(cure)))
    assert after.quantization_error < before.quantization_error
    assert kinds(diagnosed(cloud()))[0] is Kind.FINISHED


@pytest.mark.parametrize(
    ("settings", "kind"),
    [
        # One node and two samples: the pulls to come are 2 α λ⁵ / (1 − λ), which is α / 8 here.
        ({"learning_rate": 0.39, "decay": 0.5}, Kind.RATE_DIED),
        ({"learning_rate": 0.4, "decay": 0.5}, Kind.RATE_DIED),
        ({"learning_rate": 0.41, "decay": 0.5}, None),
        # In all, at the first rate, they are 12 α.
        ({"learning_rate": 0.042, "decay": 0.5}, Kind.RATE_DIED),
        ({"learning_rate": 0.041, "decay": 0.5}, Kind.RATE_TOO_LOW),
        ({"learning_rate": 0.0625, "decay": 0.5, "epochs": 4}, Kind.RATE_TOO_LOW),
        # As 1/t, six more epochs at α / 6 give 2 α.
        ({"learning_rate": 0.024, "schedule": "inverse"}, Kind.RATE_TOO_LOW),
        ({"learning_rate": 0.026, "schedule": "inverse"}, None),
        ({"learning_rate": 0.001}, None),
        ({"learning_rate": 0.001, "decay": 0.5, "rule": "batch"}, None),
    ],
)
def test_the_rate_is_judged_by_the_pulls_that_are_still_to_come(settings, kind):
    assert kinds(placed([5], [-1, 1], radius=0, **settings)) == ([kind] if kind else [])


@pytest.mark.parametrize(("node", "settled"), [(0.24, True), (0.26, False)])
def test_a_dead_rate_is_no_fault_once_the_map_has_settled(node, settled):
    assert (placed([node], [-1, 1], radius=0, decay=0.1) == []) == settled


@pytest.mark.parametrize(("rate", "higher"), [(0.01, 0.3), (0.04, 0.4), (0.2, 1)])
def test_a_low_rate_is_raised_tenfold_within_bounds(rate, higher):
    nodes = [5, *range(50, 90)]
    (found,) = placed(nodes, [-1, 1], radius=0, decay=0.1, learning_rate=rate)
    assert found.cures == ({"learning_rate": higher},)


# Order

GRID = [[i, j] for j in range(3) for i in range(3)]
SHEET = {"rows": 3, "columns": 3}
BOW = [[0, 0], [2, 2], [2, 0], [0, 2]]
TURNS = np.linspace(0, 2 * np.pi, 30, endpoint=False)
CIRCLE = np.column_stack([np.cos(TURNS), np.sin(TURNS)])


def swapped(nodes, first, second):
    nodes = np.array(nodes)
    nodes[first : second + 1] = nodes[first : second + 1][::-1]
    return nodes


def rows_at(last):
    """A sheet whose last row lies at this height, where 2 is in order."""
    return [*GRID[:6], *([i, last] for i in range(3))]


@pytest.mark.parametrize(
    ("nodes", "settings", "kind"),
    [
        (GRID, SHEET, None),
        (np.multiply(rows_at(0.5), 1e-200), SHEET, Kind.TWISTED),
        (rows_at(0.5), SHEET, Kind.TWISTED),
        (np.multiply(rows_at(0.5), 1e100), SHEET, Kind.TWISTED),
        (rows_at(0.91), SHEET, Kind.TWISTED),  # 0.09 of 1.09 is turned over
        (rows_at(0.92), SHEET, None),
        (rows_at(0.5), SHEET | {"wrap": True}, None),
        (rows_at(0.5), SHEET | {"radius": 0}, None),
        (BOW, {}, Kind.TWISTED),
        (BOW, {"rows": 4, "columns": 1}, Kind.TWISTED),
        ([[0, 0], [3, 0], [3, 2], [0, 3]], {}, None),
        ([[0, 0], [2, 0], [0, 3], [2, 3]], {}, None),
        ([[0, 0], [2, 0], [0, 3], [2, 3]], {"wrap": True}, Kind.TWISTED),
        (swapped(CIRCLE, 5, 7), {"wrap": True}, None),  # The loop is a tenth of the ring.
        (swapped(CIRCLE, 5, 8), {"wrap": True}, Kind.TWISTED),
        (np.roll(swapped(CIRCLE, 5, 7), -6, axis=0), {"wrap": True}, None),
        ([0, 1, 2, 3], {}, None),
        ([0, 10, 20, 18], {}, Kind.FOLDED),
        ([0, 10, 20, 18.5], {}, None),
        ([0, 10, 23, 21], {}, None),  # Exactly 8% of it runs backwards.
        ([0, 10, 20, 18], {"wrap": True}, None),
        ([0, 10, 5], {}, None),
    ],
)
def test_a_map_is_out_of_order_where_enough_of_it_is_turned_over(nodes, settings, kind):
    assert kinds(placed(nodes, **settings))[:1] == ([kind] if kind else [])


def strays(count, features, **shape):
    """Of eight samples on eight nodes in order, this many lie between two that do not touch."""
    rows = shape.get("rows", 1)
    nodes = np.zeros((8, features))
    nodes[:, 0], nodes[:, 1] = np.arange(8) % (8 // rows), np.arange(8) // (8 // rows)
    nodes[[0, 3], -1] += 50 * (features > 2)
    x = np.array([nodes[0 if k < count else 6] for k in range(8)])
    return kinds(placed(nodes, x, initial_weights=(nodes + 9).tolist(), **shape))[:1]


def test_many_features_are_judged_by_the_topographic_error():
    sheet = {"rows": 2, "columns": 4}
    assert [strays(count, 3, **sheet) for count in (2, 3)] == [[], [Kind.FOLDED]]
    assert [strays(count, 3) for count in (4, 5)] == [[], [Kind.FOLDED]]


@pytest.mark.parametrize(("samples", "judged"), [(7, False), (8, True)])
def test_a_few_samples_are_too_few_to_judge_the_order(samples, judged):
    nodes = rows_at(0.5)
    found = placed(nodes, nodes[:samples], initial_weights=[[9, 9]] * 9, **SHEET)
    assert (Kind.TWISTED in kinds(found)) == judged


WIDE = {"radius": 2, "radius_decay": 1}
LINE = [0, 10, 20, 5]


@pytest.mark.parametrize(
    ("nodes", "settings", "sentences", "cure"),
    [
        (BOW, {"match": "dot", "initial_weights": [[9, 9]] * 4},
         "The map is twisted. The dot product favours long weights.", {"match": "distance"}),
        (BOW, {"radius": 1.9},
         "The map is twisted. The winner does not pull far enough to order it as a whole.",
         {"radius": 2}),
        (BOW, {"neighbourhood": "listed", "pulls": [1, 0.4, 0]},
         "The map is twisted. The winner does not pull far enough to order it as a whole.",
         {"pulls": [1, 0.4, 0.2]}),
        (BOW, {"neighbourhood": "listed", "pulls": [1, 0.4, 0.2]},
         "The map is twisted. It may have started tangled.", {"initial_weights": "pca"}),
        (BOW, WIDE | {"radius_decay": 0.79},
         "The map is twisted. The radius shrinks too soon.", {"radius_decay": 0.977}),
        (BOW, WIDE | {"radius_decay": 0.8},
         "The map is twisted. It may have started tangled.", {"initial_weights": "pca"}),
        (BOW, WIDE | {"schedule": "inverse", "half_life": 3, "radius_decay": 0.5},
         "The map is twisted. It may have started tangled.", {"initial_weights": "pca"}),
        (BOW, WIDE | {"wrap": True},
         "The map is twisted. These data may not suit joined edges.", {"wrap": False}),
        (BOW, WIDE | {"initial_weights": "pca"},
         "The map is twisted. Other numbers of rows and columns may suit these data.", None),
        ([0, 2, 1, 10, 4, 3, 5, 11], WIDE | {"rows": 2, "columns": 4},
         "The map is folded. One feature needs only one row of nodes.", {"rows": 1}),
        (LINE, WIDE, "The map is folded. It may have started tangled.", {"initial_weights": "pca"}),
        (rows_at(0.5), SHEET | {"normalise": True},
         "The map is twisted. Nodes of length 1 have too little room to spread out.",
         {"normalise": False}),
        (BOW, WIDE | {"normalise": True},
         "The map is twisted. It may have started tangled.", {"initial_weights": "pca"}),
    ],
)  # fmt: skip
def test_a_tangle_has_a_cause(nodes, settings, sentences, cure):
    found = placed(nodes, **settings)
    assert (text(found), found[1].cures) == (sentences, (cure,) if cure else ())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"radius": 0.5}, Kind.SHORT_REACH),
        ({"radius_decay": 0.3, "rule": "batch"}, Kind.RADIUS_SHRINKS_SOON),
        ({"normalise": True}, Kind.NO_ROOM_AT_LENGTH_ONE),
    ],
)
def test_the_cure_untangles_a_real_run(settings, cause):
    sick = cloud(**settings)
    found = diagnosed(sick)
    assert kinds(found)[-2:] == [Kind.TWISTED, cause]
    assert Kind.TWISTED not in kinds(diagnosed(sick.edited(found[-1].cures[0])))
    assert Kind.TWISTED not in kinds(diagnosed(sick, sick.clock.last_step // 3))


# The radius


@pytest.mark.parametrize(
    ("count", "radius", "wide"),
    [(1, 5, False), (2, 1, True), (4, 0.99, False), (10, 1.5, False), (10, 1.6, True)],
)
def test_a_radius_is_wide_beside_the_longer_side(count, radius, wide):
    assert kinds(placed(range(count), radius=radius))[:1] == [Kind.RADIUS_WIDE] * wide
    assert placed(range(count), radius=radius, ended=False) == []


@pytest.mark.parametrize(
    ("settings", "cures"),
    [
        ({"radius_decay": 1}, [{"radius_decay": 0.882}]),
        ({"radius_decay": 0.99}, [{"radius_decay": 0.882}, {"epochs": 120}]),
        ({"schedule": "inverse", "half_life": 30}, [{"half_life": 3}]),
        ({"schedule": "linear", "radius": 14}, [{"radius": 7}, {"epochs": 120}]),
    ],
)
def test_each_cure_narrows_a_wide_radius(settings, cures):
    sick = cloud(**settings)
    found = diagnosed(sick)
    assert text(found) == "The radius is still too wide. It holds the nodes together."
    assert list(found[1].cures) == cures
    for cure in cures:
        assert Kind.RADIUS_WIDE not in kinds(diagnosed(sick.edited(cure)))


# LVQ


def test_lvq_counts_its_mistakes_and_is_never_blamed_as_a_map():
    hidden = {"rule": "batch", "radius": 5, "radius_decay": 1, "wrap": True, "decay": 0.1}
    lvq = run([0, 1, 9, 10, 2], [0, 10, 90, -50], "aabbb", lvq=True, **hidden)
    assert said(lvq, 0) == "Ready to start. α = 0.5. 1 of 5 wrong."
    assert said(lvq, 1) == "The nodes compete. α = 0.5. 1 of 5 wrong."
    assert said(lvq) == "Finished. 1 of 5 wrong."
    assert placed(BOW, y="abab", lvq=True) == []


@pytest.mark.parametrize(
    ("start", "settings", "cure", "words"),
    [
        ([0, 5], {}, {"columns": 3}, "Raise Columns."),
        ([0, 5], {"rows": 2, "columns": 1}, {"columns": 2}, "Raise Columns."),
        ([0, 5, 9], {"node_classes": list("abb")}, {"node_classes": None}, "Clear Node classes."),
    ],
)
def test_a_class_needs_a_node(start, settings, cure, words):
    sick = run([0, 5, 10], start, "abc", lvq=True, learning_rate=0.01, **settings)
    found = diagnosed(sick)
    assert text(found) == "No node has the class c. 1 of 3 wrong."
    assert (found[0].cures, advice(found[0].cures, sick.settings)) == ((cure,), words)
    assert Kind.CLASS_WITHOUT_NODE not in kinds(diagnosed(sick.edited(cure)))


def test_a_class_whose_node_is_out_of_reach_starts_on_a_sample():
    sick = run([0, 1, 10], [0, 70], "aab", lvq=True, learning_rate=0.1, epochs=6)
    found = diagnosed(sick)
    assert text(found) == "The nodes of the class b win none of its samples. 1 of 3 wrong."
    assert found[0].cures == (SAMPLES, {"columns": 4})
    assert said(sick.edited(SAMPLES)).endswith("0 of 3 wrong.")
    assert said(sick, 6).startswith("The nodes compete.")


def test_nodes_that_fly_off_call_for_a_lower_rate():
    sick = run(CLOUD, CLOUD[:2], [0, 1] * 20, lvq=True, learning_rate=1)
    found = diagnosed(sick)
    assert found[0].sentence() == "2 nodes have been pushed far from the data."
    assert found[0].cures == ({"learning_rate": 0.1}, {"columns": 4})
    for cure in found[0].cures:
        assert Kind.PUSHED_AWAY not in kinds(diagnosed(sick.edited(cure)))


@pytest.mark.parametrize(
    ("start", "end", "settings", "wanted"),
    [
        (5, 11, {}, "1 node has been pushed far from the data."),
        (5, 10, {}, ""),
        (11, 11, {}, ""),
        (5, 11, {"normalise": True}, ""),
        (5, 11, {"match": "dot"},
         "1 node has been pushed far from the data. The dot product favours long weights."),
    ],
)  # fmt: skip
def test_a_node_is_far_at_ten_times_the_size_of_the_data(start, end, settings, wanted):
    first = [[0], [1], [start]]
    found = placed([0, 1, end], [0, 1], "ab", lvq=True, initial_weights=first, **settings)
    assert text(found) == wanted
    assert sum(bool(each.cures) for each in found) == bool(wanted)


@pytest.mark.parametrize("epochs", [1, 2, 3])
@pytest.mark.parametrize("decay", [0.1, 0.4, 0.9, 1])
def test_the_cure_for_a_wide_radius_narrows_it_however_short_the_run(epochs, decay):
    run = experiment("som", [[0], [1]], rows=1, columns=3, radius=200, initial_weights="samples")
    run = run.edited({"epochs": epochs, "radius_decay": decay})
    cure = find_fault(Timeline(run).seek(END), ended=True)[-1].cures[0]
    assert Timeline(run.edited(cure)).seek(END).rates["radius"] == pytest.approx(0.5, rel=0.02)


def test_a_class_keeps_its_name_although_that_is_a_word_of_ours():
    set_language("ko")
    found = diagnosed(run([0, 5, 10], [0, 5], ["a", "b", "line"], lvq=True, learning_rate=0.01))
    assert "line" in text(found)

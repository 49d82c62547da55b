"""Every mix of the settings, against exact fractions and against other libraries."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minisom import MiniSom
from sklearn.cluster import KMeans
from sklearn.linear_model import SGDClassifier, SGDRegressor

from models.commands import report
from models.data import editing
from models.errors import InputError
from models.run.timeline import Timeline
from tests import exercises, reference
from tests.helpers import GATE, OR, bits, cases, experiment, final_state

EXACT = {
    "perceptron": exercises.perceptrons(("step", "step", "step", "largest", "linear")),
    "som": exercises.maps(("bubble", "square", "listed"), normalise=[False]),
    "mlp": exercises.networks(("linear", "relu"), ("linear",)),
}
X = np.random.RandomState(0).standard_normal((40, 3))
Y = np.where(X @ (1, -2, 0.5) + X[::-1, 0] > 0, 1, -1)
AND, NAND = [-1, -1, -1, 1], [1, 1, 1, -1]


@pytest.mark.parametrize("model", EXACT)
@cases(200)
@given(data=st.data())
def test_any_mix_agrees_with_exact_fractions_in_any_order_of_seeks(model, data):
    run = data.draw(EXACT[model])
    by_hand = [np.array(each, dtype=float) for each in getattr(reference, model)(run)]
    timeline = Timeline(run)
    for step in data.draw(st.permutations(range(len(by_hand)))):
        weights = timeline.seek(run.clock.after(step + 1)).state.weights
        assert weights == pytest.approx(by_hand[step], rel=1e-9, abs=1e-12)
        assert ((weights == 0) == (by_hand[step] == 0)).all()
    assert final_state(run).step == len(by_hand)


@pytest.mark.parametrize("model", exercises.ANY)
@cases(40)
@given(data=st.data(), rows=st.sampled_from([40, 1800]), seed=st.integers(0, 9))
def test_shortcuts_give_the_bits_of_the_rule(model, data, rows, seed):
    small, random = data.draw(exercises.ANY[model]), np.random.RandomState(seed)
    rows = rows if model == "perceptron" else 40
    x = random.randint(-5, 6, (rows, 2)) / 10 if seed % 2 else random.standard_normal((rows, 2))
    many = editing.with_rows(small.data, rows - 4)
    y = None if many.y is None else (x[:, 0] > x[:, 1]) * 1
    many = type(many)(x, many.features, y, many.classes)
    changes = {"rule": "online", "order": "shuffled" if seed > 4 else "fixed"}
    learner = small.edited(changes, many).learner()
    start = learner.start()
    assert bits(learner.learn_quickly(start, rows)) == bits(learner.learn(start, rows))


@given(run=exercises.maps())
def test_the_quick_winners_are_the_rules(run):
    learner = run.learner()
    state = learner.start()
    assert learner.evaluate(state).winners.tolist() == [
        learner.respond(state, x)[1] for x in learner.x
    ]


def test_a_map_equals_minisom_under_its_own_defaults():
    theirs = MiniSom(3, 4, 3, random_seed=1)
    ours = experiment(
        "som", X, rows=3, columns=4, radius=1, learning_rate=0.5, order="fixed", epochs=5,
        schedule="inverse", decay_each="step", half_life=100,
        initial_weights=theirs.get_weights().reshape(12, 3).tolist(),
    )  # fmt: skip
    theirs.train(X, 200)
    assert final_state(ours).weights == pytest.approx(theirs.get_weights().reshape(12, 3))


def test_the_batch_rule_without_neighbours_is_k_means():
    ours = experiment("som", X, rows=1, columns=3, rule="batch", initial_weights=X[:3].tolist())
    assert ours.settings.is_k_means
    theirs = KMeans(3, init=X[:3], n_init=1, tol=0).fit(X)
    assert final_state(ours).weights == pytest.approx(theirs.cluster_centers_)


@pytest.mark.parametrize("activation", ["linear", "sigmoid"])
@pytest.mark.parametrize("schedule", ["geometric", "inverse"])
def test_smooth_units_equal_scikit_learns_sgd(activation, schedule):
    options = {"penalty": None, "eta0": 0.05, "shuffle": False, "max_iter": 7, "tol": None}
    options |= {"learning_rate": "invscaling", "power_t": int(schedule == "inverse")}
    kind = (
        SGDRegressor(**options) if activation == "linear" else SGDClassifier("log_loss", **options)
    )
    theirs = kind.fit(X, Y)
    ours = experiment(
        "perceptron", X, Y.tolist(), activation=activation, rule="online", learning_rate=0.05,
        epochs=7, initial_weights="zeros", schedule=schedule, decay_each="step",
    )  # fmt: skip
    assert final_state(ours).weights == pytest.approx([*theirs.intercept_, *theirs.coef_.ravel()])


@pytest.mark.parametrize("schedule", ["geometric", "linear", "inverse"])
@pytest.mark.parametrize("decay_each", ["epoch", "step"])
def test_continuing_keeps_the_same_rates(schedule, decay_each):
    run = experiment(
        "som",
        X,
        rows=2,
        columns=3,
        order="fixed",
        epochs=5,
        schedule=schedule,
        decay_each=decay_each,
    )
    learner = run.learner()
    rest = run.continued(learner.advance(learner.start(), 80).weights, 81).learner()
    assert rest.advance(rest.start(), 120).weights == pytest.approx(final_state(run).weights)


@pytest.mark.parametrize(
    ("model", "labels", "changes", "names"),
    [
        ("perceptron", OR, {"coding": "binary", "at_zero": "wrong"}, "wrong.*binary"),
        ("som", None, {"neighbourhood": "square", "lattice": "hexagonal"}, "square.*hexagonal"),
        ("mlp", [1] * 4, {"output": "softmax"}, "softmax"),
        ("som", None, {"notation": {"rate": "<b>"}}, "notation"),
        ("som", None, {"pulls": [1, 2]}, "pulls"),
    ],
)
def test_what_is_refused_is_named(model, labels, changes, names):
    with pytest.raises(InputError, match=names):
        experiment(model, GATE, labels, **changes)


@pytest.mark.parametrize(
    ("labels", "changes", "reachable"),
    [
        (AND, {"initial_weights": [-0.2, 0, 0]}, True),
        (NAND, {"initial_weights": [-0.2, 0, 0]}, False),  # the origin is always below θ
        (NAND, {"initial_weights": [0.2, 0, 0]}, True),
        (NAND, {"initial_weights": [0.2, 0, 0], "at_zero": "wrong", "dead_zone": 0.2}, False),
    ],
)
def test_a_fixed_threshold_may_not_reach_a_line_that_exists(labels, changes, reachable):
    result = report.run(
        experiment("perceptron", GATE, labels, train_bias=False, learning_rate=0.01, **changes)
    )
    assert (result["separable"], result["reachable"]) == (True, reachable)
    assert (result["status"] == "converged") == reachable


@pytest.mark.parametrize(("labels", "separable"), [("aabbcc", True), ("abcabc", False)])
def test_the_verdict_for_several_classes(labels, separable):
    """The middle class cannot be cut off from the rest, and yet its sum can be the largest."""
    x = [[k] for k in range(6)]
    result = report.run(experiment("perceptron", x, labels, multiclass=True, epochs=3000))
    assert (result["separable"], result["wrong"] == 0) == (separable, separable)


def test_a_textbook_never_replaces_typed_weights():
    for weights, kept in (([1, 2, 3], (1, 2, 3)), ("random", "zeros")):
        run = experiment("perceptron", GATE, OR, initial_weights=weights, coding="binary")
        chosen = run.edited(run.settings.textbook("fausett")).settings
        assert (chosen.initial_weights, chosen.at_zero, chosen.dead_zone) == (kept, "wrong", 0.2)
        assert (chosen.rule, chosen.coding, chosen.symbols.rate) == ("online", "bipolar", "α")


def test_fausetts_map_moves_all_nodes_within_the_radius_alike():
    """The corner wins, and with the three nodes around it goes half of the way to 0."""
    start = [[w] for w in range(2, 20, 2)]
    run = experiment("som", [[0]], rows=3, columns=3, radius=1, epochs=1, initial_weights=start)
    chosen = run.edited(run.settings.textbook("fausett"))
    assert final_state(chosen).weights.ravel().tolist() == [1, 2, 6, 4, 5, 12, 14, 16, 18]
    assert chosen.settings.textbook("lesson")["neighbourhood"] == "gaussian"
    for own, kept in (
        ({"lattice": "hexagonal"}, "bubble"),
        ({"neighbourhood": "listed"}, "listed"),
    ):
        other = run.edited(own)
        assert other.edited(other.settings.textbook("fausett")).settings.neighbourhood == kept


def test_typed_weights_stay_where_they_still_fit():
    run = experiment("perceptron", GATE, OR, initial_weights=[1, 2, 3])
    without = run.edited({"bias": False})
    assert without.settings.initial_weights == (2, 3)
    assert without.edited({"bias": True}).settings.initial_weights[1:] == (2, 3)
    assert run.edited({}, editing.without_features(run.data, [0])).settings.initial_weights == (
        1,
        3,
    )
    assert run.edited({}, editing.with_feature(run.data)).settings.initial_weights[:3] == (1, 2, 3)
    assert (1, 2, 3) in run.edited({"multiclass": True}).settings.initial_weights
    nodes = experiment("som", GATE, rows=2, columns=1, initial_weights=[[1, 2], [3, 4]])
    assert nodes.edited({"columns": 2}).settings.initial_weights[::2] == ((1, 2), (3, 4))
    network = experiment("mlp", GATE, OR, hidden=[1], initial_weights=[[[1, 2, 3]], [[4, 5]]])
    hidden, output = network.edited({"hidden": [2]}).settings.initial_weights
    assert (hidden[0], output[0][:2]) == ((1, 2, 3), (4, 5))

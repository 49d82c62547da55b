"""Each slip is named on a step worked by hand, and is not named where it would be untrue."""

import pytest

from models.homework import slips
from models.homework.checking import Mark, check
from models.homework.questions import questions
from models.homework.slips import Slip, explanation
from models.registry import MODELS
from models.run.clock import Position
from models.run.timeline import Timeline
from tests.helpers import experiment


def unit(x=((2,), (-3,), (5,)), y=(1, -1, 1), **settings):
    """In step 1, a = 0.3 − 0.7 × 2 = −1.1, and the target is +1."""
    own = {"rule": "online", "learning_rate": 0.3, "initial_weights": [0.3, -0.7]}
    return experiment("perceptron", x, y, **own | settings)


def network(**settings):
    """a(h) = 0.2 + 0.4 × 2 = 1, h = 0.7311, a(o) = −0.3 + 1.5 h = 0.7966, o = 0.6892, t = 1."""
    own = {"hidden": [1], "activation": "sigmoid", "learning_rate": 0.3, "order": "fixed"}
    weights = {"initial_weights": [[[0.2, 0.4]], [[-0.3, 1.5]]]}
    return experiment("mlp", [[2], [0]], [1, 0], **own | weights | settings)


def chain(**settings):
    """The input 0.5 is nearest to the first of the nodes 0.2, 1.7 and 3."""
    own = {"rows": 1, "columns": 3, "learning_rate": 0.3, "order": "fixed", "decay": 1}
    pulls = {"neighbourhood": "listed", "pulls": [1, 0.4], "initial_weights": [[0.2], [1.7], [3]]}
    return experiment("som", [[0.5], [2.9], [1.2]], **own | pulls | settings)


def named(run, label, text, step=1, **others):
    marking = check(run, {(step, label): text} | {(step, k): v for k, v in others.items()})
    assert marking.marks[step, label] is Mark.WRONG
    return " ".join(slip.name for slip in marking.slips)


LINEAR, UNHALVED = {"activation": "linear"}, {"activation": "linear", "halved": False}
GAUSSIAN = {"neighbourhood": "gaussian", "radius": 1, "radius_decay": 1}
WINNER = {"winner:0": "1", "new weight:0:0": "0.29"}


@pytest.mark.parametrize(
    ("run", "label", "text", "wanted"),
    [
        (unit(), "sum:0:0", "1.1", "SIGN"),
        (unit(), "sum:0:0", "-1.4", "BIAS"),
        (unit(), "sum:0:0", "-2.2", ""),
        (unit(), "output:0", "-1.1", "ACTIVATION"),
        (unit(), "new weight:0:1", "0.1", ""),  # the right weight with the other sign
        (unit(), "new weight:0:1", "-1.3", "SIGN"),
        (unit(), "new weight:0:1", "1.3", "RATE"),
        (unit(), "new weight:0:0", "0.3", "BIAS BATCH"),
        (unit(), "new weight:0:1", "-0.7", "BATCH"),
        (unit(), "change:0:1", "1.2", ""),  # twice the change, but there is no squared error
        (unit(rule="batch"), "change:0:1", "0", ""),
        (unit(update="error"), "change:0:1", "1.26", "ACTIVATION"),  # 0.3 × (1 + 1.1) × 2
        (unit(activation="sigmoid"), "output:0", "-1.1", "ACTIVATION"),
        (unit(activation="sigmoid"), "change:0:1", "0.900", ""),  # Its cost is no square either.
        (unit(**LINEAR), "cost", "4.41", "NO_HALF"),  # 2.1²
        (unit(**LINEAR), "cost", "1.1025", ""),
        (unit(**UNHALVED), "cost", "2.205", "EXTRA_HALF"),
        (unit(**UNHALVED), "cost", "8.82", ""),
        (unit(**LINEAR), "sum:0:0", "-2.2", ""),
        (unit(**LINEAR), "change:0:1", "2.52", "EXTRA_TWO"),
        (unit(**UNHALVED), "change:0:1", "1.26", "NO_TWO"),
        (chain(normalise=True), "new weight:0:0", "0.29", "NO_LENGTH"),
        (network(), "output:0:0:0", "1", "ACTIVATION"),
        (network(), "output:0:1:0", "0.7966", "ACTIVATION"),
        (network(), "output:0:1:0", "1.2", "ACTIVATION"),  # in both layers
        (network(), "output:0:1:0", "0.7685", "ACTIVATION"),  # in the hidden layer
        (network(), "cost", "0.0966", "NO_HALF"),
        (network(), "delta:0:1:0", "-0.3108", "SLOPE"),
        (network(), "delta:0:1:0", "-0.1331", "EXTRA_TWO"),
        (network(halved=False), "delta:0:1:0", "-0.06656", "NO_TWO"),
        (network(halved=False), "delta:0:1:0", "-0.6215", "SLOPE"),
        (network(), "delta:0:0:0", "-0.09984", "SLOPE"),  # 1.5 × −0.06656
        (network(), "delta:0:0:0", "-0.09165", "SLOPE"),  # 1.5 × −0.3108 × 0.1966
        (network(), "delta:0:0:0", "-0.4661", "SLOPE"),  # 1.5 × −0.3108
        (network(), "delta:0:0:0", "-0.03926", "EXTRA_TWO"),
        (network(), "delta:0:0:0", "-0.019821", "EARLY"),  # through 1.5146 and not 1.5
        (chain(), "score:0:0", "0.3", "ROOT"),
        (chain(), "score:0:1", "2.0736", ""),
        (chain(match="dot"), "score:0:2", "1.2247", ""),  # the root of a dot product
        (chain(), "winner:0", "2", "NODE"),
        (chain(), "pull:0:1", "0", "NO_NEIGHBOURS"),
        (chain(), "pull:0:2", "1", "NODE"),  # It is no neighbour.
    ],
)
def test_a_number_names_exactly_these_slips(run, label, text, wanted):
    assert named(run, label, text) == wanted


@pytest.mark.parametrize(
    ("run", "text", "wanted"),
    [
        (chain(), "1.7", "NO_NEIGHBOURS"),
        (chain(), "1.34", "FULL_PULL"),  # 1.7 + 0.3 × (0.5 − 1.7)
        (chain(**GAUSSIAN), "1.7", "NO_NEIGHBOURS"),
        (chain(**GAUSSIAN), "1.34", "FULL_PULL"),
    ],
)
def test_what_is_right_in_the_step_rules_other_slips_out(run, text, wanted):
    """Another winner, or waiting for the epoch's end, would not have moved the first node so."""
    assert named(run, "new weight:0:1", text, **WINNER) == wanted


@pytest.mark.parametrize(
    ("earlier", "waited"),
    [
        ({"change:0:0": "0.3"}, False),
        ({"change:0:0": "0"}, True),
        ({"new weight:0:0": "0.6"}, False),
        ({"new weight:0:0": "0.3"}, True),
    ],
)
def test_a_student_who_moved_a_weight_did_not_wait_for_a_batch(earlier, waited):
    answers = {(1, label): text for label, text in {**earlier, "new weight:0:1": "-0.7"}.items()}
    assert (Slip.BATCH in check(unit(), answers).mistakes[-1].slips) == waited


def test_a_relu_that_is_off_has_no_slope():
    """The hidden sum is −0.6, so h = 0, o = 0.5, δ(o) = −0.125 and δ(h) = 0."""
    run = network(activation="relu", initial_weights=[[[0.2, -0.4]], [[0, 1.5]]])
    assert named(run, "delta:0:0:0", "-0.1875") == "SLOPE"


@pytest.mark.parametrize(
    ("settings", "step", "text", "wanted"),
    [
        ({}, 2, "0.24", "STEP_DECAY"),
        ({}, 4, "0.1536", "STEP_DECAY"),
        ({}, 4, "0.3", "OLD_RATE"),
        ({}, 7, "0.24", "OLD_RATE"),
        ({}, 7, "0.3", "OLD_RATE"),
        ({"decay_each": "step"}, 6, "0.24", "EPOCH_DECAY"),
        ({"decay_each": "step"}, 3, "0.3", "OLD_RATE EPOCH_DECAY"),
        ({"schedule": "linear", "epochs": 2}, 2, "0.25", "STEP_DECAY"),  # 0.3 × (1 − 1/6)
    ],
)
def test_decay_at_the_wrong_times(settings, step, text, wanted):
    assert named(chain(decay=0.8, **settings), "rate", text, step) == wanted


def test_the_radius_may_decay_at_the_wrong_times_too():
    assert named(chain(**GAUSSIAN | {"radius_decay": 0.8}), "radius", "0.8", 2) == "STEP_DECAY"


@pytest.mark.parametrize(("y", "text"), [((1, -1), "1.1"), ((1, -1), "1.7"), ((-1, 1), "-1.1")])
def test_an_update_on_a_right_sample(y, text):
    run = unit([[2], [1]], y, initial_weights=[0, y[0] / 2], positive="1")
    assert named(run, "new weight:0:1", text) == "RIGHT_SAMPLE"


def test_a_wrong_sample_is_never_called_right():
    assert named(unit(update="error"), "change:0:1", "0.6") == ""


def test_the_weights_before_the_last_update_outlast_steps_without_one():
    """Only step 1 updates, to (0.6, −0.1), and the epoch began with it."""
    run = unit([[2], [1], [5]], [1, 1, -1], positive="1")
    assert named(run, "sum:0:0", "-3.2", 3) == "STALE BATCH"


def test_stale_weights_and_those_of_the_epochs_start_are_told_apart():
    """Steps 3, 4 and 5 leave (0, −0.7), (0.3, −0.1) and (0, 0.8), and step 6 has x = 5."""
    run = unit(y=(1, -1, -1))
    assert named(run, "sum:0:0", "-0.2", 6) == "STALE"
    assert named(run, "sum:0:0", "-3.5", 6) == "BATCH"


def test_an_update_on_a_right_sample_whose_target_is_0():
    run = unit([[2], [1]], [0, 1], coding="binary", initial_weights=[0, -0.5], positive="1")
    assert named(run, "new weight:0:1", "-1.1") == "RIGHT_SAMPLE"


def test_a_linear_output_has_no_slope_to_leave_out():
    """Here δ = t − o, and the o in it is no slope."""
    assert named(network(output="linear", notation="haykin"), "delta:0:1:0", "1") == ""


def test_the_last_step_of_an_epoch_does_not_wait_for_a_batch():
    assert named(unit([[2]], [1]), "change:0:1", "0") == ""


def test_a_slip_in_one_untyped_step_is_found_among_few_and_a_habit_among_many(monkeypatch):
    """The node goes to 0.29, 0.233 and 0.4331. A wrong sign in step 1 makes that 0.3449."""
    run = experiment(
        "som", [[0.5], [0.1], [0.9]], rows=1, columns=1, learning_rate=0.3, decay=1,
        order="fixed", initial_weights=[[0.2]],
    )  # fmt: skip
    once, habit = "0.3449", "0.9"
    monkeypatch.setattr(slips, "FEW_SKIPPED", 2)
    monkeypatch.setattr(slips, "MANY_SKIPPED", 2)
    assert named(run, "new weight:0:0", once, 3) == "SIGN"
    assert "BATCH" in named(run, "new weight:0:0", "0.4700", 3)
    monkeypatch.setattr(slips, "FEW_SKIPPED", 1)
    monkeypatch.setattr(slips, "MANY_SKIPPED", 1)
    assert named(run, "new weight:0:0", once, 3) == ""
    assert "BATCH" not in named(run, "new weight:0:0", "0.4700", 3)
    assert named(run, "new weight:0:0", habit, 3) == "RATE"


@pytest.mark.parametrize(
    ("run", "position", "text", "wanted"),
    [
        (network(), (1, 3), "-0.3108", Slip.SLOPE),
        (network(), (1, 3), "-0.1331", Slip.EXTRA_TWO),
        (network(), (1, 1), "0.7966", Slip.ACTIVATION),
        (network(), (1, 2), "0.0966", Slip.NO_HALF),
        (unit(), (1, 3), "-1.1", Slip.ACTIVATION),
        (chain(), (1, 3), "0", Slip.NO_NEIGHBOURS),
        (chain(), (1, 3), "1", Slip.FULL_PULL),
        (chain(decay=0.8), (3, 5), "0.1536", Slip.STEP_DECAY),
    ],
)
def test_the_quiz_names_them_too(run, position, text, wanted):
    asked = questions(Timeline(run).seek(Position(*position)))
    assert [wanted] in [question.judge(text).slips for question in asked]


def test_one_slip_has_its_sentence_and_several_are_numbered():
    assert explanation([]) == ""
    assert explanation([Slip.BIAS]) == "The bias is left out."
    assert explanation([Slip.BIAS, Slip.RATE]) == (
        "Any one of these would give your number. "
        "(1) The bias is left out. (2) The learning rate is left out."
    )


def offered(model, key):
    return pytest.mark.skipif(key not in MODELS[model].defaults.declared(), reason=f"no {key}")


@pytest.mark.skipif("hebb" not in unit().settings.declared()["update"].options, reason="no Hebb")
def test_under_hebbs_rule_a_right_sample_updates():
    run = unit(update="hebb", initial_weights=[0, 0.5])
    assert named(run, "new weight:0:1", "0.5") == "EVERY_SAMPLE BATCH"
    assert named(run, "change:0:1", "1.2") == ""
    run = unit([[-2], [1]], [0, 1], update="hebb", coding="binary", initial_weights=[0, 0.5])
    assert named(run, "change:0:1", "0.6") == ""  # The sample is right, and its target is 0.


@offered("som", "root")
def test_with_rooted_distances_the_slip_is_the_missing_root():
    assert named(chain(root=True), "score:0:0", "0.09") == "NO_ROOT"
    assert named(chain(root=True), "score:0:0", "0.5477") == ""


@offered("som", "lvq")
def test_lvq_has_no_neighbours_to_leave_out():
    """The winner is of the other class, so it moves away, from 0.2 to 0.11."""
    run = experiment(
        "som", [[0.5], [2]], ["a", "b"], rows=1, columns=2, learning_rate=0.3, order="fixed",
        lvq=True, node_classes=["b", "a"], initial_weights=[[0.2], [1.7]],
    )  # fmt: skip
    assert named(run, "new weight:0:0", "0.29") == "SIGN"
    assert "NEIGHBOURS" not in named(run, "new weight:0:0", "0.2")


@offered("mlp", "bias")
def test_a_single_layer_without_a_bias():
    """a = 0.4 × 2 = 0.8 and o = 0.69."""
    run = network(hidden=[], bias=False, initial_weights=[[[0.4]]])
    assert named(run, "sum:0:0:0", "0") == ""
    assert named(run, "delta:0:0:0", "-0.31") == "SLOPE"
    assert named(run, "output:0:0:0", "0.8") == "ACTIVATION"


def test_momentum_and_the_penalty_are_missed_by_name():
    """Without the penalty, Δw = 0.3 × 0.06658 × 0.7311. Momentum first counts in step 2."""
    assert named(network(l2=0.1), "change:1:0:1", "0.0146") == "PENALTY"
    plain = Timeline(network(learning_rate=2)).seek(Position(2, 4)).state.weights
    run = network(learning_rate=2, momentum=0.9)
    assert "MOMENTUM" in named(run, "new weight:1:0:1", f"{plain[-1]:.5f}", step=2)

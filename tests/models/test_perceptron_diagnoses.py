"""What is said of a perceptron's run, and of any run: each kind, its neighbours and its cures."""

import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.commands import report
from models.examples import EXAMPLES
from models.language import set_language
from models.registry import MODELS, diagnoses_of
from models.run.clock import END, Position
from models.run.cures import advice
from models.run.timeline import Timeline
from tests import exercises
from tests.helpers import GATE, OR, XOR, experiment

AND = [-1, -1, -1, 1]
LINE = [[0], [1], [2], [3], [4], [5]]
RANDOM = np.random.RandomState(3)
CLOUD = RANDOM.normal(size=(60, 2))
SPLIT = np.where(CLOUD.sum(axis=1) > 0, 1, -1).tolist()
FAR = {"initial_weights": [9, 0, 0]}
HELD = {"train_bias": False, "rule": "online"}
ADALINE = {"activation": "linear", "initial_weights": "zeros"}
HEBB = {"update": "hebb", "initial_weights": "zeros", "learning_rate": 1, "epochs": 2}
CLASSES = {"multiclass": True, "initial_weights": "zeros", "rule": "online"}


def gate(y=OR, x=GATE, **settings):
    return experiment("perceptron", x, y, **{"initial_weights": [0.375, -0.5, 0.75]} | settings)


def diagnosed(run, position=END, advising=True):
    timeline = Timeline(run)
    timeline.run_ahead(np.inf)
    timeline.findings = timeline.learner.analyse_data()
    return diagnoses_of(timeline.seek(position), timeline.summary(), advising)


def said(run, position=END, advising=True):
    found = diagnosed(run, position, advising)
    parts = [part for d in found for part in (d.sentence(), advice(d.cures, run.settings)) if part]
    return " ".join(parts).replace("\N{NO-BREAK SPACE}", " ")


def kinds(run, position=END):
    return [each.kind.name for each in diagnosed(run, position)]


EXISTS, NO_LINE = "A separating line exists.", "No line can separate the classes."
NEVER = "This rule adds every sample, right or wrong, so it never converges."
WHOLE = {
    "the start": (gate(), Position(0, 0), f"2 of 4 wrong. {EXISTS}"),
    "converged": (gate(), END, "Converged in epoch 5. Every sample is right, after 4 updates."),
    "one update": (
        gate(initial_weights=[0.1, 1, 1]),
        END,
        "Converged in epoch 2. Every sample is right, after 1 update.",
    ),
    "waiting": (
        gate(),
        Position(4, 4),
        "No sample is wrong. A whole epoch without a mistake ends the run.",
    ),
    "unconfirmed": (
        gate(epochs=4),
        END,
        "No sample is wrong. The epochs ran out before one confirmed it.",
    ),
    "fewer wrong": (gate(), Position(1, 4), f"1 of 4 wrong. It was 2 before this update. {EXISTS}"),
    "not yet updated": (gate(), Position(1, 3), f"2 of 4 wrong. {EXISTS}"),
    "as many wrong": (gate(**FAR), Position(1, 4), f"1 of 4 wrong. {EXISTS}"),
    "few epochs": (
        gate(**FAR, epochs=3),
        END,
        f"1 of 4 wrong. Not converged yet. Raise Epochs. {EXISTS}",
    ),
    "few epochs, held": (
        gate(**HELD, initial_weights=[-9, 0, 0], epochs=3),
        END,
        f"3 of 4 wrong. Not converged yet. Raise Epochs, or lower the rate. {EXISTS}",
    ),
    "died": (
        gate(**FAR, decay=0.1),
        END,
        f"1 of 4 wrong. The rate has died away. Bring Decay closer to 1. {EXISTS}",
    ),
    "died on the way": (
        gate(**FAR, decay=0.1),
        Position(20, 1),
        f"1 of 4 wrong. The rate has died away. Bring Decay closer to 1. {EXISTS}",
    ),
    "died as 1/t": (
        gate(**FAR, schedule="inverse"),
        END,
        f"1 of 4 wrong. The rate has died away. Raise Half-life. {EXISTS}",
    ),
    "slow as 1/t": (gate(**FAR, schedule="inverse"), Position(90, 1), f"1 of 4 wrong. {EXISTS}"),
    "died in vain": (
        gate(XOR, **FAR, decay=0.1),
        END,
        f"2 of 4 wrong. The rate has died away. {NO_LINE} Add the derived input x₁x₂.",
    ),
    "ran out in vain": (
        gate(XOR, **FAR, epochs=2, schedule="linear"),
        END,
        f"2 of 4 wrong. The epochs have run out. {NO_LINE} Add the derived input x₁x₂.",
    ),
    "out of reach": (
        gate(**HELD, **FAR),
        END,
        "1 of 4 wrong. The weights repeat every epoch. A separating line exists, but not with this "
        "fixed threshold. Train the bias.",
    ),
    "no bias": (
        gate(bias=False, initial_weights=[1, 1]),
        END,
        "1 of 4 wrong. The weights repeat every epoch. No line through the origin has each class "
        "strictly on its own side.",
    ),
    "by a tie": (
        gate(bias=False, initial_weights=[1, 1], at_zero="negative"),
        END,
        "Converged in epoch 1. Every sample is right, after 0 updates. This works only by leaving "
        "−1 samples exactly on the line.",
    ),
    "by a tie, as 0 and 1": (
        gate([1, -1, -1, -1], bias=False, initial_weights=[-1, -1], coding="binary"),
        END,
        "Converged in epoch 1. Every sample is right, after 0 updates. This works only by leaving "
        "1 samples exactly on the line.",
    ),
    "Adaline at the start": (
        gate(**ADALINE, learning_rate=0.1),
        Position(0, 0),
        f"1 of 4 wrong. Error E = 2. {EXISTS}",
    ),
    "Adaline at its least": (
        gate(**ADALINE, learning_rate=0.2, epochs=500),
        END,
        "No sample is wrong. Error E = 0.5.",
    ),
    "Hebb on AND": (
        gate(AND, np.multiply(GATE, 2) - 1, **HEBB),
        END,
        "No sample is wrong. This rule adds every sample, right or wrong, so it never converges.",
    ),
    "Hebb on 0 and 1": (
        gate(AND, **HEBB),
        END,
        "1 of 4 wrong. This rule adds every sample, right or wrong, so it never converges. "
        f"Set Update by to Label. {EXISTS}",
    ),
    "Hebb on the way": (
        gate(AND, **HEBB),
        Position(1, 2),
        f"1 of 4 wrong. {NEVER} {EXISTS}",
    ),
    "Hebb on XOR": (
        gate(XOR, **HEBB),
        END,
        f"2 of 4 wrong. {NEVER} {NO_LINE}",
    ),
    "classes": (
        gate(list("aabbcc"), LINE, **CLASSES),
        Position(0, 0),
        "4 of 6 wrong. Weights exist that get every class right.",
    ),
    "mixed classes": (
        gate(list("abcabc"), LINE, **CLASSES),
        Position(0, 0),
        "4 of 6 wrong. No weights give every sample's own class the strictly largest sum.",
    ),
    "classes held": (
        gate(list("aabbcc"), LINE, **CLASSES | HELD),
        Position(0, 0),
        "4 of 6 wrong. With these biases held, no weights win clearly everywhere. Train the bias.",
    ),
    "classes by a tie": (
        gate(list("abc"), [[0, 0], [1, 0], [0, 1]], **CLASSES, bias=False),
        END,
        "Converged in epoch 2. Every sample is right, after 2 updates. This works only because the "
        "first class wins a tie.",
    ),
}


@pytest.mark.parametrize("name", WHOLE)
def test_the_whole_status(name):
    run, position, wanted = WHOLE[name]
    assert said(run, position) == wanted


@pytest.mark.parametrize(
    ("features", "word"), [(1, "point"), (2, "line"), (3, "plane"), (5, "hyperplane")]
)
def test_a_boundary_is_named_by_its_features(features, word):
    run = gate([1, -1], np.eye(2, features), initial_weights="zeros")
    assert said(run, Position(0, 0)) == f"1 of 2 wrong. A separating {word} exists."


def test_a_lesson_gets_the_facts_and_no_advice():
    assert said(gate(**FAR, epochs=3), advising=False) == "1 of 4 wrong."
    slow = gate(**ADALINE | FAR, learning_rate=1e-5)
    assert [d.kind.name for d in diagnosed(slow, advising=False)] == ["SOME_WRONG", "ERROR"]
    assert not any(d.cures for d in diagnosed(gate(**ADALINE, learning_rate=1), advising=False))


def test_only_data_that_no_line_separates_are_sent_to_the_network():
    assert [d.better_model for d in diagnosed(gate(XOR))][-1] == "mlp"
    assert not any(d.better_model for d in diagnosed(gate(**HELD, **FAR)))


# The largest eigenvalue of XᵀX for the gates' inputs is (7 + √33)/2, so that 0.3139 is safe.
OUTLIER = [[0], [1], [2], [3], [4], [60]], [-1, -1, 1, 1, 1, 1]
SIGMOID = {"activation": "sigmoid", "initial_weights": "zeros"}
CURABLE = {
    "DIVERGED": (gate(**ADALINE, learning_rate=2, epochs=999), {"epochs": 20}),
    "RATE_TOO_LARGE": (gate(**ADALINE, learning_rate=0.32, epochs=9), {"learning_rate": 0.31}),
    "UNSTEADY": (
        gate(SPLIT, CLOUD, **ADALINE, rule="online", order="shuffled", learning_rate=0.15),
        {"learning_rate": 0.01},
    ),
    "RATE_DIED": (gate(**ADALINE | FAR, learning_rate=0.02, decay=0.5), {"epochs": 3}),
    "RATE_TOO_LOW": (gate(**ADALINE | FAR, learning_rate=1e-5), {"learning_rate": 0.003}),
    "STILL_LEARNING": (gate(**SIGMOID, epochs=3), {"epochs": 99}),
    "NOT_YET": (gate(**FAR, epochs=4), {"epochs": 99}),
    "TOO_COARSE": (
        gate(AND, **HELD, learning_rate=1, initial_weights=[-0.2, 0.3, -0.1]),
        {"learning_rate": 0.1},
    ),
    "OUT_OF_REACH": (gate(**HELD, **FAR), {"initial_weights": [-1, 0, 0]}),
}


def outcome(run):
    timeline = Timeline(run)
    metrics = timeline.seek(END).metrics
    return (
        np.nan_to_num(metrics.cost, nan=np.inf)
        if timeline.learner.rule.is_smooth
        else metrics.wrong_count
    )


@pytest.mark.parametrize("kind", CURABLE)
def test_a_fault_is_named_but_not_in_its_neighbour_and_its_cure_helps(kind):
    run, neighbour = CURABLE[kind]
    assert kind in kinds(run)
    assert kind not in kinds(run.edited(neighbour))
    cure = next(each.cures[0] for each in diagnosed(run) if each.cures)
    assert outcome(run.edited(cure)) < outcome(run)


def test_a_rise_is_told_with_its_figures_and_the_safe_rate():
    """By hand, E is 2 at w = 0, and ½ (9 + 9 + 9 + 25) = 26 at w = (2, 2, 2)."""
    assert said(gate(**ADALINE, learning_rate=1, epochs=1)) == (
        "1 of 4 wrong. The rate is too large: E has risen, 2 → 26. Lower the rate. "
        "Below 0.31, no step overshoots."
    )


@pytest.mark.parametrize(
    ("changes", "safe"),
    [
        ({"halved": False}, 0.15),
        ({"halved": False, "absorb_two": True}, 0.31),
        ({"rule": "online"}, 0.66),  # The longest input has |x|² = 3.
    ],
)
def test_the_safe_rate_follows_the_convention(changes, safe):
    assert diagnosed(gate(**ADALINE | changes, learning_rate=2, epochs=3))[-1].figures == {
        "safe": safe
    }


def test_least_squares_may_leave_a_sample_wrong_and_the_sigmoid_is_not_told_so():
    run = gate(OUTLIER[1], OUTLIER[0], **ADALINE, scaling="standard", learning_rate=0.1)
    assert kinds(run) == ["SOME_WRONG", "ERROR", "LEAST_SQUARES", "SEPARABLE"]
    assert "LEAST_SQUARES" not in kinds(run.edited({"activation": "sigmoid"}))
    assert "LEAST_SQUARES" not in kinds(run, Position(50, 1))


def test_a_smooth_unit_gets_no_advice_where_no_line_exists():
    assert kinds(gate(XOR, **SIGMOID, epochs=3)) == ["SOME_WRONG", "ERROR", "INSEPARABLE"]


def test_divergence_offers_scaling_only_to_unscaled_data():
    run, start = CURABLE["DIVERGED"][0], "Diverged. The numbers overflow in the next step. "
    assert said(run) == start + "Lower the rate, or scale the data."
    assert said(run.edited({"scaling": "minmax"})) == start + "Lower the rate."


def test_no_more_epochs_are_offered_at_the_limit_of_epochs():
    run = gate(**FAR, epochs=3)
    timeline = Timeline(run)
    frame, timeline.findings = timeline.seek(END), timeline.learner.analyse_data()
    frame.learner.settings = run.settings.changed({"epochs": 1_000_000})
    assert not any(each.cures for each in diagnoses_of(frame, timeline.summary()))


def test_overfitting_gives_the_best_epoch_and_both_errors():
    run = EXAMPLES["overfitting"].open().experiment
    timeline = Timeline(run)
    frame, summary = timeline.seek(END), timeline.summary()
    headline, rise = diagnoses_of(frame, summary)
    errors = summary.curves["test_error"]
    epoch = -(-summary.steps[errors.argmin()] // len(run.data))
    assert (headline.sentence(), rise.cures) == ("It overfits.", ({"epochs": epoch},))
    assert f"from {errors.min():.0%} in epoch {epoch} to {errors[-1]:.0%}," in rise.sentence()
    early = timeline.seek(run.clock.after_epochs(epoch))
    assert diagnoses_of(early, summary)[0].kind.name != "OVERFITS"


@pytest.mark.parametrize(
    ("model", "cures", "english"),
    [
        ("som", [{"radius": 4}], "Lower Radius σ."),  # "auto" stands for 5
        ("som", [{"radius": 6}, {"wrap": True}], "Raise Radius σ, or tick Join the edges."),
        ("som", [{"pulls": [1, 0.25]}], "Set Pulls h to 1, 0.25."),
        ("perceptron", [{"bias": False, "learning_rate": 9}], "Untick Bias and raise the rate."),
        ("perceptron", [], ""),
    ],
)
def test_advice_is_written_from_its_cure(model, cures, english):
    assert advice(cures, MODELS[model].defaults) == english


def test_a_diagnosis_speaks_korean():
    set_language("ko")
    try:
        assert said(gate(**FAR, epochs=3)) == (
            "4개 중 1개 틀림. 아직 수렴하지 않았습니다. 최대 반복 횟수 값을 늘리세요. "
            "선형 분리 가능: 결정 직선이 존재합니다."
        )
    finally:
        set_language("en")


def test_run_prints_the_diagnoses(command, write):
    file = {"format": 3, "model": "perceptron", "data": {"x": GATE, "y": OR}}
    path = write(json.dumps(file | {"settings": FAR | {"epochs": 3}}), "or.chalk")
    assert command("run", path)[1]["diagnoses"][:2] == [
        {
            "kind": "some_wrong",
            "figures": {"wrong": 1, "count": 4},
            "cures": [],
            "text": "1 of 4 wrong.",
        },
        {
            "kind": "not_yet",
            "figures": {},
            "cures": [{"epochs": 30}],
            "text": "Not converged yet. Raise Epochs.",
        },
    ]


@pytest.mark.parametrize("model", exercises.ANY)
@given(data=st.data())
def test_every_cure_can_be_made_and_run_says_what_the_window_says(model, data):
    run = data.draw(exercises.ANY[model])
    for cure in (cure for each in diagnosed(run) for cure in each.cures):
        assert run.edited(cure).settings != run.settings
    assert "{" not in said(run)
    printed = " ".join(each["text"] for each in report.run(run)["diagnoses"])
    assert printed.replace("\N{NO-BREAK SPACE}", " ") == said(run)

"""What the network's blackboard and worksheets say, on numbers that are worked by hand."""

import numpy as np
import pytest

from models.export.latex import write_latex
from models.homework.table import Layout
from models.registry import WORKSHEETS, board_of
from models.run.clock import Position
from models.run.timeline import Timeline
from models.working.board import (
    BoardOptions,
    Fold,
    Matrices,
    cells,
    matrix_pieces,
    pieces,
)
from models.working.focus import Focus
from models.working.markup import to_plain
from models.working.printing import joined
from models.working.terms import Matrix
from tests.helpers import experiment
from tests.models.test_target_scaling import regression

PHASES = "start", "forward", "error", "backward", "update", "end"
# For x = (1, 2) and t = 1: h = (2, 1), o = 3, E = 2, δ(o) = 2 and δ(h) = (2, −2).
LAYERS = [[[1, 1, 0], [0, -1, 1]], [[2, 1, -1]]]
LINEAR = {"activation": "linear", "output": "linear", "learning_rate": 0.1, "epochs": 2}


def network(x=((1, 2), (0, 1)), t=((1,), (0,)), **settings):
    run = regression(x, t, hidden=[2], **LINEAR).edited(settings)
    s = run.settings
    if "initial_weights" in settings or s.hidden not in ((), (2,)) or len(t[0]) > 1:
        return run
    layers = LAYERS if s.hidden else LAYERS[1:]
    return run.edited({"initial_weights": [[w[not s.bias :] for w in each] for each in layers]})


def board(run, phase, step=1, tried=None, **options):
    position = Position(0, 0) if phase == "start" else Position(step, PHASES.index(phase))
    return board_of(Timeline(run).seek(position), BoardOptions(**options), tried)


def plain(markup):
    return " ".join(to_plain(markup).split())


def matrix_text(piece):
    if not isinstance(piece.source, Matrix):
        return piece.markup
    rows = cells(piece.source, 3)
    marked = ([cell.markup + "*" * active for cell, active, _exact in row] for row in rows)
    return f"[{'; '.join(map(' '.join, marked))}]"


def lines(board):
    """A marked line ends in !, and an active cell of a matrix in *."""

    def text(line):
        if isinstance(line, Fold):
            return line.text
        if isinstance(line, Matrices):
            return "".join(matrix_text(p) for each in line.shown for p in matrix_pieces(each, 3))
        facts = (f if isinstance(f, str) else joined(pieces(f, 3)) for f in line.facts)
        return " | ".join(facts) + " !" * line.marked

    return [plain(text(line)) for line in board.lines]


def formulas(told):
    return [plain(each.markup()) for each in told]


def asked(board):
    return [[plain(each.symbol) for each in part] for part in (board.asked, board.asked_next)]


def sheet(run):
    return WORKSHEETS["mlp"](Layout.of(run.learner()).first)


def sentences(run):
    return list(map(plain, sheet(run).step()))


LIKE_A_PERCEPTRON = "Each unit is like a perceptron whose inputs are the layer before."
MEASURES = "The error measures how far the outputs are from their targets."
PASSED = "δ is a unit's share of the error. It is passed backwards through the weights."
MOVES = "Each weight moves by the rate times δ times its input. {}Point at a unit to see its own."
PULLS, ADDS = "The penalty λ pulls it towards 0. ", "Momentum adds μ times its previous change Δ′. "
CAPTIONS = {
    "start": LIKE_A_PERCEPTRON,
    "forward": "Each unit adds up its weighted inputs, and passes the sum through its function.",
    "error": MEASURES,
    "backward": PASSED,
    "update": MOVES.format(""),
}
PENALISED = {"error": MEASURES + " It leaves out the L2 penalty.", "update": MOVES.format(PULLS)}


@pytest.mark.parametrize(
    ("settings", "other"),
    [
        ({}, {}),
        ({"bias": False, "output": "tanh", "halved": False}, {}),
        ({"absorb_two": True}, {}),
        (
            {"rule": "batch"},
            {
                "forward": "Every sample passes through the layers. "
                "Point at a sample to see its numbers."
            },
        ),
        (
            {"hidden": []},
            {
                "start": "There is no hidden layer. Each output unit is like a perceptron.",
                "backward": "δ is a unit's share of the error. "
                "There is no layer to pass it back to.",
            },
        ),
        (
            {"halved": False, "absorb_two": True},
            {
                "backward": PASSED
                + " The 2 from the square is left out of δ: it is folded into the rate."
            },
        ),
        ({"momentum": 0.5}, {"update": MOVES.format(ADDS)}),
        ({"l2": 0.1}, PENALISED),
        ({"l2": 0.1, "momentum": 0.5}, PENALISED | {"update": MOVES.format(PULLS + ADDS)}),
    ],
)
def test_each_setting_changes_just_its_own_captions(settings, other):
    run = network(**settings)
    assert {phase: board(run, phase).caption for phase in CAPTIONS} == CAPTIONS | other


def test_a_step_is_told_line_by_line():
    start, forward, error, backward, update = (board(network(), phase) for phase in PHASES[:5])
    assert lines(start) == ["w(h₁) = (1, 1, 0)", "w(h₂) = (0, −1, 1)", "w(o) = (2, 1, −1)"]
    assert lines(forward) == [
        "#1: | x = (1, 2)",
        "a(h₁) = 1·1 + 1·1 + 0·2 = 2 | h₁ = 2",
        "a(h₂) = 0·1 + (−1)·1 + 1·2 = 1 | h₂ = 1",
        "a(o) = 2·1 + 1·2 + (−1)·1 = 3 | o = 3 !",
    ]
    assert lines(error) == ["#1: | t = (1) | o = (3)", "E = 0.5 × (1 − 3)² = 2 !"]
    assert lines(backward) == ["δ(o) = 3 − 1 = 2 !", "δ(h₁) = 1·2 = 2", "δ(h₂) = −1·2 = −2"]
    assert lines(update)[2:] == [  # the largest changes come first
        "w(x₂→h₁) = 0 − 0.1 × 2·2 = −0.4",
        "w(x₂→h₂) = 1 − 0.1 × (−2)·2 = 1.4",
        "w(h₁→o) = 1 − 0.1 × 2·2 = 0.6",
        "4 more weights",
    ]
    assert list(map(asked, (forward, error, backward, update))) == [
        [["a(o)"], ["o"]],
        [["E"], []],
        [["δ(o)"], ["δ(h₁)"]],
        [["w(x₂→h₁)"], []],
    ]


def test_a_step_is_told_in_matrices():
    start, forward, _error, backward, update = (
        board(network(), phase, matrix=True) for phase in PHASES[:5]
    )
    assert lines(start) == ["W₁ = [1* 1* 0*; 0 −1 1]", "W₂ = [2* 1* −1*]"]
    assert formulas(forward.formulas) == ["a₁ = W₁ x", "a₂ = W₂ h"]
    assert lines(forward) == [
        "a₁ = [1* 1* 0*; 0 −1 1] [1*; 1*; 2*] = [2*; 1]",
        "hᵀ = [2* 1]",
        "a₂ = [2* 1* −1*] [1*; 2*; 1*] = [3*]",
        "oᵀ = [3*]",
    ]
    assert formulas(backward.formulas) == ["δ(o) = o − t", "δ₁ = (W₂ᵀ δ₂) ⊙ f′₁"]
    assert lines(backward) == ["δ₂ = [2*]", "δ₁ = ([1; −1] [2]) ⊙ [1*; 1] = [2*; −2]"]
    assert lines(update)[1:] == ["W₂ = [2* 1* −1*] + [−0.2* −0.4* −0.2*] = [1.8* 0.6* −1.2*]"]


def test_the_matrices_of_a_deep_network_are_numbered():
    run = network(hidden=[1, 1], initial_weights=[[[0, 1, 1]], [[0, 2]], [[0, -1]]])
    forward, backward = (board(run, phase, matrix=True) for phase in ("forward", "backward"))
    assert formulas(forward.formulas) == ["a₁ = W₁ x", "a₂ = W₂ h₁", "a₃ = W₃ h₂"]
    assert formulas(backward.formulas) == ["δ(o) = o − t", "δ₂ = (W₃ᵀ δ₃) ⊙ f′₂"]
    assert asked(backward) == [["δ(o)"], ["δ(h₂)"]]


def test_a_wide_layer_shows_only_its_new_matrix():
    run = network([[1, 1, 1]], [[1]], hidden=[], initial_weights=[[[0, 0, 0, 0]]])
    assert lines(board(run, "update", matrix=True)) == ["W₁ = [0.1* 0.1* 0.1* 0.1*]"]


def test_a_single_layer_without_biases():
    run = network(hidden=[], bias=False)
    assert lines(board(run, "start")) == ["w(o) = (1, −1)"]
    assert lines(board(run, "forward"))[1:] == ["a(o) = 1·1 + (−1)·2 = −1 | o = −1 !"]
    assert lines(board(run, "forward", matrix=True))[1:] == ["oᵀ = [−1*]"]
    assert asked(board(run, "backward")) == [["δ(o)"], []]
    assert lines(board(run, "update")) == [
        "w(x₁→o) = 1 − 0.1 × (−2)·1 = 1.2",
        "w(x₂→o) = −1 − 0.1 × (−2)·2 = −0.6",
    ]


@pytest.mark.parametrize(("absorbed", "delta"), [(False, "2 × (3 − 1) = 4"), (True, "3 − 1 = 2")])
def test_the_error_has_no_half_whether_or_not_the_2_is_absorbed(absorbed, delta):
    run = network(halved=False, absorb_two=absorbed)
    assert lines(board(run, "error"))[1] == "E = (1 − 3)² = 4 !"
    assert lines(board(run, "backward"))[0] == f"δ(o) = {delta} !"


def test_momentum_and_the_penalty_in_the_second_step():
    """The first sample is met exactly, so that in its step only the penalty moves the weights."""
    run = network(hidden=[], momentum=0.5, l2=0.2)
    assert lines(board(run, "update", 2)) == [
        "w(1→o) = 2 + 0.5 × 0 − 0.1 × 1.02 = 1.898",
        "w(x₁→o) = 0.98 + 0.5 × (−0.02) − 0.1 × (1.02·0 + 0.2·0.98) = 0.9504",
        "w(x₂→o) = −0.98 + 0.5 × 0.02 − 0.1 × (1.02·1 + 0.2·(−0.98)) = −1.0524",
    ]
    assert lines(board(run, "update", 2, matrix=True))[1:] == ["Δ′W₁ = [0* −0.02* 0.02*]"]
    threshold = run.edited({"notation": "negnevitsky"})
    assert lines(board(threshold, "start")) == ["w(Y) = (1, −1) | θ(Y) = −2"]
    assert formulas(board(threshold, "update").formulas) == [
        "w_i ← w_i + μ Δ′w_i + α (δ(Y) x_i − λ w_i)",
        "θ(Y) ← θ(Y) + μ Δ′θ(Y) − α δ(Y)",
    ]


@pytest.mark.parametrize("setting", ["momentum", "l2"])
def test_fewer_of_the_longer_updates_are_shown(setting):
    assert lines(board(network(**{setting: 0.1}), "update"))[3:] == ["6 more weights"]


def test_a_batch_step_tells_of_the_sample_that_is_pointed_at():
    run, second = network(rule="batch"), (Focus("sample", 1),)
    assert lines(board(run, "error", foci=second)) == [
        "#2: | t = (0) | o = (2)",
        "E[2] = 0.5 × (0 − 2)² = 2",
        "E = 2 + 2 = 4 !",
    ]
    assert formulas(board(run, "error").formulas) == ["E[k] = ½ (t[k] − o[k])²", "E = ∑_k E[k]"]
    assert lines(board(run, "forward"))[0] == "#1: | x = (1, 2)"


def test_the_end_of_an_epoch_gives_the_error_of_the_new_weights():
    run = network([[1]], [[2]], hidden=[], bias=False, initial_weights=[[[1]]])
    assert lines(board(run, "end"))[0] == "Over all samples: | E = 0.405"  # ½ (2 − 1.1)²


def test_a_unit_that_is_pointed_at_gets_its_own_lines_and_row():
    second = (Focus("node", 1),)
    shown = lines(board(network(train_bias=False), "update", foci=second))
    assert [line.split()[0] for line in shown] == ["w(x₁→h₂)", "w(x₂→h₂)"]
    assert lines(board(network(), "start", matrix=True, foci=second)) == [
        "W₁ = [1 1 0; 0* −1* 1*]",
        "W₂ = [2 1 −1]",
    ]

    def units(**options):
        return [line.split()[0] for line in lines(board(network(hidden=[9]), "start", **options))]

    assert units() == ["w(h₁)", "w(h₂)", "w(h₃)", "w(h₄)", "w(o)", "5"]
    assert units(foci=(Focus("node", 7),))[4:] == ["w(h₈)", "w(o)", "4"]


SCALED = network(t=[[10], [30]], target_scaling="minmax")


def test_scaled_targets_are_converted_both_ways():
    prediction = "In the data's units: | o^* = 10 + 20 × 3 = 70"
    assert lines(board(SCALED, "forward"))[-1] == prediction
    assert lines(board(SCALED, "error"))[1] == "The target is scaled: | t = (10 − 10) / 20 = 0"
    tried = board(SCALED, "start", tried=np.array([1.0, 2]))
    assert tried.caption == "The tried input passes through the layers. Nothing is learned."
    assert lines(tried)[:2] == ["the tried input: | x = (1, 2)", prediction]


@pytest.mark.parametrize(("node", "target"), [(1, "t₁ = (10"), (2, "t₁ = (10"), (3, "t₂ = (5")])
def test_of_several_scaled_targets_the_one_pointed_at_is_converted(node, target):
    run = network(t=[[10, 5], [30, 7]], target_scaling="minmax")
    assert target in lines(board(run, "error", foci=(Focus("node", node),)))[1]


BIAS = "Each unit adds its bias to the weighted sum of the layer before."
THRESHOLD = "Each unit takes its threshold from the weighted sum of the layer before."
NO_BIAS = "Each unit takes the weighted sum of the layer before, with no bias."
RULE = [
    "The layers are (x₁, x₂) → (h₁, h₂) → (o).",
    BIAS,
    "The hidden units then apply the identity, and the output units the identity.",
    "Find δ for the output units, and then backwards, all with the old weights.",
    "Then each weight moves to lower the error E, by the rate times δ times its input.",
]
ABSORBED = "Leave the 2 from the square out of δ: it is folded into the rate."
PENALTY = (
    "Once in each step, a weight that is no bias also loses the rate times λ times its old value, "
    "with λ = 0.02. E leaves this penalty out."
)
MOMENTUM = (
    "Each weight also moves by μ times its previous change Δ′, with μ = 0.9. "
    "In the first step, Δ′ is 0."
)
SINGLE = [
    "The layers are (x₁, x₂) → (o).",
    BIAS,
    "The output units then apply tanh.",
    "Find δ for each output unit.",
    RULE[-1],
]
THRESHOLDS = {"notation": {"bias_place": "threshold"}}


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({}, RULE),
        ({"absorb_two": True}, RULE),
        ({"halved": False}, RULE),
        ({"halved": False, "absorb_two": True}, [*RULE[:4], ABSORBED, RULE[4]]),
        ({"hidden": [], "output": "tanh", "activation": "step"}, SINGLE),
        ({"bias": False, "train_bias": False} | THRESHOLDS, [RULE[0], NO_BIAS, *RULE[2:]]),
        ({"train_bias": False}, [*RULE, "The biases stay fixed."]),
        (
            {"train_bias": False} | THRESHOLDS,
            [RULE[0], THRESHOLD, *RULE[2:], "The thresholds stay fixed."],
        ),
        ({"l2": 0.02}, [*RULE, PENALTY]),
        ({"momentum": 0.9}, [*RULE, MOMENTUM]),
        ({"rule": "batch"}, [*RULE, "The samples' moves are added up, and made at once."]),
        (
            {"activation": "step", "momentum": 0.9},
            [*RULE[:2], "Its output is +1 if that is 0 or more, and else −1."],
        ),
    ],
)
def test_a_worksheet_states_the_rule_of_its_settings(settings, wanted):
    assert sentences(network(**settings)) == wanted


def test_a_worksheet_names_the_functions_and_the_scale_of_the_targets():
    assert sentences(SCALED.edited({"activation": "relu", "output": "sigmoid"}))[2:4] == [
        "The hidden units then apply ReLU, and the output units the sigmoid.",
        "The targets t are scaled: in the data's units, each is 10 + 20 × t.",
    ]
    two = sheet(network(t=[[1, 2], [3, 4]])).targets()
    assert {plain(name): t.tolist() for name, t in two.items()} == {"t₁": [1, 3], "t₂": [2, 4]}


def test_a_worksheet_has_the_formulas_of_both_layers():
    assert formulas(sheet(network(output="tanh")).formulas()) == [
        "a(h_j) = ∑_i=0^2 w_ji x_i",
        "h_j = a(h_j)",
        "a(o) = ∑_i=0^2 w_i h_i",
        "o = tanh(a(o))",
        "E = ½ (t − o)²",
        "δ(o) = (o − t) (1 − o²)",
        "δ(h_j) = w_j δ(o)",
        "w_ji ← w_ji − ρ δ(h_j) x_i",
        "w_i ← w_i − ρ δ(o) h_i",
    ]
    assert formulas(sheet(network(hidden=[], l2=0.1)).formulas()) == [
        "a(o) = ∑_i=0^2 w_i x_i",
        "o = a(o)",
        "E = ½ (t − o)²",
        "δ(o) = o − t",
        "w_i ← w_i − ρ (δ(o) x_i + λ w_i)",
        "w(1→o) ← w(1→o) − ρ δ(o)",
    ]
    assert formulas(sheet(network(activation="step")).formulas())[2:] == [
        "a(o) = ∑_i=0^2 w_i h_i",
        "o = 1 (a(o) ≥ 0); −1 (a(o) < 0)",
        "E = ½ (t − o)²",
    ]


@pytest.mark.parametrize("bias", [True, False])
def test_a_worksheet_draws_the_lines_of_the_first_layer(bias):
    worksheet = sheet(network(bias=bias))
    edges = worksheet.sketch(worksheet.learner.start().weights).edges
    planes = {plain(edge.name): edge.plane.tolist() for edge in edges}
    assert planes == {"h₁": [int(bias), 1, 0], "h₂": [0, -1, 1]}


def test_the_latex_has_the_output_layers_formulas_and_the_constants():
    run = experiment("mlp", [[0], [1]], [0, 1], hidden=[2], momentum=0.9, learning_rate=0.25)
    document = "".join(write_latex(run, 1).decode().split())
    assert (r"\rho=0.25" in document, r"\mu=0.9" in document, r"\lambda" in document) == (1, 1, 0)
    assert document.count(r"\leftarrow") >= 2

"""What the blackboard and a worksheet say of a map's step. The numbers are worked by hand."""

import numpy as np
import pytest

from models.homework.table import Layout
from models.registry import WORKSHEETS, board_of
from models.run.clock import END, Position
from models.run.timeline import Timeline
from models.working.board import BoardOptions, Matrices, Statement, pieces
from models.working.focus import Focus
from models.working.markup import to_plain
from models.working.printing import Formula, joined
from tests.helpers import experiment

START, SCORES, WINNER, THIRD, UPDATE = range(5)
BUBBLE = {"neighbourhood": "bubble", "radius": 1}
BATCH, DOT, ROOT = {"rule": "batch"}, {"match": "dot"}, {"root": True}
UNIT, LVQ = {"normalise": True}, {"lvq": True}
PUSHING = LVQ | {"node_classes": list("aab")}


def run(x=((4, 6), (9, 0)), y="ba", **settings):
    """The first sample is 25, 8 and 61 from the nodes, and the second 68, 65 and 2."""
    usual = {"rows": 1, "columns": 3, "radius": 0, "order": "fixed", "epochs": 1}
    return experiment(
        "som", x, y, **usual | {"initial_weights": [[1, 2], [2, 4], [10, 1]]} | settings
    )


def board(phase, settings=None, tried=None, **options):
    frame = Timeline(run(**settings or {})).seek(Position(min(phase, 1), phase))
    return board_of(frame, BoardOptions(**options), tried)


def plain(markup):
    return " ".join(to_plain(markup).split())


def lines(shown):
    """A marked line starts with a star, and a matrix is given by its formula or its name."""

    def line(each):
        if isinstance(each, Matrices):
            names = (m.markup() if isinstance(m, Formula) else m.symbol for m in each.shown)
            return f"[{plain('; '.join(names))}]"
        if not isinstance(each, Statement):
            return each.text
        facts = (f if isinstance(f, str) else joined(pieces(f, 3)) for f in each.facts)
        return "*" * each.marked + plain(", ".join(facts))

    return list(map(line, shown.lines))


def at(kind, index):
    return {"foci": (Focus(kind, index),)}


SCALED = " A node that has moved is then scaled to length 1."


@pytest.mark.parametrize(
    ("phase", "settings", "caption"),
    [
        (START, {}, "Each node j has a weight for each feature, and so a place among the data."),
        (SCORES, {}, "Take an input, and find its squared distance to each node."),
        (SCORES, ROOT, "Take an input, and find its distance to each node."),
        (SCORES, DOT | ROOT, "Take an input, and find its dot product with each node."),
        (SCORES, BATCH,
         "Every sample is compared with every node. Point at a sample to see its numbers."),
        (WINNER, {}, "The nearest node wins. On a tie, the lowest number does."),
        (WINNER, DOT, "The largest dot product wins. On a tie, the lowest number does."),
        (THIRD, {}, "The radius σ is 0, so the winner has no neighbours and moves alone."),
        (THIRD, BUBBLE, "A node at the distance d from the winner on the lattice is pulled by h."),
        (THIRD, {"neighbourhood": "listed"},
         "A node at the distance d from the winner on the lattice is pulled by h."),
        (THIRD, {"radius": 0.01},
         "A node at the distance d from the winner on the lattice is pulled by h."),
        (THIRD, BUBBLE | {"neighbourhood": "square"},
         "A node that is d rows or columns from the winner is pulled by h."),
        (THIRD, LVQ, "The winner's class is the sample's, so the winner is right."),
        (THIRD, PUSHING, "The winner's class is not the sample's, so the winner is wrong."),
        (UPDATE, {}, "The winner moves towards the input."),
        (UPDATE, UNIT, "The winner moves towards the input." + SCALED),
        (UPDATE, BUBBLE,
         "The winner and its neighbours move towards the input. Point at any node."),
        (UPDATE, BATCH, "Each node moves to the mean of the samples that it won. This is k-means."),
        (UPDATE, BATCH | BUBBLE, "Each node moves to the mean of the samples, weighted by h."),
        (UPDATE, BATCH | UNIT,
         "Each node moves to the mean of the samples, weighted by h." + SCALED),
        (UPDATE, LVQ | BATCH | BUBBLE, "The winner moves towards the input."),
        (UPDATE, PUSHING, "The winner moves away from the input."),
    ],
)  # fmt: skip
def test_the_caption_says_what_the_phase_does(phase, settings, caption):
    settings = {"node_classes": list("aba")} | settings
    assert board(phase, settings).caption == caption


WEIGHTS = ["w₁ = (1, 2)", "w₂ = (2, 4)", "w₃ = (10, 1)"]
D = [
    "D₁ = (1 − 4)² + (2 − 6)² = 25",
    "D₂ = (2 − 4)² + (4 − 6)² = 8",
    "D₃ = (10 − 4)² + (1 − 6)² = 61",
]
X = "#1:, x = (4, 6)"
MOVE = ["node 2, the winner", "*w₁₂ = 2 + 0.5 × (4 − 2) = 3", "*w₂₂ = 4 + 0.5 × (6 − 4) = 5"]
PULLED = [
    "node 2, the winner",
    "*w₁₂ = 2 + 0.5 × 1 × (4 − 2) = 3",
    "*w₂₂ = 4 + 0.5 × 1 × (6 − 4) = 5",
]
STAYS = "Nothing pulls at this node, so it stays."
RIGHT = LVQ | {"node_classes": list("aba")}


@pytest.mark.parametrize(
    ("phase", "settings", "options", "wanted"),
    [
        (START, {}, {}, [*WEIGHTS, "α = 0.5"]),
        (START, BATCH, {}, WEIGHTS),
        (START, BATCH | BUBBLE, {"matrix": True}, ["[W]", "σ = 1"]),
        (START, RIGHT, {}, ["node 1 (a):, w₁ = (1, 2)", "node 2 (b):, w₂ = (2, 4)",
                            "node 3 (a):, w₃ = (10, 1)", "α = 0.5"]),
        (SCORES, {}, {}, [X, *D]),
        (SCORES, {}, {"matrix": True}, ["[x; W]", "[D]"]),
        (SCORES, DOT, {"matrix": True}, ["[S = xᵀ W]"]),
        (WINNER, {}, {}, [X, D[0], f"*{D[1]}", D[2], "*Winner: node 2"]),
        (WINNER, ROOT, {}, [X, "D₁ = √((1 − 4)² + (2 − 6)²) = 5",
                            "*D₂ = √((2 − 4)² + (4 − 6)²) ≈ 2.83",
                            "D₃ = √((10 − 4)² + (1 − 6)²) ≈ 7.81", "*Winner: node 2"]),
        (WINNER, BATCH, {}, ["#1:, node 2, D₂ = 8", "#2:, node 3, D₃ = 2"]),
        (THIRD, {}, {}, ["*h(2, 2) = 1"]),
        (THIRD, BUBBLE, {}, ["c = 2, σ = 1", "h(2, 1) = 1 (1 ≤ 1)", "*h(2, 2) = 1 (0 ≤ 1)",
                             "h(2, 3) = 1 (1 ≤ 1)"]),
        (THIRD, {"neighbourhood": "listed"}, {},
         ["c = 2", "h(2, 1) = 0.5 (1 ≤ 1)", "*h(2, 2) = 1 (0 = 0)", "h(2, 3) = 0.5 (1 ≤ 1)"]),
        (THIRD, BATCH, at("node", 2), ["*h(c₂, 3) = 1"]),
        (THIRD, BATCH, at("sample", 1), ["*h(c₂, 3) = 1"]),
        (THIRD, PUSHING, {}, ["node 2 has the class a, C(c) = 2", "#1 has the class b, C(x) = 1",
                              "*s = −1 (2 ≠ 1)"]),
        (THIRD, LVQ | {"y": [0, 7]}, {}, ["node 2 has the class 7, C(c) = 7",
                                          "#1 has the class 0, C(x) = 0", "*s = −1 (7 ≠ 0)"]),
        (UPDATE, {}, {}, MOVE),
        (UPDATE, {}, at("node", 2), [*MOVE, "node 3", STAYS]),
        (UPDATE, BUBBLE, {}, ["node 1", "w₁₁ = 1 + 0.5 × 1 × (4 − 1) = 2.5",
                              "w₂₁ = 2 + 0.5 × 1 × (6 − 2) = 4", *PULLED]),
        (UPDATE, BATCH, {}, ["node 2", "*w₁₂ = 1·4 / (1 + 0) = 4", "*w₂₂ = 1·6 / (1 + 0) = 6"]),
        (UPDATE, BATCH, at("node", 0), ["node 1", STAYS]),
        (UPDATE, PUSHING, {}, ["node 2, the winner", "*w₁₂ = 2 + (−1) × 0.5 × (4 − 2) = 1",
                               "*w₂₂ = 4 + (−1) × 0.5 × (6 − 4) = 3"]),
        (UPDATE, PUSHING, at("node", 0), ["node 1", STAYS]),
        (UPDATE, UNIT | {"x": [[4, 4], [9, 0]]}, {},
         ["node 2, the winner", "v₁₂ = 2 + 0.5 × (4 − 2) = 3", "v₂₂ = 4 + 0.5 × (4 − 4) = 4",
          "‖v₂‖ = √(3² + 4²) = 5", "*w₁₂ = 3 / 5 = 0.6", "*w₂₂ = 4 / 5 = 0.8"]),
        (UPDATE, {}, {"matrix": True}, ["[w₂ ← w₂ + α (x − w₂)]", "[W]"]),
        (UPDATE, {}, {"matrix": True} | at("node", 0), ["[w₁ ← w₁ + α h(2, 1) (x − w₁)]", "[W]"]),
        (UPDATE, PUSHING, {"matrix": True}, ["[w₂ ← w₂ + s α (x − w₂)]", "[W]"]),
        (UPDATE, PUSHING, {"matrix": True} | at("node", 0), ["[w₁ ← w₁ + 0 (x − w₁)]", "[W]"]),
        (UPDATE, UNIT, {"matrix": True}, ["[v₂ ← w₂ + α (x − w₂)]", "[w₂ ← v₂ / ‖v₂‖]"]),
        (UPDATE, BATCH, {"matrix": True}, ["[W]"]),
        (UPDATE, BATCH | UNIT, {"matrix": True}, ["[w₂ ← v₂ / ‖v₂‖]", "[W]"]),
        (UPDATE, BATCH | UNIT, {"matrix": True} | at("node", 0), ["[W]"]),
    ],
)  # fmt: skip
def test_the_lines_work_the_phase_out(phase, settings, options, wanted):
    assert lines(board(phase, settings, **options)) == wanted


def test_the_update_shows_the_neighbour_that_is_pulled_most():
    titles = lines(board(UPDATE, {"neighbourhood": "listed"}))[::3]
    assert titles == ["node 1", "node 2, the winner"]


def test_with_three_features_there_is_room_for_one_node():
    wide = BUBBLE | {"x": [[0, 0, 0], [1, 1, 1]], "initial_weights": np.eye(3).tolist()}
    for options, title in (({}, "node 1, the winner"), (at("node", 1), "node 2")):
        shown = lines(board(UPDATE, wide, **options))
        assert (shown[0], len(shown)) == (title, 4)
    assert lines(board(UPDATE, wide, matrix=True)) == ["[w₁ ← w₁ + α (x − w₁)]"]


@pytest.mark.parametrize(("settings", "best"), [({}, [1, 2, 3]), (DOT, [6, 7, 8])])
def test_of_many_nodes_the_best_are_shown_and_asked_for(settings, best):
    many = {"x": [[1], [2]], "columns": 8, "initial_weights": [[j] for j in range(8)]}
    shown = board(SCORES, many | settings)
    assert [line.focus.index + 1 for line in shown.lines[1:-1]] == best
    assert [quantity.index[1] + 1 for quantity in shown.asked] == best
    assert lines(shown)[-1] == "5 more nodes"


@pytest.mark.parametrize(
    ("phase", "settings", "asked", "formulas"),
    [
        (SCORES, ROOT, "D₁ D₂ D₃", ["D_j = √(∑_i=1^2 (w_ij − x_i)²)"]),
        (THIRD, {"radius": 1}, "h(2, 1)", ["h(c, j) = exp(−d² / (2 σ²))"]),
        (THIRD, LVQ, "s", ["s = 1 (C(c) = C(x)); −1 (C(c) ≠ C(x))"]),
        (UPDATE, LVQ, "w₁₂ w₂₂", ["w_ij ← w_ij + s α (x_i − w_ij) (j = c)"]),
        (UPDATE, UNIT, "v₁₂ v₂₂ w₁₂ w₂₂", ["v_ij = w_ij + α (x_i − w_ij) (j = c)",
                                           "‖v_j‖ = √(∑_i=1^2 v_ij²)",
                                           "w_ij ← v_ij / ‖v_j‖ (j = c)"]),
    ],
)  # fmt: skip
def test_the_formulas_and_what_the_quiz_asks(phase, settings, asked, formulas):
    shown = board(phase, settings)
    assert " ".join(plain(each.symbol) for each in (*shown.asked, *shown.asked_next)) == asked
    assert [plain(each.markup()) for each in shown.formulas] == formulas


def test_the_matrices_mark_the_winner_or_else_the_node_that_is_pointed_at():
    def marked(phase, **options):
        return board(phase, matrix=True, **options).lines[0].shown[1].active_column

    assert [marked(SCORES), marked(SCORES, **at("node", 2))] == [None, 2]
    assert marked(WINNER, **at("node", 2)) == 1


@pytest.mark.parametrize("settings", [{}, BATCH, UNIT, RIGHT])
def test_a_tried_input_finds_its_winner(settings):
    shown = board(START, settings, np.array([9.0, 1]))
    assert shown.caption == "The tried input goes to its winner. Nothing is learned."
    assert [lines(shown)[0], lines(shown)[-1]] == ["*Predicted class: a", "*Winner: node 3"]


def test_an_epoch_closes_with_the_error():
    def closing(**settings):
        return lines(board_of(Timeline(run(**settings)).seek(END), BoardOptions()))

    assert closing(**BATCH, epochs=2)[-2:] == [
        "Quantization error = 0",
        "The mean distance from a sample to its winner",
    ]
    assert closing(**LVQ, node_classes=list("aaa"))[-1] == "1 of 2 wrong."


SQUARED = "The node with the least squared distance D from the input is the winner c."
ALONE = "Only the winner moves: by the rate times its difference from the input."
ROW = "The 3 nodes lie in a row, 1 apart."
ROWS = "The nodes lie in 2 rows of 3, 1 apart, numbered row by row."
PULL = "The pull h depends on d, the distance from the winner on the lattice."
EACH = "Each node moves by the rate times h times its difference from the input."
SHEET = BUBBLE | {"rows": 2, "initial_weights": "random"}


@pytest.mark.parametrize(
    ("settings", "wanted"),
    [
        ({}, [SQUARED, ALONE]),
        (ROOT, ["The node with the least distance D from the input is the winner c.", ALONE]),
        (DOT | ROOT,
         ["The node with the largest dot product S with the input is the winner c.", ALONE]),
        (UNIT, [SQUARED, ALONE,
                "Then divide each node that has moved by its length, unless that is 0."]),
        (BUBBLE | {"lattice": "hexagonal"}, [SQUARED, ROW, PULL, EACH]),
        (BUBBLE | {"wrap": True}, [SQUARED, ROW, "Opposite edges are joined.", PULL, EACH]),
        (SHEET | {"lattice": "hexagonal"},
         [SQUARED, ROWS, "The lattice is hexagonal: every second row is shifted right by ½.", PULL,
          EACH]),
        (SHEET | {"neighbourhood": "square"},
         [SQUARED, ROWS, "The pull h depends on d, the number of rows or columns from the winner.",
          EACH]),
        (BATCH,
         [SQUARED, "Each node moves to the mean of the samples that it won, if it won any."]),
        (BATCH | BUBBLE,
         [SQUARED, ROW, PULL, "Each node goes to the mean of all samples, weighted by h."]),
        (LVQ | BATCH | BUBBLE,
         [SQUARED, "Each node has a class C, given in brackets after its name.", ALONE,
          "It moves towards the input if their classes are the same, and else away from it."]),
    ],
)  # fmt: skip
def test_a_worksheet_gives_the_rule_in_words(settings, wanted):
    sheet = WORKSHEETS["som"](Layout.of(run(**settings).learner()).first)
    assert sheet.step() == [wanted[0], "On a tie, the lowest number wins.", *wanted[1:]]
    targets = {name: values.tolist() for name, values in sheet.targets().items()}
    assert targets == ({"C(x)": [1, 2]} if "lvq" in settings else {})


@pytest.mark.parametrize(
    ("settings", "between"),
    [({}, []), (BUBBLE, ["h(c, 1)", "h(c, 2)", "h(c, 3)"]), (LVQ | BUBBLE, ["C(x)", "C(c)", "s"])],
)
def test_the_steps_have_columns_for_the_third_phase(settings, between):
    titles = [column.title for column in Layout.of(run(**settings).learner()).columns]
    assert titles[titles.index("c") + 1 : titles.index("Δw_{11}")] == between

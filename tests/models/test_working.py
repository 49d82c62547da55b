"""What is told of a step is the step."""

import json
import re
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.commands import report
from models.export.latex import board_latex, write_latex
from models.export.script import write_script
from models.homework.table import Layout
from models.registry import board_of, working_of
from models.run.clock import Position
from models.run.timeline import Timeline
from models.working.board import BoardOptions, Matrices, Statement, pieces
from models.working.markup import to_plain
from models.working.printing import Formula, joined
from models.working.terms import Inline, Matrix, Operation, Quantity, When, evaluate
from tests import exercises
from tests.calculator import check_line
from tests.helpers import GATE, OR, cases, experiment, final_state


def frames(run, step):
    timeline = Timeline(run)
    phases = range(1, run.clock.after(step).phase + 1)
    return [timeline.seek(Position(0, 0)), *(timeline.seek(Position(step, n)) for n in phases)]


def lines(board, digits=3):
    for line in board.lines:
        if isinstance(line, Statement):
            facts = (f if isinstance(f, str) else joined(pieces(f, digits)) for f in line.facts)
            yield to_plain(", ".join(facts))


def matrix_value(term):
    if isinstance(term, Matrix):
        return np.array(
            [[term.cell(r, c).value for c in term.columns] for r in term.rows], float
        ).reshape(len(term.rows), len(term.columns))
    if isinstance(term, Operation):
        return term.operator.compute(*map(matrix_value, term.parts))
    assert isinstance(term, Quantity | Inline | When) or hasattr(term, "value")
    return evaluate(term)


def check_step(run, step, digits=3):
    shown, checked = frames(run, step), 0
    for frame in shown:
        board = board_of(frame, BoardOptions(unfolded=True, digits=digits))
        checked += sum(map(check_line, lines(board, digits)))
        in_matrices = board_of(frame, BoardOptions(matrix=True))
        products = (
            m for line in in_matrices.lines if isinstance(line, Matrices) for m in line.shown
        )
        for formula in (*products, *in_matrices.formulas):
            if isinstance(formula, Formula) and "\\mathbf" in formula.latex:
                left, right = matrix_value(formula.left), matrix_value(formula.right)
                held = not getattr(run.settings, "train_bias", True) and "Δ" in formula.markup()
                assert held or np.ravel(right) == pytest.approx(np.ravel(left), abs=1e-9), (
                    formula.markup()
                )
        for each in (board, in_matrices):
            assert board_latex(each).replace("…", "").isascii()
    assert checked
    working = working_of(shown[-1])
    for column in working.columns(whole=True):
        if isinstance(quantity := working.item(column), Quantity) and quantity.term:
            assert evaluate(quantity.term) == pytest.approx(quantity.value, abs=1e-9), column.name
    grid = run.settings.weight_grid(run.data)
    told = sorted(each.value for each in working.new_weights())
    assert told == sorted(grid.shown(shown[-1].state.weights)[grid.cells >= 0])


@pytest.mark.parametrize("model", exercises.ANY)
@cases(60)
@given(data=st.data(), digits=st.sampled_from([2, 3, 6, 10]))
def test_every_printed_term_gives_its_printed_result(model, data, digits):
    run = data.draw(exercises.ANY[model])
    check_step(run, data.draw(st.integers(1, final_state(run).step)), digits)


POINTS, CLASSES = [[0.3, -1.2], [2, 0.7], [-0.4, 0.1], [1.1, 1.9]], ["a", "b", "c", "b"]
STEEP_LAYERS = [[[0.1, 1, 2], [0.2, -1, 1]], [[701, 1, 0], [700, 0, 1], [699, 1, 1]]]
EACH_RULE = [
    ("perceptron", {"at_zero": "wrong", "dead_zone": 0.3, "initial_weights": [0.1, -0.4, 0.2]}),
    ("perceptron", {"update": "error", "notation": "haykin"}),
    ("perceptron", {"coding": "binary", "notation": "negnevitsky", "schedule": "linear"}),
    ("perceptron", {"multiclass": True, "schedule": "inverse", "notation": "hagan"}),
    ("perceptron", {"activation": "linear", "halved": False, "decay": 0.5}),
    ("perceptron", {"activation": "linear"}),
    ("perceptron", {"activation": "sigmoid"}),
    ("perceptron", {"activation": "sigmoid", "initial_weights": [1, 9, 14]}),
    *(
        ("som", {"rows": 2, "columns": 3, "neighbourhood": n})
        for n in ("gaussian", "square", "listed")
    ),
    ("som", {"rows": 1, "columns": 3, "match": "dot", "decay_each": "step"}),
    ("mlp", {"hidden": [2, 2]}),
    ("mlp", {"activation": "sigmoid", "halved": False, "notation": "negnevitsky"}),
    ("mlp", {"activation": "relu", "output": "linear", "hidden": [7], "learning_rate": 0.1}),
    ("mlp", {"output": "softmax"}),
    ("mlp", {"output": "softmax", "hidden": [2], "initial_weights": STEEP_LAYERS}),
]


@pytest.mark.parametrize("rule", ["online", "batch"])
@pytest.mark.parametrize(("model", "changes"), EACH_RULE)
def test_each_rule_on_numbers_in_which_nothing_cancels(model, changes, rule):
    run = experiment(model, POINTS, CLASSES, rule=rule, epochs=3, **changes)
    for step in (1, 2, 4) if rule == "online" else (1,):
        check_step(run, step)


def test_the_dead_zone_has_two_sides():
    run = experiment("perceptron", GATE, OR, rule="online", at_zero="wrong", dead_zone=0.2)
    formula = Layout.of(run.learner()).first.formulas()[1]
    assert to_plain(formula.markup()) == "τ(a) = 1 (a > θ); 0 (|a| ≤ θ); −1 (a < −θ)"


def test_samples_and_classes_count_from_1():
    weights = [[0, 0, 0], [1, 0, 0], [0, 0, 0]]
    run = experiment("perceptron", POINTS, CLASSES, multiclass=True, initial_weights=weights)
    assert report.run(run, 1, trace=True)["trace"][0]["wrong_set"].tolist() == [1, 3]
    working = Layout.of(run.learner()).first
    assert working.label_values() == {"a": 1, "b": 2, "c": 3}
    assert working.weight(1, 2).meaning == "the weight of x2 (b)"


@pytest.mark.parametrize("model", exercises.ANY)
@given(data=st.data())
def test_an_exported_script_prints_the_very_numbers_of_the_app(model, data):
    run, printed = data.draw(exercises.ANY[model]), []
    exec(write_script(run, sys.maxsize), {"print": printed.append})
    assert printed == [report.run(run)["weights"]]


@pytest.mark.parametrize(
    ("model", "changes", "wanted"),
    [
        ("perceptron", {}, [
            r"a_{k} = \sum_{i=0}^{2} w_{i}\, x_{ki}",
            r"\tau (a_{k}) = \begin{cases} {1} & (a_{k} \geq 0) \\ "
            r"{{-}1} & (a_{k} < 0) \end{cases}",
            r"J = \sum_{k\in Y} ({-}y_{k}\, a_{k})",
            r"\partial J/\partial w_{i} = {-}\sum_{k\in Y} y_{k}\, x_{ki}",
            r"w_{i} \leftarrow w_{i} + \rho \, \sum_{k\in Y} y_{k}\, x_{ki}",
        ]),
        ("perceptron", {"rule": "online", "notation": "negnevitsky", "coding": "binary"}, [
            r"X = \sum_{i=1}^{2} w_{i}\, x_{i} - \theta",
            r"Y = \begin{cases} {1} & (X \geq 0) \\ {0} & (X < 0) \end{cases}",
            r"w_{i} \leftarrow w_{i} + \alpha \, (Y_{d} - Y)\, x_{i}",
            r"\theta \leftarrow \theta - \alpha \, (Y_{d} - Y)",
        ]),
        ("som", {}, [
            r"D_{j} = \sum_{i=1}^{2} (w_{ij} - x_{i})^{2}",
            r"c = \operatorname*{argmin}_{j}\, D_{j}",
            r"h(c, j) = \exp (\frac{{-}d^{2}}{2\, \sigma^{2}})",
            r"w_{ij} \leftarrow w_{ij} + \alpha \, h(c, j)\, (x_{i} - w_{ij})",
        ]),
        ("mlp", {}, [
            r"a(h_{j}) = \sum_{i=0}^{2} w_{ji}\, x_{i}",
            r"h_{j} = \tanh (a(h_{j}))",
            r"o = \frac{1}{1 + \exp ({-}a(o))}",
            r"E = \frac{1}{2} (t - o)^{2}",
            r"\delta (o) = (o - t)\, o\, (1 - o)",
            r"\delta (h_{j}) = w_{j}\, \delta (o)\, (1 - h_{j}^{2})",
            r"w_{ji} \leftarrow w_{ji} - \rho \, \delta (h_{j})\, x_{i}",
        ]),
    ],
)  # fmt: skip
def test_the_formulas_are_the_books(model, changes, wanted):
    working = Layout.of(experiment(model, GATE, OR, **changes).learner()).first
    assert [formula.latex for formula in working.formulas()] == wanted


def test_a_users_own_symbols_are_used_and_change_no_number():
    own = {"rate": "eta", "sum": "z", "output": "ŷ", "bias": "b", "bias_place": "last"}
    plain, run = (
        experiment("perceptron", GATE, OR, rule="online", notation=n) for n in ("lesson", own)
    )
    titles = [to_plain(column.title) for column in Layout.of(run.learner(), whole=True).columns]
    assert titles == ["η", "x₁", "x₂", "y", "z", "ŷ", "e", "Δw₁", "Δw₂", "Δb", "w₁", "w₂", "b"]
    assert report.run(run)["weights"] == report.run(plain)["weights"]
    assert json.loads(report.to_json(report.run(run)))["settings"]["notation"]["rate"] == "η"


def test_names_stay_text_in_latex(command, write, tmp_path):
    data = {"x": GATE, "y": OR, "features": [r"\input{x} 50%", "a_b & $c^#~"]}
    file = {"format": 1, "model": "perceptron", "data": data}
    file["settings"] = {"initial_weights": [0.375, -0.5, 0.75]}
    assert command("export", write(file), tmp_path / "out.tex")[0] == 0
    latex = (tmp_path / "out.tex").read_text("utf-8")
    assert r"\textbackslash{}input\{x\} 50\%" in latex
    assert r"a\_b \& \$c\textasciicircum{}\#\textasciitilde{}" in latex
    assert re.search(r"1 & 1 & \$0.375\$ & \$\{-\}0.125\$ & \$1.125\$", latex)
    assert b"kotex" not in write_latex(experiment("som", GATE), 1)

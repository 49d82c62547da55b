"""Tables are worked here as a student would, with and without each slip."""

import math
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from models.homework.checking import Mark, check, other_textbook
from models.homework.questions import questions
from models.homework.slips import Slip, explanation
from models.homework.table import Layout, workings
from models.run.clock import Position
from models.run.timeline import Timeline
from models.working.printing import joined, work_out
from tests import exercises
from tests.helpers import cases, experiment
from tests.students import SLIPS, Student, books_for, written

X, Y = [[1, 2], [2, -1], [-1, 1], [0.5, -2]], [1, -1, -1, 1]
VECTORS, NODES = [[1, 1, 0], [0, 0.2, 1], [1, 0, 0.3]], [[0.2, 0.6, 0.5], [0.8, 0.4, 0.7]]
PERCEPTRON = experiment(
    "perceptron", X, Y, rule="online", learning_rate=0.4, decay=0.5, epochs=2,
    initial_weights=[0.3, -0.5, -0.2],
)  # fmt: skip
SOM = experiment(
    "som", VECTORS, rows=1, columns=2, learning_rate=0.6, decay=0.5, epochs=2, order="fixed",
    initial_weights=NODES,
)  # fmt: skip
LAYERS = [[[0.35, 0.15, 0.2], [0.35, 0.25, 0.3]], [[0.6, 0.4, -0.45]]]
NETWORK = experiment(
    "mlp", X[:2], [1, 0], hidden=[2], activation="sigmoid", learning_rate=2, epochs=2,
    initial_weights=LAYERS,
)  # fmt: skip


def perceptron_table(slip=None, digits=9, factor=1):
    table, w = {}, [0.3, -0.5, -0.2]
    earlier = opening = w
    for step in range(1, 9):
        x, y = [1, *X[(step - 1) % 4]], Y[(step - 1) % 4]
        opening = w if step == 5 else opening
        rate = 1 if slip is Slip.RATE else 0.4 if step < 5 or slip is Slip.OLD_RATE else 0.2
        used = {Slip.STALE: earlier, Slip.BATCH: opening, Slip.BIAS: [0, *w[1:]]}.get(slip, w)
        a = round(sum(wi * xi for wi, xi in zip(used, x, strict=True)), digits)
        output = 1 if a >= 0 else -1
        table |= {(step, "sum:0:0"): a, (step, "output:0"): output}
        if output != y or slip is Slip.RIGHT_SAMPLE:
            push = factor * rate * y * (-1 if slip is Slip.SIGN else 1)
            earlier, w = w, [round(wi + push * xi, digits) for wi, xi in zip(w, x, strict=True)]
        table |= {(step, f"new weight:0:{i}"): wi for i, wi in enumerate(w)}
    return table


def som_table(slip=None, digits=9):
    table, w = {}, list(NODES)
    for step in range(1, 7):
        x, rate = VECTORS[(step - 1) % 3], 0.6 if step < 4 or slip is Slip.OLD_RATE else 0.3
        d = [sum(round((a - b) ** 2, digits) for a, b in zip(node, x, strict=True)) for node in w]
        c = d.index(max(d) if slip is Slip.NODE else min(d))
        table |= {
            (step, f"score:0:{j}"): round(d[j] ** (0.5 if slip is Slip.ROOT else 1), digits)
            for j in (0, 1)
        }
        rate = {Slip.SIGN: -rate, Slip.RATE: 1}.get(slip, rate)
        w[c] = [
            round(a + round(rate * (b - a), digits), digits) for a, b in zip(w[c], x, strict=True)
        ]
        table |= {(step, f"new weight:{i}:{j}"): w[j][i] for j in (0, 1) for i in range(3)}
    return table


def network_table(slip=None, digits=9):
    def unit(weights, inputs):
        a = round(sum(p * q for p, q in zip(weights, inputs, strict=True)), digits)
        return round(1 / (1 + math.exp(-a)), digits)

    def moved(weights, delta, inputs):
        rate = {Slip.SIGN: -2, Slip.RATE: 1}.get(slip, 2)
        return [round(w - rate * delta * x, digits) for w, x in zip(weights, inputs, strict=True)]

    table, (hidden, (last,)) = {}, LAYERS
    for step in range(1, 5):
        x, t = [1, *X[(step - 1) % 2]], step % 2
        h = [1, *(unit(row, [0, *x[1:]] if slip is Slip.BIAS else x) for row in hidden)]
        o = unit(last, h)
        delta = round((o - t) * o * (1 - o), digits)
        new_last = moved(last, delta, h)
        through = new_last if slip is Slip.EARLY else last
        deltas = [round(through[j] * delta * h[j] * (1 - h[j]), digits) for j in (1, 2)]
        hidden, last = [moved(row, d, x) for row, d in zip(hidden, deltas, strict=True)], new_last
        table |= {
            (step, "output:0:0:0"): h[1],
            (step, "output:0:1:0"): o,
            (step, "delta:0:0:0"): deltas[0],
        }
        for n, layer in enumerate([hidden, [last]]):
            table |= {
                (step, f"new weight:{n}:{j}:{i}"): w
                for j, row in enumerate(layer)
                for i, w in enumerate(row)
            }
    return table


def typed(table, only=""):
    return {
        place: f"{value:.10f}".rstrip("0").rstrip(".")
        for place, value in table.items()
        if place[1].startswith(only)
    }


CASES = {
    "perceptron": (PERCEPTRON, perceptron_table),
    "som": (SOM, som_table),
    "mlp": (NETWORK, network_table),
}


@pytest.mark.sample(16)
@pytest.mark.parametrize(
    ("model", "slip"),
    [
        ("perceptron", Slip[name])
        for name in ("SIGN", "BIAS", "RATE", "OLD_RATE", "STALE", "RIGHT_SAMPLE", "BATCH")
    ]
    + [("som", Slip[name]) for name in ("SIGN", "RATE", "OLD_RATE", "NODE", "ROOT")]
    + [("mlp", Slip[name]) for name in ("SIGN", "BIAS", "RATE", "EARLY")],
)
@pytest.mark.parametrize("digits", [4, 9])
def test_each_planted_slip_is_named(model, slip, digits):
    run, table = CASES[model]
    assert check(run, typed(table(slip, digits))).slips[0] is slip


@pytest.mark.parametrize("slip", [Slip.SIGN, Slip.RATE, Slip.OLD_RATE, Slip.NODE])
def test_the_weights_alone_are_enough_to_name_it(slip):
    assert check(SOM, typed(som_table(slip, 3), "new weight")).slips[0] is slip


@pytest.mark.parametrize("model", CASES)
@pytest.mark.parametrize("digits", [2, 3, 4, 6])
@pytest.mark.parametrize("only", ["", "new weight"])
def test_rounding_as_you_go_is_no_mistake(model, digits, only):
    run, table = CASES[model]
    answers = typed(table(None, digits), only)
    assert check(run, answers).marks == dict.fromkeys(answers, Mark.RIGHT)


@pytest.mark.parametrize("model", exercises.ANY)
@cases(25)
@given(data=st.data(), form=st.sampled_from([".2f", ".3g", ".12g"]))
def test_the_true_table_is_right_however_it_is_rounded(model, data, form):
    run = data.draw(exercises.ANY[model])
    learner = run.learner()
    layout, answers = Layout.of(learner), {}
    for working in workings(learner, learner.start(), 3):
        for column, value in zip(layout.columns, layout.values(working), strict=True):
            if not column.given:
                answers[working.step, column.label] = (
                    value if isinstance(value, str) else f"{value:{form}}"
                )
    assert check(run, answers).marks == dict.fromkeys(answers, Mark.RIGHT)


def test_what_follows_from_a_mistake_is_not_another():
    answers = {(1, "score:0:0"): "1.05", (1, "score:0:1"): "1.89", (1, "winner:0"): "1"}
    answers |= {
        (1, "new weight:0:0"): "0.68",
        (1, "new weight:1:0"): "0.9",
        (1, "new weight:2:0"): "x",
    }
    marking = check(SOM, answers)
    right, follows, wrong = Mark.RIGHT, Mark.FOLLOWS, Mark.WRONG
    assert list(marking.marks.values()) == [right, wrong, follows, follows, wrong, Mark.UNREADABLE]
    first, second = (work_out(mistake.quantity) for mistake in marking.mistakes)
    assert (first.result, marking.slips) == ("0.89", [])
    assert (joined(second.expression), second.result) == ("0.6 + 0.6 × (1 − 0.6)", "0.84")


def test_a_table_in_another_books_convention_is_recognised():
    answers = typed(perceptron_table(factor=2))
    assert check(PERCEPTRON, answers).mistakes
    assert other_textbook(PERCEPTRON, answers)["update"] == "error"
    assert other_textbook(PERCEPTRON, typed(perceptron_table(factor=3))) is None


def test_a_book_without_the_wrong_column_does_not_make_the_table_right():
    """Negnevitsky's threshold is fixed, and so has no column for its change."""
    assert other_textbook(PERCEPTRON, {(1, "sum:0:0"): "-0.6", (1, "change:0:0"): "7"}) is None


@pytest.mark.parametrize("slip", [Slip.SIGN, Slip.RATE, Slip.OLD_RATE])
def test_a_habit_is_named_from_the_ends_of_the_epochs(slip):
    table = {place: value for place, value in som_table(slip, 4).items() if place[0] % 3 == 0}
    assert check(SOM, typed(table, "new weight")).slips[0] is slip


@pytest.mark.parametrize(
    ("weights", "x", "theirs", "mark"),
    [
        ([0.78, 0.395, 0.835], [0.1, 0.5], "1.238", Mark.RIGHT),  # 0.78 + 0.040 + 0.418
        ([0.78, 0.395, 0.835], [0.1, 0.5], "1.236", Mark.RIGHT),  # 0.78 + 0.039 + 0.417
        ([0.78, 0.395, 0.835], [0.1, 0.5], "1.239", Mark.WRONG),
        ([0.254, -0.835, 1], [1.8, 1], "-0.246", Mark.RIGHT),  # 0.254 - 1.50 + 1
        ([0.254, -0.835, 1], [1.8, 1], "-0.236", Mark.WRONG),
    ],
)
def test_each_product_may_be_rounded_though_the_sum_is_short(weights, x, theirs, mark):
    run = experiment("perceptron", [x], [1], rule="online", initial_weights=weights)
    assert check(run, {(1, "sum:0:0"): theirs}).marks == {(1, "sum:0:0"): mark}


def test_a_short_given_number_leaves_no_room_for_rounding():
    """0.1 + 0.3 × (−1.92) + 0.2 × 1.32 = −0.212, which no rounding of the products makes −0.24."""
    run = experiment(
        "perceptron", [[-1.92, 1.32]], [1], rule="online", initial_weights=[0.1, 0.3, 0.2]
    )
    marks = [check(run, {(1, "sum:0:0"): text}).marks[1, "sum:0:0"] for text in ("-0.22", "-0.24")]
    assert marks == [Mark.RIGHT, Mark.WRONG]


@pytest.mark.parametrize(("bias", "mark"), [(-0.3, Mark.RIGHT), (-0.35, Mark.WRONG)])
def test_rounding_may_tip_a_sum_that_is_not_typed(bias, mark):
    """−0.3 + 0.146 + 0.1525 is below 0, and −0.3 + 0.15 + 0.15 is not: the weights then stay."""
    weights = [bias, 0.2, 0.25]
    run = experiment("perceptron", [[0.73, 0.61]], [1], rule="online", initial_weights=weights)
    answers = {(1, f"new weight:0:{i}"): str(w) for i, w in enumerate(weights)}
    assert check(run, answers).marks[1, "new weight:0:0"] is mark


@pytest.mark.parametrize(("x", "mark"), [(0.14, Mark.RIGHT), (0.2, Mark.WRONG)])
def test_rounding_may_tip_distances_that_are_not_typed(x, mark):
    """0.14² and 0.13² are both 0.02, and so the first node wins."""
    run = experiment(
        "som", [[x]], rows=1, columns=2, learning_rate=0.5, initial_weights=[[0], [0.27]]
    )
    answers = {(1, "new weight:0:0"): f"{x / 2:.2f}", (1, "new weight:0:1"): "0.27"}
    assert check(run, answers).marks[1, "new weight:0:0"] is mark


def test_an_exact_tie_is_not_tipped():
    run = experiment("perceptron", [[1, 2]], [1], rule="online", initial_weights=[-0.5, 0.1, 0.2])
    assert check(run, {(1, "output:0"): "-1"}).marks == {(1, "output:0"): Mark.WRONG}


@pytest.mark.parametrize(
    ("text", "mark"),
    [(text, Mark.RIGHT) for text in ("0.68", "(0.68)", "0.680", "0.6803")]
    + [(text, Mark.WRONG) for text in ("0.7", "0.70", "0.66", "0.683", "0.6800")],
)
def test_a_number_of_two_decimals_is_judged_at_its_own_length(text, mark):
    """The first sum is 0.18027 + 0.5 = 0.68027, and the second 0.18027 + 1 = 1.18027."""
    run = experiment(
        "perceptron", [[1], [2]], [1, 1], rule="online", initial_weights=[0.18027, 0.5]
    )
    marks = check(run, {(1, "sum:0:0"): text, (2, "sum:0:0"): "1.18027"}).marks
    assert list(marks.values()) == [mark, Mark.RIGHT]


def test_a_short_number_may_come_from_products_that_are_as_short():
    """0.1 + 0.306 + 0.306 = 0.712, which is 0.1 + 0.31 + 0.31 = 0.72 in two decimals."""
    x, weights = [[0.9, 0.9], [0.11, 0]], [0.1, 0.34, 0.34]
    run = experiment("perceptron", x, [1, 1], rule="online", initial_weights=weights)
    assert not check(run, {(1, "sum:0:0"): "0.72", (2, "sum:0:0"): "0.1374"}).mistakes


@pytest.mark.parametrize("model", SLIPS)
@pytest.mark.parametrize("book", exercises.BOOKS)
def test_numbers_of_mixed_lengths_are_right_and_hide_no_mistake(model, book):
    draw = random.Random(model + book)
    run, table = Student(draw.randrange(999), book, 9).work(model)
    answers = {place: f"{value:.{draw.randint(2, 6)}f}" for place, value in table.items()}
    assert check(run, answers).marks == dict.fromkeys(answers, Mark.RIGHT)
    place = draw.choice([place for place in table if place[1].startswith("new")])
    answers[place] = f"{table[place] + 0.1:.2f}"
    assert check(run, answers, naming=False).mistakes[0].place == place


@pytest.mark.sample(14)
@pytest.mark.parametrize(
    ("model", "name", "part"),
    [(m, name, "weights") for m in SLIPS for name in SLIPS[m]]
    + [(m, name, "epochs") for m in ("perceptron", "chain") for name in SLIPS[m]]
    + [("mlp", name, "epochs") for name in ("EARLY", "SLOPE")],
)
def test_a_planted_slip_is_among_those_that_are_named(model, name, part):
    draw, slip = random.Random(model + name + part), Slip[name]
    part = "all" if name in ("ROOT", "NO_HALF", "EXTRA_HALF") else part  # No weight shows these.
    students = (Student(seed, draw.choice(books_for(name)), 6, slip) for seed in range(12))
    tables = ((run, written(t, part)) for run, t in (each.work(model) for each in students))
    # In some exercises a slip changes no number.
    run, answers, step = next(
        (run, answers, marking.mistakes[0].place[0])
        for run, answers in tables
        if (marking := check(run, answers, naming=False)).mistakes
    )
    assert slip in check(run, {at: text for at, text in answers.items() if at[0] <= step}).slips


def test_two_slips_that_give_the_same_number_are_both_named():
    """In step 2 the weights before the last update are also those of the epoch's start."""
    slips = check(PERCEPTRON, {(1, "sum:0:0"): "-0.6", (2, "sum:0:0"): "-0.5"}).slips
    assert explanation(slips) == (
        "Any one of these would give your number. "
        "(1) This uses the weights from before the last update. "
        "(2) This is the batch rule. The online rule updates after every sample."
    )


def test_the_quiz_names_both_slips_too():
    """The sum is 0.6 − 0.3 = 0.3, so the other sign and no bias both give −0.3."""
    run = experiment("perceptron", [[1]], [1], rule="online", initial_weights=[0.6, -0.3])
    (question,) = questions(Timeline(run).seek(Position(1, 2)))
    assert question.judge("-0.3").slips == [Slip.SIGN, Slip.BIAS]
    assert question.judge("0.9").slips == []

"""The table of only the steps that update, against a perceptron in whole numbers."""

import random
import re

import pytest

from models.export.latex import table_latex
from models.homework.table import Rows, row_number
from models.run.clock import END, Position
from models.run.snapshot import Snapshot, ViewState
from models.run.timeline import Timeline
from models.storage import chalk
from tests.helpers import GATE, OR, experiment


def online(x, y, epochs):
    """Return the experiment, and the step and the new weights of each update."""
    w, updates = [0, 0, 0], []
    for step in range(1, epochs * len(x) + 1):
        row, t = [1, *x[(step - 1) % len(x)]], y[(step - 1) % len(x)]
        if (1 if sum(a * b for a, b in zip(w, row, strict=True)) >= 0 else -1) != t:
            w = [a + t * b for a, b in zip(w, row, strict=True)]
            updates.append([step, *w])
    settings = {"learning_rate": 1, "order": "fixed", "initial_weights": [0, 0, 0]}
    return experiment("perceptron", x, y, rule="online", epochs=epochs, **settings), updates


def at(run, position):
    timeline = Timeline(run)
    frame = timeline.seek(position)
    return Rows(frame.learner, 9, True), frame, (*timeline.summary().checkpoints, frame.before)


def test_any_stretch_of_rows_holds_the_updates():
    draw = random.Random(1)
    x = [[draw.randint(-9, 9), draw.randint(-9, 9)] for _ in range(60)]
    y = [1 if a > b else -1 for a, b in x]
    run, updates = online([*x, x[0]], [*y, -y[0]], 30)  # The last sample contradicts the first.
    rows, frame, known = at(run, END)
    assert 100 < rows.last(frame) == len(updates) < 600
    for first in (len(updates) - 4, 50, 1, 52):
        rows.make(numbers := range(first, first + 5), known)
        made = [[rows.get(n)[0], *(each.value for each in rows.get(n)[-3:])] for n in numbers]
        wanted = [[str(updates[n - 1][0]), *updates[n - 1][1:]] for n in numbers]
        assert made == wanted
    copied = [[row[0], *row[-3:]] for row in rows.values(range(len(updates) + 1), frame, known)]
    assert copied == [[0, 0, 0, 0], *updates]


@pytest.mark.parametrize(("phase", "steps"), [(2, [0, 1, 2, 4]), (4, [0, 1, 2])])
def test_a_step_is_listed_until_it_turns_out_not_to_update(phase, steps):
    run, updates = online(GATE, OR, 9)
    assert [each[0] for each in updates[:3]] == [1, 2, 5]
    rows, frame, known = at(run, Position(4, phase))
    rows.make(range(4), known)  # Row 3 is then kept as step 5, which the frame has not reached.
    numbers = range(rows.last(frame) + 1)
    assert [int(rows.get(number, frame)[0]) for number in numbers] == steps
    *_others, last = rows.values(numbers, frame, known)
    assert (last[0], last[6], last[-1]) == ((4, 1, None) if phase == 2 else (2, -1, 0))


def test_latex_lists_the_updates_with_a_line_between_epochs():
    run, updates = online(GATE, OR, 9)
    rows = re.findall(r"^(\d+) & .*?(hline)?$", table_latex(run, 99, 3, True), re.MULTILINE)
    steps = [each[0] for each in updates]
    assert [int(step) for step, _line in rows] == [0, *steps]
    assert [bool(line) for _step, line in rows[:4]] == [True, False, True, False]


def test_a_model_without_a_count_updates_in_every_step():
    frame = Timeline(experiment("som", GATE, rows=1, columns=2)).seek(Position(3, 4))
    assert row_number(frame.state, True) == 3


def test_the_choice_is_saved():
    snapshot = Snapshot(online(GATE, OR, 1)[0], view=ViewState(updates_only=True))
    assert chalk.unpack(chalk.pack(snapshot)).view.updates_only

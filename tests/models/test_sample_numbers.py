import csv
import re

import numpy as np
import pytest

from models.export.tables import steps_table
from models.registry import working_of
from models.run.timeline import Timeline
from tests.helpers import experiment

X, Y = np.arange(1.0, 7)[:, None], [1, 1, 1, -1, -1, -1]  # each x is its row's number


def steps(model, **settings):
    held = experiment(model, X, Y, hold_out=0.3, epochs=1, **settings)
    table = steps_table(held, 100).decode("utf-8-sig").splitlines()
    return held.data.x.ravel().astype(int).tolist(), list(csv.DictReader(table))[1:]


@pytest.mark.parametrize("model", ["perceptron", "som", "mlp"])
def test_online_steps_number_samples_as_the_table_does(model):
    kept, rows = steps(model, rule="online", order="fixed")
    assert [int(row["sample"]) for row in rows] == kept != [1, 2, 3, 4]


def test_so_does_the_wrong_set():
    held = experiment("perceptron", X, Y, hold_out=0.3, initial_weights=[1, 0])
    working = working_of(Timeline(held).seek(held.clock.after(1)))
    assert working.wrong_set.numbers.tolist() == held.data.x[2:, 0].tolist()
    assert re.sub(r"\D", "", working.output(3).symbol) == f"{held.data.x[3, 0]:g}"

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from minisom import MiniSom

from models.commands import report
from models.errors import InputError
from tests.helpers import cases, experiment, final_state

tenths = st.integers(0, 10).map(lambda n: Fraction(n, 10))
points = st.lists(st.lists(tenths, min_size=2, max_size=2), min_size=1, max_size=4)


@cases(300)
@given(
    x=points,
    w=points,
    rate=tenths.filter(bool),
    radius=st.sampled_from([0, 1]),
    shift=st.sampled_from([0, 100]),
)
def test_agrees_with_exact_arithmetic(x, w, rate, radius, shift):
    x, w = ([[value + shift for value in row] for row in rows] for rows in (x, w))
    run = experiment(
        "som", x, rows=1, columns=len(w), initial_weights=np.array(w, dtype=float).tolist(),
        learning_rate=float(rate), decay=0.5, radius=radius, radius_decay=1,
        neighbourhood="bubble", order="fixed", epochs=2,
    )  # fmt: skip
    trace = iter(report.run(run, trace=True)["trace"])
    for alpha, sample in itertools.product([rate, rate / 2], x):
        d = [sum((wi - xi) ** 2 for wi, xi in zip(node, sample, strict=True)) for node in w]
        winner = d.index(min(d))
        for j in range(max(winner - radius, 0), min(winner + radius + 1, len(w))):
            w[j] = [wi + alpha * (xi - wi) for wi, xi in zip(w[j], sample, strict=True)]
        step = next(trace)
        assert step["winner"] == winner + 1
        assert step["weights"] == pytest.approx(np.array(w, dtype=float), abs=1e-12)


def test_agrees_with_minisom():
    x = np.random.RandomState(0).random_sample((40, 3))
    theirs = MiniSom(
        4, 6, 3, sigma=2, learning_rate=0.5, random_seed=1,
        decay_function=lambda rate, t, last: rate * 0.9 ** (t // 40),
    )  # fmt: skip
    theirs._sigma_decay_function = lambda sigma, t, last: sigma * 0.8 ** (t // 40)
    ours = experiment(
        "som", x, rows=4, columns=6, radius=2, decay=0.9, radius_decay=0.8, order="fixed",
        epochs=5, initial_weights=theirs.get_weights().reshape(24, 3).tolist(),
    )  # fmt: skip
    theirs.train(x, 200)
    result = report.run(ours)
    assert result["weights"] == pytest.approx(theirs.get_weights().reshape(24, 3), abs=1e-12)
    assert result["quantization_error"] == pytest.approx(theirs.quantization_error(x))
    assert result["topographic_error"] == pytest.approx(theirs.topographic_error(x))


def lattice_distance(a, b, rows, columns, lattice, wrap):
    height = math.sqrt(3) / 2 if lattice == "hexagonal" else 1

    def place(node):
        row, column = divmod(node, columns)
        return np.array([column + (lattice == "hexagonal") * (row % 2) / 2, row * height])

    copies = itertools.product([-1, 0, 1] if wrap else [0], repeat=2)
    return min(
        math.dist(place(a), place(b) + np.array([i * columns, j * rows * height]))
        for i, j in copies
    )


@pytest.mark.parametrize("shape", [(1, 1), (1, 2), (1, 5), (4, 1), (2, 2), (4, 3), (3, 5)], ids=str)
@pytest.mark.parametrize("lattice", ["rectangular", "hexagonal"])
@pytest.mark.parametrize("wrap", [False, True])
@pytest.mark.parametrize("neighbourhood", ["gaussian", "bubble"])
@pytest.mark.parametrize("rule", ["online", "batch"])
def test_agrees_with_a_naive_map(shape, lattice, wrap, neighbourhood, rule):
    rows, columns = shape
    if wrap and lattice == "hexagonal" and rows == 3:
        rows = 6
    nodes, random = range(rows * columns), np.random.RandomState(3)
    x, w = random.random_sample((12, 3)), random.random_sample((len(nodes), 3))
    run = experiment(
        "som", x, rows=rows, columns=columns, lattice=lattice, wrap=wrap, rule=rule,
        neighbourhood=neighbourhood, radius=2, radius_decay=0.5, decay=0.8, epochs=3,
        order="fixed", initial_weights=w.tolist(),
    )  # fmt: skip
    d = np.array(
        [[lattice_distance(a, b, rows, columns, lattice, wrap) for a in nodes] for b in nodes]
    )

    def ranked(sample):
        return sorted(nodes, key=lambda j: round(math.dist(w[j], sample), 12))

    for epoch in range(3):
        sigma = 2 * 0.5**epoch
        h = np.exp(-(d**2) / (2 * sigma**2)) if neighbourhood == "gaussian" else d <= sigma + 1e-9
        if rule == "online":
            for sample in x:
                w = w + 0.5 * 0.8**epoch * h[ranked(sample)[0]][:, None] * (sample - w)
        else:
            pull = np.array([h[ranked(sample)[0]] for sample in x], dtype=float).T
            w = np.array([p @ x / p.sum() if p.sum() else w[j] for j, p in enumerate(pull)])
    result = report.run(run)
    assert result["weights"] == pytest.approx(w, abs=1e-12)
    assert result["winners"].tolist() == [ranked(sample)[0] + 1 for sample in x]
    assert result["quantization_error"] == pytest.approx(
        np.mean([math.dist(w[ranked(sample)[0]], sample) for sample in x])
    )
    adjacent = [[math.dist(w[a], w[b]) for b in nodes if abs(d[a, b] - 1) < 1e-9] for a in nodes]
    assert result["u_matrix"].ravel() == pytest.approx([np.mean(each or [0]) for each in adjacent])
    if len(nodes) > 1:
        apart = [d[tuple(ranked(sample)[:2])] > 1.5 for sample in x]
        assert result["topographic_error"] == pytest.approx(np.mean(apart))


def test_starts():
    x = np.random.RandomState(0).standard_normal((50, 3)) * [5, 1, 0.1] + 10

    def start(kind):
        return (
            experiment("som", x, rows=2, columns=6, initial_weights=kind).learner().start().weights
        )

    assert ((x.min(axis=0) <= start("random")) & (start("random") <= x.max(axis=0))).all()
    assert len({tuple(node) for node in start("samples")} & {tuple(row) for row in x}) == 12
    grid = start("pca").reshape(2, 6, 3)
    along = grid[0, -1] - grid[0, 0]
    first = np.linalg.svd(x - x.mean(axis=0))[2][0]
    assert abs(along @ first) == pytest.approx(2 * (x @ first).std())
    assert grid.mean(axis=(0, 1)) == pytest.approx(x.mean(axis=0))


def test_a_tiny_pull_keeps_its_digits_in_the_batch_rule():
    run = experiment(
        "som", [[0.3]], rows=1, columns=40, rule="batch", radius=1, epochs=1,
        initial_weights=[[j] for j in range(40)],
    )  # fmt: skip
    assert final_state(run).weights.ravel().tolist() == [0.3] * 39 + [39]


def test_a_hexagonal_torus_needs_even_rows():
    with pytest.raises(InputError, match="even number of rows"):
        experiment("som", [[0]], rows=3, lattice="hexagonal", wrap=True)


@pytest.mark.parametrize("unit", [1e-30, 1e-21, 1, 1e19, 1e30])
@pytest.mark.parametrize("features", [1, 3, 40])
def test_winners_that_single_precision_cannot_tell_apart(unit, features):
    random = np.random.RandomState(0)
    x, nodes = random.random_sample((300, features)), random.random_sample((6, features))
    nodes = np.vstack([nodes, nodes + 1e-8 * random.standard_normal(nodes.shape)])
    run = experiment(
        "som", x * unit, rows=1, columns=12, initial_weights=(nodes * unit).tolist(), scaling="none"
    )
    learner = run.learner()
    nearest = np.linalg.norm(x[:, None] - nodes, axis=2).argmin(axis=1)
    assert learner.evaluate(learner.start()).winners.tolist() == nearest.tolist()

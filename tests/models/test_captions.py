"""The numbers and the answers of the built-in lessons, worked here without the learners.

Each function gives, by stage, the numbers other than 0 and ±1, and then the right choices.
"""

import re
from functools import cache

import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize

from models.run.clock import START
from models.run.timeline import Timeline
from models.storage import lesson

NUMBER = re.compile(r"(?:− ?)?\d+(?:,\d{3})*(?:\.\d+)?")
OR = np.array([[1, 0, 0], [1, 1, 0], [1, 0, 1], [1, 1, 1]]), np.array([-1, 1, 1, 1])


@cache
def stages(name):
    return lesson.load(lesson.BUILT_IN[0].with_stem(name)).stages


def written(text):
    """The numbers of a caption, but for subscripts and the ½ and ² of formulas."""
    text = re.sub(r"_\d|\^2|\\frac\{1\}\{2\}", "", text).replace("- ", "−")
    return [re.sub("[ ,]", "", found).replace("−", "-") for found in NUMBER.findall(text)]


def end(stage):
    return Timeline(stage.snapshot.experiment).seek(stage.until)


def first_weights(experiment):
    return Timeline(experiment).seek(START).state.weights


def online(x, y, w, rate):
    """The number of updates that the classic rule makes."""
    x, updates, before = np.column_stack([np.ones(len(x)), x]), 0, -1
    while updates > before:
        before = updates
        for sample, label in zip(x, y, strict=True):
            if (1 if sample @ w >= 0 else -1) != label:
                w, updates = w + rate * label * sample, updates + 1
    return updates


def signed(stage):
    experiment = stage.snapshot.experiment
    labels = np.array(experiment.data.classes)[experiment.data.y]
    return experiment.data.x, np.where(labels == experiment.settings.positive, 1, -1)


def perceptron():
    (x, y), w, each = OR, np.array([0.375, -0.5, 0.75]), dict(enumerate(stages("perceptron"), 1))
    wrong = np.sign(x @ w) != y
    moved, sums = w + 0.4 * y[wrong] @ x[wrong], x[wrong] @ w
    assert x[np.sign(x @ moved) != y].tolist() == [[1, 0, 0]]
    mistakes = [end(each[i]).metrics.wrong_count for i in (2, 5, 7, 9, 11, 13, 16, 19, 21, 22)]
    assert mistakes == [0, 2, 0, 1, 0, 0, 2, 0, 0, 0]
    assert end(each[9]).state.weights == pytest.approx(moved)
    samples, labels = signed(each[13])
    rows = labels[:, None] * np.column_stack([np.ones(len(samples)), samples])
    shortest = minimize(lambda v: v @ v, np.ones(3), constraints=LinearConstraint(rows, 1)).fun
    similar = np.array([1, -1, 1, -1]) @ signed(each[15])[0]
    cost = -y[wrong] @ sums
    return {
        2: [-0.5],
        4: [first_weights(each[5].snapshot.experiment)[0]],
        8: [*sums, *abs(sums), cost],
        9: [0.4, w[1], moved[1]],
        12: [0.5 * (1 + signed(each[12])[0][0] @ signed(each[12])[0][0])],
        13: [online(samples, labels, np.zeros(3), 1)],
        14: [np.square(rows).sum(axis=1).max() * shortest],
        15: similar[:2],
        20: [1969, 1970, 1974, 1986],
    }, {
        2: np.sum(x @ [-0.5, 1, 1] >= 0),
        4: "it slides up and right",
        6: 4 - 1,
        7: "the flowers move",
        8: cost,
        9: "it should rise" if moved[1] > w[1] else "it should fall",
        11: "it stops at once",
        12: "towards the sample",
        13: "no",
        15: "w" + "₁₂₃"[similar.argmax()],
        16: "no",
        18: np.count_nonzero(x[:, 1] * x[:, 2]),
        19: "yes",
        21: "AND",
        22: "the samples move",
    }


def som():
    x = np.array([[1, 0, 0, 1], [0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 1, 0]])
    w, each = (
        np.array([[0.5, 0.3, 0.6, 0.2], [0.1, 0.7, 0.8, 0.2]]),
        dict(enumerate(stages("som"), 1)),
    )
    first, moved = ((w - x[0]) ** 2).sum(axis=1), 0.5 + 0.6 * (1 - 0.5)
    for epoch in range(60):
        for sample in x:
            winner = ((w - sample) ** 2).sum(axis=1).argmin()
            w[winner] += 0.6 * 0.4**epoch * (sample - w[winner])
    nodes = ((w - x[:, None]) ** 2).sum(axis=2).argmin(axis=1) + 1
    assert nodes.tolist() == [1, 2, 2, 2]
    assert end(each[10]).state.weights == pytest.approx(w)
    assert end(each[9]).state.weights == pytest.approx(w, abs=1e-3)
    clusters = each[11].snapshot.experiment.data
    assert each[11].guess.place == pytest.approx(clusters.x[clusters.y == 0].mean(axis=0), abs=0.01)
    assert each[11].guess.place == pytest.approx(end(each[11]).state.weights[0], abs=0.02)
    alone = Timeline(each[13].snapshot.pinned[0]).seek(each[13].until).metrics
    assert alone.topographic_error > 0.8 > 0.1 > end(each[13]).metrics.topographic_error
    return {
        5: first,
        6: [0.5, 0.6, 0.5, 0.6, -0.5, moved],
        9: [0.4, 10_000, 0.6, 0.6 * 0.4, 0.6 * 0.4**2],
        10: nodes[1:2],
        15: [len(each[15].snapshot.experiment.data)],
    }, {
        1: "it nears the original",
        5: f"node {first.argmin() + 1}",
        6: moved,
        9: "under 10",
        12: "its neighbours too, but less",
        13: "the right",
        15: 2,
        17: "small petals",
    }


def adaline():
    by_hand, bowl, slow, large, _explored, challenge = stages("adaline")[1:]
    step = 0.1 * OR[1] @ OR[0]
    assert end(by_hand).state.weights == pytest.approx(step)
    x, y = signed(bowl)
    x = np.column_stack([np.ones(len(x)), x])
    best = np.linalg.lstsq(x, y)[0]
    runs = bowl.snapshot.experiment, slow.snapshot.pinned[0], large.snapshot.experiment
    good, small, too_large = (run.settings.learning_rate for run in runs)
    assert end(bowl).state.weights == pytest.approx(best, abs=0.1)
    assert np.abs(Timeline(runs[1]).seek(slow.until).state.weights - best).max() > 0.5
    limit = 2 / np.linalg.eigvalsh(x.T @ x).max()
    assert limit < too_large
    start = challenge.snapshot.experiment
    for rate in challenge.snapshot.view.values["learning_rate"]:
        assert not challenge.goal.judge(start, start.edited({"learning_rate": rate})).is_met
    return {
        2: [0.1, 0.1, OR[0][:, 1].sum(), step[1]],
        4: [small, good, slow.until.step],
        5: [too_large],
        6: [np.floor(limit * 100) / 100, np.ceil(limit * 100) / 100],
        7: [start.settings.epochs],
    }, {2: step[1], 3: "settle", 4: "still on its way", 5: "fall, and then grow"}


def mistakes(experiment, step):
    """Of a tanh network, on the training rows and the test rows, from its weights alone."""
    data, frame = experiment.data, Timeline(experiment).seek(experiment.clock.after(step))
    counts = []
    for x, labels in (data.x, [data.classes[i] for i in data.y]), (data.test.x, data.test.labels):
        weights = frame.state.weights
        for units in (*experiment.settings.hidden, 1):
            layer, weights = np.split(weights, [units * (x.shape[1] + 1)])
            x = np.tanh(np.column_stack([np.ones(len(x)), x]) @ layer.reshape(units, -1).T)
        counts.append(np.sum((x[:, 0] > 0) != (np.array(labels) == experiment.settings.positive)))
    return counts


def unseen():
    start, early, late, counted, compared, *_rest = stages("unseen")
    large, small = start.snapshot.experiment, compared.snapshot.pinned[0]
    training, test = len(large.data), len(large.data.test.x)
    before, after = mistakes(large, early.until.step), mistakes(large, late.until.step)
    modest, cells = mistakes(small, compared.until.step), end(counted).test.confusion()
    assert after[0] == 0
    return {
        1: [training + test, training, test],
        2: [early.until.step / training, *before],
        4: [cells[0, 1], cells[1, 0], after[1], test],
        5: [sum(large.settings.hidden), *modest, after[1]],
    }, {
        2: "most" if 0 < before[1] < test / 4 else "",
        3: "rise" if after[1] > before[1] else "",
        4: after[1],
        5: "the small one" if modest[1] < after[1] else "",
    }


def k_means():
    _assign, move, repeat, _joined, drawn, shrunk, compared, _challenge = stages("k-means")
    experiment = repeat.snapshot.experiment
    x, rounds = experiment.data.x, [first_weights(experiment)]
    assert (first_weights(compared.snapshot.experiment) == rounds[0]).all()
    for _round in range(100):
        nearest = ((x[:, None] - rounds[-1]) ** 2).sum(axis=2).argmin(axis=1)
        rounds.append(np.array([x[nearest == j].mean(axis=0) for j in range(6)]))
    assert end(repeat).state.weights == pytest.approx(rounds[-1])
    assert move.guess.place == pytest.approx(rounds[1][4], abs=0.001)
    grid = end(shrunk).state.weights.reshape(2, 3, 2) @ [1, 1j]
    turns = (np.diff(grid[0]).conj() * (grid[1, :-1] - grid[0, :-1])).imag
    return {1: [len(rounds[0])], 2: [5], 4: grid.shape}, {
        3: "yes, always",
        5: "draw together" if end(drawn).state.weights.std(axis=0).max() < 0.1 else "",
        6: "no" if turns.prod() > 0 else "yes",
    }


def backpropagation():
    x, t = np.array([0.05, 0.1]), np.array([0.01, 0.99])
    u, v = np.array([[0.15, 0.2], [0.25, 0.3]]), np.array([[0.4, 0.45], [0.5, 0.55]])
    steps = []
    for _step in range(10_000):
        h = 1 / (1 + np.exp(-u @ x - 0.35))
        o = 1 / (1 + np.exp(-v @ h - 0.6))
        delta = (o - t) * o * (1 - o)
        hidden = delta @ v * h * (1 - h)
        steps.append((h, o, ((t - o) ** 2).sum() / 2, delta, hidden))
        u, v = u - 0.5 * np.outer(hidden, x), v - 0.5 * np.outer(delta, h)
    h, o, error, delta, hidden = steps[0]
    slopes = o[0] * (1 - o[0]), o[0] - t[0]
    chosen = [stage.snapshot.view.chosen for stage in stages("backpropagation")]
    weights = first_weights(stages("backpropagation")[0].snapshot.experiment)
    assert [weights[each.index] for each in chosen if each] == [0.4, 0.15]
    return {
        1: [*x, *t],
        2: [*h, *o],
        3: [error, 0.4],
        4: [h[0], *slopes, h[0] * delta[0], *slopes, delta[0]],
        5: [0.15],
        7: [*hidden, delta[0], 0.25],
        9: [error, steps[1][2], len(steps), *steps[-1][1]],
    }, {
        2: "between 0.5 and 1",
        3: "it rises" if delta[0] > 0 else "it falls",
        4: len(slopes),
        5: len(o),
        7: "much smaller",
        9: "no",
    }


def be_the_perceptron():
    stage = stages("be-the-perceptron")[1]
    x, y = signed(stage)
    updates = online(x, y, first_weights(stage.snapshot.experiment), 0.1)
    return {2: [len(x), updates]}, {2: updates}


@pytest.mark.parametrize("name", [path.stem for path in lesson.SHIPPED])
def test_every_number_and_every_answer_is_true(name):
    numbers, answers = globals().get(name.replace("-", "_"), lambda: ({}, {}))()
    for place, stage in enumerate(stages(name), 1):
        texts = [stage.text, *([stage.guess.reason] if stage.guess else [])]
        english, korean = (written(" ".join(each[key] for each in texts)) for key in ("en", "ko"))
        said, values = [n for n in english if n not in ("0", "1", "-1")], numbers.get(place, [])
        assert len(said) == len(values), stage.title
        for text, value in zip(said, values, strict=True):
            assert float(text) == round(value, len(text.partition(".")[2])), stage.title
        assert sorted(korean) == sorted(english), stage.title
        if stage.guess and stage.guess.choices:
            right = answers[place] if isinstance(answers[place], str) else f"{answers[place]:g}"
            assert lesson.localized(stage.guess.choices[stage.guess.answer - 1]) == right


@pytest.mark.parametrize("path", lesson.BUILT_IN, ids=lambda path: path.stem)
def test_a_lesson_asks_often_and_ends_on_a_challenge(path):
    every = stages(path.stem)
    assert sum(bool(stage.guess or stage.quiz) for stage in every) >= len(every) // 2
    assert every[-1].goal.hint.keys() == {"en", "ko"}
    assert every[-1].solution


def test_setosa_lies_alone_in_the_marked_columns_and_has_the_smallest_petals():
    iris = end(stages("som")[-2])
    setosa, versicolor, virginica = (
        set(iris.metrics.winners[iris.experiment.data.y == c]) for c in range(3)
    )
    assert {node % 10 for node in setosa} == {7, 8, 9}
    assert max(node % 10 for node in versicolor | virginica) < 7
    assert versicolor & virginica
    for petal in iris.state.weights.T[2:]:
        assert petal[list(setosa)].max() < petal[list(versicolor | virginica)].min()

"""Every number in a built-in lesson's caption, worked here without the learners."""

import re
from functools import cache

import numpy as np
import pytest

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


def perceptron():
    (x, y), w = OR, np.array([0.375, -0.5, 0.75])
    wrong = np.sign(x @ w) != y
    moved = w + 0.4 * y[wrong] @ x[wrong]
    (left,) = x[np.sign(x @ moved) != y]
    solved = np.array([-0.5, 1, 1])
    (negative,) = x[x @ solved < 0]
    similar, iris = (stages("perceptron")[i].snapshot.experiment.data for i in (10, 5))
    found = [end(stages("perceptron")[i]) for i in (2, 5, 7, 9, 11, 13, 15)]
    assert [frame.metrics.wrong_count for frame in found] == [0, 0, 1, 0, 2, 0, 0]
    assert found[0].state.weights == pytest.approx(solved)
    assert found[2].state.weights == pytest.approx(moved)
    return {
        1: [1, 1, -1],
        3: [solved[0], *negative[1:]],
        4: [0, 1],
        6: [iris.x.shape[1]],
        7: [-y[wrong] @ x[wrong] @ w],
        8: [0.4, w[1], moved[1]],
        9: left[1:],
        10: [0],
        11: np.array([1, -1, 1, -1]) @ similar.x,
        13: [1969, 1970, 1974, 1986],
        16: [1, len(x)],
    }


def som():
    x = np.array([[1, 0, 0, 1], [0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 1, 0]])
    w = np.array([[0.5, 0.3, 0.6, 0.2], [0.1, 0.7, 0.8, 0.2]])
    first = ((w - x[0]) ** 2).sum(axis=1)
    for epoch in range(60):
        for sample in x:
            winner = ((w - sample) ** 2).sum(axis=1).argmin()
            w[winner] += 0.6 * 0.4**epoch * (sample - w[winner])
    nodes = ((w - x[:, None]) ** 2).sum(axis=2).argmin(axis=1) + 1
    assert nodes.tolist() == [1, 2, 2, 2]
    assert end(stages("som")[7]).state.weights == pytest.approx(w)
    assert end(stages("som")[8]).metrics.hits.tolist() == [100, 100, 100]
    return {
        3: [0, 1],
        4: [*x[0], *first, first.argmin() + 1, 0.6],
        5: x[1],
        7: [0.6, 0.4, 0.6 * 0.4, 0.6 * 0.4**2],
        8: [0, *nodes[:2]],
        12: [len(stages("som")[11].snapshot.experiment.data)],
    }


def adaline():
    by_hand, bowl, slow, large = stages("adaline")[1:5]
    step = 0.1 * OR[1] @ OR[0]
    assert end(by_hand).state.weights == pytest.approx(step)
    assert np.ptp(step) < 1e-12
    data = bowl.snapshot.experiment.data
    x, y = np.column_stack([np.ones(len(data)), data.x]), np.where(data.y == 0, 1, -1)
    best = np.linalg.lstsq(x, y)[0]
    runs = bowl.snapshot.experiment, slow.snapshot.pinned[0], large.snapshot.experiment
    good, small, too_large = (run.settings.learning_rate for run in runs)
    assert end(bowl).state.weights == pytest.approx(best, abs=0.1)
    assert np.abs(Timeline(runs[1]).seek(slow.until).state.weights - best).max() > 0.5
    limit = 2 / np.linalg.eigvalsh(x.T @ x).max()
    assert limit < too_large
    return {
        2: [0, OR[1] @ OR[1] / 2, 0.1, step[0]],
        3: [good],
        4: [slow.until.step, good, small],
        5: [too_large],
        6: [np.floor(limit * 1000) / 1000, np.ceil(limit * 1000) / 1000],
    }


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
    start, early, late, _counted, compared, _summary = stages("unseen")
    large, small = start.snapshot.experiment, compared.snapshot.pinned[0]
    training, test = len(large.data), len(large.data.test.x)
    before, after = mistakes(large, early.until.step), mistakes(large, late.until.step)
    assert after[1] > before[1]
    return {
        1: [training + test, training, test],
        2: [early.until.step / training, *before],
        3: [after[0]],
        4: [after[1], test],
        5: [*small.settings.hidden, *mistakes(small, compared.until.step), after[1]],
    }


def k_means():
    _assign, _average, repeat, joined, *_map, compared = stages("k-means")
    experiment = repeat.snapshot.experiment
    x, means = experiment.data.x, first_weights(experiment)
    assert (first_weights(compared.snapshot.experiment) == means).all()
    for _round in range(100):
        nearest = ((x[:, None] - means) ** 2).sum(axis=2).argmin(axis=1)
        means = np.array([x[nearest == j].mean(axis=0) for j in range(len(means))])
    assert end(repeat).state.weights == pytest.approx(means)
    links = [
        [np.linalg.norm(means - point, axis=1).argmin() + 1 for point in mark.points]
        for mark in joined.snapshot.view.marks
    ]
    assert links == [[1, 2], [2, 3], [4, 5], [5, 6], [1, 4], [2, 5], [3, 6]]
    return {1: [len(means)], 4: [experiment.settings.rows, experiment.settings.columns], 7: [0]}


def backpropagation():
    x, t = np.array([0.05, 0.1]), np.array([0.01, 0.99])
    u, v = np.array([[0.15, 0.2], [0.25, 0.3]]), np.array([[0.4, 0.45], [0.5, 0.55]])
    steps = []
    for _step in range(10_000):
        h = 1 / (1 + np.exp(-u @ x - 0.35))
        o = 1 / (1 + np.exp(-v @ h - 0.6))
        delta = (o - t) * o * (1 - o)
        steps.append((h, o, ((t - o) ** 2).sum() / 2, delta, v[0, 0]))
        u, v = u - 0.5 * np.outer(delta @ v * h * (1 - h), x), v - 0.5 * np.outer(delta, h)
    (h, o, error, delta, old), (*_, next_error, _delta, new) = steps[:2]
    return {
        1: [*x, *t],
        2: [*h, *o],
        3: [error],
        4: delta,
        6: [old, -0.5, delta[0], h[0], new, error, next_error],
        7: [len(steps), *steps[-1][1]],
    }


@pytest.mark.parametrize("name", [path.stem for path in lesson.BUILT_IN])
def test_every_number_in_a_caption_is_true(name):
    worked = globals()[name.replace("-", "_")]()
    for place, stage in enumerate(stages(name), 1):
        said, values = written(stage.text["en"]), worked.get(place, [])
        assert len(said) == len(values), stage.title
        for text, value in zip(said, values, strict=True):
            assert float(text) == round(value, len(text.partition(".")[2])), stage.title
        assert sorted(written(stage.text["ko"])) == sorted(said), stage.title


def test_setosa_lies_alone_in_the_marked_columns_and_has_the_smallest_petals():
    iris = end(stages("som")[-1])
    setosa, versicolor, virginica = (
        set(iris.metrics.winners[iris.experiment.data.y == c]) for c in range(3)
    )
    assert {node % 10 for node in setosa} == {7, 8, 9}
    assert max(node % 10 for node in versicolor | virginica) < 7
    assert versicolor & virginica
    for petal in iris.state.weights.T[2:]:
        assert petal[list(setosa)].max() < petal[list(versicolor | virginica)].min()

"""A drawing becomes pixels as the data's were made, and each model says what counted."""

from functools import cache

import numpy as np
import pytest

from models.data import editing
from models.data.dataset import Dataset
from models.data.drawing import handwriting_of
from models.data.planes import segment_distances
from models.data.ready import READY
from models.examples import EXAMPLES
from models.registry import MODELS
from models.run.experiment import Experiment
from tests.helpers import final_state
from tests.strokes import HANDS, drawn

digits = cache(READY["digits"].load)
THREE = drawn(HANDS["3"][0])


def test_the_network_reads_eight_drawn_digits_in_ten():
    experiment, random = EXAMPLES["draw-digit"].open().experiment, np.random.RandomState(0)
    cases = [(int(d), drawn(hand, random)) for d in HANDS for hand in HANDS[d] * 10]
    x = np.array([handwriting_of(experiment.data).pixels(strokes) for _digit, strokes in cases])
    outputs = experiment.learner().respond(final_state(experiment), experiment.scaled.from_raw(x))
    right = outputs[-1].argmax(axis=1) == [digit for digit, _strokes in cases]
    assert right.mean() >= 0.8
    assert right.reshape(10, -1)[3].mean() >= 0.8


def test_a_drawing_has_the_size_place_and_ink_of_the_data():
    pixels = handwriting_of(digits()).pixels
    image = pixels(THREE).reshape(8, 8)
    assert pixels([stroke / 4 + (0.7, 0.1) for stroke in THREE]) == pytest.approx(
        image.ravel(), abs=1
    )
    assert set(image.ravel()) <= set(range(17))
    assert (image[0].any(), image[-1].any(), image[:, [0, -1]].sum() < 8) == (True, True, True)
    assert image.sum() == pytest.approx(np.median(digits().x.sum(axis=1)), rel=0.05)
    assert np.average(np.arange(8), weights=image.sum(axis=0)) == pytest.approx(3.5, abs=0.3)


@pytest.mark.parametrize("lean", [-0.3, 0.3])
def test_a_leaning_one_is_stood_upright(lean):
    pixels = handwriting_of(digits()).pixels
    assert pixels([[(lean, 0), (0, 1)]]) == pytest.approx(pixels([[(0, 0), (0, 1)]]), abs=2)


def test_dark_paper_and_wide_margins_are_followed():
    images = np.full((200, 28, 28), 255.0)
    images[:, 4:24, 8:11] = images[:, 4:24, 17:20] = 0
    images[:, [4, 23], 8:20] = 0
    image = handwriting_of(Dataset.of(images.reshape(200, -1))).pixels(THREE).reshape(28, 28)
    rows, columns = np.nonzero(image < 128)
    assert (image.min(), image[0, 0]) == (0, 255)
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx(
        [4, 23, 8, 19], abs=2
    )


def test_signs_from_nothing_keep_their_slant_and_do_not_change_with_the_samples():
    data = READY["signs"].load()
    signs = [[(0, 1), (0.3, 0)]], [[(0, 0), (0, 1)]], [[(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)]]
    first = np.array([handwriting_of(data).pixels(sign) for sign in signs])
    assert np.abs(first[0] - first[1]).max() > 8
    data = editing.added(data, first[2:], "A")
    assert [handwriting_of(data).pixels(sign).tolist() for sign in signs] == first.tolist()


@pytest.mark.parametrize(
    "strokes",
    [
        [[(0.5, 0.5)]],
        [[(0, 0.5), (1, 0.5)]],
        [[(0, 0)], [(1, 1)]],
        [[(k % 2, k / 5000) for k in range(5000)]],
    ],
)
def test_a_tap_a_dash_or_a_scribble_leaves_ink(strokes):
    for data in digits(), READY["signs"].load():
        assert 0 < handwriting_of(data).pixels(strokes).sum() < 16 * 64


def test_the_distance_from_a_segment():
    starts, ends = np.array([[0, 0], [5, 5], [3, 0]]), np.array([[2, 0], [5, 5], [3, 9]])
    assert segment_distances(starts, ends, np.array([5, 4])) == pytest.approx([5, 1, 2])


def weighed(model, **settings):
    experiment = Experiment.of(
        MODELS[model], digits().subset(np.arange(200)), settings | {"epochs": 2}
    )
    state, x = final_state(experiment), digits().x[303]
    return state.weights, x, *experiment.learner().weigh_pixels(state, x, np.zeros(64))


@pytest.mark.parametrize("positive", ["3", "4"])
def test_a_pixel_counts_by_its_term_in_the_sum(positive):
    w, x, reading, lost = weighed("perceptron", positive=positive, rule="online")
    a = w[0] + w[1:] @ x
    assert (reading.names, reading.values[0]) == (["a"], pytest.approx(a))
    assert lost == pytest.approx(np.sign(a) * w[1:] * x)


def test_with_several_classes_the_largest_sum_is_explained():
    w, x, reading, lost = weighed("perceptron", multiclass=True, rule="online")
    sums = w[:, 0] + w[:, 1:] @ x
    assert (reading.values, reading.best) == (pytest.approx(sums), sums.argmax())
    assert lost == pytest.approx(w[sums.argmax(), 1:] * x)


def test_a_networks_pixel_counts_by_what_its_output_loses():
    w, x, reading, lost = weighed("mlp", hidden=[], output="softmax", learning_rate=0.001)

    def outputs(x):
        powers = np.exp(w.reshape(10, 65) @ [1, *x])
        return powers / powers.sum()

    best = outputs(x).argmax()
    assert (reading.values, reading.best) == (pytest.approx(outputs(x)), best)
    assert lost == pytest.approx(
        [(outputs(x) - outputs(x * kept))[best] for kept in 1 - np.eye(64)]
    )


def test_a_maps_pixel_counts_by_how_much_nearer_it_brings_the_winner():
    w, x, reading, lost = weighed("som", rows=3, columns=3)
    squares = np.square(w - x).sum(axis=1)
    assert reading.names == [f"node {j + 1}" for j in squares.argsort()[:5]]
    assert reading.values == pytest.approx(np.sort(squares)[:5])
    assert lost == pytest.approx(w[squares.argmin()] ** 2 - (w[squares.argmin()] - x) ** 2)

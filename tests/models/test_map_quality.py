import itertools

import numpy as np
import pytest
from minisom import MiniSom

from models.data.ready import READY
from models.examples import EXAMPLES
from models.run.clock import END
from models.run.experiment import Experiment
from models.run.timeline import Timeline
from models.som import measures
from models.som.diagnosis import Kind, find_fault
from models.som.learner import Som
from tests.helpers import experiment, final_state


def on(data, **settings):
    return Experiment.of(Som, READY[data].load(), settings)


@pytest.mark.sample(1)
@pytest.mark.parametrize("data", ["iris", "wine"])
def test_the_defaults_fit_better_than_minisom(data):
    ours, theirs = [], []
    for seed in range(5):
        run = on(data, scaling="standard", seed=seed)
        ours.append(run.learner().evaluate(final_state(run)))
        x = run.scaled.x
        peer = MiniSom(10, 10, x.shape[1], sigma=3, random_seed=seed)
        peer.random_weights_init(x)
        peer.train(x, run.clock.last_step, random_order=True)
        theirs.append(peer.quantization_error(x))
    assert np.median([metrics.quantization_error for metrics in ours]) <= 0.85 * np.median(theirs)
    assert np.median([metrics.topographic_error for metrics in ours]) <= 0.05


def test_the_defaults_unfold_a_square():
    def is_flat(seed):
        grid = final_state(on("square", seed=seed)).weights.reshape(10, 10, 2)
        across, down = grid[:-1, 1:] - grid[:-1, :-1], grid[1:, :-1] - grid[:-1, :-1]
        turns = across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0]
        return (turns > 0).all() or (turns < 0).all()

    assert sum(map(is_flat, range(20))) >= 19


FAR_NODE = {"rows": 1, "columns": 3, "initial_weights": [[0.3, 0.3], [0.6, 0.6], [9, 9]]}
SHORT = {"epochs": 12, "decay": 0.8, "radius_decay": 0.8}


@pytest.mark.parametrize(
    ("fault", "sick", "cure"),
    [
        (Kind.TWISTED, EXAMPLES["twisted"].open().experiment, EXAMPLES["untwisted"].settings),
        (Kind.TWISTED, on("square", rows=1, columns=40, radius=0.6, **SHORT), {"radius": 20}),
        (
            Kind.FOLDED,
            on("iris", rows=6, columns=6, radius=0.4, initial_weights="samples"),
            {"radius": 3},
        ),
        (Kind.IDLE_NODES, on("clusters", epochs=20, **FAR_NODE), {"initial_weights": "samples"}),
        (Kind.RATE_DIED, on("square", **SHORT | {"decay": 0.1}), {"decay": 0.8}),
        (Kind.RADIUS_WIDE, on("square", **SHORT | {"radius_decay": 1}), {"radius_decay": 0.8}),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_each_diagnosis_and_its_cure(fault, sick, cure):
    assert find_fault(Timeline(sick).seek(END), ended=True)[0].kind is fault
    assert find_fault(Timeline(sick.edited(cure)).seek(END), ended=True) == []


@pytest.mark.parametrize(
    "name", ["clusters", "three-nodes", "iris-map", "triangle", "tour", "animals"]
)
def test_a_healthy_map_is_never_blamed(name):
    timeline = Timeline(EXAMPLES[name].open().experiment)
    last = timeline.clock.last_step
    for step in range(0, last + 1, last // 20):
        assert find_fault(timeline.seek(timeline.clock.after(step)), step == last) == []


def test_a_ring_finds_the_shortest_tour_of_a_few_cities():
    x = np.random.RandomState(1).random_sample((7, 2))
    run = experiment("som", x, **EXAMPLES["tour"].settings)
    state = final_state(run)
    order = measures.tour(x, state.weights, run.learner().evaluate(state).winners)
    shortest = min(
        sum(np.linalg.norm(x[a] - x[b]) for a, b in itertools.pairwise([0, *rest, 0]))
        for rest in itertools.permutations(range(1, 7))
    )
    assert measures.tour_length(x, order) == pytest.approx(shortest)


def test_the_fine_u_matrix_has_a_cell_between_adjacent_nodes():
    lattice = experiment("som", [[0]], rows=1, columns=3, wrap=True).learner().lattice
    places, values = measures.u_matrix_between(np.array([[0.0], [1], [5]]), lattice)
    assert dict(zip(places[:, 0], values, strict=True)) == {0: 3, 0.5: 1, 1: 2.5, 1.5: 4, 2: 4.5}

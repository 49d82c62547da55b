import tracemalloc

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage

from models.data.dataset import Dataset
from models.progress import Cancelled, watching
from models.run.experiment import Experiment
from models.run.learner import State
from models.som.clusters import node_clusters, profiles, ward
from models.som.lattice import Lattice
from models.som.learner import Som
from models.som.paths import mean_paths


def by_scipy(weights, count):
    labels = cut_tree(linkage(weights, "ward"), count).ravel().tolist()
    order = list(dict.fromkeys(labels))
    return [order.index(label) for label in labels]


@pytest.mark.parametrize("seed", range(12))
def test_clusters_are_scipys(seed):
    random = np.random.RandomState(seed)
    weights = random.normal(size=(random.randint(8, 90), random.randint(1, 6)))
    for count in (1, 2, 4, 7):
        expected = by_scipy(weights, count)
        for unit in (1, 1e200, 1e-200):
            assert node_clusters(weights * unit, count).tolist() == expected


def test_there_are_as_many_clusters_as_asked_for_up_to_the_nodes():
    assert node_clusters(np.ones((1, 2)), 3).tolist() == [0]
    assert node_clusters(np.eye(3), 9).tolist() == [0, 1, 2]
    assert set(node_clusters(np.zeros((6, 2)), 4)) == {0, 1, 2, 3}


def test_the_share_explained_is_that_of_the_sums_of_squares():
    weights = np.random.RandomState(0).normal(size=(40, 3))
    labels = np.array(by_scipy(weights, 4))
    within = sum(weights[labels == k].var(axis=0).sum() * (labels == k).sum() for k in range(4))
    assert ward(weights).explained()[3] == pytest.approx(1 - within / weights.var(0).sum() / 40)


def test_a_large_map_needs_little_memory_and_can_be_cancelled():
    def cancel(share):
        if share > 0.01:
            raise Cancelled

    weights = np.random.RandomState(0).normal(size=(10_000, 3))
    tracemalloc.start()
    with watching(cancel), pytest.raises(Cancelled):
        ward(weights)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


def test_clusters_add_to_the_results_and_leave_the_run_alone():
    data = Dataset.of(np.random.RandomState(1).random_sample((30, 2)))
    plain, grouped = (
        Experiment.of(Som, data, {"rows": 3, "columns": 4, "clusters": k}).learner() for k in (0, 3)
    )
    state = grouped.advance(grouped.start(), 90)
    assert np.array_equal(state.weights, plain.advance(plain.start(), 90).weights)
    metrics = plain.evaluate(state)
    assert "clusters" not in plain.results(state, metrics, None)
    results, expected = (
        grouped.results(state, metrics, None),
        np.array(by_scipy(state.weights, 3)) + 1,
    )
    nearest = ((data.x[:, None] - state.weights) ** 2).sum(axis=2).argmin(axis=1)
    assert results["node_clusters"].tolist() == expected.tolist()
    assert results["clusters"].tolist() == expected[nearest].tolist()


@pytest.mark.parametrize("count", [3, 4, 6])
def test_the_elbow_is_at_the_number_of_separate_groups(count):
    weights = np.eye(count).repeat(9, axis=0)
    weights += np.random.RandomState(0).normal(0, 0.05, weights.shape)
    assert ward(weights).elbow(10) == count
    assert ward(np.zeros((5, 2))).elbow(10) is None


def test_profiles_count_and_average_each_clusters_samples():
    data = Dataset.of([[1, 10], [3, 10], [8, 10]], ["a", "b", "b"])
    found = profiles(data, winners=np.array([0, 1, 3]), clusters=np.array([0, 0, 1, 2]))
    assert (found.nodes.tolist(), found.samples.tolist()) == ([2, 1, 1, 4], [2, 0, 1, 3])
    assert found.classes.tolist() == [[1, 1], [0, 0], [0, 1], [1, 2]]
    assert found.means[[0, 2, 3]].tolist() == [[2, 10], [8, 10], [4, 10]]
    assert found.z_scores[2] == pytest.approx([4 / np.std([1, 3, 8]), 0])


def test_borders_run_between_groups_and_along_both_rims_of_a_ring():
    lines = Lattice(1, 3, wrap=True).borders(np.array([0, 0, 1]))
    assert sorted(sorted(line) for line in lines.tolist()) == [
        [[x, -0.5], [x, 0.5]] for x in (-0.5, 1.5, 2.5)
    ]
    hexagons = Lattice(3, 3, hexagonal=True)
    corners = hexagons.borders(1 * (np.arange(9) == 4)).reshape(-1, 2)
    assert np.hypot(*(corners - hexagons.places[4]).T) == pytest.approx([3**-0.5] * 12)


def test_a_mean_path_keeps_its_ends_and_the_drift_and_loses_the_jitter():
    jitter = np.random.RandomState(0).normal(0, 1, 401)
    states = [State(weights=np.array([[t, jitter[t]]]), step=t) for t in range(401)]
    path = mean_paths(states, states[200], 10, lambda weights: weights)[0][:, 0]
    assert path[[0, -1]].tolist() == [[0, jitter[0]], [200, jitter[200]]]
    assert (np.diff(path[:, 0]) > 0).all()
    assert path[1:-1, 1].std() < 0.5

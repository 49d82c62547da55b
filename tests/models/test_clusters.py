import tracemalloc

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree, linkage

from models.data.dataset import Dataset
from models.progress import Cancelled, watching
from models.run.experiment import Experiment
from models.som.clusters import node_clusters, ward
from models.som.learner import Som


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
    assert "clusters" not in plain.results(state)
    results, expected = grouped.results(state), np.array(by_scipy(state.weights, 3)) + 1
    nearest = ((data.x[:, None] - state.weights) ** 2).sum(axis=2).argmin(axis=1)
    assert results["node_clusters"].tolist() == expected.tolist()
    assert results["clusters"].tolist() == expected[nearest].tolist()

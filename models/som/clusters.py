"""Groups a map's nodes by Ward's method. Weights here have one row for each node."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..data.dataset import Dataset
from ..data.scaling import scaled
from ..numeric import Floats, Ints
from ..progress import report_progress


class Join(NamedTuple):
    """A bracket of the dendrogram. Places count the leaves from the left."""

    places: tuple[float, float]
    feet: tuple[float, float]  # the heights of the two clusters
    height: float
    node: int  # one of its nodes


@dataclass(frozen=True)
class Tree:
    """The joins that lead from single nodes to one cluster, the cheapest first."""

    pairs: Ints  # a node of each of the two clusters; the second stands for both from then on
    costs: Floats  # what each join adds to the squares within clusters, as a share of them all

    def cut(self, count: int) -> Ints:
        """Return each node's cluster, numbered from 0 in the order of their first nodes."""
        heads = np.arange(len(self.pairs) + 1)
        gone, kept = self.pairs[: max(len(heads) - count, 0)].T
        heads[gone] = kept
        while (heads[heads] != heads).any():
            heads = heads[heads]
        _heads, firsts, clusters = np.unique(heads, return_index=True, return_inverse=True)
        return np.unique(firsts[clusters], return_inverse=True)[1]

    @property
    def heights(self) -> Floats:
        """These are Ward's distances, as shares of the last join's."""
        return np.sqrt(self.costs / (self.costs.max(initial=0) or 1))

    def height_of_cut(self, count: int) -> float:
        """Return the height halfway between the joins that `count` clusters lie between."""
        return float(np.mean([1.1, *self.heights[::-1], 0][count - 1 : count + 1]))

    def top(self, leaves: int) -> tuple[list[int], list[Join]]:
        """Lay out the last joins so that none crosses another. Return a node for each leaf too."""
        first = len(self.pairs) + 1 - leaves
        pairs, order = self.pairs[first:].tolist(), self.pairs[-1:, 1].tolist() or [0]
        for gone, kept in reversed(pairs):  # Undoing a join puts a leaf beside its partner.
            order.insert(order.index(kept), gone)
        tips = {node: (float(place), 0.0) for place, node in enumerate(order)}
        joins = []
        for (gone, kept), height in zip(pairs, self.heights[first:].tolist(), strict=True):
            (left, one), (right, other) = tips[gone], tips[kept]
            joins.append(Join((left, right), (one, other), height, kept))
            tips[kept] = (left + right) / 2, height
        return order, joins

    def explained(self) -> Floats:
        """Return the share of the nodes' spread that lies between 1, 2, 3, … clusters."""
        return np.cumsum([0.0, *self.costs[::-1]])

    def elbow(self, most: int) -> int | None:
        """Return the number of clusters, from 2, after which the gain drops most."""
        gains = self.costs[::-1][:most]
        gains = gains[: np.count_nonzero(gains) + 1]
        return int((gains[1:] / gains[:-1]).argmin()) + 2 if len(gains) > 1 else None


def ward(weights: Floats) -> Tree:
    """Follow a chain of nearest neighbours until two clusters are each other's, and join them.

    Only the clusters' centres are kept, so there is no nodes × nodes table.
    """
    centres = np.ldexp(weights.T, -np.frexp(np.abs(weights).max())[1], order="C")  # no overflow
    sizes, nodes = np.ones(len(weights)), np.arange(len(weights))
    chain: list[int] = []
    pairs: list[tuple[int, int]] = []
    costs: list[float] = []
    while len(nodes) > 1:
        report_progress(len(pairs) / len(weights))
        chain = chain or [0]
        last = chain[-1]
        gaps = centres - centres[:, last, None]
        cost = np.einsum("ij,ij->j", gaps, gaps) * (sizes * sizes[last] / (sizes + sizes[last]))
        cost[last] = np.inf
        nearest = int(cost.argmin())
        if len(chain) == 1 or cost[nearest] < cost[chain[-2]]:
            chain.append(nearest)
            continue
        gone, kept = sorted(chain[-2:])
        pairs.append((nodes[gone], nodes[kept]))
        costs.append(cost[chain[-2]])
        sizes[kept] += sizes[gone]
        centres[:, kept] += (centres[:, gone] - centres[:, kept]) * sizes[gone] / sizes[kept]
        centres = np.delete(centres, gone, axis=1)
        sizes, nodes = np.delete(sizes, gone), np.delete(nodes, gone)
        chain = [place - 1 if place > gone else place for place in chain[:-2]]
    order = np.argsort(costs, kind="stable")
    shares = np.array(costs) / (sum(costs) or 1)
    return Tree(np.array(pairs, dtype=np.intp).reshape(-1, 2)[order], shares[order])


def tree_of(weights: Floats) -> Tree:
    """Return Ward's tree from a cache, as several views ask about the same weights."""
    return _cached_tree(np.asarray(weights, float).tobytes(), len(weights))


@lru_cache(maxsize=2)
def _cached_tree(weights: bytes, nodes: int) -> Tree:
    return ward(np.frombuffer(weights).reshape(nodes, -1))


def node_clusters(weights: Floats, count: int) -> Ints:
    """Return each node's cluster, from 0. There are never more clusters than nodes."""
    return tree_of(weights).cut(count)


@dataclass(frozen=True)
class Profiles:
    """Each array has a row for each cluster, and a last one for all together."""

    nodes: Ints
    samples: Ints
    classes: Ints  # the samples of each class
    means: Floats  # of each feature, in the data's own units
    z_scores: Floats  # how many deviations such a mean lies above that of all samples


def profiles(data: Dataset, winners: Ints, clusters: Ints) -> Profiles:
    of_samples, count, kinds = clusters[winners], clusters.max() + 1, len(data.classes)
    nodes, samples = np.bincount(clusters), np.bincount(of_samples, minlength=count)
    classes = np.zeros((count, kinds), dtype=np.intp)
    if data.y is not None:
        classes.flat[:] = np.bincount(of_samples * kinds + data.y, minlength=classes.size)
    sizes = samples[of_samples]
    each = [np.bincount(of_samples, values / sizes, count) for values in data.x.T]
    means = np.vstack([np.array(each, dtype=float).T, data.means()])
    return Profiles(
        np.append(nodes, len(clusters)),
        np.append(samples, len(data)),
        np.vstack([classes, classes.sum(axis=0)]),
        means,
        scaled(data, "standard").from_raw(means),
    )

"""What a map makes of any rows: their winners, and the class that it would give them."""

from typing import TYPE_CHECKING

import numpy as np

from models.numeric import Floats, Ints
from models.run.learner import State
from models.run.scores import UNKNOWN, Prediction
from models.som.fast import best_nodes
from models.som.measures import Metrics, lengths

if TYPE_CHECKING:
    from models.som.learner import Som


def node_classes(winners: Ints, y: Ints, nodes: int) -> Ints:
    """Each node's commonest class, the first on a tie; UNKNOWN for a node that won nothing."""
    width = int(y.max(initial=0)) + 1
    pairs, counts = np.unique(winners * width + y, return_counts=True)
    node, label = np.divmod(pairs[np.argsort(-counts, kind="stable")], width)
    won, first = np.unique(node, return_index=True)
    classes = np.full(nodes, UNKNOWN)
    classes[won] = label[first]
    return classes


def predict(som: "Som", state: State, metrics: Metrics, x: Floats) -> Prediction:
    """A row takes the class of the nearest node that has one."""
    weights, classes = state.weights, None
    winners = metrics.winners if x is som.x else best_nodes(x, weights, som.rule)[:, 0]
    if som.data.y is not None:
        of_nodes = node_classes(metrics.winners, som.data.y, len(weights))
        classes, named = of_nodes[winners], np.flatnonzero(of_nodes != UNKNOWN)
        if len(named) and (astray := classes == UNKNOWN).any():
            classes[astray] = of_nodes[named[best_nodes(x[astray], weights[named], som.rule)[:, 0]]]
    return Prediction(classes, winners=winners, distances=lengths(x - weights[winners]))

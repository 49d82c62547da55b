"""Runs the map's rule over a data set."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial

import numpy as np

from models.data.dataset import Dataset
from models.data.projection import principal_components
from models.language import _
from models.numeric import Floats, Ints
from models.run.learner import FEW, Columns, Learner, Quantities, Script, State
from models.run.timeline import Frame
from models.som import measures, rule
from models.som.lattice import Lattice
from models.som.measures import Survey
from models.som.script import script
from models.som.settings import SomSettings

TRAIL_POINTS = 600  # shared among the nodes, so that a large map's trails stay readable
MOST_TABULATED = 1024  # nodes
GLANCE = 2**20  # distances that a hurried frame may take


@dataclass(frozen=True)
class OnlineWorking:
    sample: int
    distances: Floats  # Dⱼ
    winner: int
    h: Floats
    rate: float
    radius: float


@dataclass(frozen=True)
class BatchWorking:
    winners: Ints
    distances: Floats  # from each sample to its winner, squared
    hits: Floats  # the number of samples that each node won
    sums: Floats  # and their sum
    radius: float


Working = OnlineWorking | BatchWorking


def node_name(node: int) -> str:
    return _("node {number}").format(number=node + 1)


def node_names(count: int) -> list[str]:
    return [node_name(node) for node in range(count)]


class Som(Learner[SomSettings, State, Working, Survey]):
    name = "som"
    defaults = SomSettings()

    def __init__(self, data: Dataset, settings: SomSettings) -> None:
        super().__init__(data, settings)
        hexagonal = settings.lattice == "hexagonal"
        self.lattice = Lattice(settings.rows, settings.columns, hexagonal, settings.wrap)
        self._pulls = lru_cache(maxsize=1)(self._find_pulls)
        self.trail_points = max(TRAIL_POINTS // settings.nodes, 10)

    @cached_property
    def _x_lengths(self) -> Floats:
        return measures.lengths(self.x)

    def start(self) -> State:
        initial, nodes = self.settings.initial_weights, self.settings.nodes
        random = np.random.RandomState(self.settings.seed)
        x = self.x if len(self.x) else np.outer([0.0, 1.0], np.ones(self.x.shape[1]))
        if initial == "random":
            share = random.random_sample((nodes, x.shape[1]))
            low, high = x.min(axis=0), x.max(axis=0)
            return State(weights=(low * (1 - share) + high * share).clip(low, high))
        if initial == "samples":
            return State(weights=x[np.resize(random.permutation(len(x)), nodes)])
        if initial == "pca":
            return State(weights=self._spread_over_components(x))
        return State(weights=np.array(initial) + 0.0)

    def _spread_over_components(self, x: Floats) -> Floats:
        """The lattice laid flat within ±1 deviation, its longer side along the first component."""
        places = self.lattice.places
        spans = np.ptp(places, axis=0)
        spread = (2 * places - spans) / np.where(spans > 0, spans, 1)
        spread = spread[:, np.argsort(-spans, kind="stable")]
        components = principal_components(x, 2)
        weights: Floats = spread * components.deviations @ components.directions
        weights += (x / len(x)).sum(axis=0)
        return weights

    def kernel(self, epoch: int) -> Floats:
        """h for each offset on the lattice."""
        h = rule.gaussian if self.settings.neighbourhood == "gaussian" else rule.bubble
        return h(self.lattice.offsets, self.settings.sigma(epoch))

    def learn(self, state: State, stop: int) -> State:
        epoch = self.clock.epoch(stop)
        if self.settings.rule == "batch":
            winners = measures.nearest_nodes(self.x, state.weights)[:, 0]
            weights = self.batch_weights(state.weights, winners, epoch)
            if not np.isfinite(weights).all():  # bincount overflows without a word
                raise FloatingPointError
            return State(weights=weights, step=stop)
        samples, pull = self.samples(state, stop), self._pulls(epoch)
        w = state.weights.T.copy()
        gap, inputs = np.empty_like(w), self.x[samples][:, :, None]
        for x, x_length in zip(inputs, self._x_lengths[samples].tolist(), strict=True):
            d = rule.distances(np.subtract(x, w, out=gap))
            c = rule.winner(d, x_length)
            if d.item(c) == math.inf:  # einsum overflows without a word
                raise FloatingPointError
            rule.update(w, gap, pull(c))
        return State(weights=w.T.copy(), step=stop)

    def _find_pulls(self, epoch: int) -> Callable[[int], Floats]:
        """α h for every node, given the winner. A small map with long epochs looks it up."""
        pull, nodes = self.settings.rate(epoch) * self.kernel(epoch), self.settings.nodes
        if nodes > min(MOST_TABULATED, len(self.x)):
            return partial(self.lattice.around, pull)
        return list(pull.take(self.lattice.pair_places)).__getitem__

    def _tally(self, winners: Ints) -> tuple[Floats, Floats]:
        """The number of samples that each node won, and their sum."""
        nodes = self.settings.nodes
        sums = np.column_stack([np.bincount(winners, feature, nodes) for feature in self.x.T])
        return np.bincount(winners, minlength=nodes).astype(float), sums.astype(float)

    def batch_weights(self, weights: Floats, winners: Ints, epoch: int) -> Floats:
        (hits, sums), kernel, weights = self._tally(winners), self.kernel(epoch), weights.copy()
        won = np.flatnonzero(hits)
        blocks = len(weights) * len(won) // measures.BLOCK + 1
        for nodes in np.array_split(np.arange(len(weights)), blocks):
            h = self.lattice.between(kernel, nodes[:, None], won)
            reached = h.any(axis=1)
            weights[nodes[reached]] = rule.batch_update(h[reached], sums[won], hits[won])
        return weights

    def is_frozen(self, state: State) -> bool:
        epoch = self.clock.epoch(state.step + 1)
        return self.settings.rule == "online" and self.settings.rate(epoch) == 0

    def explain(self, state: State) -> Working:
        epoch = self.clock.epoch(state.step + 1)
        if self.settings.rule == "batch":
            return self._explain_batch(state, epoch)
        k = int(self.samples(state, state.step + 1)[0])
        d, c = self.respond(state, self.x[k])
        return OnlineWorking(k, d, c, self.h_around(c, epoch), **self.pace(epoch))

    def _explain_batch(self, state: State, epoch: int) -> BatchWorking:
        winners = measures.nearest_nodes(self.x, state.weights)[:, 0]
        with np.errstate(over="ignore"):
            distances = rule.distances((self.x - state.weights[winners]).T)
        return BatchWorking(winners, distances, *self._tally(winners), self.settings.sigma(epoch))

    def respond(self, state: State, features: Floats) -> tuple[Floats, int]:
        """Each node's D for an input, and the winner."""
        with np.errstate(all="ignore"):
            d = rule.distances(features[:, None] - state.weights.T.copy())
        return d, rule.winner(d, measures.lengths(features[None])[0])

    def h_around(self, node: int, epoch: int) -> Floats:
        return self.lattice.around(self.kernel(epoch), node)

    def batch_fraction(self, working: BatchWorking, node: int, epoch: int) -> tuple[Floats, float]:
        """Σ h(cₖ, j) xₖ and Σ h(cₖ, j) for node j."""
        h = self.h_around(node, epoch)
        return h @ working.sums, float(h @ working.hits)

    def pace(self, epoch: int) -> dict[str, float]:
        return super().pace(epoch) | {"radius": self.settings.sigma(epoch)}

    def survey(self, state: State) -> Survey:
        return measures.survey(self.x, state.weights, self.lattice)

    def glance(self, state: State, earlier: Survey) -> Survey | None:
        """Looks at every n-th sample only. The others keep the winners that they had."""
        stride = len(self.x) * self.settings.nodes // GLANCE
        if stride < 2 or stride > len(self.x):
            return None
        some = slice(np.random.RandomState(state.step % 2**32).randint(stride), None, stride)
        part, winners = (
            measures.survey(self.x[some], state.weights, self.lattice),
            earlier.winners.copy(),
        )
        winners[some] = part.winners
        return replace(
            part, winners=winners, hits=np.bincount(winners, minlength=len(self.lattice))
        )

    def measures(self, survey: Survey) -> dict[str, float]:
        return {
            "quantization_error": survey.quantization_error,
            "topographic_error": survey.topographic_error,
        }

    def results(self, state: State) -> dict[str, object]:
        survey = self.survey(state)
        return {
            "winners": survey.winners + 1,
            **self.measures(survey),
            "u_matrix": survey.u_matrix.reshape(self.lattice.rows, self.lattice.columns),
        }

    def trace(self, working: Working) -> dict[str, object]:
        if isinstance(working, BatchWorking):
            return {}
        return {
            "sample": working.sample + 1,
            "distances": working.distances,
            "winner": working.winner + 1,
        }

    def quantities(self, working: Working) -> Quantities:
        radius: Quantities = [("σ", working.radius)] * (self.settings.sigma(1) > 0)
        if isinstance(working, BatchWorking):
            winners = (working.winners + 1).tolist() * (len(self.x) <= FEW)
            return radius + [(f"{_('winner')} #{k + 1}", node) for k, node in enumerate(winners)]
        few = range(self.settings.nodes if self.settings.nodes <= FEW else 0)
        distances: Quantities = [(f"D{j + 1}", working.distances[j]) for j in few]
        pulls: Quantities = [(f"h{j + 1}", working.h[j]) for j in few if radius]
        return [("α", working.rate), *radius, *distances, (_("winner"), working.winner + 1), *pulls]

    def weight_names(self, features: list[str]) -> list[str]:
        return [f"{node}: {name}" for node in node_names(self.settings.nodes) for name in features]

    def weight_table(self, weights: Floats, features: list[str]) -> list[list[object]]:
        rows = zip(node_names(self.settings.nodes), weights.tolist(), strict=True)
        return [["", *features], *([node, *values] for node, values in rows)]

    def sample_results(self, state: State) -> Columns:
        winners = self.survey(state).winners
        rows, columns = np.divmod(winners, self.settings.columns)
        return [
            (_("winner"), winners + 1),
            (_("map row"), rows + 1),
            (_("map column"), columns + 1),
            (_("distance"), measures.lengths(self.x - state.weights[winners])),
        ]

    def script(self) -> Script:
        return script(self.settings, self.start().weights)


SomFrame = Frame[Som, State, Working, Survey]

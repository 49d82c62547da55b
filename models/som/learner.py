"""The learner runs the map's rule over a data set."""

from dataclasses import replace
from functools import cached_property, lru_cache, partial
from random import Random

import numpy as np

from models.data.dataset import Dataset
from models.data.projection import principal_components
from models.data.scaling import scaled
from models.language import _
from models.numeric import Floats, Ints
from models.run.learner import Columns, Learner, Script, State, literal
from models.run.scores import UNKNOWN, Prediction
from models.run.timeline import Frame
from models.som import fast, measures
from models.som.clusters import node_clusters
from models.som.lattice import Lattice
from models.som.measures import Metrics
from models.som.rule import Step, Topology
from models.som.settings import SomSettings, node_names

MOST_DISTANCES = 2**18  # distances that a transient frame may take


class Som(Learner[SomSettings, State, Step, Metrics]):
    name = "som"
    defaults = SomSettings()

    def __init__(self, data: Dataset, settings: SomSettings) -> None:
        super().__init__(data, settings)
        shape = settings.rows, settings.columns, settings.lattice == "hexagonal", settings.wrap
        self.lattice = Lattice(*shape)
        choices = settings.match, settings.neighbourhood, settings.pulls
        self.rule = settings.rule_class(Topology(*shape), *choices, self.exact, fast.winners)
        self._pulls = lru_cache(maxsize=1)(partial(fast.pulls, self.lattice, self.rule, len(data)))

    @cached_property
    def _x_lengths(self) -> Floats:
        lengths: Floats = np.hypot.reduce(self.x, axis=1, initial=0.0)
        return lengths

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
        """Lay the lattice flat within ±1 deviation, its longer side along the first component."""
        places = self.lattice.places
        spans = np.ptp(places, axis=0)
        spread = (2 * places - spans) / np.where(spans > 0, spans, 1)
        spread = spread[:, np.argsort(-spans, kind="stable")]
        components = principal_components(x, 2)
        with np.errstate(over="ignore", invalid="ignore"):
            weights = spread * components.deviations @ components.directions
            return np.asarray(np.nan_to_num(weights + (x / len(x)).sum(axis=0)))

    def take(self, state: State) -> Step:
        rate, radius = self.rates_at(state.step + 1).values()
        return self.rule.step(state.weights.T.copy(), self.x[self.rows(state)], rate, radius)

    def trial(self, state: State, features: Floats) -> Step:
        scores, winner = self.respond(state, features)
        return Step(np.array([winner]), state.weights.T, scores, np.zeros(len(scores)))

    def after(self, state: State, taken: Step) -> State:
        out_of_reach = len(taken.scores) and taken.scores[taken.winners[0]] == np.inf
        if out_of_reach or not np.isfinite(taken.weights).all():
            raise FloatingPointError  # einsum and bincount overflow without an error.
        return State(weights=taken.weights.T.copy(), step=state.step + 1)

    def learn_quickly(self, state: State, stop: int) -> State:
        steady = all(schedule.holds_for_an_epoch for schedule in self.schedules.values())
        if steady and not self.exact and self.rule.match == "distance":
            w, k = state.weights.T.copy(), self.samples(state, stop)
            rounds = fast.rounds(w, self.x[k], self._x_lengths[k])
            rate, radius = self.rates_at(stop).values()
            with np.errstate():
                np.setbufsize(16)  # Otherwise numpy copies each sample across the nodes.
                if self.rule.shortcut(w, rounds, rate, radius, self._pulls):
                    return State(weights=w.T.copy(), step=stop)
        return self.learn(state, stop)

    def is_frozen(self, state: State) -> bool:
        return self.settings.online and self.schedules["rate"].at(state.step + 1) == 0

    def respond(self, state: State, features: Floats) -> tuple[Floats, int]:
        """Return each node's score for an input, and the winner."""
        with np.errstate(all="ignore"):
            return self.rule.compete(state.weights.T.copy(), features)

    def h_around(self, node: int, step: int) -> Floats:
        return self.rule.h(node, np.arange(len(self.lattice)), self.schedules["radius"].at(step))

    def evaluate(self, state: State) -> Metrics:
        return measures.evaluate(self.x, state.weights, self.lattice, self.rule)

    def estimate_metrics(self, state: State, earlier: Metrics) -> Metrics | None:
        """Look at every n-th sample only. The others keep the winners that they had."""
        stride = len(self.x) * self.settings.nodes // MOST_DISTANCES
        if stride < 2 or stride > len(self.x):
            return None
        some = slice(Random(state.step).randrange(stride), None, stride)
        part = measures.evaluate(self.x[some], state.weights, self.lattice, self.rule)
        winners = earlier.winners.copy()
        winners[some] = part.winners
        return replace(part, winners=winners, hits=np.bincount(winners, minlength=len(part.hits)))

    def predict(self, state: State, metrics: Metrics, x: Floats) -> Prediction:
        """A row takes the class of the nearest node that has one."""
        weights, classes = state.weights, None
        winners = metrics.winners if x is self.x else fast.winners(weights.T, x, self.rule)
        if self.data.y is not None:
            of_nodes = measures.commonest_classes(metrics.winners, self.data.y, len(weights))
            classes, named = of_nodes[winners], np.flatnonzero(of_nodes != UNKNOWN)
            if len(named) and (lost := classes == UNKNOWN).any():
                classes[lost] = of_nodes[named[fast.winners(weights[named].T, x[lost], self.rule)]]
        distances = measures.lengths(x - weights[winners])
        return Prediction(classes, winners=winners, distances=distances)

    def measures(self, metrics: Metrics) -> dict[str, float]:
        return {
            "quantization_error": metrics.quantization_error,
            "topographic_error": metrics.topographic_error,
        }

    def results(self, state: State, metrics: Metrics, findings: None) -> dict[str, object]:
        results: dict[str, object] = {
            "winners": metrics.winners + 1,
            **self.measures(metrics),
            "u_matrix": metrics.u_matrix.reshape(self.lattice.rows, self.lattice.columns),
        }
        if self.settings.clusters:
            clusters = node_clusters(state.weights, self.settings.clusters) + 1
            results |= {"node_clusters": clusters, "clusters": clusters[metrics.winners]}
        return results

    def weight_table(self, weights: Floats, features: list[str]) -> list[list[object]]:
        """Beside scaled weights stand the same in the data's own units."""
        settings, header, values = self.settings, ["", *features], weights
        if settings.scaling != "none":
            header += map(self.data.word, self.data.features)
            values = np.hstack([weights, scaled(self.data, settings.scaling).to_raw(weights)])
        if settings.clusters:
            header.append(_("cluster"))
            values = np.column_stack([values, node_clusters(weights, settings.clusters) + 1])
        rows = zip(node_names(settings.nodes), values.tolist(), strict=True)
        return [[*header], *([node, *numbers] for node, numbers in rows)]

    def sample_results(self, state: State) -> Columns:
        winners = self.evaluate(state).winners
        distances = measures.lengths(self.x - state.weights[winners])
        return self.places_on_map(state, winners, distances)

    def places_on_map(self, state: State, winners: Ints, distances: Floats) -> Columns:
        rows, columns = np.divmod(winners, self.settings.columns)
        found: Columns = [
            (_("winner"), winners + 1),
            (_("map row"), rows + 1),
            (_("map column"), columns + 1),
            (_("distance"), distances),
        ]
        if self.settings.clusters:
            clusters = node_clusters(state.weights, self.settings.clusters)
            found.append((_("cluster"), clusters[winners] + 1))
        return found

    def script(self) -> Script:
        setup = [f"rule = {self.rule!r}", f"w = {literal(self.start().weights)}.T.copy()"]
        call = "w = rule.step(w, X[k], rate, radius).weights"
        return Script(type(self.rule), setup, call, "w.T.tolist()")


SomFrame = Frame[Som, State, Step, Metrics]

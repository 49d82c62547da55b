"""Runs the map's rule over a data set."""

import math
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
from models.run.timeline import Frame
from models.som import fast, measures, prediction, rule
from models.som.clusters import node_clusters
from models.som.lattice import Lattice
from models.som.measures import Metrics
from models.som.rule import Rule, Step
from models.som.settings import SomSettings, node_names

MOST_DISTANCES = 2**18  # distances that a transient frame may take


class Som(Learner[SomSettings, State, Step, Metrics]):
    name = "som"
    defaults = SomSettings()
    predict = prediction.predict

    def __init__(self, data: Dataset, settings: SomSettings) -> None:
        super().__init__(data, settings)
        hexagonal = settings.lattice == "hexagonal"
        self.lattice = Lattice(settings.rows, settings.columns, hexagonal, settings.wrap)
        self.rule = Rule(
            settings.rows, settings.columns, hexagonal, settings.wrap,
            settings.match, settings.neighbourhood, settings.pulls, self.exact,
        )  # fmt: skip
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
        """The lattice laid flat within ±1 deviation, its longer side along the first component."""
        places = self.lattice.places
        spans = np.ptp(places, axis=0)
        spread = (2 * places - spans) / np.where(spans > 0, spans, 1)
        spread = spread[:, np.argsort(-spans, kind="stable")]
        components = principal_components(x, 2)
        with np.errstate(over="ignore", invalid="ignore"):
            weights = spread * components.deviations @ components.directions
            return np.asarray(np.nan_to_num(weights + (x / len(x)).sum(axis=0)))

    def take(self, state: State) -> Step:
        w, (rate, radius) = state.weights.T.copy(), self.rates_at(state.step + 1).values()
        if self.settings.online:
            return rule.step(w, self.x[self.rows(state)][0], rate, radius, self.rule)
        winners = fast.best_nodes(self.x, state.weights, self.rule)[:, 0]
        return rule.batch_step(w, self.x, winners, radius, self.rule)

    def trial(self, state: State, features: Floats) -> Step:
        return rule.step(state.weights.T.copy(), features, 0, 0, self.rule)

    def after(self, state: State, taken: Step) -> State:
        if not np.isfinite(taken.weights).all():  # bincount overflows without a word
            raise FloatingPointError
        if self.settings.online and self.rule.match == "distance":  # and so does einsum
            gap = self.x[self.rows(state)] - state.weights[taken.winners]
            if rule.distances(gap.T).item() == math.inf:
                raise FloatingPointError
        return State(weights=taken.weights.T.copy(), step=state.step + 1)

    def learn_quickly(self, state: State, stop: int) -> State:
        steady = all(schedule.holds_for_an_epoch for schedule in self.schedules.values())
        if self.rule.exact or self.rule.match == "dot" or not steady:
            return self.learn(state, stop)
        samples, pull = self.samples(state, stop), self._pulls(*self.rates_at(stop).values())
        w = fast.learn(state.weights.T.copy(), self.x[samples], self._x_lengths[samples], pull)
        return State(weights=w.T.copy(), step=stop)

    def is_frozen(self, state: State) -> bool:
        return self.settings.online and self.schedules["rate"].at(state.step + 1) == 0

    def respond(self, state: State, features: Floats) -> tuple[Floats, int]:
        """Each node's score for an input, and the winner."""
        with np.errstate(all="ignore"):
            return rule.compete(state.weights.T.copy(), features, self.rule)

    def h_around(self, node: int, step: int) -> Floats:
        offsets = rule.offsets(node, np.arange(self.settings.nodes), self.rule)
        return rule.neighbourhood(*offsets, self.schedules["radius"].at(step), self.rule)

    def evaluate(self, state: State) -> Metrics:
        return measures.evaluate(self.x, state.weights, self.lattice, self.rule)

    def estimate_metrics(self, state: State, earlier: Metrics) -> Metrics | None:
        """Looks at every n-th sample only. The others keep the winners that they had."""
        stride = len(self.x) * self.settings.nodes // MOST_DISTANCES
        if stride < 2 or stride > len(self.x):
            return None
        some = slice(Random(state.step).randrange(stride), None, stride)
        part, winners = (
            measures.evaluate(self.x[some], state.weights, self.lattice, self.rule),
            earlier.winners.copy(),
        )
        winners[some] = part.winners
        return replace(
            part, winners=winners, hits=np.bincount(winners, minlength=len(self.lattice))
        )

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
        if self.settings.online:
            call = "w = step(w, X[k][0], rate, radius, rule).weights"
        else:
            call = "winners = np.array([compete(w, x, rule)[1] for x in X[k]])\n"
            call += "w = batch_step(w, X, winners, radius, rule).weights"
        return Script(rule, setup, call, "w.T.tolist()")


SomFrame = Frame[Som, State, Step, Metrics]

"""The learner runs the map's rule over a data set."""

from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from random import Random

import numpy as np

from ..data.dataset import Dataset
from ..data.projection import principal_components
from ..data.scaling import scaled
from ..language import _
from ..numeric import Floats, Ints
from ..run.learner import Columns, Learner, Reading, Script, State, literal
from ..run.scores import UNKNOWN, Prediction
from ..run.timeline import Frame
from . import fast, measures
from .clusters import node_clusters
from .lattice import Lattice
from .measures import Metrics
from .rule import Rule, Step
from .settings import SomSettings, node_name

BEST_SHOWN = 5  # A reading lists this many nodes.
FEW_STEPS = 16  # In a stretch this short, it is no quicker to look for ties afterwards.
MOST_DISTANCES = 2**18  # distances that a transient frame may take


class Som(Learner[SomSettings, State, Step, Metrics]):
    name = "som"
    defaults = SomSettings()
    rule: Rule

    def __init__(self, data: Dataset, settings: SomSettings) -> None:
        super().__init__(data, settings)
        self.lattice = Lattice(**vars(settings.topology))
        self.rule = settings.rule_class(
            settings.topology, settings.match, settings.neighbourhood, settings.pulls,
            settings.normalise, settings.classes_of_nodes(data), self.exact, fast.winners,
        )  # fmt: skip
        self.y = np.zeros(len(data), dtype=np.intp) if data.y is None else data.y
        self._pulls = lru_cache(maxsize=1)(partial(fast.pulls, self.lattice, self.rule, len(data)))

    @cached_property
    def x_lengths(self) -> Floats:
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
            return State(weights=x[self._starting_samples(random.permutation(len(x)))])
        if initial == "pca":
            return State(weights=self._spread_over_components(x))
        return State(weights=np.array(initial) + 0.0)

    def _starting_samples(self, shuffled: Ints) -> Ints:
        """Return a sample for each node. A node that has a class gets a sample of that class."""
        chosen, classes = np.resize(shuffled, len(self.lattice)), np.array(self.rule.classes)
        for label in np.intersect1d(classes, self.y):
            own = shuffled[self.y[shuffled] == label]
            chosen[classes == label] = np.resize(own, np.count_nonzero(classes == label))
        return chosen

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
        k, (rate, radius) = self.rows(state), self.rates_at(state.step + 1).values()
        return self.rule.step(state.weights.T.copy(), self.x[k], self.y[k], rate, radius)

    def trial(self, state: State, features: Floats) -> Step:
        w, (scores, winner) = state.weights.T, self.respond(state, features)
        return Step(np.array([winner]), w, w, scores, np.zeros(len(scores)))

    def after(self, state: State, taken: Step) -> State:
        out_of_reach = len(taken.scores) and taken.scores[taken.winners[0]] == np.inf
        if out_of_reach or not np.isfinite(taken.weights).all():
            raise FloatingPointError  # einsum and bincount overflow without an error.
        return State(weights=taken.weights.T.copy(), step=state.step + 1)

    def learn_quickly(self, state: State, stop: int) -> State:
        steady = all(schedule.holds_for_an_epoch for schedule in self.schedules.values())
        if steady and not self.exact and self.rule.match == "distance":
            k, (rate, radius) = self.samples(state, stop), self.rates_at(stop).values()
            for careful in (False, True) if len(k) > FEW_STEPS else (True,):
                w = state.weights.T.copy()
                rounds = fast.rounds(w, self.x[k], self.y[k], self.x_lengths[k], careful)
                with np.errstate(), suppress(fast.Tied):
                    np.setbufsize(16)  # Otherwise numpy copies each sample across the nodes.
                    if self.rule.shortcut(w, rounds, rate, self._pulls(rate, radius)):
                        return State(weights=w.T.copy(), step=stop)
        return self.learn(state, stop)

    def is_frozen(self, state: State) -> bool:
        return self.settings.online and self.schedules["rate"].at(state.step + 1) == 0

    def respond(self, state: State, features: Floats) -> tuple[Floats, int]:
        """Return each node's score for an input, and the winner."""
        with np.errstate(all="ignore"):
            return self.rule.compete(state.weights.T.copy(), features)

    def read(self, state: State, x: Floats) -> Reading:
        scores, winner = self.respond(state, x[0])
        w, by_distance = state.weights[winner], self.rule.match == "distance"
        ranked = np.argsort(scores if by_distance else -scores, kind="stable")[:BEST_SHOWN]
        nodes = list(dict.fromkeys([winner, *ranked.tolist()]))[:BEST_SHOWN]
        support = -np.square(x - w).sum(axis=1) if by_distance else x @ w
        heading = _("distances") if self.settings.takes_root else _("squared distances")
        heading = heading if by_distance else _("dot products")
        return Reading(
            heading, list(map(node_name, nodes)), self.shown_scores(scores)[nodes], 0, support
        )

    def shown_scores(self, scores: Floats) -> Floats:
        """The rule compares squared distances, whether or not their roots are shown."""
        return np.sqrt(scores) if self.settings.takes_root else scores

    def h_around(self, node: int, step: int) -> Floats:
        return self.rule.h(node, np.arange(len(self.lattice)), self.schedules["radius"].at(step))

    def is_idle(self, phase: str, step: int, taken: Step | None) -> bool:
        if phase != "neighbours":  # Once the rate has underflowed, no node moves.
            return phase == "update" and self.settings.online and not self.rates_at(step)["rate"]
        h = self.h_around(0, step)
        return bool(h[0] == 1 and not h[1:].any())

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

    def node_classes(self, metrics: Metrics) -> Ints:
        """Return each node's own class, or else the commonest among the samples that it wins."""
        if self.rule.supervised:
            return np.array(self.rule.classes)
        if self.data.y is None:
            return np.full(len(self.lattice), UNKNOWN)
        return measures.commonest_classes(metrics.winners, self.y, len(self.lattice))

    def wrong(self, metrics: Metrics) -> int:
        """Count the samples whose class is not their winner's."""
        return int(np.count_nonzero(self.node_classes(metrics)[metrics.winners] != self.y))

    def predict(self, state: State, metrics: Metrics, x: Floats) -> Prediction:
        """A row takes the class of the nearest node that has one."""
        weights, classes = state.weights, None
        winners = metrics.winners if x is self.x else fast.winners(weights.T, x, self.rule)
        if self.data.y is not None:
            of_nodes = self.node_classes(metrics)
            classes, named = of_nodes[winners], np.flatnonzero(of_nodes != UNKNOWN)
            if len(named) and (lost := classes == UNKNOWN).any():
                classes[lost] = of_nodes[named[fast.winners(weights[named].T, x[lost], self.rule)]]
        # Without distances, the model's error is the share of its mistakes.
        distances = None if self.rule.supervised else measures.lengths(x - weights[winners])
        return Prediction(classes, winners=winners, distances=distances)

    def measures(self, metrics: Metrics) -> dict[str, float]:
        mistakes: dict[str, float] = {"wrong": self.wrong(metrics)} if self.rule.supervised else {}
        return mistakes | {
            "quantization_error": metrics.quantization_error,
            "topographic_error": metrics.topographic_error,
        }

    def results(self, state: State, metrics: Metrics, findings: None) -> dict[str, object]:
        results: dict[str, object] = {
            "winners": metrics.winners + 1,
            **self.measures(metrics),
            "u_matrix": metrics.u_matrix.reshape(self.lattice.rows, self.lattice.columns),
        }
        if self.rule.supervised:
            results["node_classes"] = [self.data.classes[place] for place in self.rule.classes]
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
        rows = zip(settings.node_titles(self.data), values.tolist(), strict=True)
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
        setup += [f"y = np.array({self.y.tolist()})"] if self.rule.supervised else []
        labels = "y[k]" if self.rule.supervised else "None"
        call = f"w = rule.step(w, X[k], {labels}, rate, radius).weights"
        return Script(setup, call, "w.T.tolist()")


SomFrame = Frame[Som, State, Step, Metrics]

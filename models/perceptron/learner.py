"""Runs the perceptron's rule over a data set."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.dataset import Dataset
from ..language import _
from ..numeric import Floats, Ints, Mask, with_one, zero_if_rounding
from ..run.learner import Columns, Learner, Reading, Script, State, literal
from ..run.scores import UNKNOWN, Prediction
from ..run.settings import signs
from ..run.timeline import Frame
from ..working.markup import indexed, to_plain
from . import fast
from .rule import Rule, Step
from .separability import Separable
from .settings import PerceptronSettings
from .ties import Weights, added_in_turn
from .verdict import Findings, findings

SMALL_DATA = 5000  # numbers; up to here the pocket is checked at each update, not each epoch


@dataclass(frozen=True)
class Pocket:
    """The best weights so far."""

    weights: Floats
    wrong: int


@dataclass(frozen=True, kw_only=True)
class PerceptronState(State):
    peak: Floats  # the largest |wᵢ| so far
    updates: int = 0  # steps that had an error
    last_update: int = 0  # the latest of those steps
    pocket: Pocket
    landmark: Floats  # the weights after epoch 0, 1, 2, 4, 8, …, to tell when they come back
    period: int | None = None  # epochs after which the weights repeat


@dataclass(frozen=True)
class Metrics:
    """How one set of weights does on all samples."""

    activations: Floats
    outputs: Floats
    wrong: Mask
    cost: float

    @property
    def wrong_count(self) -> int:
        return int(np.count_nonzero(self.wrong))


@dataclass(frozen=True)
class Response:
    """One input's way through the perceptron."""

    inputs: Floats  # with x₀
    activations: Floats  # one for each unit
    output: float  # with a unit for each class, the number of the class, from 0


class Perceptron(Learner[PerceptronSettings, PerceptronState, Step, Metrics]):
    name = "perceptron"
    defaults = PerceptronSettings()
    rule: Rule

    def __init__(self, data: Dataset, settings: PerceptronSettings) -> None:
        super().__init__(data, settings)
        assert data.y is not None
        self.rule, self.multiclass = settings.learning_rule, settings.has_unit_per_class
        self.is_judged_by_curves = self.rule.is_smooth
        self.has_pocket = self.rule.mistake is not None
        self.y = signs(settings.positive, data)
        self.targets = data.y.astype(float) if self.multiclass else self.y.clip(self.rule.low)
        x = self.extended(self.x)
        shape = len(data), settings.bias + x.shape[1]
        self._signed = np.empty(shape, order="F")  # yₖxₖ; by columns, its products are quicker
        self._signed[:, 0] = self.y
        np.einsum("ki,k->ki", x, self.y, out=self._signed[:, int(settings.bias) :])
        self._largest_input = float(max(x.max(initial=1), -x.min(initial=0)))
        self._small = self._signed.size <= SMALL_DATA

    @cached_property
    def inputs(self) -> Floats:
        """These are the features and any derived inputs, after x₀ = 1 if there is a bias."""
        return self.inputs_of(self.x)

    def inputs_of(self, features: Floats) -> Floats:
        x = self.extended(features)
        return with_one(x) if self.settings.bias else x

    def split(self, weights: Floats) -> tuple[float, Floats]:
        """Return one unit's bias, and its other weights."""
        return (float(weights[0]), weights[1:]) if self.settings.bias else (0.0, weights)

    def start(self) -> PerceptronState:
        shape, initial = self.settings.shape(self.data), self.settings.initial_weights
        weights: Floats = np.zeros(shape)
        if initial == "random":
            weights += np.random.RandomState(self.settings.seed).uniform(-1, 1, shape)
        elif initial != "zeros":
            weights += np.array(initial)
        pocket = Pocket(weights, len(self.y) + 1)
        state = PerceptronState(
            weights=weights, peak=np.abs(weights), pocket=pocket, landmark=weights
        )
        return self._pocketed(state)

    def _weights(self, state: PerceptronState) -> Weights:
        return Weights(state.weights, state.peak, self.settings.holds_bias)

    def outputs(self, state: PerceptronState, inputs: Floats) -> tuple[Floats, Floats]:
        """Return the sums and the outputs for rows of inputs."""
        return self.rule.respond(self._weights(state), inputs)

    def take(self, state: PerceptronState) -> Step:
        rows, rate = self.rows(state), self.schedules["rate"].at(state.step + 1)
        x = self.inputs_of(self.x[rows]) if self.settings.online else self.inputs
        return self.rule.step(self._weights(state), x, self.targets[rows], rate)

    def trial(self, state: PerceptronState, features: Floats) -> Step:
        x = self.inputs_of(features[None])
        return self.rule.step(self._weights(state), x, np.zeros(1), 0)

    def after(self, state: PerceptronState, taken: Step) -> PerceptronState:
        if taken.e.any():
            state = self._updated(state, state.step + 1, taken.w, taken.e)
        else:
            state = replace(state, step=state.step + 1)
        return self._end_epoch(state) if self.clock.ends_epoch(state.step) else state

    def learn_quickly(self, state: PerceptronState, stop: int) -> PerceptronState:
        """Go straight from one doubtful sample to the next. The last step is left to the rule."""
        if (mistake := self.rule.mistake) is None:
            return self.learn(self._by_shortcut(state, stop - 1), stop)
        samples, before = self.samples(state, stop - 1), state.step
        fixed = self.settings.order == "fixed"
        signed = self._signed[samples[0] : samples[-1] + 1] if fixed else self._signed[samples]
        sizes, k = mistake * self.schedules["rate"].over(before + 1, stop), 0
        while k < len(signed):
            w, zone = self._weights(state), self.rule.zone
            found, count = fast.plain_mistakes(signed[k:], w, sizes[k:], zone, self._largest_input)
            if len(wrong := k + np.array(found, dtype=np.intp)):
                path = added_in_turn(w, sizes[wrong, None] * signed[wrong])
                state = self._along(state, before + 1 + wrong, path[1:])
            k += count + 1
            state = self.learn(replace(state, step=before + k - 1), before + k)
        return self.learn(state, stop)

    def _along(self, state: PerceptronState, steps: Ints, path: Floats) -> PerceptronState:
        """Return the state after updates in these steps, which led to the rows of `path`."""
        done = 0
        for last in self._notable(state, path):
            w = self._weights(state).along(path[done : last + 1])
            state = replace(state, updates=state.updates + last - done)
            state, done = self._updated(state, steps.item(last), w), last + 1
        return state

    def _notable(self, state: PerceptronState, path: Floats) -> Iterable[int]:
        """Return the rows that need a state of their own: the last, and any for the pocket."""
        if not self._small:
            return [len(path) - 1]
        peak = self._weights(state).along(path).peak
        doubt = fast.doubt(sum(peak.tolist()), self._largest_input)
        fewest = (path[:-1] @ self._signed.T < self.rule.zone - doubt).sum(axis=1)
        return [*np.flatnonzero(fewest < state.pocket.wrong).tolist(), len(path) - 1]

    def _by_shortcut(self, state: PerceptronState, stop: int) -> PerceptronState:
        """Return the state after step `stop` if the rule has a shortcut, or else this state."""
        rates, samples = self.schedules["rate"], self.samples(state, stop)
        if self.rule.uses_outputs or not rates.holds_for_an_epoch:
            return state
        x, t = self.inputs_of(self.x[samples]), self.targets[samples]
        if not t.any() or not (w := self.rule.shortcut(self._weights(state), x, t, rates.at(stop))):
            return state
        steps = state.step + 1 + np.flatnonzero(t)  # those whose target is not 0
        state = replace(state, updates=state.updates + len(steps) - 1)
        return replace(self._updated(state, int(steps[-1]), w), step=stop)

    def _updated(
        self, state: PerceptronState, step: int, w: Weights, errors: Floats | None = None
    ) -> PerceptronState:
        """Return the state after an update. A shortcut does not work out its `errors`."""
        state = PerceptronState(
            weights=w.values, step=step, peak=w.peak, updates=state.updates + 1, last_update=step,
            pocket=state.pocket, landmark=state.landmark, period=state.period,
        )  # fmt: skip
        return self._pocketed(state) if self._small else state

    def _end_epoch(self, state: PerceptronState) -> PerceptronState:
        if not self.rule.corrects_mistakes:
            return state
        if state.last_update <= state.step - self.clock.per_epoch:
            return replace(state, converged=True)
        same_order = not self.settings.online or self.settings.order == "fixed"
        if same_order and self.schedules["rate"].is_constant and not state.period:
            epoch = self.clock.epoch(state.step)
            landmark_epoch = 1 << (epoch - 1).bit_length() >> 1
            if not zero_if_rounding(state.weights / 2 - state.landmark / 2, state.peak).any():
                state = replace(state, period=epoch - landmark_epoch)
            elif epoch.bit_count() == 1:
                state = replace(state, landmark=state.weights)
        return state if self._small else self._pocketed(state)

    def _pocketed(self, state: PerceptronState) -> PerceptronState:
        if not self.has_pocket:
            return state
        with np.errstate(all="ignore"):
            heights = self._signed @ state.weights - self.rule.zone
            doubt = fast.doubt(sum(state.peak.tolist()), self._largest_input)
            unsure = np.flatnonzero(~(heights > doubt))
            close = unsure[~(heights[unsure] < -doubt)]
            wrong = len(unsure) - len(close)
            if len(close):  # while the weights are still 0, all outputs are the same
                x = self.inputs_of(self.x[close if state.peak.any() else close[:1]])
                outputs = self.outputs(state, x)[1]
                wrong += int(np.count_nonzero(outputs != self.targets[close]))
        better = wrong < state.pocket.wrong
        return replace(state, pocket=Pocket(state.weights, wrong)) if better else state

    def evaluate(self, state: PerceptronState) -> Metrics:
        a, o = self.outputs(state, self.inputs)
        cost = float(self.rule.costs(a, o, self.targets).sum())
        return Metrics(a, o, self.rule.decide(a, o) != self.targets, cost)

    def predict(self, state: PerceptronState, metrics: Metrics, x: Floats) -> Prediction:
        a, o = metrics.activations, metrics.outputs
        if x is not self.x:
            a, o = self.outputs(state, self.inputs_of(x))
        if self.multiclass:
            return Prediction(o.astype(np.intp))
        decided = self.rule.decide(a, o)
        return Prediction(np.select([decided == 1, decided == self.rule.low], [0, 1], UNKNOWN))

    def respond(self, state: PerceptronState, features: Floats) -> Response:
        inputs = self.inputs_of(features[None])
        with np.errstate(all="ignore"):
            a, o = self.outputs(state, inputs)
        return Response(inputs[0], a.ravel(), o.item())

    def read(self, state: PerceptronState, x: Floats) -> Reading:
        a, o = self.outputs(state, self.inputs_of(x))
        if self.multiclass:
            names = list(map(self.data.class_title, self.data.classes))
            return Reading(_("sums"), names, a[0], int(o[0]), a[:, int(o[0])])
        name, side = to_plain(indexed(self.settings.symbols.sum)), self.rule.decide(a, o)[0]
        return Reading(_("sum"), [name], a[:1], 0, a if side == 1 else -a)

    def pushes(self, taken: Step, samples: Ints, rate: float) -> Floats:
        """Return ρeₖxₖ, without x₀, for each sample of one unit's step that has an error."""
        wrong = taken.e != 0
        pushes: Floats = self.rule.gain * rate * taken.e[wrong, None] * self.x[samples[wrong]]
        return pushes

    def has_stalled(self, state: PerceptronState) -> bool:
        """Tell whether all the updates to come could not move the weights by a thousandth."""
        to_come = self.schedules["rate"].remaining(state.step + 1) * self._input_mass
        to_come *= 1 if self.rule.adds_target else 2
        return to_come <= 1e-3 * float(np.abs(state.weights).max())

    @cached_property
    def _input_mass(self) -> float:
        with np.errstate(over="ignore"):
            return float(np.abs(self.inputs).sum(axis=0).max())

    def is_idle(self, phase: str, step: int, taken: Step | None) -> bool:
        return phase in ("gradient", "update") and taken is not None and not taken.e.any()

    def analyse_data(self) -> Findings | None:
        return findings(self.data, self.settings, self.start().weights)

    def cost_limits(self, findings: Findings | None) -> tuple[float, float] | None:
        if not self.rule.is_smooth or (
            findings and self.settings.learning_rate <= findings.safe_rate
        ):
            return None
        least = findings.least_cost if findings else self.blind_cost
        return self.blind_cost, least + max(least / 2, self.blind_cost / 4)

    @cached_property
    def blind_cost(self) -> float:
        """This is a smooth unit's E while all its weights are 0."""
        zeros = np.zeros(len(self.x))
        return float(self.rule.costs(zeros, zeros, self.targets).sum())

    def measures(self, metrics: Metrics) -> dict[str, float]:
        measures = {"wrong": metrics.wrong_count, "cost": metrics.cost}
        return dict(reversed(measures.items())) if self.rule.is_smooth else measures

    def results(
        self, state: PerceptronState, metrics: Metrics, found: Findings | None
    ) -> dict[str, object]:
        verdict = found.verdict if found else None
        return {
            "outputs": self._outputs(metrics),
            "wrong": metrics.wrong_count,
            "cost": metrics.cost,
            "updates": state.updates,
            "separable": verdict and isinstance(verdict, Separable),
            "reachable": found.reachable if found else None,
            "margin": verdict.margin if isinstance(verdict, Separable) else None,
        }

    def _outputs(self, metrics: Metrics) -> Floats | Ints:
        """Return the outputs as they are printed, with classes numbered from 1."""
        return (
            metrics.outputs
            if self.rule.is_smooth
            else metrics.outputs.astype(int) + self.multiclass
        )

    def weight_table(self, weights: Floats, features: list[str]) -> list[list[object]]:
        inputs = self.settings.inputs(self.data)
        names = [to_plain(indexed(inputs.bias_symbol)) or _("bias")] if self.settings.bias else []
        names += features
        units = (
            map(self.data.word, self.data.classes) if self.multiclass else [inputs.notation.weight]
        )
        rows = (np.atleast_2d(weights) * inputs.signs)[:, inputs.order].tolist()
        header: list[object] = ["", *(names[i] for i in inputs.order)]
        return [header, *([unit, *row] for unit, row in zip(units, rows, strict=True))]

    def sample_results(self, state: PerceptronState) -> Columns:
        metrics, letter = self.evaluate(state), self.settings.symbols.sum
        sums = np.atleast_2d(metrics.activations.T)
        return [
            *(
                (to_plain(indexed(letter, j + 1 if self.multiclass else "")), a)
                for j, a in enumerate(sums)
            ),
            (_("output"), self._outputs(metrics)),
            (_("wrong"), metrics.wrong.astype(int)),
        ]

    def script(self) -> Script:
        setup = ["X = with_one(X)"] if self.settings.bias else []
        setup += [f"T = {literal(self.targets)}", f"rule = {self.rule!r}"]
        setup += [f"w = {literal(self.start().weights)}"]
        setup += [f"w = Weights(w, abs(w), holds_bias={self.settings.holds_bias})"]
        return Script(setup, "w = rule.step(w, X[k], T[k], rate).w", "w.values.tolist()")


PerceptronFrame = Frame[Perceptron, PerceptronState, Step, Metrics]

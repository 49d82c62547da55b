"""Runs the perceptron's rule over a data set."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np

from models.data.dataset import Dataset
from models.data.scaling import scaled
from models.language import _
from models.numeric import TIE, Floats, Ints, Mask, settle
from models.perceptron import rule
from models.perceptron.script import script
from models.perceptron.separability import Separable, Verdict, judge
from models.perceptron.settings import PerceptronSettings
from models.run.learner import FEW, Columns, Learner, Quantities, Script, State
from models.run.settings import signs
from models.run.timeline import Frame

FIRST_BLOCK, LAST_BLOCK = 512, 2048  # samples looked at together in search of the next wrong one
SMALL_DATA = 5000  # numbers; up to here the pocket is checked at each update, not each epoch


@dataclass(frozen=True)
class Pocket:
    """The best weights so far."""

    weights: Floats
    wrong: int


@dataclass(frozen=True, kw_only=True)
class PerceptronState(State):
    peak: Floats  # the largest |wᵢ| so far
    updates: int = 0  # steps that had a wrong sample
    last_update: int = 0  # the latest of those steps
    pocket: Pocket
    landmark: Floats  # the weights after epoch 0, 1, 2, 4, 8, …, to tell when they come back
    period: int | None = None  # epochs after which the weights repeat


@dataclass(frozen=True)
class Survey:
    """How one set of weights does on some samples."""

    activations: Floats
    outputs: Floats
    wrong: Mask
    cost: float

    @property
    def wrong_count(self) -> int:
        return int(np.count_nonzero(self.wrong))


@dataclass(frozen=True)
class Working:
    samples: Ints  # all under the batch rule, one under the online rule
    survey: Survey  # of those samples, before the update
    direction: Floats  # Σ yₖxₖ over the wrong ones
    rate: float

    @property
    def wrong_set(self) -> Ints:
        return self.samples[self.survey.wrong]


@dataclass(frozen=True)
class Response:
    """One input's way through the perceptron."""

    inputs: Floats  # with x₀
    activation: float
    output: float


@lru_cache(maxsize=2)
def _verdict(data: Dataset, scaling: str, positive: str | None, bias: bool) -> Verdict | None:
    return judge(scaled(data, scaling).x, signs(positive, data), bias) if len(data) else None


class Perceptron(Learner[PerceptronSettings, PerceptronState, Working, Survey]):
    name = "perceptron"
    defaults = PerceptronSettings()

    def __init__(self, data: Dataset, settings: PerceptronSettings) -> None:
        super().__init__(data, settings)
        self.y = signs(settings.positive, data)
        self._signed = np.empty((len(data), settings.bias + len(data.features)))  # yₖxₖ
        self._signed[:, 0] = self.y
        np.einsum("ki,k->ki", self.x, self.y, out=self._signed[:, int(settings.bias) :])
        largest = max(self.x.max(initial=1), -self.x.min(initial=0))
        self._rounding = 4 * TIE * float(largest)

    @cached_property
    def inputs(self) -> Floats:
        """The features, with x₀ = 1 in front if there is a bias."""
        return self._inputs_of(slice(None))

    def _inputs_of(self, samples: Ints | slice) -> Floats:
        return self._signed[samples] * self.y[samples, None]

    def split(self, weights: Floats) -> tuple[float, Floats]:
        """The bias, and the weights of the features."""
        return (float(weights[0]), weights[1:]) if self.settings.bias else (0.0, weights)

    def start(self) -> PerceptronState:
        count, initial = self._signed.shape[1], self.settings.initial_weights
        weights: Floats = np.zeros(count)
        if initial == "random":
            weights += np.random.RandomState(self.settings.seed).uniform(-1, 1, count)
        elif initial != "zeros":
            weights += np.array(initial)
        pocket = Pocket(weights, len(self.y) + 1)
        state = PerceptronState(
            weights=weights, peak=np.abs(weights), pocket=pocket, landmark=weights
        )
        return self._pocketed(state)

    def learn(self, state: PerceptronState, stop: int) -> PerceptronState:
        if self.settings.rule == "online":
            state = self._learn_online(state, stop)
        elif (working := self.explain(state)).survey.wrong.any():
            state = self._updated(state, stop, working.direction)
        state = replace(state, step=stop)
        return self._end_epoch(state) if self.clock.ends_epoch(stop) else state

    def _end_epoch(self, state: PerceptronState) -> PerceptronState:
        if state.last_update <= state.step - self.clock.per_epoch:
            return replace(state, converged=True)
        settings, epoch = self.settings, self.clock.epoch(state.step)
        repeatable = settings.decay == 1 and (settings.rule == "batch" or settings.order == "fixed")
        if repeatable and not state.period:
            landmark_epoch = 1 << (epoch - 1).bit_length() >> 1
            if not settle(state.weights / 2 - state.landmark / 2, state.peak).any():
                state = replace(state, period=epoch - landmark_epoch)
            elif epoch.bit_count() == 1:
                state = replace(state, landmark=state.weights)
        return state if self._signed.size <= SMALL_DATA else self._pocketed(state)

    def _pocketed(self, state: PerceptronState) -> PerceptronState:
        with np.errstate(all="ignore"):
            heights, doubt = self._signed @ state.weights, self._doubt(state.peak)
            unsure = np.flatnonzero(~(heights > doubt))
            if state.peak.any():
                close = unsure[~(heights[unsure] < -doubt)]
                redone = self._survey(state, self._inputs_of(close), self.y[close])
                wrong = len(unsure) - len(close) + redone.wrong_count
            else:  # the weights are still 0
                wrong = int(np.count_nonzero(self._outputs(np.zeros(1)) != self.y))
        better = wrong < state.pocket.wrong
        return replace(state, pocket=Pocket(state.weights, wrong)) if better else state

    def _doubt(self, peak: Floats) -> float:
        """How near to 0 a quickly computed yₖaₖ must be to need the rule's own arithmetic."""
        doubt: float = self._rounding * sum(peak.tolist())
        return doubt if doubt < 1e290 else math.inf  # the sum may overflow

    def _learn_online(self, state: PerceptronState, stop: int) -> PerceptronState:
        """Right samples change nothing, so go straight from one doubtful sample to the next."""
        samples, first_step = self.samples(state, stop), state.step + 1
        fixed = self.settings.order == "fixed"
        signed = self._signed[samples[0] : samples[-1] + 1] if fixed else self._signed[samples]
        k, block, doubt = 0, FIRST_BLOCK, self._doubt(state.peak)
        while k < len(signed):
            if doubt < math.inf:
                heights = signed[k : k + block] @ state.weights
                first = int((heights <= doubt).argmax())
                if (height := heights.item(first)) > doubt:
                    k, block = k + block, min(block * 2, LAST_BLOCK)
                    continue
                k += first
            one = samples[k : k + 1]
            clear = doubt < math.inf and height < -doubt
            if clear or self._survey(state, self._inputs_of(one), self.y[one]).wrong[0]:
                state = self._updated(state, first_step + k, signed[k])
                doubt = self._doubt(state.peak)
            k, block = k + 1, max(block // 2, FIRST_BLOCK)
        return state

    def _updated(self, state: PerceptronState, step: int, direction: Floats) -> PerceptronState:
        rate = self.settings.rate(self.clock.epoch(step))
        weights = rule.update(state.weights, rate, direction, state.peak)
        peak = np.maximum(state.peak, np.abs(weights))
        state = replace(
            state, weights=weights, peak=peak, updates=state.updates + 1, last_update=step
        )
        return self._pocketed(state) if self._signed.size <= SMALL_DATA else state

    def _outputs(self, a: Floats) -> Floats:
        return rule.tau(a, 1.0 if self.settings.at_zero == "positive" else 0.0)

    def _survey(self, state: PerceptronState, x: Floats, y: Floats) -> Survey:
        a = rule.activation(state.weights, x, state.peak)
        outputs = self._outputs(a)
        wrong = outputs != y
        return Survey(a, outputs, wrong, rule.cost(a[wrong], y[wrong]))

    def survey(self, state: PerceptronState) -> Survey:
        return self._survey(state, self.inputs, self.y)

    def explain(self, state: PerceptronState) -> Working:
        step = state.step + 1
        if self.settings.rule == "online":
            samples = self.samples(state, step)
            x, y = self.inputs[samples], self.y[samples]
        else:
            samples, x, y = np.arange(len(self.y)), self.inputs, self.y
        survey = self._survey(state, x, y)
        direction = rule.descent(x[survey.wrong], y[survey.wrong])
        return Working(samples, survey, direction, self.settings.rate(self.clock.epoch(step)))

    def respond(self, state: PerceptronState, features: Floats) -> Response:
        inputs = np.append([1.0] * self.settings.bias, features)
        with np.errstate(all="ignore"):
            a = rule.activation(state.weights, inputs, state.peak)
        return Response(inputs, float(a), float(self._outputs(a)))

    def cosines(self, working: Working) -> Floats:
        """Over the wrong set, between the labels and each input; NaN for one that is all zeros."""
        x = self.inputs[working.wrong_set]
        with np.errstate(all="ignore"):
            lengths: Floats = np.hypot.reduce(x, initial=0.0) * np.sqrt(len(x))
            return working.direction / lengths

    def pushes(self, working: Working) -> Floats:
        """yₖxₖ, without x₀, for each wrong sample."""
        return self.y[working.wrong_set, None] * self.x[working.wrong_set]

    def has_stalled(self, state: PerceptronState) -> bool:
        """Whether all the updates to come could not move the weights by a thousandth."""
        settings = self.settings
        if settings.decay == 1:
            return False
        to_come = settings.rate(self.clock.epoch(state.step + 1)) / (1 - settings.decay)
        return to_come * self._input_mass <= 1e-3 * float(np.abs(state.weights).max())

    @cached_property
    def _input_mass(self) -> float:
        with np.errstate(over="ignore"):
            return float(np.abs(self.inputs).sum(axis=0).max())

    def study(self) -> Verdict | None:
        settings = self.settings
        return _verdict(self.data, settings.scaling, settings.positive, settings.bias)

    def measures(self, survey: Survey) -> dict[str, float]:
        return {"wrong": survey.wrong_count, "cost": survey.cost}

    def results(self, state: PerceptronState) -> dict[str, object]:
        survey, verdict = self.survey(state), self.study()
        return {
            "outputs": [int(output) if output == output else None for output in survey.outputs],
            "wrong": survey.wrong_count,
            "cost": survey.cost,
            "updates": state.updates,
            "separable": isinstance(verdict, Separable),
            "margin": verdict.margin if isinstance(verdict, Separable) else None,
        }

    def trace(self, working: Working) -> dict[str, object]:
        if self.settings.rule == "online":
            return {"sample": working.samples[0] + 1, "activation": working.survey.activations[0]}
        return {"wrong_set": working.wrong_set + 1, "cost": working.survey.cost}

    def quantities(self, working: Working) -> Quantities:
        survey = working.survey
        if self.settings.rule == "online":
            return [
                ("ρ", working.rate),
                ("a", survey.activations[0]),
                (_("output"), survey.outputs[0]),
            ]
        if len(self.y) > FEW:
            return [("ρ", working.rate), (_("wrong"), survey.wrong_count), ("J", survey.cost)]
        each: Quantities = [(f"a{k + 1}", a) for k, a in enumerate(survey.activations.tolist())]
        members = ", ".join(map(str, working.wrong_set + 1))
        return [("ρ", working.rate), *each, ("Y", f"{{{members}}}"), ("J", survey.cost)]

    def weight_names(self, features: list[str]) -> list[str]:
        return [f"w({name})" for name in [_("bias")] * self.settings.bias + features]

    def weight_table(self, weights: Floats, features: list[str]) -> list[list[object]]:
        return [["", *[_("bias")] * self.settings.bias, *features], ["w", *weights.tolist()]]

    def sample_results(self, state: PerceptronState) -> Columns:
        survey = self.survey(state)
        return [
            ("a", survey.activations),
            (_("output"), survey.outputs),
            (_("wrong"), survey.wrong.astype(int)),
        ]

    def wanted_outputs(self) -> Columns:
        return [("y", self.y)]

    def script(self) -> Script:
        return script(self.settings, self.y, self.start().weights)


PerceptronFrame = Frame[Perceptron, PerceptronState, Working, Survey]

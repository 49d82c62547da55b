"""Runs the perceptron's rule over a data set."""

from dataclasses import dataclass, replace

import numpy as np

from models.data.dataset import Dataset
from models.learner import Learner, State
from models.numeric import Floats, Ints, Mask
from models.perceptron import rule
from models.perceptron.settings import PerceptronSettings
from models.settings import signs
from models.timeline import Frame

FIRST_BLOCK = 16  # samples looked at together in search of the next wrong one


@dataclass(frozen=True, kw_only=True)
class PerceptronState(State):
    peak: Floats  # the largest |wᵢ| so far
    updates: int = 0  # steps that had a wrong sample
    last_update: int = 0  # the latest of those steps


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


class Perceptron(Learner[PerceptronSettings, PerceptronState, Working, Survey]):
    name = "perceptron"
    defaults = PerceptronSettings()

    def __init__(self, data: Dataset, settings: PerceptronSettings) -> None:
        super().__init__(data, settings)
        self.inputs = np.column_stack([np.ones(len(data)), self.x]) if settings.bias else self.x
        self.y = signs(settings.positive, data)

    def split(self, weights: Floats) -> tuple[float, Floats]:
        """The bias, and the weights of the features."""
        return (float(weights[0]), weights[1:]) if self.settings.bias else (0.0, weights)

    def start(self) -> PerceptronState:
        count, initial = self.inputs.shape[1], self.settings.initial_weights
        if initial == "random":
            weights = np.random.RandomState(self.settings.seed).random_sample(count) * 2 - 1
        else:
            weights = np.zeros(count) if initial == "zeros" else np.array(initial) + 0.0
        return PerceptronState(weights=weights, peak=np.abs(weights))

    def learn(self, state: PerceptronState, stop: int) -> PerceptronState:
        if self.settings.rule == "online":
            state = self._learn_online(state, stop)
        elif (working := self.explain(state)).survey.wrong.any():
            state = self._updated(state, stop, working.direction)
        clean = state.last_update <= stop - self.schedule.per_epoch
        return replace(state, step=stop, converged=clean and self.schedule.ends_epoch(stop))

    def _learn_online(self, state: PerceptronState, stop: int) -> PerceptronState:
        """Right samples change nothing, so go straight from one wrong sample to the next."""
        samples, first_step = self.samples(state, stop), state.step + 1
        x, y = self.inputs[samples], self.y[samples]
        k, block = 0, FIRST_BLOCK
        while k < len(samples):
            a = rule.activation(state.weights, x[k : k + block], state.peak)
            wrong = self._outputs(a) != y[k : k + block]
            if wrong.any():
                k += int(wrong.argmax())
                state = self._updated(state, first_step + k, y[k] * x[k])
                k, block = k + 1, max(block // 2, FIRST_BLOCK)
            else:
                k, block = k + block, block * 2
        return state

    def _updated(self, state: PerceptronState, step: int, direction: Floats) -> PerceptronState:
        rate = self.settings.rate(self.schedule.epoch(step))
        weights = rule.update(state.weights, rate, direction, state.peak)
        peak = np.maximum(state.peak, np.abs(weights))
        return replace(
            state, weights=weights, peak=peak, updates=state.updates + 1, last_update=step
        )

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
        return Working(samples, survey, direction, self.settings.rate(self.schedule.epoch(step)))

    def measures(self, survey: Survey) -> dict[str, float]:
        return {"wrong": survey.wrong_count, "cost": survey.cost}

    def results(self, state: PerceptronState) -> dict[str, object]:
        survey = self.survey(state)
        return {
            "outputs": [int(output) if output == output else None for output in survey.outputs],
            "wrong": survey.wrong_count,
            "cost": survey.cost,
            "updates": state.updates,
        }

    def trace(self, working: Working) -> dict[str, object]:
        if self.settings.rule == "online":
            return {"sample": working.samples[0] + 1, "activation": working.survey.activations[0]}
        return {"wrong_set": working.wrong_set + 1, "cost": working.survey.cost}


PerceptronFrame = Frame[Perceptron, PerceptronState, Working, Survey]

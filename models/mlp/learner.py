"""Runs backpropagation over a data set."""

from dataclasses import dataclass

import numpy as np

from models.data.dataset import Dataset
from models.language import _
from models.mlp import rule
from models.mlp.script import script
from models.mlp.settings import MlpSettings
from models.mlp.units import name_units
from models.numeric import Floats, Ints, Mask
from models.run.learner import Columns, Learner, Quantities, Script, State
from models.run.settings import signs
from models.run.timeline import Frame
from models.working.arithmetic import symbol

ACTIVATIONS = {"tanh": rule.TANH, "sigmoid": rule.SIGMOID, "relu": rule.RELU}
FLAT = 0.02  # a slope below which a unit hardly learns


@dataclass(frozen=True)
class Survey:
    outputs: list[Floats]  # the inputs, then each layer's outputs
    wrong: Mask | None  # None for rows of targets
    cost: float

    @property
    def wrong_count(self) -> int | None:
        return None if self.wrong is None else int(np.count_nonzero(self.wrong))


@dataclass(frozen=True)
class Working:
    samples: Ints  # all under the batch rule, one under the online rule
    outputs: list[Floats]
    cost: float
    deltas: list[Floats]  # none with step units
    gradient: Floats  # ∂E/∂w, flat like the weights
    rate: float


class Mlp(Learner[MlpSettings, State, Working, Survey]):
    name = "mlp"
    defaults = MlpSettings()
    trail_points = 1

    def __init__(self, data: Dataset, settings: MlpSettings) -> None:
        super().__init__(data, settings)
        self.by_hand = settings.activation == "step"
        self.activation = ACTIVATIONS.get(settings.activation, rule.TANH)
        self.shapes = settings.shapes(data)
        self.low = -1.0 if self.by_hand else 0.0  # the target for "no"
        if data.targets is not None:
            self.targets = data.targets
        elif settings.positive is not None:
            self.targets = signs(settings.positive, data).clip(self.low)[:, None]
        else:
            assert data.y is not None
            self.targets = np.where(np.equal.outer(data.y, range(len(data.classes))), 1.0, self.low)

    def layers(self, weights: Floats) -> list[Floats]:
        return self.settings.layers(weights, self.data)

    def start(self) -> State:
        if isinstance(typed := self.settings.initial_weights, str):
            count = sum(rows * columns for rows, columns in self.shapes)
            return State(
                weights=np.random.RandomState(self.settings.seed).uniform(-1, 1, size=(count,))
            )
        return State(weights=np.concatenate([np.ravel(layer) for layer in typed]) + 0.0)

    def _samples(self, state: State, stop: int) -> Ints:
        """A row of samples for each step."""
        if self.settings.rule == "batch":
            return np.arange(len(self.x))[None]
        return self.samples(state, stop)[:, None]

    def learn(self, state: State, stop: int) -> State:
        weights, samples = state.weights.copy(), self._samples(state, stop)
        layers, rate = self.layers(weights), self.settings.rate(self.clock.epoch(stop))
        for x, t in zip(self.x[samples], self.targets[samples], strict=True):
            outputs = rule.forward(layers, x, self.activation)
            deltas = rule.backward(layers, outputs, t, self.activation)
            for w, delta, inputs in zip(layers, deltas, outputs, strict=False):
                rule.update(w, rate, delta, inputs, self.settings.train_bias)
        if not np.isfinite(weights).all():  # a matrix product may overflow without a word
            raise FloatingPointError
        return State(weights=weights, step=stop)

    def is_frozen(self, state: State) -> bool:
        return self.by_hand or self.settings.rate(self.clock.epoch(state.step + 1)) == 0

    def respond(self, state: State, x: Floats) -> list[Floats]:
        """The inputs, a row for each, then each layer's outputs."""
        with np.errstate(all="ignore"):
            if self.by_hand:
                return rule.forward_by_steps(self.layers(state.weights), x)
            return rule.forward(self.layers(state.weights), x, self.activation)

    def explain(self, state: State) -> Working:
        samples = self._samples(state, state.step + 1)[0]
        outputs, t = self.respond(state, self.x[samples]), self.targets[samples]
        gradient, layers = np.zeros_like(state.weights), self.layers(state.weights)
        with np.errstate(all="ignore"):
            deltas = [] if self.by_hand else rule.backward(layers, outputs, t, self.activation)
            for part, delta, inputs in zip(self.layers(gradient), deltas, outputs, strict=False):
                rule.update(part, -1, delta, inputs, self.settings.train_bias)
            cost = rule.error(outputs[-1], t)
        rate = self.settings.rate(self.clock.epoch(state.step + 1))
        return Working(samples, outputs, cost, deltas, gradient, rate)

    @staticmethod
    def weighted_sum(weights: Floats, values: Floats) -> float:
        return float(weights @ values)

    def decide(self, outputs: Floats) -> tuple[Ints, Floats]:
        """For each row of outputs the class, 0 being the positive one of two, and how clearly."""
        shares = (outputs - self.low) / (1 - self.low)
        if shares.shape[1] == 1:
            return (shares[:, 0] < 0.5).astype(np.intp), np.abs(2 * shares[:, 0] - 1)
        second, first = np.sort(shares, axis=1)[:, -2:].T
        return shares.argmax(axis=1), first - second

    def survey(self, state: State) -> Survey:
        outputs, wrong = self.respond(state, self.x), None
        if self.data.targets is None:
            classes, clearness = self.decide(outputs[-1])
            undecided = (clearness == 0) & (self.targets.shape[1] > 1)
            wrong = (classes != self.decide(self.targets)[0]) | undecided
        return Survey(outputs, wrong, rule.error(outputs[-1], self.targets))

    def is_saturated(self, survey: Survey) -> bool:
        """Whether the wrong samples meet, in some layer, only units that are too flat to learn."""
        if self.by_hand or survey.wrong is None or not survey.wrong.any():
            return False
        slopes = [self.activation.slope(hidden[survey.wrong]) for hidden in survey.outputs[1:-1]]
        slopes.append(rule.SIGMOID.slope(survey.outputs[-1][survey.wrong]) * 4)
        return any(layer.max() < FLAT for layer in slopes)

    def measures(self, survey: Survey) -> dict[str, float]:
        return {
            "cost": survey.cost,
            "wrong": np.nan if survey.wrong is None else survey.wrong.sum(),
        }

    def results(self, state: State) -> dict[str, object]:
        survey = self.survey(state)
        return {"outputs": survey.outputs[-1], "wrong": survey.wrong_count, "cost": survey.cost}

    def trace(self, working: Working) -> dict[str, object]:
        sample = {"sample": working.samples[0] + 1} if self.settings.rule == "online" else {}
        return {**sample, "cost": working.cost}

    def quantities(self, working: Working) -> Quantities:
        rate: Quantities = [("ρ", working.rate)] * (not self.by_hand)
        if self.settings.rule == "batch":
            return [*rate, ("E", working.cost)]
        each = name_units(self.shapes, [])
        outputs: Quantities = [(u.name, working.outputs[u.layer + 1][0, u.row]) for u in each]
        deltas: Quantities = [
            (f"δ({u.name})", working.deltas[u.layer][0, u.row]) for u in each if rate
        ]
        return [*rate, *outputs, ("E", working.cost), *deltas]

    def weight_names(self, features: list[str]) -> list[str]:
        return [
            u.weight_name(i)
            for u in name_units(self.shapes, features)
            for i in range(len(u.sources))
        ]

    def weight_table(self, weights: Floats, features: list[str]) -> list[list[object]]:
        each = name_units(self.shapes, features)
        sources = features + [u.name for u in each if u.layer < len(self.shapes) - 1]
        table: list[list[object]] = [["", _("bias"), *sources]]
        for u in each:
            bias, *own = weights[u.first_weight : u.first_weight + len(u.sources)].tolist()
            before = sum(columns - 1 for _rows, columns in self.shapes[: u.layer])
            table.append(
                [u.name, bias, *[""] * before, *own, *[""] * (len(sources) - before - len(own))]
            )
        return table

    def _by_output(self, letter: str, values: Floats) -> Columns:
        single = values.shape[1] == 1
        return [(letter if single else symbol(letter, i + 1), v) for i, v in enumerate(values.T)]

    def sample_results(self, state: State) -> Columns:
        survey = self.survey(state)
        outputs = self._by_output("o", survey.outputs[-1])
        return (
            outputs if survey.wrong is None else [*outputs, (_("wrong"), survey.wrong.astype(int))]
        )

    def wanted_outputs(self) -> Columns:
        return self._by_output("t", self.targets)

    def script(self) -> Script:
        return script(self.settings, self.targets, self.layers(self.start().weights))


MlpFrame = Frame[Mlp, State, Working, Survey]

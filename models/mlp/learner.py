"""Runs backpropagation over a data set."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..data.dataset import Dataset
from ..data.planes import planes_of
from ..data.scaling import scaled_columns
from ..language import _
from ..numeric import Floats, Ints, Mask, zero_if_rounding
from ..run.learner import Columns, Learner, Reading, Script, State, literal
from ..run.scores import UNKNOWN, Prediction
from ..run.settings import signs
from ..run.timeline import Frame
from ..working.markup import to_plain
from . import fast, rule
from .rule import Rule, Step
from .settings import MlpSettings
from .units import Unit, bias_name


@dataclass(frozen=True, kw_only=True)
class MlpState(State):
    changes: Floats  # the last step's Δw, flat like the weights; without momentum they stay 0


@dataclass(frozen=True)
class Metrics:
    outputs: list[Floats]  # the inputs, then each layer's outputs
    wrong: Mask | None  # None where the targets are numbers, and not classes
    cost: float

    @property
    def wrong_count(self) -> int | None:
        return None if self.wrong is None else int(np.count_nonzero(self.wrong))


class Mlp(Learner[MlpSettings, MlpState, Step, Metrics]):
    name = "mlp"
    defaults = MlpSettings()
    trail_points = 1
    is_judged_by_curves = True
    rule: Rule

    def __init__(self, data: Dataset, settings: MlpSettings) -> None:
        super().__init__(data, settings)
        self.arrays_kept = 2 if settings.momentum else 1
        self.by_hand = settings.output_unit == "step"
        halved = settings.halved or settings.output_unit == "softmax"
        self.absorbs_two = settings.absorb_two and not halved
        self.rule = Rule(
            hidden=settings.activation if settings.hidden else "linear",
            output=settings.output_unit,
            halved=halved,
            gain=1.0 if halved or self.absorbs_two else 2.0,
            bias=settings.bias,
            train_bias=settings.train_bias,
            momentum=0.0 if self.by_hand else settings.momentum,
            l2=0.0 if self.by_hand else settings.l2,
            exact=self.exact or self.by_hand,
        )
        self.shapes, self.units = settings.shapes(data), settings.units(data)
        self.output_units = self.units[-self.shapes[-1][0] :]
        self.low = -1.0 if settings.is_bipolar else 0.0  # the target for "no"
        if data.targets is not None:
            self.raw_targets = data.targets
        elif settings.positive is not None:
            self.raw_targets = signs(settings.positive, data).clip(self.low)[:, None]
        else:
            assert data.y is not None
            own_class = np.equal.outer(data.y, range(len(data.classes)))
            self.raw_targets = np.where(own_class, 1.0, self.low)
        scaling = settings.target_scaling if settings.scales_targets else "none"
        self.target_scale = scaled_columns(self.raw_targets, scaling)
        self.targets = self.target_scale.x  # as the rule sees them

    def in_data_units(self, outputs: Floats) -> Floats:
        """Undo the scaling of the targets on rows of the output layer's outputs."""
        with np.errstate(all="ignore"):
            return self.target_scale.to_raw(outputs) if self.settings.scales_targets else outputs

    def raw_name(self, symbol: str) -> str:
        """Name a target or an output in the data's units. It gets a star if targets are scaled."""
        return to_plain(symbol) + "*" * self.settings.scales_targets

    def layers(self, weights: Floats) -> list[Floats]:
        return fast.split(weights, self.shapes)

    def planes(self, weights: Floats, layer: int) -> Floats:
        """Return a layer's weights with the biases first, which are 0 where it has none."""
        return planes_of(self.layers(weights)[layer], self.rule.bias)

    def owner(self, place: int) -> tuple[Unit, int]:
        """Return the unit that a weight belongs to, and which of that unit's weights it is."""
        unit = next(each for each in reversed(self.units) if each.first_weight <= place)
        return unit, place - unit.first_weight

    def start(self) -> MlpState:
        if isinstance(typed := self.settings.initial_weights, str):
            random = np.random.RandomState(self.settings.seed)
            weights = random.uniform(-1, 1, (self.settings.weight_count(self.data),))
        else:
            weights = fast.joined(typed) + 0.0
        return MlpState(weights=weights, changes=np.zeros_like(weights))

    def take(self, state: MlpState) -> Step:
        rows, rate = self.rows(state), self.schedules["rate"].at(state.step + 1)
        return self._step(state, self.x[rows], self.targets[rows], rate)

    def trial(self, state: MlpState, features: Floats) -> Step:
        return self._step(state, features[None], np.zeros((1, len(self.output_units))), 0)

    def _step(self, state: MlpState, x: Floats, t: Floats, rate: float) -> Step:
        layers, previous = self.layers(state.weights), self.layers(state.changes)
        return rule.step(layers, previous, self.extended(x), t, rate, self.rule)

    def after(self, state: MlpState, taken: Step) -> MlpState:
        changes = fast.joined(taken.changes) if self.rule.momentum else state.changes
        return self.checked(fast.joined(taken.layers), changes, state.step + 1)

    def learn_quickly(self, state: MlpState, stop: int) -> MlpState:
        rates, samples = self.schedules["rate"], self.samples(state, stop)
        if self.rule.exact or not rates.holds_for_an_epoch:
            return self.learn(state, stop)
        x, t, rate = self.extended(self.x[samples]), self.targets[samples], rates.at(stop)
        learned = fast.learn(state.weights, state.changes, self.shapes, x, t, rate, self.rule)
        return self.checked(*learned, stop)

    def checked(self, weights: Floats, changes: Floats, step: int) -> MlpState:
        if not np.isfinite(weights).all():  # a matrix product may overflow without a word
            raise FloatingPointError
        changes = changes + 0.0 if self.rule.momentum else changes  # −0 becomes 0
        return MlpState(weights=weights, changes=changes, step=step)

    def is_frozen(self, state: MlpState) -> bool:
        """At the rate 0, momentum still moves the weights until their changes have died away."""
        if self.schedules["rate"].at(state.step + 1) > 0:
            return self.by_hand
        return np.array_equal(self.rule.momentum * state.changes, state.changes)

    def respond(self, state: MlpState, x: Floats) -> list[Floats]:
        """Return the inputs and then each layer's outputs, with a row for each row of x."""
        with np.errstate(all="ignore"):
            return rule.forward(self.layers(state.weights), self.extended(x), self.rule)[1]

    def read(self, state: MlpState, x: Floats) -> Reading:
        outputs, names = self.respond(state, x)[-1], [unit.name for unit in self.output_units]
        best, side = int(outputs[0].argmax()), 1
        if self.data.targets is None and len(names) > 1:
            names = list(map(self.data.class_title, self.data.classes))
        elif self.data.targets is None and self.decide(outputs)[0][0]:
            side = -1  # A single output speaks for the other class by being low.
        return Reading(
            _("outputs"), names, self.in_data_units(outputs)[0], best, side * outputs[:, best]
        )

    def decide(self, outputs: Floats) -> tuple[Ints, Floats]:
        """Return each row's class, and how clearly it wins. Of two classes, 0 is the positive."""
        shares = (outputs - self.low) / (1 - self.low)
        if shares.shape[1] == 1:
            lead = zero_if_rounding(2 * shares[:, 0] - 1, np.abs(shares[:, 0]))
            return (lead < 0).astype(np.intp), np.abs(lead).clip(max=1)
        second, first = np.sort(shares, axis=1)[:, -2:].T
        return shares.argmax(axis=1), zero_if_rounding(first - second, np.abs(first)).clip(max=1)

    def _classes(self, outputs: Floats) -> Ints:
        """Return each row's class, or UNKNOWN where several units tie."""
        classes, clearness = self.decide(outputs)
        return np.where((clearness == 0) & (outputs.shape[1] > 1), UNKNOWN, classes)

    def predict(self, state: MlpState, metrics: Metrics, x: Floats) -> Prediction:
        outputs = (metrics.outputs if x is self.x else self.respond(state, x))[-1]
        if self.data.targets is not None:
            return Prediction(values=self.in_data_units(outputs))
        return Prediction(self._classes(outputs))

    def evaluate(self, state: MlpState) -> Metrics:
        sums, outputs = rule.forward(self.layers(state.weights), self.extended(self.x), self.rule)
        wrong = None
        if self.data.targets is None:
            wrong = self._classes(outputs[-1]) != self.decide(self.targets)[0]
        costs = rule.costs(sums[-1], outputs[-1], self.targets, self.rule)
        return Metrics(outputs, wrong, float(costs.sum()))

    def cost_limits(self, findings: None) -> tuple[float, float] | None:
        if self.rule.output not in ("linear", "softmax"):  # the others' error is bounded
            return None
        # Linear hidden units, or none, may be able to do no better than the mean.
        share = 1.1 if self.rule.hidden == "linear" else 0.5
        return self.baseline_cost, share * self.baseline_cost

    @cached_property
    def baseline_cost(self) -> float:
        """Return the E of a network that answers every sample with the mean of the targets."""
        with np.errstate(all="ignore"):
            first = self.targets[:1]  # so that the mean of constant targets is exact
            means = np.broadcast_to(first + (self.targets - first).mean(axis=0), self.targets.shape)
            sums = np.log(means.clip(min=1e-300))  # which softmax turns into those means
            return float(rule.costs(sums, means, self.targets, self.rule).sum())

    def measures(self, metrics: Metrics) -> dict[str, float]:
        wrong = metrics.wrong_count
        return {"cost": metrics.cost, "wrong": np.nan if wrong is None else wrong}

    def results(self, state: MlpState, metrics: Metrics, findings: None) -> dict[str, object]:
        outputs = self.in_data_units(metrics.outputs[-1])
        return {"outputs": outputs, "wrong": metrics.wrong_count, "cost": metrics.cost}

    def weight_table(self, weights: Floats, features: list[str]) -> list[list[object]]:
        inputs = self.units[0].inputs
        sources = features + [unit.name for unit in self.units[: -len(self.output_units)]]
        table: list[list[object]] = [["", bias_name(inputs), *sources]]
        for u in self.units:
            bias, *own = self.planes(weights, u.layer)[u.row].tolist()
            before = sum(columns - self.rule.bias for _rows, columns in self.shapes[: u.layer])
            after = len(sources) - before - len(own)
            table.append([u.name, bias * inputs.signs[0], *[""] * before, *own, *[""] * after])
        if not self.rule.bias:
            return [[name, *rest] for name, _bias, *rest in table]
        return [[name, *rest, bias] for name, bias, *rest in table] if inputs.order[0] else table

    def sample_results(self, state: MlpState) -> Columns:
        metrics = self.evaluate(state)
        values = self.in_data_units(metrics.outputs[-1]).T
        columns: Columns = [(unit.name, values[unit.row]) for unit in self.output_units]
        if metrics.wrong is not None:
            columns.append((_("wrong"), metrics.wrong.astype(int)))
        return columns

    def script(self) -> Script:
        layers = ", ".join(map(literal, self.layers(self.start().weights)))
        setup, ending = [f"T = {literal(self.targets)}"], []
        if self.settings.scales_targets:
            scale = self.target_scale
            setup = [
                f"T = {literal(self.raw_targets)}",
                f"offset, unit = {literal(scale.offset)}, {literal(scale.unit)}",
                "T = (T - offset) / unit",
            ]
            ending = ["predictions = forward(layers, X, rule)[1][-1] * unit + offset"]
        setup += [f"rule = {self.rule!r}", f"layers = [{layers}]"]
        setup.append("changes = [np.zeros_like(w) for w in layers]")
        call = "*_, changes, layers = step(layers, changes, X[k], T[k], rate, rule)"
        return Script(setup, call, "[w.tolist() for w in layers]", ending)


MlpFrame = Frame[Mlp, MlpState, Step, Metrics]

"""Backpropagation as quantities: k is a sample, n a layer, j one of its units and i an input."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ..language import _
from ..numeric import Floats
from ..run.working import Column, Working
from ..working import terms
from ..working.digits import signed
from ..working.focus import Focus
from ..working.markup import indexed, to_plain
from ..working.printing import Formula
from ..working.terms import (
    DOT,
    EXP,
    SQUARED,
    Cases,
    Constant,
    Index,
    Inline,
    Quantity,
    QuantityGroup,
    Sum,
    Term,
    When,
    label,
)
from . import rule
from .fast import joined
from .learner import Mlp, MlpState
from .units import Unit

STEEP = 600  # past this difference in a, a softmax output is too small to take its logarithm


def starred(symbol: str) -> str:
    """Put a star on a symbol, before the sample's number if it has one."""
    own, bracket, sample = symbol.partition("[")
    return f"{own}^{{*}}{bracket}{sample}"


class MlpTerms(Working[Mlp, rule.Step]):
    before: MlpState

    def rates_used(self) -> list[str]:
        return [] if self.learner.by_hand else ["rate"]

    def describe(self) -> None:
        learner, taken, symbols = self.learner, self.taken, self.symbols
        self.sizes, self._widths = np.array(learner.shapes).T
        self.last, self.units = len(self.sizes) - 1, learner.units
        firsts = [unit for unit in self.units if unit.row == 0]  # of each layer
        self.inputs = [unit.inputs for unit in firsts]
        self._first_unit = np.array([unit.number for unit in firsts])
        self._first_weight = np.array([unit.first_weight for unit in firsts])
        self.bias = int(learner.rule.bias)  # how many of a unit's weights are biases
        self.sign = learner.settings.delta_sign
        t = np.zeros((1, self.sizes[-1])) if self.samples is None else learner.targets[self.samples]

        self.input = QuantityGroup(
            "input",
            lambda k, i: indexed(symbols.input, label(i)) + self._sample_mark(k),
            self.input_meaning,
            taken.outputs[0],
            focus=self.sample_focus,
            heading=lambda k, i: self.feature_name(i),
        )
        self.target = QuantityGroup(
            "target",
            lambda k, j: indexed(symbols.target, self._output_label(j)) + self._sample_mark(k),
            self.about_sample(_("the target of {sample}")),
            t,
            focus=self.sample_focus,
        )
        if learner.settings.scales_targets:
            self._describe_scaling()
        self.constant = QuantityGroup(
            "constant", "1", _("the constant input of the bias"), self.inputs[0].signs[0]
        )
        self.weight = self._weight_group(
            "weight", "", self.before.weights, _("the weight from {source} to {unit}")
        )
        self.sum = self._unit_group(
            "sum", symbols.sum, taken.sums, _("the weighted sum of {unit}"), self._sum
        )
        output = self._unit_group(
            "output", "", taken.outputs[1:], _("the output of {unit}"), self._output
        )
        self.output = replace(output, spelled=signed if learner.by_hand else None)
        costs = rule.costs(taken.sums[-1], taken.outputs[-1], t, learner.rule)
        self.own_cost = QuantityGroup(
            "own cost",
            lambda k: "E" + self._sample_mark(k),
            self.about_sample(_("the cost of {sample}")),
            costs,
            self._own_cost,
            focus=self.sample_focus,
        )
        self.cost = QuantityGroup(
            "cost",
            "E",
            _("the cost"),
            costs.sum(),
            lambda: self._own_cost(0) if self.single else self._over_samples(self.own_cost),
        )
        deltas = [self.sign * delta + 0.0 for delta in taken.deltas]
        self.delta = self._unit_group(
            "delta", "δ", deltas, _("the share of {unit} in the error"), self._delta
        )
        self.slope = self._unit_group(
            "slope",
            "f′",
            [rule.SLOPE[self.function(n)](o) for n, o in enumerate(taken.outputs[1:])],
            _("the slope of {unit}"),
            lambda k, n, j: self._times_slope(k, n, j, Constant(1)),
        )
        self.push = self._weight_group(
            "push",
            "∑δ",
            self.sign * joined(taken.gradients),
            _("δ times the input, from {source} to {unit}"),
            lambda n, j, i: self._over_samples(lambda k: self._push(k, n, j, i)),
        )
        self.momentum = QuantityGroup("momentum", "μ", _("the momentum"), learner.rule.momentum)
        self.l2 = QuantityGroup("l2", "λ", _("the L2 penalty"), learner.rule.l2)
        self.previous_change = self._weight_group(
            "previous change",
            "Δ′",
            self.before.changes,
            _("the previous change from {source} to {unit}"),
        )
        self.change = self._weight_group(
            "change",
            "Δ",
            joined(taken.changes),
            _("the change from {source} to {unit}"),
            self._change,
        )
        self.new_weight = self._weight_group(
            "new weight",
            "",
            joined(taken.layers),
            _("the new weight from {source} to {unit}"),
            lambda *place: self.weight(*place) + Inline(self.change(*place)),
            self.weight,
        )

    def _describe_scaling(self) -> None:
        """The rule's t and o are scaled. A star marks the same numbers in the data's units."""
        learner, scale = self.learner, self.learner.target_scale

        def of_outputs(letter: str) -> Callable[[Index], str]:
            return lambda j: indexed(letter, self._output_label(j))

        offset = QuantityGroup(
            "offset", of_outputs("m"), _("the offset of the targets"), scale.offset
        )
        unit = QuantityGroup("unit", of_outputs("s"), _("the unit of the targets"), scale.unit)
        raw = QuantityGroup(
            "raw target",
            lambda k, j: starred(self.target(k, j).symbol),
            self.about_sample(_("the target of {sample}")),
            lambda k, j: learner.raw_targets[self.samples][k, j],
        )
        self.target = replace(
            self.target,
            meaning=self.about_sample(_("the scaled target of {sample}")),
            heading=lambda k, j: _("{axis}, scaled").format(
                axis=to_plain(self.target(k, j).symbol)
            ),
        )
        self.scaled_target = replace(
            self.target, name="scaled target", term=lambda k, j: (raw(k, j) - offset(j)) / unit(j)
        )
        self.prediction = QuantityGroup(
            "prediction",
            lambda k, j: starred(self.output(k, self.last, j).symbol),
            self.about_sample(_("the prediction for {sample}, in the data's units")),
            learner.in_data_units(self.taken.outputs[-1]),
            lambda k, j: offset(j) + unit(j) * self.output(k, self.last, j),
        )

    # The terms

    def function(self, n: int) -> str:
        return self.learner.rule.output if n == self.last else self.learner.rule.hidden

    def layer_input(self, k: Index, n: int, i: Index) -> Quantity:
        """Return the input by which weight i of a unit in layer n is multiplied."""
        if isinstance(i, np.ndarray):  # all at once, for the size of each term
            values = np.append([self.constant().value] * self.bias, self.taken.outputs[n][k])
            return QuantityGroup("carried", "", "", values)(i)
        if self._is_bias_place(i):
            return self.constant()
        source = i if isinstance(i, str) else i - self.bias
        return self.output(k, n - 1, source) if n else self.input(k, source)

    def _sum(self, k: Index, n: int, j: Index) -> Term:
        return self.inputs[n].weighted_sum(
            partial(self.weight, n, j), partial(self.layer_input, k, n)
        )

    def _output(self, k: Index, n: int, j: Index) -> Term:
        a = self.sum(k, n, j)
        match self.function(n):
            case "tanh":
                return terms.TANH(a)
            case "sigmoid":
                return 1 / (1 + EXP(-a))
            case "relu":
                return terms.RELU(a)
            case "step":
                return Cases([(terms.AT_LEAST(a, 0), 1), (terms.BELOW(a, 0), -1)])
            case "softmax" if np.abs(self.taken.sums[n]).max() < STEEP:
                return EXP(a) / self._over_units(n, "m", lambda m: EXP(self.sum(k, n, m)))
            case "softmax":
                return 1 / self._over_units(n, "m", lambda m: EXP(self.sum(k, n, m) - a))
        return a

    def _over_units(self, n: int, letter: str, body: Callable[[Index], Term]) -> Term:
        if self.sizes[n] == 1:
            return body(0)
        return Sum(letter, f"_{{{letter}}}", range(self.sizes[n]), body)

    def _over_samples(self, body: Callable[[Index], Term]) -> Term:
        return body(0) if self.single else Sum("k", "_{k}", range(len(self.x)), body)

    def _own_cost(self, k: Index) -> Term:
        t, o = partial(self.target, k), partial(self.output, k, self.last)
        if self.function(self.last) == "softmax":
            return -Sum("j", "_{j}", range(self.sizes[-1]), lambda j: DOT(t(j), terms.LN(o(j))), t)
        squares = self._over_units(self.last, "j", lambda j: SQUARED(t(j) - o(j)))
        return terms.HALF(squares) if self.learner.rule.halved else squares

    def _delta(self, k: Index, n: int, j: Index) -> Term:
        if n < self.last:
            place = j if isinstance(j, str) else j + self.bias
            later = self._over_units(
                n + 1, "m", lambda m: DOT(self.weight(n + 1, m, place), self.delta(k, n + 1, m))
            )
            return self._times_slope(k, n, j, later)
        o, t = self.output(k, n, j), self.target(k, j)
        miss = o - t if self.sign > 0 else t - o
        return self._times_slope(k, n, j, miss if self.learner.rule.gain == 1 else 2 * miss)

    def _times_slope(self, k: Index, n: int, j: Index, term: Term) -> Term:
        """Multiply a term by the unit's f′, which is found from the unit's output."""
        o = self.output(k, n, j)
        match self.function(n):
            case "tanh":
                return term * (1 - SQUARED(o))
            case "sigmoid":
                return term * o * (1 - o)
            case "relu":
                return When(terms.ABOVE(o, 0), term)
        return term

    def _is_bias_place(self, i: Index) -> bool:
        return bool(self.bias and i == 0)

    def is_held(self, i: Index) -> bool:
        return self.learner.by_hand or (self._is_bias_place(i) and not self.learner.rule.train_bias)

    def is_bias(self, weight: Quantity) -> bool:
        return self._is_bias_place(weight.index[-1])

    def _push(self, k: Index, n: int, j: Index, i: Index) -> Term:
        delta, inputs = self.delta(k, n, j), self.inputs[n]
        if self.learner.rule.l2 and self._is_bias_place(i) and not inputs.bias_symbol:
            return delta  # The bias then has a formula of its own, which needs no factor 1.
        return inputs.carrying(delta, partial(self.layer_input, k, n), i)

    def _change(self, n: int, j: Index, i: Index) -> Term:
        if self.is_held(i):
            return Constant(0)
        push: Term = Inline(self.push(n, j, i))
        if self.learner.rule.l2 and not self._is_bias_place(i):
            penalty = DOT(self.l2(), self.weight(n, j, i))
            push = push + penalty if self.sign > 0 else push - penalty
        change = -(self.rate() * push) if self.sign > 0 else self.rate() * push
        if self.learner.rule.momentum:
            return self.momentum() * self.previous_change(n, j, i) + change
        return change

    def formula_index(self, n: int) -> Index:
        """Return j for any unit of a layer, or the number of an output unit that is alone."""
        return "j" if n < self.last or self.sizes[n] > 1 else 0

    def update_formulas(self, n: int) -> list[Formula]:
        """A bias needs a formula of its own if it has its own symbol, or escapes the penalty."""
        places = ["i", 0] if self.bias and self.learner.rule.l2 else self.inputs[n].general
        weights = (self.new_weight(n, self.formula_index(n), i) for i in places)
        return [Formula.of(each) for each in weights if not self.is_held(each.index[-1])]

    # Their names

    def unit(self, n: int, j: int) -> Unit:
        return self.units[int(self._first_unit[n]) + j]

    def _sample_mark(self, k: Index) -> str:
        return "" if self.single else f"[{self.sample_label(k)}]"

    def _output_label(self, j: Index) -> str | int:
        return label(j) if self.sizes[-1] > 1 else ""

    def _unit_group(
        self, name: str, letter: str, layers: list[Floats], meaning: str, term: Callable[..., Term]
    ) -> QuantityGroup:
        def symbol(k: Index, n: int, j: Index) -> str:
            if not isinstance(j, str):
                own = self.unit(n, j).symbol
            elif n == self.last:
                own = indexed(self.symbols.output, self._output_label(j))
            else:
                own = indexed("h", j)
            return (f"{indexed(letter)}({own})" if letter else own) + self._sample_mark(k)

        values = np.hstack(layers)
        return QuantityGroup(
            name,
            symbol,
            lambda k, n, j: meaning.format(unit=self.unit(n, j).name),
            lambda k, n, j: values[k, self._first_unit[n] + j],
            term,
            focus=lambda k, n, j: Focus("node", self.unit(n, j).number),
        )

    def _weight_group(
        self,
        name: str,
        prefix: str,
        flat: Floats,
        meaning: str,
        term: Callable[..., Term] | None = None,
        replaces: QuantityGroup | None = None,
    ) -> QuantityGroup:
        def place(n: Index, j: Index, i: Index) -> Index:
            return self._first_weight[n] + j * self._widths[n] + i

        def symbol(n: int, j: Index, i: Index) -> str:
            if isinstance(j, str) or isinstance(i, str):
                return prefix + self.inputs[n].weight(i, j if isinstance(j, str) else "")
            return prefix + self.unit(n, j).weight_symbol(i)

        def source(n: int, j: int, i: int) -> str:
            if self._is_bias_place(i):
                return _("bias")
            return to_plain(self.unit(n, j).sources[i]) if n else self.feature_name(i - self.bias)

        def heading(n: int, j: int, i: int) -> str:
            own = f"{self.symbols.weight}({source(n, j, i)}→{self.unit(n, j).name})"
            return prefix + (self.unit(n, j).weight_name(0) if self._is_bias_place(i) else own)

        return QuantityGroup(
            name,
            symbol,
            lambda n, j, i: meaning.format(source=source(n, j, i), unit=self.unit(n, j).name),
            lambda n, j, i: flat[place(n, j, i)] * np.where(i == 0, self.constant().value, 1) + 0.0,
            term,
            focus=lambda *index: Focus("weight", int(place(*index))),
            heading=heading,
            replaces=replaces,
        )

    # For tables

    def places(self, units: list[Unit]) -> list[tuple[int, int, int]]:
        return [(unit.layer, unit.row, i) for unit in units for i in unit.inputs.order]

    def new_weights(self) -> list[Quantity]:
        return [self.new_weight(*place) for place in self.places(self.units)]

    def constants(self) -> list[Quantity]:
        return super().constants() + [each for each in (self.momentum(), self.l2()) if each.value]

    def handed_on(self) -> list[Quantity]:
        """Under momentum, each change is the next step's previous change."""
        changes = replace(self.change, replaces=self.previous_change)
        return [changes(*place) for place in self.places(self.units) if self.learner.rule.momentum]

    def columns(self, whole: bool) -> list[Column]:
        """Return the columns of the Steps table. A large network shows only its output layer."""
        units = self.units if whole or self.is_small else self.learner.output_units
        columns, learns = self.rate_columns(whole), not self.learner.by_hand
        if self.single:
            inputs = [self.input(0, i) for i in self.features_shown(whole)]
            targets = [self.target(0, j) for j in range(self.sizes[-1])]
            found = [each(0, u.layer, u.row) for u in units for each in (self.sum, self.output)]
            columns += Column.each([*inputs, *targets, *found], "forward")
        columns += Column.each([self.cost()], "error" if learns else "forward")
        if self.single and learns:
            backwards = sorted(units, key=lambda unit: -unit.layer)
            columns += Column.each((self.delta(0, u.layer, u.row) for u in backwards), "backward")
        if not learns and not whole:
            return columns
        places = self.places(units if whole or self.is_small else units[:1])
        changes = [self.change(*place) for place in places if not self.is_held(place[2])]
        weights = [self.new_weight(*place) for place in places]
        return columns + Column.each([*changes, *weights], "update" if learns else "forward")

    def traced(self) -> dict[str, object]:
        return {"cost": self.cost().value}

"""The perceptron's step as quantities. j is a unit, which is always 0 unless each class has one."""

from collections.abc import Callable

import numpy as np

from models.language import _
from models.perceptron import rule
from models.perceptron.learner import Perceptron
from models.run.working import FEW_SAMPLES, Column, Working
from models.working import terms
from models.working.board import Members
from models.working.digits import number, signed
from models.working.focus import Focus
from models.working.markup import Label, indexed, to_plain
from models.working.terms import (
    DOT,
    EXP,
    LN,
    Best,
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

STEEP = 12  # past this |a|, 1 − o has too few digits to take its logarithm


class PerceptronTerms(Working[Perceptron, rule.Step]):
    def describe(self) -> None:
        learner, taken, count = self.learner, self.taken, len(self.x)
        self.inputs = learner.settings.inputs(learner.data)
        self.units = range(len(np.atleast_2d(self.before.weights)))
        self.j: Index = "j" if learner.multiclass else 0
        self.set_symbol = "M" if "Y" in self.symbols.output + self.symbols.target else "Y"
        inputs, signs, about = self.inputs, self.inputs.signs, self.about_sample
        x, sums = learner.inputs_of(self.x) if self.single else learner.inputs, taken.a
        t = np.zeros(1) if self.samples is None else learner.targets[self.samples]
        first = int(learner.multiclass)  # classes are numbered from 1
        whole = signed if learner.rule.low < 0 and not learner.multiclass else number
        self._x, self._t = x, t

        self.input = QuantityGroup(
            "input",
            lambda k, i: inputs.input(i, self.sample_label(k)),
            self._input_meaning,
            lambda k, i: x[k, i] * signs[i],
            focus=self.sample_focus,
            heading=lambda k, i: self.feature_name(i - inputs.has_bias),
        )
        self.target = self._of_sample(
            "target",
            self.symbols.target,
            _("the target of {sample}"),
            t + first,
            spelled=whole,
            heading=lambda k: _("target"),
        )
        self.weight = self._weights("weight", "", self.before.weights, _("the weight of {input}"))
        self.sum = self._of_sample(
            "sum",
            self.symbols.sum,
            _("the weighted sum of {sample}"),
            sums.reshape(count, -1),
            lambda k, j: inputs.weighted_sum(
                lambda i: self.weight(j, i), lambda i: self.input(k, i)
            ),
            heading=lambda k, j: f"{self.symbols.sum}{self.sample_label(k)}" + self._unit_suffix(j),
        )
        self.output = QuantityGroup(
            "output",
            self._output_symbol,
            about(_("the output for {sample}")),
            taken.o + first,
            self._output,
            focus=self.sample_focus,
            spelled=None if learner.smooth else whole,
            heading=lambda k: f"{_('output')} {self.sample_label(k)}".strip(),
        )
        self.wrong = self._of_sample(
            "wrong",
            "m",
            _("1 if {sample} is wrong, else 0"),
            (taken.o != t) * 1.0,
            lambda k: terms.UNEQUAL(self.output(k), self.target(k)),
            spelled=number,
        )
        self.error = self._of_sample(
            "error",
            "e",
            _("the error for {sample}"),
            taken.e.reshape(count, -1),
            self._error,
            spelled=None if learner.smooth else signed,
        )
        self.wrong_count = QuantityGroup(
            "wrong count",
            f"|{self.set_symbol}|",
            _("the number of wrong samples"),
            self.wrong.values.sum(),
            lambda: Sum("k", "_{k}", range(count), self.wrong),
            spelled=number,
            heading=lambda: _("wrong"),
        )
        costs = rule.costs(taken.a, taken.o, t, learner.rule)
        cost = "E" if learner.smooth else "J"
        self.own_cost = self._of_sample(
            "own cost", cost, _("the cost of {sample}"), costs, self._own_cost
        )
        self.cost = QuantityGroup(
            "cost",
            cost,
            _("the cost"),
            costs.sum(),
            lambda: self._over_samples(self._cost_part),
        )
        self.push = self._weights(
            "push",
            "∑",
            taken.direction,
            _("the samples' sum for {input}"),
            lambda j, i: self._pushed(lambda k: self._factor(k, j), i),
        )
        self.gradient = self._weights(
            "gradient",
            f"∂{cost}/∂",
            self._gradient_values(),
            _("the slope for {input}"),
            self._gradient,
        )
        self.change = self._weights(
            "change", "Δ", taken.change, _("the change in the weight of {input}"), self._change
        )
        self.new_weight = self._weights(
            "new weight",
            "",
            taken.weights,
            _("the new weight of {input}"),
            lambda j, i: self.weight(j, i) + Inline(self.change(j, i)),
            self.weight,
        )

    # The terms

    def _output(self, k: Index) -> Term:
        how, a = self.learner.rule, self.sum(k, 0)
        if how.unit == "largest":
            return Best(True, "j", len(self.units), lambda j: self.sum(k, j))
        if how.unit != "step":
            return a if how.unit == "linear" else 1 / (1 + EXP(-a))
        if how.at_zero == 1:
            return Cases([(terms.AT_LEAST(a, 0), 1), (terms.BELOW(a, 0), how.low)])
        if how.at_zero == how.low:
            return Cases([(terms.ABOVE(a, 0), 1), (terms.AT_MOST(a, 0), how.low)])
        if not how.dead_zone:
            return Cases([(terms.ABOVE(a, 0), 1), (terms.EQUAL(a, 0), 0), (terms.BELOW(a, 0), -1)])
        zone = QuantityGroup(
            "zone", self.learner.settings.zone_symbol, _("the dead zone"), how.dead_zone
        )()
        within = terms.AT_MOST(terms.SIZE(a), zone)
        return Cases([(terms.ABOVE(a, zone), 1), (within, 0), (terms.BELOW(a, -zone), -1)])

    def _error(self, k: Index, j: Index) -> Term:
        t, o = self.target(k), self.output(k)
        if self.learner.multiclass:
            unit = terms.counter("j", _("the number of the class"))(j)
            gains, loses = terms.ONLY(unit, t, o), terms.ONLY(unit, o, t)
            right, neither = terms.EQUAL(o, t), terms.NEITHER(t, unit, o)
            return Cases([(gains, 1), (loses, -1), (right, 0), (neither, 0)])
        return When(Inline(self.wrong(k)), t) if self.learner.rule.by_label else t - o

    def _factor(self, k: Index, j: Index) -> Term:
        return self.error(k, j) if self.learner.multiclass else Inline(self.error(k, j))

    def _over_samples(self, body: Callable[[Index], Term]) -> Term:
        if self.single:
            return body(0)
        if self.learner.smooth:
            return Sum("k", "_{k}", range(len(self.x)), body)
        return Sum("k", f"_{{k∈{self.set_symbol}}}", range(len(self.x)), body, self.wrong)

    def _pushed(self, factor: Callable[[Index], Term], i: Index) -> Term:
        def carried(k: Index) -> Term:
            return self.inputs.carrying(factor(k), lambda i: self.input(k, i), i)

        return self._over_samples(carried)

    def _change(self, j: Index, i: Index) -> Term:
        if self.is_held(i):
            return Constant(0)
        return self._full_rate * Inline(self.push(j, i))

    @property
    def _full_rate(self) -> Term:
        return self.rate() if self.learner.rule.gain == 1 else 2 * self.rate()

    def _own_cost(self, k: Index) -> Term:
        how, a, t, o = self.learner.rule, self.sum(k, 0), self.target(k), self.output(k)
        if how.unit == "linear":
            squared = terms.SQUARED(Inline(self.error(k, 0)))
            return terms.HALF(squared) if how.gain == 1 else squared
        if how.unit == "sigmoid":
            steep = np.abs(self.taken.a).max() > STEEP
            yes, no = (LN(1 + EXP(-a)), LN(1 + EXP(a))) if steep else (-LN(o), -LN(1 - o))
            return Cases([(terms.EQUAL(t, 1), yes), (terms.EQUAL(t, 0), no)])
        if how.unit == "largest":
            return -Sum("j", "_{j}", self.units, lambda j: DOT(self.error(k, j), self.sum(k, j)))
        return -DOT(t if how.low else Inline(self.error(k, 0)), a)

    def _cost_part(self, k: Index) -> Term:
        own = self.own_cost(k)
        return Inline(own) if self.single or self.learner.rule.unit in ("step", "linear") else own

    @property
    def _twice_the_slope(self) -> bool:
        """Whether an error of ±2 stands where the cost J has the label."""
        how = self.learner.rule
        return how.unit == "step" and how.low < 0 and not how.by_label

    def _gradient_values(self) -> np.ndarray:
        if self._twice_the_slope:
            return -rule.descent(self._x, np.where(self.taken.e != 0, self._t, 0))
        return -self.learner.rule.gain * self.taken.direction

    def _gradient(self, j: Index, i: Index) -> Term:
        pushed = self._pushed(
            self.target if self._twice_the_slope else lambda k: self._factor(k, j), i
        )
        return -pushed if self.learner.rule.gain == 1 else -2 * pushed

    # Their names

    def is_held(self, i: Index) -> bool:
        return self.inputs.is_bias(i) and not self.learner.rule.train_bias

    def is_bias(self, weight: Quantity) -> bool:
        return self.inputs.is_bias(weight.index[-1])

    def label_values(self) -> dict[str, float]:
        """The classes' names. A name that is itself an output, such as 0 in a dead zone, is not."""
        learner = self.learner
        names = [self.class_name(j).casefold() for j in range(len(learner.data.classes))]
        if learner.multiclass:
            return {name: j + 1 for j, name in enumerate(names) if not name.isdecimal()}
        outputs = {f"{value:g}" for value in (1, learner.rule.low, learner.rule.at_zero)}
        sides = [
            1 if own == learner.settings.positive else learner.rule.low
            for own in learner.data.classes
        ]
        return {name: side for name, side in zip(names, sides, strict=True) if name not in outputs}

    def unit_label(self, j: Index) -> Label:
        return label(j) if self.learner.multiclass else ""

    def class_name(self, j: int) -> str:
        return self.learner.data.word(self.learner.data.classes[j])

    def _unit_suffix(self, j: int) -> str:
        return f" ({self.class_name(j)})" if self.learner.multiclass else ""

    def _output_symbol(self, k: Index) -> str:
        if self.symbols.output or self.learner.rule.unit != "step":
            return indexed(self.symbols.output or "o", self.sample_label(k))
        return f"τ({self.sum(k, 0).symbol})"

    def _input_meaning(self, k: int, i: int) -> str:
        if self.inputs.is_bias(i):
            return _("the constant input of the bias")
        return self.input_meaning(k, i - self.inputs.has_bias)

    def _of_sample(
        self,
        name: str,
        symbol: str,
        meaning: str,
        values: np.ndarray,
        term: Callable[..., Term] | None = None,
        spelled: Callable[[float], str] | None = None,
        heading: Callable[..., str] | None = None,
    ) -> QuantityGroup:
        return QuantityGroup(
            name,
            lambda k, *j: indexed(symbol, self.sample_label(k), *map(self.unit_label, j)),
            self.about_sample(meaning),
            values,
            term,
            focus=self.sample_focus,
            spelled=spelled,
            heading=heading,
        )

    def _weights(
        self,
        name: str,
        prefix: str,
        values: np.ndarray,
        meaning: str,
        term: Callable[..., Term] | None = None,
        replaces: QuantityGroup | None = None,
    ) -> QuantityGroup:
        inputs = self.inputs

        def source(i: int) -> str:
            return _("bias") if inputs.is_bias(i) else self.feature_name(i - inputs.has_bias)

        def heading(j: int, i: int) -> str:
            named = inputs.is_bias(i) and inputs.bias_symbol
            own = to_plain(indexed(named)) if named else f"{self.symbols.weight}({source(i)})"
            return prefix + own + self._unit_suffix(j)

        return QuantityGroup(
            name,
            lambda j, i: prefix + inputs.weight(i, self.unit_label(j)),
            lambda j, i: meaning.format(input=source(i)) + self._unit_suffix(j),
            np.atleast_2d(values) * inputs.signs + 0.0,
            term,
            focus=lambda j, i: Focus("weight", j * len(inputs) + i),
            heading=heading,
            replaces=replaces,
        )

    # For tables

    @property
    def wrong_set(self) -> Members:
        return Members(self.set_symbol, self.wrong, self.learner.data.numbers)

    def new_weights(self) -> list[Quantity]:
        return [self.new_weight(j, i) for j in self.units for i in self.inputs.order]

    def columns(self, whole: bool) -> list[Column]:
        features = [i + self.inputs.has_bias for i in self.features_shown(whole)]
        places = [i for i in self.inputs.order if i in features or self.inputs.is_bias(i)]
        units = self.units if whole or self.is_small else self.units[:2]
        columns = self.rate_columns(whole)
        if self.single:
            columns += Column.each(
                [*(self.input(0, i) for i in features), self.target(0)], "sample"
            )
        if self.single or len(self.x) * len(units) <= FEW_SAMPLES * (len(units) if whole else 2):
            each = range(len(self.x))
            columns += Column.each((self.sum(k, j) for k in each for j in self.units), "sums")
            if self.single or self.learner.rule.unit != "linear":
                columns += Column.each(map(self.output, each), "outputs")
        if self.single and not self.learner.multiclass:
            columns += Column.each([self.error(0, 0)], "outputs")
        if not self.single and not self.learner.smooth:
            columns.append(self._wrong_column())
        if not self.single or self.learner.smooth:
            columns += Column.each([self.cost()], "outputs")
        changes = (self.change(j, i) for j in units for i in places if not self.is_held(i))
        weights = (self.new_weight(j, i) for j in units for i in places)
        return columns + Column.each([*changes, *weights], "update")

    def _wrong_column(self) -> Column:
        if len(self.x) <= FEW_SAMPLES:
            return Column(
                ("wrong", ()), self.set_symbol, self.set_symbol, "outputs", False, len(self.x)
            )
        return Column.each([self.wrong_count()], "outputs")[0]

    def traced(self) -> dict[str, object]:
        if not self.single:
            wrong = self.learner.decide(self.taken.a, self.taken.o) != self._t
            return {"wrong_set": np.flatnonzero(wrong) + 1, "cost": self.cost().value}
        sums = self.sum(0, np.array(self.units)).value
        return {"activation": sums if self.learner.multiclass else sums[0]}

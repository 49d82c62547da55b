"""The perceptron's step as quantities. k is a sample, i an input and j a unit.

This is what all rules share. Each rule's partner adds its own terms and sentences.
"""

from abc import abstractmethod
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from ..language import _
from ..numeric import Floats
from ..run.working import FEW_SAMPLES, Column, Working
from ..run.worksheet import Edge, given
from ..working.board import Members
from ..working.digits import number, signed
from ..working.focus import Focus
from ..working.markup import Label, indexed, to_plain
from ..working.terms import (
    UNEQUAL,
    Constant,
    Index,
    Inline,
    Quantity,
    QuantityGroup,
    Sum,
    Term,
)
from .learner import Perceptron
from .rule import Step
from .ties import summed


class PerceptronTerms(Working[Perceptron, Step]):
    j: ClassVar[Index] = 0  # the unit, as formulas write it
    first_output: ClassVar[int] = 0  # It is added to targets and outputs, so classes count from 1.
    function_name: ClassVar[str] = ""
    function_symbol: ClassVar[str] = ""  # With one, the output is written as in τ(a).
    output_is_sum: ClassVar[bool] = False  # A table then needs no column for it.
    has_long_cost: ClassVar[bool] = False  # The sum over a batch then only names each cost.

    def describe(self) -> None:
        learner, rule, taken, count = self.learner, self.learner.rule, self.taken, len(self.x)
        self.inputs = learner.settings.inputs(learner.data)
        self.units = range(len(np.atleast_2d(self.before.weights)))
        self.set_symbol = "M" if "Y" in self.symbols.output + self.symbols.target else "Y"
        inputs, signs, about = self.inputs, self.inputs.signs, self.about_sample
        x, sums = learner.inputs_of(self.x) if self.single else learner.inputs, taken.a
        t = np.zeros(1) if self.samples is None else learner.targets[self.samples]
        first = self.first_output
        whole = signed if rule.low < 0 and not first else number
        self.rows, self._t = x, t  # The rows have x₀ in front, if there is a bias.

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
            self.output_term,
            focus=self.sample_focus,
            spelled=None if rule.is_smooth else whole,
            heading=lambda k: f"{_('output')} {self.sample_label(k)}".strip(),
        )
        self.wrong = self._of_sample(
            "wrong",
            "m",
            _("1 if {sample} is wrong, else 0"),
            (taken.o != t) * 1.0,
            lambda k: UNEQUAL(self.output(k), self.target(k)),
            spelled=number,
        )
        self.error = self._of_sample(
            "error",
            "e",
            _("the error for {sample}"),
            taken.e.reshape(count, -1),
            self.error_term,
            spelled=None if rule.is_smooth else signed,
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
        costs = rule.costs(taken.a, taken.o, t)
        cost = "E" if rule.is_smooth else "J"
        self.own_cost = self._of_sample(
            "own cost", cost, _("the cost of {sample}"), costs, self.cost_term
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
            summed(taken.e, x),
            _("the samples' sum for {input}"),
            lambda j, i: self.times_input(lambda k: self.factor(k, j), i),
        )
        self.gradient = self._weights(
            "gradient",
            f"∂{cost}/∂",
            self.gradient_values(),
            _("the slope for {input}"),
            self.gradient_term,
        )
        self.change = self._weights(
            "change",
            "Δ",
            np.asarray(taken.w.change),
            _("the change in the weight of {input}"),
            self._change,
        )
        self.new_weight = self._weights(
            "new weight",
            "",
            taken.w.values,
            _("the new weight of {input}"),
            lambda j, i: self.weight(j, i) + Inline(self.change(j, i)),
            self.weight,
        )

    # What a rule's partner gives, or may change

    @abstractmethod
    def output_term(self, k: Index) -> Term: ...

    @abstractmethod
    def cost_term(self, k: Index) -> Term: ...

    @abstractmethod
    def output_in_words(self) -> str: ...

    def update_in_words(self) -> list[str]:
        text = _(
            "Each weight moves by the rate times the error e (target − output) times its input."
        )
        return [text]

    def error_term(self, k: Index, j: Index) -> Term:
        return self.target(k) - self.output(k)

    def factor(self, k: Index, j: Index) -> Term:
        """Return what a sample's input is multiplied by, as the update writes it."""
        return Inline(self.error(k, j))

    def full_rate(self) -> Term:
        return self.rate()

    def gradient_term(self, j: Index, i: Index) -> Term:
        return -self.times_input(lambda k: self.factor(k, j), i)

    def gradient_values(self) -> Floats:
        return -summed(self.taken.e, self.rows)

    def drawing_task(self) -> str:
        return _("Draw the boundary after the last step.")

    def edges(self, planes: list[Floats]) -> list[Edge]:
        """Return the lines to draw, given each unit's bias and weights."""
        zone, a = self.learner.rule.zone, indexed(self.symbols.sum)
        bias, *weights = planes[0]
        return [
            Edge(f"{a} = {given(z)}", np.array([bias - z, *weights])) for z in sorted({-zone, zone})
        ]

    def unit_label(self, j: Index) -> Label:
        return ""

    def unit_names(self, j: int) -> list[str]:
        """Return a unit's name in a list, which is empty while there is only one unit."""
        return []

    def label_values(self) -> dict[str, float]:
        """Return each class name with its target, but for a name that is itself an output."""
        learner, rule = self.learner, self.learner.rule
        outputs = {
            "1",
            f"{rule.low:g}",
            *([] if rule.is_smooth else [f"{rule.activate(np.zeros(1))[0]:g}"]),
        }
        sides = {
            learner.data.word(name).casefold(): 1 if name == learner.settings.positive else rule.low
            for name in learner.data.classes
        }
        return {name: side for name, side in sides.items() if name not in outputs}

    # Terms that all rules share

    def _over_samples(self, body: Callable[[Index], Term]) -> Term:
        if self.single:
            return body(0)
        if not self.learner.rule.corrects_mistakes:
            return Sum("k", "_{k}", range(len(self.x)), body)
        return Sum("k", f"_{{k∈{self.set_symbol}}}", range(len(self.x)), body, self.wrong)

    def times_input(self, factor: Callable[[Index], Term], i: Index) -> Term:
        """Return a factor times input i, summed over the samples that count."""

        def carried(k: Index) -> Term:
            return self.inputs.carrying(factor(k), lambda i: self.input(k, i), i)

        return self._over_samples(carried)

    def _change(self, j: Index, i: Index) -> Term:
        if self.is_held(i):
            return Constant(0)
        return self.full_rate() * Inline(self.push(j, i))

    def _cost_part(self, k: Index) -> Term:
        named = self.has_long_cost and not self.single
        return self.own_cost(k) if named else Inline(self.own_cost(k))

    # Their names

    def is_held(self, i: Index) -> bool:
        return self.inputs.is_bias(i) and self.learner.settings.holds_bias

    def is_bias(self, weight: Quantity) -> bool:
        return self.inputs.is_bias(weight.index[-1])

    def class_name(self, j: int) -> str:
        return self.learner.data.word(self.learner.data.classes[j])

    def _unit_suffix(self, j: int) -> str:
        return "".join(f" ({name})" for name in self.unit_names(j))

    def _output_symbol(self, k: Index) -> str:
        if self.symbols.output or not self.function_symbol:
            return indexed(self.symbols.output or "o", self.sample_label(k))
        return f"{self.function_symbol}({self.sum(k, 0).symbol})"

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
        if self.learner.rule.uses_outputs:
            columns += self._output_columns(whole, units)
        changes = (self.change(j, i) for j in units for i in places if not self.is_held(i))
        weights = (self.new_weight(j, i) for j in units for i in places)
        return columns + Column.each([*changes, *weights], "update")

    def _output_columns(self, whole: bool, units: range) -> list[Column]:
        columns = []
        if self.single or len(self.x) * len(units) <= FEW_SAMPLES * (len(units) if whole else 2):
            each = range(len(self.x))
            columns += Column.each((self.sum(k, j) for k in each for j in self.units), "sums")
            if self.single or not self.output_is_sum:
                columns += Column.each(map(self.output, each), "outputs")
        if self.single and self.j == 0:
            columns += Column.each([self.error(0, 0)], "outputs")
        if not self.single and self.learner.rule.corrects_mistakes:
            columns.append(self._wrong_column())
        if not self.single or self.learner.rule.is_smooth:
            columns += Column.each([self.cost()], "outputs")
        return columns

    def _wrong_column(self) -> Column:
        if len(self.x) <= FEW_SAMPLES:
            return Column(
                ("wrong", ()), self.set_symbol, self.set_symbol, "outputs", False, len(self.x)
            )
        return Column.each([self.wrong_count()], "outputs")[0]

    def traced(self) -> dict[str, object]:
        if not self.single:
            wrong = self.learner.rule.decide(self.taken.a, self.taken.o) != self._t
            return {"wrong_set": np.flatnonzero(wrong) + 1, "cost": self.cost().value}
        sums = self.sum(0, np.array(self.units)).value
        return {"activation": sums[0] if self.j == 0 else sums}

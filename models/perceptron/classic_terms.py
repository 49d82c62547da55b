"""The terms and sentences of the classic rule, and of any rule with a step unit."""

import numpy as np

from ..language import N_, _
from ..numeric import Floats
from ..run.worksheet import given, given_as
from ..working import terms
from ..working.board import Fact, Line, Math, Note, Statement, Vector
from ..working.digits import stated
from ..working.markup import indexed
from ..working.terms import DOT, Cases, Index, Inline, QuantityGroup, Term, When
from .blackboard import PerceptronBlackboard
from .rule import StepUnit
from .ties import summed


class StepUnitTerms(PerceptronBlackboard):
    function_name = N_("step function")
    function_symbol = "τ"

    @property
    def rule(self) -> StepUnit:
        assert isinstance(self.learner.rule, StepUnit)
        return self.learner.rule

    def output_term(self, k: Index) -> Term:
        rule, a = self.rule, self.sum(k, 0)
        if rule.at_zero == "positive":
            return Cases([(terms.AT_LEAST(a, 0), 1), (terms.BELOW(a, 0), rule.low)])
        if rule.at_zero == "negative":
            return Cases([(terms.ABOVE(a, 0), 1), (terms.AT_MOST(a, 0), rule.low)])
        if not rule.zone:
            return Cases([(terms.ABOVE(a, 0), 1), (terms.EQUAL(a, 0), 0), (terms.BELOW(a, 0), -1)])
        symbol = self.learner.settings.zone_symbol
        zone = QuantityGroup("zone", symbol, _("the dead zone"), rule.zone)()
        within = terms.AT_MOST(terms.SIZE(a), zone)
        return Cases([(terms.ABOVE(a, zone), 1), (within, 0), (terms.BELOW(a, -zone), -1)])

    def output_in_words(self) -> str:
        rule, a = self.rule, indexed(self.symbols.sum)
        if rule.at_zero != "wrong":
            condition = f"{a} {'≥' if rule.at_zero == 'positive' else '>'} 0"
            text = _("The output is {high} if {condition}, and else {low}.")
            high = "+1" if rule.low else "1"
            return text.format(high=high, condition=condition, low=given(rule.low))
        text = _("The output is +1 if {above}, −1 if {below}, and else 0, which is wrong.")
        if not rule.zone:
            return text.format(above=f"{a} > 0", below=f"{a} < 0")
        zone = self.learner.settings.zone_symbol
        width = _("The dead zone is {value}.").format(value=given_as(zone, rule.zone))
        return f"{text.format(above=f'{a} > {zone}', below=f'{a} < −{zone}')} {width}"


class ClassicByErrorTerms(StepUnitTerms):
    def cost_term(self, k: Index) -> Term:
        return -DOT(self._label(k), self.sum(k, 0))

    def _label(self, k: Index) -> Term:
        """Return a wrong sample's class as ±1. With the targets 0 and 1, that is its error."""
        return self.target(k) if self.rule.low else Inline(self.error(k, 0))

    def gradient_term(self, j: Index, i: Index) -> Term:
        return -self.times_input(self._label, i)

    def gradient_values(self) -> Floats:
        return -summed(np.sign(self.taken.e), self.rows)


class ClassicTerms(ClassicByErrorTerms):
    def error_term(self, k: Index, j: Index) -> Term:
        return When(Inline(self.wrong(k)), self.target(k))

    def gradient_term(self, j: Index, i: Index) -> Term:
        return -self.times_input(lambda k: self.factor(k, j), i)

    def update_in_words(self) -> list[str]:
        update = _("A wrong sample moves each weight by the rate times its target times its input.")
        error = _("The error e is the target of a wrong sample, and else 0.")
        return [update, error] if self.single else [update]

    def gradient_remarks(self, i: int) -> list[Fact]:
        """Give the cosine between the wrong samples' labels and their values of one input."""
        values = self.rows[self.taken.e != 0, i]
        with np.errstate(all="ignore"):
            cosine = self.push(0, i).value / np.hypot.reduce(values, initial=0) / len(values) ** 0.5
        return [Math(stated("cos", cosine))] if np.isfinite(cosine) else []

    def gradient_reading(self) -> list[Line]:
        if self.learner.settings.holds_bias:
            return []
        reading = _(
            "Each sum is the inner product of the wrong samples' labels with one input. "
            "The input most like the labels gains most:"
        )
        change, rate = f"Δ{indexed(self.symbols.weight)}", f"{self.rate().symbol} "
        vector = Vector(change, lambda i: self.push(0, i), self.inputs.order, rate)
        return [Note(reading), Statement([vector])]

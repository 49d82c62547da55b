"""Adaline's terms and sentences."""

from ..language import N_, _
from ..numeric import Floats
from ..working.terms import HALF, SQUARED, Index, Inline, Term
from .adaline_rule import Adaline
from .blackboard import PerceptronBlackboard


class AdalineTerms(PerceptronBlackboard):
    function_name = N_("linear function")
    output_is_sum = True

    @property
    def rule(self) -> Adaline:
        assert isinstance(self.learner.rule, Adaline)
        return self.learner.rule

    def output_term(self, k: Index) -> Term:
        return self.sum(k, 0)

    def cost_term(self, k: Index) -> Term:
        squared = SQUARED(Inline(self.error(k, 0)))
        return HALF(squared) if self.rule.halved else squared

    def gradient_term(self, j: Index, i: Index) -> Term:
        pushed = self.times_input(lambda k: self.factor(k, j), i)
        return -pushed if self.rule.halved else -2 * pushed

    def gradient_values(self) -> Floats:
        return super().gradient_values() * (1 if self.rule.halved else 2)

    def full_rate(self) -> Term:
        return self.rate() if self.rule.gain == 1 else 2 * self.rate()

    def output_in_words(self) -> str:
        return _("The output is the sum itself.")

    def update_caption(self) -> str:
        return " ".join([super().update_caption(), *self._about_the_two()])

    def update_in_words(self) -> list[str]:
        return super().update_in_words() + self._about_the_two()

    def _about_the_two(self) -> list[str]:
        if self.rule.halved:
            return []
        if self.rule.absorb_two:
            return [_("The squared error has no ½, and the 2 of its slope is part of the rate.")]
        return [_("The squared error has no ½, so each move is doubled.")]

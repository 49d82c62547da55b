"""The sigmoid unit's terms and sentences."""

import numpy as np

from ..language import N_, _
from ..working.printing import Formula
from ..working.terms import EQUAL, EXP, LN, Cases, Index, Term
from .blackboard import PerceptronBlackboard

STEEP = 12  # Past this |a|, 1 − o has too few digits to take its logarithm.


class LogisticTerms(PerceptronBlackboard):
    function_name = N_("sigmoid function")
    has_long_cost = True

    def output_term(self, k: Index) -> Term:
        return 1 / (1 + EXP(-self.sum(k, 0)))

    def cost_term(self, k: Index) -> Term:
        a, t, o = self.sum(k, 0), self.target(k), self.output(k)
        steep = np.abs(self.taken.a).max() > STEEP
        yes, no = (LN(1 + EXP(-a)), LN(1 + EXP(a))) if steep else (-LN(o), -LN(1 - o))
        return Cases([(EQUAL(t, 1), yes), (EQUAL(t, 0), no)])

    def output_formulas(self) -> list[Formula]:
        return super().output_formulas() + ([] if self.single else [Formula.of(self.own_cost("k"))])

    def output_in_words(self) -> str:
        return _("The output is the sigmoid of the sum.")

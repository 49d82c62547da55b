"""The terms and sentences of Hebb's rule."""

from dataclasses import replace

from ..language import _
from ..run.timeline import AnyFrame
from ..working.board import Board, BoardOptions, Line, Matrices, equation
from ..working.printing import Formula
from ..working.terms import DOT, Index, Term
from .classic_terms import StepUnitTerms


class HebbTerms(StepUnitTerms):
    def describe(self) -> None:
        super().describe()
        self.push = replace(self.push, symbol=lambda j, i: f"s({self.inputs.weight(i)})")

    def error_term(self, k: Index, j: Index) -> Term:
        return self.target(k)

    def factor(self, k: Index, j: Index) -> Term:
        return self.target(k)

    def cost_term(self, k: Index) -> Term:
        return -DOT(self.target(k), self.sum(k, 0))

    def formulas(self) -> list[Formula]:
        """No phase has the sum, but the boundary and the output need it."""
        return [Formula.of(self.sum(self.k, 0)), *super().formulas()]

    def gradients(self, options: BoardOptions) -> Board:
        caption = _(
            "Each input is multiplied by its target. The change is the rate times their sum."
        )
        formulas = [Formula.of(self.push(0, i)) for i in self.general_inputs]
        lines = self.lines_of_weights(lambda j, i: equation(self.push(j, i)), options)
        if options.matrix and self.taken.e.any():
            formulas, lines = [self.step_product(options)], [Matrices([self.push_product(options)])]
        return Board(caption, formulas, lines, [self.push(*place) for place in self.moving()])

    def update_caption(self) -> str:
        if self.single:
            return _("Each weight moves by the rate times the target times its input.")
        return super().update_caption()

    def no_update_caption(self) -> str:
        return _("A target of 0 adds nothing, so the weights stay.")

    def closing(self, frame: AnyFrame) -> list[Line]:
        return [self.wrong_line(frame.metrics.wrong_count)]

    def update_in_words(self) -> list[str]:
        text = _(
            "Every sample, right or wrong, moves each weight by the rate times its target times "
            "its input."
        )
        return [text]

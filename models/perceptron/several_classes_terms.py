"""The terms and sentences of a perceptron with a unit for each class. j is a class."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from ..language import _
from ..numeric import Floats
from ..run.worksheet import Edge
from ..working import terms
from ..working.board import BoardOptions, Line, equation
from ..working.markup import Label, indexed
from ..working.printing import Formula
from ..working.terms import DOT, Best, Cases, Index, Matrix, Quantity, QuantityGroup, Sum, Term
from .blackboard import PerceptronBlackboard


class SeveralClassesTerms(PerceptronBlackboard):
    j = "j"
    first_output = 1
    has_long_cost = True
    weight_lines = 6
    error_letter = "E"

    def output_term(self, k: Index) -> Term:
        return Best(True, "j", len(self.units), lambda j: self.sum(k, j))

    def error_term(self, k: Index, j: Index) -> Term:
        t, o = self.target(k), self.output(k)
        unit = terms.counter("j", _("the number of the class"))(j)
        gains, loses = terms.ONLY(unit, t, o), terms.ONLY(unit, o, t)
        right, neither = terms.EQUAL(o, t), terms.NEITHER(t, unit, o)
        return Cases([(gains, 1), (loses, -1), (right, 0), (neither, 0)])

    def factor(self, k: Index, j: Index) -> Term:
        return self.error(k, j)

    def cost_term(self, k: Index) -> Term:
        return -Sum("j", "_{j}", self.units, lambda j: DOT(self.error(k, j), self.sum(k, j)))

    # Names

    def unit_label(self, j: Index) -> Label:
        return terms.label(j)

    def unit_names(self, j: int) -> list[str]:
        return [self.class_name(j)]

    def class_names(self, quantity: Quantity) -> list[str]:
        name = self.class_name(int(quantity.value) - 1)
        return [] if name == str(int(quantity.value)) else [name]

    def label_values(self) -> dict[str, float]:
        names = (self.class_name(j).casefold() for j in self.units)
        return {name: j + 1 for j, name in enumerate(names) if not name.isdecimal()}

    # The blackboard

    def sum_lines(self, options: BoardOptions) -> tuple[list[Line], list[Quantity]]:
        def line(j: int) -> Line:
            return equation(self.sum(self.pointed_sample(options) or 0, j), self.class_name(j))

        return options.fit(self.units, line, "node"), [self.sum(0, j) for j in self.units]

    def update_caption(self) -> str:
        return _("A wrong sample is added to its class's row, and taken from the winner's.")

    def update_formulas(self) -> list[Formula]:
        return [*super().update_formulas(), Formula.of(self.error(self.k, "j"))]

    def boundary(self, weights: QuantityGroup, heading: str, options: BoardOptions) -> list[Line]:
        return []

    def weight_matrix(self, weights: QuantityGroup, options: BoardOptions) -> Matrix:
        column, letter = super().weight_matrix(weights, options), indexed(self.symbols.weight)
        return column.transposed(column.symbol.replace(letter, letter.capitalize()))

    def sum_product(self, options: BoardOptions) -> Formula:
        letter, weights = indexed(self.symbols.sum), self.weight_matrix(self.weight, options)
        if not self.single:
            return self.sums_of_batch(weights.transposed(), options)
        sums = Matrix(letter, self.sum, [0], self.units).transposed(letter)
        return Formula(sums, weights @ self.input_matrix())

    def push_product(self, options: BoardOptions) -> Formula:
        pushes, errors, x = self.push_matrices(options)
        return Formula(replace(pushes, active_column=x.active_column), errors.transposed() @ x)

    def change_of_sample(self) -> Term:
        errors = Matrix("e", self.error, [0], self.units).transposed("e")
        return self.full_rate() * (errors @ self.input_matrix().transposed())

    # Worksheets

    def output_in_words(self) -> str:
        return _(
            "Each class has its own weights. The output is the number of the class with the "
            "largest sum, and on a tie the lowest."
        )

    def update_in_words(self) -> list[str]:
        update = _(
            "The rate times a wrong sample is added to its class's weights, and taken from "
            "the winner's."
        )
        return [update]

    def drawing_task(self) -> str:
        return _("Draw the borders between the classes after the last step.")

    def edges(self, planes: list[Floats]) -> list[Edge]:
        def border(i: int, j: int) -> Edge:
            others = np.delete(planes, [i, j], axis=0)
            return Edge(f"{i + 1} | {j + 1}", planes[i] - planes[j], list(planes[i] - others))

        return [border(i, j) for i, j in combinations(self.units, 2)]

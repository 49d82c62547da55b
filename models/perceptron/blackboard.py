"""What the blackboard says of the perceptron's step, phase by phase."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import ClassVar

import numpy as np

from ..language import _
from ..numeric import Ints
from ..run.timeline import AnyFrame
from ..working.board import (
    LINES,
    Board,
    BoardOptions,
    Fact,
    Line,
    Math,
    Matrices,
    Note,
    Statement,
    Vector,
    Worked,
    equation,
    listed,
)
from ..working.derived_terms import derived_symbol
from ..working.digits import relation, stated
from ..working.markup import indexed, to_plain
from ..working.printing import Formula
from ..working.terms import Index, Matrix, Quantity, QuantityGroup, Term
from . import reasons
from .terms import PerceptronTerms

MOST_ASKED = 5  # samples in the question about the wrong set


class PerceptronBlackboard(PerceptronTerms):
    """A rule's partner may replace any of the public methods."""

    weight_lines: ClassVar[int] = 4  # before the rest are folded
    error_letter: ClassVar[str] = "e"  # of a batch's errors, in the matrix form

    def board(self, phase: str, options: BoardOptions) -> Board:
        boards = {
            "start": self._start,
            "sample": self._sample,
            "sums": self._sums,
            "outputs": self._outputs,
            "gradient": self.gradients,
            "update": self._update,
            "tried": self._tried,
        }
        board = boards[phase](options)
        if phase in ("start", "tried"):
            return board
        as_sum = reasons.sum_lines(self, options, is_updated=phase == "update")
        return replace(board, lines=[*board.lines, *as_sum])

    def end_of_epoch(self, frame: AnyFrame, options: BoardOptions) -> Board:
        board = super().end_of_epoch(frame, options)
        as_sum = reasons.sum_lines(self, options, is_updated=True)
        return replace(board, lines=[*board.lines, *as_sum])

    def _start(self, options: BoardOptions) -> Board:
        formulas = [self._sum_formula(options), Formula.of(self.output(0))]
        if options.matrix:
            lines: list[Line] = [Matrices([self.weight_matrix(self.weight, options)])]
        else:
            lines = self._weight_vectors(self.weight, options)
        caption = _("The inputs are weighted and added up, and the sum gives the output.")
        boundary = self.boundary(self.weight, _("Boundary"), options)
        return Board(
            caption,
            formulas,
            [*self.derived_lines(), Note(_("Initial weights")), *lines, *boundary],
        )

    def _tried(self, options: BoardOptions) -> Board:
        caption = _("The tried input passes through the perceptron. Nothing is learned.")
        output = equation(self.output(0), *self.class_names(self.output(0)), marked=True)
        sums = self._sums(options)
        return Board(
            caption,
            sums.formulas,
            [*self.derived_lines(0), self._input_vector(), *sums.lines, output],
        )

    def _sample(self, options: BoardOptions) -> Board:
        lines: list[Line] = [
            *self.derived_lines(0),
            Matrices([self.input_matrix()]) if options.matrix else self._input_vector(),
            Statement([self.target(0), *self.class_names(self.target(0))]),
        ]
        if self.inputs.has_bias:
            text = _("The input {input} never changes. It belongs to the bias.")
            constant = self.input(0, 0)
            lines.append(Note(text.format(input=stated(to_plain(constant.symbol), constant.value))))
        caption = _("Take sample {name}, with its target.").format(name=self.sample_name(0))
        return Board(caption, [], lines)

    def _sums(self, options: BoardOptions) -> Board:
        lines, asked = self.sum_lines(options)
        if options.matrix:
            lines = [Matrices([self.sum_product(options)])]
        if self.single:
            caption = _("Multiply each input of {name} by its weight, and add up.")
        else:
            caption = _("Each sample k gets the weighted sum of its inputs.")
            lines = [*self.derived_lines(self.pointed_sample(options)), *lines]
        caption = caption.format(name=self.sample_name(0))
        return Board(caption, [self._sum_formula(options)], lines, asked)

    def sum_lines(self, options: BoardOptions) -> tuple[list[Line], list[Quantity]]:
        """Return the lines that work out the sums, and the sums that a quiz asks for."""

        def line(k: int) -> Line:
            return equation(self.sum(k, 0), marked=self.single)

        samples = range(len(self.x))
        lines = options.fit(samples, line, "sample", self.pointed_sample(options))
        return lines, [self.sum(k, 0) for k in samples[:4]]

    def output_formulas(self) -> list[Formula]:
        return [Formula.of(self.output(self.k))]

    def _outputs(self, options: BoardOptions) -> Board:
        smooth = self.learner.rule.is_smooth
        ranked = np.argsort(self.wrong.values == 0, kind="stable")
        lines = options.fit(ranked, self._judged, "sample", self.pointed_sample(options))
        formulas = self.output_formulas()
        if not self.single and not smooth:
            lines.append(Statement([self.wrong_set]))
        if smooth or not self.single:
            lines.append(equation(self.cost()))
            formulas.append(Formula.of(self.own_cost(0) if self.single else self.cost()))
        if smooth:
            caption = _("The error e is the target less the output.")
        elif self.single:
            caption = _("The sum gives the output, which is compared with the target.")
        else:
            caption = _("{set} holds the samples whose output is not their target.")
        if self.single or smooth:
            asked = (
                [self.error(0, 0) if smooth else self.output(0)] if self.single else [self.cost()]
            )
            return Board(caption, formulas, lines, asked)
        some = replace(self.wrong_set, among=self.wrong_set.among[:MOST_ASKED])
        return Board(caption.format(set=self.set_symbol), formulas, lines, some, [self.cost()])

    def _judged(self, k: int) -> Line:
        facts: list[Fact] = [f"{self.sample_name(k)}:", Worked(self.output(k))]
        if self.learner.rule.is_smooth:
            return Statement([*facts, Worked(self.error(k, 0))], focus=self.sample_focus(k))
        wrong = bool(self.wrong(k).value)
        facts += [self.target(k), _("wrong") if wrong else _("right")]
        return Statement(facts, wrong, self.sample_focus(k))

    def gradients(self, options: BoardOptions) -> Board:
        formulas = [Formula.of(self.gradient(self.j, i)) for i in self.general_inputs]
        if not self.taken.e.any():
            return Board(_("No sample has an error, so the gradient is 0."), formulas, [])
        caption = _("The gradient points to where the cost rises fastest.")
        asked = [self.gradient(*place) for place in self.moving()]
        if options.matrix:
            return Board(
                caption,
                [self.step_product(options)],
                [Matrices([self.push_product(options)]), *self.gradient_reading()],
                asked,
            )
        lines = self.lines_of_weights(self._gradient_line, options)
        return Board(caption, formulas, [*lines, *self.gradient_reading()], asked)

    def _gradient_line(self, j: int, i: int) -> Line:
        return equation(self.gradient(j, i), *self.gradient_remarks(i))

    def gradient_remarks(self, i: int) -> list[Fact]:
        return []

    def gradient_reading(self) -> list[Line]:
        """Return lines that say what the gradient means."""
        return []

    def update_formulas(self) -> list[Formula]:
        return [Formula.of(self.new_weight(self.j, i)) for i in self.general_inputs]

    def update_caption(self) -> str:
        if self.single:
            return _("Each weight moves by the rate times the error times its input.")
        return _("Each weight moves by the rate times its sum over the samples.")

    def no_update_caption(self) -> str:
        return _("There is no error, so the weights stay.")

    def _update(self, options: BoardOptions) -> Board:
        formulas = self.update_formulas()
        asked = [self.new_weight(*place) for place in self.moving()]
        if not self.taken.e.any():
            caption = self.no_update_caption()
            return Board(caption, formulas, self._weight_vectors(self.new_weight, options), asked)
        if options.matrix:
            old, change = (self.weight_matrix(each, options) for each in (self.weight, self.change))
            moved = Formula(self.weight_matrix(self.new_weight, options), old + change, "←")
            formulas, lines = [self.step_product(options), moved], list[Line]([Matrices([moved])])
        else:
            lines = self.lines_of_weights(self._update_line, options)
        boundary = self.boundary(self.new_weight, _("New boundary"), options)
        if self.single and options.most_lines > LINES:  # A short board loses these lines first.
            lines += reasons.growth_lines(self)
        return Board(self.update_caption(), formulas, [*lines, *boundary], asked)

    def _update_line(self, j: int, i: int) -> Line:
        if self.is_held(i):
            return Statement([self.new_weight(j, i), _("fixed")], focus=self.weight(j, i).focus)
        return equation(self.new_weight(j, i), marked=bool(self.change(j, i).value))

    def closing(self, frame: AnyFrame) -> list[Line]:
        if self.learner.rule.is_smooth:
            return [Statement([_("Over all samples:"), Math(stated("E", frame.metrics.cost))])]
        return [Statement([_("At least one sample was wrong in this epoch.")])]

    def learned(self, frame: AnyFrame, options: BoardOptions) -> list[Line]:
        final = self.final(self.new_weight)
        weights = self._weight_vectors(final, options, marked=True)
        if options.matrix:
            weights = [Matrices([self.weight_matrix(final, options)])]
        return [
            self.weights_heading(),
            *weights,
            *self.boundary(self.new_weight, _("Boundary"), options),
            *(self.closing(frame) if self.learner.rule.is_smooth else []),
            self.wrong_line(frame.metrics.wrong_count),
        ]

    # Lines

    @property
    def general_inputs(self) -> list[Index]:
        return [i for i in self.inputs.general if not self.is_held(i)]

    def _places(self) -> tuple[list[tuple[int, int]], Ints]:
        """Return the weights in the order in which they are listed, and their ranks by change."""
        sizes = np.abs(self.change.values[:, self.inputs.order]).ravel()
        places = [(j, i) for j in self.units for i in self.inputs.order]
        return places, np.argsort(-sizes, kind="stable")

    def moving(self) -> list[tuple[int, int]]:
        places, ranked = self._places()
        return [places[n] for n in sorted(ranked[:4]) if not self.is_held(places[n][1])]

    def lines_of_weights(
        self, line: Callable[[int, int], Line], options: BoardOptions
    ) -> list[Line]:
        (places, ranked), focus = (
            self._places(),
            options.focused("weight", self.before.weights.size),
        )
        wanted = None if focus is None else places.index(divmod(focus, len(self.inputs)))
        return options.fit(ranked, lambda n: line(*places[n]), "weight", wanted, self.weight_lines)

    def _weight_vectors(
        self, weights: QuantityGroup, options: BoardOptions, marked: bool = False
    ) -> list[Line]:
        def line(j: int) -> Line:
            symbol = indexed(self.symbols.weight, self.unit_label(j))
            features = [i for i in self.inputs.order if not (self.inputs.bias_symbol and i == 0)]
            facts: list[Fact] = [Vector(symbol, partial(weights, j), features)]
            if self.inputs.bias_symbol:
                facts.append(weights(j, 0))
            return Statement([*facts, *self.unit_names(j)], marked)

        return options.fit(self.units, line, "node")

    def _input_vector(self) -> Line:
        vector = Vector(indexed(self.symbols.input), partial(self.input, 0), self.inputs.order)
        return Statement([vector], True, self.sample_focus(0))

    def class_names(self, quantity: Quantity) -> list[str]:
        """Return the name of the class that a target or an output stands for, if it says more."""
        data = self.learner.data
        if self.samples is None or data.y is None or set(data.classes) <= {"-1", "0", "1"}:
            return []
        return [self.class_name(data.y[self.samples[0]])]

    def boundary(self, weights: QuantityGroup, heading: str, options: BoardOptions) -> list[Line]:
        """Return the boundary's equation, such as 0.375 − 0.1 x₁ + 0.75 x₂ = 0."""
        inputs, values = self.inputs, weights.values[0] * self.inputs.signs
        if not values[inputs.has_bias :].any():
            return [Note(_("There is no boundary while the features' weights are all 0."))]
        parts = [
            None if i is None else (values[i], "" if inputs.is_bias(i) else self._factor_symbol(i))
            for i in listed(inputs.order)
        ]
        form = reasons.combination(parts, options.digits)
        return [
            Note(heading),
            Statement([Math(f"{form} {relation(*values, digits=options.digits)} 0")]),
        ]

    def _factor_symbol(self, i: int) -> str:
        """Write a derived input by its formula, so that the boundary can be seen to be a curve."""
        if (derived := i - self.inputs.has_bias - self.x.shape[1]) < 0:
            return self.inputs.input(i)
        symbol = derived_symbol(self.learner.settings.derived_inputs[derived], self.symbols.input)
        return f"({symbol})" if "+" in symbol else symbol

    # Matrices

    def _pointed_input(self, options: BoardOptions) -> int | None:
        focus = options.focused("weight", self.before.weights.size)
        return None if focus is None else focus % len(self.inputs)

    def weight_matrix(self, weights: QuantityGroup, options: BoardOptions) -> Matrix:
        """Return a group of weights as a column."""
        symbol = {"change": "Δ", "push": "∑"}.get(weights.name, "") + indexed(self.symbols.weight)
        pointed = self._pointed_input(options)
        return Matrix(symbol, weights, self.units, self.inputs.order, None, pointed).transposed(
            symbol
        )

    def input_matrix(self, rows: Ints | None = None) -> Matrix:
        """Return a column for one sample, or a row for each of several."""
        letter = indexed(self.symbols.input)
        if self.single:
            return Matrix(letter, self.input, [0], self.inputs.order).transposed(letter)
        return Matrix(
            letter.capitalize(),
            self.input,
            range(len(self.x)) if rows is None else rows,
            self.inputs.order,
        )

    def _sum_formula(self, options: BoardOptions) -> Formula:
        return self.sum_product(options) if options.matrix else Formula.of(self.sum(self.k, self.j))

    def sum_product(self, options: BoardOptions) -> Formula:
        weights = self.weight_matrix(self.weight, options)
        if self.single:
            return Formula(self.sum(0, 0), weights.transposed() @ self.input_matrix())
        return self.sums_of_batch(weights, options)

    def sums_of_batch(self, weights: Matrix, options: BoardOptions) -> Formula:
        k = self.pointed_sample(options) or 0
        sums = Matrix(indexed(self.symbols.sum), self.sum, range(len(self.x)), self.units, k)
        return Formula(sums, replace(self.input_matrix(), active_row=k) @ weights)

    def push_matrices(self, options: BoardOptions) -> tuple[Matrix, Matrix, Matrix]:
        """Return the sums, and the errors and inputs of the samples that have an error."""
        rows = np.flatnonzero(self.error.values.any(axis=1))
        symbol = self.symbols.target if self.learner.rule.adds_target else self.error_letter
        i = self._pointed_input(options)
        return (
            replace(self.weight_matrix(self.push, options), symbol=""),
            Matrix(indexed(symbol), self.error, rows, self.units),
            replace(self.input_matrix(rows), active_column=self.moving()[0][1] if i is None else i),
        )

    def push_product(self, options: BoardOptions) -> Formula:
        """Return Xᵀe, in which one input stands out against the errors."""
        pushes, errors, x = self.push_matrices(options)
        product = x.transposed() @ replace(errors, active_column=0)
        return Formula(replace(pushes, active_row=x.active_column), product)

    def change_of_sample(self) -> Term:
        return self.full_rate() * self.factor(0, 0) * self.input_matrix()

    def step_product(self, options: BoardOptions) -> Formula:
        change = self.weight_matrix(self.change, options)
        if self.single:
            return Formula(change, self.change_of_sample())
        return Formula(change, self.full_rate() * self.push_product(options).right)

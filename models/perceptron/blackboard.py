"""What the blackboard says of the perceptron's working, phase by phase."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from models.language import _
from models.numeric import Ints
from models.perceptron.terms import PerceptronTerms
from models.run.timeline import AnyFrame
from models.working.board import (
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
from models.working.digits import number, relation, stated
from models.working.markup import indexed, to_plain
from models.working.printing import Formula
from models.working.terms import Index, Matrix, Quantity, QuantityGroup

MOST_ASKED = 5  # samples in the question about the wrong set


class PerceptronBlackboard(PerceptronTerms):
    def board(self, phase: str, options: BoardOptions) -> Board:
        boards = {
            "start": self._start,
            "sample": self._sample,
            "sums": self._sums,
            "outputs": self._outputs,
            "gradient": self._gradients,
            "update": self._update,
            "tried": self._tried,
        }
        return boards[phase](options)

    def _start(self, options: BoardOptions) -> Board:
        formulas = [self._sum_formula(options), Formula.of(self.output(0))]
        if options.matrix:
            lines: list[Line] = [Matrices([self._weight_matrix(self.weight, options)])]
        else:
            lines = self._weight_vectors(self.weight, options)
        caption = _("The inputs are weighted and added up, and the sum gives the output.")
        boundary = self._boundary(self.weight, _("Boundary"), options)
        return Board(caption, formulas, [Note(_("Initial weights")), *lines, *boundary])

    def _tried(self, options: BoardOptions) -> Board:
        caption = _("The tried input passes through the perceptron. Nothing is learned.")
        output = equation(self.output(0), *self._class_of(self.output(0)), marked=True)
        sums = self._sums(options)
        return Board(caption, sums.formulas, [self._input_vector(), *sums.lines, output])

    def _sample(self, options: BoardOptions) -> Board:
        lines: list[Line] = [
            Matrices([self._input_matrix()]) if options.matrix else self._input_vector(),
            Statement([self.target(0), *self._class_of(self.target(0))]),
        ]
        if self.inputs.has_bias:
            text = _("The input {input} never changes. It belongs to the bias.")
            constant = self.input(0, 0)
            lines.append(Note(text.format(input=stated(to_plain(constant.symbol), constant.value))))
        caption = _("Take sample {name}, with its target.").format(name=self.sample_name(0))
        return Board(caption, [], lines)

    def _sums(self, options: BoardOptions) -> Board:
        k = self.pointed_sample(options)
        if options.matrix:
            lines: list[Line] = [Matrices([self._sum_product(options)])]
        elif self.single or self.learner.multiclass:
            lines = options.fit(self.units, lambda j: self._sum_line(k or 0, j), "node")
        else:
            lines = options.fit(range(len(self.x)), lambda k: equation(self.sum(k, 0)), "sample", k)
        if self.single:
            caption = _("Multiply each input of {name} by its weight, and add up.")
        else:
            caption = _("Each sample k gets the weighted sum of its inputs.")
        asked = [self.sum(0, j) for j in self.units]
        if not self.single and not self.learner.multiclass:
            asked = [self.sum(k, 0) for k in range(min(len(self.x), 4))]
        return Board(
            caption.format(name=self.sample_name(0)), [self._sum_formula(options)], lines, asked
        )

    def _sum_line(self, k: int, j: int) -> Line:
        remarks = [self.class_name(j)] if self.learner.multiclass else []
        return equation(self.sum(k, j), *remarks, marked=not remarks)

    def _outputs(self, options: BoardOptions) -> Board:
        smooth = self.learner.smooth
        ranked = np.argsort(self.wrong.values == 0, kind="stable")
        lines = options.fit(ranked, self._judged, "sample", self.pointed_sample(options))
        formulas = [Formula.of(self.output(self.k))]
        if self.learner.rule.unit == "sigmoid" and not self.single:
            formulas.append(Formula.of(self.own_cost(self.k)))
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
        if self.learner.smooth:
            return Statement([*facts, Worked(self.error(k, 0))], focus=self.sample_focus(k))
        wrong = bool(self.wrong(k).value)
        facts += [self.target(k), _("wrong") if wrong else _("right")]
        return Statement(facts, wrong, self.sample_focus(k))

    def _gradients(self, options: BoardOptions) -> Board:
        formulas = [Formula.of(self.gradient(self.j, i)) for i in self._general]
        if not self.taken.e.any():
            return Board(_("No sample has an error, so the gradient is 0."), formulas, [])
        caption = _("The gradient points to where the cost rises fastest.")
        asked = [self.gradient(*place) for place in self._moving()]
        if options.matrix:
            return Board(
                caption,
                [self._step_product(options)],
                [Matrices([self._push_product(options)]), *self._reading()],
                asked,
            )
        lines = self._weight_lines(self._gradient_line, options)
        return Board(caption, formulas, [*lines, *self._reading()], asked)

    def _gradient_line(self, j: int, i: int) -> Line:
        rows = self._x[self.taken.e != 0, i] if self.learner.rule.by_label else np.zeros(1)
        with np.errstate(all="ignore"):
            cosine = self.push(j, i).value / np.hypot.reduce(rows, initial=0) / np.sqrt(len(rows))
        return equation(
            self.gradient(j, i), *[Math(stated("cos", c)) for c in [cosine] if np.isfinite(c)]
        )

    def _reading(self) -> list[Line]:
        """The lesson's view of the delta rule."""
        if not self.learner.rule.by_label or not self.learner.rule.train_bias:
            return []
        reading = _(
            "Each sum is the inner product of the wrong samples' labels with one input. "
            "The input most like the labels gains most:"
        )
        change = f"Δ{indexed(self.symbols.weight)}"
        vector = Vector(change, partial(self.push, 0), self.inputs.order, f"{self.rate().symbol} ")
        return [Note(reading), Statement([vector])]

    def _update(self, options: BoardOptions) -> Board:
        formulas = [Formula.of(self.new_weight(self.j, i)) for i in self._general]
        if self.learner.multiclass:
            formulas.append(Formula.of(self.error(self.k, "j")))
        asked = [self.new_weight(*place) for place in self._moving()]
        if not self.taken.e.any():
            caption = _("There is no error, so the weights stay.")
            return Board(caption, formulas, self._weight_vectors(self.new_weight, options), asked)
        if options.matrix:
            old, change = (
                self._weight_matrix(each, options) for each in (self.weight, self.change)
            )
            moved = Formula(self._weight_matrix(self.new_weight, options), old + change, "←")
            formulas, lines = [self._step_product(options), moved], list[Line]([Matrices([moved])])
        else:
            lines = self._weight_lines(self._update_line, options)
        if self.learner.multiclass:
            caption = _("A wrong sample is added to its class's row, and taken from the winner's.")
        elif self.single:
            caption = _("Each weight moves by the rate times the error times its input.")
        else:
            caption = _("Each weight moves by the rate times its sum over the samples.")
        boundary = self._boundary(self.new_weight, _("New boundary"), options)
        return Board(caption, formulas, [*lines, *boundary], asked)

    def _update_line(self, j: int, i: int) -> Line:
        if self.is_held(i):
            return Statement([self.new_weight(j, i), _("fixed")], focus=self.weight(j, i).focus)
        return equation(self.new_weight(j, i), marked=bool(self.change(j, i).value))

    def closing(self, frame: AnyFrame) -> list[Line]:
        if self.learner.smooth:
            return [Statement([_("Over all samples:"), Math(stated("E", frame.metrics.cost))])]
        if not frame.state.converged:
            return [Statement([_("At least one sample was wrong in this epoch.")])]
        stop = _("No sample was wrong in epoch {epoch:,}: stop.").format(epoch=frame.epoch)
        weights = self._weight_vectors(self.new_weight, BoardOptions())
        return [
            Statement([stop], True),
            *weights,
            *self._boundary(self.new_weight, _("Boundary"), BoardOptions()),
        ]

    # Lines

    @property
    def _general(self) -> list[Index]:
        return [i for i in self.inputs.general if not self.is_held(i)]

    def _places(self) -> tuple[list[tuple[int, int]], Ints]:
        """The weights in the order in which they are listed, and their ranks by change."""
        sizes = np.abs(self.change.values[:, self.inputs.order]).ravel()
        places = [(j, i) for j in self.units for i in self.inputs.order]
        return places, np.argsort(-sizes, kind="stable")

    def _moving(self) -> list[tuple[int, int]]:
        places, ranked = self._places()
        return [places[n] for n in sorted(ranked[:4]) if not self.is_held(places[n][1])]

    def _weight_lines(self, line: Callable[[int, int], Line], options: BoardOptions) -> list[Line]:
        (places, ranked), focus = (
            self._places(),
            options.focused("weight", self.before.weights.size),
        )
        wanted = None if focus is None else places.index(divmod(focus, len(self.inputs)))
        lines = 6 if self.learner.multiclass else 4
        return options.fit(ranked, lambda n: line(*places[n]), "weight", wanted, lines)

    def _weight_vectors(self, weights: QuantityGroup, options: BoardOptions) -> list[Line]:
        def line(j: int) -> Line:
            symbol = indexed(self.symbols.weight, self.unit_label(j))
            features = [i for i in self.inputs.order if not (self.inputs.bias_symbol and i == 0)]
            facts: list[Fact] = [Vector(symbol, partial(weights, j), features)]
            if self.inputs.bias_symbol:
                facts.append(weights(j, 0))
            return Statement([*facts, self.class_name(j)] if self.learner.multiclass else facts)

        return options.fit(self.units, line, "node")

    def _input_vector(self) -> Line:
        vector = Vector(indexed(self.symbols.input), partial(self.input, 0), self.inputs.order)
        return Statement([vector], True, self.sample_focus(0))

    def _class_of(self, quantity: Quantity) -> list[str]:
        """The name of the class that a target or an output stands for, if it says more."""
        if self.learner.multiclass:
            return [self.class_name(int(quantity.value) - 1)]
        data = self.learner.data
        if self.samples is None or data.y is None or set(data.classes) <= {"-1", "0", "1"}:
            return []
        return [self.class_name(data.y[self.samples[0]])]

    def _boundary(self, weights: QuantityGroup, heading: str, options: BoardOptions) -> list[Line]:
        """0.375 − 0.1 x₁ + 0.75 x₂ = 0"""
        if self.learner.multiclass:
            return []
        inputs, values = self.inputs, weights.values[0] * self.inputs.signs
        if not values[inputs.has_bias :].any():
            return [Note(_("There is no boundary while the features' weights are all 0."))]
        parts = [
            "+ …"
            if i is None
            else f"{'−' if values[i] < 0 else '+'} {number(abs(values[i]), options.digits)}"
            + ("" if inputs.is_bias(i) else f"\N{THIN SPACE}{inputs.input(i)}")
            for i in listed(inputs.order)
        ]
        form = " ".join([parts[0].removeprefix("+ ").replace("− ", "−"), *parts[1:]])
        return [
            Note(heading),
            Statement([Math(f"{form} {relation(*values, digits=options.digits)} 0")]),
        ]

    # Matrices

    def _pointed_input(self, options: BoardOptions) -> int | None:
        focus = options.focused("weight", self.before.weights.size)
        return None if focus is None else focus % len(self.inputs)

    def _weight_matrix(
        self, weights: QuantityGroup, options: BoardOptions, turned: bool = False
    ) -> Matrix:
        """A column for one unit, and a row for each of several."""
        letter = indexed(self.symbols.weight)
        symbol = {"change": "Δ", "push": "∑"}.get(weights.name, "") + letter
        rows = Matrix(
            symbol, weights, self.units, self.inputs.order, None, self._pointed_input(options)
        )
        if self.learner.multiclass:
            rows = replace(rows, symbol=symbol.replace(letter, letter.capitalize()))
            return rows.transposed() if turned else rows
        return replace(rows, symbol=symbol + "^{T}") if turned else rows.transposed(symbol)

    def _input_matrix(self, rows: Ints | None = None) -> Matrix:
        """A column for one sample, and a row for each of several."""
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
        return (
            self._sum_product(options) if options.matrix else Formula.of(self.sum(self.k, self.j))
        )

    def _sum_product(self, options: BoardOptions) -> Formula:
        letter, multiclass = indexed(self.symbols.sum), self.learner.multiclass
        if self.single:
            weights = self._weight_matrix(self.weight, options, turned=not multiclass)
            sums = Matrix(letter, self.sum, [0], self.units).transposed(letter)
            return Formula(sums if multiclass else self.sum(0, 0), weights @ self._input_matrix())
        k = self.pointed_sample(options) or 0
        weights = self._weight_matrix(self.weight, options, turned=multiclass)
        sums = Matrix(letter, self.sum, range(len(self.x)), self.units, k)
        return Formula(sums, replace(self._input_matrix(), active_row=k) @ weights)

    def _push_product(self, options: BoardOptions) -> Formula:
        """Xᵀy over the wrong rows, with one input against the labels."""
        rows = np.flatnonzero(self.error.values.any(axis=1))
        symbol = (
            self.symbols.target
            if self.learner.rule.by_label
            else "E"
            if self.learner.multiclass
            else "e"
        )
        errors = Matrix(indexed(symbol), self.error, rows, self.units)
        i = self._pointed_input(options)
        i = self._moving()[0][1] if i is None else i
        x = replace(self._input_matrix(rows), active_column=i)
        pushes = replace(self._weight_matrix(self.push, options), symbol="")
        if self.learner.multiclass:
            return Formula(replace(pushes, active_column=i), errors.transposed() @ x)
        errors = replace(errors, active_column=0)
        return Formula(replace(pushes, active_row=i), x.transposed() @ errors)

    def _step_product(self, options: BoardOptions) -> Formula:
        rate, change = self._full_rate, self._weight_matrix(self.change, options)
        if not self.single:
            return Formula(change, rate * self._push_product(options).right)
        x = self._input_matrix()
        if self.learner.multiclass:
            return Formula(
                change,
                rate * (Matrix("e", self.error, [0], self.units).transposed("e") @ x.transposed()),
            )
        return Formula(change, rate * self._factor(0, 0) * x)

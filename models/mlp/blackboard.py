"""What the blackboard says of backpropagation's working, phase by phase."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ..language import _
from ..numeric import Floats
from ..run.timeline import AnyFrame
from ..working.board import (
    Board,
    BoardOptions,
    Fact,
    Fold,
    Line,
    Math,
    Matrices,
    Note,
    Statement,
    Vector,
    Worked,
    equation,
)
from ..working.digits import stated
from ..working.focus import Focus
from ..working.markup import indexed
from ..working.printing import Formula
from ..working.terms import EACH_TIMES, Matrix, QuantityGroup
from .terms import MlpTerms
from .units import Unit

MOST_UNITS = 5  # that are shown before the rest is folded
MOST_FINAL_LINES = 7  # of samples and units, for the last board to list the weights too
MOST_LONG_LINES = 3  # momentum and the penalty make each update take two rows


class MlpBlackboard(MlpTerms):
    def board(self, phase: str, options: BoardOptions) -> Board:
        boards = {
            "start": self._start,
            "forward": self._forward,
            "error": self._error,
            "backward": self._backward,
            "update": self._update,
            "tried": self._forward,
        }
        return boards[phase](options, self.pointed_sample(options) or 0)

    def _pointed_unit(self, options: BoardOptions) -> Unit | None:
        node = options.focused("node", len(self.units))
        return None if node is None else self.units[node]

    def _unit_lines(
        self, options: BoardOptions, line: Callable[[Unit], Line], backwards: bool = False
    ) -> list[Line]:
        """Return a line for each unit, or for some from each layer if there is too little room."""
        units = sorted(self.units, key=lambda unit: -unit.layer) if backwards else self.units
        ranked = np.argsort([unit.row for unit in units], kind="stable")
        pointed = self._pointed_unit(options)
        wanted = units.index(pointed) if pointed else None
        return options.fit(ranked, lambda place: line(units[place]), "node", wanted, MOST_UNITS)

    def _sample_line(self, k: int, *vectors: Vector) -> Line:
        return Statement([f"{self.sample_name(k)}:", *vectors], focus=self.sample_focus(k))

    def _scaling_lines(self, options: BoardOptions, k: int, group: str, remark: str) -> list[Line]:
        """Convert one output's number from or to the data's units, if the targets are scaled."""
        if not self.learner.settings.scales_targets:
            return []
        pointed = self._pointed_unit(options)
        j = pointed.row if pointed and pointed.layer == self.last else 0
        return [Statement([f"{remark}:", Worked(self.quantity((group, (k, j))))])]

    def _forward_formulas(self) -> list[Formula]:
        outputs = [self.output(self.k, n, self.formula_index(n)) for n in sorted({0, self.last})]
        return [Formula.of(each) for each in (self.sum(self.k, 0, self.formula_index(0)), *outputs)]

    def _weight_lines(self, group: QuantityGroup, options: BoardOptions) -> list[Line]:
        def line(unit: Unit) -> Line:
            symbol = f"{indexed(self.symbols.weight)}({unit.symbol})"
            weights, order = partial(group, unit.layer, unit.row), unit.inputs.order
            if unit.inputs.bias_symbol:
                vector = Vector(symbol, weights, [i for i in order if i])
                return Statement([vector, weights(0)], focus=Focus("node", unit.number))
            return Statement([Vector(symbol, weights, order)], focus=Focus("node", unit.number))

        if options.matrix:
            return [Matrices([self._layer(group, n, options)]) for n in range(self.last + 1)]
        return self._unit_lines(options, line)

    def _start(self, options: BoardOptions, k: int) -> Board:
        lines = [*self.derived_lines(), *self._weight_lines(self.weight, options)]
        caption = _("Each unit is like a perceptron whose inputs are the layer before.")
        if not self.last:
            caption = _("There is no hidden layer. Each output unit is like a perceptron.")
        return Board(caption, self._forward_formulas(), lines)

    def _forward(self, options: BoardOptions, k: int) -> Board:
        def line(unit: Unit) -> Line:
            a, o = (each(k, unit.layer, unit.row) for each in (self.sum, self.output))
            return equation(a, Worked(o), marked=unit.layer == self.last)

        formulas = self._forward_formulas()
        x = Vector(
            indexed(self.symbols.input), partial(self.input, k), range(self.inputs[0].features)
        )
        lines = [*self.derived_lines(k), self._sample_line(k, x), *self._unit_lines(options, line)]
        if options.matrix:
            formulas = [self._layer_product(k, n, options) for n in range(self.last + 1)]
            lines = self.derived_lines(k) + [
                Matrices([shown])
                for n, product in enumerate(formulas)
                for shown in (product, self._column(self.output, k, n, options).transposed())
            ]
        place = 1 if self.samples is None else len(lines)  # a tried input's answer stays in view
        lines[place:place] = self._scaling_lines(options, k, "prediction", _("In the data's units"))
        if self.samples is None:
            caption = _("The tried input passes through the layers. Nothing is learned.")
        elif self.single:
            caption = _(
                "Each unit adds up its weighted inputs, and passes the sum through its function."
            )
        else:
            caption = _("Every sample passes through the layers.")
            caption = options.hinted(caption, _("Point at a sample to see its numbers."))
        first = (k, self.last, 0)
        return Board(caption, formulas, lines, [self.sum(*first)], [self.output(*first)])

    def _error(self, options: BoardOptions, k: int) -> Board:
        outputs = range(self.sizes[-1])
        t = Vector(indexed(self.symbols.target), partial(self.target, k), outputs)
        o = Vector(indexed(self.symbols.output), partial(self.output, k, self.last), outputs)
        lines = [self._sample_line(k, t, o)]
        lines += self._scaling_lines(options, k, "scaled target", _("The target is scaled"))
        formulas = [Formula.of(self.cost())]
        if not self.single:
            lines.append(equation(self.own_cost(k)))
            formulas.insert(0, Formula.of(self.own_cost("k")))
        caption = _("The error measures how far the outputs are from their targets.")
        if self.learner.rule.l2:
            caption += " " + _("It leaves out the L2 penalty.")
        return Board(caption, formulas, [*lines, equation(self.cost(), marked=True)], [self.cost()])

    def _backward(self, options: BoardOptions, k: int) -> Board:
        def line(unit: Unit) -> Line:
            return equation(self.delta(k, unit.layer, unit.row), marked=unit.layer == self.last)

        lines = self._unit_lines(options, line, backwards=True)
        layers = list(range(self.last, -1, -1))[:2]  # the output layer, and any before it
        formulas = [Formula.of(self.delta(self.k, n, self.formula_index(n))) for n in layers]
        if options.matrix:
            lines = [Matrices([self._column(self.delta, k, self.last, options)])]
            products = [self._delta_product(k, n, options) for n in reversed(range(self.last))]
            lines += [Matrices([product]) for product in products]
            formulas[1:] = products[:1]
        caption = _("δ is a unit's share of the error. It is passed backwards through the weights.")
        if not self.last:
            caption = _("δ is a unit's share of the error. There is no layer to pass it back to.")
        if self.learner.absorbs_two:
            caption += " " + _(
                "The 2 from the square is left out of δ: it is folded into the rate."
            )
        asked = [self.delta(k, n, 0) for n in layers]
        return Board(caption, formulas, lines, asked[:1], asked[1:])

    def _update(self, options: BoardOptions, k: int) -> Board:
        unit = self._pointed_unit(options)
        places = [p for p in self.places([unit] if unit else self.units) if not self.is_held(p[2])]
        ranked = np.argsort(-np.abs(self.change(*np.array(places).T).value), kind="stable")
        rule = self.learner.rule
        most = MOST_LONG_LINES if rule.momentum or rule.l2 else MOST_UNITS
        lines = options.fit(
            ranked, lambda n: equation(self.new_weight(*places[n])), "weight", None, most
        )
        if options.matrix:
            layers = range(self.last + 1)
            lines = [self._moved_layer(n, options) for n in layers]
            if rule.momentum:
                lines += [Matrices([self._layer(self.previous_change, n, options)]) for n in layers]
        sentences = [_("Each weight moves by the rate times δ times its input.")]
        if rule.l2:
            sentences.append(_("The penalty λ pulls it towards 0."))
        if rule.momentum:
            sentences.append(_("Momentum adds μ times its previous change Δ′."))
        caption = options.hinted(" ".join(sentences), _("Point at a unit to see its own."))
        return Board(caption, self.update_formulas(0), lines, [self.new_weight(*places[ranked[0]])])

    def closing(self, frame: AnyFrame) -> list[Line]:
        return [Statement([_("Over all samples:"), Math(stated("E", frame.metrics.cost))])]

    def learned(self, frame: AnyFrame, options: BoardOptions) -> list[Line]:
        """List the outputs against the targets, the worst first if not all have room."""
        learner, wrong = self.learner, frame.metrics.wrong
        outputs = frame.metrics.outputs[-1]
        sides = [
            (self.output, self.symbols.output, outputs),
            (self.target, self.symbols.target, learner.targets),
        ]

        def fact(k: int, group: QuantityGroup, letter: str, values: Floats) -> Fact:
            group = QuantityGroup(
                f"final {group.name} {k}", lambda j: indexed(letter), learner.data.sample_name(k),
                values[k], spelled=self.output.spelled,
            )  # fmt: skip
            count = values.shape[1]
            return group(0) if count == 1 else Vector(indexed(letter), group, range(count))

        def line(k: int) -> Line:
            facts = [fact(k, *side) for side in sides]
            facts += [] if wrong is None else [_("wrong") if wrong[k] else _("right")]
            missed = wrong is not None and bool(wrong[k])
            return Statement(
                [f"{learner.data.sample_name(k)}:", *facts], missed, Focus("sample", k)
            )

        ranked = np.argsort(-np.abs(outputs - learner.targets).max(axis=1), kind="stable")
        heading = _("The outputs against the targets")
        if learner.settings.scales_targets:
            heading = _("The outputs against the scaled targets")
        pointed = options.focused("sample", len(ranked))
        lines = [Note(heading), *options.fit(ranked, line, "sample", pointed)]
        if isinstance(lines[-1], Fold) and not options.unfolded:
            lines[0] = Note(f"{heading}: {_('those that are furthest off')}")
        lines += self.closing(frame)
        has_room = len(ranked) + len(self.units) <= MOST_FINAL_LINES or learner.clock.epochs == 1
        if has_room and learner.clock.last_step > 1 and not learner.by_hand:
            weights = self._weight_lines(self.final(self.new_weight), options)
            lines += [self.weights_heading(), *weights]
        return lines

    # Matrices

    def _active(self, n: int, options: BoardOptions) -> int | None:
        unit = self._pointed_unit(options)
        return (unit.row if unit.layer == n else None) if unit else 0

    def _layer(self, weights: QuantityGroup, n: int, options: BoardOptions) -> Matrix:
        prefix = {"change": "Δ", "previous change": "Δ′"}.get(weights.name, "")
        symbol = prefix + indexed(self.symbols.weight.capitalize(), n + 1)
        rows, active = range(self.sizes[n]), self._active(n, options)
        return Matrix(symbol, partial(weights, n), rows, self.inputs[n].order, active)

    def _column(self, group: QuantityGroup, k: int, n: int, options: BoardOptions) -> Matrix:
        letters = {"sum": self.symbols.sum, "delta": "δ", "slope": "f′"}
        own = self.symbols.output if n == self.last else "h"
        number = "" if group is self.output and self.last <= 1 else n + 1
        symbol = indexed(letters.get(group.name, own), number)
        rows, active = range(self.sizes[n]), self._active(n, options)
        return Matrix(symbol, lambda j, _column: group(k, n, j), rows, [0], active)

    def _layer_product(self, k: int, n: int, options: BoardOptions) -> Formula:
        x, order = indexed(self.symbols.input), self.inputs[n].order
        symbol = self._column(self.output, k, n - 1, options).symbol if n else x
        inputs = Matrix(
            symbol, lambda i, _column: self.layer_input(k, n, i), order, active_column=0
        )
        product = self._layer(self.weight, n, options) @ inputs
        return Formula(self._column(self.sum, k, n, options), product)

    def _delta_product(self, k: int, n: int, options: BoardOptions) -> Formula:
        layer = self._layer(self.weight, n + 1, options)
        layer = replace(layer, columns=range(self.bias, self.bias + self.sizes[n]), active_row=None)
        later = replace(self._column(self.delta, k, n + 1, options), active_row=None)
        passed = EACH_TIMES(layer.transposed() @ later, self._column(self.slope, k, n, options))
        return Formula(self._column(self.delta, k, n, options), passed)

    def _moved_layer(self, n: int, options: BoardOptions) -> Line:
        old, change, new = (
            self._layer(each, n, options) for each in (self.weight, self.change, self.new_weight)
        )
        return Matrices([Formula(new, old + change, "←")] if len(self.inputs[n]) <= 3 else [new])

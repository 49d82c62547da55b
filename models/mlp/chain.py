"""The chain rule for one weight: the slopes along each of its paths to E, multiplied and added."""

from dataclasses import replace
from functools import reduce
from itertools import chain

import numpy as np

from ..language import _
from ..numeric import Floats
from ..run.timeline import AnyFrame
from ..working import terms
from ..working.board import Board, BoardOptions, Line, Note, Statement, Worked, equation
from ..working.focus import Focus
from ..working.printing import Formula, in_symbols
from ..working.terms import TIMES, Index, Inline, Quantity, QuantityGroup, Sum, Term
from . import rule
from .blackboard import MlpBlackboard
from .learner import Mlp, MlpFrame
from .units import Unit

MOST_ROWS = 500  # In a larger batch, only the step itself goes over all the samples.
MOST_PATHS = 2  # that are shown before the rest is folded


def has_chain(frame: AnyFrame, focus: Focus | None) -> bool:
    """Return whether the focus is a weight whose δ comes from the chain rule."""
    learner = frame.learner
    if not (focus and focus.kind == "weight" and isinstance(learner, Mlp) and len(learner.x)):
        return False
    if learner.by_hand or focus.index >= len(frame.state.weights):
        return False
    # Softmax's δ is a slope only where the targets add up to 1.
    return learner.rule.output != "softmax" or np.allclose(learner.targets[:MOST_ROWS].sum(1), 1)


def found(symbol: str, meaning: str, term: Term, value: float | None = None) -> Quantity:
    """Return a lone quantity that a term gives. A `value` is the rule's own result for it."""
    value = terms.evaluate(term) if value is None else value
    return QuantityGroup(symbol, lambda: symbol, meaning, value, lambda: term)()


def given(symbol: str, meaning: str = "", value: float = 0) -> Quantity:
    return QuantityGroup(symbol, lambda: symbol, meaning, value)()


class Chain(MlpBlackboard):
    """These are the terms of one sample in the frame's step, or between steps in the next one.

    A path is a list of units, from the one that has the weight to an output unit.
    """

    def __init__(self, frame: MlpFrame, weight: int, pointed: int | None) -> None:
        learner, taken = frame.learner, None if frame.ends_epoch else frame.taken
        state, rows = frame.before, frame.samples
        self.is_step = taken is not None
        if taken is None:
            state, rows = frame.state, learner.samples(frame.state, frame.state.step + 1)
            if learner.settings.online or len(rows) > MOST_ROWS:
                rows = rows[:1] if pointed is None else np.array([pointed])
            layers = learner.layers(state.weights)
            x, t = learner.extended(learner.x[rows]), learner.targets[rows]
            with np.errstate(all="ignore"):
                taken = rule.step(layers, layers, x, t, 0, learner.rule)
        k = (pointed or 0) if len(rows) > 1 else 0
        # `whole` is the step over all its `rows`, and `own` picks the one sample from it.
        self.whole, self.rows, self.own, self.place = taken, rows, slice(k, k + 1), weight
        sums, outputs, deltas = ([layer[self.own] for layer in each] for each in taken[:3])
        one = taken._replace(sums=sums, outputs=outputs, deltas=deltas)
        super().__init__(learner, state, one, learner.x[rows[self.own]], rows[self.own])

    def describe(self) -> None:
        self.single = True
        super().describe()
        unit, i = self.learner.owner(self.place)
        self.owner, n, j = unit, unit.layer, unit.row
        self.index = n, j, i
        self.source = i - self.bias  # the row in the layer before; −1 for a bias
        self.letter = unit.weight_symbol(i).partition("(")[0]
        self.is_batch = len(self.rows) > 1
        self.error = self._error_of(self.own.start)
        # Each later layer multiplies the number of paths by the number of its units.
        products = self.first_slope().value * self.slope(0, n, np.array([j])).value
        reached = np.array([j])
        for m, w in enumerate(self.learner.layers(self.before.weights)[n + 1 :], n + 1):
            links, reached = w[:, self.bias + reached].T, np.arange(len(w))
            products = products[..., None] * links * self.slope(0, m, reached).value
        misses = [self.last_slope(row).value for row in reached]
        self.products: Floats = (products * misses).ravel() + 0.0
        self.ranked = np.argsort(-np.abs(self.products), kind="stable")

    def _error_of(self, k: Index) -> str:
        if not self.is_batch:
            return "E"
        return f"E[{k if isinstance(k, str) else self.learner.data.sample_number(int(k))}]"

    def path(self, number: int) -> list[Unit]:
        n, sizes = self.owner.layer, self.sizes[self.owner.layer + 1 :]
        rows = np.unravel_index(number, [1, *sizes])[1:]
        return [self.owner, *(self.unit(m, int(j)) for m, j in enumerate(rows, n + 1))]

    # The local slopes

    def _slope(self, top: str, bottom: str, term: Term, focus: Focus | None = None) -> Quantity:
        meaning = _("a slope along the path")
        group = found(f"∂{top}/∂{bottom}", meaning, term).group
        return replace(group, focus=lambda: focus)()

    def _sum_of(self, unit: Unit) -> str:
        return self.sum(0, unit.layer, unit.row).symbol

    def first_slope(self) -> Quantity:
        carried = self.layer_input(0, self.owner.layer, self.index[2])
        return self._slope(self._sum_of(self.owner), self.letter, carried)

    def link_slope(self, start: Unit, end: Unit) -> Quantity:
        weight = self.weight(end.layer, end.row, self.bias + start.row)
        return self._slope(self._sum_of(end), start.symbol, weight, weight.focus)

    def unit_slopes(self, unit: Unit) -> list[Quantity]:
        """Return how fast the unit's output changes with its sum, as a list of one factor.

        For softmax the list is empty, because its slope is taken together with the error's.
        """
        slope = self.slope(0, unit.layer, unit.row)
        own = self._slope(unit.symbol, self._sum_of(unit), Inline(slope), slope.focus)
        return [] if self.function(unit.layer) == "softmax" else [own]

    def last_slope(self, j: int) -> Quantity:
        unit, miss = self.unit(self.last, j), self.output(0, self.last, j) - self.target(0, j)
        bottom = unit.symbol if self.unit_slopes(unit) else self._sum_of(unit)
        return self._slope(self.error, bottom, miss if self.learner.rule.halved else 2 * miss)

    def link_slopes(self, path: list[Unit]) -> list[Quantity]:
        between = map(self.link_slope, path, path[1:])
        return [self.first_slope(), *between, self.last_slope(path[-1].row)]

    def slopes(self, number: int) -> list[Quantity]:
        path = self.path(number)
        first, *links = self.link_slopes(path)
        later = ([*self.unit_slopes(unit), link] for unit, link in zip(path, links, strict=True))
        return [first, *chain.from_iterable(later)]

    # Their products

    def product(self, number: Index) -> Quantity:
        def term(number: int) -> Term:
            return reduce(TIMES, list[Term](self.slopes(number)))

        meaning = _("the product along a path")
        return QuantityGroup("path", "p", meaning, self.products, term)(number)

    def share(self, k: Index) -> Quantity:
        """Return the slope of one sample's E, which is δ times the weight's input."""
        n, j, i = self.index

        def value(k: Index) -> Floats:
            carried = self.whole.outputs[n][k, i - self.bias] if i >= self.bias else 1
            doubled = self.owner.inputs.signs[i] * (1 + self.learner.absorbs_two)
            return np.asarray(doubled * self.whole.deltas[n][k, j] * carried + 0.0)

        def symbol(k: Index) -> str:
            return f"∂{self._error_of(k)}/∂{self.letter}"

        group = QuantityGroup("share", symbol, _("the slope of the error"), value)
        return replace(group, focus=lambda k: Focus("sample", int(self.rows[k])))(k)

    def own_gradient(self) -> Quantity:
        count, share = len(self.products), self.share(self.own.start)
        paths = Sum("p", "", range(count), self.product) if count > 1 else Inline(self.product(0))
        return found(share.symbol, share.meaning, paths, share.value)

    def gradient(self) -> Quantity:
        """Return ∂E/∂w. A batch adds up its samples' shares."""
        if not self.is_batch:
            return self.own_gradient()
        shares = self.share(np.arange(len(self.rows))).value
        value = terms.total(shares[shares > 0].sum(), shares[~(shares > 0)].sum())
        term = Sum("k", "", range(len(self.rows)), self.share)
        return found(f"∂E/∂{self.letter}", self.share(0).meaning, term, value)

    # A nudge

    def nudged(self) -> tuple[str, Quantity]:
        """Return the name and the slope of the E that a nudge is tried on."""
        is_whole = len(self.rows) <= MOST_ROWS
        return ("E", self.gradient()) if is_whole else (self.error, self.own_gradient())

    def error_after(self, nudge: float) -> float:
        learner, weights = self.learner, self.before.weights.copy()
        weights[self.place] += nudge * self.owner.inputs.signs[self.index[2]]
        some = slice(None) if len(self.rows) <= MOST_ROWS else self.own
        x, t = self.whole.outputs[0][some], learner.targets[self.rows[some]]
        with np.errstate(all="ignore"):
            sums, outputs = rule.forward(learner.layers(weights), x, learner.rule)
            return float(rule.costs(sums[-1], outputs[-1], t, learner.rule).sum())

    # The blackboard

    def board(self, phase: str, options: BoardOptions) -> Board:
        def line(number: int) -> Line:
            name = "→".join(unit.name for unit in self.path(number))
            return Statement([f"{name}:", Worked(self.product(number))])

        lines: list[Line] = [Statement([f"{self.sample_name(0)}:", *self._givens()])]
        caption = _("Multiply the slopes along the path from the weight to E.")
        if len(self.products) > 1:
            caption = _("Multiply the slopes along each path to E, and add up the paths.")
            lines += options.fit(self.ranked, line, "path", lines=MOST_PATHS)
        lines.append(equation(self.own_gradient(), marked=not self.is_batch))
        if not options.nudge:
            lines.append(Statement([_("In short:"), Worked(self._in_short())]))
        if self.is_batch:
            lines.append(Statement([_("Over all samples:"), Worked(self.gradient())], marked=True))
        lines += self._step_lines() + (self._nudge_lines(options.nudge) if options.nudge else [])
        return Board(caption, [self._formula()], lines)

    def _givens(self) -> list[Quantity]:
        """Return the weight, and the numbers that the strongest path's slopes come from."""
        path = self.path(int(self.ranked[0]))
        source = [self.layer_input(0, self.owner.layer, self.index[2])] if self.source >= 0 else []
        outputs = (self.output(0, unit.layer, unit.row) for unit in path)
        return [self.weight(*self.index), *source, *outputs, self.target(0, path[-1].row)]

    def _formula(self) -> Formula:
        """Write the strongest path in symbols."""

        def fraction(slope: Quantity) -> Term:
            top, bottom = slope.symbol.split("/")
            return given(top) / given(bottom)

        first, is_alone = int(self.ranked[0]), len(self.products) == 1
        left = fraction(self.own_gradient()) if is_alone else self.product(first)
        return Formula(left, reduce(TIMES, map(fraction, self.slopes(first))))

    def _in_short(self) -> Quantity:
        """Backpropagation finds the same slope from δ, which stands for all factors but one."""
        term, share = self._push(0, *self.index), self.share(self.own.start)
        term = 2 * term if self.learner.absorbs_two else term
        term = term if self.sign > 0 else -term
        return found(in_symbols(term), share.meaning, term, share.value)

    def _step_lines(self) -> list[Line]:
        if self.is_held(self.index[2]):
            return [Note(_("The biases are not trained here, so no step uses this slope."))]
        if not self.is_step:
            return []
        slope: Term = terms.HALF(self.gradient()) if self.learner.absorbs_two else self.gradient()
        if self.learner.rule.l2 and not self._is_bias_place(self.index[2]):
            slope += self.l2() * self.weight(*self.index)
        term, change = -(self.rate() * slope), self.change(*self.index)
        if self.learner.rule.momentum:
            term = self.momentum() * self.previous_change(*self.index) + term
        symbol = f"Δ{self.letter} = {in_symbols(term)}"
        return [equation(found(symbol, change.meaning, term, change.value))]

    def _nudge_lines(self, nudge: float) -> list[Line]:
        (name, slope), by = self.nudged(), given("ε", _("the nudge"), nudge)
        before = given(name, _("the cost"), self.error_after(0))
        after = given(f"{name}′", _("the cost after the nudge"), self.error_after(nudge))
        real = found(f"Δ{name}", _("the change of the cost"), after - before)
        guess = found(f"ε {slope.symbol}", _("the change that the slope predicts"), by * slope)
        nudged = Statement([_("Nudged:"), by, Worked(real)])
        return [nudged, Statement([_("Predicted:"), Worked(guess)])]

"""Lines for the blackboard that say why an update helps, and which samples made the weights."""

from functools import reduce

import numpy as np

from models.language import _
from models.numeric import Floats
from models.perceptron.record import LAYER, RecordedState, RecordingPerceptron
from models.perceptron.terms import PerceptronTerms
from models.perceptron.ties import summed
from models.working.board import BoardOptions, Line, Math, Matrices, Note, Statement, equation
from models.working.focus import Focus
from models.working.markup import indexed, to_heading
from models.working.printing import Formula, in_symbols
from models.working.terms import PLUS, SQUARED, Index, Inline, Matrix, QuantityGroup, Sum, Term

MOST_SUMMED, MOST_UNFOLDED = 4, 20  # columns in the sum over the samples


def growth_lines(terms: PerceptronTerms) -> list[Line]:
    """Show that an online update has moved its own sample's sum by ρe|x|²."""
    rule, inputs, x = terms.learner.rule, terms.inputs, terms.rows
    holds_bias = terms.learner.settings.holds_bias
    counted = range(int(holds_bias or bool(inputs.bias_symbol)), len(inputs))
    square = QuantityGroup(
        "squared length", f"|{indexed(terms.symbols.input)}|²", _("the input's squared length"),
        np.square(x[0, counted]).sum(),
        lambda: Sum("i", "_{i}", counted, lambda i: SQUARED(terms.input(0, i))),
    )()  # fmt: skip
    # With labels of ±1, y a says how far the sample is on its own side.
    is_signed = rule.adds_target and rule.low < 0
    sign = terms.target(0).value if is_signed else 1

    def symbol(j: Index) -> str:
        return in_symbols(terms.target(0) * terms.sum(0, j) if is_signed else terms.sum(0, j))

    def growth(j: Index, length: Term) -> Term:
        rate = terms.full_rate() if is_signed else terms.full_rate() * terms.error(0, j)
        # A notation that has a letter for the bias does not count its input as a part of x.
        return rate * (length + 1 if inputs.bias_symbol and not holds_bias else length)

    before, after = (
        sign * a.ravel() + 0.0 for a in (terms.taken.a, rule.respond(terms.taken.w, x)[0])
    )
    old = QuantityGroup("old sum", symbol, _("its value before the update"), before)
    new = QuantityGroup(
        "new sum", symbol, _("its value after the update"), after,
        lambda j: old(j) + growth(j, Inline(square)), replaces=old,
    )  # fmt: skip
    text = (
        _("For {sample}, {sum} grew by {size}.")
        if is_signed
        else _("For {sample}, {sum} changed by {size}.")
    )
    name, size = map(to_heading, (symbol(terms.j), in_symbols(growth(terms.j, square))))
    text = text.format(sample=terms.sample_name(0), sum=name, size=size)
    if holds_bias and not inputs.bias_symbol:
        text += " " + _("The fixed bias's input does not count.")
    moved = np.flatnonzero(terms.error.values[0]).tolist()
    return [Note(text), *(equation(new(j), *terms.unit_names(j)) for j in moved)]


def sum_lines(terms: PerceptronTerms, options: BoardOptions, is_updated: bool) -> list[Line]:
    """Write the weights as the initial ones plus a multiple of each sample, if that is wanted."""
    learner, inputs, state, taken = terms.learner, terms.inputs, terms.before, terms.taken
    if not (isinstance(learner, RecordingPerceptron) and options.layers.get(LAYER)):
        return []
    assert isinstance(state, RecordedState)
    record, weights = state.record, terms.weight
    if is_updated:
        record = record.after(learner.next_update(state, taken.e, taken.w.values))
        weights = terms.final(terms.new_weight)
    most = MOST_UNFOLDED if options.unfolded else MOST_SUMMED
    shown = record.busiest(most + 1).tolist()
    if not shown:
        return []
    shown = shown if len(shown) <= most else shown[: most - 1]
    if (
        (k := options.focused("sample", len(learner.x))) is not None
        and record.counts[k]
        and k not in shown
    ):
        shown[-1] = k
    is_constant, rate = learner.schedules["rate"].is_constant, terms.rate()
    shares = record.shares / rate.value if is_constant else record.shares.copy()
    factors, shares[shown] = shares[shown], 0
    rows = [i for i in inputs.order if not terms.is_held(i)]

    def column(symbol: str, meaning: str, values: Floats, focus: Focus | None = None) -> Matrix:
        cells = QuantityGroup(
            f"{symbol} {meaning}",
            lambda i: symbol,
            meaning,
            values * inputs.signs + 0.0,
            focus=lambda i: focus,
        )
        return Matrix(symbol, lambda i, _j: cells(i), rows)

    symbols, names = terms.symbols, [learner.data.sample_name(k) for k in shown]
    w, x = indexed(symbols.weight), indexed(symbols.input, "k")

    def line(j: int) -> Line:
        parts: list[Term] = [
            float(factor) * column(x, name, learner.inputs[k], Focus("sample", k))
            for k, name, factor in zip(shown, names, factors[:, j], strict=True)
        ]
        if shares[:, j].any():
            parts.append(column("∑", _("the other samples"), summed(shares[:, j], learner.inputs)))
        total = rate * reduce(PLUS, parts) if is_constant else reduce(PLUS, parts)
        if (start := np.atleast_2d(record.start)[j])[rows].any():
            total = column(f"{w}(0)", _("Initial weights"), start) + total
        symbol = indexed(symbols.weight, terms.unit_label(j))
        return Matrices([Formula(Matrix(symbol, lambda i, _j: weights(j, i), rows), total)])

    if is_constant and learner.rule.adds_target:
        factor, text = (
            f"n_{{k}} {indexed(symbols.target, 'k')}",
            _("n counts a sample's updates: {counts}."),
        )
    else:
        factor, text = "c_{k}", _("c adds up {part} over a sample's updates: {counts}.")
    counts = [f"{name} ×{record.counts[k]:,}" for k, name in zip(shown, names, strict=True)]
    counts += [_("the other samples")] if shares.any() else []
    part = "e" if is_constant else f"{to_heading(rate.symbol)} e"
    front = f"{w}(0) + " * bool(record.start.any()) + f"{rate.symbol} " * is_constant
    return [
        Statement([Math(f"{w} = {front}∑_{{k}} {factor} {x}")], marked=True),
        Note(text.format(part=part, counts=", ".join(counts))),
        *options.fit(terms.units, line, "node", lines=1),
    ]

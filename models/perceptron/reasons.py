"""Lines for the blackboard that say why an update helps, and which samples made the weights."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from ..language import _, ngettext
from ..working.board import (
    UNFOLDED,
    BoardOptions,
    Fact,
    Line,
    Math,
    Note,
    Statement,
    Vector,
    equation,
)
from ..working.digits import number, relation
from ..working.focus import Focus
from ..working.markup import indexed, to_heading
from ..working.printing import in_symbols
from ..working.terms import SQUARED, Index, Inline, QuantityGroup, Sum, Term
from .record import LAYER, RecordedState, RecordingPerceptron
from .terms import PerceptronTerms

MOST_SUMMED, MOST_UNFOLDED = 4, 30  # samples in the sum


@np.errstate(all="ignore")
def growth_lines(terms: PerceptronTerms) -> list[Line]:
    """Show that an online update has moved its own sample's sum by ρe|x|²."""
    rule, inputs, x = terms.learner.rule, terms.inputs, terms.rows
    holds_bias, counted = terms.learner.settings.holds_bias, _counted(terms)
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
    name, size = (
        to_heading(each.replace("_{j}", ""))
        for each in (symbol(terms.j), in_symbols(growth(terms.j, square)))
    )
    text = text.format(sample=terms.sample_name(0), sum=name, size=size) + _about_the_bias(terms)
    moved = np.flatnonzero(terms.error.values[0]).tolist()
    return [Note(text), *(equation(new(j), *terms.unit_names(j)) for j in moved)]


@np.errstate(all="ignore")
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
    ranked, active = record.busiest(UNFOLDED + 1), np.count_nonzero(record.counts)
    if not active:
        return []
    is_constant, rate = learner.schedules["rate"].is_constant, terms.rate()
    factors = record.shares[ranked] / (rate.value if is_constant else 1)
    order = [i for i in inputs.order if i in _counted(terms)]

    def symbol(k: int) -> str:
        return f"{indexed(terms.symbols.input)}^{{({learner.data.sample_number(k)})}}"

    def unit_line(j: int) -> Line:
        own = np.flatnonzero(factors[:, j])
        shown = own[: MOST_UNFOLDED if options.unfolded else MOST_SUMMED]
        is_cut = len(shown) < len(own) or len(ranked) < active
        parts = [(factors[n, j], symbol(ranked[n])) for n in shown]
        total = combination([*parts, None] if is_cut else parts, options.digits)
        w, start = indexed(terms.symbols.weight, terms.unit_label(j)), np.atleast_2d(record.start)
        total = f"{rate.symbol} ({total})" if is_constant else total
        sign = relation(*factors[shown, j], digits=options.digits)
        written = f"{w} {sign} {f'{w}(0) + ' if start[j, order].any() else ''}{total}"
        fact = Vector(written, partial(weights, j), order) if sign == "=" else Math(written)
        return Statement([fact], marked=True)

    def sample_line(n: int) -> Line:
        k, name = int(ranked[n]), learner.data.sample_name(ranked[n])
        count = ngettext("{count:,} update", "{count:,} updates", record.counts[k])
        x = QuantityGroup(f"sample {k}", inputs.input, name, learner.inputs[k] * inputs.signs)
        facts: list[Fact] = [
            f"{name}:",
            count.format(count=record.counts[k]),
            Vector(symbol(k), x, order),
        ]
        return Statement(facts, focus=Focus("sample", k))

    text = _("As a sum of samples: each factor is the label times the number of updates.")
    if not (is_constant and learner.rule.adds_target):
        text = _("As a sum of samples: each factor adds up {part} over the sample's updates.")
    text = text.format(part="e" if is_constant else f"{to_heading(rate.symbol)} e")
    pointed = np.flatnonzero(ranked == options.focused("sample", len(learner.x))).tolist()
    return [
        Note(text + _about_the_bias(terms)),
        *options.fit(terms.units, unit_line, "node", lines=2),
        *options.fit(range(active), sample_line, "sample", next(iter(pointed), None), 3),
    ]


def combination(parts: Sequence[tuple[float, str] | None], digits: int) -> str:
    """Write factors with their symbols as a sum, such as 0.375 − 0.1 x₁. None stands for more."""

    def term(factor: float, symbol: str) -> str:
        size = number(abs(factor), digits)
        return f"{'−' if factor < 0 else '+'} {size}\N{THIN SPACE}{symbol}".strip()

    first, *others = (term(*part) if part else "+ …" for part in parts or [(0, "")])
    return " ".join([first.removeprefix("+ ").replace("− ", "−"), *others])


def _counted(terms: PerceptronTerms) -> range:
    """Return the places of x. A bias that is fixed, or has its own letter, is no part of it."""
    is_apart = terms.learner.settings.holds_bias or bool(terms.inputs.bias_symbol)
    return range(int(is_apart), len(terms.inputs))


def _about_the_bias(terms: PerceptronTerms) -> str:
    is_unsaid = terms.learner.settings.holds_bias and not terms.inputs.bias_symbol
    return " " + _("The fixed bias's input does not count.") if is_unsaid else ""

"""The map's step as quantities: k is a sample, j a node and i a feature."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from models.language import _
from models.numeric import Floats, zero_if_rounding
from models.run.working import FEW_SAMPLES, Column, Working
from models.som import rule
from models.som.learner import Som
from models.som.settings import node_name
from models.working import terms
from models.working.digits import number
from models.working.focus import Focus
from models.working.markup import indexed
from models.working.terms import (
    DOT,
    SQUARED,
    Best,
    Cases,
    Index,
    Inline,
    Operator,
    Quantity,
    QuantityGroup,
    Rank,
    Sum,
    Term,
    When,
    label,
)


def _node_focus(_other: int, j: int) -> Focus:
    return Focus("node", j)


class SomTerms(Working[Som, rule.Step]):
    def rates_used(self) -> list[str]:
        settings = self.learner.settings
        used = {"rate": settings.online, "radius": settings.first_radius > 0}
        return [name for name in used if used[name]]

    def describe(self) -> None:
        learner, symbols, winners = self.learner, self.symbols, self.taken.winners
        self.nodes, self.features = map(range, self.before.weights.shape)
        self.by_distance, self.radius = learner.rule.match == "distance", self.rates["radius"]
        self.alone = learner.rule.neighbourhood != "listed" and self.radius().value < 0.01
        scores = cache(
            lambda k: (
                self.taken.scores if self.single else learner.respond(self.before, self.x[k])[0]
            )
        )
        letter, old, new = (
            "D" if self.by_distance else "S",
            self.before.weights.T,
            self.taken.weights,
        )
        score = (
            _("the squared distance of {node}")
            if self.by_distance
            else _("the dot product of {node}")
        )

        self.node = terms.counter("j", _("the number of the node"))
        self.input = QuantityGroup(
            "input",
            lambda k, i: indexed(symbols.input, self.sample_label(k), label(i)),
            self.input_meaning,
            self.x,
            focus=self.sample_focus,
            heading=lambda k, i: self.feature_name(i),
        )
        self.weight = self._weights("weight", "", old, _("the weight of {node} for {feature}"))
        self.score = QuantityGroup(
            "score",
            lambda k, j: indexed(letter, label(j)),
            lambda k, j: score.format(node=node_name(j)),
            lambda k, j: scores(int(np.max(k)))[j],
            self._score,
            focus=_node_focus,
            heading=lambda k, j: f"{letter}{j + 1}",
        )
        self.winner = QuantityGroup(
            "winner",
            lambda k: indexed("c", self.sample_label(k)),
            self.about_sample(_("the winner for {sample}")),
            winners + 1,
            lambda k: Best(not self.by_distance, "j", len(self.nodes), lambda j: self.score(k, j)),
            focus=lambda k: Focus("node", int(winners[k])),
            spelled=number,
            heading=lambda k: (
                _("winner") if self.single else f"{_('winner')} #{self.sample_label(k)}"
            ),
        )
        self.apart = QuantityGroup(
            "apart",
            lambda k, j: "d²" if learner.rule.neighbourhood == "gaussian" else "d",
            _("from the winner, on the lattice"),
            lambda k, j: self._apart(winners[k] + 1, j + 1),
            lambda k, j: Operator("d(#, #)", Rank.ATOM, (Rank.SUM,) * 2, self._apart)(
                self.winner(k), self.node(j)
            ),
            focus=_node_focus,
        )
        self.pull = QuantityGroup(
            "pull",
            self._pull_symbol,
            lambda k, j: _("the pull on {node}").format(node=node_name(j)),
            lambda k, j: rule.neighbourhood(
                *rule.offsets(winners[k], j, learner.rule), self.radius().value, learner.rule
            ),
            self._pull,
            focus=_node_focus,
            heading=lambda k, j: f"h{j + 1}",
        )
        self.pulls = QuantityGroup(
            "pulls",
            lambda j: "∑h",
            lambda j: _("all pulls on {node}").format(node=node_name(j)),
            lambda j: self.pull(np.arange(len(self.x)), j).value.sum(),
            lambda j: self._over_samples(lambda k: self.pull(k, j)),
        )
        self.change = self._weights(
            "change",
            "Δ",
            self._changes(old, new),
            _("the change in {node} for {feature}"),
            self._change,
        )
        self.new_weight = self._weights(
            "new weight",
            "",
            new,
            _("the new weight of {node} for {feature}"),
            self._new_weight,
            self.weight,
        )
        c = int(winners[0])
        self.best_score = QuantityGroup(
            "best score",
            indexed(letter, "c"),
            _("the winner's"),
            lambda: self.score(0, c).value,
            lambda: self.score(0, c),
        )
        self.best_change = self._of_winner(self.change, "Δ")
        self.best_weight = self._of_winner(self.new_weight, "", self._of_winner(self.weight, ""))

    def _changes(self, old: Floats, new: Floats) -> Floats:
        if not self.single:
            return zero_if_rounding(new - old, np.abs(old))
        changes: Floats = (
            self.rate().value
            * self.taken.h
            * zero_if_rounding(self.x[0, :, None] - old, np.abs(old))
            + 0.0
        )
        return changes

    # The terms

    def _score(self, k: Index, j: Index) -> Term:
        def part(i: Index) -> Term:
            w, x = self.weight(i, j), self.input(k, i)
            return SQUARED(w - x) if self.by_distance else DOT(w, x)

        return Sum("i", f"_{{i=1}}^{{{len(self.features)}}}", self.features, part)

    def _apart(self, winner: Index, node: Index) -> Floats:
        """Of nodes that are numbered from 1: d, or d² where the pull is worked out from that."""
        how = self.learner.rule
        across, down = rule.offsets(np.asarray(winner, int) - 1, np.asarray(node, int) - 1, how)
        if how.neighbourhood == "square":
            return np.maximum(across, down)
        squared = rule.squared_distance(across, down, how.hexagonal)
        return squared if how.neighbourhood == "gaussian" else np.sqrt(squared)

    def _pull(self, k: Index, j: Index) -> Term:
        how, d, sigma = self.learner.rule, self.apart(k, j), self.radius()
        if self.alone:
            node, winner = self.node(j), self.winner(k)
            return Cases([(terms.EQUAL(node, winner), 1), (terms.UNEQUAL(node, winner), 0)])
        if how.neighbourhood == "gaussian":
            return terms.EXP(-d / (2 * SQUARED(sigma)))
        if how.neighbourhood != "listed":
            return Cases([(terms.AT_MOST(d, sigma), 1), (terms.ABOVE(d, sigma), 0)])
        further = [(terms.AT_MOST(d, n), h) for n, h in enumerate(how.pulls) if n]
        return Cases(
            [(terms.EQUAL(d, 0), how.pulls[0]), *further, (terms.ABOVE(d, len(further)), 0)]
        )

    def _over_samples(self, body: Callable[[Index], Term]) -> Term:
        return Sum("k", "_{k}", range(len(self.x)), body)

    def _mean(self, i: Index, j: Index) -> Term:
        pulled = Sum(
            "k",
            "_{k}",
            range(len(self.x)),
            lambda k: DOT(self.pull(k, j), self.input(k, i)),
            lambda k: self.pull(k, j),
        )
        return pulled / Inline(self.pulls(j))

    def _change(self, i: Index, j: Index) -> Term:
        if not self.single:
            return When(terms.ABOVE(self.pulls(j), 0), self._mean(i, j) - self.weight(i, j))
        way = self.input(0, i) - self.weight(i, j)
        if self.alone:
            return When(terms.EQUAL(self.node(j), self.winner(0)), self.rate() * way)
        return self.rate() * self.pull(0, j) * way

    def _new_weight(self, i: Index, j: Index) -> Term:
        if self.single:
            return self.weight(i, j) + Inline(self.change(i, j))
        return When(terms.ABOVE(self.pulls(j), 0), self._mean(i, j), self.weight(i, j))

    # Their names

    def _pull_symbol(self, k: Index, j: Index) -> str:
        general = isinstance(j, str) or not self.single
        return f"h({self.winner(k).symbol if general else self.winner(k).value}, {label(j)})"

    def _weights(
        self,
        name: str,
        prefix: str,
        values: Floats,
        meaning: str,
        term: Callable[..., Term] | None = None,
        replaces: QuantityGroup | None = None,
    ) -> QuantityGroup:
        return QuantityGroup(
            name,
            prefix + self.symbols.weight,
            lambda i, j: meaning.format(node=node_name(j), feature=self.feature_name(i)),
            values,
            term,
            focus=_node_focus,
            replaces=replaces,
            heading=lambda i, j: f"{prefix} {node_name(j)}: {self.feature_name(i)}".strip(),
        )

    def _of_winner(
        self, weights: QuantityGroup, prefix: str, replaces: QuantityGroup | None = None
    ) -> QuantityGroup:
        c = int(self.taken.winners[0])
        return QuantityGroup(
            f"best {weights.name}",
            lambda i: prefix + indexed(self.symbols.weight, label(i), "c"),
            lambda i: weights(i, c).meaning,
            weights.values[:, c],
            lambda i: weights(i, c),
            replaces=replaces,
        )

    # For tables

    def new_weights(self) -> list[Quantity]:
        return [self.new_weight(i, j) for j in self.nodes for i in self.features]

    def columns(self, whole: bool) -> list[Column]:
        features, full = self.features_shown(whole), whole or self.is_small
        columns = self.rate_columns(whole)
        if self.single:
            scores = [self.score(0, j) for j in self.nodes] if full else []
            columns += Column.each([*(self.input(0, i) for i in features), *scores], "scores")
            columns += Column.each(
                [self.winner(0), *([] if full else [self.best_score()])], "winner"
            )
            if not full:
                moved = [*map(self.best_change, features), *map(self.best_weight, features)]
                return columns + Column.each(moved, "update")
            if self.learner.settings.has_neighbours:
                pulls = Column.each((self.pull(0, j) for j in self.nodes), "neighbours")
                columns += [replace(each, title=f"h(c, {j})") for j, each in enumerate(pulls, 1)]
        elif len(self.x) <= FEW_SAMPLES:
            columns += Column.each(map(self.winner, range(len(self.x))), "winner")
        places = [(i, j) for j in (self.nodes if full else self.nodes[:3]) for i in features]
        moved = [each(*place) for each in (self.change, self.new_weight) for place in places]
        return columns + Column.each(moved, "update")

    def traced(self) -> dict[str, object]:
        if not self.single:
            return {}
        scores = self.score(0, np.array(self.nodes)).value
        return {
            "distances" if self.by_distance else "products": scores,
            "winner": self.winner(0).value,
        }

"""These are the quantities of a map's step. In them k is a sample, j a node and i a feature."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from ..language import _
from ..numeric import Floats, zero_if_rounding
from ..run.working import FEW_SAMPLES, Column, Working
from ..working import terms
from ..working.digits import number
from ..working.focus import Focus
from ..working.markup import indexed
from ..working.terms import Best, Index, Quantity, QuantityGroup, Sum, Term, When, label
from .learner import Som
from .measures import lengths
from .rule import Step
from .settings import node_name


def node_focus(_other: int, j: int) -> Focus:
    return Focus("node", j)


class SomTerms(Working[Som, Step]):
    """These quantities are those of every rule. Each rule's partner adds its own."""

    def rates_used(self) -> list[str]:
        settings = self.learner.settings
        used = {"rate": settings.online, "radius": settings.first_radius > 0}
        return [name for name in used if used[name]]

    def describe(self) -> None:
        symbols, winners, c = self.symbols, self.taken.winners, int(self.taken.winners[0])
        self.nodes, self.features = map(range, self.before.weights.shape)
        self.by_distance = self.learner.rule.match == "distance"
        old, scores = self.before.weights.T, cache(self._all_scores)
        letter, score = "D", _("the squared distance of {node}")
        if self.learner.settings.takes_root:
            score = _("the distance of {node}")
        if not self.by_distance:
            letter, score = "S", _("the dot product of {node}")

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
            focus=node_focus,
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
        change = self._weights(
            "change", "Δ", self.changes(), _("the change in {node} for {feature}")
        )
        self.change = replace(change, term=self.change_term)
        new = self._weights(
            "new weight", "", self.taken.weights, _("the new weight of {node} for {feature}")
        )
        self.new_weight = replace(new, term=self.move_term, replaces=self.weight)
        if self.learner.rule.normalise:
            self._describe_normalising()
        best, name = self.score(0, c), indexed(letter, "c")
        self.best_score = QuantityGroup(
            "best score", name, _("the winner's"), lambda: best.value, lambda: best
        )
        self.best_change = self._of_winner(self.change, "Δ")
        self.best_weight = self._of_winner(self.new_weight)

    def _describe_normalising(self) -> None:
        """The move gives v, and the new weight is v over its length."""
        v, meaning = self.taken.moved, _("the weight of {node} for {feature} after the move")
        letter = "u" if self.symbols.weight == "v" else "v"
        self.moved = replace(
            self._weights("moved weight", "", v, meaning),
            symbol=letter,
            term=self.move_term,
            heading=None,
        )
        self.length = QuantityGroup(
            "length of node",
            lambda j: f"‖{indexed(letter, label(j))}‖",
            lambda j: _("the length of {node} after the move").format(node=node_name(j)),
            lengths(v.T),
            lambda j: terms.ROOT(self._over_features(lambda i: terms.SQUARED(self.moved(i, j)))),
            focus=lambda j: Focus("node", j),
        )

        def scaled(i: Index, j: Index) -> Term:
            v, length = self.moved(i, j), self.length(j)
            unit = When(terms.ABOVE(length, 0), v / length, v)
            return When(self.is_moved(j), unit, self.weight(i, j))

        self.new_weight = replace(self.new_weight, term=scaled)

    def _all_scores(self, k: int) -> Floats:
        learner = self.learner
        scores = self.taken.scores if self.single else learner.respond(self.before, self.x[k])[0]
        return learner.shown_scores(scores)

    def _over_features(self, part: Callable[[Index], Term]) -> Term:
        return Sum("i", f"_{{i=1}}^{{{len(self.features)}}}", self.features, part)

    def _score(self, k: Index, j: Index) -> Term:
        def part(i: Index) -> Term:
            w, x = self.weight(i, j), self.input(k, i)
            return terms.SQUARED(w - x) if self.by_distance else terms.DOT(w, x)

        total = self._over_features(part)
        return terms.ROOT(total) if self.learner.settings.takes_root else total

    def is_moved(self, j: Index) -> Term:
        """Return the condition under which a node moves."""
        raise NotImplementedError

    def changes(self) -> Floats:
        """Return every Δw, as it is where one sample pulls at the nodes by h."""
        old = self.before.weights.T
        gaps = zero_if_rounding(self.x[0, :, None] - old, np.abs(old))
        changes: Floats = self.rate().value * self.taken.h * gaps + 0.0
        return changes

    def change_term(self, i: Index, j: Index) -> Term:
        raise NotImplementedError

    def move_term(self, i: Index, j: Index) -> Term:
        return self.weight(i, j) + terms.Inline(self.change(i, j))

    def pull_columns(self) -> list[Column]:
        """Return the columns between the winner of one sample and the changes."""
        return []

    def _weights(self, name: str, prefix: str, values: Floats, meaning: str) -> QuantityGroup:
        return QuantityGroup(
            name,
            prefix + self.symbols.weight,
            lambda i, j: meaning.format(node=node_name(j), feature=self.feature_name(i)),
            values,
            focus=node_focus,
            heading=lambda i, j: f"{prefix} {node_name(j)}: {self.feature_name(i)}".strip(),
        )

    def _of_winner(self, weights: QuantityGroup, prefix: str = "") -> QuantityGroup:
        c = int(self.taken.winners[0])
        return QuantityGroup(
            f"best {weights.name}",
            lambda i: prefix + indexed(self.symbols.weight, label(i), "c"),
            lambda i: weights(i, c).meaning,
            weights.values[:, c],
            lambda i: weights(i, c),
            replaces=weights.replaces and self._of_winner(weights.replaces),
        )

    def new_weights(self) -> list[Quantity]:
        return [self.new_weight(i, j) for j in self.nodes for i in self.features]

    def columns(self, whole: bool) -> list[Column]:
        features, full = self.features_shown(whole), whole or self.is_small
        columns = self.rate_columns(whole)
        if self.single:
            scores = [self.score(0, j) for j in self.nodes] if full else []
            columns += Column.each([*(self.input(0, i) for i in features), *scores], "scores")
            columns += Column.each([self.winner(0)], "winner")
            if not full:
                moved = [*map(self.best_change, features), *map(self.best_weight, features)]
                columns += Column.each([self.best_score()], "winner")
                return columns + Column.each(moved, "update")
            columns += self.pull_columns()
        elif len(self.x) <= FEW_SAMPLES:
            columns += Column.each(map(self.winner, range(len(self.x))), "winner")
        places = [(i, j) for j in (self.nodes if full else self.nodes[:3]) for i in features]
        moved = [each(*place) for each in (self.change, self.new_weight) for place in places]
        return columns + Column.each(moved, "update")

    def traced(self) -> dict[str, object]:
        if not self.single:
            return {}
        name = "distances" if self.by_distance else "products"
        return {name: self._all_scores(0), "winner": self.winner(0).value}

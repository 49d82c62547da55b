"""What the blackboard says of the map's working, phase by phase."""

from dataclasses import replace
from functools import partial

import numpy as np

from models.language import _
from models.numeric import Ints
from models.run.timeline import AnyFrame
from models.som.settings import node_name
from models.som.terms import SomTerms
from models.working.board import (
    Board,
    BoardOptions,
    Fact,
    Line,
    Matrices,
    Note,
    Statement,
    Vector,
    equation,
)
from models.working.digits import stated
from models.working.focus import Focus
from models.working.markup import indexed
from models.working.printing import Formula
from models.working.terms import Matrix, QuantityGroup


def shown_sample(winners: Ints, sample: int | None, node: int | None) -> int:
    """Of a batch: the sample that is pointed at, else the first that such a node won."""
    return int((winners == node).argmax()) if sample is None else sample


class SomBlackboard(SomTerms):
    def board(self, phase: str, options: BoardOptions) -> Board:
        node = options.focused("node", len(self.nodes))
        k = shown_sample(self.taken.winners, self.pointed_sample(options), node)
        boards = {
            "start": self._start,
            "scores": self._scores,
            "winner": self._winner,
            "neighbours": self._neighbours,
            "update": self._update,
            "tried": self._tried,
        }
        return boards[phase](options, k, node)

    def _start(self, options: BoardOptions, k: int, node: int | None) -> Board:
        def line(j: int) -> Line:
            vector = Vector(
                indexed(self.symbols.weight, j + 1), lambda i: self.weight(i, j), self.features
            )
            return Statement([vector], focus=Focus("node", j))

        lines = (
            [Matrices([self._matrix(self.weight, node)])]
            if options.matrix
            else options.fit(self.nodes, line, "node", node)
        )
        rates = [self.rates[name]() for name in self.rates_used()]
        caption = _("Each node j has a weight for each feature, and so a place among the data.")
        return Board(caption, [], [*lines, Statement(rates)] if rates else lines)

    def _ranked(self, k: int) -> Ints:
        scores = self.score(k, np.array(self.nodes)).value
        others = np.arange(len(scores)) != self.taken.winners[k]
        return np.lexsort((scores if self.by_distance else -scores, others))

    def _score_lines(
        self, options: BoardOptions, k: int, node: int | None, winner: int | None
    ) -> list[Line]:
        x = Vector(indexed(self.symbols.input), partial(self.input, k), self.features)
        if options.matrix:
            active = node if winner is None else winner
            scores = Matrix(self.score(k, "").symbol, self.score, [k], self.nodes, None, active)
            weights, inputs = self._matrix(self.weight, active), self._input_matrix(k)
            if self.by_distance:
                return [Matrices([inputs, weights]), Matrices([scores])]
            return [Matrices([Formula(scores, inputs.transposed() @ weights)])]
        lines = options.fit(
            self._ranked(k),
            lambda j: equation(self.score(k, j), marked=j == winner),
            "node",
            node,
            3,
        )
        return [Statement([f"{self.sample_name(k)}:", x], focus=self.sample_focus(k)), *lines]

    def _scores(self, options: BoardOptions, k: int, node: int | None) -> Board:
        if not self.single:
            caption = _(
                "Every sample is compared with every node. Point at a sample to see its numbers."
            )
        elif self.by_distance:
            caption = _("Take an input, and find its squared distance to each node.")
        else:
            caption = _("Take an input, and find its dot product with each node.")
        asked = [self.score(k, j) for j in sorted(self._ranked(k)[:3].tolist())]
        return Board(
            caption,
            [Formula.of(self.score(self.k, "j"))],
            self._score_lines(options, k, node, None),
            asked,
        )

    def _winner_line(self, k: int) -> Line:
        c = int(self.taken.winners[k])
        return Statement([_("Winner: {node}").format(node=node_name(c))], True, Focus("node", c))

    def _winner(self, options: BoardOptions, k: int, node: int | None) -> Board:
        def line(k: int) -> Line:
            c = int(self.taken.winners[k])
            return Statement(
                [f"{self.sample_name(k)}:", node_name(c), self.score(k, c)],
                focus=self.sample_focus(k),
            )

        if self.single:
            lines = [
                *self._score_lines(options, k, node, int(self.taken.winners[k])),
                self._winner_line(k),
            ]
        else:
            lines = options.fit(range(len(self.x)), line, "sample", k)
        if self.by_distance:
            caption = _("The nearest node wins. On a tie, the lowest number does.")
        else:
            caption = _("The largest dot product wins. On a tie, the lowest number does.")
        return Board(caption, [Formula.of(self.winner(self.k))], lines, [self.winner(k)])

    def _tried(self, options: BoardOptions, k: int, node: int | None) -> Board:
        caption = _("The tried input goes to its winner. Nothing is learned.")
        return replace(self._winner(options, k, node), caption=caption)

    def _neighbours(self, options: BoardOptions, k: int, node: int | None) -> Board:
        """One line for each distance, unless it is unfolded."""
        c, formulas = int(self.taken.winners[k]), [Formula.of(self.pull(self.k, "j"))]
        if self.alone:
            caption = _("The radius σ is 0, so the winner has no neighbours and moves alone.")
            return Board(caption, formulas, [Statement([self.pull(k, c)], True, Focus("node", c))])
        firsts = np.unique(self.apart(k, np.array(self.nodes)).value, return_index=True)[1]
        ranked = np.append(firsts, np.setdiff1d(self.nodes, firsts))
        facts: list[Fact] = [
            self.winner(k),
            *(self.radius() for name in self.rates_used() if name == "radius"),
        ]
        lines = options.fit(
            ranked, lambda j: equation(self.pull(k, j), marked=j == c), "node", node
        )
        if self.learner.rule.neighbourhood == "square":
            caption = _("A node that is d rows or columns from the winner is pulled by h.")
        else:
            caption = _("A node at the distance d from the winner on the lattice is pulled by h.")
        asked = [self.pull(k, j) for j in firsts[1:2].tolist()]
        return Board(caption, formulas, [Statement(facts), *lines], asked)

    def _update(self, options: BoardOptions, k: int, node: int | None) -> Board:
        c = int(self.taken.winners[k])
        nodes = [c if node is None else node]
        if self.single and len(self.features) <= 2:  # there is room for a neighbour
            pulls = self.pull(0, np.array(self.nodes)).value
            pulled = [
                j for j in np.argsort(-pulls, kind="stable")[:2].tolist() if pulls[j] and j != c
            ]
            nodes = sorted({c, *(pulled[:1] if node is None else nodes)})
        if options.matrix:
            lines = self._moved_matrices(c if node is None else node)
        else:
            lines = [line for j in nodes for line in self._node_lines(options, j, c)]
        if self.learner.settings.is_k_means:
            caption = _("Each node moves to the mean of the samples that it won. This is k-means.")
        elif not self.single:
            caption = _("Each node moves to the mean of the samples, weighted by h.")
        elif self.alone:
            caption = _("The winner moves towards the input.")
        else:
            caption = _("The winner and its neighbours move towards the input. Point at any node.")
        asked = [self.new_weight(i, c) for i in self.features[:4]]
        return Board(caption, [Formula.of(self.new_weight("i", "j"))], lines, asked)

    def _node_lines(self, options: BoardOptions, j: int, winner: int) -> list[Line]:
        won = self.single and j == winner
        title = Note(f"{node_name(j)}, {_('the winner')}" if won else node_name(j))
        if not (self.pull(0, j) if self.single else self.pulls(j)).value:
            return [title, Statement([_("Nothing pulls at this node, so it stays.")])]
        ranked = np.argsort(-np.abs(self.change.values[:, j]), kind="stable")
        return [
            title,
            *options.fit(
                ranked, lambda i: equation(self.new_weight(i, j), marked=j == winner), "weight"
            ),
        ]

    def closing(self, frame: AnyFrame) -> list[Line]:
        error = stated(_("Quantization error"), frame.metrics.quantization_error)
        return [Statement([error]), Note(_("The mean distance from a sample to its winner"))]

    # Matrices

    def _matrix(self, weights: QuantityGroup, active: int | None) -> Matrix:
        """As in the lesson: a row for each feature and a column for each node."""
        return Matrix(
            indexed(self.symbols.weight).capitalize(),
            weights,
            self.features,
            self.nodes,
            None,
            active,
        )

    def _input_matrix(self, k: int) -> Matrix:
        letter = indexed(self.symbols.input)
        return Matrix(letter, self.input, [k], self.features).transposed(letter)

    def _moved_matrices(self, j: int) -> list[Line]:
        whole = Matrices([self._matrix(self.new_weight, j)])
        if not self.single:
            return [whole]
        symbol = indexed(self.symbols.weight, j + 1)
        old, new = (
            Matrix(symbol, each, self.features, [j]) for each in (self.weight, self.new_weight)
        )
        pull = self.rate() if self.pull(0, j).value == 1 else self.rate() * self.pull(0, j)
        moved = Matrices([Formula(new, old + pull * (self._input_matrix(0) - old), "←")])
        return [moved, whole] if len(self.features) <= 2 else [moved]

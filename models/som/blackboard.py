"""What the blackboard says of a map's step, phase by phase, whatever the rule."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..language import _, ngettext
from ..numeric import Floats, Ints
from ..run.timeline import AnyFrame
from ..working.board import (
    MOST_LISTED,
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
from ..working.digits import stated
from ..working.focus import Focus
from ..working.markup import indexed
from ..working.printing import Formula, has_tiny_change
from ..working.terms import Matrix, QuantityGroup, Term, evaluate
from .settings import SomSettings, node_name
from .terms import SomTerms


def shown_sample(winners: Ints, sample: int | None, node: int | None) -> int:
    """Return the sample of a batch that is pointed at, or else the first that the node won."""
    return int((winners == node).argmax()) if sample is None else sample


class SomBlackboard(SomTerms):
    def board(self, phase: str, options: BoardOptions) -> Board:
        node = options.focused("node", len(self.nodes))
        k = shown_sample(self.taken.winners, self.pointed_sample(options), node)
        board: Board = getattr(self, f"{phase}_board")(options, k, node)
        return board

    def update_board(self, options: BoardOptions, k: int, node: int | None) -> Board:
        c = int(self.taken.winners[k])
        if options.matrix:
            lines = self.moved_matrices(c if node is None else node)
        else:
            nodes = self.nodes_shown(c, node)
            lines = [line for j in nodes for line in self._node_lines(options, j, c)]
        caption, groups = (
            options.hinted(self.update_caption(), self.update_hint()),
            [self.new_weight],
        )
        formulas = [Formula.of(self.new_weight("i", "j"))]
        if self.learner.rule.normalise:
            caption += " " + _("A node that has moved is then scaled to length 1.")
            groups.insert(0, self.moved)
            formulas[:0] = map(Formula.of, [self.moved("i", "j"), self.length("j")])
        asked = ([group(i, c) for i in self.features[:4]] for group in groups)
        return Board(caption, formulas, lines, *asked)

    def start_board(self, options: BoardOptions, k: int, node: int | None) -> Board:
        def line(j: int) -> Line:
            return Statement(self._node_facts(self.weight, j), focus=Focus("node", j))

        lines = options.fit(self.nodes, line, "node", node)
        if options.matrix:
            lines = [Matrices([self.weight_matrix(self.weight, node)])]
        rates = [self.rates[name]() for name in self.rates_used()]
        caption = _("Each node j has a weight for each feature, and so a place among the data.")
        return Board(caption, [], [*lines, Statement(rates)] if rates else lines)

    def _ranked(self, k: int) -> Ints:
        """Return the nodes from the winner to the worst."""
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
            weights, inputs = self.weight_matrix(self.weight, active), self._input_matrix(k)
            if self.by_distance:
                return [Matrices([inputs, weights]), Matrices([scores])]
            return [Matrices([Formula(scores, inputs.transposed() @ weights)])]

        def line(j: int) -> Line:
            return equation(self.score(k, j), marked=j == winner)

        lines = options.fit(self._ranked(k), line, "node", node, 3)
        return [Statement([f"{self.sample_name(k)}:", x], focus=self.sample_focus(k)), *lines]

    def scores_board(self, options: BoardOptions, k: int, node: int | None) -> Board:
        if not self.single:
            caption = _("Every sample is compared with every node.")
            caption = options.hinted(caption, _("Point at a sample to see its numbers."))
        elif self.learner.settings.takes_root:
            caption = _("Take an input, and find its distance to each node.")
        elif self.by_distance:
            caption = _("Take an input, and find its squared distance to each node.")
        else:
            caption = _("Take an input, and find its dot product with each node.")
        asked = [self.score(k, j) for j in sorted(self._ranked(k)[:3].tolist())]
        lines = self._score_lines(options, k, node, None)
        return Board(caption, [Formula.of(self.score(self.k, "j"))], lines, asked)

    def winner_board(self, options: BoardOptions, k: int, node: int | None) -> Board:
        def line(k: int) -> Line:
            c = int(self.taken.winners[k])
            facts = f"{self.sample_name(k)}:", node_name(c), self.score(k, c)
            return Statement(facts, focus=self.sample_focus(k))

        if self.single:
            c = int(self.taken.winners[k])
            won = Statement([_("Winner: {node}").format(node=node_name(c))], True, Focus("node", c))
            lines = [*self._score_lines(options, k, node, c), won]
        else:
            lines = options.fit(range(len(self.x)), line, "sample", k)
        if self.by_distance:
            caption = _("The nearest node wins. On a tie, the lowest number does.")
        else:
            caption = _("The largest dot product wins. On a tie, the lowest number does.")
        return Board(caption, [Formula.of(self.winner(self.k))], lines, [self.winner(k)])

    def tried_board(self, options: BoardOptions, k: int, node: int | None) -> Board:
        caption = _("The tried input goes to its winner. Nothing is learned.")
        return replace(self.winner_board(options, k, node), caption=caption)

    def _node_lines(self, options: BoardOptions, j: int, winner: int) -> list[Line]:
        won = self.single and j == winner
        title = Note(f"{node_name(j)}, {_('the winner')}" if won else node_name(j))
        if not evaluate(self.is_moved(j)):
            return [title, Statement([_("Nothing pulls at this node, so it stays.")])]
        ranked = np.argsort(-np.abs(self.change.values[:, j]), kind="stable")

        def lines(group: QuantityGroup) -> list[Line]:
            marked = j == winner and group is self.new_weight
            return options.fit(ranked, lambda i: equation(group(i, j), marked=marked), "weight")

        if self.learner.rule.normalise:
            return [title, *lines(self.moved), equation(self.length(j)), *lines(self.new_weight)]
        return [title, *lines(self.new_weight)]

    def closing(self, frame: AnyFrame) -> list[Line]:
        error = stated(_("Quantization error"), frame.metrics.quantization_error)
        return [Statement([error]), Note(_("The mean distance from a sample to its winner"))]

    def learned(self, frame: AnyFrame, options: BoardOptions) -> list[Line]:
        data, node = self.learner.data, options.focused("node", len(self.nodes))
        final = self.final(self.new_weight)

        def samples(j: int) -> str:
            count = int(frame.metrics.hits[j])
            if not count:
                return _("wins no sample")
            if count > MOST_LISTED:
                return ngettext("wins {count:,} sample", "wins {count:,} samples", count).format(
                    count=count
                )
            names = map(data.sample_name, np.flatnonzero(frame.metrics.winners == j).tolist())
            return _("wins {samples}").format(samples=", ".join(names))

        def line(j: int) -> Line:
            return Statement([*self._node_facts(final, j), samples(j)], focus=Focus("node", j))

        lines = options.fit(self.nodes, line, "node", node)
        if options.matrix:
            lines = [Matrices([self.weight_matrix(final, node)])]
        return [self.weights_heading(), *lines, *self.closing(frame)]

    def _node_facts(self, weights: QuantityGroup, j: int) -> list[Fact]:
        """Return a node's weights, after its name if it has a class."""
        vector = Vector(indexed(self.symbols.weight, j + 1), lambda i: weights(i, j), self.features)
        if not self.learner.rule.supervised:
            return [vector]
        return [f"{self.learner.settings.node_titles(self.learner.data)[j]}:", vector]

    def weight_matrix(self, weights: QuantityGroup, active: int | None) -> Matrix:
        """As in the lesson, it has a row for each feature and a column for each node."""
        name = indexed(self.symbols.weight).capitalize()
        return Matrix(name, weights, self.features, self.nodes, None, active)

    def _input_matrix(self, k: int) -> Matrix:
        letter = indexed(self.symbols.input)
        return Matrix(letter, self.input, [k], self.features).transposed(letter)

    def moved_matrices(self, j: int) -> list[Line]:
        """Return the move of one node towards one sample, and all new weights if there is room."""
        normalise, old = self.learner.rule.normalise, self._column(self.weight, j)
        new = self._column(self.moved if normalise else self.new_weight, j)
        move = Formula(new, old + self.share(j) * (self._input_matrix(0) - old), "←")
        lines = [Matrices([move]), *self.scaling_matrices(j)]
        if not normalise and any(has_tiny_change(self.new_weight(i, j)) for i in self.features):
            return [*lines, Matrices([self._column(self.change, j).transposed()])]
        whole = Matrices([self.weight_matrix(self.new_weight, j)])
        return [*lines, whole] if len(self.features) <= 2 and not normalise else lines

    def scaling_matrices(self, j: int) -> list[Line]:
        """Return the scaling of a node to length 1, if there is any."""
        if not (
            self.learner.rule.normalise and evaluate(self.is_moved(j)) and self.length(j).value
        ):
            return []
        unit = self._column(self.moved, j) / self.length(j)
        return [Matrices([Formula(self._column(self.new_weight, j), unit, "←")])]

    def _column(self, weights: QuantityGroup, j: int) -> Matrix:
        return Matrix(indexed(str(weights.symbol), j + 1), weights, self.features, [j])

    # A rule's partner gives the rest.

    def nodes_shown(self, winner: int, chosen: int | None) -> list[int]:
        return [winner if chosen is None else chosen]

    def targets(self) -> dict[str, Floats]:
        """Return what a worksheet lists beside each sample."""
        return {}

    def share(self, j: int) -> Term:
        """Return the share of the way to the sample that a node moves."""
        raise NotImplementedError

    def update_hint(self) -> str:
        return ""

    def update_caption(self) -> str:
        raise NotImplementedError

    def rule_in_words(self) -> list[str]:
        """Return a worksheet's sentences on what happens once the winner is known."""
        raise NotImplementedError

    @staticmethod
    def flow_lines(settings: SomSettings) -> tuple[str, str]:
        """Return the flow chart's lines for the two phases that follow the winner."""
        raise NotImplementedError

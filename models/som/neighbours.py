"""The terms and sentences of the rules in which the winner pulls its neighbours along."""

import numpy as np

from ..language import _
from ..numeric import Floats
from ..working import terms
from ..working.board import Board, BoardOptions, Statement, equation
from ..working.focus import Focus
from ..working.printing import Formula
from ..working.terms import Cases, Index, Operator, QuantityGroup, Rank, Term, label
from .blackboard import SomBlackboard
from .settings import node_name
from .terms import node_focus


class NeighbourTerms(SomBlackboard):
    def describe(self) -> None:
        super().describe()
        rule, winners, self.radius = self.learner.rule, self.taken.winners, self.rates["radius"]
        self.alone = rule.neighbourhood != "listed" and self.radius().value < 0.01
        apart = Operator("d(#, #)", Rank.ATOM, (Rank.SUM,) * 2, self._apart)
        self.apart = QuantityGroup(
            "apart",
            lambda k, j: "d²" if rule.neighbourhood == "gaussian" else "d",
            _("from the winner, on the lattice"),
            lambda k, j: self._apart(winners[k] + 1, j + 1),
            lambda k, j: apart(self.winner(k), self.node(j)),
            focus=node_focus,
        )
        self.pull = QuantityGroup(
            "pull",
            self._pull_symbol,
            lambda k, j: _("the pull on {node}").format(node=node_name(j)),
            lambda k, j: rule.h(winners[k], j, self.radius().value),
            self._pull,
            focus=node_focus,
            heading=lambda k, j: f"h{j + 1}",
        )

    def _apart(self, winner: Index, node: Index) -> Floats:
        """Return d, or d² where the pull is worked out from that. The nodes count from 1."""
        lattice, neighbourhood = self.learner.lattice, self.learner.rule.neighbourhood
        across, down = lattice.offsets(np.asarray(winner, int) - 1, np.asarray(node, int) - 1)
        if neighbourhood == "square":
            return np.maximum(across, down)
        squared = lattice.squared_distance(across, down)
        return squared if neighbourhood == "gaussian" else np.sqrt(squared)

    def _pull(self, k: Index, j: Index) -> Term:
        rule, d, sigma = self.learner.rule, self.apart(k, j), self.radius()
        if self.alone:
            node, winner = self.node(j), self.winner(k)
            return Cases([(terms.EQUAL(node, winner), 1), (terms.UNEQUAL(node, winner), 0)])
        if rule.neighbourhood == "gaussian":
            return terms.EXP(-d / (2 * terms.SQUARED(sigma)))
        if rule.neighbourhood != "listed":
            return Cases([(terms.AT_MOST(d, sigma), 1), (terms.ABOVE(d, sigma), 0)])
        near = [((terms.AT_MOST if n else terms.EQUAL)(d, n), h) for n, h in enumerate(rule.pulls)]
        return Cases([*near, (terms.ABOVE(d, len(near) - 1), 0)])

    def _pull_symbol(self, k: Index, j: Index) -> str:
        general = isinstance(j, str) or not self.single
        return f"h({self.winner(k).symbol if general else self.winner(k).value}, {label(j)})"

    def neighbours_board(self, options: BoardOptions, k: int, node: int | None) -> Board:
        """There is one line for each distance, unless the board is unfolded."""
        c, formulas = int(self.taken.winners[k]), [Formula.of(self.pull(self.k, "j"))]
        if self.alone:
            caption = _("The radius σ is 0, so the winner has no neighbours and moves alone.")
            return Board(caption, formulas, [Statement([self.pull(k, c)], True, Focus("node", c))])
        firsts = np.unique(self.apart(k, np.array(self.nodes)).value, return_index=True)[1]
        ranked = np.append(firsts, np.setdiff1d(self.nodes, firsts))
        radius = [self.radius()] if "radius" in self.rates_used() else []
        lines = options.fit(
            ranked, lambda j: equation(self.pull(k, j), marked=j == c), "node", node
        )
        if self.learner.rule.neighbourhood == "square":
            caption = _("A node that is d rows or columns from the winner is pulled by h.")
        else:
            caption = _("A node at the distance d from the winner on the lattice is pulled by h.")
        asked = [self.pull(k, j) for j in firsts[1:2].tolist()]
        return Board(caption, formulas, [Statement([self.winner(k), *radius]), *lines], asked)

    def lattice_in_words(self) -> list[str]:
        lattice = self.learner.lattice
        if lattice.rows == 1:
            text = _("The {nodes} nodes lie in a row, 1 apart.")
        else:
            text = _("The nodes lie in {rows} rows of {columns}, 1 apart, numbered row by row.")
        sentences = [text.format(nodes=len(lattice), rows=lattice.rows, columns=lattice.columns)]
        if lattice.hexagonal and lattice.rows > 1:
            sentences.append(_("The lattice is hexagonal: every second row is shifted right by ½."))
        if lattice.wrap:
            sentences.append(_("Opposite edges are joined."))
        if self.learner.rule.neighbourhood == "square":
            pull = _("The pull h depends on d, the number of rows or columns from the winner.")
        else:
            pull = _("The pull h depends on d, the distance from the winner on the lattice.")
        return [*sentences, pull]

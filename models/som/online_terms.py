"""The online rule's terms and sentences."""

from dataclasses import replace

import numpy as np

from ..language import _
from ..run.working import Column
from ..working.terms import ABOVE, EQUAL, Index, Term, When
from .neighbours import NeighbourTerms
from .settings import SomSettings


class OnlineTerms(NeighbourTerms):
    def is_moved(self, j: Index) -> Term:
        return EQUAL(self.node(j), self.winner(0)) if self.alone else ABOVE(self.pull(0, j), 0)

    def change_term(self, i: Index, j: Index) -> Term:
        way = self.input(0, i) - self.weight(i, j)
        if self.alone:
            return When(self.is_moved(j), self.rate() * way)
        return self.rate() * self.pull(0, j) * way

    def share(self, j: int) -> Term:
        return self.rate() if self.pull(0, j).value == 1 else self.rate() * self.pull(0, j)

    def pull_columns(self) -> list[Column]:
        nodes = self.nodes if self.learner.settings.has_neighbours else []
        pulls = Column.each((self.pull(0, j) for j in nodes), "neighbours")
        return [replace(each, title=f"h(c, {j})") for j, each in enumerate(pulls, 1)]

    def nodes_shown(self, winner: int, chosen: int | None) -> list[int]:
        if len(self.features) > 2:  # There is no room for a neighbour.
            return super().nodes_shown(winner, chosen)
        strongest = np.argsort(-self.taken.h, kind="stable")[:2].tolist()
        pulled = [j for j in strongest if self.taken.h[j] and j != winner]
        return sorted({winner, *(pulled[:1] if chosen is None else [chosen])})

    def update_caption(self) -> str:
        if self.alone:
            return _("The winner moves towards the input.")
        return _("The winner and its neighbours move towards the input.")

    def update_hint(self) -> str:
        return "" if self.alone else _("Point at any node.")

    def rule_in_words(self) -> list[str]:
        if self.alone:
            return [_("Only the winner moves: by the rate times its difference from the input.")]
        move = _("Each node moves by the rate times h times its difference from the input.")
        return [*self.lattice_in_words(), move]

    @staticmethod
    def flow_lines(settings: SomSettings) -> tuple[str, str]:
        if settings.has_neighbours:
            return _("Find the winner's neighbours"), _("Move them towards the input")
        return _("The winner has no neighbours"), _("Move it towards the input")

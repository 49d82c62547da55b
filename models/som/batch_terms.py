"""The batch rule's terms and sentences."""

import numpy as np

from ..language import _
from ..numeric import Floats, zero_if_rounding
from ..working.board import Line, Matrices
from ..working.terms import ABOVE, DOT, Index, Inline, QuantityGroup, Sum, Term, When
from .neighbours import NeighbourTerms
from .online_terms import OnlineTerms
from .settings import SomSettings, node_name


class BatchTerms(NeighbourTerms):
    def describe(self) -> None:
        super().describe()
        self.pulls = QuantityGroup(
            "pulls",
            lambda j: "∑h",
            lambda j: _("all pulls on {node}").format(node=node_name(j)),
            lambda j: self.pull(np.arange(len(self.x)), j).value.sum(),
            lambda j: Sum("k", "_{k}", range(len(self.x)), lambda k: self.pull(k, j)),
        )

    def changes(self) -> Floats:
        old = self.before.weights.T
        return zero_if_rounding(self.taken.moved - old, np.abs(old))

    def _mean(self, i: Index, j: Index) -> Term:
        def pulled(k: Index) -> Term:
            return DOT(self.pull(k, j), self.input(k, i))

        total = Sum("k", "_{k}", range(len(self.x)), pulled, lambda k: self.pull(k, j))
        return total / Inline(self.pulls(j))

    def is_moved(self, j: Index) -> Term:
        return ABOVE(self.pulls(j), 0)

    def change_term(self, i: Index, j: Index) -> Term:
        return When(self.is_moved(j), self._mean(i, j) - self.weight(i, j))

    def move_term(self, i: Index, j: Index) -> Term:
        return When(self.is_moved(j), self._mean(i, j), self.weight(i, j))

    def moved_matrices(self, j: int) -> list[Line]:
        return [*self.scaling_matrices(j), Matrices([self.weight_matrix(self.new_weight, j)])]

    def update_caption(self) -> str:
        if self.learner.settings.is_k_means:
            return _("Each node moves to the mean of the samples that it won. This is k-means.")
        return _("Each node moves to the mean of the samples, weighted by h.")

    def rule_in_words(self) -> list[str]:
        if self.alone:
            return [_("Each node moves to the mean of the samples that it won, if it won any.")]
        move = _("Each node goes to the mean of all samples, weighted by h.")
        return [*self.lattice_in_words(), move]

    @staticmethod
    def flow_lines(settings: SomSettings) -> tuple[str, str]:
        neighbours = OnlineTerms.flow_lines(settings)[0]
        if settings.is_k_means:
            return neighbours, _("Move each node to its samples' mean (k-means)")
        return neighbours, _("Move each node to its samples' mean")

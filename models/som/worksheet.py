"""A map's worksheet gives the rule in words, and asks for a drawing of the nodes."""

from ..language import _
from ..numeric import Floats
from ..run.worksheet import Sketch, Worksheet
from .blackboard import SomBlackboard


class SomWorksheet(Worksheet[SomBlackboard]):
    self_evident = ("apart", "winner class")

    def step(self) -> list[str]:
        if self.learner.settings.takes_root:
            winner = _("The node with the least distance D from the input is the winner c.")
        elif self.working.by_distance:
            winner = _("The node with the least squared distance D from the input is the winner c.")
        else:
            winner = _("The node with the largest dot product S with the input is the winner c.")
        tie = _("On a tie, the lowest number wins.")
        sentences = [winner, tie, *self.working.rule_in_words()]
        if self.learner.rule.normalise:
            sentences.append(
                _("Then divide each node that has moved by its length, unless that is 0.")
            )
        return sentences

    def meaning_of_change(self) -> str:
        if self.learner.rule.normalise:
            return _("Δ is a weight's move, before the node is divided by its length.")
        return super().meaning_of_change()

    def targets(self) -> dict[str, Floats]:
        return self.working.targets()

    def drawing_task(self) -> str:
        return _("Mark the nodes after the last step.")

    def sketch(self, weights: Floats) -> Sketch:
        return Sketch(nodes=list(weights))

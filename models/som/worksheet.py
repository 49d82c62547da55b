"""A map's worksheet gives the rule in words, and asks for a drawing of the nodes."""

from models.language import _
from models.numeric import Floats
from models.run.worksheet import Sketch, Worksheet
from models.som.blackboard import SomBlackboard


class SomWorksheet(Worksheet[SomBlackboard]):
    self_evident = ("apart",)

    def step(self) -> list[str]:
        if self.working.by_distance:
            winner = _("The node with the least squared distance D from the input is the winner c.")
        else:
            winner = _("The node with the largest dot product S with the input is the winner c.")
        tie = _("On a tie, the lowest number wins.")
        return [winner, tie, *self.working.rule_in_words()]

    def drawing_task(self) -> str:
        return _("Mark the nodes after the last step.")

    def sketch(self, weights: Floats) -> Sketch:
        return Sketch(nodes=list(weights))

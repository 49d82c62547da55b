"""The map's rule in words, and its nodes."""

from models.language import _
from models.numeric import Floats
from models.run.worksheet import Sketch, Worksheet
from models.som.terms import SomTerms


class SomWorksheet(Worksheet[SomTerms]):
    self_evident = ("apart",)

    def step(self) -> list[str]:
        if self.working.by_distance:
            winner = _("The node with the least squared distance D from the input is the winner c.")
        else:
            winner = _("The node with the largest dot product S with the input is the winner c.")
        tie = _("On a tie, the lowest number wins.")
        return [winner, tie, *self._neighbours(), self._update()]

    def _neighbours(self) -> list[str]:
        settings = self.learner.settings
        if self.working.alone:
            return []
        if settings.rows == 1:
            text = _("The {nodes} nodes lie in a row, 1 apart.")
        else:
            text = _("The nodes lie in {rows} rows of {columns}, 1 apart, numbered row by row.")
        sentences = [
            text.format(nodes=settings.nodes, rows=settings.rows, columns=settings.columns)
        ]
        if settings.lattice == "hexagonal" and settings.rows > 1:
            sentences.append(_("The lattice is hexagonal: every second row is shifted right by ½."))
        if settings.wrap:
            sentences.append(_("Opposite edges are joined."))
        if settings.neighbourhood == "square":
            sentences.append(
                _("The pull h depends on d, the number of rows or columns from the winner.")
            )
        else:
            sentences.append(
                _("The pull h depends on d, the distance from the winner on the lattice.")
            )
        return sentences

    def _update(self) -> str:
        if not self.working.single:
            if self.working.alone:
                return _("Each node moves to the mean of the samples that it won, if it won any.")
            return _("Each node goes to the mean of all samples, weighted by h.")
        if self.working.alone:
            return _("Only the winner moves: by the rate times its difference from the input.")
        return _("Each node moves by the rate times h times its difference from the input.")

    def drawing_task(self) -> str:
        return _("Mark the nodes after the last step.")

    def sketch(self, weights: Floats) -> Sketch:
        return Sketch(nodes=list(weights))

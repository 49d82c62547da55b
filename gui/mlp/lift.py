"""The samples raised by their derived inputs, with the plane of a unit that they feed."""

from gui.mlp.units import groups
from gui.plots import samples
from gui.plots.lift import Lift
from models.language import _
from models.mlp.learner import MlpFrame
from models.mlp.units import Unit
from models.numeric import Floats
from models.run.experiment import Experiment


class MlpLift(Lift[MlpFrame]):
    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return super().suits(experiment) and experiment.data.targets is None

    def groups(self) -> list[samples.Group]:
        return groups(self.scene.frame.experiment)

    @property
    def _unit(self) -> Unit:
        """This is the first layer's unit that is pointed at or chosen, or else its first."""
        learner = self.scene.frame.learner
        return learner.units[self.scene.focused("node", learner.shapes[0][0]) or 0]

    def planes(self) -> Floats:
        return self.scene.frame.learner.planes(self.scene.drawn.state.weights, 0)[[self._unit.row]]

    def plane_name(self) -> str:
        return _("where the sum of {unit} is 0").format(unit=self._unit.name)

    def remarks(self) -> list[str]:
        if self.scene.frame.learner.shapes[0][0] == 1:
            return super().remarks()
        return [*super().remarks(), _("Choose another unit in the network to see its plane.")]

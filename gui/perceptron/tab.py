"""The Perceptron tab, and its curves."""

from gui.perceptron.labels import cost_name
from gui.perceptron.network import Network
from gui.perceptron.picture import WeightPicture
from gui.perceptron.plane import PerceptronPlane
from gui.perceptron.proof import ProofChart
from gui.perceptron.space import PerceptronLift, PerceptronSpace
from gui.perceptron.weight_space import WeightSpace
from gui.plots.curves import Curves
from gui.workbench.steps import Steps
from gui.workbench.tab import Tab
from models.language import N_
from models.perceptron.learner import PerceptronFrame


class PerceptronCurves(Curves[PerceptronFrame]):
    def measures(self) -> tuple[dict[str, str], ...]:
        settings = self.scene.frame.learner.settings
        wrong, cost = {"wrong": N_("wrong")}, {"cost": cost_name(settings)}
        rate = {"rate": settings.rate_symbol}
        return (
            (cost, rate, wrong) if self.scene.frame.learner.rule.is_smooth else (wrong, rate, cost)
        )


TAB = Tab(
    model="perceptron",
    title=N_("Perceptron"),
    error=N_("wrong samples"),
    views=(
        PerceptronPlane,
        PerceptronLift,  # Where it suits, it is the first small view.
        Network,
        Steps,
        PerceptronCurves,
        WeightSpace,
        ProofChart,
        PerceptronSpace,
        WeightPicture,
    ),
)

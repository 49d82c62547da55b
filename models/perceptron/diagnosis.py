"""What the run of Adaline or the sigmoid unit says about its rate."""

from models.perceptron.learner import PerceptronFrame
from models.perceptron.verdict import Findings
from models.run.diagnosis import blow_up, costs_so_far, is_unsteady
from models.run.timeline import Summary


def overshoot(frame: PerceptronFrame, summary: Summary) -> tuple[float, float] | None:
    """Return E before and after a rise that shows the rate to be too large, if there is one.

    A rate above the safe one often works, so it is not blamed without such a rise.
    """
    found, costs = summary.findings, costs_so_far(frame, summary)[1]
    if rise := blow_up(frame, summary):
        return rise
    if not found or not frame.rates["rate"] > found.safe_rate:
        return None
    least, now = float(costs.min()), float(costs[-1])
    risen = now > 1.01 * least + 1e-9 * float(costs[0])
    # Once a batch step of Adaline raises E, it grows without bound. Otherwise a rise may be noise.
    grows = frame.learner.settings.unit == "linear" and not frame.learner.settings.online
    swings = now > 1.5 * frame.learner.blind_cost and is_unsteady(frame, summary)
    return (least, now) if risen and (grows or swings) else None


def is_far_below_safe(frame: PerceptronFrame, found: Findings) -> bool:
    return frame.learner.settings.learning_rate < found.safe_rate / 4


def is_near_least(frame: PerceptronFrame, found: Findings) -> bool:
    return frame.metrics.cost <= 1.2 * found.least_cost + 0.01 * frame.learner.blind_cost

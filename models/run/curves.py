"""What the curves of a run up to a frame say about its learning rate."""

import numpy as np

from ..numeric import Floats, Ints
from .timeline import AnyFrame, Summary

BLOWN_UP = 10  # an E that has grown by this factor has blown up
LEVEL = 0.02  # a curve that falls by less than this share has levelled
UNSTEADY = 0.1  # the share of E by which it swings where steps are too large to settle
SPENT_RATE = 0.05  # of the first rate
FEWEST_TELLING = 10  # test rows; with fewer, a change in their error may be luck


def costs_so_far(frame: AnyFrame, summary: Summary) -> tuple[Ints, Floats]:
    """Return the steps at which E was measured, and its values. The last is the frame's own."""
    earlier = summary.steps < frame.state.step
    costs = np.append(summary.curves["cost"][earlier], frame.metrics.cost)
    return np.append(summary.steps[earlier], frame.state.step), np.where(costs >= 0, costs, np.inf)


def has_risen(first: float, now: float, blind: float) -> bool:
    """Tell whether E is far above both its start and that of a model that ignores its inputs."""
    return not now <= 2 * max(first, blind)


def blow_up(frame: AnyFrame, summary: Summary) -> tuple[float, float] | None:
    """Return E before and after it rose, if too large a rate raised it and it is still high."""
    limits = frame.learner.cost_limits(summary.findings)
    if limits is None:
        return None
    (blind, fair), costs = limits, costs_so_far(frame, summary)[1]
    first, highest, now = float(costs[0]), float(costs.max()), float(costs[-1])
    if has_risen(first, now, blind):
        return first, now
    if highest > BLOWN_UP * max(first, blind) and now > fair:
        return first, highest
    return None


def is_unsteady(frame: AnyFrame, summary: Summary) -> bool:
    """Tell whether E keeps rising again, in the last third of the way, by a good share."""
    steps, costs = costs_so_far(frame, summary)
    late = costs[3 * steps >= 2 * steps[-1]]
    return bool((late / (1 + UNSTEADY) > np.minimum.accumulate(late)).sum() > len(late) / 5)


def summed_rates(frame: AnyFrame, summary: Summary) -> Floats:
    """Return, for each value of `costs_so_far`, about the sum of the rates of all steps before."""
    steps = costs_so_far(frame, summary)[0]
    rates = np.append(summary.curves["rate"][: len(steps) - 1], frame.rates["rate"])
    with np.errstate(over="ignore"):
        return np.cumsum(np.diff(steps, prepend=0) * rates)


def has_levelled(frame: AnyFrame, summary: Summary) -> bool:
    """Tell whether E has stopped falling, and not just because the rate has fallen.

    The last third of the way is measured by the sum of the rates, not by the count of steps.
    """
    costs, way = costs_so_far(frame, summary)[1], summed_rates(frame, summary)
    return bool(costs.min() > (1 - LEVEL) * costs[way <= way[-1] / 1.5].min())


def rate_is_spent(frame: AnyFrame) -> bool:
    """Tell whether the rate has fallen so far that more epochs would add next to nothing.

    That is never so under the linear schedule, which more epochs stretch.
    """
    settings = frame.learner.settings
    spent = frame.rates["rate"] < SPENT_RATE * settings.learning_rate
    return bool(spent and settings.schedule != "linear")


def has_telling_test(frame: AnyFrame) -> bool:
    test = frame.test
    if test is None:
        return False
    return (test.labelled if test.counts_mistakes else len(test)) >= FEWEST_TELLING


def has_flat_test_error(frame: AnyFrame, summary: Summary) -> bool:
    """Tell whether the test error has hardly fallen in the last half of the way."""
    if not has_telling_test(frame):
        return False
    so_far = summary.steps <= frame.state.step
    errors, early = (
        summary.curves["test_error"][so_far],
        2 * summary.steps[so_far] <= frame.state.step,
    )
    return bool(errors.min() >= (1 - LEVEL) * errors[early].min())


def overfit_since(summary: Summary, step: int, chance: float) -> int | None:
    """Return the step of the least test error, if that has since risen and the training error fell.

    The rise must exceed `chance`, and last through the final third of the way to `step`.
    """
    so_far = summary.steps <= step
    steps, test = summary.steps[so_far], summary.curves["test_error"][so_far]
    training, late = summary.curves["training_error"][so_far], 3 * steps > 2 * step
    if late.sum() < 3 or not np.isfinite([test, training]).all():
        return None
    best = int(test.argmin())
    risen = test[late].min() > max(1.1 * test[best] + chance, training[late].max())
    return int(steps[best]) if risen and training[late].max() < training[best] else None

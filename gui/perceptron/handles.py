"""The handles by which the initial boundary is turned and shifted."""

from functools import partial

import numpy as np

from gui.plots.plane import Grip
from models.numeric import Floats
from models.perceptron.learner import PerceptronFrame
from models.run.experiment import Experiment


def handles(experiment: Experiment, frame: PerceptronFrame, ends: Floats) -> list[Grip]:
    """Return the handles on a boundary, whose ends within the view are `ends`."""
    learner = frame.learner
    held = learner.settings.holds_bias
    bias, slopes = learner.split(frame.state.weights)
    is_pinned = not learner.settings.bias or (held and not bias)  # to the origin

    def started(slopes: Floats, through: Floats) -> Experiment:
        needed = -float(slopes @ through)
        if held and not is_pinned:  # the same line, scaled to the fixed bias
            slopes = slopes * (bias / needed if needed else np.nan)
            if not np.isfinite(slopes).all():
                return experiment
        weights = [float(f"{weight:.4g}") for weight in (needed, *slopes)]
        if held:
            weights[0] = bias
        return experiment.started_from(np.array(weights if learner.settings.bias else weights[1:]))

    def shifted(place: Floats) -> Experiment:
        return started(slopes, place[: len(slopes)])

    def turned(handle: Floats, pivot: Floats, place: Floats) -> Experiment:
        if (place == pivot).all():
            return experiment
        was, now = (complex(*(point - pivot)) for point in (handle, place))
        new = complex(*slopes) * (now / abs(now)) / (was / abs(was))
        return started(np.array([new.real, new.imag]), pivot)

    places = [ends[0] + share * (ends[1] - ends[0]) for share in (0.2, 0.8)]
    if is_pinned:
        far = max(places, key=lambda place: float(np.hypot(*place)))
        return [Grip(far, None, partial(turned, far, np.zeros(2)))] if len(slopes) == 2 else []
    turning = [Grip(a, None, partial(turned, a, b)) for a, b in (places, places[::-1])]
    shifting = Grip(ends.mean(axis=0), None, shifted)
    return [*turning, shifting] if len(slopes) == 2 else [shifting]

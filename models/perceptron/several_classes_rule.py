"""A unit for each class. The largest sum wins, and targets and outputs are class numbers."""

import numpy as np

from ..numeric import Floats
from .rule import Rule, Step
from .ties import Weights, largest_sum, summed


def errors(t: Floats, o: Floats, classes: int) -> Floats:
    """Return a row for each sample: +1 for its own class, and −1 for the class that won."""
    return np.equal.outer(t, range(classes)) * 1.0 - np.equal.outer(o, range(classes))


class SeveralClasses(Rule):
    """A wrong sample is added to its own class's weights, and taken from the winner's."""

    corrects_mistakes = has_unit_per_class = True

    def step(self, w: Weights, x: Floats, t: Floats, rate: float) -> Step:
        a, o = self.respond(w, x)
        e = errors(t, o, len(w.values))
        return Step(a, o, e, w + rate * summed(e, x))

    def respond(self, w: Weights, x: Floats) -> tuple[Floats, Floats]:
        return largest_sum(w, x)

    def costs(self, a: Floats, o: Floats, t: Floats) -> Floats:
        """A wrong sample costs as much as the winner's sum is ahead of its own class's."""
        return np.asarray(-(errors(t, o, a.shape[1]) * a).sum(axis=1) + 0.0)

"""Redraw a picture from a map: each pixel takes the colour of the node that wins it."""

import numpy as np

from ..data.photo import colours_of
from ..numeric import Ints
from . import fast
from .learner import SomFrame


def palette(frame: SomFrame) -> np.ndarray:
    """Return each node's red, green and blue."""
    return frame.experiment.data.as_rgb(frame.experiment.scaled.to_raw(frame.state.weights))


def pixel_winners(frame: SomFrame, stride: int = 1) -> Ints:
    """Return the winner of each pixel, row by row. A stride skips rows and columns."""
    assert frame.experiment.data.photo
    colours, places = colours_of(frame.experiment.data.photo, stride)
    x = frame.experiment.scaled.from_raw(colours)
    return fast.winners(frame.state.weights.T, x, frame.learner.rule)[places]

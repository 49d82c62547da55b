"""The samples that the Results view has marked."""

import numpy as np

from gui.widgets.view import FrameT, Scene
from models.numeric import Ints


def marked_samples(scene: Scene[FrameT]) -> Ints:
    """Those in the chosen cell of a confusion matrix. Test rows follow the training rows."""
    frame, cell = scene.frame, scene.view.cell
    if cell is None or scene.quiz or scene.stale:
        return np.zeros(0, dtype=np.intp)
    if scene.view.results == "test" and frame.test:
        return frame.test.in_cell(*cell) + len(frame.learner.x)
    return frame.training.in_cell(*cell) if scene.view.results == "training" else frame.samples[:0]

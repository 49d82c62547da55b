"""The clusters of a frame's nodes are found off the GUI thread."""

from functools import partial

import numpy as np

from gui.widgets.job import Job
from gui.widgets.view import View
from models.language import _
from models.numeric import Floats, Ints
from models.progress import Cancelled, watching
from models.som.clusters import Tree, tree_of
from models.som.learner import SomFrame

MOST_LIVE = 400  # nodes that are grouped even in fast play


class Grouping:
    """A view calls `update` as it draws, and is redrawn when a slow answer has come."""

    def __init__(self, view: View[SomFrame]) -> None:
        self.tree: Tree | None = None
        self.clusters: Ints | None = None  # of each node; None where they are off, or not known yet
        self._view, self._job = view, Job[Tree | None](view, view.redraw)
        self._weights: Floats | None = None
        self._request = 0

    @property
    def remarks(self) -> list[str]:
        wanted = self._view.scene.frame.learner.settings.clusters
        return [_("Finding the clusters…")] if wanted and self.clusters is None else []

    def update(self) -> None:
        frame = self._view.scene.frame
        count, weights = frame.learner.settings.clusters, frame.state.weights
        wanted = count and not (frame.transient and len(weights) > MOST_LIVE)
        if not wanted or self._weights is None or not np.array_equal(weights, self._weights):
            self._weights, self._request = weights if wanted else None, self._request + 1
        self.tree = None
        if wanted:
            work = partial(self._find, weights, self._request)
            self.tree = self._job.answer(self._request, work, self._view.exported)
            latest = self._job.latest  # It stands in for a moment, so that colours do not flicker.
            if not self.tree and latest and len(latest.pairs) + 1 == len(weights) <= MOST_LIVE:
                self.tree = latest
        self.clusters = self.tree.cut(count) if self.tree else None

    def _find(self, weights: Floats, request: int) -> Tree | None:
        def watch(share: float) -> None:
            if request != self._request and len(weights) > MOST_LIVE:
                raise Cancelled

        try:
            with watching(watch):
                return tree_of(weights)
        except Cancelled:
            return None

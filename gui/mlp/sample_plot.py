"""A fixed plot whose samples can be pointed at and chosen."""

import numpy as np

from gui.plots.canvas import Plot
from gui.plots.legend import Legend
from gui.plots.shapes import at
from gui.widgets.controls import column
from gui.widgets.view import View
from models.language import _
from models.mlp.learner import MlpFrame
from models.numeric import Floats
from models.working.focus import Focus


class SamplePlot(View[MlpFrame]):
    """A subclass's `draw` sets `_drawn` to the samples it draws, and `_places` to their points."""

    animates = True

    def __init__(self) -> None:
        super().__init__()
        self.plot, self.legend = Plot(_(self.title)), Legend(self)
        self.box = column(self.plot, self.legend, spacing=2)
        self.setLayout(self.box)
        self._drawn, self._places = np.zeros(0, dtype=np.intp), at([])
        self.plot.setMouseEnabled(False, False)
        self.plot.moved.connect(self.redraw)
        self.plot.hovered.connect(lambda point: self.pointed.emit(self._sample_at(point)))
        self.plot.clicked.connect(lambda point: self.choose(self._sample_at(point)))

    def _sample_at(self, point: Floats | None) -> Focus | None:
        found = None if point is None else self.plot.nearest(self._places, point)
        return None if found is None else Focus("sample", int(self._drawn[found]))

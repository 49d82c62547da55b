"""The Hidden layer tab, and its smaller views."""

import numpy as np

from gui.mlp.error_surface import ErrorSurface
from gui.mlp.hidden_space import HiddenSpace
from gui.mlp.lift import MlpLift
from gui.mlp.network import Network
from gui.mlp.plane import MlpPlane
from gui.mlp.regression import Regression, Shading, drawn_samples
from gui.mlp.units import groups
from gui.plots import samples
from gui.plots.curves import Curves
from gui.plots.shapes import Shape
from gui.plots.space import Space
from gui.widgets.controls import column, label
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.theme import look
from gui.widgets.view import View
from gui.workbench.steps import Steps
from gui.workbench.tab import Tab
from models.errors import quoted
from models.language import N_, _
from models.mlp.learner import MlpFrame
from models.tables.numbers import typed_number
from models.working.columns import ColumnFormat
from models.working.digits import change
from models.working.markup import indexed, to_plain


class MlpCurves(Curves[MlpFrame]):
    def measures(self) -> tuple[dict[str, str], ...]:
        learner = self.scene.frame.learner
        charts = [{"cost": N_("error E")}]
        if not learner.by_hand:
            charts.append({"rate": to_plain(indexed(learner.settings.symbols.rate))})
        if learner.data.targets is None:
            charts.append({"wrong": N_("wrong")})
        return tuple(charts)


class MlpSpace(Space[MlpFrame]):
    def groups(self) -> list[samples.Group]:
        return groups(self.scene.frame.experiment)

    def solids(self) -> tuple[list[Shape], list[str]]:
        if (wrong := self.scene.frame.metrics.wrong) is None:
            shading, count = Shading(self.scene), len(self.plot_axes.places)
            chosen = drawn_samples(count)
            size = samples.dot_size(count) * self.marker_scale
            places = self.to_canvas(self.plot_axes.places[chosen])
            return [shading.dots(chosen, places, size + 1)], shading.keys()
        return [self.wrong_rings(wrong)], [samples.wrong_key()]


class WeightTable(View[MlpFrame]):
    key = "weights"
    title = N_("Weights")
    _width = 70  # of a column, at the least

    def __init__(self) -> None:
        super().__init__()
        self.grid = Grid(_("Weights"), self._typed)
        self.grid.clicked.connect(self.grid.edit)
        self._hint = label(
            _("Click a weight and type another to start from there."), "muted", wrap=True
        )
        self.setLayout(column(self.grid, self._hint, spacing=2))

    def draw(self) -> None:
        frame, c, each = self.scene.frame, look.colours, self.scene.frame.learner.units
        layout = frame.learner.settings.weight_grid(frame.experiment.data)
        before, now = frame.before.weights, frame.state.weights
        was, shown = layout.shown(before), layout.shown(now)
        node, weight = self.scene.focused("node", len(each)), self.scene.focused("weight", len(now))
        digits, used = self.scene.view.digits, layout.cells >= 0
        write = ColumnFormat.of(shown[used], digits, was[used])

        def cell(row: int, source: int) -> Cell:
            if (place := layout.cells[row, source]) < 0:
                return Cell(fill=c.window)
            changed = before[place] != now[place]
            fill = c.line if row == node or place == weight else c.accent_soft if changed else None
            full = f"{shown[row, source]:.12g}" if self.interactive else None
            name = each[row].weight_name(place - each[row].first_weight)
            return Cell(
                write(shown[row, source]),
                full,
                c.accent if changed else None,
                fill,
                f"{name}: {change(was[row, source], shown[row, source], digits)}",
            )

        self._hint.setVisible(self.interactive)
        corner = np.ndindex(layout.cells[:20, :10].shape)
        longest = max(len(cell(*place).text) for place in corner)
        # The width only grows, so that the columns keep still.
        self._width = max(self._width, 8 * longest + 10)
        self.grid.share_width(self._width)
        self.grid.show_content(Content(len(each), layout.columns, layout.rows.__getitem__, cell))

    def _typed(self, row: int, source: int, text: str) -> None:
        if (value := typed_number(text)) is None:
            self.refused.emit(_("{text} is not a number.").format(text=quoted(text)))
        elif not self.scene.stale:
            frame = self.scene.frame
            layout = frame.learner.settings.weight_grid(frame.experiment.data)
            weights = layout.with_typed(frame.state.weights, row, source, value)
            self.edited.emit(self.scene.experiment.started_from(weights), None)


TAB = Tab(
    model="mlp",
    title=N_("Hidden layer"),
    error=N_("error E"),
    views=(
        MlpPlane,
        Network,
        MlpLift,
        Regression,
        Steps,
        HiddenSpace,
        ErrorSurface,
        WeightTable,
        MlpCurves,
        MlpSpace,
    ),
)

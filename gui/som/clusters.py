"""This view shows what each cluster holds, and helps to choose the number of clusters."""

import math
from html import escape

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QColor

from gui.plots.canvas import Canvas
from gui.plots.colour_scale import ColourScale, blend
from gui.plots.geometry import rectangle
from gui.plots.shapes import Label, Polygon, Shape, at
from gui.som.dendrogram import Dendrogram
from gui.som.grouping import Grouping
from gui.som.highlight import feature_digits, feature_title
from gui.widgets.controls import SteadyLabel, boxed, column, row
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.names import cluster_name, shortened
from gui.widgets.theme import faded, look
from gui.widgets.view import View
from models.language import N_, _
from models.numeric import Floats, Ints
from models.run.experiment import Experiment
from models.som.clusters import Tree, profiles
from models.som.learner import SomFrame
from models.som.settings import SomSettings
from models.working.columns import ColumnFormat

MOST_OFFERED = 10  # numbers of clusters
MOST_CLASSES = 12
WIDE = 820  # From this width, the dendrogram stands beside the table.
TREE, BARS = 150, 100  # These are their heights, with their captions.
FULL_COLOUR = 1.5  # deviations from the mean, at which a cell has its full colour


class ClusterTable(View[SomFrame]):
    key = "clusters"
    title = N_("Clusters")

    def __init__(self) -> None:
        super().__init__()
        self.grouping = Grouping(self)
        self.grid, self.canvas = Grid(_("Clusters")), Canvas()
        self.caption, self.advice = SteadyLabel("muted"), SteadyLabel("muted")
        self.grid.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.grid.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        # The rows are low, and the usual padding would cut the tails off letters such as g.
        self.grid.verticalHeader().setStyleSheet("::section { padding-top: 0; padding-bottom: 0 }")
        self.canvas.setAccessibleName(_("Number of clusters"))
        self.canvas.setFixedHeight(look.px(62))
        self.canvas.resized.connect(self.redraw)
        self.canvas.clicked.connect(self._choose_count)
        self.dendrogram = Dendrogram()
        self.dendrogram.cut.connect(self._group)
        self._about_tree = SteadyLabel("muted")
        self._tree_box = boxed(column(self.dendrogram, self._about_tree, spacing=0, stretch=0))
        self._top = row(column(self.grid, self.caption, spacing=3, stretch=0), self._tree_box)
        self._top.setStretch(0, 2)
        self.setLayout(column(self._top, self.canvas, self.advice, spacing=3, stretch=0))

    @classmethod
    def suits(cls, experiment: Experiment) -> bool:
        return experiment.settings_as(SomSettings).clusters > 0

    def draw(self) -> None:
        self.grouping.update()
        tree, clusters = self.grouping.tree, self.grouping.clusters
        self.grid.share_width(64)
        self.grid.show_content(Content() if clusters is None else self._content(clusters))
        self._arrange()
        count = self.scene.experiment.settings_as(SomSettings).clusters  # The frame may lag behind.
        self.dendrogram.show_tree(tree if count else None, count)
        self.canvas.show_shapes(self._bars(tree) if tree else [])
        caption = _("Features: the samples' mean, purple above that of all and green below.")
        self.caption.say(escape(" ".join(self.grouping.remarks) or caption))
        hint = _("Drag the cut.") if self.interactive else ""
        self._about_tree.say(escape(f"{self.dendrogram.caption()} {hint}".strip()))
        self.advice.say(escape(self._advice(tree)) if tree else "")

    def _arrange(self) -> None:
        """Put the dendrogram beside the table or under it, and size the table's type."""
        width, height = self.width() / look.scale, self.height() / look.scale
        rows, beside = max(self.grid.content.rows, 1), width >= WIDE and not self._is_figure
        self._top.setDirection(
            self._top.Direction.LeftToRight if beside else self._top.Direction.TopToBottom
        )
        self._top.setStretch(1, int(beside))
        self._tree_box.setMinimumHeight(0 if beside else look.px(TREE))
        # An audience cannot scroll, so there the table comes first, and then the bars.
        spare = math.inf if self.interactive or self._is_figure else height - 18 * rows - 60
        with_bars = self.is_large and spare >= BARS
        with_tree = self.is_large and (beside or spare >= BARS + TREE)
        for part, shown in (
            (self.caption, self.is_large), (self._tree_box, with_tree),
            (self.canvas, with_bars), (self.advice, with_bars),
        ):  # fmt: skip
            part.setVisible(shown)
        room = min(height, 580) if self.exported else height
        room -= 60 + BARS * with_bars + TREE * (with_tree and not beside)
        tall = float(np.clip(room / rows, 18, 44 if self.is_large else 20))
        across = width * (2 / 3 if beside else 1) / (len(self.grid.content.columns) + 2)
        self.grid.verticalHeader().setMinimumSectionSize(look.px(18))
        self.grid.set_type(look.px(tall), max(min(tall * 0.55, across / 6.5), 12))

    @property
    def _is_figure(self) -> bool:
        """Tell whether this is a picture for a page, which grows to hold all of the table."""
        return self.exported and self.height() >= look.px(500) and self.is_large

    def overflow(self) -> int:
        return max(self.grid.horizontalHeader().length() - self.grid.viewport().width(), 0)

    def spare_height(self) -> int:
        return min(self.grid.spare_height(), 0)

    def _content(self, clusters: Ints) -> Content:
        frame, c, digits = self.scene.frame, look.colours, feature_digits(self.scene)
        data = frame.experiment.data
        found = profiles(data, frame.metrics.winners, clusters)
        common = np.argsort(-found.classes[-1], kind="stable")[:MOST_CLASSES].tolist()
        shown = {data.classes[i]: i for i in common if found.classes[-1, i]}
        classes = [name for name in data.listed_classes() if name in shown]
        kind = shortened(data.word(data.label), 12) if data.label else _("class")
        names = [
            _("nodes"),
            _("samples"),
            *(feature_title(frame, i) for i in range(len(data.features))),
            *(f"{kind}: {data.class_title(name)}" for name in classes),
        ]
        write = ColumnFormat.of(found.means[found.samples > 0], max(digits))
        shades = ColourScale(-2 * FULL_COLOUR, 2 * FULL_COLOUR, blend(c.trail, c.card, c.accent))

        def cell(row: int, k: int) -> Cell:
            if row < 2:
                fill = faded(c.of_group(k), 0.35).name(QColor.NameFormat.HexArgb)
                count = (found.samples if row else found.nodes)[k]
                return Cell(f"{count:,}", fill=fill if k <= clusters.max() else None, bold=True)
            if not found.samples[k]:
                return Cell("—", colour=c.muted)
            if (i := row - 2) < len(data.features):
                shade = shades.of(found.z_scores[k, i].clip(-FULL_COLOUR, FULL_COLOUR))
                fill = QColor(*shade.tolist()).name()
                return Cell(write(found.means[k, i]), fill=fill)
            count = found.classes[k, shown[classes[i - len(data.features)]]]
            share, most = f"{count / found.samples[k]:.0%}", count == found.classes[k].max()
            return Cell(f"{count:,}", colour=None if count else c.muted, tip=share, bold=bool(most))

        columns = [*map(cluster_name, range(clusters.max() + 1)), _("all")]
        return Content(len(names), columns, lambda row: shortened(names[row], 24), cell)

    def _offered(self) -> range:
        return range(1, min(self.scene.frame.learner.settings.nodes, MOST_OFFERED) + 1)

    def _bars(self, tree: Tree) -> list[Shape]:
        (width, height), c, shapes = self.canvas.room, look.colours, list[Shape]()
        pitch, foot = width / len(self._offered()), height - 15
        for count, share in zip(self._offered(), tree.explained(), strict=False):
            chosen = count == self.scene.frame.learner.settings.clusters
            middle, top = pitch * (count - 0.5), foot - 1 - share * (foot - 15)
            bar = rectangle(at((middle - pitch * 0.3, foot), (middle + pitch * 0.3, top)))
            ink = c.accent if chosen else c.muted
            shapes += [
                Polygon(bar, c.accent if chosen else faded(c.neutral, 0.6), tag="bar"),
                Label(at((middle, top)), f"{share:.0%}", ink, 11, (0.5, 1), tag="share"),
                Label(
                    at((middle, foot + 1)),
                    f"k = {count}",
                    ink,
                    11,
                    (0.5, 0),
                    bold=chosen,
                    rank=chosen,
                ),
            ]
        return shapes

    def _advice(self, tree: Tree) -> str:
        parts = [_("The share of the nodes' spread that k clusters explain.")]
        if count := tree.elbow(MOST_OFFERED):
            parts.append(_("The gain drops most after k = {count}.").format(count=count))
        if self.interactive:
            parts.append(_("Click a bar to choose."))
        return " ".join(parts)

    def _choose_count(self, point: Floats) -> None:
        offered = self._offered()
        count = offered[min(int(point[0] / self.canvas.room[0] * len(offered)), len(offered) - 1)]
        self._group(count, None)

    def _group(self, count: int, gesture: object) -> None:
        self.edited.emit(self.scene.experiment.edited({"clusters": count}), gesture)

    def tables(self) -> list[str]:
        return ["clusters", "dendrogram"]

    def resizeEvent(self, event: QEvent) -> None:
        self.redraw()

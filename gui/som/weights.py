"""The weight table, as in the lesson: a row for each feature and a column for each node."""

from PySide6.QtCore import QEvent, QModelIndex, Qt

from gui.som.spotlight import about_node, focused_node, members, spotlight
from gui.widgets.controls import column
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.names import weighted_feature
from gui.widgets.theme import look
from gui.widgets.view import View
from models.language import N_, _
from models.som.learner import SomFrame
from models.som.settings import node_names
from models.working.digits import change, marked
from models.working.focus import Focus

FEW_NODES = 3  # leave room to show each change as old → new
MOST_COLUMNS = 12  # of features, in the table of samples


class WeightTable(View[SomFrame]):
    key = "weights"
    title = N_("Weights")
    discreet = True

    def __init__(self) -> None:
        super().__init__()
        self.grid, self.samples = Grid(_("Weights")), Grid(_("Samples and their nodes"))
        for grid in (self.grid, self.samples):
            grid.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            grid.setSelectionMode(Grid.SelectionMode.NoSelection)
            grid.setMouseTracking(True)
        self.grid.entered.connect(lambda index: self.pointed.emit(self._node(index)))
        self.grid.clicked.connect(lambda index: self.choose(self._node(index)))
        self.samples.entered.connect(lambda index: self.pointed.emit(Focus("sample", index.row())))
        self.samples.clicked.connect(lambda index: self.choose(Focus("sample", index.row())))
        self.samples.share_width(64)
        self._box = column(self.grid, self.samples, spacing=12)
        self.setLayout(self._box)
        self._followed: int | None = None

    def draw(self) -> None:
        features, nodes = self.scene.frame.state.weights.T.shape
        few = nodes <= FEW_NODES
        self.grid.share_width(120 if few else 98)
        self.grid.show_content(self._weights(few))
        self.samples.setVisible(self.roomy)
        if self.roomy:
            self.samples.show_content(self._samples())
        rows = features + 3 + min(len(self.scene.frame.learner.x), 6) + 1
        tall = (
            min(max((self.height() - 30) // rows, look.px(24)), look.px(44))
            if self.roomy
            else look.px(22)
        )
        for grid in (self.grid, self.samples):
            grid.set_type(tall, 16 if few and tall >= look.px(30) else 13)
        self._box.setStretch(0, min(features + 3, 14))
        self._box.setStretch(1, rows - features - 3)
        node = None if self.underMouse() else focused_node(self.scene)
        node = spotlight(self.scene).winner if node is None else node
        if node is not None and node != self._followed and not self.underMouse():
            top = max(self.grid.rowAt(0), 0)
            self.grid.scrollTo(self.grid.model().index(top, node))
        self._followed = node

    def _weights(self, few: bool) -> Content:
        frame, c, lit = self.scene.frame, look.colours, spotlight(self.scene)
        before, now, focus = frame.before.weights, frame.state.weights, focused_node(self.scene)
        nodes, features = now.shape
        scores = frame.taken.scores if frame.taken and frame.sample is not None else None
        digits = self.scene.view.digits
        names = [*(weighted_feature(frame.experiment, i) for i in range(features)), "D"]
        if not self.scene.quiz:
            names.append(_("samples"))

        def cell(i: int, j: int) -> Cell:
            fill = c.line if j == focus else None
            if i == features + 1:
                return Cell(
                    members(frame, j, 6), colour=c.muted, fill=fill, tip=about_node(frame, j)
                )
            if i == features:
                text = "" if scores is None else marked(scores[j], digits)
                won = j == lit.winner and self.scene.probe is None
                return Cell(text, colour=c.accent if won else c.muted, fill=fill, bold=won)
            if before[j, i] == now[j, i]:
                return Cell(marked(now[j, i], digits), fill=fill)
            moved = change(before[j, i], now[j, i], digits)
            text = moved if few else marked(now[j, i], digits, before[j, i])
            return Cell(
                text, colour=c.accent, fill=fill or c.accent_soft, tip=moved, bold=j == lit.winner
            )

        columns = node_names(nodes)
        return Content(len(names), columns, names.__getitem__, cell)

    def _samples(self) -> Content:
        frame, c = self.scene.frame, look.colours
        data, x, current = frame.experiment.data, frame.learner.x, self.scene.sample
        focus = self.scene.focused("sample", len(x))

        def cell(k: int, column: int) -> Cell:
            fill = c.line if k == focus else c.accent_soft if k == current else None
            node = "?" if self.scene.quiz else str(frame.survey.winners[k] + 1)
            text = marked(x[k, column - 1]) if column else node
            return Cell(text, fill=fill, bold=not column)

        features = range(min(x.shape[1], MOST_COLUMNS))
        columns = [_("its node"), *(weighted_feature(frame.experiment, i) for i in features)]
        return Content(len(x), columns, lambda k: data.sample_name(k), cell)

    def _node(self, index: QModelIndex) -> Focus:
        return Focus("node", index.column())

    def resizeEvent(self, event: QEvent) -> None:
        self.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

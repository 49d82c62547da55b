"""As in the lesson, the weight table has a row for each feature and a column for each node."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QFontMetrics

from gui.som.highlight import feature_digits, focused_node, highlight, node_summary, sample_names
from gui.widgets.controls import SteadyLabel, column
from gui.widgets.grid import Cell, Content, Grid
from gui.widgets.names import feature_with_symbol
from gui.widgets.theme import look
from gui.widgets.view import View
from models.language import N_, _
from models.som.learner import SomFrame
from models.working.columns import ColumnFormat
from models.working.digits import change, is_tiny_change
from models.working.focus import Focus

FEW_NODES = 3  # leave room to show each change as old → new
MOST_COLUMNS = 12  # of features, in the table of samples


class WeightTable(View[SomFrame]):
    key = "weights"
    title = N_("Weights")
    quiz_safe = True

    def __init__(self) -> None:
        super().__init__()
        self.grid, self.samples = Grid(_("Weights")), Grid(_("Samples and their nodes"))
        for grid in (self.grid, self.samples):
            grid.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            grid.setSelectionMode(Grid.SelectionMode.NoSelection)
            grid.setMouseTracking(True)
        self.grid.entered.connect(lambda index: self.pointed.emit(Focus("node", index.column())))
        self.grid.clicked.connect(lambda index: self.choose(Focus("node", index.column())))
        self.samples.entered.connect(lambda index: self.pointed.emit(Focus("sample", index.row())))
        self.samples.clicked.connect(lambda index: self.choose(Focus("sample", index.row())))
        self.samples.share_width(64)
        self.caption = SteadyLabel("muted")
        self._box = column(self.grid, self.samples, self.caption, spacing=8)
        self.setLayout(self._box)
        self._size = 13.0  # of the type
        self._followed: int | None = None

    def tables(self) -> list[str]:
        return ["weights", "results"]

    def draw(self) -> None:
        features, nodes = self.scene.frame.state.weights.T.shape
        few = nodes <= FEW_NODES
        letters = max(self.scene.view.digits, 5) + 3  # of a number
        self.grid.share_width(12 * letters)
        letters = 2 * letters + 1 if few else letters + 1
        self.caption.setVisible(
            self.is_large and self.scene.frame.learner.settings.scaling != "none"
        )
        self.caption.say(_("In the data's own units. The rule itself works on scaled numbers."))
        self.grid.show_content(self._weights(few))
        self.samples.setVisible(self.is_large)
        if self.is_large:
            self.samples.show_content(self._samples())
        rows = features + 3 + min(len(self.scene.frame.learner.x), 6) + 1
        room = self.height() / look.scale - 40
        tall = float(np.clip(room / rows, 24, 64)) if self.is_large else 22
        across = self.width() / look.scale / (min(nodes, 6) * letters + 9)  # for each letter
        self._size = max(min(tall * 0.56, across / 0.64), 13)
        for grid in (self.grid, self.samples):
            grid.set_type(look.px(tall), self._size)
        self._box.setStretch(0, min(features + 3, 14))
        self._box.setStretch(1, rows - features - 3)
        node = None if self.underMouse() else focused_node(self.scene)
        node = highlight(self.scene).winner if node is None else node
        if node is not None and node != self._followed and not self.underMouse():
            top = max(self.grid.rowAt(0), 0)
            self.grid.scrollTo(self.grid.model().index(top, node))
        self._followed = node

    def _weights(self, few: bool) -> Content:
        frame, c, active = self.scene.frame, look.colours, highlight(self.scene)
        before, now, focus = frame.before.weights, frame.state.weights, focused_node(self.scene)
        features, scores = now.shape[1], None
        if frame.taken and frame.sample is not None:
            scores = frame.learner.shown_scores(frame.taken.scores)
        settings, raw = frame.learner.settings, frame.experiment.scaled.to_raw
        digits, olds, news = max(feature_digits(self.scene)), raw(before), raw(now)
        write = replace(ColumnFormat.of(news, digits, olds), hides_tiny=True)
        write_score = ColumnFormat.of([] if scores is None else scores, self.scene.view.digits)
        score = settings.scaled_name("D" if settings.match == "distance" else "S")
        names = [*self._features(features), score]
        if not self.scene.quiz:
            names.append(_("samples"))

        def cell(i: int, j: int) -> Cell:
            fill, won = c.line if j == focus else None, j == active.winner
            if i == features + 1:
                text, tip = sample_names(frame, j, 6), node_summary(frame, j)
                return Cell(text, colour=c.muted, fill=fill, tip=tip)
            if i == features:
                text = "" if scores is None else write_score(scores[j])
                won = won and self.scene.probe is None
                return Cell(text, colour=c.accent if won else c.muted, fill=fill, bold=won)
            old, new = olds[j, i], news[j, i]
            if before[j, i] == now[j, i]:
                return Cell(write(new), fill=fill)
            moved, tiny = change(old, new, digits), is_tiny_change(new, old, digits)
            both = " → ".join(dict.fromkeys([write(old), write(new)]))
            if tiny:
                both, won = write(old) + moved[moved.index(" ") :], False
            text = both if few and self._fits(both, not tiny) else write(new)
            return Cell(text, colour=c.accent, fill=fill or c.accent_soft, tip=moved, bold=won)

        return Content(
            len(names), settings.node_titles(frame.experiment.data), names.__getitem__, cell
        )

    def _samples(self) -> Content:
        frame, c = self.scene.frame, look.colours
        data, x, current = frame.experiment.data, frame.experiment.data.x, self.scene.sample
        focus = self.scene.focused("sample", len(x))
        writers = [ColumnFormat.of(each, self.scene.view.digits) for each in x.T[:MOST_COLUMNS]]

        def cell(k: int, column: int) -> Cell:
            fill = c.line if k == focus else c.accent_soft if k == current else None
            node = "?" if self.scene.quiz else str(frame.metrics.winners[k] + 1)
            text = writers[column - 1](x[k, column - 1]) if column else node
            return Cell(text, fill=fill, bold=not column)

        columns = [_("its node"), *self._features(min(x.shape[1], MOST_COLUMNS))]
        return Content(len(x), columns, data.sample_name, cell)

    def _fits(self, text: str, bold: bool) -> bool:
        metrics = QFontMetrics(look.font(self._size, bold=bold))
        return metrics.horizontalAdvance(text) < self.grid.columnWidth(0) - 8

    def _features(self, count: int) -> list[str]:
        experiment = self.scene.frame.experiment
        letter = experiment.settings.symbols.input
        return [feature_with_symbol(experiment.data, i, letter) for i in range(count)]

    def resizeEvent(self, event: QEvent) -> None:
        self.redraw()

    def leaveEvent(self, event: QEvent) -> None:
        self.pointed.emit(None)

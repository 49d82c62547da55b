"""Show how well the model does, on the training rows and on the test rows."""

import math
from functools import partial
from html import escape

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QTextBrowser

from gui.results import tables
from gui.results.score_texts import measures
from gui.widgets.controls import Combo, SteadyLabel, column, label, row
from gui.widgets.grid import Content, Grid
from gui.widgets.job import Job
from gui.widgets.theme import look
from gui.widgets.view import View
from models.language import N_, _
from models.numeric import Ints
from models.run.timeline import AnyFrame
from models.som.clusters import node_clusters
from models.som.learner import Som
from models.working.digits import stated

CAPTION_LINES = 3  # A longer caption scrolls.


class Results(View[AnyFrame]):
    key = "results"
    title = N_("Results")

    def __init__(self) -> None:
        super().__init__()
        self.scores = SteadyLabel("")
        self.chooser = Combo(_("Table of results"), self._turn_to, letters=18)
        self.chooser.setObjectName("tool")
        self.grid = Grid(_("Results"))
        self.grid.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.grid.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.grid.verticalHeader().setMinimumSectionSize(look.px(24))
        self.grid.clicked.connect(self._click)
        self.caption = QTextBrowser()
        self.caption.setFrameShape(QFrame.Shape.NoFrame)
        self.caption.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.caption.setAccessibleName(_("Samples"))
        self.caption.document().setDocumentMargin(0)
        self.caption.document().documentLayout().documentSizeChanged.connect(self._fit_caption)
        self._heading = label(rich=True)
        self.corner = row(spacing=2)
        top = row(self._heading, self.chooser, None, self.corner)
        self.setLayout(column(top, self.scores, self.grid, self.caption, spacing=4))
        self._table: tables.Table | None = None
        self._stretched = False
        self._clusters: Job[Ints] = Job(self, self.redraw)

    def _pages(self) -> dict[str, str]:
        """Return the titles of the tables on offer. The first is shown until another is chosen."""
        frame, pages = self.scene.frame, {}
        if isinstance(frame.learner, Som):
            if frame.learner.settings.clusters:
                pages["clusters"] = _("Samples of each cluster")
            pages["nodes"] = _("Samples of each node")
        if frame.test and frame.test.labelled:
            pages["test"] = _("Confusion, test rows")
        if frame.test:
            pages["rows"] = _("Each test row")
        elif frame.training.targets is not None:
            pages["rows"] = _("Each sample")
        if frame.training.labelled:
            pages["training"] = _("Confusion, training rows")
        return pages

    def _make(self, page: str) -> tables.Table | None:
        scene, frame = self.scene, self.scene.frame
        if page == "clusters":
            weights, count = frame.state.weights, frame.learner.settings.clusters
            work = partial(node_clusters, weights, count)
            found = self._clusters.answer((weights.tobytes(), count), work, self.exported)
            return None if found is None else tables.holdings(scene, found)
        if page == "nodes":
            return tables.holdings(scene, None)
        return tables.each_row(scene) if page == "rows" else tables.confusion(scene, page)

    def draw(self) -> None:
        pages, wanted = self._pages(), self.scene.view.results
        page = wanted if wanted in pages else next(iter(pages), "")
        self.chooser.offer(pages.items(), page)
        self.chooser.setVisible(len(pages) > 1 and not self.exported)
        title = pages[page] if page and self.chooser.isHidden() else ""
        self._heading.setText(f"<b>{escape(_(self.title))}</b> &nbsp; {escape(title)}")
        self.scores.say("<br>".join(self._lines()))
        self._table = table = self._make(page) if page else None
        if table:
            self._fill_room(table, is_matrix=page in ("training", "test"))
        self.grid.show_content(table.content if table else Content())
        header = self.grid.horizontalHeader()
        if table and table.lists:
            header.setSectionResizeMode(header.ResizeMode.Fixed)
            for i in range(len(table.content.columns) - 1):
                header.resizeSection(i, look.px(72))
        else:
            self.grid.share_width(40)
        header.setStretchLastSection(bool(table and table.lists))
        caption = table.caption if table else _("Working…") if page else ""
        if table and not self.exported:
            caption = f"{caption} {table.hint}".strip()
        if caption != self.caption.toPlainText():
            self.caption.setPlainText(caption)

    def _fill_room(self, table: tables.Table, is_matrix: bool) -> None:
        """Enlarge a confusion matrix, or any small table that is presented, to fill its room."""
        rows, names = table.content.rows + 1, table.content.columns
        across, tall = self.width() / look.scale / (len(names) + 1), 24.0
        if is_matrix or (self.is_large and not self.interactive and not table.lists):
            room = min((self.height() / look.scale - 110) / rows, across / 2)
            tall = min(max(room, 24), 44 if self.interactive else 72)
        size = max(min(tall * 0.42, across / (0.6 * max(map(len, names), default=0) + 1)), 13)
        header = self.grid.verticalHeader()
        if is_matrix != self._stretched:
            self._stretched, modes = is_matrix, header.ResizeMode
            self.grid.show_content(Content())  # Otherwise the rows would keep their heights.
            header.setSectionResizeMode(modes.Stretch if is_matrix else modes.Fixed)
        self.grid.set_type(look.px(tall), size)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def spare_height(self) -> int:
        return self.grid.spare_height()

    def _lines(self) -> list[str]:
        frame = self.scene.frame
        if not len(frame.training):
            return []
        parts = {_("Training rows"): measures(frame.training)}
        if isinstance(frame.learner, Som) and not math.isnan(frame.metrics.topographic_error):
            error = stated(_("topographic error"), frame.metrics.topographic_error)
            parts[_("Training rows")].append(error)
        if frame.test:
            parts[_("Test rows")] = measures(frame.test) or [_("their answers are not known")]
        return [f"<b>{escape(name)}:</b> {escape(', '.join(said))}" for name, said in parts.items()]

    def _fit_caption(self) -> None:
        most = self.fontMetrics().lineSpacing() * CAPTION_LINES * (3 if self.is_large else 1)
        needed = math.ceil(self.caption.document().size().height())
        self.caption.setFixedHeight(min(needed, most) + 2)

    def _turn_to(self, page: str) -> None:
        self.adjust(results=page, cell=None)

    def _click(self, index: QModelIndex) -> None:
        if self._table:
            self.adjust(**self._table.clicked(index.row(), index.column()))

"""Show how well the model does, on the training rows and on the test rows."""

from functools import partial
from html import escape

from PySide6.QtCore import QEvent, QModelIndex, QObject, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent

from gui.plots.legend import Legend
from gui.results import tables
from gui.results.bars import BarPainter
from gui.results.fit import FitPlot
from gui.results.holdings import Holdings
from gui.results.score_texts import scores_html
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

LEAST_FOR_SCORES = 250  # A narrower view gives only the first score.
LEAST_FOR_CAPTION = 180  # A lower view needs all its height for the table or the plot.
LEAST_ROW, MOST_ROW = 18, 110  # The rows share the height. A picture is cropped instead.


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
        self.grid.verticalHeader().setMinimumSectionSize(look.px(LEAST_ROW))
        self.grid.setItemDelegate(BarPainter(self.grid))
        # The usual padding would cut the letters of a low row.
        self.grid.verticalHeader().setStyleSheet("::section { padding-top: 0; padding-bottom: 0 }")
        # Watching the viewport would loop for ever, as scroll bars resize it when they come and go.
        self.grid.installEventFilter(self)
        self.grid.clicked.connect(self._click)
        self.caption = Legend(self)
        self._fit: FitPlot | None = None  # It is made when it is first needed.
        self._heading = label(rich=True)
        self.corner = row(spacing=2)
        top = row(self._heading, self.chooser, None, self.corner)
        self._box = column(top, self.scores, self.grid, self.caption, spacing=4)
        self.setLayout(self._box)
        self._table: tables.Table | None = None
        self._page = ""
        self._subject: object = None  # For a new one, the labels may take less room.
        self._clusters: Job[Ints] = Job(self, self.redraw)

    def _pages(self) -> dict[str, str]:
        """Return the titles of the tables on offer. The first is shown until another is chosen."""
        frame, pages = self.scene.frame, {}
        if frame.test and frame.training.targets is not None and not frame.test.regression():
            pages["rows"] = _("Each test row")  # The predictions are what is asked for.
        if isinstance(frame.learner, Som):
            if frame.learner.settings.clusters:
                pages["clusters"] = _("Samples of each cluster")
            pages["nodes"] = _("Samples of each node")
        if frame.training.targets is not None:
            pages["fit"] = _("Output against target")
        if frame.test and frame.test.labelled:
            pages["test"] = _("Confusion, test rows")
        if frame.test:
            pages["rows"] = _("Each test row")
        elif frame.training.targets is not None:
            pages["rows"] = _("Each sample")
        if frame.training.labelled:
            pages["training"] = _("Confusion, training rows")
            pages["scores"] = _("Precision and recall")
        return pages

    def _make(self, page: str) -> tables.Table | None:
        scene, frame = self.scene, self.scene.frame
        if page == "clusters":
            weights, count = frame.state.weights, frame.learner.settings.clusters
            work = partial(node_clusters, weights, count)
            found = self._clusters.answer((weights.tobytes(), count), work, self.exported)
            return None if found is None else Holdings(scene, found).table()
        if page == "nodes":
            return Holdings(scene, None).table()
        if page == "scores":
            return tables.class_scores(scene)
        return tables.each_row(scene) if page == "rows" else tables.confusion(scene, page)

    def draw(self) -> None:
        pages, wanted = self._pages(), self.scene.view.results
        self._page = page = wanted if wanted in pages else next(iter(pages), "")
        self.chooser.offer(pages.items(), page)
        self.chooser.setVisible(len(pages) > 1 and not self.exported)
        title = pages[page] if page and self.chooser.isHidden() else ""
        self._heading.setText(f"<b>{escape(_(self.title))}</b> &nbsp; {escape(title)}")
        self.scores.say(scores_html(self.scene.frame, self.width() < look.px(LEAST_FOR_SCORES)))
        if (subject := (self.scene.frame.experiment, page)) != self._subject:
            self._subject = subject
            self.scores.relax()
            self.caption.say("")
            self.caption.relax()
        self.grid.setVisible(page != "fit")
        if self._fit:
            self._fit.setVisible(page == "fit")
        self.caption.setVisible(self.height() >= look.px(LEAST_FOR_CAPTION))
        if page == "fit":
            self.caption.say(self._fit_plot().show_scene(self.scene, self.is_large))
            return
        self._table = table = self._make(page) if page else None
        self.grid.show_content(table.content if table else Content())
        caption = table.caption if table else _("Working…") if page else ""
        if table and table.hint and self.interactive:
            caption += (" " if caption.endswith(".") else "<br>") + escape(table.hint)
        self.caption.say(caption.removeprefix("<br>").removesuffix("<br>").strip())
        self._fill_room()

    def _fit_plot(self) -> FitPlot:
        if not self._fit:
            self._fit = plot = FitPlot()
            self._box.insertWidget(2, plot, 1)
            plot.clicked.connect(lambda point: self.choose(plot.sample_at(point)))
        return self._fit

    def _fill_room(self) -> None:
        """Share the grid's room among the rows and columns, in type that suits them."""
        if not self._table:
            return
        grid, content, shares = self.grid, self._table.content, self._table.shares
        header, room = grid.horizontalHeader(), grid.contentsRect()
        header.setVisible(titled := any(content.columns))
        rough = room.height() / look.scale / (content.rows + titled)
        across = room.width() / look.scale / (len(content.columns) + 1)
        letters = 0.62 * max(map(len, content.columns), default=0) + 1.5
        size = min(rough * 0.45, across / max(letters, 4), 16 if self.interactive else 28)
        size = max(size, 13 if rough >= 24 and titled else 11)
        metrics = QFontMetrics(look.font(size))
        header.setFixedHeight(metrics.height() + look.px(8))
        ends = {*range(min(content.rows, 30)), *range(content.rows)[-30:]}
        widest = max((metrics.horizontalAdvance(content.row_name(i)) for i in ends), default=0)
        grid.verticalHeader().setFixedWidth(widest + look.px(20))
        grid.updateGeometries()  # Otherwise a wider header would lie over the first column.
        tall = (room.height() - titled * header.height()) // max(content.rows, 1)
        tall = min(tall, look.px(MOST_ROW)) if self.exported or content.rows == 1 else tall
        grid.set_type(max(tall, look.px(LEAST_ROW)), size)
        grid.share_width(24)
        header.setStretchLastSection(bool(shares))
        if shares:
            header.setSectionResizeMode(header.ResizeMode.Fixed)
            width = room.width() - grid.verticalHeader().width()
            for i, share in enumerate((*shares[:-1], 0)):  # The last column takes what is left.
                header.resizeSection(i, width * share // sum(shares))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fill_room()
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.redraw()

    def spare_height(self) -> int:
        return self.grid.spare_height() if self.grid.isVisible() else 0

    def tables(self) -> list[str]:
        rows = "test" if self.scene.frame.test else "results"
        named = {"training": "confusion", "test": "test-confusion", "rows": rows, "fit": rows}
        return [named.get(self._page, self._page)]

    def _turn_to(self, page: str) -> None:
        self.adjust(results=page, cell=None)

    def _click(self, index: QModelIndex) -> None:
        if self._table:
            self.adjust(**self._table.clicked(index.row(), index.column()))

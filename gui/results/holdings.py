"""Count the samples that each node or cluster of a map holds, with a bar by class for each."""

import math
from html import escape

import numpy as np

from gui.plots import samples
from gui.plots.shapes import key, legend
from gui.results.bars import BarCell
from gui.results.score_texts import described, has_own_names, listed
from gui.results.tables import Table, choosing
from gui.widgets.grid import Cell, Content
from gui.widgets.names import cluster_name, counted, shortened
from gui.widgets.theme import look
from gui.widgets.view import AnyScene
from models.language import _
from models.numeric import Ints
from models.run.scores import Score
from models.som.learner import Som
from models.working.focus import Focus

MOST_ROWS = 12  # More nodes than this are set side by side, as on the map.
MOST_ACROSS = 16
MOST_NAMES = 40


class Holdings:
    """The groups are the nodes, or else the `clusters` to which the nodes belong."""

    def __init__(self, scene: AnyScene, clusters: Ints | None) -> None:
        frame, chosen = scene.frame, scene.view.chosen
        self._scene, self._data, self._of_nodes = scene, frame.learner.data, clusters is None
        self._groups = np.arange(len(frame.state.weights)) if clusters is None else clusters
        self._count = int(self._groups.max()) + 1
        self._own = self._owners(frame.training)
        self._tested = self._owners(frame.test) if frame.test else None
        self._sizes = np.bincount(self._own, minlength=self._count)
        self._classes = samples.by_class(self._data)
        self._by_class = np.array(
            [np.bincount(self._own[g.members], minlength=self._count) for g in self._classes]
        ).reshape(-1, self._count)
        self._chosen = None
        if chosen and chosen.kind == "node" and chosen.index < len(self._groups):
            self._chosen = int(self._groups[chosen.index])

    def _owners(self, score: Score) -> Ints:
        assert score.predicted.winners is not None
        return self._groups[score.predicted.winners]

    def table(self) -> Table:
        named = has_own_names(self._data)
        everyone = self._own if self._tested is None else np.append(self._own, self._tested)
        held = np.unique(everyone).tolist()
        if named and len(held) <= samples.MOST_NAMED:
            return self._in_rows(held, named)
        if self._count <= MOST_ROWS or not self._of_nodes:
            return self._in_rows(list(range(self._count)), named)
        return self._side_by_side()

    def _in_rows(self, groups: list[int], named: bool) -> Table:
        columns = [_("samples")] if self._tested is None else [_("training"), _("test")]

        def cell(row: int, column: int) -> Cell:
            bar = self._bar(groups[row])
            if not column:
                return bar
            if column == 1 and self._tested is not None:
                return Cell(f"{np.count_nonzero(self._tested == groups[row]):,}", fill=bar.fill)
            members = np.flatnonzero(self._own == groups[row]).tolist()
            return Cell(listed(self._data, members, MOST_NAMES), fill=bar.fill, tip=bar.tip)

        columns += [_("names")] * named
        content = Content(len(groups), columns, lambda row: self._name(groups[row]), cell)
        return Table(
            content,
            self._caption(""),
            _("Click a row to mark its samples.") if self._of_nodes else _("Click a row."),
            lambda row, _column: self._choose(groups[row]),
            shares=(3, *[1] * (self._tested is not None), *[6] * named),
        )

    def _side_by_side(self) -> Table:
        learner = self._scene.frame.learner
        assert isinstance(learner, Som)
        as_map = learner.lattice.rows > 1 and 1 < learner.lattice.columns <= MOST_ACROSS
        across = learner.lattice.columns if as_map else 5 if self._count <= 40 else 10

        def cell(row: int, column: int) -> Cell:
            node = row * across + column
            return self._bar(node) if node < self._count else Cell()

        def span(row: int) -> str:
            return f"{row * across + 1}–{min((row + 1) * across, self._count)}"

        def clicked(row: int, column: int) -> dict[str, object]:
            node = row * across + column
            return self._choose(node) if node < self._count else {}

        content = Content(math.ceil(self._count / across), [""] * across, span, cell)
        caption = self._caption(_("A cell for each node, with its number of samples."))
        return Table(content, caption, _("Click a cell."), clicked)

    def _bar(self, group: int) -> BarCell:
        c, most, size = look.colours, max(int(self._sizes.max()), 1), int(self._sizes[group])
        colours = [each.colour for each in self._classes]
        if self._data.y is None:
            colours = [c.accent if self._of_nodes else c.of_group(group)]
        counts = self._by_class[:, group].tolist()
        return BarCell(
            f"{size:,}",
            colour=None if size else c.muted,
            fill=c.accent_soft if group == self._chosen else None,
            tip=f"{self._name(group)}: {counted(size)}",
            parts=tuple((n / most, ink) for n, ink in zip(counts, colours, strict=True) if n),
            longest=f"{most:,}",
        )

    def _name(self, group: int) -> str:
        if self._of_nodes:
            return _("node {number}").format(number=group + 1)
        return cluster_name(group)

    def _caption(self, usual: str) -> str:
        classes = [g for g in self._classes if g.label and len(g.members)][: samples.MOST_IN_LEGEND]
        keys = legend([key("■", group.colour, shortened(group.title, 20)) for group in classes])
        keys = keys and f"{_('Classes')}: {keys}"
        if (group := self._chosen) is not None:
            members = described(self._data, np.flatnonzero(self._own == group), MOST_NAMES)
            usual = f"{self._name(group)}: {members}"
            if self._tested is not None:
                usual += f"; {_('test')}: {np.count_nonzero(self._tested == group):,}"
        return "<br>".join(filter(None, [keys, escape(usual)]))

    def _choose(self, group: int) -> dict[str, object]:
        node = int((self._groups == group).argmax())
        return choosing(self._scene.view, Focus("node", node))

"""The phases, then formula, numbers and result, as text that can be selected and read aloud."""

from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QTextBrowser

from gui.board import Board, Divider, Equation, Fold, Line, Note
from gui.widgets.controls import FlowLayout, boxed, button, column, row
from gui.widgets.theme import SANS, look
from gui.widgets.view import Scene, View
from gui.workbench.tab import Tab
from models.language import N_, _
from models.run.clock import Position
from models.run.timeline import AnyFrame
from models.working.arithmetic import work_out
from models.working.focus import Focus, Kind

SIZES = 21, 19, 17, 16, 15, 14, 13  # of the arithmetic; the largest that fits is taken


class Blackboard(View[AnyFrame]):
    key = "board"
    title = N_("Blackboard")

    sought = Signal(object)  # a Position

    def __init__(self, tab: Tab) -> None:
        super().__init__()
        self._tab = tab
        self._html, self._size = "", 2
        self.pills = [
            button("", partial(self._seek, phase), _("Go to this phase of the step."), "phase")
            for phase in range(1, 6)
        ]
        for pill in self.pills:
            pill.setCheckable(True)
        self.text = QTextBrowser()
        self.text.setAccessibleName(_("Blackboard"))
        self.text.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.text.setOpenLinks(False)
        self.text.setAcceptDrops(False)
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.document().setDocumentMargin(0)
        self.text.highlighted.connect(self._point)
        self.text.anchorClicked.connect(self._follow)
        self.corner = row(boxed(FlowLayout(*self.pills)), spacing=0)
        self.corner.setStretch(0, 1)
        self.setLayout(column(self.corner, self.text))

    def draw(self) -> None:
        frame = self.scene.frame
        names = self._tab.phase_names(frame.experiment)
        if not frame.learner.clock.ends_epoch(frame.position.step):
            names.pop()
        for phase, pill in enumerate(self.pills, 1):
            pill.setVisible(phase <= len(names))
            pill.setEnabled(not self.scene.quiz or phase <= frame.position.phase)
            pill.setChecked(phase == frame.position.phase)
            if phase <= len(names) and pill.text() != names[phase - 1]:
                pill.setText(names[phase - 1])
                pill.setAccessibleName(names[phase - 1])
        html = to_html(self._tab.board(self.scene), self.scene)
        if html != self._html:
            self._html, scrolled = html, self.text.verticalScrollBar().value()
            self.text.setHtml(html)
            self._fit()
            self.text.verticalScrollBar().setValue(scrolled)

    def _fit(self) -> None:
        """Smaller type where the text would not fit. It grows back only when the room changes."""
        document, last = self.text.document(), len(SIZES) - 1
        while True:
            font = look.font(SIZES[self._size], serif=True)
            if document.defaultFont() != font:
                document.setDefaultFont(font)
            fits = document.size().height() <= self.text.viewport().height()
            if fits or self._size == last or self.scene.view.unfolded:
                return
            self._size += 1

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.relax()

    def relax(self) -> None:
        self._size = 0 if self.width() > look.px(560) else 2
        if self._html:
            self._fit()

    def _seek(self, phase: int) -> None:
        self.sought.emit(Position(max(self.scene.frame.position.step, 1), phase))
        self.draw()

    def _point(self, link: QUrl) -> None:
        self.pointed.emit(_focus(link))

    def _follow(self, link: QUrl) -> None:
        if focus := _focus(link):
            self.choose(focus)
        else:
            self.adjusted.emit(replace(self.scene.view, unfolded=not self.scene.view.unfolded))


def _focus(link: QUrl) -> Focus | None:
    kinds: tuple[Kind, ...] = get_args(Kind)
    return next((Focus(kind, int(link.path())) for kind in kinds if kind == link.scheme()), None)


def _aside(text: str) -> str:
    families = ",".join(f"'{family}'" for family in SANS)
    style = f"color:{look.colours.muted}; font-family:{families}; font-size:{look.px(12.5)}px"
    return f'<span style="{style}">{text}</span>'


def to_html(board: Board, scene: Scene[AnyFrame]) -> str:
    rows = [_row(_aside(board.caption))]
    if board.formula:
        rows.append(_row(f"<big>{board.formula}</big>", 'align="center"'))
    rows += [_line(line, scene) for line in board.lines]
    if any(isinstance(line, Equation) and line.expression.is_folded for line in board.lines):
        rows.append(_row(_aside(_("[ ] holds the sum of the terms that are not written out."))))
    return f'<table width="100%" cellspacing="1" cellpadding="4">{"".join(rows)}</table>'


def _row(html: str, attributes: str = "") -> str:
    return f"<tr><td {attributes}>{html}</td></tr>"


def _link(target: str, html: str, colour: str) -> str:
    return f'<a href="{target}" style="color:{colour}; text-decoration:none">{html}</a>'


def _line(line: Line, scene: Scene[AnyFrame]) -> str:
    c = look.colours
    if isinstance(line, Divider):
        return _row("", f'style="border-bottom: 1px solid {c.line}; font-size: 1px; padding: 0"')
    if isinstance(line, Note):
        return _row(_aside(line.text))
    if isinstance(line, Fold):
        return _row(
            _link("fold:", _aside(f"{'▴' if scene.view.unfolded else '▸'} {line.text}"), c.muted)
        )
    html = _equation(line) if isinstance(line, Equation) else line.text
    focused = line.focus is not None and line.focus in (scene.pointed, scene.view.chosen)
    if line.focus:
        html = _link(f"{line.focus.kind}:{line.focus.index}", html, c.ink)
    fill = c.line if focused else c.accent_soft if line.marked else None
    return _row(html, f'bgcolor="{fill}"' if fill else "")


def _equation(line: Equation) -> str:
    worked = work_out(line.expression, line.result)
    colour = look.colours.accent if line.marked else look.colours.ink
    result = f'<b style="color:{colour}">{worked.result}</b>'
    # Lines break before a plus sign or the result, not within a term.
    expression = worked.expression.replace(" ", "&nbsp;").replace("&nbsp;+", " +")
    steps = f"{worked.opening}&nbsp;{expression} " * (worked.expression != worked.result)
    remark = f" &nbsp;{_aside(line.remark)}" * bool(line.remark)
    return f"{line.name}&nbsp;{steps}{worked.closing}&nbsp;{result}{remark}"

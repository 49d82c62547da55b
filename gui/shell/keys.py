"""Help ▸ Keys: a sheet of all keys, made from the menus' own tables."""

import re
from collections.abc import Callable, Iterator, Sequence
from html import escape
from itertools import combinations, pairwise, starmap

from PySide6.QtGui import QKeySequence, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QWidget

from gui.shell.menus import Action, Item, Menu
from gui.widgets.controls import boxed, button, column, row
from gui.widgets.theme import look
from models.language import _

Group = tuple[str, list[tuple[str, list[str]]]]  # It has a title, and each action's text and keys.
COLUMNS = 3
WIDTH, TEXT_SIZE = 1060, 13
ON_KEYBOARDS = {"Left": "←", "Right": "→", "Up": "↑", "Down": "↓", "Return": "Enter"}


def spelt(key: str) -> str:
    """Spell a key as the keyboard does. A Mac has signs, which Qt knows."""
    sequence = QKeySequence(key)
    native = sequence.toString(QKeySequence.SequenceFormat.NativeText)
    if re.search("[←-⏿]", native):
        return native
    # Elsewhere Qt would translate the names, which a Korean keyboard has in English.
    return re.sub(r"\w+", lambda name: ON_KEYBOARDS.get(name[0], name[0]), sequence.toString())


def _with_keys(items: Sequence[Item]) -> Iterator[Action]:
    for item in items:
        if isinstance(item, Menu) and not callable(item.items):
            yield from _with_keys(item.items)
        elif isinstance(item, Action) and item.keys:
            yield item


def groups_of(usual: list[Menu], presenting: list[Menu]) -> list[Group]:
    """List each menu's keys, and then those that are added while presenting."""

    def lines(menus: list[Menu], known: set[str]) -> list[tuple[str, list[str]]]:
        added = ((a.text, [key for key in a.keys if key not in known]) for a in _with_keys(menus))
        return [
            (text.rstrip("…"), [*dict.fromkeys(map(spelt, keys))]) for text, keys in added if keys
        ]

    groups = [(re.sub(r"\(&.\)|&", "", menu.text), lines([menu], set())) for menu in usual]
    always = {key for action in _with_keys(usual) for key in action.keys}
    groups.append((_("Only while presenting"), lines(presenting, always)))
    return [group for group in groups if group[1]]


def _in_columns(groups: list[Group]) -> list[list[Group]]:
    """Cut the groups into columns, so that the longest is as short as it can be."""
    cuts = combinations(range(1, len(groups)), COLUMNS - 1)
    ways = ([groups[a:b] for a, b in pairwise((0, *cut, len(groups)))] for cut in cuts)
    return min(ways, key=lambda way: max(sum(len(g[1]) + 2 for g in each) for each in way))


def _html(groups: list[Group], size: int) -> str:
    colours = look.colours
    rule = f"border-top: 1px solid {colours.line}; padding: {size // 4}px 0"
    cap = f'<span style="background: {colours.accent_soft}; color: {colours.accent}"> {{}} </span>'

    def line(text: str, keys: list[str]) -> str:
        caps = "".join("  " + cap.format(escape(key)) for key in keys)
        return (
            f'<tr><td style="{rule}">{escape(text)}</td>'
            f'<td align="right" style="{rule}; white-space: pre">{caps}</td></tr>'
        )

    def table(title: str, lines: list[tuple[str, list[str]]]) -> str:
        return (
            f'<table width="100%" style="border-collapse: collapse; margin-top: {size // 2}px">'
            f'<tr><th colspan="2" align="left" style="padding: 4px 0">{escape(title)}</th></tr>'
            f"{''.join(starmap(line, lines))}</table>"
        )

    cells = "".join(
        f'<td width="{100 // COLUMNS}%" style="padding: 0 {size}px">'
        f"{''.join(starmap(table, each))}</td>"
        for each in _in_columns(groups)
    )
    return f'<body style="font-size: {size}px"><table width="100%"><tr>{cells}</tr></table></body>'


class KeySheet(QDialog):
    """`menus` returns the menus, given whether the window is presenting."""

    def __init__(self, parent: QWidget, menus: Callable[[bool], list[Menu]]) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Keys"))
        self.finished.connect(self.deleteLater)
        self.text = QTextBrowser()
        self.text.setAccessibleName(_("Keys"))
        self.text.setStyleSheet("QTextBrowser { border: 0; }")
        close = button(_("Close"), self.accept)
        close.setDefault(True)
        card = boxed(column(self.text, margin=4), "card")
        self.setLayout(column(card, row(None, close), spacing=8, margin=12))
        self._fit(groups_of(menus(False), menus(True)), around=close.sizeHint().height() + 56)

    def _fit(self, groups: list[Group], around: int) -> None:
        """Use the largest type, up to the user's own, in which the sheet fits the screen."""
        room, trial = self.screen().availableSize() * 0.94, QTextDocument()
        width = min(look.px(WIDTH), room.width())
        trial.setTextWidth(width - 40)
        for size in range(look.px(TEXT_SIZE), 10, -1):
            trial.setHtml(html := _html(groups, size))
            if (height := round(trial.size().height()) + around) <= room.height():
                break
        self.text.setHtml(html)
        self.resize(width, min(height, room.height()))

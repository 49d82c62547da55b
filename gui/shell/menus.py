"""Build the menu bar from tables of actions, and keep it up to date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QMenuBar

Act = Callable[[], object]
Rule = Callable[[], bool]


@dataclass(frozen=True)
class Action:
    text: str
    act: Act
    keys: Sequence[str] = ()
    enabled: Rule | None = None
    ticked: Rule | None = None
    in_table: bool = False  # Its keys work in the Table window too.


@dataclass(frozen=True)
class Menu:
    text: str
    items: "Sequence[Item] | Callable[[], Sequence[Item]]"  # A function is asked at each opening.
    enabled: Rule | None = None


Item = Action | Menu | None
SEPARATOR = None


class MenuBar:
    def __init__(self, window: QMainWindow, perform: Callable[[Act], None], menus: list[Menu]):
        self._window, self._perform = window, perform
        self._enabled: dict[QAction, Rule] = {}
        self._ticked: dict[QAction, Rule] = {}
        self.table_actions: list[QAction] = []
        bar = QMenuBar()  # It is a new one, as PySide keeps every menu that a bar has had.
        window.setMenuBar(bar)
        for each in menus:
            self._set_up(bar.addMenu(each.text), each)
        self.refresh()

    def remove_keys(self) -> None:
        for action in self._window.actions():
            self._window.removeAction(action)

    def refresh(self) -> None:
        for action, rule in self._enabled.items():
            action.setEnabled(rule())
        for action, rule in self._ticked.items():
            action.setChecked(rule())

    def _set_up(self, widget: QMenu, menu: Menu) -> None:
        if menu.enabled:
            self._enabled[widget.menuAction()] = menu.enabled
        if callable(menu.items):
            widget.aboutToShow.connect(partial(self._refill, widget, menu.items))
        else:
            self._fill(widget, menu.items)

    def _refill(self, widget: QMenu, items: Callable[[], Sequence[Item]]) -> None:
        for action in widget.actions():
            self._enabled.pop(action, None)
            self._ticked.pop(action, None)
        widget.clear()
        self._fill(widget, items())
        self.refresh()

    def _fill(self, widget: QMenu, items: Sequence[Item]) -> None:
        for item in items:
            if isinstance(item, Action):
                self._connect(widget.addAction(item.text), item)
            elif isinstance(item, Menu):
                self._set_up(widget.addMenu(item.text), item)
            else:
                widget.addSeparator()

    def _connect(self, action: QAction, item: Action) -> None:
        action.triggered.connect(partial(self._perform, item.act))
        if item.keys:
            action.setShortcuts([QKeySequence(key) for key in item.keys])
            self._window.addAction(action)  # The keys then work with the menu bar hidden.
        if item.in_table:
            self.table_actions.append(action)
        if item.enabled:
            self._enabled[action] = item.enabled
        if item.ticked:
            action.setCheckable(True)
            self._ticked[action] = item.ticked

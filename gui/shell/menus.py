"""Build the menu bar from tables of actions, and keep it up to date."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QMenu, QMenuBar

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
    in_dialogs: bool = False  # Its keys work in every dialog, and it leaves the focus alone.


@dataclass(frozen=True)
class Menu:
    text: str
    items: "Sequence[Item] | Callable[[], Sequence[Item]]"  # A function is asked at each opening.
    enabled: Rule | None = None


Item = Action | Menu | None
SEPARATOR = None


class MenuBar(QObject):
    def __init__(self, window: QMainWindow, perform: Callable[[Act], None], menus: list[Menu]):
        bar = QMenuBar()  # It is a new one, as PySide keeps every menu that a bar has had.
        super().__init__(bar)
        self._window, self._perform = window, perform
        self._enabled: dict[QAction, Rule] = {}
        self._ticked: dict[QAction, Rule] = {}
        self.table_actions: list[QAction] = []
        self._dialog_actions: list[QAction] = []
        window.setMenuBar(bar)
        for each in menus:
            self._set_up(bar.addMenu(each.text), each)
        self.refresh()
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusWindowChanged.connect(self._lend_keys)

    def _lend_keys(self) -> None:
        active = QApplication.activeWindow()
        if isinstance(active, QDialog) and active in self._window.findChildren(QDialog):
            active.addActions(self._dialog_actions)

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
        if item.in_dialogs:
            self._dialog_actions.append(action)
            action.triggered.connect(lambda: item.act())
        else:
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

"""The menu bar, which holds every action with its shortcut."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMessageBox

from gui.desk import TABS
from gui.widgets import message_box
from models.examples import Example, examples_of
from models.language import _

if TYPE_CHECKING:
    from gui.window import Window


class Menus:
    def __init__(self, window: "Window") -> None:
        self._window, self._desk = window, window.desk
        self._rules: dict[QAction, Callable[[], bool]] = {}
        self._ticks: dict[QAction, Callable[[], bool]] = {}
        self._menus: list[QMenu] = []
        for title, fill in (
            (_("&File"), self._file),
            (_("&Edit"), self._edit),
            (_("&Run"), self._run),
            (_("E&xamples"), self._examples),
            (_("&View"), self._view),
            (_("&Help"), self._help),
        ):
            self._menus.append(menu := window.menuBar().addMenu(title))
            fill(menu)
        self.refresh()

    def remove(self) -> None:
        self._window.menuBar().clear()
        for action in self._window.actions():
            self._window.removeAction(action)
        for menu in self._menus:
            menu.deleteLater()

    def refresh(self) -> None:
        for action, rule in self._rules.items():
            action.setEnabled(rule())
        for action, rule in self._ticks.items():
            action.setChecked(rule())

    def _add(
        self,
        menu: QMenu,
        text: str,
        act: Callable[[], object],
        *keys: str,
        enabled: Callable[[], bool] | None = None,
        ticked: Callable[[], bool] | None = None,
    ) -> None:
        action = menu.addAction(text)
        action.triggered.connect(partial(self._window.perform, act))
        if keys:
            action.setShortcuts([QKeySequence(key) for key in keys])
            self._window.addAction(action)  # so that the keys work while the menu bar is hidden
        if enabled:
            self._rules[action] = enabled
        if ticked:
            action.setCheckable(True)
            self._ticks[action] = ticked

    def _file(self, menu: QMenu) -> None:
        add, documents = partial(self._add, menu), self._window.documents
        add(_("New"), self._desk.start_blank, "Ctrl+N")
        add(_("Open…"), documents.choose_and_open, "Ctrl+O")
        add(_("Save"), documents.save, "Ctrl+S")
        add(_("Save as…"), partial(documents.save, elsewhere=True), "Ctrl+Shift+S")
        menu.addSeparator()
        add(_("Quit"), self._window.close, "Ctrl+Q")

    def _edit(self, menu: QMenu) -> None:
        add, desk = partial(self._add, menu), self._desk
        add(
            _("Undo"),
            lambda: desk.session.undo(),
            "Ctrl+Z",
            enabled=lambda: desk.session.history.can_undo,
        )
        add(
            _("Redo"),
            lambda: desk.session.redo(),
            "Ctrl+Shift+Z",
            "Ctrl+Y",
            enabled=lambda: desk.session.history.can_redo,
        )
        menu.addSeparator()
        add(_("Table…"), self._window.edit_table, "Ctrl+T")
        send = menu.addMenu(_("Send the data to"))
        for model, tab in TABS.items():
            elsewhere = partial(self._is_behind, model)
            self._add(send, _(tab.title), partial(desk.send_data, model), enabled=elsewhere)

    def _is_behind(self, model: str) -> bool:
        return self._desk.model != model

    def _run(self, menu: QMenu) -> None:
        add, desk, _window = partial(self._add, menu), self._desk, self._window
        add(_("Next"), lambda: desk.player.step(), "Right", "PgDown")
        add(_("Back"), lambda: desk.player.back(), "Left", "PgUp")
        add(_("Play or pause"), lambda: desk.player.toggle(), "Space")
        add(_("Go to the start"), lambda: desk.player.to_start(), "Home")
        add(_("Run to the end"), lambda: desk.player.to_end(), "End")
        menu.addSeparator()
        add(_("Continue from here"), lambda: desk.session.continue_from_here())

    def _examples(self, menu: QMenu) -> None:
        for model, tab in TABS.items():
            menu.addSeparator()
            menu.addAction(_(tab.title)).setEnabled(False)
            for example in examples_of(model):
                self._add(menu, "    " + _(example.title), partial(self._open_example, example))

    def _open_example(self, example: Example) -> None:
        self._desk.open(example.open())

    def _view(self, menu: QMenu) -> None:
        add, _window = partial(self._add, menu), self._window
        for number, (model, tab) in enumerate(TABS.items(), 1):
            add(_(tab.title), partial(self._desk.switch, model), f"Ctrl+{number}")

    def _help(self, menu: QMenu) -> None:
        self._add(menu, _("About Neurochalk"), self._about)

    def _about(self) -> None:
        text = _(
            "Neurochalk is a simulator for teaching the perceptron and the self-organizing map.\n\n"
            "Iris (Fisher), Wine (Forina and others) and Digits (Alpaydin and Kaynak) come from "
            "the UCI Machine Learning Repository. The fonts are DejaVu and NanumGothic.\n\n"
            "It is built with Qt through PySide6 (LGPL 3), pyqtgraph and numpy."
        )
        box = message_box(self._window, text)
        box.setIcon(QMessageBox.Icon.Information)
        box.exec()
        box.deleteLater()

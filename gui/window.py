"""The main window. Its widgets can be built anew at any time, as all state is on the desk."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QTabBar

from gui.data.editor import TableEditor
from gui.data.section import DataSection
from gui.desk import TABS, Desk
from gui.documents import Documents, entry_name
from gui.keys import KeyKeeper
from gui.menus import Menus
from gui.preferences import Preferences
from gui.theme import apply_look
from gui.widgets import boxed, column, row
from gui.workbench.workbench import Workbench
from models.language import _


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        self.desk = Desk(self)
        self.documents = Documents(self, self.desk, self.preferences)
        self.editor: TableEditor | None = None
        self._benches: dict[str, Workbench] = {}
        KeyKeeper(self)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # a click anywhere ends typing
        self._build()
        self.desk.switched.connect(self._show_tab)
        self.desk.changed.connect(self._show_document)
        if not self.restoreGeometry(self.preferences.geometry):
            self.resize(self.screen().availableSize().boundedTo(QSize(1366, 768)))

    @property
    def bench(self) -> Workbench:
        return self._benches[self.desk.model]

    def _build(self) -> None:
        apply_look()
        self.menus = Menus(self)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName(_("Models"))
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for tab in TABS.values():
            self.tabs.addTab(_(tab.title))
        self.tabs.currentChanged.connect(self._choose_tab)
        self._stack = QStackedWidget()
        header = row(self.tabs, None)
        header.setContentsMargins(8, 0, 8, 1)
        self.setCentralWidget(boxed(column(boxed(header, "header"), self._stack, spacing=0)))
        self._show_tab()
        self._show_document()

    def _choose_tab(self, index: int) -> None:
        self.desk.switch(list(TABS)[index])

    def _show_tab(self) -> None:
        model = self.desk.model
        if model not in self._benches:
            data = DataSection(self.desk.session, self.documents.choose_and_open, self.edit_table)
            self._benches[model] = bench = Workbench(TABS[model], self.desk.player, data)
            for splitter, state in zip(
                bench.splitters, self.preferences.splitters.get(model, []), strict=False
            ):
                splitter.restoreState(state)
            bench.stage.status.linkActivated.connect(self._send_data)
            self._stack.addWidget(bench)
        self._close_editor()
        self._stack.setCurrentWidget(self.bench)
        self.tabs.setCurrentIndex(list(TABS).index(model))
        if not self.tabs.hasFocus():
            self.setFocus()

    def _send_data(self, model: str) -> None:
        self.perform(partial(self.desk.send_data, model))

    def _show_document(self) -> None:
        entry = self.desk.session.history.current
        self.setWindowTitle(f"{entry_name(entry)}{'*' * entry.unsaved} – Neurochalk")
        self.menus.refresh()

    def perform(self, act: Callable[[], object], *_checked: object) -> None:
        """Runs a menu's action, once whatever was being typed has been taken."""
        self.setFocus()
        with self.documents.reporting():
            act()
        self.menus.refresh()

    def edit_table(self) -> None:
        if self.editor is None:
            self.editor = TableEditor(self.desk.session, self)
            self.editor.table_pasted.connect(
                self.documents.paste_table, Qt.ConnectionType.QueuedConnection
            )
        self.editor.show()
        self.editor.activateWindow()

    def _close_editor(self) -> None:
        if self.editor:
            self.editor.close()
            self.editor.deleteLater()
            self.editor = None

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        """The file opens after the drop, so that the program it came from is not kept waiting."""
        files = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        for file in files[:1]:
            QTimer.singleShot(0, self, partial(self.documents.open, file))

    def _remember_layout(self) -> None:
        self.preferences.geometry = bytes(self.saveGeometry().data())
        for model, bench in self._benches.items():
            self.preferences.splitters[model] = [
                bytes(s.saveState().data()) for s in bench.splitters
            ]

    def closeEvent(self, event: QCloseEvent) -> None:
        self.setFocus()
        event.setAccepted(not self.desk.worker.isRunning() or self.documents.may_close())
        if event.isAccepted():
            self._remember_layout()
            self.preferences.save()
            self._close_editor()
            self.desk.close()

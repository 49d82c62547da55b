"""Build the main window. Its widgets can be built anew at any time, as they hold no state."""

from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget, QTabBar

from gui.classroom.challenge import Challenge
from gui.classroom.compare_page import ComparePage
from gui.classroom.comparison import Comparison
from gui.classroom.curtain import Curtain
from gui.classroom.guessing import Guessing
from gui.classroom.lesson_bar import LessonBar
from gui.classroom.lesson_editor import LessonEditor
from gui.classroom.lesson_player import LessonPlayer
from gui.classroom.lesson_writer import LessonWriter
from gui.classroom.quiz import Quiz, QuizPanel
from gui.classroom.undo import Undo
from gui.data.editor import TableEditor
from gui.data.pasting import has_picture
from gui.data.section import DataSection
from gui.exploring.view import Explore
from gui.export.exporter import Exporter
from gui.open_tabs import TABS, OpenTabs
from gui.shell.actions import menus_of
from gui.shell.documents import Documents
from gui.shell.key_focus import FocusKeyFilter
from gui.shell.menus import MenuBar
from gui.shell.preferences import Preferences
from gui.shell.projector import Projector
from gui.shell.recovery import Recovery
from gui.widgets.chooser import FileChooser, document_title
from gui.widgets.controls import boxed, button, column, label, row, show_error
from gui.widgets.grid import Grid
from gui.widgets.theme import apply_style_sheet, look
from gui.widgets.view import PlotState
from gui.workbench.pen import PenTool
from gui.workbench.player import Player
from gui.workbench.workbench import GAP, Workbench
from models.examples.course import CARDS
from models.language import _
from models.storage.lesson import localized

PRESENTING_SCALE = 1.35 / 720  # It is multiplied by the screen's height.
FIRST_SIZE = QSize(1366, 768)
TITLE_BAR = 48  # This is an upper bound, as the true height is known only once the window is up.


def _layout(model: str) -> str:
    """Return the key under which a tab's layout is kept. Each text size has its own."""
    return f"{model} {look.scale:g}"


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.preferences = Preferences.load()
        self.tabs = tabs = OpenTabs(self)
        self.quiz, self.comparison = Quiz(tabs), Comparison(tabs)
        self.lessons = LessonPlayer(tabs, self.quiz, self.comparison)
        self.guessing, self.challenge = Guessing(tabs, self.lessons), Challenge(tabs, self.lessons)
        self.writer = LessonWriter(tabs, self.lessons, Undo(tabs, self.lessons))
        self.recovery = Recovery(self.writer)
        self.chooser = FileChooser(self, self.preferences.folder)
        self.documents = Documents(self, self.writer, self.preferences, self.chooser)
        self.exporter = Exporter(self, tabs, self.comparison, self.chooser)
        self.curtain, self.projector = Curtain(self), Projector(self, self.preferences)
        self.editor: TableEditor | None = None
        self.presenting = False
        self._benches: dict[str, Workbench] = {}
        self._handlings: dict[str, dict[str, PlotState]] = {}  # They wait for new benches.
        tabs.guides += [self.guessing, self.challenge, self.lessons, self.quiz]
        FocusKeyFilter(self)
        self.setAcceptDrops(True)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # A click anywhere ends typing.
        self._build()
        tabs.switched.connect(self._show_tab)
        self.lessons.changed.connect(self._show_document)
        self.comparison.arranged.connect(self._show_comparison)
        self.projector.dismissed.connect(self.toggle_presenting)
        self.projector.resized.connect(self.prefer)
        self.recovery.failed.connect(self._report_recovery)
        self._place()

    def _place(self) -> None:
        """Put the window where it was last time, but wholly on the screen with its title bar."""
        restored = self.restoreGeometry(self.preferences.geometry)
        if not self.isMaximized():
            room = self.screen().availableGeometry().adjusted(0, TITLE_BAR, 0, 0)
            size = self.size() if restored else FIRST_SIZE
            place = QRect(QPoint(), size.boundedTo(room.size()))
            place.moveCenter(self.geometry().center() if restored else room.center())
            place.moveLeft(min(max(place.left(), room.left()), room.right() + 1 - place.width()))
            place.moveTop(min(max(place.top(), room.top()), room.bottom() + 1 - place.height()))
            self.setGeometry(place)

    def appear(self) -> None:
        """Show the window. If it needs the whole screen, let the desktop maximize it."""
        room = self.screen().availableSize()
        if self.width() >= room.width() and self.height() + TITLE_BAR >= room.height():
            self.showMaximized()
        else:
            self.show()

    @property
    def bench(self) -> Workbench:
        return self._benches[self.tabs.model]

    @property
    def active_player(self) -> Player | Comparison:
        """Return what the transport's keys drive."""
        return self.comparison if self.comparison.runs else self.tabs.player

    @property
    def pen_tool(self) -> PenTool | None:
        return self.bench.pen.tool if self.tabs.model in self._benches else None

    def _build(self) -> None:
        magnified = max(self.screen().size().height(), 720) * PRESENTING_SCALE
        self.preferences.apply(magnified if self.presenting else 1)
        apply_style_sheet(self)
        self.menus = MenuBar(self, self.perform, menus_of(self))
        self.tab_bar = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tab_bar.setAccessibleName(_("Models"))
        self.tab_bar.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for tab in TABS.values():
            self.tab_bar.addTab(_(tab.title))
        self.tab_bar.currentChanged.connect(lambda index: self.tabs.switch(list(TABS)[index]))
        self._quiz = button(_("Quiz"), self._doing(self.quiz.toggle), _("Predict, then reveal"))
        self._quiz.setCheckable(True)
        compare = button(_("Compare"), self._doing(self.pin), _("Pin this run and compare"))
        present = button(_("Present"), self._doing(self.toggle_presenting), _("Full screen (F5)"))
        help = _("Find an example or a lesson (Ctrl+G)")
        gallery = button(_("Gallery"), self._doing(self.show_gallery), help, "door")
        self.hint = label(style="hint", rich=True, wrap=True)
        header = row(self.tab_bar, self.hint, gallery, self._quiz, compare, present, stretch=1)
        header.setContentsMargins(GAP, 0, GAP, 1)
        self.header, self._stack = boxed(header, "header"), QStackedWidget()
        self._stack.setMinimumHeight(look.px(320))  # Text not yet laid out must not stretch it.
        end = self._doing(self.documents.end_lesson)
        self.lesson_bar = LessonBar(self.writer, self.guessing, self.challenge, end)
        self.lesson_editor = LessonEditor(self.writer, self.perform)
        middle = row(self.lesson_editor, column(self.lesson_bar, self._stack, spacing=0), spacing=0)
        self.setCentralWidget(boxed(column(self.header, middle, spacing=0, stretch=1)))
        self.header.setVisible(not self.presenting)
        self.menuBar().setVisible(not self.presenting)
        self.lesson_bar.refresh()
        self.lesson_editor.refresh()
        self._show_tab()

    def _rebuild(self) -> None:
        self._close_editor()
        self.curtain.hide()
        self.menus.remove_keys()
        old = self.takeCentralWidget()
        assert old
        old.hide()
        old.setParent(self)
        old.deleteLater()
        self._benches.clear()
        self._build()

    def prefer(self, **changes: object) -> None:
        """Change the language, the theme, the text size or the motion."""
        self._remember_layout()
        self._handlings |= {model: each.slots.handlings() for model, each in self._benches.items()}
        for key, value in changes.items():
            setattr(self.preferences, key, value)
        self.preferences.save()
        self._rebuild()

    def toggle_presenting(self) -> None:
        self._remember_layout()
        self.presenting = self.lessons.presenting = not self.presenting
        if self.presenting:
            for player in self.tabs.players.values():
                player.session.keep_outcome()
            self.projector.enter()
        self._rebuild()
        if not self.presenting:  # Only now are the widgets small enough for the window.
            self.projector.leave()

    def show_gallery(self) -> None:
        from gui.shell.gallery import Gallery  # Start-up does not need it.

        self.active_player.pause()
        Gallery(self).open()

    def pin(self) -> None:
        """Pin the run, or bring back pinned runs that were waiting out of sight."""
        session = self.tabs.session
        waiting = session.wanted.pinned and not session.comparing
        if self.quiz.on:
            self.quiz.toggle()
        session.adjust(checking="")
        if session.wanted.view.central == Explore.key:
            session.adjust(central="plane", side="")
        if not waiting:
            self.comparison.pin()

    def _show_tab(self) -> None:
        model = self.tabs.model
        if model not in self._benches:
            choose, player = self._doing(self.documents.choose_and_open), self.tabs.player
            data = DataSection(player.session, choose, self.edit_table)
            bench = Workbench(TABS[model], player, data, QuizPanel(self.quiz), self.presenting)
            states = [] if self.presenting else self.preferences.splitters.get(_layout(model), [])
            for splitter, state in zip(bench.splitters, states, strict=False):
                splitter.restoreState(state)
            bench.slots.resume(self._handlings.pop(model, {}))
            bench.slots.model_wanted.connect(self._send_data)
            bench.slots.tables_wanted.connect(self._offer_tables)
            self._benches[model] = bench
            self._stack.addWidget(bench)
        self._close_editor()
        self._stack.setCurrentWidget(self.bench)
        self._show_comparison()
        self.tab_bar.setCurrentIndex(list(TABS).index(model))
        if not self.tab_bar.hasFocus():
            self.setFocus()

    def _show_comparison(self) -> None:
        for model, bench in self._benches.items():
            wanted = bool(self.comparison.runs) and model == self.tabs.model
            if wanted != (bench.guest is not None):
                bench.host(ComparePage(bench, self.comparison) if wanted else None)
        self._show_document()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.bench.slots.copy_pointed()
        elif event.matches(QKeySequence.StandardKey.Paste):
            self.perform(self.documents.paste)
        else:
            super().keyPressEvent(event)

    def _offer_tables(self, keys: list[str], place: QPoint | None) -> None:
        """Show a menu to copy or save a view's tables. With no place for it, copy the first."""
        menu = QMenu(self)
        for title, kind in self.exporter.tables(keys).items():
            for text, act in (
                (_("Copy: {table}"), self.exporter.copy),
                (_("Save as CSV: {table}…"), self.exporter.save),
            ):
                menu.addAction(text.format(table=title), self._doing(partial(act, kind)))
        if menu.actions() and place is not None:
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.popup(place)
            return
        for action in menu.actions()[:1]:
            action.trigger()
        menu.deleteLater()

    def _send_data(self, model: str) -> None:
        self.perform(partial(self.tabs.send_data, model))

    def _show_document(self) -> None:
        """Update the menus and the title, which names what Save would save."""
        session, lessons = self.tabs.session, self.lessons
        if lessons.lesson and self.writer.writing:
            title, unsaved = (
                lessons.document.name or localized(lessons.lesson.title),
                lessons.unsaved,
            )
        else:
            title = document_title(session.document, session.experiment.data)
            unsaved = session.history.current.unsaved
        self.setWindowTitle(f"{title}{'*' if unsaved else ''} – Neurochalk")
        card = CARDS.get(session.document.example)
        lines = [f"<b>{escape(_(card.question))}</b>", escape(_(card.hint))] if card else []
        self.hint.setText("" if lessons.lesson or self.quiz.on else "<br>".join(lines))
        self._quiz.setChecked(self.quiz.on)
        self._stack.setVisible(not self.lessons.words_only)
        self.menus.refresh()

    def perform(self, act: Callable[[], object], *_checked: object) -> None:
        """Run a menu's action, once whatever was being typed has been taken."""
        self._finish_typing()
        with self.documents.reporting():
            act()
        self._show_document()

    def _doing(self, act: Callable[[], object]) -> Callable[[], None]:
        return partial(self.perform, act)

    def open(self, path: Path) -> None:
        self.perform(partial(self.documents.open, path))

    def _finish_typing(self) -> None:
        for grid in self.findChildren(Grid):
            grid.finish_typing()
        self.setFocus()

    def _report_recovery(self, reason: str) -> None:
        text = _("The copy that guards against a crash cannot be kept, so save your work soon.")
        show_error(self, f"{text}\n\n{reason}")

    def edit_table(self) -> None:
        if self.editor is None:
            self.editor = TableEditor(self.tabs.session, self)
            self.editor.addActions(self.menus.table_actions)
            self.editor.table_pasted.connect(self._paste_table, Qt.ConnectionType.QueuedConnection)
        self.editor.show()
        self.editor.activateWindow()

    def _paste_table(self, text: str) -> None:
        self.documents.paste_table(text)

    def _close_editor(self) -> None:
        if self.editor:
            self.editor.close()
            self.editor.deleteLater()
            self.editor = None

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._show_document()  # Its file may have been deleted meanwhile.

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        carried = event.mimeData()
        event.setAccepted(has_picture(carried) or any(url.isLocalFile() for url in carried.urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        """Open the file after the drop, so that the program it came from is not kept waiting."""
        if opener := self.documents.opener_of(event.mimeData()):
            QTimer.singleShot(0, self, self._doing(opener))

    def _remember_layout(self) -> None:
        self.preferences.folder = self.chooser.folder
        if not self.presenting:
            self.preferences.geometry = bytes(self.saveGeometry().data())
            for model, bench in self._benches.items():
                states = [bytes(each.saveState().data()) for each in bench.splitters]
                self.preferences.splitters[_layout(model)] = states

    def closeEvent(self, event: QCloseEvent) -> None:
        event.ignore()  # So that the window stays, whatever goes wrong in saving.
        self._finish_typing()
        event.setAccepted(not self.tabs.worker.isRunning() or self.documents.may_close())
        if event.isAccepted():
            self._remember_layout()
            self.preferences.save()
            self._close_editor()
            self.comparison.close()
            self.recovery.close()
            self.tabs.close()

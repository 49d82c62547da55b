"""Let a teacher arrange a lesson's stages and write their captions."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, Qt, QTimer
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QPlainTextEdit, QWidget

from gui.classroom.asking_dialogs import edit_goal, edit_guess
from gui.classroom.caption import caption_html
from gui.classroom.lesson_writer import LessonWriter
from gui.widgets import controls
from gui.widgets.controls import Combo, Entry, TypingDialog, button, column, describe, label, row
from gui.widgets.theme import look
from models.language import N_, _
from models.storage.lesson import Stage, localized

ADVANCES = {
    "auto": N_("as it suits"),
    "phase": N_("phase"),
    "sample": N_("sample"),
    "epoch": N_("epoch"),
    "play": N_("all at once"),
}


def ask_caption(parent: QWidget, title: str = "", text: str = "") -> tuple[str, str]:
    """Ask for a stage's title and text. Raise Cancelled if the user backs out."""
    dialog = TypingDialog(parent, lambda: (heading.text(), body.toPlainText()) != (title, text))
    dialog.setWindowTitle(_("Caption"))
    heading, body = QLineEdit(title), QPlainTextEdit()
    body.setTabChangesFocus(True)
    describe(heading, _("Title"))
    describe(body, _("Caption"))
    hint = label(_("Write **bold**, and formulas in LaTeX as $w_1 x_1$."), "muted")
    preview = label(style="status", rich=True, wrap=True)
    body.textChanged.connect(
        lambda: preview.setText(caption_html(body.toPlainText(), look.px(14), look.px(480)))
    )
    body.setPlainText(text)
    ok = button(_("OK"), dialog.accept)
    ok.setDefault(True)
    buttons = row(None, button(_("Cancel"), dialog.reject), ok)
    parts = label(_("Title")), heading, label(_("Caption")), body, hint, preview, buttons
    dialog.setLayout(column(*parts, margin=12))
    dialog.resize(look.px(520), look.px(380))
    controls.run_dialog(dialog)
    return heading.text().strip(), body.toPlainText().strip()


def add_screen(writer: LessonWriter, parent: QWidget) -> None:
    writer.add(writer.lessons.on_screen(*ask_caption(parent)))


def add_words(writer: LessonWriter, parent: QWidget) -> None:
    writer.add(Stage(*ask_caption(parent)))


def edit_caption(writer: LessonWriter, parent: QWidget) -> None:
    stage = writer.lessons.stage
    writer.reword(*ask_caption(parent, localized(stage.title), localized(stage.text)))


class LessonEditor(QFrame):
    """The editor passes each button's command to `perform`, as a menu does."""

    def __init__(self, writer: LessonWriter, perform: Callable[[Callable[[], object]], None]):
        super().__init__()
        self.setObjectName("editor")
        self._writer, self._lessons = writer, writer.lessons

        def doing(text: str, act: Callable[[], object], help: str = "") -> QWidget:
            return button(text, partial(perform, act), help)

        self.title = Entry(_("The lesson's title"), writer.rename)
        self.list = QListWidget()
        describe(self.list, _("Stages"), _("Click to go to a stage, and drag to move it."))
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.clicked.connect(self._jump)
        self.list.activated.connect(self._jump)
        reword = partial(edit_caption, writer, self)
        self.list.doubleClicked.connect(lambda _index: perform(reword))
        self.list.model().rowsMoved.connect(self._dropped)
        self.advance = Combo(_("Step by"), writer.set_advance, _("How far one press goes."))
        screen, text = partial(add_screen, writer, self), partial(add_words, writer, self)
        self.add = doing(_("+ Screen"), screen, _("Add this state as a stage…"))
        help = _("Replace the stage with this state")
        self.replace = doing(_("Replace"), writer.replace_with_screen, help)
        help = _("Let the stage run on to here")
        self.run_on = doing(_("Up to here"), writer.run_on_to_here, help)
        self.delete = doing(_("Delete"), writer.remove, _("Remove the stage"))
        self.undo = doing(_("Undo"), writer.undo.undo)
        self.redo = doing(_("Redo"), writer.undo.redo)
        help = _("Ask for a guess before the run…")
        self.guess = doing(_("Guess") + "…", partial(edit_guess, writer, self), help)
        help = _("Set a goal for the stage…")
        self.goal = doing(_("Goal") + "…", partial(edit_goal, writer, self), help)
        close = button("✕", writer.toggle, style="flat", name=_("Close the editor"))
        commands = (
            row(self.add, doing(_("+ Text"), text, _("Add a stage of text…"))),
            row(doing(_("Caption") + "…", reword), self.replace),
            row(self.guess, self.goal),
            row(doing(_("Duplicate"), writer.duplicate), self.delete),
            row(self.undo, self.redo),
            row(label(_("Step by"), "muted"), self.advance, stretch=1),
        )
        self.setLayout(column(row(self.title, close), self.list, *commands, self.run_on, margin=8))
        self.setFixedWidth(look.px(204))
        self._listed: object = None
        self._lessons.changed.connect(self.refresh)

    def refresh(self) -> None:
        writer, lessons = self._writer, self._lessons
        self.setVisible(bool(lessons.lesson) and writer.open and not lessons.presenting)
        if not (lesson := lessons.lesson) or self.isHidden():
            return
        self.title.show_text(localized(lesson.title))
        if lesson is not self._listed:
            self._listed = lesson
            self.list.clear()
            for number, stage in enumerate(lesson.stages, 1):
                title = localized(stage.title) or localized(stage.text)[:40]
                self.list.addItem(f"{number}{'*' if stage.original else ''}  {title}")
        self.list.setCurrentRow(lessons.index)
        advances = [(key, _(text)) for key, text in ADVANCES.items()]
        self.advance.offer(advances, lessons.stage.advance)
        for each in (self.add, self.replace, self.advance):
            each.setEnabled(not lessons.words_only)
        for each in (self.guess, self.goal):
            each.setEnabled(lessons.shows_experiment)
        self.run_on.setEnabled(lessons.on_path)
        self.delete.setEnabled(len(lesson.stages) > 1)
        self.undo.setEnabled(writer.undo.can_undo)
        self.redo.setEnabled(writer.undo.can_redo)

    def _jump(self, index: QModelIndex) -> None:
        self._lessons.go(index.row())

    def _dropped(self, _parent: object, source: int, _end: int, _to: object, before: int) -> None:
        """Move a dragged stage, but only after Qt has finished with the drop."""
        target = before - 1 if before > source else before
        QTimer.singleShot(0, self, partial(self._writer.move, source, target))

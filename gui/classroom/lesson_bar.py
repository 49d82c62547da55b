"""The lesson's words above the workbench, and the dialog in which a teacher writes them."""

from collections.abc import Callable
from functools import partial
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFrame, QLineEdit, QPlainTextEdit, QSizePolicy, QWidget

from gui.classroom.lesson_player import LessonPlayer
from gui.widgets.controls import SteadyLabel, boxed, button, column, describe, label, row
from gui.widgets.theme import look
from models.language import _
from models.progress import Cancelled
from models.storage.lesson import spoken


class LessonBar(QFrame):
    def __init__(self, lessons: LessonPlayer, end: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("lesson")
        self._lessons = lessons
        self.words = SteadyLabel("status")
        self.words.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.words.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.count = label(style="muted")
        self.earlier = button("◀", partial(lessons.turn, -1), name=_("Previous stage"))
        self.later = button("▶", partial(lessons.turn, 1), name=_("Next stage"))
        self.back = button(_("Back to the stage"), partial(lessons.turn, 0), style="primary")
        self.run = button(_("Run") + " ▶", lessons.run, style="primary", name=_("Run"))
        self.close_button = button("✕", end, style="flat", name=_("End the lesson"))
        buttons = row(self.earlier, self.count, self.later, self.close_button, spacing=4)
        side = boxed(column(buttons, self.back, self.run, None, spacing=3))
        layout = row(self.words, side, spacing=14, margin=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        for each in (self.earlier, self.later, self.close_button):
            each.setVisible(not lessons.clicking)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.hide()
        lessons.changed.connect(self.refresh)
        lessons.moved.connect(self._offer_run)

    def refresh(self) -> None:
        lessons = self._lessons
        self.setVisible(lessons.lesson is not None)
        if not lessons.lesson:
            return
        stages, title = len(lessons.lesson.stages), escape(spoken(lessons.stage.title))
        text = escape(spoken(lessons.stage.text)).replace("\n", "<br>")
        html = f'<b style="color:{look.colours.accent}">{title}</b> &nbsp;{text}'
        if html != self.words.text():
            self.words.setText(html)
            self.words.relax()
        self.count.setText(f"{lessons.index + 1} / {stages}")
        self.earlier.setEnabled(lessons.index > 0)
        self.later.setEnabled(lessons.index + 1 < stages)
        self.back.setVisible(not lessons.on_path)
        self._offer_run()

    def _offer_run(self) -> None:
        self.run.setVisible(self._lessons.can_run and not self._lessons.clicking)


def ask_caption(parent: QWidget, title: str = "", text: str = "") -> tuple[str, str]:
    """Raises Cancelled."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(_("Caption"))
    heading, body = QLineEdit(title), QPlainTextEdit(text)
    body.setTabChangesFocus(True)
    describe(heading, _("Title"))
    describe(body, _("Caption"))
    ok = button(_("OK"), dialog.accept)
    ok.setDefault(True)
    buttons = row(None, button(_("Cancel"), dialog.reject), ok)
    dialog.setLayout(
        column(label(_("Title")), heading, label(_("Caption")), body, buttons, margin=12)
    )
    dialog.resize(look.px(520), look.px(280))
    accepted = dialog.exec()
    dialog.deleteLater()
    if not accepted:
        raise Cancelled
    return heading.text().strip(), body.toPlainText().strip()

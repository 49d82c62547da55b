"""Make small widgets. A click leaves the keys with the window; Tab hands them to a control."""

import sys
from collections.abc import Callable, Iterable
from html import escape
from typing import TypeVar

from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QKeyEvent,
    QPaintEvent,
    QResizeEvent,
    QShortcut,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLayoutItem,
    QLineEdit,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QSlider,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QVBoxLayout,
    QWidget,
)

from models.language import _
from models.progress import Cancelled

Part = QWidget | QLayout | None  # None stands for empty space that stretches.
BoxT = TypeVar("BoxT", bound=QBoxLayout)
ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter


def on_delete_key(widget: QWidget, act: Callable[[], object]) -> None:
    """Act when Delete is pressed in the widget. A Mac's key of that name sends Backspace."""
    for key in ["Del", "Backspace"] if sys.platform == "darwin" else ["Del"]:
        QShortcut(key, widget, act, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)


def _fill(layout: BoxT, parts: Iterable[Part], spacing: int, margin: int, stretch: int) -> BoxT:
    layout.setSpacing(spacing)
    layout.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if isinstance(part, QWidget):
            layout.addWidget(part)
        elif part is None:
            layout.addStretch(1)
        else:
            layout.addLayout(part)
    layout.setStretch(stretch, 1)
    return layout


def row(*parts: Part, spacing: int = 6, margin: int = 0, stretch: int = -1) -> QHBoxLayout:
    """Lay the parts out side by side. The part at the index `stretch` takes the spare room."""
    return _fill(QHBoxLayout(), parts, spacing, margin, stretch)


def column(*parts: Part, spacing: int = 6, margin: int = 0, stretch: int = -1) -> QVBoxLayout:
    return _fill(QVBoxLayout(), parts, spacing, margin, stretch)


def boxed(layout: QLayout, style: str = "") -> QFrame:
    box = QFrame()
    box.setObjectName(style)
    box.setLayout(layout)
    return box


def divider() -> QFrame:
    return boxed(row(), "rule")


def tooltip(text: str) -> str:
    """Return plain text as a tooltip that wraps, and in which nothing is markup."""
    return f"<qt>{escape(text)}</qt>" if text else ""


def describe(widget: QWidget, name: str, help: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setAccessibleDescription(help)
    widget.setToolTip(tooltip(help or name))


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say the text, wherever the focus is."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def label(text: str = "", style: str = "", *, rich: bool = False, wrap: bool = False) -> QLabel:
    result = QLabel(text)
    result.setObjectName(style)
    result.setTextFormat(Qt.TextFormat.RichText if rich else Qt.TextFormat.PlainText)
    result.setWordWrap(wrap)
    return result


def button(
    text: str, act: Callable[[], object] | None, help: str = "", style: str = "", name: str = ""
) -> QPushButton:
    result = QPushButton(text)
    result.setObjectName(style)
    result.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    result.setAutoDefault(False)
    describe(result, name or text, help)
    if act:
        result.clicked.connect(lambda: act())
    return result


def run_dialog(dialog: QDialog) -> int:
    """Show a dialog until it is accepted, then delete it. Raise Cancelled if it is rejected."""
    result = dialog.exec()
    dialog.deleteLater()
    if not result:
        raise Cancelled
    return result


def message_box(parent: QWidget, text: str) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "Neurochalk", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def ask(parent: QWidget, text: str, yes: str, no: str, neither: str = "") -> bool:
    """Return whether the answer is `yes` rather than `no`. Raise Cancelled for anything else."""
    box, role = message_box(parent, text), QMessageBox.ButtonRole
    answers = box.addButton(yes, role.AcceptRole), box.addButton(no, role.DestructiveRole)
    box.addButton(neither or _("Cancel"), role.RejectRole)
    box.setDefaultButton(answers[0])
    box.exec()
    box.deleteLater()
    if box.clickedButton() not in answers:
        raise Cancelled
    return box.clickedButton() is answers[0]


def confirm(parent: QWidget, text: str, yes: str, no: str) -> bool:
    """Ask whether to do something that loses work. Enter and Esc both answer `no`."""
    box = message_box(parent, text)
    agree = box.addButton(yes, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(no, QMessageBox.ButtonRole.RejectRole))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def show_error(parent: QWidget, text: str, details: str = "") -> None:
    box = message_box(parent, text)
    box.setDetailedText(details)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()


class TypingDialog(QDialog):
    """The dialog asks before Esc or Cancel throws away what was typed in it."""

    def __init__(self, parent: QWidget, has_typing: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._has_typing = has_typing

    def reject(self) -> None:
        question = _("Discard what you have typed?")
        if not self._has_typing() or confirm(self, question, _("Discard"), _("Keep typing")):
            super().reject()


class Combo(QComboBox):
    """The box reports only the user's own choices, and leaves the wheel to what is behind it."""

    def __init__(
        self, name: str, choose: Callable[..., object], help: str = "", letters: int = 6
    ) -> None:
        super().__init__()
        self._options: list[tuple[object, str]] = []
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(24)
        describe(self, name, help)
        self.activated.connect(lambda index: choose(self._options[index][0]))

    def offer(self, options: Iterable[tuple[object, str]], current: object) -> None:
        """Show these values with their labels, and select `current`."""
        if (options := list(options)) != self._options:
            self._options = options
            self.clear()
            self.addItems([text for _value, text in options])
        values = [value for value, _text in options]
        self.setCurrentIndex(values.index(current) if current in values else -1)

    def paintEvent(self, event: QPaintEvent) -> None:
        """End a choice that is too long with …, where Qt would cut through a letter."""
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        whole, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(whole, option, field, self).width()
        metrics, ending = self.fontMetrics(), Qt.TextElideMode.ElideRight
        option.currentText = metrics.elidedText(self.currentText(), ending, room)
        painter = QStylePainter(self)
        painter.drawComplexControl(whole, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
        painter.end()

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 600))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class Slider(QSlider):
    def __init__(self, name: str, stops: int, help: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(0, stops - 1)
        self.setPageStep(max(stops // 10, 1))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        describe(self, name, help)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class SteadyLabel(QLabel):
    """The label grows to fit its rich text but does not shrink, so a plot beside it stays still."""

    def __init__(self, style: str) -> None:
        super().__init__()
        self.held = False  # In a drag it keeps its size, or the plot would move under the pointer.
        self._fitted = ""
        self.setObjectName(style)
        self.setFixedHeight(0)
        self.setTextFormat(Qt.TextFormat.RichText)
        self.setWordWrap(True)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def say(self, html: str) -> None:
        self.setText(html)
        if html != self._fitted and not self.held:
            self._fitted = html
            self.setFixedHeight(max(self.heightForWidth(self.width()), self.height()))

    def relax(self) -> None:
        self._fitted = self.text()
        self.setMinimumHeight(0)
        self.setFixedHeight(self.heightForWidth(self.width()) if self.text() else 0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.relax()


class FlowLayout(QLayout):
    """The row continues on the next line where it runs out of room."""

    def __init__(self, *widgets: QWidget, gap: int = 3) -> None:
        super().__init__()
        self._items: list[QLayoutItem] = []
        self._gap = gap
        self.setContentsMargins(0, 0, 0, 0)
        for widget in widgets:
            self.addWidget(widget)

    def addItem(self, item: QLayoutItem) -> None:
        self._items.append(item)

    def count(self) -> int:
        return len(self._items)

    def itemAt(self, index: int) -> QLayoutItem | None:
        return self._items[index] if 0 <= index < len(self._items) else None

    def takeAt(self, index: int) -> QLayoutItem | None:
        return self._items.pop(index) if 0 <= index < len(self._items) else None

    def expandingDirections(self) -> Qt.Orientation:
        return Qt.Orientation(0)

    def hasHeightForWidth(self) -> bool:
        return True

    def heightForWidth(self, width: int) -> int:
        return max((place.bottom() + 1 for _item, place in self._places(width)), default=0)

    def sizeHint(self) -> QSize:
        return QSize(0, self.heightForWidth(10_000))

    def setGeometry(self, rect: QRect) -> None:
        super().setGeometry(rect)
        for item, place in self._places(rect.width()):
            item.setGeometry(place.translated(rect.topLeft()))

    def _places(self, width: int) -> list[tuple[QLayoutItem, QRect]]:
        items = [item for item in self._items if not item.isEmpty()]
        height = max((item.sizeHint().height() for item in items), default=0)
        places, x, y = [], 0, 0
        for item in items:
            size = QSize(item.sizeHint().width(), height)
            if x and x + size.width() > width:
                x, y = 0, y + height + self._gap
            places.append((item, QRect(QPoint(x, y), size)))
            x += size.width() + self._gap
        return places


class Entry(QLineEdit):
    """The typed text is handed on when Enter is pressed or the focus leaves."""

    def __init__(self, name: str, commit: Callable[[str], None], help: str = "") -> None:
        super().__init__()
        self._commit, self._shown = commit, ""
        describe(self, name, help)
        self.setAcceptDrops(False)
        self.commits_on_leaving = True
        self.keeps_focus = False  # If so, Enter goes on to the dialog.
        self.editingFinished.connect(self._leave)

    def show_text(self, text: str) -> None:
        if text != self._shown or not self.isModified():
            self._shown = text
            self.setText(text)
            self.setCursorPosition(0)

    def _leave(self) -> None:
        if self.commits_on_leaving:
            self._finish()

    def _finish(self) -> None:
        text, modified = self.text(), self.isModified()
        self.setText(self._shown)
        if modified:
            self._commit(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.setText(self._shown)
        if self.keeps_focus and event.key() in ENTER:
            self._finish()
            event.ignore()
        elif event.key() in (*ENTER, Qt.Key.Key_Escape):
            self.window().setFocus()
            self._finish()
        else:
            super().keyPressEvent(event)

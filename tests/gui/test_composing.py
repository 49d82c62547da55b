from PySide6.QtCore import Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from gui.widgets.composing import HangulKeyFilter
from tests.gui.driver import wait_until


def test_a_key_waits_for_the_syllable_that_it_ends(application, qtbot):
    keeper = HangulKeyFilter(application)
    qtbot.addWidget(entry := QLineEdit())
    entry.show()
    entry.activateWindow()
    wait_until(entry.hasFocus)
    application.sendEvent(entry, QInputMethodEvent("한", []))
    finished = QInputMethodEvent()
    finished.setCommitString("한")
    application.postEvent(entry, finished)  # It is still on its way when the key comes.
    QTest.keyPress(entry, Qt.Key.Key_Space)
    keeper.deleteLater()
    assert entry.text() == "한 "

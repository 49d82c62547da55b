import re
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence, QScreen, QShortcut

from gui.manual.pages import blocks_of
from gui.shell.keys import KeySheet, spelt

ROOT = Path(__file__).parent.parent.parent
QT_NAMES = {
    "→": "Right", "←": "Left", "↑": "Up", "↓": "Down", "PageDown": "PgDown", "PageUp": "PgUp",
}  # fmt: skip
ONE = r"Page(?:Up|Down)|Space|Home|End|Enter|Esc|Backspace|F\d+|[A-Z0-9](?!\w)|[→←↑↓./=+-]"


def documented(text):
    """The keys in the first column of each table of keys, and the combinations anywhere."""
    keys = set(re.findall(rf"(?:(?:Ctrl|Alt|Shift)\+)+(?:{ONE})|\bF\d+\b", text))
    for table in re.findall(
        r"^\| (?:Key|키) \| (?:Does|하는 일) \|\n.*\n((?:\|.*\n)+)", text, re.M
    ):
        for cell in re.findall(r"^\| (.*?) \|", table, re.M):
            keys.update(re.split(r", | or | 또는 ", re.sub(r" \(.*\)", "", cell)))
    return {re.sub("|".join(QT_NAMES), lambda name: QT_NAMES[name[0]], key) for key in keys}


def bound(window):
    return {key.toString() for action in window.actions() for key in action.shortcuts()}


def sheet_of(app):
    sheet = app.press("Ctrl+/").window.findChild(KeySheet)
    app.activate(sheet)
    return sheet


def keys_on(sheet):
    """The keys on the sheet, each with the words before it."""
    lines = [block.text() for block in blocks_of(sheet.text.document()) if block.text()]
    return [
        (lines[n - 1], key)
        for n, line in enumerate(lines)
        if line[0] == " "
        for key in line.split()
    ]


@pytest.mark.skipif(sys.platform == "darwin", reason="the docs spell the keys of other systems")
def test_every_documented_key_is_bound(app):
    keys = bound(app.window) | bound(app.press("F5").window)
    app.press("Esc", "Ctrl+T")
    app.activate(app.window)
    app.press("F1")
    app.activate(app.window)
    shortcuts = app.press("Ctrl+E").window.findChildren(QShortcut)  # those of all three dialogs
    keys |= {key.toString() for each in map(QShortcut.keys, shortcuts) for key in each}
    files = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    wanted = {key for file in files for key in documented(file.read_text("utf-8"))}
    assert {"PgDown", "Ctrl++", "Shift+E", ".", "Alt+Left", "Ctrl+Enter", "Esc"} <= wanted
    assert {key for key in wanted if QKeySequence(key).toString() not in keys} == set()


def test_the_sheet_has_every_key_once_whether_presenting_or_not(app):
    usual, sheet = bound(app.window), sheet_of(app)
    listed, text = keys_on(sheet), sheet.text.toPlainText()
    assert not app.window.presenting
    sheet.close()
    app.activate(app.window)
    presenting = bound(app.press("F5").window)
    assert sorted(key for _words, key in listed) == sorted(set(map(spelt, usual | presenting)))
    assert keys_on(sheet_of(app)) == listed
    assert {("Next", "→"), ("Manual", "F1"), ("Blank the screen", "B")} <= set(listed)
    assert text.index("Dark theme") < text.index("Only while presenting") < text.index("Spotlight")


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("scale", [1.0, 1.5])
def test_the_sheet_fits_a_small_screen(app, monkeypatch, language, scale):
    monkeypatch.setattr(QScreen, "availableSize", lambda screen: QSize(1280, 690))
    app.window.prefer(language=language, text_scale=scale)
    sheet = sheet_of(app.settle())
    assert sheet.width() <= 1280
    assert sheet.height() <= 660
    assert sheet.text.verticalScrollBar().maximum() == 0
    assert sheet.text.horizontalScrollBar().maximum() == 0
    if language == "ko":
        assert all(re.search("[가-힣]", words) for words, _key in keys_on(sheet))
        assert ("끝까지 실행", "↘" if sys.platform == "darwin" else "End") in keys_on(sheet)

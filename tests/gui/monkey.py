"""Random use of the real window. For a long run: pytest tests/gui/test_monkey.py --actions 20000"""

import random

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QMessageBox, QProgressDialog

from gui.shell.unsaved import DISCARD, UnsavedDialog
from gui.widgets.controls import Combo, Entry
from models.examples import EXAMPLES
from models.run.timeline import Timeline
from models.storage import chalk, lesson
from tests.gui.inspection import visible
from tests.helpers import frame_bits

KEYS = ["Right"] * 5 + [
    "Left",
    "PgDown",
    "PgUp",
    "Home",
    "End",
    "Space",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Shift+Z",
    "Alt+Right",
]
RARE_KEYS = [
    "Ctrl+1",
    "Ctrl+2",
    "Ctrl+3",
    "Ctrl+1",
    "Ctrl+2",
    "Ctrl+3",
    "Ctrl+N",
    "Ctrl+R",
    "Ctrl+P",
]
TYPED = ["0", "1", "2", "3", "7", "0.5", "1/3", "-1", "1e300", "1e-300", "", "x", "2, 3", "auto"]
OPEN_DIALOGS = "Open…|열기…|Table|표|Present|발표"
QUICK = [name for name in EXAMPLES if name not in ("digits", "som-lesson", "colours")]


class Monkey:
    def __init__(self, app, seed, folder):
        self.app, self.random, self.folder = app, random.Random(seed), folder
        self.moves = {
            self.key: 30, self.rare_key: 5, self.button: 16, self.combo: 7, self.entry: 9,
            self.draw: 12, self.hover: 4, self.scrub: 6, self.layer: 2, self.example: 4,
            self.reopen: 2, self.lesson: 1, self.table: 1, self.restyle: 0.6, self.close: 0.4,
        }  # fmt: skip
        self._surprises, self._closing = [], False
        self._watch = QTimer(app.window, interval=10, timeout=self._answer)
        self._watch.start()

    def _answer(self):
        """No move gives cause for a message, or for any question but about unsaved work."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, UnsavedDialog):
            dialog.done(0 if self._closing else DISCARD)
        elif dialog and not isinstance(dialog, QProgressDialog):
            self._surprises.append(dialog.text() if isinstance(dialog, QMessageBox) else dialog)
            dialog.close()

    def act(self):
        (move,) = self.random.choices(list(self.moves), self.moves.values())
        move()
        QApplication.processEvents()
        self._answer()
        assert not self._surprises, f"an unexpected dialog: {self._surprises}"
        self.app.activate(self.app.window)

    def check(self):
        """The frame on screen is what a fresh timeline gives for that position."""
        self.app.player.pause()
        frame = self.app.settle(wholly=False).frame
        assert frame.experiment is self.app.session.experiment
        assert frame_bits(frame) == frame_bits(Timeline(frame.experiment).seek(frame.position))
        if not self.app.bench.guest:
            assert self.app.slots.centre.view.scene.frame is frame

    def _any(self, kind):
        widgets = [w for w in visible(self.app.window.centralWidget(), kind) if w.isEnabled()]
        return self.random.choice(widgets) if widgets else None

    def key(self):
        self.app.press(self.random.choice(KEYS), settle=False)

    def rare_key(self):
        self.app.press(self.random.choice(RARE_KEYS), settle=False)

    def button(self):
        button = self._any(QAbstractButton)
        if button.text() not in OPEN_DIALOGS.split("|") and not getattr(button, "menu", bool)():
            button.click()

    def combo(self):
        if (combo := self._any(Combo)) and combo.count():
            index = self.random.randrange(combo.count())
            if combo.itemText(index) not in ("Digits", "손글씨 숫자"):
                combo.activated.emit(index)

    def entry(self):
        if entry := self._any(Entry):
            entry.setFocus()
            entry.selectAll()
            entry.insert(self.random.choice(TYPED))
            self.app.press("Return", settle=False)

    def _places(self, count):
        low, high = self.app.plane.plot.corners
        return [
            low + (high - low) * (self.random.random(), self.random.random()) for _ in range(count)
        ]

    def draw(self):
        if self.app.scene and self.app.plane.isVisible():
            samples = list(self.app.plane.outlook.places[:9])
            first = self.random.choice(samples + self._places(4))
            self.app.drag(first, *self._places(self.random.randrange(4)), settle=False)

    def hover(self):
        if self.app.scene and self.app.plane.isVisible():
            self.app.hover(self._places(1)[0], settle=False)

    def scrub(self):
        bar = self.app.bench.transport.bar
        if bar.isVisible():
            self.app.drag(
                *[(self.random.random() * bar.room[0], 9) for _ in range(2)], on=bar, settle=False
            )

    def layer(self):
        name = self.random.choice(list(self.app.plane.layers))
        self.app.adjust(layers={name: self.random.random() < 0.6})

    def example(self):
        self.app.window.tabs.open(EXAMPLES[self.random.choice(QUICK)].open())

    def reopen(self):
        chalk.save(path := self.folder / "monkey.chalk", self.app.session.snapshot)
        self.app.window.documents.open(path)

    def lesson(self):
        self.app.window.documents.open(self.random.choice(lesson.BUILT_IN))

    def table(self):
        self.app.window.edit_table()
        editor = self.app.window.editor
        self.random.choice(editor.buttons[:4]).click()
        editor.close()

    def restyle(self):
        window, choice = self.app.window, self.random.choice
        if window.presenting or self.random.random() < 0.15:
            window.toggle_presenting()
        else:
            window.prefer(language=choice(["en", "ko"]), dark=choice([False, True]))

    def close(self):
        if self.app.window.tabs.unsaved():
            self._closing = True
            assert not self.app.window.close()
            self._closing = False

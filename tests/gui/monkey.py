"""Random use of the real window. docs/architecture.md has the command for a long run."""

import random
from contextlib import suppress
from functools import partial

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QMessageBox,
    QPlainTextEdit,
    QProgressDialog,
)
from shiboken6 import isValid

from gui.classroom.asking_dialogs import edit_goal, edit_guess
from gui.data.preview import Preview
from gui.export.dialog import ExportDialog
from gui.manual.reader import Reader
from gui.plots.canvas import Canvas, Plot
from gui.plots.pad import Pad
from gui.shell.actions import menus_of
from gui.shell.menus import Action, Menu
from gui.shell.unsaved import DISCARD, UnsavedDialog
from gui.widgets.controls import Combo, Entry
from gui.widgets.grid import Grid
from gui.workbench.pen import PenOverlay, PenTool
from gui.workbench.presenter import LAYOUTS
from models.data.derived import DERIVED
from models.errors import InputError
from models.examples import EXAMPLES
from models.language import _
from models.run.timeline import Timeline
from models.storage import chalk, lesson
from tests.gui.driver import choosing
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
TYPED = ["0", "1", "2", "3", "7", "0.5", "1/3", "-1", "1e300", "1e-300", "", "x", "2, 3", "auto"]
AVOIDED = ["Quit", "Add to the applications menu", "Digits"]  # the last takes seconds to check
TABLES = [
    "x1,x2,y\n0,0,-1\n0,1,1\n1,0,1\n1,1,1\n",
    "1 2\n3 4\n5 7\n",
    "이름;키;날씨;결과\n가;1,5;맑음;예\n나;1,7;비;아니오\n다;;맑음;예\n라;1,6;안개;예\n",
    "only words\n",
    "a,year,b,k_p,k_q,k_r\n-999,2001,1.5,1,0,0\n2,2002,3,0,1,0\n3.5,2002,1,0,0,1\n4,2001,2,1,0,0\n",
]
PATIENCE = 60  # looks at a progress dialog, 10 ms apart, before it is cancelled
SLOW = "digits", "draw-digit", "som-lesson", "colours", "photo"
QUICK = [name for name in EXAMPLES if name not in SLOW]


class Monkey:
    def __init__(self, app, seed, folder):
        self.app, self.random, self.folder = app, random.Random(seed), folder
        self.moves = {
            self.key: 30, self.shortcut: 8, self.button: 16, self.combo: 7, self.entry: 9,
            self.draw: 12, self.hover: 4, self.scrub: 6, self.layer: 2, self.example: 4,
            self.reopen: 2, self.lesson: 1, self.table: 1, self.restyle: 0.6, self.close: 0.4,
            self.menu: 8, self.cell: 3, self.pen: 1.5, self.hold_out: 1,
            self.paste: 0.7, self.open_table: 0.7, self.hide_views: 3, self.export: 1.5,
            self.manual: 0.7, self.gallery: 0.7, self.poke: 6, self.copy_table: 1, self.derive: 2,
            self.sketch: 2, self.picture: 0.7, self.stage: 2, self.ask: 0.7,
        }  # fmt: skip
        self._surprises, self._filling, self._closing, self._asking = [], [], False, False
        self._watch = QTimer(app.window, interval=10, timeout=self._answer)
        self._watch.start()

    def _answer(self):
        """Only a move that is `_asking` gives cause for a message or a dialog."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, UnsavedDialog):
            dialog.done(0 if self._closing else DISCARD)
        elif isinstance(dialog, QProgressDialog):
            if self._asking and self.random.random() < 1 / PATIENCE:
                dialog.close()
        elif not dialog or dialog in self._filling:
            return
        elif not self._asking:
            self._surprises.append(dialog.text() if isinstance(dialog, QMessageBox) else dialog)
            dialog.close()
        elif isinstance(dialog, QFileDialog):
            self._choose(dialog)
        else:
            self._filling.append(dialog)
            QTimer.singleShot(0, dialog, partial(self._fill_in, dialog))

    def _choose(self, dialog):
        for old in self.folder.glob("out*"):
            old.unlink()
        if dialog.acceptMode() == dialog.AcceptMode.AcceptSave:
            choosing(self.folder / "out")(dialog)
        else:
            choosing(self._table_file())(dialog)

    def _table_file(self):
        (path := self.folder / "table.csv").write_bytes(self.random.choice(TABLES).encode())
        return path

    def _fill_in(self, dialog):
        if isinstance(dialog, ExportDialog):
            self._browse(dialog)
        for box in dialog.findChildren(QPlainTextEdit):
            box.setPlainText("\n".join(self.random.sample(TYPED, 3)))
        for _move in range(0 if isinstance(dialog, QMessageBox) else 5):
            if isValid(dialog) and dialog.isVisible():
                self.random.choice([self.combo, self.entry, self.cell, self.button])(dialog)
        if isinstance(dialog, Preview) and dialog.isVisible() and dialog.experiment:
            dialog.accept()
        self._filling.remove(dialog)
        if isValid(dialog):  # A card closes the gallery, which is deleted while its file opens.
            dialog.close()

    def _browse(self, dialog):
        """Looks at some previews, and leaves others before they are ready."""
        for _move in range(3):
            dialog.list.setCurrentRow(self.random.randrange(dialog.list.count()))
            self.combo(dialog)
            for _look in range(self.random.choice([0, 20, 20])):
                if dialog.busy:
                    QTest.qWait(10)

    def act(self, move=None, *arguments):
        move = move or self.random.choices(list(self.moves), self.moves.values())[0]
        self._asking = move in (
            self.menu, self.button, self.combo, self.table, self.cell, self.paste, self.open_table,
            self.shortcut, self.export, self.gallery, self.ask,
        )  # fmt: skip
        move(*arguments)
        QApplication.processEvents()
        while QApplication.activeModalWidget():
            self._answer()
            QApplication.processEvents()
        for reader in visible(self.app.window, Reader):
            reader.close()
        assert not self._surprises, f"an unexpected dialog: {self._surprises}"
        self.app.activate(self.app.window)

    def check(self):
        """The frame on screen is what a fresh timeline gives for that position."""
        self.app.player.pause()
        frame = self.app.settle(wholly=False).frame
        assert frame.experiment is self.app.session.experiment
        fresh = Timeline(frame.experiment, model=type(frame.learner))
        assert frame_bits(frame) == frame_bits(fresh.seek(frame.position))
        if not (self.app.bench.guest or self.app.window.lessons.words_only):
            assert self.app.slots.centre.view.scene.frame is frame

    def _any(self, kind, within=None):
        widgets = [
            w for w in visible(within or self.app.window.centralWidget(), kind) if w.isEnabled()
        ]
        return self.random.choice(widgets) if widgets else None

    def key(self):
        self.app.press(self.random.choice(KEYS), settle=False)

    def shortcuts(self):
        """Lists the keys of all menus, so a new one needs no teaching."""
        actions = self.app.window.actions()
        return sorted({key.toString() for each in actions for key in each.shortcuts()} - {"Ctrl+Q"})

    def shortcut(self, key=None):
        self.app.press(key or self.random.choice(self.shortcuts()), settle=False)
        if self.app.window.editor:
            self.app.window.editor.close()

    def export(self):
        self.shortcut("Ctrl+Shift+E")

    def gallery(self):
        self.shortcut("Ctrl+G")

    def manual(self):
        self.shortcut("F1")
        for reader in visible(self.app.window, Reader):
            reader.search.setText(self.random.choice(["", "rate", *TYPED]))
            reader.contents.setCurrentRow(self.random.randrange(-1, reader.contents.count()))

    def hide_views(self):
        central = self.random.choice(["board", *(view.key for view in self.app.bench.tab.views)])
        self.app.adjust(central=central, layout=self.random.choice(list(LAYOUTS)))

    def menu(self):
        """Any action of the menu bar, so a new one needs no teaching."""
        items = menus_of(self.app.window)
        while items:
            item = self.random.choice(items() if callable(items) else items)
            if not item or (item.enabled and not item.enabled()) or item.text in map(_, AVOIDED):
                return
            items = item.items if isinstance(item, Menu) else None
        if isinstance(item, Action):
            self.app.window.perform(item.act)

    def cell(self, within=None):
        if (grid := self._any(Grid, within)) and grid.content.rows and grid.content.columns:
            sizes = min(grid.content.rows, 9), len(grid.content.columns)
            index = grid.model().index(*map(self.random.randrange, sizes))
            if index.flags() & Qt.ItemFlag.ItemIsEditable:
                grid.model().setData(index, self.random.choice(TYPED))

    def pen(self):
        self.app.bench.pen.pick(self.random.choice([None, None, *PenTool]))
        if overlay := self._any(PenOverlay):
            places = [
                (self.random.random() * 200, self.random.random() * 200) for _place in range(3)
            ]
            self.app.drag(*places, on=overlay, settle=False)

    def hold_out(self):
        with suppress(InputError):
            share = self.random.choice([0, 0.25, 0.5])
            self.app.session.edit(self.app.session.experiment.edited({"hold_out": share}))

    def button(self, within=None):
        if (button := self._any(QAbstractButton, within)) and not getattr(button, "menu", bool)():
            button.click()

    def combo(self, within=None):
        if (combo := self._any(Combo, within)) and combo.count():
            index = self.random.randrange(combo.count())
            if combo.itemText(index) not in ("Digits", "손글씨 숫자"):
                combo.activated.emit(index)

    def entry(self, within=None):
        if entry := self._any(Entry, within):
            entry.setFocus()
            entry.selectAll()
            entry.insert(self.random.choice(TYPED))
            QTest.keyClick(entry, Qt.Key.Key_Return)

    def _places(self, count):
        low, high = self.app.plane.plot.corners
        return [
            low + (high - low) * (self.random.random(), self.random.random())
            for _each in range(count)
        ]

    def draw(self):
        if self.app.scene and self.app.plane.isVisible():
            samples = list(self.app.plane.plot_axes.places[:9])
            first = self.random.choice(samples + self._places(4))
            self.app.drag(first, *self._places(self.random.randrange(4)), settle=False)

    def hover(self):
        if self.app.scene and self.app.plane.isVisible():
            self.app.hover(self._places(1)[0], settle=False)

    def poke(self):
        """Points at any picture, or clicks it."""
        if self.app.scene and (surface := self._any(Canvas) or self._any(Plot)):
            surface = self.random.choice([surface, self._any(Plot) or surface])
            low, high = surface.corners if isinstance(surface, Plot) else ((0, 0), surface.room)
            place = [self.random.uniform(*ends) for ends in zip(low, high, strict=True)]
            self.random.choice([self.app.hover, self.app.drag])(place, on=surface, settle=False)

    def copy_table(self):
        slot = self.random.choice(self.app.slots.all)
        if self.app.scene and slot.view:
            self.app.slots.tables_wanted.emit(
                slot.view.tables() if hasattr(slot.view, "scene") else [], None
            )

    def derive(self):
        with suppress(InputError):
            names = self.random.sample(list(DERIVED), self.random.randrange(3))
            self.app.session.edit(self.app.session.experiment.edited({"derived": names}))

    def scrub(self):
        bar = self.app.bench.transport.bar
        if bar.isVisible():
            self.app.drag(
                *[(self.random.random() * bar.room[0], 9) for _each in range(2)],
                on=bar,
                settle=False,
            )

    def layer(self):
        name = self.random.choice(list(self.app.plane.layers))
        self.app.adjust(layers={name: self.random.random() < 0.6})

    def example(self):
        self.app.window.tabs.open(EXAMPLES[self.random.choice(QUICK)].open())

    def reopen(self):
        chalk.save(path := self.folder / "monkey.chalk", self.app.session.snapshot)
        self.app.window.documents.open(path)

    def paste(self):
        QApplication.clipboard().setText(self.random.choice(TABLES))
        if grid := self._any(Grid):
            grid.setFocus()
            self.app.press("Ctrl+V", settle=False)

    def open_table(self):
        self.app.window.documents.open(self._table_file())

    def lesson(self):
        self.app.window.documents.open(self.random.choice(lesson.SHIPPED))

    def stage(self):
        """Goes to any stage, and then guesses, or asks for a hint or the solution."""
        if lesson := self.app.window.lessons.lesson:
            self.app.window.lessons.go(self.random.randrange(len(lesson.stages)))
            bar = self.app.window.lesson_bar
            self.button(self.random.choice([bar.choices, bar.goal]))

    def ask(self):
        if self.app.window.lessons.shows_experiment:
            edit = self.random.choice([edit_goal, edit_guess])
            self.app.window.perform(partial(edit, self.app.window.writer, self.app.window))

    def sketch(self):
        """Draws on the pad, and perhaps adds the drawing."""
        if not self.app.data.picture_side:
            self.app.window.tabs.open(EXAMPLES["two-signs"].open())
        self.app.settle(wholly=False).adjust(central="pad")
        if pad := self._any(Pad):
            places = [np.multiply(pad.canvas.room, self.random.random() / 2) for _place in range(4)]
            self.app.drag(*np.add(places, (9, 30)), on=pad.canvas, settle=False)
            self.combo(pad)
            self.button(pad)

    def picture(self):
        size = self.random.choice([1, 5, 12]), self.random.choice([1, 9])
        image = Image.frombytes("RGB", size, self.random.randbytes(3 * size[0] * size[1]))
        image.save(path := self.folder / self.random.choice(["a.png", "a.jpg"]))
        if self.random.random() < 0.5:
            self.app.window.documents.open(path)
        else:
            QApplication.clipboard().setImage(QImage(str(path)))
            self.app.window.perform(self.app.window.documents.paste)

    def table(self):
        self.app.window.edit_table()
        editor = self.app.window.editor
        self.random.choice([self.button, self.cell])(editor)
        editor.close()

    def restyle(self):
        window, choice = self.app.window, self.random.choice
        if window.presenting or self.random.random() < 0.15:
            window.toggle_presenting()
        else:
            dark, motion = choice([False, True]), choice([False, True])
            window.prefer(language=choice(["en", "ko"]), dark=dark, motion=motion)

    def close(self):
        if self.app.window.tabs.unsaved():
            self._closing = True
            assert not self.app.window.close()
            self._closing = False

"""Any series of editing a lesson, marking, pinning, quizzing and saving in the real window.

Everything that is made by hand gets a number of its own, and the test keeps its own account of
which numbers are still owed a place in a file.
"""

import json
import re
from itertools import count

import numpy as np
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from gui.shell.unsaved import DISCARD, UnsavedDialog
from models.data import editing
from models.run.marks import Mark
from models.storage import chalk, lesson
from tests.gui.driver import choosing
from tests.gui.test_files_kept import enter

NUMBER = re.compile(rb"(?<![\d.])7\d{5}(?!\d)")
LESSON = {
    "format": 2,
    "title": "Mine",
    "stages": [{"title": "", "text": "", "example": "or-learned"}] * 2,
}


def numbers_in(content):
    return {int(found) for found in NUMBER.findall(content)}


def numbers_of(saved):
    is_lesson = isinstance(saved, lesson.Lesson)
    return numbers_in(chalk.encode((lesson if is_lesson else chalk).pack(saved)))


class Teacher(RuleBasedStateMachine):
    def __init__(self, app, folder):
        super().__init__()
        self.app, self.window, self.folder = app, app.window, folder
        self.path, self.numbers = folder / "mine.lesson", count(700_000)
        self.path.write_text(json.dumps(LESSON))
        self.foreign = None  # what another program has put in the file's place
        self.owed = set()
        self.discarding = False
        self.timer = QTimer(self.window, interval=2, timeout=self.press_enter)
        self.timer.start()

    def press_enter(self):
        """Takes the default in every dialog, and a new name for every file."""
        dialog = QApplication.activeModalWidget()
        if isinstance(dialog, QFileDialog):
            choosing(self.folder / f"new {len(list(self.folder.iterdir()))}")(dialog)
        elif isinstance(dialog, UnsavedDialog) and self.discarding:
            dialog.done(DISCARD)
        elif isinstance(dialog, UnsavedDialog | QMessageBox):
            enter(dialog)

    def teardown(self):
        self.discarding = True
        self.window.documents.end_lesson()
        self.timer.stop()

    def screen(self):
        lessons, wanted = self.window.lessons, self.app.session.wanted
        return numbers_of(lessons.lesson), lessons.index, numbers_of(wanted)

    def on_disk(self):
        return {n for path in self.folder.iterdir() for n in numbers_in(path.read_bytes())}

    def do(self, act):
        self.window.perform(act)
        self.app.activate(self.window)
        self.app.settle(wholly=False)

    def make(self, act, then_undo):
        """One press of Undo takes back just this, and one of Redo brings it back."""
        before, number = self.screen(), next(self.numbers)
        self.do(lambda: act(number))
        after = self.screen()
        self.app.press("Ctrl+Z")
        assert self.screen() == before
        if not then_undo:
            self.app.press("Ctrl+Y")
            assert self.screen() == after
            self.owed.add(number)
        return number

    @initialize()
    def open_the_lesson(self):
        self.do(lambda: self.window.documents.open(self.path))
        self.app.press("Ctrl+Shift+L")

    @rule(words_only=st.booleans())
    def add_a_stage(self, words_only):
        lessons = self.window.lessons
        stage = lesson.Stage if words_only or lessons.words_only else lessons.on_screen
        self.make(lambda number: self.window.writer.add(stage(str(number), "")), False)

    @precondition(lambda self: not self.window.lessons.words_only)
    @rule(tool=st.sampled_from(["pen", "table", "pin"]))
    def change_the_screen(self, tool):
        session = self.app.session
        if tool != "pin" or len(session.wanted.pinned) < 3:
            self.make(getattr(self, tool), False)

    def pen(self, number):
        self.app.session.mark((*self.app.session.wanted.view.marks, Mark("plane", ((number, 0),))))

    def table(self, number):
        experiment = self.app.session.experiment
        data = editing.added(experiment.data, np.array([[number, 0.0]]), "1")
        self.app.session.edit(experiment.edited({}, data))

    def pin(self, number):
        session = self.app.session
        session.pin((*session.wanted.pinned, session.experiment.edited({"seed": number})))

    @precondition(lambda self: not self.window.lessons.words_only)
    @rule()
    def type_a_row_undo_it_draw_and_redo(self):
        number = self.make(self.table, then_undo=True)
        self.make(self.pen, then_undo=False)
        assert number in numbers_of(self.app.press("Ctrl+Y").session.wanted)
        self.owed.add(number)

    @precondition(lambda self: not self.window.lessons.words_only)
    @rule(words_only=st.booleans())
    def add_a_stage_undo_it_draw_and_redo(self, words_only):
        stage = lesson.Stage if words_only else self.window.lessons.on_screen
        number = self.make(lambda n: self.window.writer.add(stage(str(n), "")), then_undo=True)
        self.make(self.pen, then_undo=False)
        self.app.press("Ctrl+Y")
        self.owed.add(number)

    @rule(key=st.sampled_from(["Ctrl+R", "Ctrl+K", "Ctrl+M", "Alt+Left", "Alt+Right", "PgDown"]))
    def look_around(self, key):
        self.app.press(key)

    @precondition(lambda self: self.window.quiz.on and not self.window.lessons.words_only)
    @rule()
    def answer_a_question_and_take_it_back(self):
        quiz = self.window.quiz
        self.app.press("Home").press("PgDown")
        if question := quiz.question:
            before = self.screen(), quiz.progress.asked
            assert quiz.answer(" ".join(["1"] * len(question.asked)))
            self.app.settle().press("Ctrl+Z")
            assert ((self.screen(), quiz.progress.asked), quiz.question) == (before, question)

    @rule()
    def save(self):
        self.do(self.window.documents.save_lesson)
        saved = numbers_in(self.window.lessons.document.path.read_bytes())
        assert self.owed <= saved
        assert "*" not in self.window.windowTitle()

    @rule()
    def save_everything_and_open_it_again(self):
        self.do(self.window.documents.may_close)
        assert self.owed <= self.on_disk()
        path = self.window.lessons.document.path
        self.do(lambda: self.window.documents.open(path))
        assert self.owed <= self.screen()[0]
        self.app.press("Ctrl+Shift+L")

    @rule(deletes=st.booleans())
    def another_program_touches_the_file(self, deletes):
        self.path.unlink(missing_ok=True)
        self.foreign = None if deletes else json.dumps(LESSON | {"title": "Theirs"})
        if self.foreign:
            self.path.write_text(self.foreign)

    @invariant()
    def closing_would_ask_about_all_that_is_in_no_file(self):
        asked = {n for work in self.window.writer.unsaved() for n in numbers_of(work.snapshot)}
        assert self.owed <= asked | self.on_disk()

    @invariant()
    def another_programs_file_is_not_replaced_unasked(self):
        assert not self.foreign or self.path.read_text() == self.foreign


def test_no_work_is_lost(app, tmp_path_factory, pytestconfig):
    run_state_machine_as_test(
        lambda: Teacher(app, tmp_path_factory.mktemp("teacher")),
        settings=settings(
            max_examples=20 if pytestconfig.getoption("all") else 4, stateful_step_count=20
        ),
    )

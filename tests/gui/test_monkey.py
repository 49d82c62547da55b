import ctypes
import gc
import sys
from dataclasses import replace
from itertools import count, product
from pathlib import Path

import pytest

from gui.shell.app import give_back_memory
from gui.widgets import motion
from models.errors import InputError
from models.examples import EXAMPLES
from models.run.clock import END
from models.run.marks import Mark
from models.run.snapshot import ViewState
from models.storage import chalk
from models.storage.lesson import Stage
from tests.gui.monkey import Monkey


@pytest.mark.sample(1)
@pytest.mark.parametrize("seed", [0, 1])
def test_random_use_breaks_nothing(app, seed, tmp_path, request, monkeypatch):
    monkeypatch.setattr(motion, "now", count(motion.now(), 0.11).__next__)  # pictures glide
    monkey = Monkey(app, seed, tmp_path)
    for action in range(1, request.config.getoption("actions") // 2 + 1):
        monkey.act()
        if action % 10 == 0:
            monkey.check()
        if action % 100 == 0:
            gc.collect()
        if action % 500 == 0:
            give_back_memory()
            print(f"seed {seed}, {action} actions: {memory()}", flush=True)


MARKS = (Mark("plane", ((0.0, 1.0),)),)
REPLACING = {
    "Ctrl+G",
    "Ctrl+N",
    "Ctrl+O",
    "Ctrl+E",
    "Ctrl+Z",
    "Shift+E",
}  # these may rightly take marks away
REBUILDING = {"Ctrl+D", "Ctrl++", "Ctrl+=", "Ctrl+-", "F5", "Shift+F5", "Esc"}
HIDING = {  # between them, these hide every view
    "ended": {"position": END},
    "checking": {"view": ViewState(central="steps", checking="all")},
    "comparing": {},
    "presenting the plane": {"view": ViewState(layout="alone")},
    "presenting the blackboard": {"view": ViewState(central="board", layout="alone")},
    "presenting a comparison": {},
    "presenting words": {},
}


@pytest.mark.sample(0)
@pytest.mark.parametrize(
    ("example", "state"),
    [
        *product(["or-learned"], HIDING),
        *product(["listed-pulls", "xor-by-hand"], ["comparing", "presenting the blackboard"]),
    ],
)
def test_every_shortcut_while_views_are_hidden(app, tmp_path, example, state):
    """The hidden views have never been drawn, or were drawn before the marks were made."""
    window, monkey = app.window, Monkey(app, 0, tmp_path)
    snapshot = replace(EXAMPLES[example].open(), **HIDING[state])
    if "compar" in state:
        snapshot = replace(snapshot, pinned=(snapshot.experiment.edited({"decay": 0.5}),))

    def hide():
        window.curtain.hide()
        window.lessons.end()
        if window.quiz.on:
            window.quiz.toggle()
        window.tabs.open(snapshot)
        if "words" in state:
            window.writer.add(Stage("Words", ""))
        app.settle(wholly=False).session.mark(MARKS)
        if window.presenting != ("presenting" in state):
            window.toggle_presenting()
        return app.session

    hide()
    window.prefer()
    for key in sorted(monkey.shortcuts(), key=REBUILDING.__contains__):
        if key not in REBUILDING or example == "or-learned":  # one tab will do for the slow ones
            session = hide()
            monkey.act(monkey.shortcut, key)
            monkey.check()
            assert key in REPLACING or session.wanted.view.marks == MARKS, key
            assert key in REPLACING or len(session.wanted.pinned) >= len(snapshot.pinned), key
            assert session.wanted.view.matrix == (key == "Ctrl+M"), key


def test_the_monkey_fails_on_an_error_dialog(app, tmp_path, monkeypatch):
    def refuse(path):
        raise InputError("No file opens.")

    monkeypatch.setattr(chalk, "load", refuse)
    monkey = Monkey(app, 0, tmp_path)
    monkey.moves = {monkey.reopen: 1}
    with pytest.raises(AssertionError, match="No file opens"):
        monkey.act()


def memory():
    """With glibc. Files are left out, as a font's counts again each time that Qt maps it."""
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = type(
        "Info", (ctypes.Structure,), {"_fields_": [("n", ctypes.c_size_t * 10)]}
    )
    counts = mallinfo().n
    allocated = counts[4] + counts[7]  # in blocks of their own, and on the heaps
    resident, files = map(int, Path("/proc/self/statm").read_text().split()[1:3])
    return (
        f"{resident - files >> 8} MB private, {files >> 8} MB of files, "
        f"{allocated >> 20} MB allocated, {sys.getallocatedblocks()} Python blocks"
    )

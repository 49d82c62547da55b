import json
import re
import subprocess
import sys

import pytest
from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtTest import QTest

from gui.classroom.caption import caption_html
from models import RESOURCES
from models.run.marks import Mark
from models.storage import lesson
from tests.gui.driver import choosing, clicking, plain, wait_until
from tests.gui.inspection import clipped
from tests.gui.test_compare import settle_runs
from tests.gui.test_lessons import captioning


def add(app, title, text="", item="Add this state as a stage…"):
    app.answering(captioning(title, text)).menu(item).activate(app.window)
    return app


def titles(app):
    return "".join(stage.title for stage in app.window.lessons.lesson.stages)


def lesson_file(folder, *stages, version=2):
    stages = [{"title": "T", "text": ""} | stage for stage in stages]
    path = folder / "made.lesson"
    path.write_text(json.dumps({"format": version, "title": "Made", "stages": stages}))
    return path


def test_the_editor_jumps_moves_duplicates_replaces_deletes_and_undoes(launch):
    app = launch(1280, 660)
    for title in "ABC":
        add(app, title).press("Right")
    editor, lessons = app.window.lesson_editor, app.window.lessons
    assert not clipped(app.window)
    assert app.window.size().toTuple() == (1280, 660)
    second = editor.list.visualItemRect(editor.list.item(1)).center()
    QTest.mouseClick(editor.list.viewport(), Qt.MouseButton.LeftButton, pos=second)
    assert app.settle().frame.position == (1, 1)
    editor.list.model().moveRow(QModelIndex(), 0, QModelIndex(), 3)
    wait_until(lambda: titles(app) == "BCA")
    assert titles(app.click(app.button("Duplicate"))) == "BCAA"
    app.press("End").click(editor.replace)
    assert [stage.snapshot.position.step for stage in lessons.lesson.stages] == [1, 1, 0, 5]
    lessons.go(0)
    assert titles(app.click(editor.delete)) == "CAA"
    assert titles(app.set("learning_rate", 1).press("Ctrl+Z")) == "CAA"
    assert app.settings.learning_rate == 0.4
    assert titles(app.press("Ctrl+Z")) == "BCAA"
    assert titles(app.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")) == "ABC"
    assert titles(app.click(editor.redo)) == "BCA"
    assert app.type(editor.title, "Week 3").window.lessons.lesson.title == "Week 3"


def test_saving_asks_for_a_file_once_and_minds_changes_made_elsewhere(app, tmp_path):
    path = tmp_path / "mine.lesson"
    add(app, "A").answering(choosing(path)).press("Ctrl+S").activate(app.window)
    add(app, "B").press("Ctrl+S")
    assert [stage.title for stage in lesson.load(path).stages] == ["A", "B"]
    path.write_text("a colleague's")
    add(app, "C").answering(clicking("Cancel")).press("Ctrl+S")
    assert path.read_text() == "a colleague's"


def test_a_stage_of_each_kind_is_saved_and_given_by_clicker(launch, tmp_path):
    app = add(launch(), "Words", "**Bold** $w_1$", "Add a stage of text…")
    app.click(app.button("Show the experiment")).adjust(layout="pair", side="curves")
    app.adjust(marks=(mark := Mark("plane", ((0.0, 1.0),), "ring", text="here"),))
    add(app, "Marked").pick(app.window.lesson_editor.advance, "epoch")
    app.player.go_to(app.session.experiment.clock.after(2))
    app.settle().menu("Let the stage run on to here").press("Home").press("Ctrl+P")
    add(app.set("learning_rate", 0.1).press("Right"), "Compared")
    add(app.press("Ctrl+R", "Home"), "Asked")
    app.answering(choosing(tmp_path / "all")).press("Ctrl+S")

    app = launch()
    window = app.window
    window.documents.open(tmp_path / "all.lesson")
    page = app.press("F5").window.lesson_bar.page
    assert page.isVisible()
    assert "<b>Bold</b> <img" in page.text()
    assert not app.bench.isVisible()
    slots = app.press("PgDown").slots
    shown = [s.view.key for s in (slots.centre, slots.side, slots.upper) if s.isVisible()]
    assert (shown, app.scene.view.marks) == (["plane", "curves"], (mark,))
    assert [app.press("PgDown").frame.position for _press in range(2)] == [(1, 5), (2, 5)]
    frames = settle_runs(app.press("PgDown"))
    assert [(f.learner.settings.learning_rate, f.epoch) for f in frames] == [(0.4, 1), (0.1, 1)]
    assert app.press("PgDown", "PgDown").bench.quiz.isVisible()
    assert not window.comparison.runs
    for _press in range(20):
        app.press("PgDown")
    assert plain(page.text()).endswith("The lesson has ended.")
    assert page.isVisible()
    assert app.press("PgUp").frame.position == (1, 4)
    assert app.bench.transport.next.text() == "End of the lesson ▶"


def test_a_comparison_runs_by_clicker_beyond_the_end_of_the_current_run(app, tmp_path):
    pinned = [{"settings": {"learning_rate": 0.1}}]
    stage = {"example": "or-learned", "pinned": pinned, "until": {"step": 8}}
    app.window.documents.open(lesson_file(tmp_path, stage, {}))
    wait_until(lambda: app.window.comparison.length == 12)
    assert app.press("F5", "PgDown").window.comparison.playing
    assert [frame.epoch for frame in settle_runs(app.press("PgDown"))] == [8, 5]
    assert app.press("PgDown").window.lessons.index == 1
    assert [frame.epoch for frame in settle_runs(app.press("PgUp"))] == [8, 5]


@pytest.mark.parametrize("text", ["**a** $x$", r"\$ \\ \* a\b $\rho$", "<b>2 * 3</b>"])
def test_a_caption_of_format_1_stays_plain_even_when_saved_again(application, tmp_path, text):
    path = lesson_file(tmp_path, {"text": text, "example": "or-learned"}, version=1)
    lesson.save(path, lesson.load(path))
    assert plain(caption_html(lesson.load(path).stages[0].text, 14, 500)) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (r"$\frac{1$", r"\frac{1"),
        ("$x^$", "x^"),
        (r"$\left(x$", r"\left(x"),
        ("$가중치 < 1$", "가중치 < 1"),
        ("$5 or $10", "$5 or $10"),
        ("2 ** 3 and **", "2 ** 3 and **"),
    ],
)
def test_what_is_no_formula_stays_readable(application, text, shown):
    assert plain(caption_html(text, 14, 500)) == shown


@pytest.mark.sample(0)
def test_slides_from_the_menu_and_the_command_line(app, tmp_path):
    running = {"example": "or-learned", "until": {"step": 1}}
    compared = {"example": "or-learned", "pinned": [{"settings": {"decay": 0.5}}]}
    path = lesson_file(tmp_path, {}, running, compared, running | {"quiz": True})
    app.window.documents.open(path)
    app.answering(choosing(tmp_path / "menu")).menu("The lesson as slides…")
    command = [sys.executable, RESOURCES.parent / "main.py", "export", path, tmp_path / "line.pdf"]
    subprocess.run(command, check=True)
    for name in ("menu.pdf", "line.pdf"):
        pages = re.findall(rb"/MediaBox \[0 0 (\d+)\.?0* (\d+)", (tmp_path / name).read_bytes())
        assert pages == [(b"960", b"540")] * 6

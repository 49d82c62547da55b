import re

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QPainterPathStroker
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)

from gui.widgets.controls import SteadyLabel
from gui.widgets.theme import DARK, look
from gui.workbench.anchors import anchor_of
from gui.workbench.pen import PenOverlay, _outline
from models.errors import InputError
from models.run.clock import START
from models.storage import lesson
from tests.gui.driver import choosing, clicking, plain
from tests.gui.inspection import (
    clipped,
    english_words,
    illegible,
    missing_glyphs,
    painted,
    texts,
    visible,
)
from tests.helpers import frame_bits


def crossed_out(window):
    """The texts that a mark's line runs through."""
    pen, lines = QPainterPathStroker(), []
    pen.setWidth(look.px(3))
    for overlay in visible(window, PenOverlay):
        corner = QPointF(overlay.mapTo(window, QPoint()))
        outlines = (_outline(mark, pixels) for mark, pixels, _clip in overlay._placed())
        lines += [pen.createStroke(each).translated(corner) for each in outlines]
    return lines and [w.text for w in painted(window) if any(p.intersects(w.ink) for p in lines)]


@pytest.mark.sample(3)
@pytest.mark.parametrize("path", lesson.SHIPPED, ids=lambda path: path.stem)
@pytest.mark.parametrize(("language", "presenting"), [("en", False), ("ko", True)])
def test_every_stage_is_whole_at_1280_by_720(launch, path, language, presenting):
    app = launch(1280, 720)
    window, lessons = app.window, app.window.lessons
    window.prefer(language=language)
    if presenting:
        app.press("F5").window.showNormal()
        window.resize(1280, 720)
    window.documents.open(path)
    for index, stage in enumerate(lessons.lesson.stages):
        shown = stage.snapshot
        for at_end in {False, bool(shown and (stage.guess or stage.until > shown.position))}:
            lessons.go(index, at_end)
            if at_end and app.settle().window.guessing.is_open:
                window.guessing.tell()
            app.settle()
            if shown and shown.pinned:
                assert len(app.bench.guest.runs.cards) == len(shown.pinned) + 1
            assert (window.width(), window.height()) == (1280, 720)
            words = window.lesson_bar.words if shown else window.lesson_bar.page
            assert stage.title[language] in plain(words.text())
            assert not re.search(r"[$*\\]", plain(words.text()))
            assert not clipped(window) + illegible(window), stage.title
            assert not missing_glyphs(window)
            said = " ".join(plain(each.text()) for each in visible(window, SteadyLabel))
            assert not re.search("line exists|can separate|Try a|try another|Bring Decay", said)
            assert language == "en" or not english_words(window)
            if shown and not shown.pinned:
                assert app.slots.centre.view.key == shown.view.central
            for mark in shown.view.marks if shown and presenting else ():
                view = app.slots.view(mark.view)
                anchor = anchor_of(mark, view)
                assert view.isVisible()
                assert anchor.clip.contains(*anchor.to_pixels(np.mean(mark.points, axis=0)))
            assert not crossed_out(window), stage.title


def test_a_clicker_leads_through_steps_and_stages(app):
    app.menu("The perceptron").press("F5")
    lessons = app.window.lessons
    assert app.window.isFullScreen()
    assert not app.bench.panel.isVisible()
    assert look.scale > 1.3
    places = [(app.press("PgDown").frame.position, lessons.index) for _press in range(4)]
    assert places == [(START, 1), ((1, 1), 1), ((1, 2), 1), ((1, 1), 2)]
    assert (app.press("PgUp").frame.position, lessons.index) == ((1, 2), 1)
    lessons.go(15)
    assert app.settle().bench.transport.next.text() == "Run ▶"
    assert app.press("PgDown").player.playing
    assert app.press("PgDown").frame.position == (30, 5)
    lessons.go(19)
    assert app.press("PgDown").window.tabs.model == "mlp"
    assert app.press("Esc").bench.panel.isVisible()
    assert not app.window.isFullScreen()


def test_a_quiz_stage_opens_with_its_question(app):
    app.menu("The self-organizing map").press("F5").window.lessons.go(5, at_end=True)
    asked = app.settle().press("PgDown").window.quiz.question.asked
    # (0, 0, 1, 1) from (0.8, 0.12, 0.24, 0.68) and from (0.1, 0.7, 0.8, 0.2)
    assert [each.value for each in asked] == pytest.approx([1.3344, 1.18])


@pytest.mark.sample(0)
def test_the_blackboard_breaks_no_line_within_a_number(launch):
    app = launch(1280, 720).example("mazur").press("F5")
    app.window.showNormal()
    app.window.resize(1280, 720)
    app.adjust(digits=6)
    for _phase in range(4):
        block = app.press("Right").slots.board.text.document().begin()
        while block.isValid():
            lines = block.layout()
            starts = [lines.lineAt(i).textStart() for i in range(1, lines.lineCount())]
            assert not any(re.fullmatch(r"[\d.]{2}", block.text()[i - 1 : i + 1]) for i in starts)
            block = block.next()


def test_the_timeline_names_what_it_draws(app):
    assert app.example("adaline").bench.transport.measure.text() == "error E"
    assert app.example("or-learned").bench.transport.measure.text() == "wrong samples"


def test_leaving_the_path_and_losing_no_work(app):
    mine = app.add_row().press("Right").session.snapshot
    strip = app.menu("The perceptron").press("Alt+Right").window.lesson_bar
    assert not strip.back.isVisible()
    app.window.lessons.go(7)
    assert app.settle().status == "2 of 4 wrong."
    assert app.set("learning_rate", 1).status == "2 of 4 wrong. A separating line exists."
    assert app.click(strip.back).settings.learning_rate == 0.4
    app.window.lessons.go(21)
    app.settle().click(strip.close_button)
    assert app.session.snapshot == mine
    assert app.session.history.current.unsaved


def captioning(title, text):
    def caption(dialog):
        dialog.findChild(QLineEdit).setText(title)
        dialog.findChild(QPlainTextEdit).setPlainText(text)
        dialog.accept()

    return caption


def test_a_teacher_makes_a_lesson_and_hands_it_out(launch, tmp_path):
    app = launch()
    app.press("Right").answering(captioning("One", "a < b <i>")).menu("Add this state as a stage…")
    app.activate(app.window)
    app.press("Right", "Right").menu("Let the stage run on to here")
    app.example("som-lesson").answering(captioning("둘", "지도")).menu("Add this state as a stage…")
    app.activate(app.window)
    assert app.menu("Remove the stage").press("Ctrl+Z").window.lessons.index == 1
    app.answering(clicking("Cancel"))
    assert not app.window.close()
    app.answering(choosing(tmp_path / "mine")).menu("Save the lesson…")
    student = launch()
    student.window.documents.open(tmp_path / "mine.lesson")
    assert plain(student.settle().window.lesson_bar.words.text()) == "One a < b <i>"
    assert (student.frame.position, student.window.lessons.stage.until) == ((1, 1), (1, 3))
    assert student.click(student.window.lesson_bar.later).slots.centre.view.key == "weights"


def test_a_bad_stage_is_named(write):
    stages = [{"title": "", "text": "", "example": name} for name in ("square", "cube")]
    with pytest.raises(InputError, match=r"Stage 2.*cube"):
        lesson.load(write({"format": 1, "title": "", "stages": stages}))


def test_language_theme_and_size_change_without_loss_and_are_remembered(launch):
    app = launch()
    frame = frame_bits(app.set("decay", 0.5).press("Right", "Right").frame)
    app.menu("한국어").press("Ctrl+D", "Ctrl+=")
    assert app.bench.transport.next.text() == "다음: 기울기 ▶"
    assert frame_bits(app.frame) == frame
    assert app.press("Ctrl+Z").settings.decay == 1
    assert QApplication.translate("QFileDialog", "&Open") != "&Open"
    assert "퍼셉트론" in texts(launch().window)
    assert (look.colours, look.scale) == (DARK, 1.15)


@pytest.mark.sample(0)
@pytest.mark.parametrize("name", ["iris-setosa", "animals", "iris-classes"])
@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_view_and_setting_is_whole_and_translated(launch, name, language):
    app = launch(1280, 720).example(name).press("Right", "Right", "Right")
    app.window.prefer(language=language)
    for fold in app.settle().bench.panel.folds:
        app.click(fold.button)
    for view in app.bench.tab.views:
        for place in ("central", "side") * view.suits(app.session.experiment):
            app.adjust(**{"central": "plane", place: view.key})
            assert not clipped(app.settle().settle().window), view.key
            assert not missing_glyphs(app.window)
            assert language == "en" or not english_words(app.window)


@pytest.mark.parametrize("key", ["Ctrl+1", "Ctrl+2", "Ctrl+3"])
def test_every_control_has_a_name_and_is_reached_by_tab(app, key):
    for fold in app.press(key, "Right").bench.panel.folds:
        app.click(fold.button)
    kinds = QAbstractButton | QComboBox | QLineEdit | QTabBar | QAbstractSlider
    controls = {w for w in visible(app.window) if isinstance(w, kinds) and w.isEnabled()}
    controls = {w for w in controls if type(w).__name__ not in ("QScrollBar", "QAbstractButton")}
    reached = {
        app.press("Tab", settle=False) and QApplication.focusWidget() for _press in range(150)
    }
    assert controls <= reached
    assert all(widget.accessibleName() for widget in reached)


def test_a_control_reached_by_tab_gets_its_keys(app):
    app.bench.panel.fields["learning_rate"].slider.setFocus(Qt.FocusReason.TabFocusReason)
    assert app.press("Right").settings.learning_rate == 0.45
    app.bench.transport.end.setFocus(Qt.FocusReason.TabFocusReason)
    assert app.press("Space").scene.outcome


def test_a_double_click_gives_one_chart_the_whole_view(app):
    app.example("som-lesson").adjust(central="curves")
    charts = app.slots.centre.view.charts
    for shown in (1, 4):
        place = 1 if shown == 1 else 0
        QTest.mouseDClick(charts[place].plot.viewport(), Qt.MouseButton.LeftButton)
        app.settle()
        assert sum(chart.plot.isVisible() for chart in charts) == shown
        assert ("α" in charts[0].legend.text()) == (shown == 1)

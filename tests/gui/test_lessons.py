import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QTabBar,
)

from gui.widgets.theme import DARK, look
from models.errors import InputError
from models.run.clock import START
from models.run.timeline import Timeline
from models.storage import lesson
from tests.gui.driver import choosing, clicking, plain
from tests.gui.inspection import clipped, english_words, missing_glyphs, texts, visible
from tests.helpers import frame_bits


def numbers(text):
    return set(re.findall(r"−?\d+(?:\.\d+)?", text))


@pytest.mark.parametrize("path", lesson.BUILT_IN, ids=lambda path: path.stem)
@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("presenting", [False, True])
def test_every_stage_is_whole_at_1280_by_720(launch, path, language, presenting):
    app = launch(1280, 720)
    window, lessons = app.window, app.window.lessons
    window.prefer(language=language)
    if presenting:
        app.press("F5").window.showNormal()
        window.resize(1280, 720)
    window.documents.open(path)
    for index, stage in enumerate(lessons.lesson.stages):
        for at_end in (False, True):
            lessons.go(index, at_end)
            app.settle().settle()
            assert (window.width(), window.height()) == (1280, 720)
            assert app.slots.centre.view.key == stage.snapshot.view.central
            assert stage.text[language] in plain(window.lesson_bar.words.text())
            assert not clipped(window)
            assert not missing_glyphs(window)
            assert language == "en" or not english_words(window)


@pytest.mark.parametrize("path", lesson.BUILT_IN, ids=lambda path: path.stem)
def test_every_number_in_a_lesson_is_one_that_the_model_shows(app, path):
    app.window.documents.open(path)
    lessons = app.window.lessons
    for index, stage in enumerate(lessons.lesson.stages):
        assert numbers(stage.text["en"]) == numbers(stage.text["ko"])
        lessons.go(index)
        shown = set()
        for _phase in range(4):
            data = app.settle().bench.data.facts.text()
            shown |= numbers(
                " ".join([*app.board, app.status, app.legend, data]).replace("− ", "−")
            )
            shown |= {f"{app.settings.learning_rate:g}"}
            if app.frame.position < stage.until:
                app.player.step()
        quoted = numbers(stage.text["en"].replace("− ", "−")) - {"0", "1", "−1", "1969"}
        assert quoted <= shown, stage.title


def test_what_the_lessons_claim_of_their_runs():
    perceptron, som = (lesson.load(path).stages for path in lesson.BUILT_IN)

    def end(stage):
        return Timeline(stage.snapshot.experiment).seek(stage.until)

    wrong = [end(perceptron[i]).survey.wrong_count for i in (1, 3, 4, 6, 8, 9, 10, 11)]
    assert wrong == [0, 0, 0, 0, 2, 0, 0, 0]
    assert end(som[5]).survey.hits.tolist() == [100, 100, 100]
    iris = end(som[-1])
    setosa, versicolor, virginica = (
        set(iris.survey.winners[iris.experiment.data.y == c]) for c in range(3)
    )
    assert not setosa & (versicolor | virginica)
    assert versicolor & virginica
    for petal in iris.state.weights.T[2:]:
        assert petal[list(setosa)].max() < petal[list(versicolor | virginica)].min()


def test_a_clicker_leads_through_steps_and_stages(app):
    app.menu("The perceptron").press("F5")
    lessons = app.window.lessons
    assert app.window.isFullScreen()
    assert not app.bench.panel.isVisible()
    assert look.scale > 1.3
    places = [(app.press("PgDown").frame.position, lessons.index) for _press in range(4)]
    assert places == [(START, 1), ((1, 1), 1), ((1, 2), 1), (START, 2)]
    assert (app.press("PgUp").frame.position, lessons.index) == ((1, 2), 1)
    lessons.go(8)
    assert app.settle().bench.transport.next.text() == "Run ▶"
    assert app.press("PgDown").player.playing
    assert app.press("PgDown").frame.position == (30, 5)
    assert app.press("PgDown").window.tabs.model == "mlp"
    assert app.press("Esc").bench.panel.isVisible()
    assert not app.window.isFullScreen()


def test_leaving_the_path_and_losing_no_work(app):
    mine = app.add_row().press("Right").session.snapshot
    strip = app.menu("The perceptron").press("Alt+Right").window.lesson_bar
    assert not strip.back.isVisible()
    app.set("learning_rate", 1).click(strip.back)
    assert app.settings.learning_rate == 0.4
    app.window.lessons.go(11)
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

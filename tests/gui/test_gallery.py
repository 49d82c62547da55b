import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetrics
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.shell.gallery import Gallery
from gui.widgets.theme import look
from models.examples import EXAMPLES
from models.examples.course import CARDS
from models.storage import chalk
from tests.gui.driver import choosing, plain, wait_until
from tests.gui.inspection import clipped, missing_glyphs, visible


def gallery_of(app):
    (gallery,) = visible(app.press("Ctrl+G").window, Gallery)
    app.activate(gallery)
    return gallery


def leave(app):
    wait_until(lambda: not visible(app.window, Gallery))
    QApplication.processEvents()
    app.activate(app.window)
    return app.settle()


def shown(gallery):
    return [each.card.name for each in gallery.cards if each.isVisible()]


def test_a_teacher_types_a_word_and_presses_enter(app):
    gallery = gallery_of(app)
    QTest.keyClicks(gallery.search, "one line xor")
    assert shown(gallery)[0] == "xor-fails"
    leave(app.press("Return"))
    assert app.data.title == "XOR gate"
    assert plain(app.window.hint.text()).startswith("Can one line separate XOR? Watch")
    assert app.press("Ctrl+Z").data.title == "OR gate"
    assert plain(app.window.hint.text()).startswith("How does a line learn")


def test_the_arrows_walk_the_cards_as_they_lie(launch):
    app = launch(1280, 720)
    gallery = gallery_of(app)
    walk = []
    for key in ("Down", "Right", "Down", "Down", "Left", "Up"):
        app.press(key)
        walk.append(gallery.focusWidget().card.name)
    assert walk == [
        "perceptron.lesson", "or-solved", "sum-of-samples",
        "xor-fails", "three-classes", "convergence",
    ]  # fmt: skip
    QTest.keyClicks(gallery.focusWidget(), "w")
    assert (gallery.search.text(), gallery.search.hasFocus()) == ("w", True)


def test_a_topic_scrolls_to_its_cards_and_a_click_opens_a_lesson(app):
    gallery = gallery_of(app)
    card = next(each for each in gallery.cards if each.card.name == "k-means.lesson")
    assert card.visibleRegion().isEmpty()
    app.click(app.button("k-means and LVQ", gallery))
    assert card.visibleRegion().boundingRect() == card.rect()
    QTest.mouseClick(card, Qt.MouseButton.LeftButton)
    assert leave(app).window.lessons.lesson.title["en"] == "From k-means to the map"
    assert app.window.hint.text() == ""


def test_a_search_that_finds_nothing_says_so_and_opens_nothing(app):
    gallery = gallery_of(app)
    QTest.keyClicks(gallery.search, "transformer(")
    app.press("Down", "Return")
    assert (shown(gallery), gallery.nothing.isVisible(), gallery.isVisible()) == ([], True, True)
    assert not leave(app.press("Esc")).session.history.can_undo


def test_recent_files_a_table_and_a_new_exercise_are_there_too(app, tmp_path):
    file = tmp_path / "Q&A <b>1.chalk" if sys.platform != "win32" else tmp_path / "Q&A 1.chalk"
    chalk.save(file, EXAMPLES["moons"].open())
    opener = app.button("Open a table…", gallery_of(app))
    app.answering(choosing(file))
    opener.click()
    wait_until(lambda: app.data.title == "Moons")
    leave(app).example("hebb")
    app.click(app.button(file.name, gallery_of(app)))
    assert leave(app).session.document.path == file
    assert app.window.hint.text() == ""
    app.click(app.button("New exercise…", gallery_of(app)))
    wait_until(lambda: type(QApplication.activeModalWidget()).__name__ == "NewExercise")


@pytest.mark.sample(2)
@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("scale", [0.85, 1.0, 1.3])
def test_every_card_holds_its_words(launch, language, scale):
    app = launch(1280, 660)
    app.window.prefer(language=language, text_scale=scale)
    gallery = gallery_of(app)
    assert (shown(gallery), clipped(gallery), missing_glyphs(app.window)) == (
        list(CARDS),
        [],
        set(),
    )
    for card in gallery.cards:
        lines = card.lines
        assert " ".join(text for _place, text, _bold in lines) == f"{card.question} {card.title}"
        for place, text, bold in lines:
            box = QFontMetrics(look.font(12 if bold else 11, bold=bold)).boundingRect(text)
            assert card.rect().adjusted(0, 0, -2, 0).contains(box.translated(place)), text


def test_the_launch_loads_nothing_of_the_gallery_but_the_hints():
    code = "import sys, gui.shell.app; print([m for m in sys.modules if 'gallery' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextCursor, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QTreeView

from gui.manual import pages
from gui.manual.reader import Reader
from gui.open_tabs import TABS
from gui.shell import topics
from gui.widgets.theme import DARK
from models.language import _
from models.storage import lesson
from tests.gui.driver import LEFT, wait_until
from tests.gui.exporting import choose
from tests.gui.inspection import visible

ROOT = Path(__file__).parent.parent.parent
TRANSLATED = sorted(file.name for file in ROOT.glob("docs/ko/*.md"))
KEY = r"(?:(?:Ctrl|Alt|Shift)\+)+(?:\w+|\S)|\b(?:F\d+|Enter|Esc|Tab(?! \| View))\b"
LINK = r"\]\(([^)]*)\)"


def headings(name):
    return re.findall(r"^#+ (.*)", (ROOT / "docs" / name).read_text("utf-8"), re.M)


def exists(link):
    name, _sign, anchor = link.partition("#")
    return not anchor or anchor in [
        "-".join(re.findall(r"[\w-]+", heading.lower().replace("'", "")))
        for heading in headings(name)
    ]


def manual(app):
    app.press("F1")
    (reader,) = visible(app.window, Reader)
    app.activate(reader)
    return reader


def heading(reader):
    """The heading that the contents mark, which must be in sight unless a word below it is."""
    title, document = reader.contents.currentItem().text().strip(), reader.text.document()
    cursors = [QTextCursor(each.cursor) for each in reader.text.extraSelections()]
    blocks = [b for b in pages.blocks_of(document) if b.blockFormat().headingLevel()]
    cursors.append(document.find(title, next(b for b in blocks if b.text() == title).position()))
    assert any(reader.text.viewport().rect().intersects(reader.text.cursorRect(c)) for c in cursors)
    return title


def marked(reader):
    return [each.cursor.selectedText() for each in reader.text.extraSelections()]


@pytest.fixture
def docs(tmp_path, monkeypatch):
    copy = shutil.copytree(
        ROOT / "docs", tmp_path / "설명", ignore=shutil.ignore_patterns("*.gif", "ko")
    )
    monkeypatch.setattr(pages, "DOCS", copy)
    return copy


def links():
    for name, table in vars(topics).items():
        if name.startswith("OF_") and isinstance(table, str):
            yield table
        elif name.startswith("OF_"):
            yield from table.values() if isinstance(table, dict) else table


@pytest.mark.parametrize("link", sorted(set(links())))
def test_every_topic_names_a_heading(link):
    assert link.partition(".")[0] in pages.NAMES
    assert exists(link)


@pytest.mark.parametrize("name", pages.NAMES)
def test_every_link_between_pages_names_a_heading(name):
    for link in re.findall(
        r"(?<!!)\[[^]]*\]\(([\w.]*#[^)]*)\)", (ROOT / f"docs/{name}.md").read_text("utf-8")
    ):
        assert exists(f"{name}.md{link}" if link[0] == "#" else link), link


def outline(text):
    """What a translation shares with its English page, for each section."""
    return [
        {
            "level": re.match("#+", section)[0],
            "paragraphs": len(section.strip().split("\n\n")),
            "cells in each row": [row.count("|") for row in re.findall(r"^\|.*", section, re.M)],
            "keys": sorted(re.findall(KEY, section, re.ASCII)),
            "code": set(re.findall("`(.*?)`", section)),
            "links": [Path(link.partition("#")[0]).name for link in re.findall(LINK, section)],
        }
        for section in re.split(r"^(?=#+ )", text, flags=re.M)[1:]
    ]


def page_text(name):
    return (ROOT / "docs" / name).read_text("utf-8")


@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translation_has_its_english_pages_outline(name):
    english, korean = outline(page_text(name)), outline(page_text(f"ko/{name}"))
    for title, wanted, found in zip(headings(name), english, korean, strict=True):
        assert found == wanted, f"docs/ko/{name} is behind in “{title}”"


@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translation_keeps_the_numbers_and_the_tables_of_keys(name):
    def numbers(text):
        return set(re.findall(r"\d+(?:[.,]\d+)*", text))

    def keys(text):
        tables = re.findall(r"^\| (?:Key|키) \|.*\n((?:\|.*\n)+)", text, re.M)
        cells = re.findall(r"^\| (.*?)(?: \(.*\))? \|", "".join(tables), re.M)
        return [cell.replace("또는", "or") for cell in cells]

    english, korean = page_text(name), page_text(f"ko/{name}")
    assert numbers(english) <= numbers(korean)
    assert keys(english) == keys(korean)


@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translation_names_the_controls_as_the_app_does(name):
    """Korean has no capitals, so its pages set the names of controls in bold."""
    with (ROOT / "resources/translations/ko/LC_MESSAGES/neurochalk.po").open("rb") as file:
        words = [each.string[0] if each.pluralizable else each.string for each in read_po(file)]
    known = {re.sub(r"…$|\(&.\)", "", each).replace("{count}", "1") for each in words}
    paths = re.findall(r"\*\*(.+?)\*\*", re.sub("`.*?`", "", page_text(f"ko/{name}")), re.S)
    assert {part for path in paths for part in " ".join(path.split()).split(" ▸ ")} <= known


@pytest.mark.parametrize("name", TRANSLATED)
def test_a_translations_links_lead_to_the_same_places_on_github_and_in_the_app(app, name):
    english, korean = re.findall(LINK, page_text(name)), re.findall(LINK, page_text(f"ko/{name}"))
    reader = manual(app)
    places = [reader.place_of(link) for link in english]
    app.window.prefer(language="ko")
    wait_until(lambda: reader.windowTitle() == "설명서")
    for original, link, place in zip(english, korean, places, strict=True):
        file = original.partition("#")[0]
        assert link.partition("#")[0] == (file if file in TRANSLATED else f"../{file}")
        assert exists(f"ko/{link}")
        assert reader.place_of(QUrl(link).toString()) == place


def test_the_korean_pages_show_no_markup_and_mark_every_view(app):
    app.window.prefer(language="ko")
    app.activate(app.settle().window)
    reader = manual(app)
    for page in reader.pages:
        text = "".join(section.text for section in page.sections).replace("**bold**", "")
        assert not page.english or not re.search(r"\*\*|\]\(|\|", text), page.name
    for model, tab in TABS.items():
        app.window.tabs.switch(model)
        for key, kind in tab.views_for(app.settle().session.experiment).items():
            if key not in topics.OF_VIEWS:
                reader.go(reader.place_of(topics.OF_OTHER_VIEWS), _(kind.title))
                assert marked(reader) == [_(kind.title)]
                assert reader.text.extraSelections()[0].cursor.currentTable()


def test_the_contents_list_every_heading_and_lead_to_it(app):
    reader, shown = manual(app), []
    assert not reader.isModal()
    for row in range(reader.contents.count()):
        reader.contents.setCurrentRow(row)
        shown.append(heading(reader))
        assert reader.text.horizontalScrollBar().maximum() <= 1, shown[-1]
    assert shown == [each.replace("`", "") for n in pages.NAMES for each in headings(f"{n}.md")]


@pytest.mark.sample(3)
@pytest.mark.parametrize(
    ("keys", "wanted"),
    [
        ([], "Views"),
        (["Ctrl+R"], "Quiz"),
        (["Ctrl+K"], "Check my work"),
        (["Ctrl+P"], "Compare"),
        (["F5"], "Presenting"),
        (["Ctrl+T"], "Your own data"),
        (["Ctrl+E"], "Entering an exercise"),
        (["Ctrl+Shift+E"], "Export"),
        (["Ctrl+/"], "Moving through a run"),
    ],
)
def test_f1_opens_at_what_is_on_screen(app, keys, wanted):
    app.press(*keys)
    for dialog in visible(app.window, QDialog):
        app.activate(dialog)
    reader = manual(app)
    assert heading(reader) == wanted
    modal = QApplication.activeModalWidget()
    assert reader.parent() is (modal or app.window)  # Otherwise the dialog would block it.


def test_f1_in_a_lesson_a_worksheet_and_a_tables_preview(app, write):
    app.click(choose(app, "Worksheets").save)
    app.activate(dialog := QApplication.activeModalWidget())
    assert heading(manual(app)) == "Worksheets"
    dialog.reject()
    seen = []

    def ask(preview):
        app.activate(preview)
        seen.append(heading(manual(app)))
        preview.reject()

    app.answering(ask).window.open(write("a,b\n1,2\n3,4\n", "t.csv"))
    assert seen == ["Tables"]
    app.settle().window.open(lesson.BUILT_IN[0])
    app.activate(app.window)
    assert heading(manual(app.settle())) == "Lessons"


def test_f1_in_a_dialog_that_is_known_by_its_name(app, docs):
    (docs / "using.md").write_text("# Start\n\n## The gallery\n")
    dialog = QDialog(app.window, modal=True, objectName="gallery")
    dialog.show()
    app.activate(dialog)
    assert heading(manual(app)) == "The gallery"


@pytest.mark.sample(1)
@pytest.mark.parametrize("model", TABS)
def test_every_view_and_setting_has_its_place(app, model):
    app.window.tabs.switch(model)
    for key, kind in TABS[model].views_for(app.settle().session.experiment).items():
        app.adjust(central=key)
        app.settle().activate(app.window)
        reader = manual(app)
        wanted = ("The Steps table", []) if key == "steps" else ("Views", [kind.title])
        assert (heading(reader), marked(reader)) == wanted
    for key in app.settings.declared():
        link, word, _translated = topics.topic_of_setting(model, key)
        reader.go(reader.place_of(link), word)
        assert heading(reader)
        assert marked(reader) == [key]


def test_f1_on_a_setting_leaves_the_focus_there(app):
    entry = app.bench.panel.fields["decay"].entry
    entry.setFocus()
    reader = manual(app)
    assert marked(reader) == ["decay"]
    assert heading(reader) in ("The mathematics", "Schedules")
    assert app.window.focusWidget() is entry


def test_search_lists_the_sections_and_enter_goes_through_them(app):
    reader = manual(app)
    app.press("Ctrl+F")
    QTest.keyClicks(reader.search, "KOTEX")
    assert (heading(reader), set(marked(reader))) == ("Compiling the LaTeX", {"kotex"})
    assert reader.contents.count() == 2
    reader.search.setText("dead zone")
    first = heading(reader)
    app.press("Return")
    assert {first, heading(reader)} == {"Notation", "Perceptron"}
    reader.search.setText("<b>[*")
    assert reader.nothing.isVisible()
    assert app.press("Return").window.findChild(Reader).isVisible()


def click_on(reader, words):
    cursor = reader.text.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 2)
    reader.text.setTextCursor(cursor)
    QTest.mouseClick(reader.text.viewport(), LEFT, pos=reader.text.cursorRect(cursor).center())
    return cursor.charFormat()


def test_links_lead_between_pages_and_never_out(app, docs):
    (docs / "using.md").write_text(
        "# Start\n\n![gone](images/gone.png)\n\n[the slips](homework.md#check-my-work), "
        "[the web](https://example.invalid/tables.md), [building](building.md)\n"
    )
    reader = manual(app)
    for words, address in ("the web", "https://example.invalid/tables.md"), ("building",) * 2:
        style = click_on(reader, words)
        assert (style.isAnchor(), heading(reader)) == (False, "Start")
        assert style.toolTip().startswith(address)
    assert "\N{OBJECT REPLACEMENT CHARACTER}" not in reader.text.toPlainText()
    click_on(reader, "the slips")
    assert heading(reader) == "Check my work"
    address = QUrl((docs / "images/check.png").resolve().as_uri())
    for width in (900, 600):
        reader.resize(width, 500)
        app.settle()
        picture = reader.text.document().resource(QTextDocument.ResourceType.ImageResource, address)
        assert 0.8 < picture.width() / reader.text.viewport().width() < 1
    app.press("Alt+Left")
    assert heading(reader) == "Start"


def test_a_korean_page_is_found_by_position_and_the_others_stay_english(app, docs):
    titles = headings("teaching.md")
    (docs / "ko").mkdir()
    text = "".join(f"{'##' if n else '#'} 제목 {n}\n\n글\n\n" for n in range(len(titles)))
    (docs / "ko/teaching.md").write_text(text, "utf-8")
    reader = manual(app.press("Ctrl+R"))
    app.window.prefer(language="ko", dark=True)
    wait_until(lambda: reader.windowTitle() == "설명서")
    assert heading(reader) == f"제목 {titles.index('Quiz')}"
    reader.close()
    app.activate(app.window)
    assert heading(manual(app)) == f"제목 {titles.index('Quiz')}"
    app.activate(app.window)
    reader = manual(app.press("Ctrl+R"))
    assert heading(reader) == "Views"
    assert DARK.accent in reader.text.toHtml()


def test_qts_file_dialog_speaks_korean(app, tmp_path):
    def read(dialog):
        files = dialog.findChild(QTreeView)
        wait_until(lambda: files.model().rowCount(files.rootIndex()))
        words.extend(each.text() for each in dialog.findChildren(QLabel))
        words.append(files.model().index(0, 2, files.rootIndex()).data(Qt.ItemDataRole.DisplayRole))
        dialog.reject()

    words, app.window.chooser.folder = [], str(tmp_path)
    app.window.prefer(language="ko")
    app.settle().answering(read).press("Ctrl+O")
    assert len(words) == 4
    assert all(re.match("[가-힣]", each) for each in words), words


def test_launching_loads_none_of_it():
    code = "import sys, gui.shell.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "gui.shell.actions" in loaded
    assert not {"gui.manual", "gui.shell.topics", "gui.shell.keys", "gui.export.dialog"} & {*loaded}

"""Make the menus' rows for examples, lessons, the screens and the pen."""

from functools import partial
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication, QScreen

from gui.classroom.asking_dialogs import edit_goal, edit_guess
from gui.classroom.lesson_editor import add_screen, add_words, edit_caption
from gui.open_tabs import TABS
from gui.shell.menus import SEPARATOR, Action, Item, Menu
from gui.workbench.pen import PenTool
from models.examples import Example, examples_of
from models.language import _
from models.storage.lesson import BUILT_IN, CHALLENGES, localized, title_of

if TYPE_CHECKING:
    from gui.shell.window import Window


def example_items(window: "Window") -> list[Item]:
    def opening(name: str, example: Example) -> Action:
        return Action(_(example.title), partial(window.tabs.open_example, name))

    menus = (
        Menu(_(tab.title), list(starmap(opening, examples_of(model).items())))
        for model, tab in TABS.items()
    )
    return [Action(_("Gallery…"), window.show_gallery, ["Ctrl+G"]), SEPARATOR, *menus]


def lesson_items(window: "Window") -> list[Item]:
    lessons, documents, writer = window.lessons, window.documents, window.writer
    during = partial(Action, enabled=lambda: lessons.lesson is not None)
    on_screen = partial(Action, enabled=lambda: not lessons.words_only)
    on_path = partial(Action, enabled=lambda: lessons.on_path)
    later = partial(Action, enabled=lambda: lessons.index > 0)
    of_several = partial(Action, enabled=lambda: bool(lessons.lesson and lessons.lesson.stages[1:]))
    on_stage = partial(Action, enabled=lambda: lessons.shows_experiment)

    def opening(path: Path) -> Action:
        return Action(localized(title_of(path)).replace("&", "&&"), partial(documents.open, path))

    return [
        *map(opening, BUILT_IN),
        Menu(_("Challenges"), lambda: list(map(opening, CHALLENGES))),
        Action(_("Open a lesson…"), documents.choose_and_open),
        SEPARATOR,
        during(_("Next stage"), partial(lessons.turn, 1), ["Alt+Right"]),
        during(_("Previous stage"), partial(lessons.turn, -1), ["Alt+Left"]),
        during(_("Back to the stage"), writer.back_to_stage, ["Alt+Home"]),
        during(_("End the lesson"), documents.end_lesson),
        SEPARATOR,
        during(_("Edit the lesson"), writer.toggle, ["Ctrl+Shift+L"], ticked=lambda: writer.open),
        on_screen(_("Add this state as a stage…"), partial(add_screen, writer, window), ["Ctrl+L"]),
        Action(_("Add a stage of text…"), partial(add_words, writer, window)),
        on_path(_("Let the stage run on to here"), writer.run_on_to_here),
        during(_("Edit the caption…"), partial(edit_caption, writer, window)),
        on_stage(_("Ask for a guess before the run…"), partial(edit_guess, writer, window)),
        on_stage(_("Set a goal for the stage…"), partial(edit_goal, writer, window)),
        later(_("Move the stage earlier"), lambda: writer.move(lessons.index, lessons.index - 1)),
        of_several(_("Remove the stage"), writer.remove),
        during(_("Save the lesson…"), partial(documents.save_lesson, elsewhere=True)),
        slides_action(window),
    ]


def slides_action(window: "Window") -> Action:
    return Action(
        _("The lesson as slides…"),
        lambda: window.exporter.save_slides(window.writer.lesson),
        enabled=lambda: window.lessons.lesson is not None,
    )


def screen_items(window: "Window") -> list[Item]:
    def present_on(name: str) -> None:
        window.preferences.screen = name
        window.preferences.save()
        window.toggle_presenting()

    def offering(screen: QScreen) -> Action:
        pixels = screen.size() * screen.devicePixelRatio()
        chosen = screen is window.projector.screen
        text = f"{screen.name()} ({pixels.width()}×{pixels.height()})".replace("&", "&&")
        return Action(text, partial(present_on, screen.name()), ticked=lambda: chosen)

    return list(map(offering, QGuiApplication.screens()))


def marking_items(window: "Window") -> list[Item]:
    """List the pen's actions. Single letters are keys only while presenting."""

    def picking(pen_tool: PenTool) -> Action:
        title, _help, key = pen_tool.value
        keys, pick = [key] if window.presenting else [], lambda: window.bench.pen.pick(pen_tool)
        return Action(_(title), pick, keys, ticked=lambda: window.pen_tool is pen_tool)

    erase_keys = ["Shift+E"] if window.presenting else []
    erase = Action(_("Erase all marks"), lambda: window.bench.pen.clear(), erase_keys)
    items: list[Item] = [*map(picking, PenTool), erase]
    if window.presenting:
        lessons, comparison = window.lessons, window.comparison
        over_views = partial(Action, enabled=lambda: not (comparison.runs or lessons.words_only))
        items.append(Action(_("Blank the screen"), window.curtain.drop, ["B", "."]))
        items.append(over_views(_("Try"), lambda: window.bench.tools.toggle_trying(), ["T"]))
    return items

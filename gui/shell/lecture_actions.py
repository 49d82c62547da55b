"""The menus' rows for lessons, the screens and the pen."""

from functools import partial

from PySide6.QtGui import QGuiApplication, QScreen

from gui.classroom.lesson_editor import add_screen, add_words, edit_caption
from gui.shell.menus import SEPARATOR, Action, Item
from gui.shell.shell import Shell
from gui.workbench.pen import Nib
from models.language import _
from models.storage.lesson import BUILT_IN, title_of


def lesson_items(shell: Shell) -> list[Item]:
    lessons, documents, window = shell.lessons, shell.documents, shell.window()
    during = partial(Action, enabled=lambda: lessons.lesson is not None)
    writer = shell.writer
    return [
        *(
            Action(title_of(path).replace("&", "&&"), partial(documents.open, path))
            for path in BUILT_IN
        ),
        Action(_("Open a lesson…"), documents.choose_and_open),
        SEPARATOR,
        during(_("Next stage"), partial(lessons.turn, 1), ["Alt+Right"]),
        during(_("Previous stage"), partial(lessons.turn, -1), ["Alt+Left"]),
        during(_("Back to the stage"), writer.back_to_stage, ["Alt+Home"]),
        during(_("End the lesson"), documents.end_lesson),
        SEPARATOR,
        during(_("Edit the lesson"), writer.toggle, ["Ctrl+Shift+L"], ticked=lambda: writer.open),
        Action(
            _("Add this state as a stage…"),
            partial(add_screen, writer, window),
            ["Ctrl+L"],
            enabled=lambda: not lessons.words_only,
        ),
        Action(_("Add a stage of text…"), partial(add_words, writer, window)),
        Action(
            _("Let the stage run on to here"),
            writer.run_on_to_here,
            enabled=lambda: lessons.on_path,
        ),
        during(_("Edit the caption…"), partial(edit_caption, writer, window)),
        Action(
            _("Move the stage earlier"),
            lambda: writer.move(lessons.index, lessons.index - 1),
            enabled=lambda: lessons.index > 0,
        ),
        Action(
            _("Remove the stage"),
            writer.remove,
            enabled=lambda: bool(lessons.lesson and lessons.lesson.stages[1:]),
        ),
        during(_("Save the lesson…"), partial(documents.save_lesson, elsewhere=True)),
        slides_action(shell),
    ]


def slides_action(shell: Shell) -> Action:
    lessons = shell.lessons
    return Action(
        _("The lesson as slides…"),
        lambda: shell.exporter.save_slides(lessons.lesson) if lessons.lesson else None,
        enabled=lambda: lessons.lesson is not None,
    )


def screen_items(shell: Shell) -> list[Item]:
    def present_on(name: str) -> None:
        shell.preferences.screen = name
        shell.preferences.save()
        shell.toggle_presenting()

    def offering(screen: QScreen) -> Action:
        pixels, chosen = screen.size() * screen.devicePixelRatio(), screen is shell.projector.screen
        text = f"{screen.name()} ({pixels.width()}×{pixels.height()})".replace("&", "&&")
        return Action(text, partial(present_on, screen.name()), ticked=lambda: chosen)

    return list(map(offering, QGuiApplication.screens()))


def marking_items(shell: Shell) -> list[Item]:
    """Single letters are keys only while presenting, where no table is typed in."""

    def picking(nib: Nib) -> Action:
        title, _help, key = nib.value
        return Action(
            _(title),
            lambda: shell.bench.pen.pick(nib),
            [key] if shell.presenting else [],
            ticked=lambda: shell.nib is nib,
        )

    items: list[Item] = [
        *map(picking, Nib),
        Action(
            _("Erase all marks"),
            lambda: shell.bench.pen.clear(),
            ["Shift+E"] if shell.presenting else [],
        ),
    ]
    if shell.presenting:
        items += [
            Action(_("Blank the screen"), shell.curtain.drop, ["B", "."]),
            Action(
                _("Try"),
                lambda: shell.bench.tools.toggle_trying(),
                ["T"],
                enabled=lambda: not (shell.comparison.runs or shell.lessons.words_only),
            ),
        ]
    return items

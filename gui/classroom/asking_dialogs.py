"""Let a teacher give a stage a question or a goal."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from gui.classroom.lesson_writer import LessonWriter
from gui.widgets import controls
from gui.widgets.controls import (
    Combo,
    Part,
    TypingDialog,
    boxed,
    button,
    column,
    describe,
    label,
    row,
)
from gui.widgets.progress import in_background
from gui.widgets.theme import look
from models.errors import InputError, quoted
from models.homework.goals import AIMS
from models.language import _
from models.progress import Cancelled
from models.storage.lesson import LETTERS, Goal, Guess, localized, reworded
from models.tables.numbers import typed_number, typed_numbers


class _Form(TypingDialog):
    """OK calls `apply`. If that finds a fault, the form stays open and names it."""

    def __init__(self, parent: QWidget, title: str, apply: Callable[[], None]) -> None:
        super().__init__(parent, lambda: any(each.document().isModified() for each in self._texts))
        self.setWindowTitle(title)
        self._apply, self._texts = apply, list[QPlainTextEdit]()
        self.error = label(style="error", wrap=True)

    def text_box(self, name: str, text: str) -> QPlainTextEdit:
        self._texts.append(box := QPlainTextEdit(text))
        box.setTabChangesFocus(True)
        describe(box, name)
        return box

    def run(self, remove: Callable[[], None] | None, *parts: Part) -> None:
        ok = button(_("OK"), partial(self._finish, self._apply))
        ok.setDefault(True)
        removal = [button(_("Remove"), partial(self._finish, remove))] if remove else []
        buttons = row(*removal, None, button(_("Cancel"), self.reject), ok)
        self.setLayout(column(*parts, self.error, buttons, margin=12))
        self.resize(look.px(600), look.px(380))
        controls.run_dialog(self)

    def _finish(self, act: Callable[[], None]) -> None:
        try:
            act()
        except InputError as error:
            self.error.setText(str(error))
        except Cancelled:
            pass
        else:
            self.accept()


def _line(name: str, text: str) -> QLineEdit:
    describe(line := QLineEdit(text), name)
    return line


def edit_guess(writer: LessonWriter, parent: QWidget) -> None:
    stage, shown = writer.lessons.stage, writer.tabs.session.wanted
    old, count = stage.guess or Guess(), len(shown.experiment.data.features)

    lines = list(map(localized, old.choices))

    def follow_choices() -> None:
        """Keep the right choice on its text when lines come or go."""
        was, right = list(lines), answer.currentIndex()
        lines[:] = [line.strip() for line in choices.toPlainText().splitlines() if line.strip()]
        if right > 0 and was[right - 1] in lines:
            right = lines.index(was[right - 1]) + 1
        elif len(was) != len(lines):
            right = 0
        answer.offer(enumerate([_("none"), *lines]), right)

    def apply() -> None:
        numbers = typed_numbers(place.text()) if place.text().strip() else []
        if len(lines) > len(LETTERS):
            raise InputError(_("There can be at most {most} choices.").format(most=len(LETTERS)))
        if numbers is None or len(numbers) not in (0, count):
            message = _("An input needs {count} numbers, with commas or spaces between them.")
            raise InputError(message.format(count=count))
        if not (lines or numbers):
            raise InputError(_("Give some choices, or a place."))
        known = {localized(each): each for each in old.choices}  # They keep their translations.
        words = tuple(known.get(line, line) for line in lines)
        told = reworded(old.reason, reason.toPlainText().strip())
        writer.set_guess(Guess(words, answer.currentIndex(), tuple(numbers), told))

    form = _Form(parent, _("Question"), apply)
    choices = form.text_box(_("Choices in plain text, one to a line"), "\n".join(lines))
    answer = Combo(_("The right choice"), lambda _number: None)
    answer.offer(enumerate([_("none"), *lines]), old.answer)
    choices.textChanged.connect(follow_choices)
    typed = ", ".join(f"{value:.12g}" for value in old.place or shown.view.probe or ())
    place = _line(_("Or the right place on the plot"), typed)
    place.setPlaceholderText(_("Type an input, or first leave Try's cross there."))
    reason = form.text_box(_("The reason, shown with the answer"), localized(old.reason))
    form.run(
        partial(writer.set_guess, None) if stage.guess else None,
        label(_("The caption asks. The answer shows when the stage has run to its end."), "muted"),
        *(label(choices.accessibleName()), choices),
        *(row(label(each.accessibleName()), each, stretch=1) for each in (answer, place)),
        *(label(reason.accessibleName()), reason),
    )


def edit_goal(writer: LessonWriter, parent: QWidget) -> None:
    stage, screen = writer.lessons.stage, writer.tabs.session.experiment
    first = stage.reverted().snapshot
    assert first
    start, old = first.experiment, stage.goal
    names = [name for name, aim in AIMS.items() if aim.suits(start)]
    if not names:
        raise InputError(_("No goal suits this stage."))

    def choose(name: str) -> None:
        usual = old.bound if old and old.aim == name else AIMS[name].limit
        limit.setText("" if AIMS[name].limit is None else f"{usual:.12g}")
        limit.setEnabled(AIMS[name].limit is not None)
        limits.setVisible(limit.isEnabled())

    def apply() -> None:
        bound = typed_number(limit.text()) if limit.isEnabled() else None
        if limit.isEnabled() and (bound is None or bound < 0):
            raise InputError(
                _("The limit must be a number from 0 up, not {text}.").format(
                    text=quoted(limit.text())
                )
            )
        words = reworded(old.hint if old else "", hint.toPlainText().strip())
        goal = Goal(names[aims.currentIndex()], bound, words)
        solution = screen if keep.isChecked() else stage.solution
        if solution:
            verdict = in_background(form, _("Checking…"), partial(goal.judge, start, solution))
            if keep.isChecked() and not verdict.is_met:
                raise InputError(
                    f"{_('What is on screen does not reach the goal.')} {verdict.text}"
                )
            solution = solution if verdict.is_met else None
        writer.set_goal(goal, solution)

    form = _Form(parent, _("Goal"), apply)
    aims, limit = Combo(_("Goal"), choose), _line(_("Limit N"), "")
    limits = boxed(row(label(limit.accessibleName()), limit, stretch=1))
    limits.setParent(form)
    current = old.aim if old and old.aim in names else names[0]
    aims.offer([(name, AIMS[name].title) for name in names], current)
    choose(current)
    hint = form.text_box(_("Hint"), localized(old.hint) if old else "")
    keep = QCheckBox(_("What is on screen is the solution"))
    keep.setEnabled(screen != start)
    keep.setChecked(screen != start)
    advice = _("To give a solution, solve the stage on screen, and then open this box.")
    form.run(
        partial(writer.set_goal, None, None) if old else None,
        aims,
        limits,
        *(label(_("Hint")), hint, keep, label(advice, "muted", wrap=True)),
    )

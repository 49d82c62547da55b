"""What the menus' actions need of the window."""

from typing import Protocol

from PySide6.QtWidgets import QWidget

from gui.classroom.comparison import Comparison
from gui.classroom.curtain import Curtain
from gui.classroom.lesson_player import LessonPlayer
from gui.classroom.lesson_writer import LessonWriter
from gui.classroom.quiz import Quiz
from gui.export.exporter import Exporter
from gui.open_tabs import OpenTabs
from gui.shell.documents import Documents
from gui.shell.preferences import Preferences
from gui.shell.projector import Projector
from gui.workbench.pen import Nib
from gui.workbench.player import Player
from gui.workbench.workbench import Workbench


class Shell(Protocol):
    """What the actions need of the main window."""

    tabs: OpenTabs
    documents: Documents
    exporter: Exporter
    lessons: LessonPlayer
    writer: LessonWriter
    curtain: Curtain
    projector: Projector
    quiz: Quiz
    comparison: Comparison
    preferences: Preferences
    presenting: bool

    @property
    def bench(self) -> Workbench: ...
    @property
    def mover(self) -> Player | Comparison: ...
    @property
    def nib(self) -> Nib | None: ...
    def window(self) -> QWidget: ...
    def close(self) -> bool: ...
    def edit_table(self) -> None: ...
    def toggle_quiz(self) -> None: ...
    def toggle_presenting(self) -> None: ...
    def pin(self) -> None: ...
    def prefer(self, **changes: object) -> None: ...

"""Keeps a copy of all unsaved work, and offers it again after a crash."""

import contextlib
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from gui.classroom.lesson_player import LessonPlayer
from gui.open_tabs import OpenTabs
from gui.shell.preferences import home
from models.disk import write_atomically
from models.errors import InputError
from models.storage import chalk, lesson
from models.storage.document import Document, Version, content
from models.storage.history import Work

DELAY_MS = 1500
NOTHING: object = [], None


class _Experiment(msgspec.Struct):
    file: chalk.ExperimentFile
    path: str  # only its name is used


class _File(chalk.Versioned):
    experiments: list[_Experiment]
    draft: lesson.LessonFile | None


@dataclass(frozen=True)
class Found:
    """What a copy of the app that is no longer running has left."""

    file: Path
    lock: QLockFile
    entries: list[Work]
    draft: lesson.Lesson | None

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.file.unlink()
        self.lock.unlock()


def _lock(file: Path) -> QLockFile | None:
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # it is stale only once its process has gone
    return lock if lock.tryLock(0) else None


class Recovery(QObject):
    """Each running copy has a file of its own, which it keeps locked."""

    failed = Signal(str)  # once, until a copy has been written again

    def __init__(self, tabs: OpenTabs, lessons: LessonPlayer) -> None:
        super().__init__(tabs)
        self._tabs, self._lessons = tabs, lessons
        self.file = home() / f"unsaved-{uuid.uuid4().hex}.json"
        self._lock = _lock(self.file)
        self._writer = ThreadPoolExecutor(1)
        self._kept: object = NOTHING
        self._failing = False
        self._timer = QTimer(self, interval=DELAY_MS)
        self._timer.timeout.connect(self.keep)
        self._timer.start()
        self._writing = self._writer.submit(_write, self.file, [], None)

    def keep(self) -> None:
        if not self._writing.done():
            return
        error = self._writing.exception() if self._kept != NOTHING else None
        if error and not self._failing:
            self.failed.emit(str(error))
        self._failing = error is not None
        entries = self._tabs.unsaved()
        draft = self._lessons.lesson if self._lessons.unsaved else None
        work = [content(entry.snapshot) for entry in entries], draft
        if error or work != self._kept:
            self._kept = work
            self._writing = self._writer.submit(_write, self.file, entries, draft)

    def orphans(self) -> list[Found]:
        found = []
        for file in sorted(home().glob("unsaved-*.json")):
            if file != self.file and (lock := _lock(file)):
                try:
                    found.append(_read(file, lock))
                except (OSError, ValueError, InputError):
                    with contextlib.suppress(OSError):
                        file.rename(file.with_suffix(".damaged"))
                    lock.unlock()
        return found

    def restore(self, found: Found) -> None:
        """The old copy goes only once the work is in ours."""
        for entry in reversed(found.entries):
            self._tabs.resume(Version(entry.snapshot, entry.document))
        if found.draft:
            self._lessons.start(found.draft, kept=False)
        self._writing.exception()
        self.keep()
        if not self._writing.exception():
            found.discard()

    def close(self) -> None:
        """The user has saved, or has chosen not to."""
        self._timer.stop()
        self._writer.shutdown()
        with contextlib.suppress(OSError):
            self.file.unlink()
        if self._lock:
            self._lock.unlock()


def _write(file: Path, entries: list[Work], draft: lesson.Lesson | None) -> None:
    if not entries and not draft:
        file.unlink(missing_ok=True)
        return
    experiments = [
        _Experiment(chalk.pack(entry.snapshot), entry.document.name) for entry in entries
    ]
    write_atomically(
        file,
        msgspec.json.encode(
            _File(chalk.FORMAT, experiments, lesson.pack(draft) if draft else None)
        ),
    )


def _read(file: Path, lock: QLockFile) -> Found:
    saved = chalk.decode(file.read_text(encoding="utf-8"), _File)
    entries = [
        Work(chalk.unpack(each.file), Document(None, name=Path(each.path).name))
        for each in saved.experiments
    ]
    return Found(file, lock, entries, lesson.unpack(saved.draft) if saved.draft else None)

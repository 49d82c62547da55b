"""Keep a copy of all unsaved work, and offer it again after a crash."""

import contextlib
import os
import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import msgspec
from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from gui.classroom.lesson_writer import LessonWriter
from gui.shell.preferences import home
from models.disk import write_atomically
from models.language import _
from models.storage import chalk, lesson
from models.storage.document import Document, Version, content
from models.storage.history import Work

DELAY_MS = 1500


class _Experiment(msgspec.Struct):
    file: chalk.ExperimentFile
    path: str  # Only the file's name is used.


class _File(chalk.Versioned):
    experiments: list[_Experiment]
    draft: lesson.LessonFile | None
    draft_name: str = ""


@dataclass(frozen=True)
class Found:
    """This work was left by a copy of the app that has stopped, or runs on another computer."""

    file: Path
    lock: QLockFile
    host: str  # It names that other computer.
    works: list[Work]

    def discard(self) -> None:
        with contextlib.suppress(OSError):
            self.file.unlink()
        if self.host:
            self.lock.removeStaleLockFile()
        self.lock.unlock()


def _lock(file: Path) -> QLockFile:
    """Try to lock the file, and return the lock whether or not it is held."""
    lock = QLockFile(str(file.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # It is stale only once its process has gone.
    lock.tryLock(0)
    return lock


def _other_host(lock: QLockFile, own: QLockFile) -> str:
    """Name the computer that holds a lock, unless it is this one. Qt cannot tell if it runs."""
    # On Windows a lock spells this computer's name in its own way, so ours is the one to ask.
    (_process, host, _program), here = lock.getLockInfo(), own.getLockInfo()[1]
    return "" if host == here else host


class Recovery(QObject):
    """Each running copy of the app has a file of its own, which it keeps locked."""

    failed = Signal(str)  # It is sent once, until a copy has been written again.

    def __init__(self, writer: LessonWriter) -> None:
        super().__init__(writer.tabs)
        self._tabs, self._writer = writer.tabs, writer
        self.file = home() / f"unsaved-{uuid.uuid4().hex}.json"
        self._lock = _lock(self.file)
        self._thread = ThreadPoolExecutor(1)
        self._kept: list[object] = []
        self._failing = False
        self._timer = QTimer(self, interval=DELAY_MS)
        self._timer.timeout.connect(self.keep)
        self._timer.start()
        self._writing = self._thread.submit(_write, self.file, [])

    def keep(self) -> None:
        if not self._writing.done():
            return
        error = self._writing.exception() if self._kept else None
        if error and not self._failing:
            self.failed.emit(str(error))
        self._failing = error is not None
        works = self._writer.unsaved()
        contents: list[object] = [content(work.snapshot) for work in works]
        taken = works and not os.path.lexists(self.file)  # Another computer may have taken it.
        if error or taken or contents != self._kept:
            self._kept = contents
            self._writing = self._thread.submit(_write, self.file, works)

    def orphans(self) -> list[Found]:
        found = []
        for file in sorted(set(home().glob("unsaved-*.json")) - {self.file}):
            lock = _lock(file)
            host = "" if lock.isLocked() else _other_host(lock, self._lock)
            if lock.isLocked() or host:
                try:
                    found.append(Found(file, lock, host, _read(file)))
                except (OSError, ValueError):
                    with contextlib.suppress(OSError):
                        file.rename(file.with_suffix(".damaged"))
                    lock.unlock()
        return found

    def restore(self, found: Found) -> None:
        """Open recovered work. Its old file is removed only once the work is in our own."""
        for work in found.works:
            if isinstance(work.snapshot, lesson.Lesson):
                self._writer.lessons.start(work.snapshot, work.document)
            else:
                self._tabs.resume(Version(work.snapshot, work.document))
        self._writing.exception()
        self.keep()
        if not self._writing.exception():
            found.discard()

    def close(self) -> None:
        """Remove the copy, as the user has saved or has chosen not to."""
        self._timer.stop()
        self._thread.shutdown()
        with contextlib.suppress(OSError):
            self.file.unlink()
        self._lock.unlock()


def _both_ways(stage: lesson.Stage) -> list[lesson.Stage]:
    """Return a stage that was changed on screen without the changes, and then with them."""
    title = _("{title} (changed on screen)").format(title=lesson.localized(stage.title)).strip()
    changed = replace(stage, title=lesson.reworded(stage.title, title))
    return [stage.reverted(), changed] if stage.original else [stage]


def _write(file: Path, works: list[Work]) -> None:
    experiments, draft, name = [], None, ""
    for work in works:
        if not isinstance(work.snapshot, lesson.Lesson):
            experiments.append(_Experiment(chalk.pack(work.snapshot), work.document.name))
        elif draft is None:
            stages = chain.from_iterable(map(_both_ways, work.snapshot.stages))
            draft, name = lesson.pack(work.snapshot.with_stages(stages)), work.document.name
    if works:
        write_atomically(file, msgspec.json.encode(_File(chalk.FORMAT, experiments, draft, name)))
    else:
        file.unlink(missing_ok=True)


def _read(file: Path) -> list[Work]:
    """Return the work in the order in which to open it, so that what was shown comes up last."""
    saved = chalk.decode(file.read_text(encoding="utf-8"), _File)
    works = [
        Work(chalk.unpack(each.file), Document(None, name=Path(each.path).name))
        for each in reversed(saved.experiments)
    ]
    if saved.draft:
        works.append(Work(lesson.unpack(saved.draft), Document(None, name=saved.draft_name)))
    return works

import subprocess
import sys
import time
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from gui.shell import linux
from models.examples import EXAMPLES
from models.storage import chalk
from tests.gui.driver import clicking, wait_until

ROOT = Path(__file__).parent.parent.parent
DOOMED = """
from gui.widgets.theme import make_application
from gui.shell.window import Window
from models.data.editing import with_rows
app, window = make_application(), Window()
for model, values in (("perceptron", {"epochs": 77}), ("som", {"rows": 3})):
    window.tabs.switch(model)
    experiment = window.tabs.session.experiment
    window.tabs.session.edit(experiment.edited(values, with_rows(experiment.data, 1)))
app.exec()
"""


def test_work_comes_back_after_a_kill(launch, tmp_path):
    doomed = subprocess.Popen([sys.executable, "-c", DOOMED], cwd=ROOT, stderr=subprocess.DEVNULL)
    try:
        app = launch()
        wait_until(lambda: list((tmp_path / "home").glob("unsaved-*.json")))
        assert app.window.recovery.orphans() == []  # it is still running
    finally:
        doomed.kill()
        doomed.wait()
    app.answering(clicking("Later")).window.documents.offer_recovered(app.window.recovery)
    app.answering(clicking("Restore")).window.documents.offer_recovered(app.window.recovery)
    settings = [entry.snapshot.experiment.settings for entry in app.window.tabs.unsaved()]
    assert (settings[0].epochs, settings[1].rows) == (77, 3)
    assert list((tmp_path / "home").glob("unsaved-*.json")) == [app.window.recovery.file]


@pytest.mark.sample(1)
@pytest.mark.parametrize("answer", ["Restore", "Discard"])
def test_work_that_another_computer_has_locked_is_offered(launch, tmp_path, answer):
    recovery = launch().add_row().window.recovery
    wait_until(recovery.file.exists)
    (file := tmp_path / "home/unsaved-0.json").write_bytes(recovery.file.read_bytes())
    file.with_suffix(".lock").write_text("1\nneurochalk\nlab-17\nabcdef\nabcdef\n")
    app, asked = launch(), []
    app.answering(lambda box: (asked.append(box.text()), clicking(answer)(box)))
    app.window.documents.offer_recovered(app.window.recovery)
    assert asked[0].startswith("This work was left unsaved on lab-17, where it may still be open")
    assert len(app.data) == (5 if answer == "Restore" else 4)
    assert not list(file.parent.glob("unsaved-0.*"))


@pytest.mark.sample(0)
def test_a_copy_that_another_computer_took_away_is_written_again(app):
    recovery = app.add_row().window.recovery
    wait_until(recovery.file.exists)
    recovery.file.unlink()
    wait_until(recovery.file.exists, seconds=20)
    assert b"[9.0,0.0]" in recovery.file.read_bytes()


def test_two_copies_keep_their_work_apart(launch):
    first, second = (launch().set("epochs", epochs).add_row().window for epochs in (11, 22))
    wait_until(lambda: first.recovery.file.exists() and second.recovery.file.exists())
    assert second.recovery.orphans() == []
    first.recovery.close()
    assert not first.recovery.file.exists()
    assert b'"epochs":22' in second.recovery.file.read_bytes()


def test_saving_over_another_copys_save_is_asked_about(app, tmp_path):
    chalk.save(path := tmp_path / "both.chalk", EXAMPLES["or-solved"].open())
    app.window.documents.open(path)
    chalk.save(path, EXAMPLES["similarity"].open())
    theirs = path.read_bytes()
    app.set("epochs", 5).answering(clicking("Cancel")).press("Ctrl+S")
    assert path.read_bytes() == theirs


@pytest.mark.parametrize(
    "junk", [b"", b"\xff\xfe\x00", b'{"format": 1', b'{"text_scale": 99}', b"[]"]
)
def test_damaged_files_do_not_stop_the_start(launch, tmp_path, junk):
    (tmp_path / "home").mkdir()
    for name in ("preferences.json", "unsaved-1.json", "unsaved-1.lock"):
        (tmp_path / "home" / name).write_bytes(junk)
    app = launch()
    app.window.documents.offer_recovered(app.window.recovery)
    assert app.press("Right").frame.position == (1, 1)


@pytest.mark.qt_log_ignore("Got unexpected locking error", extend=True)  # on Windows
def test_a_recovery_copy_that_fails_is_reported_once_and_stops_nothing(launch, tmp_path):
    (tmp_path / "home").write_text("a file in the way")
    app = launch()
    keep = app.window.recovery.keep
    keep()
    assert not QApplication.activeModalWidget()  # there is nothing to copy yet
    app.add_row()
    wait_until(lambda: keep() or QApplication.activeModalWidget())
    assert "No such file or folder" in app.message()
    for _again in range(3):
        time.sleep(0.01)
        keep()
    assert not QApplication.activeModalWidget()
    app.answering(clicking("Discard"))
    assert app.window.close()


@pytest.mark.skipif(sys.platform != "linux", reason="the launcher is Linux's")
def test_the_launcher(app, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my apps/100%/python")
    linux.install_launcher()
    launcher = (tmp_path / "applications/neurochalk.desktop").read_text()
    assert f'Exec="/my apps/100%%/python" "{ROOT / "main.py"}" %f' in launcher
    assert "*.chalk" in (tmp_path / "mime/packages/neurochalk.xml").read_text()

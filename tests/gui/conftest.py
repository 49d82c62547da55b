import gc

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication

from gui.shell.window import Window
from gui.widgets.theme import Look, look, make_application
from tests.gui.driver import Driver


@pytest.fixture(scope="session")
def application(qapp):
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    gc.disable()  # as in the app, garbage is collected in the GUI thread only
    yield make_application()
    gc.enable()


@pytest.fixture(autouse=True)
def _usual_look():
    vars(look).update(vars(Look()))


@pytest.fixture
def launch(application, qtbot, tmp_path, monkeypatch):
    monkeypatch.setenv("NEUROCHALK_HOME", str(tmp_path / "home"))
    windows = []

    def launch(width=1366, height=768):
        windows.append(window := Window())
        if width:
            window.resize(width, height)
        return Driver(window)

    yield launch
    for window in windows:
        window.tabs.close()
        window.close()
        window.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)


@pytest.fixture
def app(launch):
    return launch()

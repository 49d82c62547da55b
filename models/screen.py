"""Tell whether a window can be opened, without loading Qt."""

import os
import sys


def has_screen() -> bool:
    names = "QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"
    return sys.platform != "linux" or any(map(os.environ.get, names))

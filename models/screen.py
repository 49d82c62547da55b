"""Tell whether a window can be opened, without loading Qt."""

import os
import sys

from .errors import InputError
from .language import _


def require_screen() -> None:
    names = "QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY"
    if sys.platform == "linux" and not any(map(os.environ.get, names)):
        raise InputError(_("There is no display. The commands run and export need none."))

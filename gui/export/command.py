"""The part of `neurochalk export` that needs Qt, though no display."""

import os
from pathlib import Path

from gui.export.figure import figure, film, gif_of, png_of, scenes_of, svg_of
from gui.export.worksheet import key_path, worksheets
from gui.open_tabs import TABS
from gui.widgets.theme import apply_look, make_application
from models.errors import InputError, quoted
from models.language import _
from models.run.snapshot import Snapshot


def render(snapshot: Snapshot, out: Path, view: str | None, versions: int) -> dict[Path, bytes]:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ.setdefault("QT_LOGGING_RULES", "*.warning=false")
    make_application()
    apply_look()
    tab, kind = TABS[snapshot.experiment.model.name], out.suffix.lower()
    if kind == ".pdf":
        sheets, key = worksheets(tab, snapshot.experiment, versions)
        return {out: sheets, key_path(out): key}
    keys = [each.key for each in tab.views if each.suits(snapshot.experiment)] + ["board"]
    if view not in (None, *keys):
        message = _("There is no view {name}. The views are: {names}.")
        raise InputError(message.format(name=quoted(view), names=", ".join(keys)))
    scenes = scenes_of(snapshot, animated=kind == ".gif")
    with figure(tab, view or keys[0], scenes[-1]) as made:
        if kind == ".gif":
            return {out: gif_of(film(made, scenes))}
        return {out: svg_of(made) if kind == ".svg" else png_of(made)}

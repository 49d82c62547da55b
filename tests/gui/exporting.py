"""Uses the Export dialog as a person does."""

from gui.export.dialog import ExportDialog
from gui.widgets.controls import Combo
from tests.gui.driver import wait_until
from tests.gui.inspection import visible


def choose(app, kind=None, *options):
    """Opens the dialog unless it is open, chooses by the words shown, and waits for the preview."""
    if not visible(app.window, ExportDialog):
        app.activate(app.window)
        app.press("Ctrl+Shift+E")
    (dialog,) = visible(app.window, ExportDialog)
    app.activate(dialog)
    if kind:
        dialog.list.setCurrentRow(kinds(dialog).index(kind))
    for option in options:
        if option == dialog.for_slide.text():
            dialog.for_slide.click()
        else:
            (combo,) = (each for each in visible(dialog, Combo) if each.findText(option) >= 0)
            app.pick(combo, option)
    wait_until(lambda: not dialog.busy)
    return dialog


def kinds(dialog):
    return [dialog.list.item(row).text() for row in range(dialog.list.count())]


def export(app, kind, *answers, options=()):
    """Presses Save, and has each answer deal with a dialog, such as the file chooser."""
    dialog = choose(app, kind, *options)
    app.answering(*answers)
    dialog.save.click()
    app.stop_answering()
    app.settle()

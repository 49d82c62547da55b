from gui.workbench.check_sheet import CheckSheet
from tests.gui.driver import wait_until
from tests.models.test_checking import PERCEPTRON


def test_a_slip_is_named_beside_another_book_that_also_fits(app):
    """The second sum is −0.5 with the initial weights, and also with a bias that is not trained."""
    view = app.open(PERCEPTRON).press("Ctrl+K").slots.centre.view
    view.answered.emit({(1, "sum:0:0"): "-0.6", (2, "sum:0:0"): "-0.5"})
    verdict = view.findChild(CheckSheet).verdict
    wait_until(lambda: "Negnevitsky" in verdict.toPlainText())
    assert "before the last update. (2) This is the batch rule" in verdict.toPlainText()

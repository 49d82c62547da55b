"""To write resources/formulas.json anew, run: python -m tests.gui.test_formulas_ahead"""

import json

import pytest

from gui.widgets.typeset import SET_AHEAD, typeset
from models.examples import EXAMPLES
from models.registry import board_of
from models.run.timeline import Timeline
from models.working.board import BoardOptions


def first_formulas():
    """Those of the start and of each phase of the first epoch, in the example that opens."""
    timeline = Timeline(EXAMPLES["or-learned"].open().experiment)
    clock = timeline.clock
    phases = range(clock.phases_done(clock.after_epochs(1)) + 1)
    boards = (board_of(timeline.seek(clock.nth_phase(n)), BoardOptions()) for n in phases)
    return {each.latex: typeset(each.latex) for board in boards for each in board.formulas}


def test_the_formulas_set_ahead_are_those_that_the_typesetter_gives_today():
    kept = json.loads(SET_AHEAD.read_bytes())
    widths = {latex: width for latex, (_svg, width) in first_formulas().items()}
    assert {latex: width for latex, (_svg, width) in kept.items()} == pytest.approx(widths, 0.05)


if __name__ == "__main__":
    SET_AHEAD.write_text(json.dumps(first_formulas(), indent=0) + "\n")

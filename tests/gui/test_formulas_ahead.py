"""To write resources/formulas.json anew, run: python -m tests.gui.test_formulas_ahead"""

import json
import re

import pytest

from gui.widgets.typeset import SET_AHEAD, SIZE, typeset
from models.examples import EXAMPLES
from models.registry import board_of, working_of
from models.run.clock import Position
from models.run.timeline import Timeline
from models.working.board import BoardOptions


def formulas_of(example):
    """Those of the first step. The blackboard measures them all as the example opens."""
    snapshot = example.open()
    if not len(snapshot.experiment.data):
        return set()
    frame = Timeline(snapshot.experiment).seek(Position(1, 1))
    boards = working_of(frame).boards(frame, BoardOptions(matrix=snapshot.view.matrix))
    return {each.latex for board in boards for each in board.formulas}


def set_ahead():
    drawn = {
        each: typeset(each) for each in sorted(set().union(*map(formulas_of, EXAMPLES.values())))
    }
    boxes = {each: re.search('viewBox="(.*?)"', svg)[1].split() for each, svg in drawn.items()}
    return {
        "drawings": {each: drawn[each] for each in sorted(formulas_of(EXAMPLES["or-learned"]))},
        "extents": {
            each: [round(float(n) / SIZE, 5) for n in box[2:]] for each, box in boxes.items()
        },
    }


def test_the_formulas_set_ahead_are_those_that_the_typesetter_gives_today():
    kept, today = json.loads(SET_AHEAD.read_bytes()), set_ahead()
    assert kept["drawings"].keys() == today["drawings"].keys()
    assert kept["extents"] == {k: pytest.approx(v, 0.05) for k, v in today["extents"].items()}


def test_the_first_screen_needs_no_typesetter():
    frame = Timeline(EXAMPLES["or-learned"].open().experiment).seek(Position(0, 0))
    shown = {each.latex for each in board_of(frame, BoardOptions()).formulas}
    assert shown <= json.loads(SET_AHEAD.read_bytes())["drawings"].keys()


if __name__ == "__main__":
    SET_AHEAD.write_text(json.dumps(set_ahead(), indent=0) + "\n")

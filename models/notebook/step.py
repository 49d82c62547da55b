"""One step's working: typeset in a notebook, and plain in a terminal."""

import re
from dataclasses import dataclass, replace

from ..export.latex import paragraphs
from ..export.steps import state_after
from ..language import _
from ..registry import working_after
from ..run.learner import AnyLearner
from ..run.working import FEW_SAMPLES
from ..working.board import Board, BoardOptions, Fold, Note, in_words, is_worked
from ..working.digits import DIGITS


@dataclass(frozen=True, repr=False)
class Step:
    title: str
    boards: dict[str, Board]  # by the titles of their phases

    @classmethod
    def of(cls, learner: AnyLearner, number: int, matrix: bool) -> "Step":
        """Write the blackboard of each phase in which something happens."""
        working = working_after(learner, state_after(learner, number - 1))
        is_short = working.is_small and (working.single or len(learner.x) <= FEW_SAMPLES)
        options, boards = BoardOptions(is_short, matrix, can_point=False), dict[str, Board]()
        for phase, title in learner.settings.phases().items():
            if not (boards and learner.is_idle(phase, number, working.taken)):
                board = working.full_board(phase, options)
                lines = [each for each in board.lines if not (is_short and isinstance(each, Fold))]
                if "[" in in_words(Board("", [], list(filter(is_worked, lines))), DIGITS):
                    lines += [Note(_("[ ] holds the sum of the terms that are not written out."))]
                boards[title] = replace(board, lines=lines)
        text = _("Step {step:,}, in epoch {epoch:,}")
        return cls(text.format(step=number, epoch=learner.clock.epoch(number)), boards)

    def __repr__(self) -> str:
        phases = (f"{title}\n{in_words(board, DIGITS)}" for title, board in self.boards.items())
        return "\n\n".join([self.title, *phases])

    def _repr_markdown_(self) -> str:
        parts = [f"### {_text(self.title)}"]
        for title, board in self.boards.items():
            parts += [f"#### {_text(title)}", *paragraphs(board, DIGITS, _text, "$$ {} $$")]
        return "\n\n".join(parts)


def _text(words: str) -> str:
    """Return plain text in which neither Markdown nor the typesetter finds a command."""
    return re.sub(
        r"[$\\`*_<>&#|~!@\[\]\n]|:(?! |$)", lambda m: f"<span>&#{ord(m[0])};</span>", words
    )

"""LVQ's terms and sentences."""

import numpy as np

from ..data.dataset import class_label
from ..language import _
from ..numeric import Floats
from ..run.timeline import AnyFrame
from ..run.working import Column
from ..working.board import Board, BoardOptions, Line, Statement, equation
from ..working.digits import number
from ..working.focus import Focus
from ..working.markup import indexed
from ..working.printing import Formula
from ..working.terms import (
    EQUAL,
    UNEQUAL,
    Cases,
    Constant,
    Index,
    Operator,
    QuantityGroup,
    Rank,
    Term,
    When,
)
from .blackboard import SomBlackboard
from .settings import SomSettings, node_name


class LvqTerms(SomBlackboard):
    """In a term a class is a number: its label, or its place if not all labels are whole."""

    def describe(self) -> None:
        super().describe()
        learner, c = self.learner, int(self.taken.winners[0])
        labels = [class_label(name) for name in learner.data.classes]
        whole = all(isinstance(label, int) for label in labels)
        self._numbers = np.array(labels if whole else range(1, len(labels) + 1), dtype=float)
        class_of = Operator("C(#)", Rank.ATOM, (Rank.SUM,), self._class_of_node)
        self.sample_class = QuantityGroup(
            "sample class",
            f"C({indexed(self.symbols.input)})",
            lambda: _("the class of {name}").format(name=self.sample_name(0)),
            0 if self.samples is None else self._numbers[learner.y[self.samples[0]]],
            focus=lambda: self.sample_focus(0),
            spelled=number,
        )
        self.winner_class = QuantityGroup(
            "winner class",
            "C(c)",
            _("the class of {name}").format(name=node_name(c)),
            self._class_of_node(c + 1),
            lambda: class_of(self.winner(0)),
            focus=lambda: Focus("node", c),
            spelled=number,
        )
        both = self.winner_class(), self.sample_class()
        self.sign = QuantityGroup(
            "sign",
            "s",
            _("1 for a move towards the input, −1 for a move away"),
            self.taken.h[c],
            lambda: Cases([(EQUAL(*both), 1), (UNEQUAL(*both), -1)]),
            spelled=number,
        )

    def _class_of_node(self, node: Index) -> Floats:
        """The nodes count from 1. A student may name one that is not there."""
        place = np.clip(int(node), 1, len(self.nodes)) - 1
        return np.asarray(self._numbers[self.learner.rule.classes[place]])[()]

    def is_moved(self, j: Index) -> Term:
        return EQUAL(self.node(j), self.winner(0))

    def share(self, j: int) -> Term:
        return self.sign() * self.rate() if self.taken.h[j] else Constant(0)

    def change_term(self, i: Index, j: Index) -> Term:
        way = self.input(0, i) - self.weight(i, j)
        return When(self.is_moved(j), self.sign() * self.rate() * way)

    def pull_columns(self) -> list[Column]:
        return Column.each([self.sample_class(), self.winner_class(), self.sign()], "classes")

    def classes_board(self, options: BoardOptions, k: int, node: int | None) -> Board:
        assert self.samples is not None
        learner, c, data = self.learner, int(self.taken.winners[0]), self.learner.data
        text = _("{name} has the class {label}")
        lines: list[Line] = []
        for name, place, quantity in (
            (node_name(c), learner.rule.classes[c], self.winner_class()),
            (self.sample_name(0), learner.y[self.samples[0]], self.sample_class()),
        ):
            said = text.format(name=name, label=data.class_title(data.classes[place]))
            lines.append(Statement([said, quantity], focus=quantity.focus))
        if self.sign().value == 1:
            caption = _("The winner's class is the sample's, so the winner is right.")
        else:
            caption = _("The winner's class is not the sample's, so the winner is wrong.")
        lines.append(equation(self.sign(), marked=True))
        return Board(caption, [Formula.of(self.sign())], lines, [self.sign()])

    def update_caption(self) -> str:
        if self.sign().value == 1:
            return _("The winner moves towards the input.")
        return _("The winner moves away from the input.")

    def closing(self, frame: AnyFrame) -> list[Line]:
        return [self.wrong_line(self.learner.wrong(frame.metrics) or 0)]

    def targets(self) -> dict[str, Floats]:
        return {self.sample_class().symbol: self._numbers[self.learner.y]}

    def rule_in_words(self) -> list[str]:
        return [
            _("Each node has a class C, given in brackets after its name."),
            _("Only the winner moves: by the rate times its difference from the input."),
            _("It moves towards the input if their classes are the same, and else away from it."),
        ]

    @staticmethod
    def flow_lines(settings: SomSettings) -> tuple[str, str]:
        return _("Compare its class with the input's"), _("Same class: move closer; else away")

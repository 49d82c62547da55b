"""What the quiz and Check my work say, as rich text."""

from collections import Counter
from collections.abc import Callable, Mapping
from html import escape

from ..language import N_, _, ngettext
from ..run.shared_settings import NOTATION
from ..run.snapshot import Answers
from ..tables.numbers import typed_number
from ..working.board import Board, Math, Statement, pieces
from ..working.digits import DIGITS, digits_to_tell, number, relation
from ..working.markup import to_html
from ..working.printing import Formula, joined
from ..working.terms import Quantity
from .checking import Mark, Marking
from .questions import Judgement, Question
from .slips import explanation

SIGNS = {Mark.RIGHT: "✓", Mark.FOLLOWS: "↳", Mark.WRONG: "✗", Mark.UNREADABLE: "?"}
MEANINGS = {
    Mark.RIGHT: N_("right"),
    Mark.FOLLOWS: N_("right, given your earlier mistake"),
    Mark.WRONG: N_("wrong"),
    Mark.UNREADABLE: N_("not a number"),
}


def question_html(question: Question) -> str:
    if question.members:
        prompt = _("Which of the samples #1 to #{last} are wrong? Type their numbers, or “none”.")
        prompt = escape(prompt.format(last=question.members.among[-1]))
    else:
        symbols = ", ".join(_unbroken(each.symbol) for each in question.asked)
        prompt = escape(_("Work out {symbols}.")).format(symbols=symbols)
    alone = len(question.asked) == 1 and not question.members
    hints = [question.asked[0].meaning] if alone else []
    if question.answer_digits > DIGITS:
        hints.append(_("give {count} digits").format(count=question.answer_digits))
    hint = f" ({escape('; '.join(hints))})" if hints else ""
    return f"<b>{prompt}</b>{hint}"


def givens_board(question: Question) -> Board:
    """Return the rule, and the numbers that go into it."""
    first = question.asked[0]
    ruled = [question.working.quantity(("output", ("k",))) if question.members else first]
    if first.key[0] in ("new weight", "gradient") and question.working.is_bias(first):
        ruled += question.asked[1:2]  # the bias's input is not written
    digits = question.digits

    def fact(given: Quantity) -> Math:
        value = f"{relation(given.value, digits=digits)} {number(given.value, digits)}"
        return Math(f"{given.symbol} {value}")

    givens = [Statement(list(map(fact, question.givens)))]
    return Board("", list(map(Formula.of, ruled)), givens if question.givens else [])


def _unbroken(markup: str) -> str:
    return f'<span style="white-space:nowrap">{to_html(markup)}</span>'


def answer_html(question: Question, text: str, judgement: Judgement | None) -> str:
    """Reply to a typed answer. Without a judgement, the answer is only revealed."""
    missed = judgement.wrong if judgement else ()
    facts = [question.members] if question.members else missed or question.asked
    answer = ", ".join(_unbroken(joined(pieces(fact, DIGITS))) for fact in facts)
    if judgement is None:
        return answer
    if not missed:
        return _("<b>Right:</b> {answer}").format(answer=answer)
    if len(missed) < len(question.asked) and not question.members:
        words = _("<b>Not quite.</b> You said {text}. The others are right, but {answer}.")
    else:
        words = _("<b>Not quite.</b> You said {text}, but {answer}.")
    slips = escape(explanation(judgement.slips))
    return f"{words.format(text=escape(text), answer=answer)} {slips}".strip()


def expected_answer(question: Question) -> str:
    """Say in plain text what to type, after an answer that could not be read."""
    if question.members:
        return _("Type sample numbers, or “none”.")
    return ngettext(
        "Type a number, such as −0.25 or 1/3.",
        "Type {count} numbers, with commas or spaces between them.",
        len(question.asked),
    ).format(count=len(question.asked))


def marking_html(
    marking: Marking,
    answers: Answers,
    book: Mapping[str, object] | None,
    worked: Callable[[Quantity, int], str],
) -> str:
    """Sum up a marked table, which is right under the changes `book` if those are given.

    `worked` writes a quantity's arithmetic with at least that many digits.
    """
    if not marking.marks:
        text = _("Type or paste your numbers: all of them, or only some. You may round as you go.")
        return escape(text)
    counts = Counter(marking.marks.values())
    tallies = (f"{SIGNS[m]} {escape(_(MEANINGS[m]))}: {counts[m]}" for m in Mark if counts[m])
    summary = " &nbsp; ".join(tallies)
    if not marking.mistakes:
        return f"<b>{escape(_('No mistake so far.'))}</b> &nbsp; {summary}"
    mistake, slips = marking.mistakes[0], escape(explanation(marking.slips))
    where = {"step": mistake.place[0], "yours": answers[mistake.place]}
    if book:
        name, link = _(NOTATION.options[str(book["notation"])]), _("Switch to it")
        text = _("Your whole table is right by another convention: {book}.").format(book=name)
        other = _("Otherwise the first mistake is in step {step}: you have {yours}.")
        slips = slips and f"{escape(other.format(**where))} {slips}<br>"
        return f'<b>{escape(text)}</b> <a href="book:">{escape(link)}</a><br>{slips}{summary}'
    yours = typed_number(answers[mistake.place]) or 0
    line = worked(mistake.quantity, digits_to_tell(mistake.quantity.value, yours, 1) + 1)
    heading = _("The first mistake is in step {step}: you have {yours}.").format(**where)
    theirs = escape(_("Working on from your earlier numbers:"))
    return f"<b>{escape(heading)}</b> {slips}<br>{theirs} {line}<br>{summary}"

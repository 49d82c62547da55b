"""The goals that a stage can set. Each says what may be changed, and judges an attempt."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..data.dataset import Dataset
from ..language import N_, _
from ..mlp.settings import MlpSettings
from ..perceptron.separability import Inseparable
from ..perceptron.settings import PerceptronSettings
from ..perceptron.verdict import Findings
from ..run.clock import END, START
from ..run.experiment import Experiment
from ..run.timeline import AnyFrame, Timeline
from ..som.diagnosis import find_fault, tangle_of
from ..som.settings import SomSettings
from ..working.digits import DIGITS, marked, number


class Verdict(NamedTuple):
    is_met: bool
    text: str


class Attempt(NamedTuple):
    start: Experiment  # The challenge began with this.
    now: Experiment
    limit: float

    @property
    def changed(self) -> list[str]:
        """Name the settings that have been changed and make a difference to the run."""
        old, new = self.start.settings.written(), self.now.settings.written()
        return [
            key
            for key, each in self.now.settings.declared().items()
            if old[key] != new[key] and key not in ("notation", "root")
            if each.changes_run and each.applies(self.now.settings)
        ]

    def end(self) -> AnyFrame:
        return Timeline(self.now, drawn=False).reach(END)


def _verdict(is_met: Any, text: str, **figures: object) -> Verdict:
    return Verdict(bool(is_met), text.format(**figures))


def _all_right(attempt: Attempt) -> Verdict:
    wrong, count = attempt.end().metrics.wrong_count, len(attempt.now.data)
    return _verdict(
        not wrong, _("The run ends with {wrong:,} of {count:,} wrong."), wrong=wrong, count=count
    )


def _by_hand(attempt: Attempt) -> Verdict:
    wrong, count = (
        Timeline(attempt.now, drawn=False).seek(START).metrics.wrong_count,
        len(attempt.now.data),
    )
    text = _("These initial weights get {wrong:,} of {count:,} wrong.")
    return _verdict(not wrong, text, wrong=wrong, count=count)


def _inseparable(attempt: Attempt) -> Verdict:
    old, new = attempt.start.source, attempt.now.source
    if len(new) < len(old) or not _same_rows(old, new.subset(np.arange(len(old)))):
        return Verdict(False, _("The first samples must stay as they were."))
    if (added := len(new) - len(old)) > attempt.limit:
        return _verdict(False, _("Too many samples have been added: {added:,}."), added=added)
    found = attempt.now.learner().analyse_data()
    if isinstance(found, Findings) and isinstance(found.verdict, Inseparable):
        return Verdict(True, _("No boundary separates the classes now."))
    return Verdict(False, _("A boundary still separates the classes."))


def _slow(attempt: Attempt) -> Verdict:
    state = attempt.end().state
    if not state.converged:
        return Verdict(False, _("It has not converged when the epochs run out."))
    text = _("Updates until it converges: {count:,}.")
    return _verdict(state.updates > attempt.limit, text, count=state.updates)


def _with_few(attempt: Attempt, count: int, text: str) -> Verdict:
    verdict = _all_right(attempt)
    if verdict.is_met and count > attempt.limit:
        return _verdict(False, text, count=count)
    return verdict


def _few_inputs(attempt: Attempt) -> Verdict:
    text = _("All are right with {count} derived inputs, but it can be done with fewer.")
    return _with_few(attempt, len(attempt.now.settings.derived_inputs), text)


def _few_units(attempt: Attempt) -> Verdict:
    text = _("All are right with {count} hidden units, but it can be done with fewer.")
    return _with_few(attempt, sum(attempt.now.settings_as(MlpSettings).hidden), text)


def _untwisted(attempt: Attempt) -> Verdict:
    if len(changed := attempt.changed) > attempt.limit:
        names = ", ".join(_title(attempt.now, key) for key in changed)
        return _verdict(False, _("Too many settings have been changed: {names}."), names=names)
    frame = attempt.end()
    tangle = tangle_of(frame.learner, frame.state, frame.metrics)
    if faults := [tangle()] if tangle else find_fault(frame, ended=True):
        return _verdict(False, _("At the end: {fault}"), fault=faults[0].sentence())
    return Verdict(True, _("The map ends in order."))


def _at_most(value: float, limit: float, text: str) -> Verdict:
    """Write the value with enough digits to tell it from the limit."""
    digits = next((d for d in range(DIGITS, 12) if number(value, d) != number(limit, d)), DIGITS)
    return _verdict(value <= limit, text, value=marked(value, digits))


def _low_cost(attempt: Attempt) -> Verdict:
    frame = attempt.end()
    if frame.state.step < attempt.now.clock.last_step:
        return Verdict(False, _("The run diverges."))
    return _at_most(frame.metrics.cost, attempt.limit, _("At the end, E is {value}."))


def _close_fit(attempt: Attempt) -> Verdict:
    text = _("At the end, the quantization error is {value}.")
    return _at_most(attempt.end().metrics.quantization_error, attempt.limit, text)


def _unseen(attempt: Attempt) -> Verdict:
    test = attempt.end().test
    assert test
    text, wrong = (
        _("The run ends with {wrong:,} of {count:,} test rows wrong."),
        int(test.wrong.sum()),
    )
    return _verdict(wrong <= attempt.limit, text, wrong=wrong, count=test.labelled)


def _is_classifier(experiment: Experiment) -> bool:
    return not _is_map(experiment) and experiment.data.y is not None


def _is_map(experiment: Experiment) -> bool:
    return isinstance(experiment.settings, SomSettings)


def _has_lattice(experiment: Experiment) -> bool:
    return _is_map(experiment) and experiment.learner().rule.uses_lattice


def _corrects_mistakes(experiment: Experiment) -> bool:
    settings = experiment.settings
    if not isinstance(settings, PerceptronSettings):
        return False
    return settings.learning_rule.corrects_mistakes and not settings.has_unit_per_class


def _has_smooth_cost(experiment: Experiment) -> bool:
    if isinstance(settings := experiment.settings, PerceptronSettings):
        return settings.learning_rule.is_smooth
    return isinstance(settings, MlpSettings)


@dataclass(frozen=True)
class Aim:
    goal: str  # It tells the student what to do.
    suits: Callable[[Experiment], bool]
    judge: Callable[[Attempt], Verdict]
    limit: float | None = None  # This is the usual one, or None if the aim has no limit.
    only: tuple[str, ...] | None = None  # Just these settings may be changed; None allows any.
    keeps: tuple[str, ...] = ()  # These may not be changed, nor may Hold out and Class +1.
    edits_samples: bool = False
    at_start: bool = False  # It judges the initial weights, and not the end of the run.
    in_view: tuple[str, ...] = ()  # These settings are brought into view.

    @property
    def title(self) -> str:
        """This is the goal for any limit N."""
        has_place = "{limit}" in self.goal or self.limit is None
        return _(self.goal).format(limit="N") + ("" if has_place else " (≤ N)")

    def stated(self, limit: float) -> str:
        return _(self.goal).format(limit=number(limit, 12))


SHAPE = "rows", "columns", "scaling", "lvq"
AIMS = {
    "by_hand": Aim(
        N_("Set the initial weights so that no sample is wrong."),
        _is_classifier, _by_hand, only=("initial_weights",), in_view=("initial_weights",),
        at_start=True,
    ),
    "inseparable": Aim(
        N_("Make the classes inseparable. Samples that you may add: {limit}."),
        _corrects_mistakes, _inseparable, 1, only=(), edits_samples=True,
    ),
    "slow": Aim(
        N_("Place the samples so that it converges, but only after more than {limit} updates."),
        _corrects_mistakes, _slow, 50, only=(), edits_samples=True,
    ),
    "few_inputs": Aim(
        N_("End with no sample wrong. Derived inputs that you may use: {limit}."),
        lambda each: _is_classifier(each) and len(each.data.features) <= 2,
        _few_inputs, 1, keeps=("hidden",), in_view=("derived",),
    ),
    "few_units": Aim(
        N_("End with no sample wrong, with the fewest hidden units."),
        lambda each: _is_classifier(each) and isinstance(each.settings, MlpSettings),
        _few_units, 3, keeps=("derived",), in_view=("hidden", "seed"),
    ),
    "low_cost": Aim(
        N_("Bring E down to {limit} in the same number of epochs."),
        _has_smooth_cost, _low_cost, 0.1, in_view=("learning_rate", "momentum"),
        only=("learning_rate", "decay", "schedule", "half_life", "decay_each", "momentum"),
    ),
    "unseen": Aim(
        N_("End with at most {limit} of the test rows wrong."),
        lambda each: _is_classifier(each) and bool(each.data.test and any(each.data.test.labels)),
        _unseen, 5, keeps=("seed",), in_view=("epochs", "l2"),
    ),
    "untwisted": Aim(
        N_("End with the map spread out in order. Settings that you may change: {limit}."),
        _has_lattice, _untwisted, 1, keeps=SHAPE, in_view=("radius", "radius_decay"),
    ),
    "close_fit": Aim(
        N_("Bring the quantization error down to {limit} with the same nodes."),
        _is_map, _close_fit, 0.1, keeps=SHAPE, in_view=("radius", "radius_decay"),
    ),
}  # fmt: skip


def judge(aim: Aim, attempt: Attempt) -> Verdict:
    """Check first that the attempt keeps to the rules, and then whether it reaches the goal."""
    old, new = attempt.start.source, attempt.now.source
    if not (_same_tests(old, new) and (aim.edits_samples or _same_rows(old, new))):
        return Verdict(False, _("The data must stay as they were."))
    for key in attempt.changed:
        if key in (*aim.keeps, "hold_out", "positive") or not (aim.only is None or key in aim.only):
            text = _("This setting must stay as it was: {name}.")
            return _verdict(False, text, name=_title(attempt.now, key))
    if not (len(attempt.now.data) and aim.suits(attempt.now)):
        return Verdict(False, _("This goal cannot be judged with these data and settings."))
    with np.errstate(all="ignore"):
        return aim.judge(attempt)


def _title(experiment: Experiment, key: str) -> str:
    return experiment.settings.declared()[key].title(experiment.settings)


def _same_rows(old: Dataset, new: Dataset) -> bool:
    def answers(data: Dataset) -> Any:
        return data.targets if data.y is None else np.array(data.classes)[data.y]

    return np.array_equal(old.x, new.x) and np.array_equal(answers(old), answers(new))


def _same_tests(old: Dataset, new: Dataset) -> bool:
    if not (old.test and new.test):
        return not (old.test or new.test)
    return np.array_equal(old.test.x, new.test.x) and old.test.labels == new.test.labels

"""Try the cures of a run that went badly, to find one that works."""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..language import N_, _, ngettext
from ..perceptron.diagnosis import Kind
from ..registry import diagnoses_of
from ..run.clock import END
from ..run.cures import Cure, higher_rate
from ..run.curves import has_telling_test
from ..run.diagnosis import Common
from ..run.experiment import Experiment
from ..run.setting_texts import named_setting, setting_text
from ..run.timeline import AnyFrame, Timeline
from ..som.diagnosis import find_fault
from ..som.learner import Som
from ..working.digits import stated
from .results import TANGLES

MOST_TRIES = 8
MOST_EPOCHS = 200  # A cure may ask for this many, or for ten times the run's own.
CLEARLY = 0.8  # A cure that leaves some other fault must bring the error below this share.
TOO_HOPEFUL = N_("It was chosen by its test error, so that error is now too hopeful.")


class Report:
    """A report takes a run to its end, and says how it went. It keeps nothing large."""

    @np.errstate(all="ignore")
    def __init__(self, experiment: Experiment) -> None:
        timeline = Timeline(experiment, drawn=False)
        frame, learner = timeline.reach(END), timeline.learner
        timeline.findings = learner.analyse_data()
        faults = [each for each in diagnoses_of(frame, timeline.summary()) if each.cures]
        self.faults = {each.kind for each in faults}
        self.blew_up = bool(self.faults & {Common.OVERFLOW, Common.RATE_TOO_LARGE})
        self.overfits = bool(self.faults & {Common.TEST_ERROR_ROSE, Common.TEST_MISTAKES_ROSE})
        self.cures = [cure for each in faults for cure in each.cures]
        if self.faults & {Common.STILL_LEARNING, Kind.NOT_YET}:  # This is quicker than more epochs.
            self.cures.insert(0, higher_rate(experiment.settings))
        elif Common.RATE_DIED in self.faults:
            self.cures.append(higher_rate(experiment.settings))
        # A sound run has nothing wrong with its settings, though its data may be too hard.
        self.is_sound = all(each.better_model for each in faults)
        self.is_tangled = False
        if isinstance(learner, Som):
            found = {each.kind for each in find_fault(frame, ended=True)}
            self.is_sound &= not found
            self.is_tangled = bool(found & TANGLES.keys())
        self.is_unsupervised = frame.training.predicted.distances is not None
        self.error = float(np.nan_to_num(frame.training.error, nan=math.inf))
        self.test_error = frame.test.error if frame.test else math.nan
        self._is_tested, self._words = has_telling_test(frame), _result(frame)
        self._test_words = stated(_("test error"), self.test_error)
        if frame.training.counts_mistakes:
            self._test_words = _("test error {share:.0%}").format(share=self.test_error)

    def harms(self, bad: "Report") -> bool:
        """A gain on the training rows is no cure if the test rows do worse."""
        is_judged = self._is_tested and not (self.is_unsupervised or bad.blew_up)
        return is_judged and self.test_error > bad.test_error

    def mends(self, bad: "Report") -> bool:
        if bad.overfits:
            return not self.overfits and self.test_error < bad.test_error
        # A map's quantization error may well rise as it comes into order.
        return self.is_sound and (self.is_unsupervised or bad.blew_up or self.error < bad.error)

    def eases(self, bad: "Report") -> bool:
        """Tell whether the bad run's own faults are gone, whatever else is left."""
        is_judged_by_error = not (bad.overfits or self.is_unsupervised)
        return is_judged_by_error and not (self.faults & bad.faults or self.blew_up)

    def words_beside(self, bad: "Report") -> str:
        """Say what has been gained."""
        if bad.overfits:
            return self._test_words
        words = _("the map is in order") if bad.is_tangled else self._words
        if bad.blew_up and self.error >= bad.error:
            words = _("E no longer grows, {score}").format(score=words)
        return f"{words}, {self._test_words}" if self._is_tested else words


def _result(frame: AnyFrame) -> str:
    score = frame.training
    if frame.state.converged:
        text = ngettext("converges in {n:,} epoch", "converges in {n:,} epochs", frame.epoch)
        return text.format(n=frame.epoch)
    if score.counts_mistakes:
        wrong = int(score.wrong.sum())
        text = _("{wrong:,} of {count:,} wrong") if wrong else _("all {count:,} right")
        return text.format(wrong=wrong, count=len(score))
    if score.predicted.distances is None:
        return stated(_("RMS error"), score.error)
    return _("ends well, {error}").format(error=stated(_("quantization error"), score.error))


@dataclass(frozen=True)
class Trial:
    experiment: Experiment  # the run that went badly
    tried: tuple[Cure, ...] = ()
    cure: Cure | None = None  # the one that worked
    result: str = ""
    by_test_error: bool = False

    def offer(self) -> str:
        """Return the cure with its result, or nothing if none worked."""
        if not self.cure:
            return ""
        cured = self.experiment.edited(self.cure)
        return f"{', '.join(named_setting(cured, key) for key in self.cure)}: {self.result}"

    def remark(self) -> str:
        if self.cure or not self.tried:
            return _(TOO_HOPEFUL) if self.by_test_error else ""
        values: dict[str, dict[str, None]] = {}  # Each setting's values are named once, in order.
        for cure in self.tried:
            cured = self.experiment.edited(cure)
            for key in cure:
                label = _(cured.settings.declared()[key].label)
                text = setting_text(cured, key)
                values.setdefault(label, {})[f"({text})" if ", " in text else text] = None
        tried = "; ".join(f"{label} {', '.join(texts)}" for label, texts in values.items())
        return _("Tried without success: {cures}.").format(cures=tried)


def try_cures(experiment: Experiment) -> Trial:
    """Try the cures that the run's end proposes, and then those of the runs that they give.

    The first that leaves nothing wrong is taken, or else the best that is a clear gain.
    """
    bad, longest = Report(experiment), max(10 * experiment.settings.epochs, MOST_EPOCHS)
    waiting, seen, tried = deque(bad.cures), {experiment}, list[Cure]()
    best, least = None, math.inf if bad.blew_up else CLEARLY * bad.error
    while waiting and len(tried) < MOST_TRIES:
        try:
            cured = experiment.edited(cure := waiting.popleft())
        except InputError:  # A cure may lead past a limit.
            continue
        if cured in seen or cured.settings.epochs > longest:
            continue
        seen.add(cured)
        tried.append(cure)
        report = Report(cured)
        if report.mends(bad) and not report.harms(bad):
            best = cure, report
            break
        if report.error < least and report.eases(bad) and not report.harms(bad):
            best, least = (cure, report), report.error
        waiting += [{**cure, **further} for further in report.cures]
    if best is None:
        return Trial(experiment, tuple(tried))
    return Trial(experiment, tuple(tried), best[0], best[1].words_beside(bad), bad.overfits)

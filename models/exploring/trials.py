"""Try the cures of a run that went badly, to find one that works."""

import math
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from models.errors import InputError
from models.language import N_, _, ngettext
from models.registry import diagnoses_of
from models.run.clock import END
from models.run.cures import Cure
from models.run.diagnosis import Common, Kinds
from models.run.experiment import Experiment
from models.run.setting_texts import named_setting
from models.run.timeline import Outcome, Timeline
from models.som.diagnosis import find_fault
from models.som.learner import Som
from models.working.digits import stated

MOST_TRIES = 6
CLEARLY = 0.8  # A cure that leaves some other fault must bring the error below this share.
TOO_HOPEFUL = N_("It was chosen by its test error, so that error is now too hopeful.")


@dataclass(frozen=True)
class Report:
    """How a run has ended. It keeps nothing large."""

    faults: set[Kinds]
    cures: list[Cure]
    is_sound: bool  # Nothing is wrong with its settings, though the data may be too hard.
    error: float
    test_error: float
    words: str
    test_words: str

    @classmethod
    @np.errstate(all="ignore")
    def of(cls, experiment: Experiment) -> "Report":
        timeline = Timeline(experiment, drawn=False)
        frame, learner = timeline.reach(END), timeline.learner
        timeline.findings = learner.analyse_data()
        summary, score = timeline.summary(), frame.training
        found = diagnoses_of(frame, summary)
        faults = [each for each in found if each.cures]
        is_sound = all(each.better_model for each in faults)
        if isinstance(learner, Som):
            is_sound = is_sound and not find_fault(frame, ended=True)
        if summary.outcome is Outcome.CONVERGED:
            text = ngettext("converges in {n:,} epoch", "converges in {n:,} epochs", frame.epoch)
            words = text.format(n=frame.epoch)
        elif score.counts_mistakes:
            wrong = int(score.wrong.sum())
            text = _("{wrong:,} of {count:,} wrong") if wrong else _("all {count:,} right")
            words = text.format(wrong=wrong, count=len(score))
        elif score.targets is not None:
            words = stated(_("RMS error"), score.error)
        else:
            words = _("ends well, {error}").format(
                error=stated(_("quantization error"), score.error)
            )
        test = frame.test.error if frame.test else math.nan
        return cls(
            {each.kind for each in faults},
            [cure for each in faults for cure in each.cures],
            is_sound and summary.outcome is not Outcome.DIVERGED,
            score.error if math.isfinite(score.error) else math.inf,
            test,
            words,
            _("test error {share:.0%}").format(share=test)
            if score.counts_mistakes
            else stated(_("test error"), test),
        )

    @property
    def overfits(self) -> bool:
        return bool(self.faults & {Common.TEST_ERROR_ROSE, Common.TEST_MISTAKES_ROSE})


@dataclass(frozen=True)
class Trial:
    experiment: Experiment  # the run that went badly
    tried: tuple[Cure, ...] = ()
    cure: Cure | None = None  # the one that worked
    result: str = ""
    by_test_error: bool = False

    def _written(self, cure: Cure) -> str:
        cured = self.experiment.edited(cure)
        return ", ".join(named_setting(cured, key) for key in cure)

    def offer(self) -> str:
        """Return the cure with its result, or nothing if none worked."""
        return f"{self._written(self.cure)}: {self.result}" if self.cure else ""

    def remark(self) -> str:
        if self.cure:
            return _(TOO_HOPEFUL) if self.by_test_error else ""
        tried = "; ".join(map(self._written, self.tried))
        return _("Tried without success: {cures}.").format(cures=tried) if tried else ""


def try_cures(experiment: Experiment) -> Trial:
    """Try the cures that the run's end proposes, and then those of the runs that they give.

    The first that leaves nothing wrong is taken, or else the best that is a clear gain.
    """
    bad = Report.of(experiment)
    waiting, seen = deque(bad.cures), {experiment}
    tried: list[Cure] = []
    best, least = Trial(experiment), CLEARLY * bad.error
    while waiting and len(tried) < MOST_TRIES:
        with suppress(InputError):  # A cure may lead past a limit.
            if (cured := experiment.edited(cure := waiting.popleft())) in seen:
                continue
            seen.add(cured)
            tried.append(cure)
            report = Report.of(cured)
            if _has_worked(bad, report, cured):
                words = report.test_words if bad.overfits else report.words
                return Trial(experiment, tuple(tried), cure, words, bad.overfits)
            if report.error < least and _may_be_partly_cured(bad, report, cured):
                best, least = Trial(experiment, (), cure, report.words), report.error
            waiting += [{**cure, **further} for further in report.cures]
    return Trial(experiment, tuple(tried), best.cure, best.result)


def _is_unsupervised(experiment: Experiment) -> bool:
    return experiment.model is Som and not getattr(experiment.settings, "lvq", False)


def _has_worked(bad: Report, cured: Report, experiment: Experiment) -> bool:
    if bad.overfits:
        return not cured.overfits and cured.test_error < bad.test_error
    if not cured.is_sound:
        return False
    # A map's quantization error may well rise as it comes into order.
    blew_up = bad.faults & {Common.OVERFLOW, Common.RATE_TOO_LARGE}
    return bool(_is_unsupervised(experiment) or blew_up or cured.error < bad.error)


def _may_be_partly_cured(bad: Report, cured: Report, experiment: Experiment) -> bool:
    lasting = cured.faults & {*bad.faults, Common.OVERFLOW, Common.RATE_TOO_LARGE}
    return not (lasting or bad.overfits or _is_unsupervised(experiment))

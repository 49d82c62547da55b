"""How a network's run stands, and why it has not learned its data, as far as the run shows."""

import numpy as np

from models.language import N_
from models.mlp.learner import Mlp, MlpFrame
from models.mlp.rule import SLOPE
from models.run import cures, curves
from models.run.diagnosis import Common, Diagnosis, Kinds
from models.run.timeline import Summary

PATIENCE = 50  # epochs before a run is called stuck
FLAT = 0.02  # a slope below which a unit hardly learns
MOST_EXAMINED = 10_000  # samples; of a larger table, every n-th tells as much
SHORT_WAY = 100  # a run is slow while the rates of all the samples shown add up to less


class Kind(Kinds):
    ALL_RIGHT = N_("All {count:,} are right.")
    SCALED_ERROR = N_("Scaled error E{cost:=}.")
    ERROR_IN_DATA_UNITS = N_("In the data's units: RMS error{rmse:=}.")
    SET_BY_HAND = N_("Step units do not learn: type their weights in the Weights view.")
    UNREACHABLE_TARGETS = N_("Some targets lie outside 0…1, which these output units cannot reach.")
    UNSCALED_TARGETS = N_("The targets are very large, or hardly differ.")
    SATURATED_BY_RATE = N_("The units are saturated and hardly learn.")
    SATURATED_AT_START = N_("The units are saturated from the start.")
    SET_BACK = N_("E rose, and is still high.")
    ONLY_STRAIGHT = N_("Linear units draw only straight boundaries.")
    STUCK = N_("The error is stuck.")


def diagnose_network(frame: MlpFrame, summary: Summary, advising: bool) -> list[Diagnosis]:
    learner, wrong, cost = frame.learner, frame.metrics.wrong_count, frame.metrics.cost
    if wrong is not None:
        count = len(learner.x)
        score = (
            Common.SOME_WRONG(wrong=wrong, count=count) if wrong else Kind.ALL_RIGHT(count=count)
        )
        found = [score, Common.ERROR(cost=cost)]
    elif learner.settings.scales_targets:
        found = [Kind.SCALED_ERROR(cost=cost), Kind.ERROR_IN_DATA_UNITS(rmse=frame.training.error)]
    else:
        found = [Common.ERROR(cost=cost)]
    if learner.by_hand:
        return [found[0], Kind.SET_BY_HAND()] if advising and wrong is not None else found[:1]
    fault = advising and (_blow_up(frame, summary) or _poor_fit(frame, summary))
    return [found[0], fault] if fault else found


def _blow_up(frame: MlpFrame, summary: Summary) -> Diagnosis | None:
    if not (rise := curves.blow_up(frame, summary)):
        return None
    cure = dict(cures.lower_rate(frame.learner.settings))
    if targets_need_scaling(frame.learner):
        cure["target_scaling"] = "rounded"
    return Common.RATE_TOO_LARGE(cure, before=rise[0], after=rise[1])


def _poor_fit(frame: MlpFrame, summary: Summary) -> Diagnosis | None:
    """Find the likeliest reason for a poor fit. A good fit has none."""
    learner, settings, ended = frame.learner, frame.learner.settings, summary.outcome_at(frame)
    bounded = learner.data.targets is not None and settings.output != "linear"
    if bounded and ((learner.targets < 0) | (learner.targets > 1)).any():
        if settings.output == "softmax":
            return Kind.UNREACHABLE_TARGETS({"output": "linear"})
        return Kind.UNREACHABLE_TARGETS({"target_scaling": "minmax"})
    if not _fits_poorly(frame):
        return None
    saturated, unsteady = _is_saturated(frame), curves.is_unsteady(frame, summary)
    if not (saturated or ended or frame.epoch > PATIENCE):
        return None
    way = float(curves.summed_rates(frame, summary)[-1])
    slow = way * (1 if settings.online else len(learner.x)) < SHORT_WAY
    if targets_need_scaling(learner) and (saturated or unsteady or not slow):
        return Kind.UNSCALED_TARGETS({"target_scaling": "minmax" if bounded else "rounded"})
    set_back, lower = _is_set_back(frame, summary), cures.lower_rate(settings)
    if saturated:
        first, now = frame.trail[0], frame.state.weights
        if set_back or np.abs(now - first).max() > np.abs(first).max():
            return Kind.SATURATED_BY_RATE(lower, cures.scaled_data(settings))
        return Kind.SATURATED_AT_START(cures.scaled_data(settings), _another_start(learner))
    if unsteady or set_back:
        return Common.UNSTEADY(lower) if unsteady else Kind.SET_BACK(lower)
    levelled = curves.has_levelled(frame, summary)
    if curves.rate_is_spent(frame) and (slow or not levelled):
        return Common.RATE_DIED(cures.slower_fall(settings))
    stuck = levelled and frame.epoch > PATIENCE
    flat = ended and curves.has_flat_test_error(frame, summary)
    if slow and (stuck or flat):
        return Common.RATE_TOO_LOW(cures.higher_rate(settings))
    if stuck and settings.activation == "linear":
        return Kind.ONLY_STRAIGHT({"activation": "tanh"})
    if stuck:
        wider = [min(2 * units + 2, 16) for units in settings.hidden]
        return Kind.STUCK(_another_start(learner), {"hidden": wider})
    if flat:
        return Common.TEST_FLAT()
    return Common.STILL_LEARNING(cures.more_epochs(settings)) if ended else None


def _another_start(learner: Mlp) -> cures.Cure:
    is_random = learner.settings.initial_weights == "random"
    return {"seed": learner.settings.seed + 1} if is_random else {"initial_weights": "random"}


def targets_need_scaling(learner: Mlp) -> bool:
    """Tell whether unscaled numeric targets are very large, or hardly differ."""
    if learner.data.targets is None or learner.settings.scales_targets:
        return False
    some = learner.targets[:: len(learner.x) // MOST_EXAMINED + 1]
    if np.abs(some).max() > 10:
        return True
    spans = np.ptp(some, axis=0)
    return bool(((spans > 0) & (spans < 0.05)).any())


def _fits_poorly(frame: MlpFrame) -> bool:
    """Tell whether over 5% of the samples are wrong, or half of the targets' variance is left."""
    wrong, learner = frame.metrics.wrong_count, frame.learner
    if wrong is None:
        return 0 < learner.baseline_cost / 2 < frame.metrics.cost
    return 20 * wrong > len(learner.x)


def _is_set_back(frame: MlpFrame, summary: Summary) -> bool:
    """Tell whether E has doubled at some time, and is now about that of the mean or worse."""
    costs, learner = curves.costs_so_far(frame, summary)[1], frame.learner
    share = 1.1 if learner.rule.hidden == "linear" else 0.9  # linear units may do no better
    return bool(costs.max() / 2 > costs[0] and costs[-1] > share * learner.baseline_cost)


def _is_saturated(frame: MlpFrame) -> bool:
    """Tell whether the wrong samples meet, in some layer, only units that are too flat to learn."""
    metrics, rule = frame.metrics, frame.learner.rule
    rows = np.arange(0, len(frame.learner.x), len(frame.learner.x) // MOST_EXAMINED + 1)
    rows = rows if metrics.wrong is None else rows[metrics.wrong[rows]]
    slopes = [SLOPE[rule.hidden](h[rows]) for h in metrics.outputs[1:-1]]
    slopes.append(SLOPE[rule.output](metrics.outputs[-1][rows]) * 4)
    return bool(len(rows)) and any(layer.max() < FLAT for layer in slopes)

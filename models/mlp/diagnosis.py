"""How a network's run stands, and why it has not learned its data, as far as the run shows."""

from collections.abc import Iterator

import numpy as np

from ..language import N_
from ..run import cures, curves
from ..run.diagnosis import Common, Diagnosis, Kinds
from ..run.timeline import Summary
from . import surface
from .learner import Mlp, MlpFrame
from .rule import SLOPE, without_bias

PATIENCE = 50  # epochs before a run is called stuck
FLAT = 0.02  # a slope below which a unit hardly learns
MOST_EXAMINED = 10_000  # samples; of a larger table, every n-th tells as much
SHORT_WAY = 100  # a run is slow while the rates of all the samples shown add up to less
MUCH_MOMENTUM = 0.5  # from here on, momentum can make the steps twice as long


class Kind(Kinds):
    ALL_RIGHT = N_("All {count:,} are right.")
    SCALED_ERROR = N_("Scaled error E{cost:=}.")
    ERROR_IN_DATA_UNITS = N_("In the data's units: RMS error{rmse:=}.")
    SET_BY_HAND = N_("Step units do not learn: type their weights in the Weights view.")
    UNREACHABLE_TARGETS = N_(
        "Some targets lie outside {low}…1, which these output units cannot reach."
    )
    UNSCALED_TARGETS = N_("The targets are very large, or hardly differ.")
    SATURATED_BY_RATE = N_("The units are saturated and hardly learn.")
    SATURATED_AT_START = N_("The units are saturated from the start.")
    SET_BACK = N_("E rose, and is still high.")
    ONLY_STRAIGHT = N_("Linear units draw only straight boundaries.")
    SINGLE_LAYER = N_("The error is stuck: a single layer learns only linear patterns.")
    NO_BIAS = N_("Without biases, each unit's line must pass through the origin.")
    HELD_BY_PENALTY = N_("The L2 penalty keeps the weights small.")
    PENALTY_OVERSHOOTS = N_("The rate times λ is above 1, so the L2 penalty throws weights past 0.")
    LONG_STEPS = N_("Momentum makes the steps up to {factor:,.0f} times as long.")
    STUCK = N_("The error is stuck.")
    IN_A_MINIMUM = N_("The error is stuck in a minimum, which may be only a local one.")


TOO_FAST = Common.RATE_TOO_LARGE, Common.UNSTEADY, Kind.SET_BACK, Kind.SATURATED_BY_RATE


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
    fault = advising and (
        _blow_up(frame, summary) or _unreachable_targets(learner) or _poor_fit(frame, summary)
    )
    if not fault:
        return found
    return [found[0], fault, *(_other_causes(frame, summary) if fault.kind in TOO_FAST else [])]


def _other_causes(frame: MlpFrame, summary: Summary) -> Iterator[Diagnosis]:
    """Name what has made the steps too long, besides the rate."""
    settings = frame.learner.settings
    if settings.momentum >= MUCH_MOMENTUM:
        factor = round(1 / (1 - settings.momentum), 6)
        less = max(round(1 - 10 / factor, 6), 0)  # for steps a tenth as long
        yield Kind.LONG_STEPS({"momentum": less}, factor=factor)
    if settings.learning_rate * settings.l2 > 1:
        yield Kind.PENALTY_OVERSHOOTS(_lower_penalty(frame, summary))


def _blow_up(frame: MlpFrame, summary: Summary) -> Diagnosis | None:
    if not (rise := curves.blow_up(frame, summary)) or _is_shrunk(frame, summary):
        return None
    cure = dict(cures.lower_rate(frame.learner.settings))
    if _targets_need_scaling(frame.learner):
        cure["target_scaling"] = "rounded"
    return Common.RATE_TOO_LARGE(cure, before=rise[0], after=rise[1])


def _unreachable_targets(learner: Mlp) -> Diagnosis | None:
    output, targets = learner.rule.output, learner.targets
    if output == "linear" or (targets.min() >= learner.low and targets.max() <= 1):
        return None
    if output == "softmax":
        return Kind.UNREACHABLE_TARGETS({"output": "linear"}, low=0)
    wider = {"output": "tanh"} if np.abs(targets).max() <= 1 else {}
    return Kind.UNREACHABLE_TARGETS({"target_scaling": "minmax"}, wider, low=learner.low)


def _poor_fit(frame: MlpFrame, summary: Summary) -> Diagnosis | None:
    """Find the likeliest reason for a poor fit. A good fit has none."""
    learner, settings, ended = frame.learner, frame.learner.settings, summary.outcome_at(frame)
    if not _fits_poorly(frame):
        return None
    saturated, unsteady = _is_saturated(frame), curves.is_unsteady(frame, summary)
    if not (saturated or ended or frame.epoch > PATIENCE):
        return None
    if _is_shrunk(frame, summary):
        return _held_by_penalty(frame, summary)
    if _is_wrong_at_the_origin(frame):
        return Kind.NO_BIAS({"bias": True})
    slow = _is_slow(frame, summary)
    if _targets_need_scaling(learner) and (saturated or unsteady or not slow):
        scaling = "rounded" if settings.output == "linear" else "minmax"
        return Kind.UNSCALED_TARGETS({"target_scaling": scaling})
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
    if slow and (stuck or flat) and not _is_in_a_minimum(frame):
        return Common.RATE_TOO_LOW(cures.higher_rate(settings))
    if stuck:
        return _why_stuck(frame, summary)
    if flat:
        return Common.TEST_FLAT()
    return Common.STILL_LEARNING(cures.more_epochs(settings)) if ended else None


def _why_stuck(frame: MlpFrame, summary: Summary) -> Diagnosis:
    learner, settings = frame.learner, frame.learner.settings
    if _penalty_has_acted(frame, summary):
        return _held_by_penalty(frame, summary)
    if not settings.bias:
        return Kind.NO_BIAS({"bias": True})
    if not settings.hidden:  # The activation that was kept may be one that would not help.
        other = {"activation": "tanh"} if settings.activation in ("linear", "step") else {}
        return Kind.SINGLE_LAYER({"hidden": [4], **other})
    if settings.activation == "linear":
        return Kind.ONLY_STRAIGHT({"activation": "tanh"})
    wider = [min(2 * units + 2, 16) for units in settings.hidden]
    kind = Kind.IN_A_MINIMUM if _is_in_a_minimum(frame) else Kind.STUCK
    return kind(_another_start(learner), {"hidden": wider})


def _is_in_a_minimum(frame: MlpFrame) -> bool:
    return surface.depth_left(frame) < curves.LEVEL * frame.metrics.cost


def _way(frame: MlpFrame, summary: Summary) -> float:
    """Return the sum of the rates of all steps so far, as momentum lengthens them."""
    return float(curves.summed_rates(frame, summary)[-1]) / (1 - frame.learner.rule.momentum)


def _is_slow(frame: MlpFrame, summary: Summary) -> bool:
    """Tell whether the rates add up to too little. A single layer needs less, as a rule."""
    settings = frame.learner.settings
    # A sigmoid's slope of ¼ makes a layer 16 times as slow as one with the slope 1.
    needed = SHORT_WAY if settings.hidden or settings.output == "sigmoid" else SHORT_WAY / 16
    return _way(frame, summary) * (1 if settings.online else len(frame.learner.x)) < needed


def _penalty_has_acted(frame: MlpFrame, summary: Summary) -> bool:
    """Tell whether the penalty alone would by now have taken most of each weight."""
    return frame.learner.rule.l2 * _way(frame, summary) > 1


def _is_shrunk(frame: MlpFrame, summary: Summary) -> bool:
    """Tell whether the penalty has left the weights with less than half of their first size."""
    learner = frame.learner
    first, now = (
        max(np.abs(without_bias(w, learner.rule)).max() for w in learner.layers(weights))
        for weights in (frame.trail[0], frame.state.weights)
    )
    return _penalty_has_acted(frame, summary) and bool(now < first / 2)


def _held_by_penalty(frame: MlpFrame, summary: Summary) -> Diagnosis:
    """A few mistakes are the price of a penalty, so only a high E gets advice."""
    return Kind.HELD_BY_PENALTY(_lower_penalty(frame, summary) if _is_high(frame) else {})


def _lower_penalty(frame: MlpFrame, summary: Summary) -> cures.Cure:
    """Return a penalty that would have taken about a tenth of each weight."""
    way = max(_way(frame, summary), frame.learner.settings.learning_rate)
    return {"l2": float(f"{0.1 / way:.1g}")}


def _is_wrong_at_the_origin(frame: MlpFrame) -> bool:
    """Tell whether a wrong sample gives every unit only zeros, so that no weight can help it."""
    wrong = frame.metrics.wrong
    if frame.learner.rule.bias or wrong is None:
        return False
    return not np.hstack([o[wrong] for o in frame.metrics.outputs[:-1]]).any(axis=1).all()


def _another_start(learner: Mlp) -> cures.Cure:
    is_random = learner.settings.initial_weights == "random"
    return {"seed": learner.settings.seed + 1} if is_random else {"initial_weights": "random"}


def _targets_need_scaling(learner: Mlp) -> bool:
    """Tell whether unscaled numeric targets are very large, or hardly differ."""
    if learner.data.targets is None or learner.settings.scales_targets:
        return False
    some = learner.targets[:: len(learner.x) // MOST_EXAMINED + 1]
    if np.abs(some).max() > 10:
        return True
    spans = np.ptp(some, axis=0)
    return bool(((spans > 0) & (spans < 0.05)).any())


def _fits_poorly(frame: MlpFrame) -> bool:
    """Tell whether over 5% of the samples are wrong, or for numeric targets whether E is high."""
    wrong = frame.metrics.wrong_count
    return _is_high(frame) if wrong is None else 20 * wrong > len(frame.learner.x)


def _is_high(frame: MlpFrame) -> bool:
    """Tell whether over half of the targets' variance is left."""
    return 0 < frame.learner.baseline_cost / 2 < frame.metrics.cost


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
    steepest = 0.25 if rule.output == "sigmoid" else 1
    slopes.append(SLOPE[rule.output](metrics.outputs[-1][rows]) / steepest)
    return bool(len(rows)) and any(layer.max() < FLAT for layer in slopes)

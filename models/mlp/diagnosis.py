"""Why a network has not learned its data, as far as its run shows."""

from enum import Enum, auto

import numpy as np

from models.mlp.learner import Mlp, MlpFrame
from models.mlp.rule import SLOPE
from models.run import diagnosis as curves
from models.run.timeline import Summary

PATIENCE = 50  # epochs before a run is called stuck
FLAT = 0.02  # a slope below which a unit hardly learns
MOST_EXAMINED = 10_000  # samples; of a larger table, every n-th tells as much
SHORT_WAY = 100  # a run is slow while the rates of all the samples shown add up to less


class Fault(Enum):
    UNREACHABLE_TARGETS = auto()
    UNSCALED_TARGETS = auto()
    SATURATED_BY_RATE = auto()
    SATURATED_AT_START = auto()
    UNSTEADY = auto()
    SET_BACK = auto()
    RATE_DIED = auto()
    RATE_TOO_LOW = auto()
    STUCK = auto()
    TEST_FLAT = auto()
    STILL_LEARNING = auto()


def diagnose(frame: MlpFrame, summary: Summary, ended: bool) -> Fault | None:
    """Find the likeliest reason for a poor fit. A good fit has none."""
    learner, way = frame.learner, float(curves.summed_rates(frame, summary)[-1])
    bounded = learner.data.targets is not None and learner.rule.output != "linear"
    if bounded and ((learner.targets < 0) | (learner.targets > 1)).any():
        return Fault.UNREACHABLE_TARGETS
    if not _fits_poorly(frame):
        return None
    saturated, unsteady = _is_saturated(frame), curves.is_unsteady(frame, summary)
    if not (saturated or ended or frame.epoch > PATIENCE):
        return None
    slow = way * (1 if learner.settings.online else len(learner.x)) < SHORT_WAY
    if targets_need_scaling(learner) and (saturated or unsteady or not slow):
        return Fault.UNSCALED_TARGETS
    set_back = _is_set_back(frame, summary)
    if saturated:
        first, now = frame.trail[0], frame.state.weights
        thrown = set_back or np.abs(now - first).max() > np.abs(first).max()
        return Fault.SATURATED_BY_RATE if thrown else Fault.SATURATED_AT_START
    if unsteady:
        return Fault.UNSTEADY
    if set_back:
        return Fault.SET_BACK
    levelled = curves.has_levelled(frame, summary)
    if curves.rate_is_spent(frame) and (slow or not levelled):
        return Fault.RATE_DIED
    if levelled and frame.epoch > PATIENCE:
        return Fault.RATE_TOO_LOW if slow else Fault.STUCK
    if ended and curves.has_flat_test_error(frame, summary):
        return Fault.RATE_TOO_LOW if slow else Fault.TEST_FLAT
    return Fault.STILL_LEARNING if ended else None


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
        return 0 < learner.blind_cost / 2 < frame.metrics.cost
    return 20 * wrong > len(learner.x)


def _is_set_back(frame: MlpFrame, summary: Summary) -> bool:
    """Tell whether E has doubled at some time, and is now about that of the mean or worse."""
    costs, learner = curves.costs_so_far(frame, summary)[1], frame.learner
    share = 1.1 if learner.rule.hidden == "linear" else 0.9  # linear units may do no better
    return bool(costs.max() / 2 > costs[0] and costs[-1] > share * learner.blind_cost)


def _is_saturated(frame: MlpFrame) -> bool:
    """Tell whether the wrong samples meet, in some layer, only units that are too flat to learn."""
    metrics, rule = frame.metrics, frame.learner.rule
    rows = np.arange(0, len(frame.learner.x), len(frame.learner.x) // MOST_EXAMINED + 1)
    rows = rows if metrics.wrong is None else rows[metrics.wrong[rows]]
    slopes = [SLOPE[rule.hidden](h[rows]) for h in metrics.outputs[1:-1]]
    slopes.append(SLOPE[rule.output](metrics.outputs[-1][rows]) * 4)
    return bool(len(rows)) and any(layer.max() < FLAT for layer in slopes)

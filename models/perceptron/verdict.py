"""What holds for the data and the conventions, whatever the run does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np

from ..data.dataset import Dataset
from ..data.derived import derivable, extended
from ..data.scaling import scaled
from ..language import _
from ..numeric import Floats, with_one
from ..progress import report_progress
from ..run.settings import LARGEST_DERIVED, signs
from ..working.terms import SQUARED, Quantity, QuantityGroup
from .rule import Rule
from .separability import Inseparable, Separable, Verdict, judge
from .settings import PerceptronSettings

MOST_JUDGED = 2_000_000  # numbers in the problem for several classes
MOST_LIFTED = 2000  # samples on which each derived input is tried
NEWTON_STEPS = 7


@dataclass(frozen=True)
class Findings:
    verdict: Verdict | None  # None where several classes make too large a problem
    reachable: bool | None  # whether such weights exist with the bias held, if it is
    safe_rate: float  # below it, a smooth unit's steps cannot overshoot
    least_cost: float  # the least E that a smooth unit can reach, or a little more
    lifting: str | None = None  # one more derived input, with which a boundary would exist


def findings(data: Dataset, settings: PerceptronSettings, start: Floats) -> Findings | None:
    if not len(data):
        return None
    derived, rule = tuple(settings.derived_inputs), settings.learning_rule
    x = extended(scaled(data, settings.scaling).x, derived)
    judged = partial(_verdict, data, settings.scaling, settings.positive, settings.bias)
    verdict = judged(derived)
    needs_lifting = rule.corrects_mistakes and isinstance(verdict, Inseparable)
    lifting = _lifting(data, settings, judged) if needs_lifting else None
    reachable = isinstance(verdict, Separable) if verdict else None
    if reachable and settings.holds_bias:
        reachable = _is_reachable(_constraints(data, with_one(x), settings.positive), start, rule)
    if not rule.is_smooth:
        return Findings(verdict, reachable, np.inf, 0.0, lifting)
    inputs = with_one(x) if settings.bias and settings.train_bias else x
    held, t = (
        start[0] if settings.holds_bias else 0.0,
        signs(settings.positive, data).clip(rule.low),
    )
    safe_rate = _safe_rate(inputs, settings.online, rule)
    return Findings(verdict, reachable, safe_rate, _least_cost(inputs, held, t, rule))


def _lifting(
    data: Dataset, settings: PerceptronSettings, judged: Callable[[tuple[str, ...]], Verdict | None]
) -> str | None:
    """Return the derived input that gives the widest margin, if any gives one."""
    if len(data) > MOST_LIFTED or np.abs(data.x).max() > LARGEST_DERIVED or settings.holds_bias:
        return None
    unused = (name for name in derivable(len(data.features)) if name not in settings.derived)
    verdicts = {name: judged((*settings.derived_inputs, name)) for name in unused}
    margins = {name: each.margin for name, each in verdicts.items() if isinstance(each, Separable)}
    return max(margins, key=margins.__getitem__, default=None)


@lru_cache(maxsize=8)
def _verdict(
    data: Dataset, scaling: str, positive: str | None, bias: bool, derived: tuple[str, ...]
) -> Verdict | None:
    x = extended(scaled(data, scaling).x, derived)
    if positive is not None:
        return judge(x, signs(positive, data), bias)
    if not 0 < x.size * len(data.classes) * (len(data.classes) - 1) <= MOST_JUDGED:
        return None
    rows = _constraints(data, with_one(x) if bias else x, None)
    return judge(rows, np.ones(len(rows)), False)


def _constraints(data: Dataset, inputs: Floats, positive: str | None) -> Floats:
    """Return rows z such that every sample is right where all z·w > 0, for the flattened w."""
    assert data.y is not None
    if positive is not None:
        return signs(positive, data)[:, None] * inputs
    classes = np.eye(len(data.classes))  # each sample's own class must beat each of the others
    samples, others = np.nonzero(1 - classes[data.y])
    leads = classes[data.y[samples]] - classes[others]
    return (leads[:, :, None] * inputs[samples, None]).reshape(len(samples), -1)


def _is_reachable(rows: Floats, start: Floats, rule: Rule) -> bool:
    """The held biases and the dead zone become one more input, whose weight must be positive."""
    held = np.arange(start.size) % start.shape[-1] == 0
    constant = rows[:, held] @ start.ravel()[held] - rule.zone
    problem = np.column_stack([constant, rows[:, ~held]])
    problem = np.vstack([problem, np.eye(1, problem.shape[1])])
    return isinstance(judge(problem, np.ones(len(problem)), False), Separable)


def limits(verdict: Separable) -> tuple[Quantity, Quantity]:
    radius = QuantityGroup("radius", "R", _("the longest input"), verdict.radius)
    return radius(), QuantityGroup("margin", "γ", _("the margin"), verdict.margin)()


def bound(verdict: Separable) -> Quantity:
    radius, margin = limits(verdict)
    return QuantityGroup("bound", "(R/γ)²", "", verdict.bound, lambda: SQUARED(radius / margin))()


def _least_cost(inputs: Floats, held_bias: float, t: Floats, rule: Rule) -> float:
    """Find the least E by Newton's method, which for Adaline needs only one step."""
    x = inputs / np.abs(inputs).max(axis=0).clip(min=1e-300)
    a, found = np.full(len(x), held_bias), []
    for _step in range(2 if rule.is_quadratic else NEWTON_STEPS):
        o = rule.activate(a)
        with np.errstate(over="ignore"):
            found.append(rule.costs(a, o, t).sum())
        if not np.isfinite(found[-1]):
            break
        slopes = np.ones_like(o) if rule.is_quadratic else rule.curvatures(o).clip(min=1e-6)
        curvature = (x.T * slopes) @ x + 1e-12 * len(x) * np.eye(x.shape[1])  # never singular
        a = a + x @ np.linalg.solve(curvature, x.T @ (t - o))
        report_progress(0)
    return float(min(found))


def _safe_rate(inputs: Floats, online: bool, rule: Rule) -> float:
    """Return 2 over the greatest curvature of the cost that one step goes down."""
    at_zero = rule.curvatures(rule.activate(np.zeros(1))).item()  # It is greatest at a = 0.
    size = np.abs(inputs).max() or 1.0
    x = inputs / size
    steepest = np.square(x).sum(axis=1).max() if online else np.linalg.eigvalsh(x.T @ x)[-1]
    with np.errstate(all="ignore"):
        return float(2 / at_zero / steepest / size / size)

"""Whether a boundary exists: if so with what margin, and if not, the proof."""

import contextlib
from dataclasses import dataclass

import numpy as np

from ..numeric import Floats, Ints, with_one
from ..progress import report_progress

ROUND = 2000  # rows
HUGE = 2.0**600
THINNEST_GAP = 1e-9  # relative to the spread of the data; a thinner one counts as none


@dataclass(frozen=True)
class Separable:
    margin: float  # γ: of a unit vector, bias included
    direction: Floats  # w*: that unit vector
    radius: float  # R: the longest input, x₀ included
    widest: (
        Floats | None
    )  # weights whose boundary is farthest from both classes; ‖w‖ = 1 without w₀
    clearance: float  # the distance from that boundary to the nearest samples

    @property
    def bound(self) -> float:
        """This is (R/γ)², the most updates that the online rule makes from zero weights."""
        with np.errstate(all="ignore"):
            return float(np.square(np.float64(self.radius) / self.margin))


@dataclass(frozen=True)
class Inseparable:
    """Σ shareₖ yₖ xₖ = 0 over a few samples, so no w makes every yₖaₖ positive."""

    samples: Ints
    shares: Floats  # positive; they sum to 1 within each class, or in all where there is no bias
    meeting: Floats  # the point in both classes' hulls; the origin where there is no bias


Verdict = Separable | Inseparable


def judge(x: Floats, y: Floats, bias: bool) -> Verdict:
    size = np.abs(x).max(axis=0)
    size = np.where(size > 0, size, 1.0)
    centre = (x / size).mean(axis=0) if bias else np.zeros(len(size))
    spread = np.abs(x / size - centre).max(axis=0)
    spread = np.where(spread > 0, spread, 1.0)
    z = _signed((x / size - centre) / spread, y, bias)
    lengths = np.abs(z).max(axis=1)
    lengths = np.where(lengths > 0, lengths, 1.0)
    weights, shares = _solve(z / lengths[:, None])
    if weights is None:
        samples = np.flatnonzero(shares > 1e-12)
        shares = shares[samples] / lengths[samples]
        shares *= (1 + bias) / shares.sum()
        meeting = (shares * (y[samples] > 0)) @ x[samples] if bias else np.zeros(x.shape[1])
        return Inseparable(samples, shares, meeting)
    slopes = weights[bias:] / spread
    with np.errstate(all="ignore"):
        found = slopes / size
        if bias:
            found = np.append(weights[0] - slopes @ centre, found)
        return _margins(x, y, bias, found)


def _signed(x: Floats, y: Floats, bias: bool) -> Floats:
    return y[:, None] * (with_one(x) if bias else x)


def _solve(z: Floats) -> tuple[Floats | None, Floats]:
    """Return the linear program: maximise t with zₖ·w ≥ t and |wᵢ| ≤ 1. Gives w, or else the duals.

    It starts on a few rows and takes in the violated ones in rounds.
    """
    import highspy

    count = z.shape[1]
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.silent()
    for option in ("primal_feasibility_tolerance", "dual_feasibility_tolerance"):
        solver.setOptionValue(option, THINNEST_GAP / 10)
    solver.setOptionValue("small_matrix_value", 1e-12)
    solver.setOptionValue("simplex_iteration_limit", 500)  # so that it can be cancelled
    solver.setOptionValue("presolve", "off")
    solver.addVars(count + 1, np.full(count + 1, -1.0), np.ones(count + 1))
    solver.changeColCost(count, -1.0)
    taken = np.zeros(0, dtype=np.intp)
    fresh = np.arange(0, len(z), len(z) // (2 * count + 20) + 1)
    while len(fresh):
        for row in z[fresh]:
            solver.addRow(0, highspy.kHighsInf, count + 1, np.arange(count + 1), np.append(row, -1))
        taken = np.append(taken, fresh)
        solver.run()
        while solver.getModelStatus() == highspy.HighsModelStatus.kIterationLimit:
            report_progress(0)
            solver.run()
        report_progress(0)
        solution = solver.getSolution()
        *weights, gap = solution.col_value
        if gap <= THINNEST_GAP:
            return None, np.bincount(taken, np.abs(solution.row_dual), len(z)).astype(float)
        heights = z @ weights
        heights[taken] = np.inf
        violated = np.flatnonzero(heights < gap / 2)
        fresh = violated[np.argsort(heights[violated])[: count + 20]]
    return np.array(weights), np.zeros(0)


def _margins(x: Floats, y: Floats, bias: bool, found: Floats) -> Separable:
    """Find the widest margin. `found` stands in for it if extreme units defeat the search."""
    z = _signed(x, y, bias)
    radius = float(np.hypot.reduce(z, axis=1, initial=0.0).max())
    unit, margin = _widest_direction([z], found)
    positive, negative = x[y > 0], x[y < 0]
    if not bias:
        return Separable(margin, unit, radius, unit, margin)
    if not len(positive) or not len(negative):
        return Separable(margin, unit, radius, None, 0.0)
    normal, gap = _widest_direction([positive, -negative], found[1:])
    offset = gap / 2 - (positive @ normal).min()
    return Separable(margin, unit, radius, np.append(offset, normal), gap / 2)


def _widest_direction(sets: list[Floats], start: Floats) -> tuple[Floats, float]:
    """Return the unit vector w with the largest sum of each set's least w·p, and that sum.

    Like the linear program, it starts on a few rows and takes in the lowest ones in rounds.
    """
    largest = max(np.abs(points).max() for points in sets)
    if largest > HUGE:  # sums of the points would overflow
        best, distance = _widest_direction([points / HUGE for points in sets], start)
        return best, distance * HUGE
    best = unit = start / np.hypot.reduce(start, initial=0.0)
    taken, distance, hoped = [np.zeros(0, dtype=np.intp) for _each in sets], -np.inf, np.inf
    while True:
        heights = [points @ unit for points in sets]
        if (reached := float(sum(each.min() for each in heights))) > distance:
            best, distance = unit, reached
        before = sum(map(len, taken))
        lowest = [np.argsort(each)[:ROUND] for each in heights]
        # np.union1d would load numpy.ma, which the first window then waits for.
        taken = [np.array(sorted({*t, *low})) for t, low in zip(taken, lowest, strict=True)]
        if not distance * (1 + 1e-10) < hoped or sum(map(len, taken)) == before:
            return best, distance
        unit, hoped = _wolfe([points[rows] for points, rows in zip(sets, taken, strict=True)], best)


def _wolfe(sets: list[Floats], best: Floats) -> tuple[Floats, float]:
    """Find the point of a convex hull that is nearest to the origin, by Wolfe's method.

    The hull is that of all sums of one point from each set. Returns the direction and the distance.
    """

    def lowest(w: Floats) -> Floats:
        return np.array(np.sum([points[(points @ w).argmin()] for points in sets], axis=0))

    corners, shares = lowest(best)[None], np.ones(1)
    distance, scale, nearest = float(corners[0] @ best), np.abs(corners).max(), np.inf
    while np.isfinite(corners / scale).all():
        report_progress(0)
        w = _least_squares(corners / scale, np.ones(len(corners)))
        length = np.hypot.reduce(w, initial=0.0)
        unit, above = w / length, scale / length
        corner = lowest(unit)
        if corner @ unit > distance:
            best, distance = unit, float(corner @ unit)
        if not (distance * (1 + 1e-10) < above < nearest and np.isfinite(corner / scale).all()):
            break
        nearest = above
        corners, shares = _nearest_face(np.vstack([corners, corner]), np.append(shares, 0), scale)
    return best, distance


def _nearest_face(corners: Floats, shares: Floats, scale: float) -> tuple[Floats, Floats]:
    """Drop corners until the origin's foot on their span lies between them."""
    while True:
        along = _least_squares((corners[1:] - corners[0]).T / scale, -corners[0] / scale)
        foot = np.append(1 - along.sum(), along)
        if not (foot < 0).any():
            return corners, foot
        options = np.where(foot < 0, shares / (shares - foot), np.inf)
        shares = np.delete(shares + options.min() * (foot - shares), options.argmin())
        corners = np.delete(corners, options.argmin(), axis=0)


def _least_squares(a: Floats, b: Floats) -> Floats:
    """Return the normal equations lose digits, but are many times quicker for a large system."""
    if min(a.shape) > 30:
        with contextlib.suppress(np.linalg.LinAlgError):
            if len(a) == len(a.T):
                return np.asarray(np.linalg.solve(a, b))
            wide = len(a) < len(a.T)
            return np.asarray(
                a.T @ np.linalg.solve(a @ a.T, b) if wide else np.linalg.solve(a.T @ a, a.T @ b)
            )
    return np.asarray(np.linalg.lstsq(a, b)[0])

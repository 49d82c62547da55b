"""Where each node wins, and where the samples that pull it would take it."""

import numpy as np

from models.numeric import Floats, Ints
from models.som.batch_rule import BatchRule
from models.som.learner import SomFrame

TURNS = np.linspace(0, 2 * np.pi, 24, endpoint=False)
OUTWARDS = np.column_stack([np.cos(TURNS), np.sin(TURNS)])  # An outline has a side for each.


def destinations(frame: SomFrame) -> Floats:
    """Return for each node the place at which the pulls on it cancel, or NaN if there is none.

    That is Σₖ h xₖ / Σₖ h with the winners as they are, and the σ of the next update.
    """
    learner, winners = frame.learner, frame.metrics.winners
    rule, x, places = learner.rule, learner.x, np.full(frame.state.weights.T.shape, np.nan)
    if not len(x):
        return places.T
    if not rule.supervised:
        sigma = learner.rates_at(frame.state.step + 1)["radius"]
        return BatchRule(**vars(rule)).to_means(places, x, winners, sigma).weights.T
    h = np.where(np.array(rule.classes)[winners] == learner.y, 1.0, -1.0)  # −1 pushes away.
    total, *sums = (np.bincount(winners, h * each, len(rule.classes)) for each in (1, *x.T))
    if rule.normalise:  # Only the direction counts, and the node turns to it in any case.
        total = np.hypot.reduce(sums, axis=0, initial=0.0)
    np.divide(sums, total, out=places, where=total > 0)
    return places.T


def cells(weights: Floats, match: str, box: Floats) -> Floats:
    """Return the part of the polygon `box` in which each node wins, as nodes × corners × axes.

    The weights have two features. A cell with fewer corners than another repeats its last one,
    and an empty cell is all NaN.
    """
    # Node j beats node i where offsets[j, i] + normals[j, i]·p ≥ 0.
    normals = weights[:, None] - weights
    middles = (weights[:, None] + weights) / 2 if match == "distance" else 0
    offsets = -(normals * middles).sum(axis=2)
    offsets[np.tril(~normals.any(axis=2), -1)] = -1  # An earlier twin wins every tie.
    lengths = np.hypot(normals[..., 0], normals[..., 1]).clip(1e-150)[..., None]
    borders = np.dstack([normals, offsets]) / lengths
    nodes, polygons = np.arange(len(weights)), np.tile(box, (len(weights), 1, 1))
    for _cut in nodes:  # Each cell is cut by the border that takes most from it, until none does.
        heights = np.insert(polygons, 2, 1, axis=2) @ borders.transpose(0, 2, 1)
        deepest = heights.min(axis=1).argmin(axis=1)
        heights, borders[nodes, deepest] = heights[nodes, :, deepest], 0
        if not (heights < 0).any():
            break
        polygons = _cut_off(polygons, heights)
    return polygons


def _cut_off(polygons: Floats, heights: Floats) -> Floats:
    """Return the part of each polygon where the height, given at its corners, is not negative."""
    earlier, earlier_heights = np.roll(polygons, 1, axis=1), np.roll(heights, 1, axis=1)
    crossed = (heights < 0) != (earlier_heights < 0)
    shares = np.divide(heights, heights - earlier_heights, out=heights * 0, where=crossed)
    crossings = polygons + (earlier - polygons) * shares[..., None]
    corners = np.dstack([crossings, polygons]).reshape(len(polygons), -1, 2)
    is_new = (polygons != np.roll(polygons, -1, axis=1)).any(axis=2)
    kept = np.dstack([crossed, (heights >= 0) & is_new]).reshape(len(polygons), -1)
    counts, rows = kept.sum(axis=1, keepdims=True), np.arange(len(polygons))[:, None]
    places = np.minimum(np.arange(max(counts.max(), 1)), counts - 1)
    corners = corners[rows, np.argsort(~kept, axis=1, kind="stable")[rows, places]]
    return np.where(counts[..., None] > 0, corners, np.nan)


def outlines(places: Floats, winners: Ints, nodes: int) -> Floats:
    """Return a polygon around the places of each node's samples, in the form that `cells` has."""
    reach = np.full((len(OUTWARDS), nodes), np.nan)
    for furthest, way in zip(reach, OUTWARDS, strict=True):
        np.fmax.at(furthest, winners, places @ way)
    sides = np.stack([OUTWARDS, np.roll(OUTWARDS, 1, axis=0)], axis=1)
    corners = np.linalg.inv(sides) @ np.stack([reach, np.roll(reach, 1, axis=0)], axis=1)
    return np.asarray(corners.transpose(2, 0, 1))

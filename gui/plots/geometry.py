"""Cut lines and half-planes to what is in view."""

from collections.abc import Iterable

import numpy as np

from models.numeric import Floats

# A grid's cell is cut into two triangles. These are the rows and columns of their sides' ends.
TRIANGLES = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])[[0, 1, 1, 2, 2, 0, 0, 2, 2, 3, 3, 0]].T


def rectangle(corners: Floats) -> Floats:
    (left, bottom), (right, top) = corners
    return np.array([(left, bottom), (right, bottom), (right, top), (left, top)])


def bounds(points: Floats) -> Floats:
    """Return the points' lowest and highest corner. Going by column is quicker than `axis=0`."""
    return np.array([(column.min(), column.max()) for column in points.T]).T


def cell_centres(corners: Floats, count: int) -> Floats:
    """Return the centres of a grid with `count` cells along each axis, from the bottom row up."""
    low, high = corners
    along = low + (np.arange(count)[:, None] + 0.5) / count * (high - low)
    return np.stack(np.meshgrid(*along.T), axis=-1)


def _cut(polygon: Floats, bias: float, normal: Floats) -> tuple[Floats, Floats]:
    size = max(abs(bias), float(np.abs(normal).max())) or 1.0
    heights = bias / size + polygon @ (normal / size)
    kept, crossings = [], []
    for i, (point, height) in enumerate(zip(polygon, heights, strict=True)):
        earlier, earlier_height = polygon[i - 1], heights[i - 1]
        if (height >= 0) != (earlier_height >= 0):
            crossings.append(point + (earlier - point) * (height / (height - earlier_height)))
            kept.append(crossings[-1])
        if height >= 0:
            kept.append(point)
    width = polygon.shape[1]
    return np.array(kept).reshape(-1, width), np.array(crossings).reshape(-1, width)


def half_plane(polygon: Floats, bias: float, normal: Floats) -> Floats:
    """Return the part of a convex polygon where bias + normal·p ≥ 0."""
    return _cut(polygon, bias, normal)[0]


def common_part(polygon: Floats, biases: Floats, normals: Floats) -> Floats:
    """Return the part of a convex polygon in all the half-planes. The deepest cut goes first."""
    if len(biases) > 2000:  # A few of them cut away most of the polygon, and often all.
        polygon = common_part(polygon, biases[::50], normals[::50])
        if not len(polygon):
            return polygon
    lengths = np.hypot(*normals.T).clip(1e-300)
    while len(polygon) and len(biases):
        depths = (biases[:, None] + normals @ polygon.T).min(axis=1) / lengths
        if not depths[deepest := int(depths.argmin())] < 0:
            break
        polygon = half_plane(polygon, biases[deepest], normals[deepest])
        cutting = depths < 0
        cutting[deepest] = False
        biases, normals, lengths = biases[cutting], normals[cutting], lengths[cutting]
    return polygon


def hull(points: Floats) -> Floats:
    """Return the corners of the convex hull of a few points, in order."""

    def chain(ordered: list[complex]) -> list[complex]:
        kept: list[complex] = []
        for point in ordered:
            while kept[1:] and ((kept[-1] - kept[-2]).conjugate() * (point - kept[-2])).imag <= 0:
                kept.pop()
            kept.append(point)
        return kept[:-1]

    ordered = [complex(*point) for point in sorted(points.tolist())]
    corners = chain(ordered) + chain(ordered[::-1]) or ordered
    return np.array([(corner.real, corner.imag) for corner in corners]).reshape(-1, 2)


def line_within(polygon: Floats, bias: float, normal: Floats) -> Floats:
    """Return the two ends of bias + normal·p = 0 within a convex polygon, or no points."""
    return _cut(polygon, bias, normal)[1][:2]


def nearest(points: Floats, point: Floats, pixel: Floats, reach: float) -> int | None:
    """Return the point nearest to `point`, if it lies within `reach` pixels."""
    with np.errstate(over="ignore", invalid="ignore"):
        close = np.flatnonzero(np.abs(points[:, 0] - point[0]) <= reach * pixel[0])
        distances = np.hypot(*((points[close] - point) / pixel).T)
    return int(close[distances.argmin()]) if len(close) and distances.min() <= reach else None


def rounded(values: Floats, pixel: Floats) -> Floats:
    """Round the values to no more decimals than the mouse can tell apart."""
    decimals = np.clip(-np.ceil(np.log10(pixel)), -300, 300).astype(int).tolist()
    return np.stack([values[..., i].round(d) + 0.0 for i, d in enumerate(decimals)], axis=-1)


def cut_box(edges: Floats, bias: float, normal: Floats) -> Floats:
    """Return the points where a plane crosses the edges, each given by its two ends."""
    first, second = (bias + edges @ normal).T
    crossed = (first >= 0) != (second >= 0)
    along = (first[crossed] / (first - second)[crossed])[:, None]
    points: Floats = edges[crossed, 0] * (1 - along) + edges[crossed, 1] * along
    return points


def contours(points: Floats, heights: Floats, levels: Iterable[float]) -> Floats:
    """Return segments at each level of a grid. A level crosses two sides of a triangle, or none."""
    found = [np.zeros((0, 2))]
    for level in levels:
        above = (heights >= level).view(np.uint8)
        corners_above = above[:-1, :-1] + above[:-1, 1:] + above[1:, 1:] + above[1:, :-1]
        crossed = np.flatnonzero(corners_above % 4)
        row, column = np.divmod(crossed[:, None], len(heights[0]) - 1)
        ends = row + TRIANGLES[0], column + TRIANGLES[1]
        sides = np.dstack([points[ends], heights[ends]]).reshape(-1, 2, 3)
        found.append(cut_box(sides, -level, np.eye(3)[2])[:, :2])
    return np.concatenate(found)

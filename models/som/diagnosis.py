"""What has gone wrong with a map, if anything."""

from enum import Enum, auto

import numpy as np

from models.numeric import Floats
from models.som.lattice import Lattice
from models.som.learner import SomFrame
from models.som.measures import lengths
from models.som.rule import batch_step

SPENT_PULL = 0.05  # all the pulls that a node has still to come, as a share of the way
WEAK_PULL = 0.5  # all its pulls at the first rate; if they are less, no slower decay can help
UNSETTLED = 0.25  # how far nodes are from where they would settle, in quantization errors
TWISTED_AREA = 0.08  # the share of the mesh that is turned over
FOLDED_ERROR = 0.25  # topographic, of a flat sheet
SCRAMBLED_ERROR = 0.5  # of any map, even one that has to bend, as a torus or a chain does
FEWEST_SAMPLES = 8  # with fewer, a map that has more nodes than samples is not judged for order
WIDE_RADIUS = 0.15  # of the longer side


class Fault(Enum):
    IDLE_NODES = auto()
    RATE_DIED = auto()
    RATE_TOO_LOW = auto()
    TWISTED = auto()
    FOLDED = auto()
    RADIUS_WIDE = auto()


def diagnose(frame: SomFrame, ended: bool) -> Fault | None:
    """Every young map is tangled, so it is judged once a third of its epochs have passed."""
    settings, epoch = frame.learner.settings, frame.epoch
    if frame.state.step < frame.learner.clock.per_epoch:
        return None
    grown = ended or 3 * epoch > settings.epochs
    if grown and idle_nodes(frame):
        return Fault.IDLE_NODES
    if _rate_died_early(frame):
        undecayed = settings.learning_rate * settings.epochs * len(frame.learner.x) / settings.nodes
        return Fault.RATE_DIED if undecayed > WEAK_PULL else Fault.RATE_TOO_LOW
    ordered = settings.nodes > 3 and settings.has_neighbours
    telling = len(frame.learner.x) >= min(FEWEST_SAMPLES, settings.nodes)
    if grown and ordered and telling and (fault := _tangle(frame)):
        return fault
    side = max(settings.rows, settings.columns)
    if ended and settings.nodes > 1 and frame.rates["radius"] > max(WIDE_RADIUS * side, 0.99):
        return Fault.RADIUS_WIDE
    return None


def idle_nodes(frame: SomFrame) -> int:
    """Nodes that win nothing and were never drawn in. Those between clusters are healthy."""
    moved = lengths(frame.state.weights - frame.trail[0])
    idle = (frame.metrics.hits == 0) & (moved <= frame.metrics.quantization_error / 10)
    return int(np.count_nonzero(idle))


def _rate_died_early(frame: SomFrame) -> bool:
    learner, metrics, settings = frame.learner, frame.metrics, frame.learner.settings
    to_come = learner.schedules["rate"].remaining(frame.position.step)
    if settings.schedule == "inverse":  # its sum has no end, so a run as long again is judged
        to_come = frame.rates["rate"] * settings.epochs
    if not settings.online or to_come * len(learner.x) / settings.nodes > SPENT_PULL:
        return False
    settled = batch_step(
        frame.state.weights.T, learner.x, metrics.winners, frame.rates["radius"], learner.rule
    ).weights.T
    drift = lengths(settled - frame.state.weights) @ metrics.hits / len(learner.x)
    return bool(drift > UNSETTLED * metrics.quantization_error + 1e-9 * np.abs(settled).max())


def _tangle(frame: SomFrame) -> Fault | None:
    lattice, error = frame.learner.lattice, frame.metrics.topographic_error
    weights = frame.state.weights / (np.abs(frame.state.weights).max() or 1)  # for any units
    features, chain = weights.shape[1], min(lattice.rows, lattice.columns) == 1
    sheet = not chain and not lattice.wrap
    if features == 2 and sheet and _turned_share(_areas(weights, lattice)) > TWISTED_AREA:
        return Fault.TWISTED
    if features == 2 and chain and _crosses_itself(weights, lattice):
        return Fault.TWISTED
    line = features == 1 and chain and not lattice.wrap
    if line and _turned_share(np.diff(weights[:, 0])) > TWISTED_AREA:
        return Fault.FOLDED
    most = FOLDED_ERROR if sheet and features != 2 else SCRAMBLED_ERROR
    return Fault.FOLDED if error > most else None


def _turned_share(signed: Floats) -> float:
    total = np.abs(signed).sum()
    return float((total - abs(signed.sum())) / (2 * total)) if total else 0.0


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _areas(weights: Floats, lattice: Lattice) -> Floats:
    """Twice the signed area of each cell of the mesh, from its diagonals."""
    grid = weights.reshape(lattice.rows, lattice.columns, 2)
    return _cross(grid[1:, 1:] - grid[:-1, :-1], grid[1:, :-1] - grid[:-1, 1:])


def _crosses_itself(weights: Floats, lattice: Lattice) -> bool:
    """Whether a chain, followed through at most 200 of its nodes, has a loop of some size."""
    chain = weights[:: len(weights) // 200 + 1]
    chain = np.vstack([chain, chain[:1]]) if lattice.wrap else chain
    start, along = chain[:-1], np.diff(chain, axis=0)
    to_start = start[None] - start[:, None]
    parted = _cross(along[:, None], to_start) * _cross(along[:, None], to_start + along) < 0
    first, second = np.nonzero(parted & parted.T)
    apart = np.abs(first - second)
    apart = np.minimum(apart, len(start) - apart) if lattice.wrap else apart
    return bool((apart > max(len(start) // 10, 1)).any())

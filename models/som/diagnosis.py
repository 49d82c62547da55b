"""How a map's run stands, and what has gone wrong with it, if anything."""

import math
from dataclasses import replace

import numpy as np

from ..language import N_, N_plural
from ..numeric import Floats, tidy
from ..run import cures
from ..run.cures import Cure
from ..run.diagnosis import Common, Diagnosis, Kinds
from ..run.learner import State
from ..run.timeline import Summary
from .batch_rule import BatchRule
from .lattice import Lattice
from .learner import Som, SomFrame
from .measures import Metrics, lengths
from .settings import PULLS, SomSettings

SPENT_PULL = 0.05  # all the pulls that a node has still to come, as a share of the way
WEAK_PULL = 0.5  # all its pulls at the first rate; if they are less, no slower decay can help
UNSETTLED = 0.25  # how far nodes are from where they would settle, in quantization errors
TWISTED_AREA = 0.08  # the share of the mesh that is turned over
FOLDED_ERROR = 0.25  # topographic, of a flat sheet
SCRAMBLED_ERROR = 0.5  # of any map, even one that has to bend, as a torus or a chain does
FEWEST_SAMPLES = 8  # with fewer, a map that has more nodes than samples is not judged for order
WIDE_RADIUS = 0.15  # of the longer side
FAR = 10  # diagonals of the data's bounding box


class Kind(Kinds):
    READY = N_("Ready to start.")
    COMPETING = N_("The nodes compete.")
    PULLING = N_("Each winner pulls its neighbours along.")
    SPREADING = N_("Spreading out.")
    SETTLING = N_("Settling.")
    FINISHED = N_("Finished.")
    STILL = N_("The weights last changed in epoch {epoch:,}.")
    NEVER_MOVES = N_("The weights never change.")
    RATE = "{symbol}{rate:=}."
    RADIUS = "σ{radius:=}."
    K_MEANS = N_("This is k-means, with k = {count:,}.")
    QUANTIZATION_ERROR = N_("Quantization error{error:=}.")
    IDLE_NODES = N_plural("{count:,} node never wins.", "{count:,} nodes never win.")
    RATE_DIED = N_("{symbol} died before the map settled.")
    RATE_TOO_LOW = N_("{symbol} is too low for the map to settle.")
    TWISTED = N_("The map is twisted.")
    FOLDED = N_("The map is folded.")
    RADIUS_WIDE = N_("The radius is still too wide.")
    HELD_TOGETHER = N_("It holds the nodes together.")
    DOT_FAVOURS_LONG = N_("The dot product favours long weights.")
    SHORT_REACH = N_("The winner does not pull far enough to order it as a whole.")
    RADIUS_SHRINKS_SOON = N_("The radius shrinks too soon.")
    EDGES_UNSUITED = N_("These data may not suit joined edges.")
    ONE_FEATURE = N_("One feature needs only one row of nodes.")
    TANGLED_START = N_("It may have started tangled.")
    SHAPE_UNSUITED = N_("Other numbers of rows and columns may suit these data.")
    NO_ROOM_AT_LENGTH_ONE = N_("Nodes of length 1 have too little room to spread out.")
    CLASS_WITHOUT_NODE = N_("No node has the class {name}.")
    PUSHED_AWAY = N_plural(
        "{count:,} node has been pushed far from the data.",
        "{count:,} nodes have been pushed far from the data.",
    )
    CLASS_NEVER_RIGHT = N_("The nodes of the class {name} win none of its samples.")


def diagnose_map(frame: SomFrame, summary: Summary, advising: bool) -> list[Diagnosis]:
    settings, ended = frame.learner.settings, summary.outcome_at(frame) is not None
    fault = find_fault(frame, ended) if advising else []
    error = [Kind.QUANTIZATION_ERROR(error=frame.metrics.quantization_error)]
    if frame.learner.rule.supervised:
        wrong = frame.learner.wrong(frame.metrics)
        error = [Common.SOME_WRONG(wrong=wrong, count=len(frame.learner.x))]
        fault += error if fault else []
    if settings.is_k_means:
        error.insert(0, Kind.K_MEANS(count=settings.nodes))
    still = summary.still_from
    if still is not None and frame.before.step >= still:  # It is not said during the last change.
        epoch = frame.learner.clock.epoch(still)
        headline = Kind.STILL(epoch=epoch) if still else Kind.NEVER_MOVES()
        return [headline, *(fault or error)]
    if fault or ended:
        return fault or [Kind.FINISHED(), *error]
    found = [_activity(frame)()]
    if settings.online:
        found.append(Kind.RATE(symbol=settings.rate_symbol, rate=frame.rates["rate"]))
    if settings.first_radius:
        found.append(Kind.RADIUS(radius=frame.rates["radius"]))
    return found + error


def _activity(frame: SomFrame) -> Kind:
    if not frame.position.step:
        return Kind.READY
    if not frame.learner.settings.has_neighbours:
        return Kind.COMPETING
    if frame.learner.settings.neighbourhood == "listed":
        return Kind.PULLING
    return Kind.SPREADING if frame.rates["radius"] > 1 else Kind.SETTLING


def find_fault(frame: SomFrame, ended: bool) -> list[Diagnosis]:
    """Return what has gone wrong, if anything, and then perhaps its cause.

    Every young map is tangled, so it is judged once a third of its epochs have passed.
    """
    settings, samples = frame.learner.settings, len(frame.learner.x)
    if frame.state.step < frame.learner.clock.per_epoch:
        return []
    grown = ended or 3 * frame.epoch > settings.epochs
    if frame.learner.rule.supervised:
        return _fault_with_classes(frame, grown)
    side = max(settings.rows, settings.columns)
    is_wide = settings.nodes > 1 and frame.rates["radius"] > max(WIDE_RADIUS * side, 0.99)
    if grown and not is_wide and (idle := idle_nodes(frame)):
        if settings.favours_long_nodes:
            return [Kind.IDLE_NODES(count=idle), Kind.DOT_FAVOURS_LONG({"match": "distance"})]
        return [Kind.IDLE_NODES(*_waking_cures(settings), count=idle)]
    if _rate_died_early(frame):
        if settings.learning_rate * settings.epochs * samples / settings.nodes > WEAK_PULL:
            return [Kind.RATE_DIED(cures.slower_fall(settings), symbol=settings.rate_symbol)]
        higher = {"learning_rate": max(min(10 * settings.learning_rate, 1), 0.3)}
        return [Kind.RATE_TOO_LOW(higher, symbol=settings.rate_symbol)]
    if (
        grown
        and settings.has_neighbours
        and (tangle := tangle_of(frame.learner, frame.state, frame.metrics))
    ):
        return [tangle(), _cause_of_tangle(frame)]
    if ended and is_wide:
        return [Kind.RADIUS_WIDE(), Kind.HELD_TOGETHER(*_narrowing_cures(settings))]
    return []


def _fault_with_classes(frame: SomFrame, grown: bool) -> list[Diagnosis]:
    """Look for a class without a node, for nodes that fly off, and for a class that is lost."""
    learner, settings, data = frame.learner, frame.learner.settings, frame.learner.data
    present, of_nodes = np.unique(learner.y), learner.node_classes(frame.metrics)
    titles = [data.class_title(name) for name in data.classes]
    if len(missing := np.setdiff1d(present, of_nodes)):
        cure: dict[str, object] = {"node_classes": None} if settings.node_classes else {}
        if settings.nodes < len(present):
            cure["columns"] = math.ceil(len(present) / settings.rows)
        return [Kind.CLASS_WITHOUT_NODE(cure, name=titles[missing[0]])]
    right = learner.y[of_nodes[frame.metrics.winners] == learner.y]
    more = {"columns": 2 * settings.columns}
    if count := _pushed_away(frame):
        fault = Kind.PUSHED_AWAY(cures.lower_rate(settings), more, count=count)
    elif grown and len(lost := np.setdiff1d(present, right)):
        fault = Kind.CLASS_NEVER_RIGHT({"initial_weights": "samples"}, more, name=titles[lost[0]])
    else:
        return []
    if settings.favours_long_nodes:
        return [replace(fault, cures=()), Kind.DOT_FAVOURS_LONG({"match": "distance"})]
    return [fault]


def _pushed_away(frame: SomFrame) -> int:
    """Count the nodes that are far from the data, and further than they were at the start."""
    x = frame.learner.x
    now, at_first = (lengths(weights - x[0]) for weights in (frame.state.weights, frame.trail[0]))
    far = now > np.maximum(FAR * lengths(np.ptp(x, axis=0)[None]), at_first)
    return 0 if frame.learner.rule.normalise else int(np.count_nonzero(far))


def _wider_reach(settings: SomSettings) -> Cure:
    """Return the change that lets the winner pull across half the map, unless it does already."""
    half = max(settings.rows, settings.columns) / 2
    if settings.neighbourhood != "listed":
        return {"radius": half} if settings.first_radius < half else {}
    reach = max((d for d, pull in enumerate(settings.pulls) if pull), default=0)
    further = [*settings.pulls[: reach + 1], settings.pulls[reach] / 2]
    return {"pulls": further} if reach < min(half, PULLS.most - 1) else {}


def _waking_cures(settings: SomSettings) -> list[Cure]:
    if settings.neighbourhood == "listed" and not settings.pulls[0]:
        return [{"pulls": [1, *settings.pulls[1:]]}]
    longer = "rows" if settings.rows > settings.columns else "columns"
    fewer: Cure = {longer: getattr(settings, longer) // 2}
    start = fewer if settings.initial_weights == "samples" else {"initial_weights": "samples"}
    return [start] if settings.is_k_means else [_wider_reach(settings), start]


def _narrowing_cures(settings: SomSettings) -> list[Cure]:
    """Return ways to end with a smaller radius, which is ½ where that can be worked out."""
    if settings.epochs == 1:  # There is no later epoch in which the radius could be smaller.
        return [{"radius": 0.5}]
    to_half = (0.5 / settings.first_radius) ** (1 / (settings.epochs - 1))
    faster = {"radius_decay": min(float(f"{to_half:.3g}"), tidy(settings.radius_decay * 0.999))}
    if settings.radius_decay == 1:
        return [faster]
    if settings.schedule == "inverse":
        return [{"half_life": settings.half_life / 10}]
    smaller = {"radius": settings.first_radius / 2}
    return [faster if settings.schedule == "geometric" else smaller, cures.more_epochs(settings)]


def _cause_of_tangle(frame: SomFrame) -> Diagnosis:
    learner, settings = frame.learner, frame.learner.settings
    if settings.favours_long_nodes:
        return Kind.DOT_FAVOURS_LONG({"match": "distance"})
    if settings.normalise and learner.x.shape[1] <= min(settings.rows, settings.columns, 2):
        return Kind.NO_ROOM_AT_LENGTH_ONE({"normalise": False})
    if wider := _wider_reach(settings):
        return Kind.SHORT_REACH(wider)
    if settings.first_radius > 2 * learner.rates_at(3 * learner.clock.per_epoch + 1)["radius"]:
        return Kind.RADIUS_SHRINKS_SOON(cures.slower_fall(settings, "radius_decay"))
    if settings.wrap:
        return Kind.EDGES_UNSUITED({"wrap": False})
    if learner.x.shape[1] == 1 and min(settings.rows, settings.columns) > 1:
        return Kind.ONE_FEATURE({"rows": 1})
    if settings.initial_weights != "pca":
        return Kind.TANGLED_START({"initial_weights": "pca"})
    return Kind.SHAPE_UNSUITED()


def idle_nodes(frame: SomFrame) -> int:
    """Count the nodes that win nothing and have not moved. Those between clusters are healthy."""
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
    batch = BatchRule(**vars(learner.rule))  # One step of it shows where the nodes would settle.
    settled = batch.step(frame.state.weights.T, learner.x, learner.y, 0, frame.rates["radius"])
    drift = lengths(settled.weights.T - frame.state.weights) @ metrics.hits / len(learner.x)
    return bool(
        drift > UNSETTLED * metrics.quantization_error + 1e-9 * np.abs(settled.weights).max()
    )


def tangle_of(learner: Som, state: State, metrics: Metrics) -> Kind | None:
    """Tell whether the map is twisted or folded. A very small one is not judged."""
    lattice, error = learner.lattice, metrics.topographic_error
    if len(lattice) <= 3 or len(learner.x) < min(FEWEST_SAMPLES, len(lattice)):
        return None
    weights = state.weights / (np.abs(state.weights).max() or 1)  # for any units
    features, chain = weights.shape[1], min(lattice.rows, lattice.columns) == 1
    sheet = not chain and not lattice.wrap
    if features == 2 and sheet and _turned_share(_areas(weights, lattice)) > TWISTED_AREA:
        return Kind.TWISTED
    if features == 2 and chain and _crosses_itself(weights, lattice):
        return Kind.TWISTED
    line = features == 1 and chain and not lattice.wrap
    if line and _turned_share(np.diff(weights[:, 0])) > TWISTED_AREA:
        return Kind.FOLDED
    most = FOLDED_ERROR if sheet and features != 2 else SCRAMBLED_ERROR
    return Kind.FOLDED if error > most else None


def _turned_share(signed: Floats) -> float:
    total = np.abs(signed).sum()
    return float((total - abs(signed.sum())) / (2 * total)) if total else 0.0


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _areas(weights: Floats, lattice: Lattice) -> Floats:
    """Return twice the signed area of each cell of the mesh, from its diagonals."""
    grid = weights.reshape(lattice.rows, lattice.columns, 2)
    return _cross(grid[1:, 1:] - grid[:-1, :-1], grid[1:, :-1] - grid[:-1, 1:])


def _crosses_itself(weights: Floats, lattice: Lattice) -> bool:
    """Tell whether a chain, followed through at most 200 of its nodes, has a loop of some size."""
    chain = weights[:: len(weights) // 200 + 1]
    chain = np.vstack([chain, chain[:1]]) if lattice.wrap else chain
    start, along = chain[:-1], np.diff(chain, axis=0)
    to_start = start[None] - start[:, None]
    parted = _cross(along[:, None], to_start) * _cross(along[:, None], to_start + along) < 0
    first, second = np.nonzero(parted & parted.T)
    apart = np.abs(first - second)
    apart = np.minimum(apart, len(start) - apart) if lattice.wrap else apart
    return bool((apart > max(len(start) // 10, 1)).any())

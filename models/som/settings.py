from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Self

import numpy as np

from ..data.dataset import Dataset
from ..errors import NODES, WEIGHTS, InputError, quoted
from ..language import N_, _
from ..numeric import Floats, Ints, tidy
from ..run import shared_settings as common
from ..run.declarations import (
    Choice,
    ClassNames,
    Nested,
    Number,
    Numbers,
    Switch,
    Weights,
    setting,
)
from ..run.schedule import Kind, Schedule
from ..run.settings import Clash, Settings, WeightGrid
from ..run.shared_settings import stops
from ..working.digits import symbol
from ..working.notation import Notation
from .batch_rule import BatchRule
from .lvq_rule import LvqRule
from .online_rule import OnlineRule
from .rule import Rule, Topology


def node_name(node: int) -> str:
    return _("node {number}").format(number=node + 1)


def _uses_lattice(settings: "SomSettings") -> bool:
    return settings.rule_class.uses_lattice


def _auto_radius(settings: "SomSettings") -> float:
    return max(settings.rows, settings.columns) / 2 if settings.nodes > 3 else 0.0


ROWS = Number(
    N_("Rows"),
    N_("Rows of nodes in the map. One row makes a line."),
    low=1,
    high=NODES.most,
    explored=(1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20),
    whole=True,
    basic=True,
)
COLUMNS = replace(ROWS, label=N_("Columns"), help=N_("Nodes in each row of the map."))
LEARNING_RATE = replace(
    common.LEARNING_RATE,
    help=N_("The share of the way that the winner moves towards the input."),
    high=1,
    share=True,
    slider=common.RATES,
    explored=(0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1),
    applies=lambda settings: settings.online,
)
RADIUS = Number(
    N_("Radius"),
    N_(
        "How far along the lattice the winner pulls its neighbours. At 0 only the winner moves. "
        "“auto” is half the longer side, and 0 for up to three nodes."
    ),
    low=0,
    auto=_auto_radius,
    symbol=lambda settings: "σ",
    applies=lambda settings: _uses_lattice(settings) and settings.neighbourhood != "listed",
    slider=(*stops(0, 1, 0.1), *stops(1.25, 3, 0.25), *stops(3.5, 6, 0.5), 7, 8, 9, 10, 15),
    explored=(0, 0.25, 0.5, 0.75, 1, 1.5, 2, 2.5, 3, 4, 5, 7, 10),
    basic=True,
)
RADIUS_DECAY = replace(
    common.DECAY,
    label=N_("Radius decay"),
    help=N_("The radius is multiplied by this, or follows the schedule. 1 keeps it constant."),
    basic=False,
    applies=lambda settings: settings.first_radius > 0,
)
NEIGHBOURHOOD = Choice(
    N_("Neighbours"),
    N_(
        "Gaussian pulls less with distance. Bubble pulls fully within the radius, and Square "
        "within that many rows and columns. Listed takes the pulls that you type."
    ),
    options={
        "gaussian": N_("Gaussian"),
        "bubble": N_("Bubble"),
        "square": N_("Square"),
        "listed": N_("Listed"),
    },
    applies=_uses_lattice,
)
PULLS = Numbers(
    N_("Pulls"),
    N_("The pull on the winner, on nodes up to 1 away, up to 2 away, and so on. Beyond, it is 0."),
    most=20,
    each=Number("", "", low=0, high=1),
    basic=True,
    symbol=lambda settings: "h",
    applies=lambda settings: _uses_lattice(settings) and settings.neighbourhood == "listed",
)
MATCH = Choice(
    N_("Winner by"),
    N_("The nearest node wins, or the one with the largest dot product."),
    options={"distance": N_("Distance"), "dot": N_("Dot product")},
)
ROOT = Switch(
    N_("√ in the distance"),
    N_("Shows each distance with its square root, as some books do. The same node wins."),
    applies=lambda settings: settings.match == "distance",
)
NORMALISE = Switch(
    N_("Nodes of length 1"),
    N_("Scales each node that has moved to length 1. The samples stay as they are."),
)
RULE = replace(common.RULE, basic=False, applies=lambda settings: not settings.lvq)
LVQ = Switch(
    N_("LVQ"),
    N_(
        "Learning vector quantization (LVQ1) learns from labels. Each node has a class. Only the "
        "winner moves: towards a sample of its class, and away from any other."
    ),
)
NODE_CLASSES = ClassNames(
    N_("Node classes"),
    N_("A class for each node, with commas between them. Left empty, the classes take turns."),
    applies=lambda settings: settings.rule_class.supervised,
)
DECAY = replace(
    common.DECAY, applies=lambda settings: settings.online and settings.schedule == "geometric"
)
LATTICE = Choice(
    N_("Lattice"),
    N_("A node has four adjacent nodes on a rectangular lattice, and six on a hexagonal one."),
    options={"rectangular": N_("Rectangular"), "hexagonal": N_("Hexagonal")},
    applies=_uses_lattice,
)
WRAP = Switch(
    N_("Join the edges"),
    N_("Makes a ring of a single row, and a torus of several."),
    applies=_uses_lattice,
)
CLUSTERS = Number(
    N_("Clusters"),
    N_("Groups similar nodes into this many clusters, by Ward's method. 0 is off."),
    changes_run=False,
    low=0,
    high=NODES.most,
    whole=True,
    in_view_with=lambda data: data.is_real,
)
INITIAL_WEIGHTS = Weights(
    N_("Initial weights"),
    N_(
        "Where the nodes start: at random within the data's range, on random samples, "
        "spread over the two principal components, or at numbers that you type."
    ),
    options={"random": N_("Random"), "samples": N_("Samples"), "pca": N_("PCA")},
    depths=(2,),
)


@dataclass(frozen=True)
class SomSettings(Settings):
    own_symbols = Notation(rate="α")
    needs_labels = False

    notation: str | Notation = setting("lesson", common.NOTATION)
    rows: int = setting(10, ROWS)
    columns: int = setting(10, COLUMNS)
    learning_rate: float = setting(0.5, LEARNING_RATE)
    decay: float = setting(0.96, DECAY)
    half_life: float = setting(1.0, common.HALF_LIFE)
    radius: float | str = setting("auto", RADIUS)
    pulls: tuple[float, ...] = setting((1.0, 0.5), PULLS)
    epochs: int = setting(50, common.EPOCHS)
    initial_weights: str | Nested = setting("random", INITIAL_WEIGHTS)
    rule: str = setting("online", RULE)
    lvq: bool = setting(False, LVQ)
    node_classes: tuple[str, ...] | None = setting(None, NODE_CLASSES)
    match: str = setting("distance", MATCH)
    root: bool = setting(False, ROOT)
    normalise: bool = setting(False, NORMALISE)
    radius_decay: float = setting(0.955, RADIUS_DECAY)
    neighbourhood: str = setting("gaussian", NEIGHBOURHOOD)
    lattice: str = setting("rectangular", LATTICE)
    wrap: bool = setting(False, WRAP)
    schedule: Kind = setting("geometric", common.SCHEDULE)
    decay_each: str = setting("epoch", common.DECAY_EACH)
    order: str = setting("shuffled", common.ORDER)
    seed: int = setting(0, common.SEED)
    scaling: str = setting("none", common.SCALING)
    hold_out: float = setting(0.0, common.HOLD_OUT)
    clusters: int = setting(0, CLUSTERS)

    @property
    def rule_class(self) -> type[Rule]:
        return LvqRule if self.lvq else {"online": OnlineRule, "batch": BatchRule}[self.rule]

    @property
    def online(self) -> bool:
        return self.rule_class.online

    @property
    def takes_root(self) -> bool:
        return self.root and ROOT.applies(self)

    @property
    def favours_long_nodes(self) -> bool:
        return self.match == "dot" and not self.normalise

    @property
    def topology(self) -> Topology:
        if not _uses_lattice(self):
            return Topology(self.rows, self.columns)
        return Topology(self.rows, self.columns, self.lattice == "hexagonal", self.wrap)

    @property
    def nodes(self) -> int:
        return self.rows * self.columns

    @property
    def first_radius(self) -> float:
        """Return the radius at the start, or 0 where no radius is used."""
        if not RADIUS.applies(self):
            return 0.0
        return _auto_radius(self) if isinstance(self.radius, str) else self.radius

    @property
    def has_neighbours(self) -> bool:
        return any(self.pulls[1:]) if PULLS.applies(self) else self.first_radius > 0

    @property
    def is_k_means(self) -> bool:
        moves = self.neighbourhood != "listed" or self.pulls[0] > 0
        plain = self.match == "distance" and not self.normalise
        return not self.online and not self.has_neighbours and plain and moves

    def classes_of_nodes(self, data: Dataset) -> tuple[int, ...]:
        """Return each node's place in `data.classes`, or nothing if the nodes have no classes."""
        if not self.rule_class.supervised:
            return ()
        places = {name: place for place, name in enumerate(data.classes)}
        names = self.node_classes or data.counts() or data.classes
        return tuple(places[name] for name in islice(cycle(names), self.nodes))

    def node_titles(self, data: Dataset) -> list[str]:
        """Return each node's name, with its class if it has one."""
        classes = [f" ({data.class_title(data.classes[i])})" for i in self.classes_of_nodes(data)]
        return [node_name(j) + (classes[j] if classes else "") for j in range(self.nodes)]

    def textbook(self, name: str) -> dict[str, object]:
        """Fausett moves all nodes within the radius alike. Typed pulls stay."""
        flat = "bubble" if self.lattice == "hexagonal" else "square"
        own = {"lesson": "gaussian", "haykin": "gaussian", "fausett": flat}.get(name)
        chosen = {"neighbourhood": own} if own and self.neighbourhood != "listed" else {}
        return super().textbook(name) | chosen

    def phases(self) -> dict[str, str]:
        third = (
            {"neighbours": _("Neighbours")} if _uses_lattice(self) else {"classes": _("Classes")}
        )
        return {
            "scores": _("Distances") if self.match == "distance" else _("Dot products"),
            "winner": _("Winner") if self.online else _("Winners"),
            **third,
            "update": _("Update"),
        }

    def schedules(self, data: Dataset) -> dict[str, Schedule]:
        radius = self._schedule(self.first_radius, self.radius_decay, data)
        if self.radius_decay == 1:
            radius = replace(radius, kind="geometric", constant=1)
        return super().schedules(data) | {"radius": radius}

    def resumed(self, step: int, data: Dataset) -> Self:
        resumed, radius = super().resumed(step, data), self.schedules(data)["radius"].at(step)
        return resumed.changed({"radius": tidy(radius)}) if RADIUS.applies(self) else resumed

    def weight_count(self, data: Dataset) -> int:
        return self.nodes * len(data.features)

    def weight_grid(self, data: Dataset) -> WeightGrid:
        features = [symbol(self.symbols.input, i + 1) for i in range(len(data.features))]
        cells = np.arange(self.nodes * len(features)).reshape(self.nodes, -1).T
        return WeightGrid(features, self.node_titles(data), cells, np.ones(cells.shape))

    def kept_weights(
        self, fresh: Floats, data: Dataset, old: Self, old_data: Dataset, features: Ints
    ) -> Floats:
        """A node keeps its place on the lattice, or else, where their count stays, its number."""
        typed, (new, was) = np.array(old.initial_weights), features.T
        if self.nodes == old.nodes:
            fresh[:, new] = typed[:, was]
            return fresh
        both = slice(min(self.rows, old.rows)), slice(min(self.columns, old.columns))
        nodes = np.arange(self.nodes).reshape(self.rows, -1)[both].ravel()
        old_nodes = np.arange(old.nodes).reshape(old.rows, -1)[both].ravel()
        fresh[np.ix_(nodes, new)] = typed[np.ix_(old_nodes, was)]
        return fresh

    def small(self) -> dict[str, object]:
        if self.nodes <= 4:
            return {"radius": self.first_radius}
        return {"rows": 1, "columns": 3, "radius": min(self.first_radius, 1), "node_classes": None}

    def easy(self) -> dict[str, object]:
        return {
            "neighbourhood": "bubble" if self.neighbourhood == "gaussian" else self.neighbourhood,
            "radius": min(round(self.first_radius), 1),
            "radius_decay": 1,
        }

    def changed(self, values: Mapping[str, object]) -> Self:
        """Where the number of nodes changes, the classes that were typed are cut or repeated."""
        new = super().changed(values)
        if new.node_classes and new.nodes != self.nodes and "node_classes" not in values:
            NODES.check(new.nodes)
            return replace(new, node_classes=tuple(islice(cycle(new.node_classes), new.nodes)))
        return new

    def freed(self, data: Dataset | None) -> Self:
        """Drop the classes that the data lack, and LVQ if they have no labels."""
        known = data is not None and set(self.node_classes or ()) <= set(data.classes)
        lvq = self.lvq and (data is None or bool(data.classes))
        return replace(self, lvq=lvq, node_classes=self.node_classes if known else None)

    def fitted(self, data: Dataset) -> Self:
        NODES.check(self.nodes)
        WEIGHTS.check(self.weight_count(data))
        if self.rule_class.supervised:
            self._check_classes(data)
        lattice = self.topology
        if lattice.wrap and lattice.hexagonal and self.rows > 1 and self.rows % 2:
            raise InputError(_("A hexagonal map with joined edges needs an even number of rows."))
        if self.neighbourhood == "square" and lattice.hexagonal:
            raise Clash(_("The neighbourhood “square” cannot go with the lattice “hexagonal”."))
        return self

    def _check_classes(self, data: Dataset) -> None:
        if not data.classes:
            raise InputError(_("LVQ learns from labels, and these data have none."))
        if self.node_classes and len(self.node_classes) != self.nodes:
            message = _("node_classes needs {nodes} classes, one for each node, not {count}.")
            raise InputError(message.format(nodes=self.nodes, count=len(self.node_classes)))
        if unknown := set(self.node_classes or ()) - set(data.classes):
            message = _("The node class {name} is not among the labels: {classes}.")
            classes = ", ".join(data.listed_classes()[:12])
            raise InputError(message.format(name=quoted(min(unknown)), classes=classes))

    def weights_fault(self, data: Dataset) -> str | None:
        typed, features = self.initial_weights, len(data.features)
        if isinstance(typed, str) or [len(row) for row in typed] == [features] * self.nodes:
            return None
        return _(
            "initial_weights needs {nodes} rows, one for each node, of {features} numbers each."
        ).format(nodes=self.nodes, features=features)

from dataclasses import dataclass, replace
from typing import Self

from models.data.dataset import Dataset
from models.errors import NODES, WEIGHTS, InputError
from models.language import N_, _
from models.numeric import tidy
from models.run import settings as common
from models.run.settings import Choice, Nested, Number, Settings, Switch, Weights, setting, stops


def _is_online(settings: Settings) -> bool:
    return settings.rule == "online"


def _has_neighbours(settings: "SomSettings") -> bool:
    return settings.sigma(1) > 0


def _auto_radius(settings: "SomSettings") -> float:
    return max(settings.rows, settings.columns) / 2 if settings.nodes > 3 else 0.0


ROWS = Number(
    N_("Rows"),
    N_("Rows of nodes in the map. One row makes a line."),
    low=1,
    high=NODES.most,
    whole=True,
    basic=True,
)
COLUMNS = replace(ROWS, label=N_("Columns"), help=N_("Nodes in each row of the map."))
LEARNING_RATE = replace(
    common.LEARNING_RATE,
    label=N_("Learning rate α"),
    help=N_("The share of the way that the winner moves towards the input."),
    high=1,
    slider=common.RATES,
    applies=_is_online,
)
RADIUS = Number(
    N_("Radius σ"),
    N_(
        "How far along the lattice the winner pulls its neighbours. At 0 only the winner moves. "
        "“auto” is half the longer side, and 0 for up to three nodes."
    ),
    low=0,
    auto=_auto_radius,
    slider=(*stops(0, 1, 0.1), *stops(1.25, 3, 0.25), *stops(3.5, 6, 0.5), 7, 8, 9, 10, 15),
    basic=True,
)
RADIUS_DECAY = replace(
    common.DECAY,
    label=N_("Radius decay"),
    help=N_("The radius is multiplied by this after each epoch. 1 keeps it constant."),
    basic=False,
    applies=_has_neighbours,
)
NEIGHBOURHOOD = Choice(
    N_("Neighbours"),
    N_("Gaussian pulls less with distance. Bubble pulls fully within the radius, and not beyond."),
    options={"gaussian": N_("Gaussian"), "bubble": N_("Bubble")},
    applies=_has_neighbours,
)
LATTICE = Choice(
    N_("Lattice"),
    N_("A node has four adjacent nodes on a rectangular lattice, and six on a hexagonal one."),
    options={"rectangular": N_("Rectangular"), "hexagonal": N_("Hexagonal")},
)
WRAP = Switch(N_("Join the edges"), N_("Makes a ring of a single row, and a torus of several."))
INITIAL_WEIGHTS = Weights(
    N_("Initial weights"),
    N_(
        "Where the nodes start: at random within the data's range, on random samples, "
        "spread over the two principal components, or at numbers that you type."
    ),
    options={"random": N_("Random"), "samples": N_("Samples"), "pca": N_("PCA")},
    depth=2,
)


@dataclass(frozen=True)
class SomSettings(Settings):
    rows: int = setting(10, ROWS)
    columns: int = setting(10, COLUMNS)
    learning_rate: float = setting(0.5, LEARNING_RATE)
    decay: float = setting(0.96, replace(common.DECAY, applies=_is_online))
    radius: float | str = setting("auto", RADIUS)
    epochs: int = setting(50, common.EPOCHS)
    initial_weights: str | Nested = setting("random", INITIAL_WEIGHTS)
    rule: str = setting("online", replace(common.RULE, basic=False))
    radius_decay: float = setting(0.955, RADIUS_DECAY)
    neighbourhood: str = setting("gaussian", NEIGHBOURHOOD)
    lattice: str = setting("rectangular", LATTICE)
    wrap: bool = setting(False, WRAP)
    order: str = setting("shuffled", common.ORDER)
    seed: int = setting(0, common.SEED)
    scaling: str = setting("none", common.SCALING)

    @property
    def nodes(self) -> int:
        return self.rows * self.columns

    def sigma(self, epoch: int) -> float:
        first = _auto_radius(self) if isinstance(self.radius, str) else self.radius
        return first * self.radius_decay ** (epoch - 1)

    def decayed(self, epoch: int) -> Self:
        return super().decayed(epoch).changed({"radius": tidy(self.sigma(epoch))})

    def small(self) -> dict[str, object]:
        if self.nodes <= 4:
            return {"radius": self.sigma(1)}
        return {"rows": 1, "columns": 3, "radius": min(self.sigma(1), 1)}

    def easy(self) -> dict[str, object]:
        return {
            "neighbourhood": "bubble",
            "radius": min(round(self.sigma(1)), 1),
            "radius_decay": 1,
        }

    def fitted(self, data: Dataset) -> Self:
        NODES.check(self.nodes)
        WEIGHTS.check(self.nodes * len(data.features))
        if self.wrap and self.lattice == "hexagonal" and self.rows > 1 and self.rows % 2:
            raise InputError(_("A hexagonal map with joined edges needs an even number of rows."))
        return self

    def weights_fault(self, data: Dataset) -> str | None:
        typed, features = self.initial_weights, len(data.features)
        if isinstance(typed, str) or [len(row) for row in typed] == [features] * self.nodes:
            return None
        return _(
            "initial_weights needs {nodes} rows, one for each node, of {features} numbers each."
        ).format(nodes=self.nodes, features=features)

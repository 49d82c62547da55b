"""Declare the settings that more than one model has, with their labels and ranges."""

from ..data.derived import DERIVED, derivable
from ..language import N_
from ..numeric import tidy
from .declarations import (
    Choice,
    ClassName,
    Number,
    Switch,
    Symbols,
    Ticks,
)


def stops(first: float, last: float, step: float) -> tuple[float, ...]:
    return tuple(tidy(first + i * step) for i in range(round((last - first) / step) + 1))


RATES = (0.001, 0.002, 0.005, *stops(0.01, 0.09, 0.01), *stops(0.1, 1, 0.05))
DECAYS = (*stops(0.1, 0.75, 0.05), *stops(0.8, 0.94, 0.02), *stops(0.95, 1, 0.005))

RULE = Choice(
    N_("Rule"),
    N_("Batch updates once per epoch, from all samples together. Online updates after each one."),
    options={"batch": N_("Batch"), "online": N_("Online")},
    basic=True,
)
LEARNING_RATE = Number(
    N_("Learning rate"),
    N_("How far each update moves the weights."),
    symbol=lambda settings: settings.symbols.rate,
    low=0,
    above_low=True,
    slider=(*RATES, 1.5, 2),
    explored=(*(tidy(n / 10**places) for places in (3, 2, 1, 0) for n in (1, 2, 3, 5)), 10),
    basic=True,
)
DECAY = Number(
    N_("Decay"),
    N_("The learning rate is multiplied by this after each epoch, or sample. 1 keeps it constant."),
    low=0,
    above_low=True,
    high=1,
    slider=DECAYS,
    explored=(0.3, 0.5, 0.7, 0.8, 0.85, 0.9, 0.93, 0.96, 0.98, 0.99, 1),
    basic=True,
    applies=lambda settings: settings.schedule == "geometric",
)
SCHEDULE = Choice(
    N_("Schedule"),
    N_(
        "How the rate falls with the time t: it is multiplied by Decay, it goes in a straight line "
        "to 0 at the end of the run, or it is divided by 1 + t / Half-life."
    ),
    options={"geometric": N_("× Decay"), "linear": N_("Linear"), "inverse": N_("As 1/t")},
)
HALF_LIFE = Number(
    N_("Half-life"),
    N_("The time after which the rate has halved. With 1 it is divided by 1, 2, 3, …"),
    low=0,
    above_low=True,
    explored=(0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 1000),
    basic=True,
    applies=lambda settings: settings.schedule == "inverse",
)
DECAY_EACH = Choice(
    N_("Decay after"),
    N_("Whether the rate falls after each epoch, or after each sample."),
    options={"epoch": N_("Each epoch"), "step": N_("Each sample")},
    applies=lambda settings: settings.online,
)
HALVED = Switch(
    N_("½ in the error"),
    N_("Some books leave the ½ out of the squared error. The updates are then twice as large."),
)
ABSORB_TWO = Switch(
    N_("2 in the rate"),
    N_("Some notes fold the 2 of the squared error's slope into the rate. No update is doubled."),
    applies=lambda settings: not settings.halved,
)
NOTATION = Symbols(
    N_("Textbook"),
    N_("Writes everything in a book's symbols, and follows its conventions."),
    options={
        "lesson": N_("Our lessons"),
        "fausett": N_("Fausett"),
        "haykin": N_("Haykin"),
        "hagan": N_("Hagan"),
        "zurada": N_("Zurada"),
        "negnevitsky": N_("Negnevitsky"),
    },
    basic=True,
    in_view_with=lambda data: False,
)
EPOCHS = Number(
    N_("Epochs"),
    N_("The most passes through the data. Raising it extends the run."),
    low=1,
    high=1_000_000,
    explored=(1, 2, 3, 5, 10, 20, 30, 50, 100, 200, 300, 500, 1000),
    whole=True,
    basic=True,
)
_POSITIVE_OF_BINARY = N_("Class 1"), N_("The class that counts as 1. All others count as 0.")
POSITIVE = ClassName(
    N_("Class +1"),
    N_("The class that counts as +1. All others count as −1."),
    applies=lambda settings: settings.positive is not None,
    reworded=lambda settings: None if settings.is_bipolar else _POSITIVE_OF_BINARY,
)
DERIVED_INPUTS = Ticks(
    N_("Derived inputs"),
    N_(
        "More inputs, worked out from the scaled features. Each has a weight of its own, and lets "
        "the boundary curve. The Lift view shows how."
    ),
    names=tuple(DERIVED),
    offered=lambda settings: {
        name: settings.derived_title(name) for name in derivable(settings.feature_count)
    },
    applies=lambda settings: settings.feature_count <= 2,
    in_view_with=lambda data: False,
)
ORDER = Choice(
    N_("Order"),
    N_("Present the samples as they are listed, or shuffle them anew in each epoch."),
    options={"fixed": N_("Fixed"), "shuffled": N_("Shuffled")},
    applies=lambda settings: settings.online,
)
SEED = Number(
    N_("Seed"),
    N_("Decides the random initial weights and the shuffling. The same seed gives the same run."),
    low=0,
    high=2**32 - 1,
    whole=True,
)
SCALING = Choice(
    N_("Scaling"),
    N_(
        "Min–max brings each feature to 0…1, and standard to mean 0 and deviation 1. "
        "Weights and measures are then in scaled units."
    ),
    options={"none": N_("None"), "minmax": N_("Min–max"), "standard": N_("Standard")},
)
HOLD_OUT = Number(
    N_("Hold out"),
    N_("The share of each class that is kept from training, to test the model on. 0 keeps none."),
    low=0,
    high=0.9,
    share=True,
    slider=stops(0, 0.9, 0.05),
    explored=stops(0, 0.9, 0.1),
    in_view_with=lambda data: data.is_real,
)

"""Animals and their traits: 1 for yes and 0 for no, and size from 0 to 1."""

from dataclasses import replace

from ..language import N_
from .dataset import Dataset

TRAITS = (
    N_("size"), N_("hair"), N_("feathers"), N_("scales"), N_("lays eggs"), N_("four legs"),
    N_("hooves"), N_("flies"), N_("lives in water"), N_("hunts"), N_("lives with people"),
)  # fmt: skip
MAMMAL, BIRD, FISH, REPTILE = N_("mammal"), N_("bird"), N_("fish"), N_("reptile")
ANIMALS = {
    N_("dog"): (MAMMAL, 0.5, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1),
    N_("cat"): (MAMMAL, 0.25, 1, 0, 0, 0, 1, 0, 0, 0, 1, 1),
    N_("wolf"): (MAMMAL, 0.5, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0),
    N_("tiger"): (MAMMAL, 1, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0),
    N_("rabbit"): (MAMMAL, 0.25, 1, 0, 0, 0, 1, 0, 0, 0, 0, 0),
    N_("horse"): (MAMMAL, 1, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1),
    N_("goat"): (MAMMAL, 0.5, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1),
    N_("deer"): (MAMMAL, 0.75, 1, 0, 0, 0, 1, 1, 0, 0, 0, 0),
    N_("bat"): (MAMMAL, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0),
    N_("otter"): (MAMMAL, 0.25, 1, 0, 0, 0, 1, 0, 0, 1, 1, 0),
    N_("whale"): (MAMMAL, 1, 0, 0, 0, 0, 0, 0, 0, 1, 1, 0),
    N_("eagle"): (BIRD, 0.5, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0),
    N_("owl"): (BIRD, 0.25, 0, 1, 0, 1, 0, 0, 1, 0, 1, 0),
    N_("sparrow"): (BIRD, 0, 0, 1, 0, 1, 0, 0, 1, 0, 0, 0),
    N_("hen"): (BIRD, 0.25, 0, 1, 0, 1, 0, 0, 0, 0, 0, 1),
    N_("duck"): (BIRD, 0.25, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1),
    N_("penguin"): (BIRD, 0.5, 0, 1, 0, 1, 0, 0, 0, 1, 1, 0),
    N_("ostrich"): (BIRD, 1, 0, 1, 0, 1, 0, 0, 0, 0, 0, 0),
    N_("salmon"): (FISH, 0.25, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0),
    N_("tuna"): (FISH, 0.75, 0, 0, 1, 1, 0, 0, 0, 1, 1, 0),
    N_("goldfish"): (FISH, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 1),
    N_("crocodile"): (REPTILE, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, 0),
    N_("lizard"): (REPTILE, 0, 0, 0, 1, 1, 1, 0, 0, 0, 1, 0),
    N_("snake"): (REPTILE, 0.25, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0),
}


def animals() -> Dataset:
    data = Dataset.of([row[1:] for row in ANIMALS.values()], [row[0] for row in ANIMALS.values()])
    return replace(data, features=TRAITS, label=N_("kind"), names=tuple(ANIMALS))

"""How the derived inputs are written, and worked out."""

import re
from collections.abc import Callable

from .markup import indexed
from .terms import CUBED, DOT, SIN, SQUARED, Term

TERMS: dict[str, Callable[[Term, Term], Term]] = {
    "x1^2": lambda x1, x2: SQUARED(x1),
    "x2^2": lambda x1, x2: SQUARED(x2),
    "x1^3": lambda x1, x2: CUBED(x1),
    "x1*x2": lambda x1, x2: DOT(x1, x2),
    "x1^2+x2^2": lambda x1, x2: SQUARED(x1) + SQUARED(x2),
    "sin(x1)": lambda x1, x2: SIN(x1),
    "sin(x2)": lambda x1, x2: SIN(x2),
}


def derived_symbol(name: str, letter: str) -> str:
    """Write a derived input's name as markup, with a notation's letter for the inputs."""
    for typed, written in {"^2": "²", "^3": "³", "*": "", "+": " + "}.items():
        name = name.replace(typed, written)
    return re.sub(r"x(\d)", lambda found: indexed(letter, found[1]), name)

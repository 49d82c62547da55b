"""A student's calculator, which knows only what is printed."""

import math
import re
from fractions import Fraction

LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
FUNCTIONS = {
    "F": Fraction,
    "exp": lambda a: math.exp(a) if a > -1000 else 0,
    "sqrt": math.sqrt,
    "tanh": math.tanh,
    "sigmoid": lambda a: (1 + math.tanh(a / 2)) / 2 if a > -5 else math.exp(a) / (1 + math.exp(a)),
    "relu": lambda a: max(a, 0),
    "tau": lambda a: 1 if a >= 0 else -1,
}
ARITHMETIC = re.compile(r"(exp|tanh|sigmoid|relu|[\d\s.+−×·/()\[\]√τ⁻⁰¹²³⁴⁵⁶⁷⁸⁹])+")


def plain(text):
    text = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda m: "e" + m[1].translate(LOWERED), text)
    return text.replace("−", "-").strip()


def evaluate(text):
    code = re.sub(r"\d[\d.]*(e-?\d+)?", lambda m: f"F('{m[0]}')", plain(text))
    for old, new in zip("×·²[]√τ", ["*", "*", "**2", "(", ")", "sqrt", "tau"], strict=True):
        code = code.replace(old, new)
    return eval(code, FUNCTIONS)


def check_line(line):
    """Asserts that a line's arithmetic is right. Returns whether it holds any."""
    parts = re.split("([=≈])", " ".join(line.split()))
    if len(parts) < 5 or not all(ARITHMETIC.fullmatch(part) for part in (parts[-3], parts[-1])):
        return False
    value, printed = evaluate(parts[-3]), Fraction(plain(parts[-1]))
    if parts[-2] == "=":
        assert value == printed, line
    else:
        mantissa, _e, power = plain(parts[-1]).partition("e")
        last_place = Fraction(10) ** (int(power or 0) - len(mantissa.partition(".")[2]))
        assert abs(value - printed) <= last_place / 2 * (1 + 1e-9), line
    return True

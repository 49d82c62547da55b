"""A student's calculator, which knows only what is printed."""

import math
import re
from decimal import Decimal
from fractions import Fraction

LOWERED = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
FUNCTIONS = {
    "F": Fraction,
    "exp": lambda a: Fraction((Decimal(a.numerator) / a.denominator).exp()) if a > -1000 else 0,
    "sqrt": lambda a: Fraction((Decimal(a.numerator) / a.denominator).sqrt()),
    "tanh": math.tanh,
    "sin": math.sin,
    "ln": lambda a: math.log1p(a - 1) if abs(a - 1) < 0.5 else math.log(a),
}
ARITHMETIC = re.compile(r"(exp|tanh|sin|ln|max\(0,|[\d\s.+√−×·/()\[\]⁻⁰¹²³⁴⁵⁶⁷⁸⁹])+")


def plain(text):
    text = re.sub("×10([⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)", lambda m: "e" + m[1].translate(LOWERED), text)
    return text.replace("−", "-").strip()


def evaluate(text):
    code = re.sub(r"\d[\d.]*(e-?\d+)?", lambda m: f"F('{m[0]}')", plain(text))
    for old, new in zip("×·²³[]√", ["*", "*", "**2", "**3", "(", ")", "sqrt"], strict=True):
        code = code.replace(old, new)
    return eval(code, FUNCTIONS)


def check_line(line):
    """Asserts that a line's arithmetic is right. Returns how many equations it holds."""
    return sum(map(_check_equation, re.split(r"(?<!max\(0), ", " ".join(line.split()))))


def _check_equation(line):
    if reason := re.search(r" \(([^()]*) ([<>≤≥=≠]) ([^()]*)\)$", line):
        line = line[: reason.start()]
        if not re.search("[=≠a-z]", reason[1] + reason[3]):
            left, right = (evaluate(re.sub(r"\|(.*)\|", r"abs(\1)", s)) for s in reason.group(1, 3))
            holds = {"<": left < right, ">": left > right, "=": left == right}
            holds |= {"≥": left >= right, "≤": left <= right, "≠": left != right}
            assert holds[reason[2]], reason[0]
    parts = re.split("([=≈])", " ".join(line.split()))
    if len(parts) < 5 or not all(ARITHMETIC.fullmatch(part) for part in (parts[-3], parts[-1])):
        return False
    value, printed = evaluate(parts[-3]), evaluate(parts[-1])
    last = re.split(" [+−] ", parts[-1].strip())[-1]  # A tiny change must be right in its digits.
    if parts[-2] == "=":
        assert value == printed, line
    else:
        mantissa, _e, power = plain(last).partition("e")
        last_place = Fraction(10) ** (int(power or 0) - len(mantissa.partition(".")[2]))
        assert abs(value - printed) <= last_place / 2 * (1 + 1e-9), line
    return True

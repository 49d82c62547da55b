"""The perceptron's part of an exported script."""

from models.language import _
from models.numeric import Floats
from models.perceptron.settings import PerceptronSettings
from models.run.learner import Script, literal


def script(settings: PerceptronSettings, y: Floats, weights: Floats) -> Script:
    setup = ["X = np.column_stack([np.ones(len(X)), X])  # x0 = 1"] * settings.bias
    setup += [f"y = {literal(y)}", f"w = {literal(weights)}", "largest = abs(w)"]
    wrong = "y[k] * a <= 0" if settings.at_zero == "wrong" else "np.where(a >= 0, 1, -1) != y[k]"
    step = [
        "a = X[k] @ w",
        "a = a * (abs(a) > 1e-13 * (abs(X[k]) @ largest))  # " + _("a tie by hand is a tie here"),
        f"wrong = {wrong}",
        "w = w + rate * np.dot(wrong * y[k], X[k])",
        "largest = np.maximum(largest, abs(w))",
    ]
    return Script("\n".join(setup), "\n".join(step), "w.tolist()")

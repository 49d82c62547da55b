"""The network's part of an exported script."""

from models.language import _
from models.mlp.settings import MlpSettings
from models.numeric import Floats
from models.run.learner import Script, literal

FUNCTIONS = {
    "tanh": ("np.tanh(a)", "1 - h * h"),
    "sigmoid": ("sigmoid(a)", "h * (1 - h)"),
    "relu": ("np.maximum(a, 0)", "h > 0"),
}


def script(settings: MlpSettings, targets: Floats, layers: list[Floats]) -> Script:
    setup = [f"T = {literal(targets)}", "layers = [  # " + _("a row for each unit, bias first")]
    setup += [f"    {literal(layer)},".replace("\n", "\n    ") for layer in layers] + ["]"]
    step = [
        "outputs = [np.atleast_2d(X[k])]",
        "for W in layers:",
        "    a = outputs[-1] @ W[:, 1:].T + W[:, 0]",
    ]
    result = "[W.tolist() for W in layers]"
    if settings.activation == "step":
        step.append("    outputs.append(np.where(a.round(12) >= 0, 1, -1))")
        return Script("\n".join(setup), "\n".join(step), result)
    function, slope = FUNCTIONS[settings.activation]
    setup += ["", "", "def sigmoid(a):", "    return np.exp(-np.logaddexp(0, -a))", ""]
    step += [
        f"    outputs.append(sigmoid(a) if W is layers[-1] else {function})",
        "o = outputs.pop()",
        "delta = (o - T[k]) * (o * (1 - o))",
        "for W, h in zip(layers[::-1], outputs[::-1]):",
        f"    earlier = delta @ W[:, 1:] * ({slope})",
        "    W[:, 1:] -= rate * (delta.T @ h)",
        *["    W[:, 0] -= rate * delta.sum(axis=0)"] * settings.train_bias,
        "    delta = earlier",
    ]
    return Script("\n".join(setup), "\n".join(step), result)

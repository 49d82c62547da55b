"""The map's part of an exported script."""

from models.language import _
from models.numeric import Floats
from models.run.learner import Script, literal
from models.som.settings import SomSettings


def script(settings: SomSettings, weights: Floats) -> Script:
    hexagonal, rows, columns = settings.lattice == "hexagonal", settings.rows, settings.columns
    height = " * np.sqrt(3) / 2" * hexagonal
    setup = [
        f"W = {literal(weights)}  # " + _("a row for each node"),
        f"row, column = np.divmod(np.arange(len(W)), {columns})",
        f"places = np.column_stack([column{' + row % 2 / 2' * hexagonal}, row{height}])",
        "",
        "",
        "def winner(x):  # " + _("of nodes that tie, the first"),
        "    d = np.linalg.norm(W - x, axis=1)",
        "    return np.argmax(d <= d.min() + 1e-13 * (np.linalg.norm(x) + d.min()))",
        "",
        "",
        "def h(c, sigma):",
        "    gap = abs(places - places[c])",
        *[f"    gap = np.minimum(gap, [{columns}, {rows}{height}] - gap)"] * settings.wrap,
        "    d = np.linalg.norm(gap, axis=1)",
        "    return np.exp(-(d**2) / (2 * sigma**2)) if sigma > 0.01 else 1.0 * (d == 0)"
        if settings.neighbourhood == "gaussian"
        else "    return 1.0 * (d <= sigma * (1 + 1e-13))",
        "",
    ]
    step = [f"sigma = {settings.sigma(1)!r} * {settings.radius_decay!r} ** epoch"]
    if settings.rule == "online":
        step.append("W += rate * h(winner(X[k]), sigma)[:, None] * (X[k] - W)")
    else:
        step += [
            "H = np.array([h(winner(x), sigma) for x in X[k]]).T",
            "pulled = H.any(axis=1)",
            "H = H[pulled] / H[pulled].max(axis=1, keepdims=True)",
            "W[pulled] = H @ X / H.sum(axis=1, keepdims=True)",
        ]
    return Script("\n".join(setup), "\n".join(step), "W.tolist()")

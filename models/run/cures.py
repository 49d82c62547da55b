"""A cure is a change of settings. These are the usual ones, and the advice that they give."""

from collections.abc import Mapping, Sequence
from functools import reduce

from ..language import N_, _
from ..numeric import tidy
from ..working.digits import number
from .declarations import Choice, Number, Switch, Ticks
from .settings import Settings
from .shared_settings import EPOCHS

Cure = Mapping[str, object]  # An empty one stands for a cure that does not apply.

# Advice that reads better than "raise" or "lower" with the setting's label
PHRASES = {
    ("learning_rate", "raise"): N_("raise the rate"),
    ("learning_rate", "lower"): N_("lower the rate"),
    ("decay", "raise"): N_("bring Decay closer to 1"),
    ("radius_decay", "raise"): N_("bring Radius decay closer to 1"),
    ("epochs", "lower"): N_("stop earlier, or use a smaller model or more data"),
    ("seed", "raise"): N_("try another seed"),
    ("hidden", "set"): N_("add hidden units"),
    ("node_classes", "set"): N_("clear Node classes"),
    ("scaling", "set"): N_("scale the data"),
    ("derived", "set"): N_("add the derived input {value}"),
    ("train_bias", "tick"): N_("train the bias"),
}
VERBS = {
    "raise": N_("raise {setting}"),
    "lower": N_("lower {setting}"),
    "tick": N_("tick {setting}"),
    "untick": N_("untick {setting}"),
    "set": N_("set {setting} to {value}"),
}


def lower_rate(settings: Settings) -> Cure:
    return {"learning_rate": tidy(settings.learning_rate / 10)}


def higher_rate(settings: Settings) -> Cure:
    return {"learning_rate": tidy(settings.learning_rate * 10)}


def more_epochs(settings: Settings) -> Cure:
    return {"epochs": min(10 * settings.epochs, int(EPOCHS.high))}


def scaled_data(settings: Settings) -> Cure:
    return {"scaling": "standard"} if settings.scaling == "none" else {}


def slower_fall(settings: Settings, key: str = "decay") -> Cure:
    """Return the change that makes the rate, or the radius, last ten times as long."""
    if settings.schedule == "linear":
        return more_epochs(settings)
    if settings.schedule == "inverse":
        return {"half_life": 10 * settings.half_life}
    return {key: tidy(1 - float(f"{1 - getattr(settings, key) ** 0.1:.2g}"))}


def advice(cures: Sequence[Cure], settings: Settings) -> str:
    """Return one sentence that offers the cures as alternatives, or nothing if there are none."""

    def joined(form: str, parts: list[str]) -> str:
        return reduce(lambda first, second: form.format(first=first, second=second), parts)

    if not cures:
        return ""
    phrases = [[_phrase(*change, settings) for change in cure.items()] for cure in cures]
    alternatives = [joined(_("{first} and {second}"), parts) for parts in phrases]
    text = joined(_("{first}, or {second}"), alternatives)
    return f"{text[0].upper()}{text[1:]}."


def _phrase(key: str, value: object, settings: Settings) -> str:
    setting, verb, shown = settings.declared()[key], "set", ""
    if isinstance(setting, Number) and isinstance(value, int | float):
        now = getattr(settings, key)
        now = setting.auto(settings) if setting.auto and now == "auto" else now
        verb = "raise" if value > now else "lower"
    elif isinstance(setting, Switch):
        verb = "tick" if value else "untick"
    elif isinstance(setting, Choice):
        shown = _(setting.options[str(value)])
    elif isinstance(setting, Ticks) and isinstance(value, list):
        shown = setting.offered(settings)[value[-1]]
    elif isinstance(value, list):
        shown = ", ".join(map(number, value))
    text = _(PHRASES.get((key, verb), VERBS[verb]))
    return text.format(setting=setting.title(settings), value=shown)

"""Write an experiment's settings as the window shows them."""

from ..language import _
from ..working.digits import number, stated_vector
from ..working.notation import Notation
from .declarations import Choice, ClassName, ClassNames, Ticks
from .experiment import Experiment


def setting_text(experiment: Experiment, key: str) -> str:
    setting, value = experiment.settings.declared()[key], getattr(experiment.settings, key)
    if isinstance(setting, Choice):
        if isinstance(value, str):
            return _(setting.options[value])
        if isinstance(value, Notation):
            return _("Own symbols")
        return stated_vector("w", experiment.learner().start().weights.ravel()[:5].tolist(), 4)
    if isinstance(setting, ClassName):
        return experiment.data.class_title(value) if value else "—"
    if isinstance(setting, ClassNames):
        return ", ".join(map(experiment.data.class_title, value or ())) or _("in turn")
    if isinstance(setting, Ticks):
        return ", ".join(map(experiment.settings.derived_title, value)) or "—"
    if isinstance(value, bool):
        return _("on") if value else _("off")
    if isinstance(value, tuple):
        return ", ".join(map(number, value)) or "0"
    return _("auto") if value == "auto" else number(value, 12)


def named_setting(experiment: Experiment, key: str) -> str:
    """Return a setting's name and value, such as "Decay 0.9"."""
    return f"{_(experiment.settings.declared()[key].label)} {setting_text(experiment, key)}"
